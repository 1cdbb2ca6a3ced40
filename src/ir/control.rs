//! Building branches and loops, in their simplest form.

use rustc_hash::FxHashMap;

use super::{
    Binary, Builder, End, Function, Inst, Interval, Op, Region, Schedule, Site, Ty, Value, Values,
};

/// Control does not get here: the open region has its end.
#[derive(Clone, Copy, Debug)]
pub struct Diverged;

pub type Step<T = Values> = Result<T, Diverged>;

/// A closed region of an `If`, and what it gives if control reaches its end.
pub type Arm = (Region, Step);

/// An arm that costs no more than this is computed unconditionally.
const SPECULATION_LIMIT: usize = 12;

/// Whatever holds a builder can nest code with these.
pub trait Structured: Sized {
    fn b(&mut self) -> &mut Builder;

    /// `arm` is told which case it is building.
    fn if_else(&mut self, condition: Value, mut arm: impl FnMut(&mut Self, bool) -> Step) -> Step {
        if let Some(truth) = self.b().truth(condition) {
            return arm(self, truth);
        }
        let inst = self.b().reserve();
        let arms = [true, false].map(|truth| {
            self.b().open();
            self.b().assume(condition, truth);
            let values = arm(self, truth);
            (self.b().close(), values)
        });
        self.b().finish_if(inst, condition, arms)
    }

    /// Reaching the end of `body` is one more exit.
    fn block(&mut self, body: impl FnOnce(&mut Self, Inst) -> Step) -> Step {
        let inst = self.b().reserve();
        self.b().open();
        if let Ok(values) = body(self, inst) {
            self.b().set_end(End::Exit(inst, values));
        }
        let region = self.b().close();
        self.b().finish_block(inst, region)
    }

    /// A loop whose `body` takes the carried values and gives the next ones.
    fn repeat(
        &mut self,
        initial: &[Value],
        types: &[Ty],
        body: impl FnOnce(&mut Self, Inst, &[Value]) -> Step,
    ) -> Diverged {
        let inst = self.b().reserve();
        let params = self.b().open_repeated(inst, types);
        if let Ok(next) = body(self, inst, &params) {
            self.b().set_end(End::Next(inst, next));
        }
        let region = self.b().close();
        self.b().place(inst, Op::Loop, initial, &[region], &[]);
        self.b().end(End::Unreachable)
    }

    /// `args` are those of `Op::For`. `body` takes the counter, then the carried values.
    fn count(
        &mut self,
        schedule: Schedule,
        args: &[Value],
        types: &[Ty],
        body: impl FnOnce(&mut Self, Inst, &[Value]) -> Step,
    ) -> Values {
        let inst = self.b().reserve();
        let params = self.b().open_counted(inst, args[0], args[1], types);
        if let Ok(next) = body(self, inst, &params) {
            self.b().set_end(End::Next(inst, next));
        }
        let region = self.b().close();
        (self.b()).place(inst, Op::For(schedule), args, &[region], types)
    }

    /// An `Assign` of the elements that `element` gives for each index.
    fn assign(
        &mut self,
        target: Value,
        site: &Site,
        element: impl FnOnce(&mut Self, &[Value]) -> Step,
    ) {
        let (shape, inst) = (self.b().shape(target), self.b().reserve());
        let index = self.b().open_elementwise(inst, &shape);
        if let Ok(element) = element(self, &index) {
            self.b().set_end(End::Yield(element));
        }
        let region = self.b().close();
        self.b().f[inst].site = Some(site.clone());
        self.b().place(inst, Op::Assign, &[target], &[region], &[]);
    }

    /// Independent loops over some axes of a shape, outermost first. `index` has the other axes.
    fn nest(
        &mut self,
        shape: &[Value],
        axes: &[usize],
        index: &mut [Value],
        body: &mut dyn FnMut(&mut Self, &[Value]) -> Step,
    ) -> Step {
        let Some((&axis, inner)) = axes.split_first() else {
            return body(self, index);
        };
        let bounds = [self.b().int(0), shape[axis]];
        Ok(
            self.count(Schedule::Independent, &bounds, &[], |this, _, counter| {
                index[axis] = counter[0];
                this.nest(shape, inner, index, body)
            }),
        )
    }
}

impl Structured for Builder {
    fn b(&mut self) -> &mut Builder {
        self
    }
}

impl Builder {
    pub fn end(&mut self, end: End) -> Diverged {
        self.set_end(end);
        Diverged
    }

