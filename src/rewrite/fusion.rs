//! Computes the elements of a `Map` where they are loaded, so that its array is never made.
//!
//! ```text
//! t = map n {(i) yield load a, i * 2}
//! u = map n {(i) yield load t, i + 1}    becomes    u = map n {(i) yield load a, i * 2 + 1}
//! ```
//!
//! This is right when the array is only loaded from, its element cannot raise, and nothing writes
//! to what the element reads before the last load. It pays when each element is loaded once, or
//! costs less to compute again than to store.

use std::cell::LazyCell;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::repetition::revisits;
use super::{Context, Rewrite};
use crate::ir::{
    Aliases, Copier, Def, DeviceOp, Edit, End, Function, Inst, Op, Region, Step, Value,
};
use crate::types::Layout;

/// Storing an element and loading it again takes about as long as this many additions.
const ROUND_TRIP: usize = 14;

/// An element this cheap is as good as a load, however often it is wanted.
const TRIVIAL: usize = 3;

/// An element of this cost is better made in vectors, which a loop in it would prevent.
const HEAVY: usize = 24;

/// A loop of at most this length is unrolled.
const SHORT: i128 = 8;

pub struct Fuse;

impl Rewrite for Fuse {
    const NAME: &'static str = "fuse";
    const FUEL: usize = 64;
    type Match = Fused;

    /// Single loads go first: that brings the other loads together, and equal ones become one.
    fn find(f: &Function, _: &Context) -> Option<Fused> {
        let mut maps = f.all_insts();
        maps.retain(|&inst| f[inst].op == Op::Map);
        let survey = (!maps.is_empty()).then(|| Survey::new(f))?;
        let found = [false, true]
            .into_iter()
            .map(|duplicate| survey.choose(&maps, duplicate));
        found.map(Fused).find(|fused| !fused.0.is_empty())
    }

    fn apply(f: &mut Function, fused: Fused, _: &Context) {
        *f = Copier::run(f, fused);
    }
}

/// The maps that go, each with the position up to which its operands will be read.
pub struct Fused(FxHashMap<Inst, usize>);

impl Edit<'_> for Fused {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if copier.edit.0.contains_key(&inst) {
            return Ok([copier.b.constant(f[f[inst].results[0]].ty, 0)][..].into());
        }
        if let (Op::Load, [array, index @ ..]) = (&f[inst].op, f[inst].args.as_slice())
            && let Def::Result(map) = f[*array].def
            && copier.edit.0.contains_key(&map)
        {
            let index = copier.values(index);
            return copier.region(f[map].regions[0], &index);
        }
        copier.copy(inst)
    }
}

/// Why a `Map` stays, although it is only loaded from.
#[derive(Clone, Copy)]
pub enum Unfused {
    /// It costs less to store its elements than to compute them each time.
    Reread,
    /// Its elements can raise, or what they read may be written before they are loaded.
    CannotWait,
}

/// For `pycc explain`, of a function that has been through the pass.
pub fn unfused(f: &Function) -> Vec<(Inst, Unfused)> {
    let survey = Survey::new(f);
    let cause = |map: Inst| {
        let array = *f[map].results.first().filter(|_| f[map].op == Op::Map)?;
        let loads = (survey.loads.get(&array)).filter(|_| !survey.needed.contains(&array))?;
        let around = Vec::from_iter(loads.iter().map(|&load| survey.between(map, load)));
        let pays = |duplicate| survey.pays(map, loads, &around, duplicate);
        Some(match pays(false) || pays(true) {
            true => (map, Unfused::CannotWait),
            false => (map, Unfused::Reread),
        })
    };
    f.all_insts().into_iter().filter_map(cause).collect()
}

/// Where arrays are loaded from and written to. A position counts instructions in text order.
struct Survey<'a> {
    f: &'a Function,
    aliases: Aliases,
    /// The position of each instruction, and of the last one that it holds.
    extents: SecondaryMap<Inst, (usize, usize)>,
    parents: SecondaryMap<Inst, Option<Inst>>,
    loads: FxHashMap<Value, Vec<Inst>>,
    /// Arrays that are used in any other way.
    needed: FxHashSet<Value>,
    /// Each takes effect after the instruction at its position.
    /// One without an array is a call that may write whatever objects hold.
    writes: Vec<(usize, Option<Value>)>,
    barriers: Vec<usize>,
}

