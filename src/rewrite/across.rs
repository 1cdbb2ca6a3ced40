//! Computes many short sums at once, where each is too short to fill a vector.
//!
//! ```text
//! map n, m {(i, j)                            t = map d, m {(k, j) yield load b, j, k}
//!     reduce d {(k)                becomes    for i, for a strip of j, for k, for j in the strip
//!         load a, i, k * load b, j, k}}           lanes[k % 8, j] += load a, i, k * load t, k, j
//! ```
//!
//! Each sum keeps NumPy's order. The transposed copy pays because every `i` reads it. The loop over
//! `j` may also be a `For` in the element. The original is kept for sums of more than one block.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::reading::only_reads;
use super::{Context, Goal, Rewrite};
use crate::ir::{
    Binary, Builder, Copier, Def, Edit, Function, Inst, Op, SUM_BLOCK, SUM_LANES, Schedule, Step,
    Structured, Value, Values,
};
use crate::types::Comparison;

/// How many sums are made at once.
const STRIP: i64 = 128;

/// The fewest sums in a row, and rows, that are worth it.
const FEWEST_SUMS: i128 = 8;
const FEWEST_ROWS: i128 = 4;

pub struct SumAcross;

/// A loop in a `Map`, or the last axis of the `Map` itself, with a sum in each iteration.
#[derive(Clone)]
struct Row {
    holder: Inst,
    counter: Value,
    count: Value,
    sums: Vec<Sum>,
}

#[derive(Clone)]
struct Sum {
    inst: Inst,
    counter: Value,
    length: Value,
    /// What the holder computes for it.
    needs: Vec<Inst>,
    /// The loads that move with both counters, each with what it needs and then itself.
    crossing: Vec<Vec<Inst>>,
}

#[derive(Default)]
pub struct Rows {
    rows: FxHashMap<Inst, Row>,
    /// That of the `Map` which is being rewritten, with the lanes of each sum.
    current: Option<(Row, Values)>,
    /// Loads and sums whose results are in another array, at this place.
    replaced: FxHashMap<Inst, (Value, [Value; 2])>,
    tables: FxHashMap<Inst, Value>,
}

impl Rewrite for SumAcross {
    const NAME: &'static str = "sum-across";
    type Match = Rows;

    fn find(f: &Function, context: &Context) -> Option<Rows> {
        (context.goal == Goal::Speed && !context.options.parallel).then_some(())?;
        let maps = f.all_insts().into_iter().filter(|&it| f[it].op == Op::Map);
        let rows = FxHashMap::from_iter(maps.filter_map(|map| Some((map, row_of(f, map)?))));
        (!rows.is_empty()).then(|| Rows {
            rows,
            ..Rows::default()
        })
    }

    fn apply(f: &mut Function, rows: Rows, _: &Context) {
        *f = Copier::run(f, rows);
    }
}

/// The counters of a `Map` or a `Reduce` that may move, each with its length.
fn long_axes(f: &Function, inst: Inst) -> Vec<(Value, Value)> {
    let counters = f[f[inst].regions[0]].params.iter().copied();
    let axes = counters.zip(f[inst].args.iter().copied());
    axes.filter(|&(_, length)| f.integer(length) != Some(1))
        .collect()
}

fn row_of(f: &Function, map: Inst) -> Option<Row> {
    let (axes, body) = (long_axes(f, map), &f[f[map].regions[0]].insts);
    let own = axes
        .last()
        .filter(|_| axes.len() > 1)
        .map(|&axis| (map, axis));
    let loops = body
        .iter()
        .filter_map(|&inst| match (&f[inst].op, &f[inst].args[..]) {
            (Op::For(_), &[start, stop, ..])
                if f.integer(start) == Some(0) && f.precedes(stop, map) =>
            {
                Some((inst, (f[f[inst].regions[0]].params[0], stop)))
            }
            _ => None,
        });
    own.into_iter()
        .chain(loops)
        .find_map(|(holder, (counter, count))| {
            let insts = f[f[holder].regions[0]].insts.iter();
            let sums =
                Vec::from_iter(insts.filter_map(|&inst| sum_of(f, [map, holder], counter, inst)));
            let is_long = f[count].range.high >= FEWEST_SUMS;
            (!sums.is_empty() && is_long && only_reads(f, map) && runs_whole(f, holder)).then_some(
                Row {
                    holder,
                    counter,
                    count,
                    sums,
                },
            )
        })
}

/// Whether every iteration runs to its end.
fn runs_whole(f: &Function, holder: Inst) -> bool {
    let held = f.inside(holder).into_iter();
    let mut ends = held
        .flat_map(|it| &f[it].regions)
        .map(|&it| f[it].end.target());
    only_reads(f, holder) && ends.all(|target| target != Some(holder))
}