    /// Leaves a block if the condition holds.
    pub fn exit_if(&mut self, condition: Value, block: Inst, results: &[Value]) -> Step {
        self.if_else(condition, |b, leave| match leave {
            true => Err(b.end(End::Exit(block, results.into()))),
            false => Ok(Values::new()),
        })
    }

    /// Opens the region of a `For`.
    pub fn open_counted(
        &mut self,
        inst: Inst,
        start: Value,
        stop: Value,
        carried: &[Ty],
    ) -> Values {
        let params = self.open_repeated(inst, &[&[Ty::INT], carried].concat());
        self.f[params[0]].range =
            Interval::new(self.f[start].range.low, self.f[stop].range.high - 1);
        params
    }

    /// How many strips of a width it takes to cover a length.
    pub fn strips_in(&mut self, length: Value, width: i64) -> Value {
        let (padded, width) = (self.offset(length, width - 1), self.int(width));
        self.binary(Binary::FloorDiv, padded, width)
    }

    /// Where one of those starts, and how wide it is.
    pub fn strip(&mut self, number: Value, length: Value, width: i64) -> [Value; 2] {
        let width = self.int(width);
        let start = self.exact(Binary::Mul, number, width);
        let rest = self.exact(Binary::Sub, length, start);
        [start, self.binary(Binary::Min, rest, width)]
    }

    /// Opens the region of a `Map`, `Reduce` or `Assign`, and gives the index.
    pub fn open_elementwise(&mut self, inst: Inst, shape: &[Value]) -> Values {
        let mut index = self.open_repeated(inst, &vec![Ty::INT; shape.len()]);
        for (position, &length) in index.iter_mut().zip(shape) {
            let longest = self.f[length].range.clamp(Interval::LENGTH).high;
            self.f[*position].range = Interval::new(0, longest - 1);
            if longest == 1 {
                *position = self.int(0);
            }
        }
        index
    }

    fn is_cheap(&self, region: Region) -> bool {
        let ops = || self.f[region].insts.iter().map(|&inst| &self.f[inst].op);
        ops().all(Op::is_pure) && ops().map(Op::cost).sum::<usize>() <= SPECULATION_LIMIT
    }

    pub fn finish_if(&mut self, inst: Inst, condition: Value, arms: [Arm; 2]) -> Step {
        match arms {
            [(a, Ok(x)), (b, Ok(y))] => Ok(self.join_arms(inst, condition, [a, b], [x, y])),
            [(goes_on, Ok(values)), (leaves, Err(_))] => {
                self.guard(inst, condition, true, leaves, goes_on);
                Ok(values)
            }
            [(leaves, Err(_)), (goes_on, Ok(values))] => {
                self.guard(inst, condition, false, leaves, goes_on);
                Ok(values)
            }
            [(a, Err(_)), (b, Err(_))] => {
                self.place(inst, Op::If, &[condition], &[a, b], &[]);
                Err(self.end(End::Unreachable))
            }
        }
    }

    /// When only one arm goes on, its code follows the branch. A branch that raises is a `Check`.
    fn guard(&mut self, inst: Inst, condition: Value, truth: bool, leaves: Region, rest: Region) {
        if let End::Raise(site, message) = self.f[leaves].end.clone()
            && self.is_cheap(leaves)
        {
            self.splice(leaves);
            let holds = if truth {
                condition
            } else {
                self.not(condition)
            };
            self.check(holds, &site, &message);
        } else {
            self.open();
            self.set_end(End::Yield(Values::new()));
            let empty = self.close();
            let regions = if truth {
                [empty, leaves]
            } else {
                [leaves, empty]
            };
            self.place(inst, Op::If, &[condition], &regions, &[]);
        }
        self.assume(condition, truth);
        self.splice(rest);
    }

    fn join_arms(
        &mut self,
        inst: Inst,
        condition: Value,
        [a, b]: [Region; 2],
        [x, y]: [Values; 2],
    ) -> Values {
        self.f[a].end = End::Yield(x.clone());
        self.f[b].end = End::Yield(y.clone());
        if Likeness::new(&self.f).regions(a, b) {
            self.splice(a);
            return x;
        }
        let pairs = || x.iter().copied().zip(y.iter().copied());
        let selectable = pairs().all(|(x, y)| x == y || !self.f[x].ty.is_counted());
        if selectable && self.is_cheap(a) && self.is_cheap(b) {
            self.splice(a);
            self.splice(b);
            return pairs().map(|(x, y)| self.select(condition, x, y)).collect();
        }
        self.merge(inst, Op::If, &[condition], &[a, b], &[a, b])
    }