impl<'a> Survey<'a> {
    fn new(f: &'a Function) -> Self {
        let mut survey = Self {
            f,
            aliases: Aliases::new(f),
            extents: SecondaryMap::new(),
            parents: SecondaryMap::new(),
            loads: FxHashMap::default(),
            needed: FxHashSet::default(),
            writes: Vec::new(),
            barriers: Vec::new(),
        };
        survey.region(f.body, None, &mut 0);
        survey
    }

    fn region(&mut self, region: Region, parent: Option<Inst>, position: &mut usize) {
        let f = self.f;
        for &inst in &f[region].insts {
            let data = &f[inst];
            *position += 1;
            let first = *position;
            for &nested in &data.regions {
                self.region(nested, Some(inst), position);
            }
            (self.extents[inst], self.parents[inst]) = ((first, *position), parent);
            let arrays = || {
                data.args
                    .iter()
                    .copied()
                    .filter(|&arg| f[arg].ty.is_array())
            };
            match data.op {
                Op::Load => self.loads.entry(data.args[0]).or_default().push(inst),
                _ => self.needed.extend(arrays()),
            }
            let written = match data.op {
                Op::Call(_) => usize::MAX,
                ref op => op.writes_first().into(),
            };
            (self.writes).extend(arrays().take(written).map(|array| (*position, Some(array))));
            (self.writes).extend(f.calls_with_objects(inst).then_some((*position, None)));
            (self.barriers).extend((data.op == Op::Device(DeviceOp::Barrier)).then_some(first));
        }
        self.needed.extend(f[region].end.values());
    }

    /// Consumers are decided before their producers, whose loads they take along.
    fn choose(&self, maps: &[Inst], duplicate: bool) -> FxHashMap<Inst, usize> {
        let (mut fused, mut lands_in_heavy) = (FxHashMap::default(), FxHashSet::default());
        for &map in maps.iter().rev() {
            let array = self.f[map].results[0];
            let Some(loads) = self
                .loads
                .get(&array)
                .filter(|_| !self.needed.contains(&array))
            else {
                continue;
            };
            let around: Vec<Vec<Inst>> =
                loads.iter().map(|&load| self.between(map, load)).collect();
            let is_moving = |inst: &Inst| fused.contains_key(inst);
            // Copies of copies multiply, so each is weighed once the one before has been made.
            if (duplicate && around.iter().flatten().any(is_moving))
                || !self.pays(map, loads, &around, duplicate)
            {
                continue;
            }
            let is_heavy = |it: &Inst| lands_in_heavy.contains(it) || self.is_heavy(*it);
            let meets_heavy = around.iter().filter_map(|it| it.last()).any(is_heavy);
            if meets_heavy && self.holds_loop(map) {
                continue;
            }
            let ends = loads.iter().zip(&around).map(|(&load, around)| {
                let in_loop = around.iter().find(|&&inst| self.f[inst].op.repeats());
                let here = self.extents[*in_loop.unwrap_or(&load)].1;
                let stores = in_loop.is_some_and(|&inst| !self.f[inst].op.is_elementwise());
                let later = around.iter().filter_map(|inst| fused.get(inst).copied());
                later.fold(here + usize::from(stores), usize::max)
            });
            let end = ends.max().unwrap_or(0);
            if self.can_wait(map, end) {
                fused.insert(map, end);
                lands_in_heavy.extend(meets_heavy.then_some(map));
            }
        }
        fused
    }

    fn is_heavy(&self, inst: Inst) -> bool {
        let f = self.f;
        let cost = || f.inside(inst).into_iter().map(|it| f[it].op.cost());
        f[inst].op == Op::Map && !self.holds_loop(inst) && cost().sum::<usize>() >= HEAVY
    }

    fn holds_loop(&self, map: Inst) -> bool {
        let f = self.f;
        f.inside(map).into_iter().any(|it| {
            let bounds = || &f[it].args[..f[it].args.len() - f.carried(it).len()];
            // A map with no axes has no counter.
            let counts = || !f[f[it].regions[0]].params.is_empty();
            f[it].op.repeats() && counts() && bounds().iter().any(|&it| f[it].range.high > SHORT)
        })
    }

    /// The instructions that hold a load but not the map, outermost first.
    fn between(&self, map: Inst, load: Inst) -> Vec<Inst> {
        let holders = std::iter::successors(self.parents[load], |&inst| self.parents[inst]);
        let mut found: Vec<_> =
            (holders.take_while(|&inst| self.extents[inst].0 > self.extents[map].0)).collect();
        found.reverse();
        found
    }