fn sum_of(f: &Function, [map, holder]: [Inst; 2], across: Value, inst: Inst) -> Option<Sum> {
    let data = &f[inst];
    (data.op == Op::Reduce && data.results.len() == 1).then_some(())?;
    let (&[(counter, length)], element) = (&long_axes(f, inst)[..], &f[data.regions[0]]) else {
        return None;
    };
    let is_whole =
        matches!(data.args[..], [.., start, stop] if f.integer(start) == Some(0) && stop == length);
    (is_whole && f.precedes(length, map) && f[length].range.low <= SUM_BLOCK as i128)
        .then_some(())?;
    let (needs, params) = sources(f, map, element.end.values())?;
    let is_carried = |&it: &Value| holder != map && f[it].def == Def::Param(holder) && it != across;
    (!params.iter().any(is_carried)).then_some(())?;
    let mut crossing = Vec::new();
    for &load in needs.iter().filter(|&&it| f[it].op == Op::Load) {
        let (needs, params) = sources(f, map, &f[load].results)?;
        if params.contains(&across) && params.contains(&counter) {
            (params.len() == 2 && f[load].results.len() == 1).then_some(())?;
            crossing.push(needs);
        }
    }
    let needs = needs
        .into_iter()
        .filter(|&it| holder < it && it < inst)
        .collect();
    (!crossing.is_empty()).then_some(Sum {
        inst,
        counter,
        length,
        needs,
        crossing,
    })
}

/// The instructions in a `Map` that some values come from, in order, and the counters and carried
/// values that those start from. `None` if one of them holds a region.
fn sources(f: &Function, map: Inst, values: &[Value]) -> Option<(Vec<Inst>, BTreeSet<Value>)> {
    let (mut insts, mut params, mut pending) = (BTreeSet::new(), BTreeSet::new(), values.to_vec());
    while let Some(value) = pending.pop() {
        match f[value].def {
            _ if f.precedes(value, map) => {}
            Def::Result(inst) if !f[inst].regions.is_empty() => return None,
            Def::Result(inst) if insts.insert(inst) => pending.extend(&f[inst].args),
            Def::Result(_) => {}
            _ => drop(params.insert(value)),
        }
    }
    Some((insts.into_iter().collect(), params))
}

impl Edit<'_> for Rows {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if let Some(&(array, place)) = copier.edit.replaced.get(&inst) {
            return Ok(copier.b.load(array, &place));
        }
        match (
            copier.edit.current.clone(),
            copier.edit.rows.get(&inst).cloned(),
        ) {
            (None, Some(row)) => copier.both_ways(inst, row),
            (Some((row, lanes)), _) if row.holder == inst => {
                let args = copier.args(inst);
                Ok(
                    copier.in_strips(&row, &lanes, &args[2..], &mut |this, label, params| {
                        this.iteration(inst, label, params)
                    }),
                )
            }
            _ => copier.copy(inst),
        }
    }
}

type Body<'a, T> = &'a mut dyn FnMut(&mut T, Inst, &[Value]) -> Step;