    pub fn finish_block(&mut self, inst: Inst, region: Region) -> Step {
        let exits = self.exits.remove(&inst).unwrap_or_default();
        if exits.iter().any(|&exit| exit != region) {
            return Ok(self.merge(inst, Op::Block, &[], &[region], &exits));
        }
        self.splice(region);
        match &self.f[region].end {
            End::Exit(target, values) if *target == inst => Ok(values.clone()),
            _ => Err(self.take_end(region)),
        }
    }

    /// Moves the end of a closed region to the open one.
    pub fn take_end(&mut self, region: Region) -> Diverged {
        let end = std::mem::take(&mut self.f[region].end);
        if let Some(exits) = end.target().and_then(|target| self.exits.get_mut(&target)) {
            exits.retain(|&exit| exit != region);
        }
        self.end(end)
    }

    /// Places an instruction whose results come from the ends of `edges`.
    pub(super) fn merge(
        &mut self,
        inst: Inst,
        op: Op,
        args: &[Value],
        regions: &[Region],
        edges: &[Region],
    ) -> Values {
        let count = self.f[edges[0]].end.values().len();
        let column = |slot| {
            edges
                .iter()
                .map(|&edge| self.f[edge].end.values()[slot])
                .collect()
        };
        let columns: Vec<Values> = (0..count).map(column).collect();
        let joined = |column: &Values| {
            let types = self.f.types(column).into_iter();
            types.fold(self.f[column[0]].ty, |a, b| a.join(b).unwrap_or(a))
        };
        let types: Vec<Ty> = columns.iter().map(joined).collect();
        let mut results = self.place(inst, op, args, regions, &types);
        for (result, column) in results.iter_mut().zip(&columns) {
            let ranges = column.iter().map(|&value| self.f[value].range);
            self.f[*result].range = ranges.fold(self.f[column[0]].range, Interval::union);
            if column.iter().all(|&value| value == column[0]) && self.f.precedes(column[0], inst) {
                *result = column[0];
            } else if let Ty::Array(array) = self.f[*result].ty {
                (0..array.rank).for_each(|axis| self.merge_dim(inst, *result, column, axis));
            }
        }
        results
    }

    fn merge_dim(&mut self, inst: Inst, merged: Value, arrays: &[Value], axis: usize) {
        let lengths: Vec<_> = arrays
            .iter()
            .map(|&array| self.known_dim(array, axis))
            .collect();
        if let Some(length) = lengths[0].filter(|&length| self.f.precedes(length, inst))
            && lengths.iter().all(|&other| other == Some(length))
        {
            self.merged_dims.insert((merged, axis), length);
        }
    }
}

/// Compares two regions, up to the numbers of what they define.
struct Likeness<'a> {
    f: &'a Function,
    values: FxHashMap<Value, Value>,
    insts: FxHashMap<Inst, Inst>,
}

impl<'a> Likeness<'a> {
    fn new(f: &'a Function) -> Self {
        let (values, insts) = Default::default();
        Self { f, values, insts }
    }

    fn define(&mut self, a: &[Value], b: &[Value]) -> bool {
        self.values.extend(a.iter().copied().zip(b.iter().copied()));
        self.f.types(a) == self.f.types(b)
    }

    fn operands(&self, a: &[Value], b: &[Value]) -> bool {
        (a.iter()
            .map(|value| self.values.get(value).unwrap_or(value)))
        .eq(b)
    }

    fn regions(&mut self, a: Region, b: Region) -> bool {
        let (a, b) = (&self.f[a], &self.f[b]);
        a.insts.len() == b.insts.len()
            && self.define(&a.params, &b.params)
            && a.insts.iter().zip(&b.insts).all(|(&a, &b)| self.inst(a, b))
            && self.operands(a.end.values(), b.end.values())
            && match (&a.end, &b.end) {
                (End::Exit(a, _), End::Exit(b, _)) | (End::Next(a, _), End::Next(b, _)) => {
                    self.insts.get(a) == Some(b)
                }
                (End::Raise(a, _), End::Raise(b, _)) => a == b,
                (End::Yield(_), End::Yield(_)) => true,
                // The specialiser may yet turn an unreachable end into a jump.
                _ => false,
            }
    }

    fn inst(&mut self, a: Inst, b: Inst) -> bool {
        self.insts.insert(a, b);
        let (a, b) = (&self.f[a], &self.f[b]);
        (&a.op, &a.site) == (&b.op, &b.site)
            && self.operands(&a.args, &b.args)
            && a.regions
                .iter()
                .zip(&b.regions)
                .all(|(&a, &b)| self.regions(a, b))
            && self.define(&a.results, &b.results)
    }
}