    fn pays(&self, map: Inst, loads: &[Inst], around: &[Vec<Inst>], duplicate: bool) -> bool {
        let f = self.f;
        let is_repeated = |(&load, around): (&Inst, &Vec<Inst>)| {
            let loops: Vec<_> = around
                .iter()
                .copied()
                .filter(|&inst| f[inst].op.repeats())
                .collect();
            revisits(f, load, &loops)
        };
        let repeated = loads.iter().zip(around).any(is_repeated);
        if !duplicate {
            return loads.len() == 1 && !repeated;
        }
        let body = f.inside(map);
        // Arithmetic on the index is shared between the elements of a row.
        let is_index = |inst: Inst| matches!(f[inst].op, Op::Exact(_));
        let cost: usize = body
            .iter()
            .filter(|&&inst| !is_index(inst))
            .map(|&inst| f[inst].op.cost())
            .sum();
        // A copy that puts elements in another order is often made to be read many times.
        let keeps_order = |&inst: &Inst| {
            let (args, index) = (&f[inst].args, &f[f[map].regions[0]].params);
            f[inst].op != Op::Load
                || (f.array_type(args[0]).layout == Layout::C && args[1..] == index[..])
        };
        match repeated {
            true => cost <= TRIVIAL && body.iter().all(keeps_order),
            false => (self.runs(loads) - 1) * cost <= ROUND_TRIP,
        }
    }

    /// How many of the loads can run together: those in the two arms of an `If` cannot.
    fn runs(&self, loads: &[Inst]) -> usize {
        let holders = |inst| std::iter::successors(self.parents[inst], |&inst| self.parents[inst]);
        let (&first, &last) = (&loads[0], &loads[loads.len() - 1]);
        let common = holders(first).find(|&inst| self.extents[inst].1 >= self.extents[last].0);
        let Some(branch) = common.filter(|&inst| self.f[inst].op == Op::If && first != last) else {
            return loads.len();
        };
        let otherwise = self.f[self.f[branch].regions[1]].insts.first();
        let start = otherwise.map_or(usize::MAX, |&inst| self.extents[inst].0);
        match loads.split_at(loads.partition_point(|&load| self.extents[load].0 < start)) {
            ([], _) | (_, []) => loads.len(),
            (one, other) => self.runs(one).max(self.runs(other)),
        }
    }

    /// Whether the elements would be the same if they were computed just before `end`.
    fn can_wait(&self, map: Inst, end: usize) -> bool {
        let (f, start) = (self.f, self.extents[map].1);
        // Other work items may write anything before a barrier.
        if (self.barriers.iter()).any(|it| (start..=end).contains(it)) {
            return false;
        }
        let body = f.inside(map);
        let raises = |inst: Inst| {
            f[inst]
                .regions
                .iter()
                .any(|&it| matches!(f[it].end, End::Raise(..)))
        };
        let uses_objects = |inst: Inst| matches!(f[inst].op, Op::Get(_));
        if raises(map)
            || body
                .iter()
                .any(|&inst| f[inst].op.has_effect() || raises(inst) || uses_objects(inst))
        {
            return false;
        }
        let later = &self.writes[self
            .writes
            .partition_point(|&(position, _)| position <= start)..];
        let mut writes = later.iter().take_while(|&&(position, _)| position < end);
        let read = LazyCell::new(|| self.sources(map));
        !writes.any(|&(_, target)| {
            read.iter().any(|&array| match target {
                Some(target) => self.aliases.may_overlap(target, array),
                None => (self.aliases.origins(array).iter()).any(|&it| self.aliases.is_outside(it)),
            })
        })
    }

    /// The arrays that a map reads, itself or through maps that only it reads. If it went past a
    /// write to one of the latter, several arrays might have to be made in its place.
    fn sources(&self, map: Inst) -> Vec<Value> {
        let (f, mut pending, mut read) = (self.f, vec![map], Vec::new());
        while let Some(map) = pending.pop() {
            for load in f
                .inside(map)
                .into_iter()
                .filter(|&inst| f[inst].op == Op::Load)
            {
                let array = f[load].args[0];
                read.push(array);
                if let Def::Result(producer) = f[array].def
                    && f[producer].op == Op::Map
                    && self.loads[&array] == [load]
                    && !self.needed.contains(&array)
                {
                    pending.push(producer);
                }
            }
        }
        read
    }
}