impl Copier<'_, Rows> {
    fn both_ways(&mut self, map: Inst, row: Row) -> Step {
        let (mut shape, count) = (self.args(map), self.value(row.count));
        if row.holder == map {
            let last = self.b.long_axes(&shape).pop();
            shape.truncate(last.unwrap_or(0));
        }
        let rows = self.b.product(&shape);
        let mut limits = vec![
            (Comparison::Ge, rows, FEWEST_ROWS),
            (Comparison::Ge, count, FEWEST_SUMS),
        ];
        for sum in &row.sums {
            let length = self.value(sum.length);
            limits.extend([
                (Comparison::Gt, length, 0),
                (Comparison::Le, length, SUM_BLOCK as i128),
            ]);
        }
        let mut pays = self.b.boolean(true);
        for (test, value, limit) in limits {
            let holds = self.b.compare_with(test, value, limit);
            pays = self.b.binary(Binary::And, pays, holds);
        }
        self.if_else(pays, |this, pays| match pays {
            true => Ok([this.across(map, &row)][..].into()),
            false => this.copy(map),
        })
    }

    fn across(&mut self, map: Inst, row: &Row) -> Value {
        let (f, shape, site) = (self.source.f, self.args(map), self.own_site(map));
        let room = [SUM_LANES as i64, STRIP].map(|it| self.b.int(it));
        let mut lanes = Values::new();
        for sum in &row.sums {
            lanes.push(
                self.b
                    .alloc(f.dtype(f[sum.inst].results[0]), &room, false, &site),
            );
            sum.crossing
                .iter()
                .for_each(|needs| self.transpose(map, row, sum, needs));
        }
        let array = self
            .b
            .alloc(f.dtype(f[map].results[0]), &shape, false, &site);
        let (mut index, mut axes) = (vec![self.b.int(0); shape.len()], self.b.long_axes(&shape));
        let last = axes.pop_if(|_| row.holder == map);
        let put = |this: &mut Self, index: &[Value]| {
            let element = this.region(f[map].regions[0], index)?;
            this.b.store(array, index, &element, None);
            Ok(Values::new())
        };
        self.edit.current = Some((row.clone(), lanes.clone()));
        self.nest(&shape, &axes, &mut index, &mut |this, index| {
            let Some(last) = last else {
                return put(this, index);
            };
            this.bind(&f[f[map].regions[0]].params, index);
            Ok(this.in_strips(row, &lanes, &[], &mut |this, _, column| {
                put(this, &[&index[..last], column, &index[last + 1..]].concat())
            }))
        })
        .ok();
        self.edit.current = None;
        array
    }

    /// Tabulates a load, with a column for each sum.
    fn transpose(&mut self, map: Inst, row: &Row, sum: &Sum, needs: &[Inst]) {
        let (f, load, site) = (self.source.f, needs[needs.len() - 1], self.own_site(map));
        let (shape, loaded) = (self.values(&[sum.length, row.count]), f[load].results[0]);
        let table = self.b.alloc(f.dtype(loaded), &shape, false, &site);
        self.nest(&shape, &[1, 0], &mut shape.clone(), &mut |this, index| {
            this.bind(&[sum.counter, row.counter], index);
            this.insts(needs)?;
            let element = this.value(loaded);
            this.b.store(table, index, &[element], None);
            Ok(Values::new())
        })
        .ok();
        self.edit.tables.insert(load, table);
    }

    /// Runs `body` for each iteration of the row, after the sums of its strip.
    fn in_strips(
        &mut self,
        row: &Row,
        lanes: &[Value],
        initial: &[Value],
        body: Body<Self>,
    ) -> Values {
        let (count, types, zero) = (
            self.value(row.count),
            self.b.f.types(initial),
            self.b.int(0),
        );
        let args = [&[zero, self.b.strips_in(count, STRIP)], initial].concat();
        self.count(Schedule::Ordered, &args, &types, |this, _, state| {
            let [first, width] = this.b.strip(state[0], count, STRIP);
            for (sum, &lanes) in row.sums.iter().zip(lanes) {
                this.sum_strip(row, sum, lanes, [first, width]);
            }
            let args = [&[zero, width], &state[1..]].concat();
            let results = this.count(Schedule::Ordered, &args, &types, |this, label, params| {
                let sums = row.sums.iter().zip(lanes);
                (this.edit.replaced)
                    .extend(sums.map(|(sum, &it)| (sum.inst, (it, [zero, params[0]]))));
                let column = this.b.exact(Binary::Add, first, params[0]);
                body(this, label, &[&[column], &params[1..]].concat())
            });
            this.edit.replaced.clear();
            Ok(results)
        })
    }

    /// Leaves the sums in the first of the lanes.
    fn sum_strip(&mut self, row: &Row, sum: &Sum, lanes: Value, [first, width]: [Value; 2]) {
        let (f, length, b) = (self.source.f, self.value(sum.length), &mut self.b);
        let [zero, last_lane, rounds] =
            [0, SUM_LANES as i64 - 1, -(SUM_LANES as i64)].map(|it| b.int(it));
        let in_lanes = b.binary(Binary::And, length, rounds);
        self.count(Schedule::Ordered, &[zero, length], &[], |this, _, term| {
            let (b, term) = (&mut this.b, term[0]);
            let (has_lane, lane) = (
                b.compare(Comparison::Lt, term, in_lanes),
                b.binary(Binary::And, term, last_lane),
            );
            let lane = b.select(has_lane, lane, zero);
            let is_first = b.compare(Comparison::Eq, term, lane);
            this.count(
                Schedule::Independent,
                &[zero, width],
                &[],
                |this, _, slot| {
                    let column = this.b.exact(Binary::Add, first, slot[0]);
                    for load in sum.crossing.iter().filter_map(|needs| needs.last()) {
                        (this.edit.replaced)
                            .insert(*load, (this.edit.tables[load], [term, column]));
                    }
                    this.bind(&[row.counter], &[column]);
                    this.insts(&sum.needs)?;
                    let region = f[sum.inst].regions[0];
                    let index = f[region]
                        .params
                        .iter()
                        .map(|&it| if it == sum.counter { term } else { zero });
                    let element = this.region(region, &Values::from_iter(index))?[0];
                    let (b, place) = (&mut this.b, [lane, slot[0]]);
                    let before = b.load(lanes, &place)[0];
                    let total = b.binary(Binary::Add, before, element);
                    let total = b.select(is_first, element, total);
                    b.store(lanes, &place, &[total], None);
                    Ok(Values::new())
                },
            );
            let next = this.b.offset(term, 1);
            let are_full = this.b.compare(Comparison::Eq, next, in_lanes);
            this.b.if_else(are_full, |b, are_full| match are_full {
                true => Ok(b.join_lanes(lanes, width)),
                false => Ok(Values::new()),
            })
        });
    }
}

impl Builder {
    /// Adds up each column in pairs, into its first lane.
    fn join_lanes(&mut self, lanes: Value, width: Value) -> Values {
        let zero = self.int(0);
        self.count(Schedule::Independent, &[zero, width], &[], |b, _, slot| {
            let places = (0..SUM_LANES)
                .map(|lane| [b.int(lane as i64), slot[0]])
                .collect::<Vec<_>>();
            let mut totals = Values::from_iter(places.iter().map(|place| b.load(lanes, place)[0]));
            while totals.len() > 1 {
                totals = (totals.chunks(2))
                    .map(|pair| b.binary(Binary::Add, pair[0], pair[1]))
                    .collect();
            }
            b.store(lanes, &places[0], &totals, None);
            Ok(Values::new())
        })
    }
}
