//! Rebuilds a function, with a pass's changes.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Builder, Def, End, Flow, Function, Inst, Location, Op, Region, Schedule, Site, Step,
    Structured, Ty, Value, Values,
};

/// A pass that replaces some instructions as they are copied.
pub trait Edit<'a>: Sized {
    /// Builds what stands for an instruction of the source, and gives its results.
    fn inst(copier: &mut Copier<'a, Self>, inst: Inst) -> Step {
        copier.copy(inst)
    }

    /// Builds what comes first in the body of a `Loop` or a `For`.
    fn iteration(_: &mut Copier<'a, Self>, _: Inst) {}
}

/// No changes but the builder's own.
impl Edit<'_> for () {}

/// A function that is being copied, and what its parts have become.
pub struct Source<'a> {
    pub f: &'a Function,
    flow: Flow,
    values: FxHashMap<Value, Value>,
    labels: FxHashMap<Inst, Inst>,
    /// When it is being inlined: the block that `Return` leaves, and the site of the call.
    call: Option<(Inst, Site)>,
    call_location: Option<Arc<Location>>,
}

impl<'a> Source<'a> {
    fn new(f: &'a Function, call: Option<(Inst, Site)>) -> Self {
        Self {
            f,
            flow: Flow::new(f),
            values: FxHashMap::default(),
            labels: FxHashMap::default(),
            call,
            call_location: None,
        }
    }
}

pub struct Copier<'a, E> {
    pub source: Source<'a>,
    pub b: Builder,
    pub edit: E,
}

impl<E> Structured for Copier<'_, E> {
    fn b(&mut self) -> &mut Builder {
        &mut self.b
    }
}

/// A value of the source, or the length of one of its axes.
type Quantity = (Value, Option<usize>);

impl<'a, E: Edit<'a>> Copier<'a, E> {
    pub fn run(f: &'a Function, edit: E) -> Function {
        let mut b = Builder::new(f.name.clone(), &f.types(f.params()));
        (b.f.results, b.f.outlined) = (f.results.clone(), f.outlined);
        let params = Values::from(b.f.params());
        let source = Source::new(f, None);
        let mut copier = Self { source, b, edit };
        copier.region(f.body, &params).ok();
        copier.b.f
    }

    /// Copies the body of another function in place of a call to it.
    pub fn inline(&mut self, callee: &'a Function, args: &[Value], site: Site) -> Step {
        self.block(|this, exit| {
            let caller =
                std::mem::replace(&mut this.source, Source::new(callee, Some((exit, site))));
            this.source.call_location = this.b.location.clone();
            let end = this.region(callee.body, args);
            this.source = caller;
            end
        })
    }

    pub fn value(&mut self, old: Value) -> Value {
        match self.source.f.bits(old) {
            Some(bits) => self.b.constant(self.source.f[old].ty, bits),
            None => self.source.values[&old],
        }
    }

    pub fn values(&mut self, old: &[Value]) -> Values {
        old.iter().map(|&value| self.value(value)).collect()
    }

    pub fn args(&mut self, inst: Inst) -> Values {
        self.values(&self.source.f[inst].args)
    }

    pub fn site(&self, inst: Inst) -> Option<Site> {
        (self.source.f[inst].site.as_ref()).map(|site| self.moved(site))
    }

    /// The site of an instruction that may fail.
    pub fn own_site(&self, inst: Inst) -> Site {
        self.site(inst).expect("what may fail has a site")
    }

    fn moved(&self, site: &Site) -> Site {
        match &self.source.call {
            Some((_, call)) => site.inlined_at(call),
            None => site.clone(),
        }
    }

    /// What is built in place of an instruction has its location, if it has one.
    fn move_to(&mut self, inst: Inst) {
        if let Some(location) = &self.source.f[inst].location {
            let call = self.source.call_location.as_ref();
            self.b.location = Some(call.map_or(location.clone(), |it| location.inlined_at(it)));
        }
    }

    pub fn bind(&mut self, old: &[Value], new: &[Value]) {
        (self.source.values).extend(old.iter().copied().zip(new.iter().copied()));
    }

    pub fn insts(&mut self, insts: &[Inst]) -> Step<()> {
        let f = self.source.f;
        let outside = self.b.location.clone();
        for &inst in insts {
            if f[inst].op.repeats() {
                self.b.loop_site = self.site(inst);
            }
            self.move_to(inst);
            let results = E::inst(self, inst)?;
            self.bind(&f[inst].results, &results);
        }
        self.b.location = outside;
        Ok(())
    }

    /// Copies a region's code into the open region, and gives what it yields.
    pub fn region(&mut self, region: Region, params: &[Value]) -> Step {
        self.bind(&self.source.f[region].params, params);
        self.rest(region, 0)
    }

    /// The same, when the code before `start` has been copied.
    pub fn rest(&mut self, region: Region, start: usize) -> Step {
        let f = self.source.f;
        self.insts(&f[region].insts[start..])?;
        let values = self.values(f[region].end.values());
        let end = match (&f[region].end, &self.source.call) {
            (End::Yield(_), _) => return Ok(values),
            (End::Exit(block, _), _) => End::Exit(self.source.labels[block], values),
            (End::Next(looped, _), _) => End::Next(self.source.labels[looped], values),
            (End::Return(_), Some((exit, _))) => End::Exit(*exit, values),
            (End::Return(_), None) => End::Return(values),
            (End::Raise(site, _), _) => End::Raise(self.moved(site), values),
            (End::Unreachable, _) => End::Unreachable,
        };
        Err(self.b.end(end))
    }

    /// Copies an instruction as it is, editing only those that it holds.
    pub fn copy(&mut self, inst: Inst) -> Step {
        let args = self.args(inst);
        self.copy_with(inst, &args)
    }

    /// The same, with other operands.
    pub fn copy_with(&mut self, inst: Inst, args: &[Value]) -> Step {
        let (f, data) = (self.source.f, &self.source.f[inst]);
        let types = f.types(&data.results);
        let agreed = match data.op {
            Op::If | Op::Try | Op::Block => self.agreements(inst, &data.results),
            _ => Vec::new(),
        };
        let results = match data.op {
            Op::If => self.if_else(args[0], |this, truth| {
                this.region(data.regions[usize::from(!truth)], &[])
            })?,
            Op::Try => self.attempt(inst)?,
            Op::Block => self.block(|this, label| {
                this.source.labels.insert(inst, label);
                this.region(data.regions[0], &[])
            })?,
            Op::Loop => {
                let agreed = self.agreements(inst, f.carried(inst));
                return Err(
                    self.repeat(args, &f.types(f.carried(inst)), |this, label, params| {
                        let params = this.apply(&agreed, params);
                        this.iteration(inst, label, &params)
                    }),
                );
            }
            Op::For(schedule) => return Ok(self.counted(inst, schedule, args)),
            _ if data.op.is_elementwise() => {
                return Ok(self.elementwise(inst, data.op.clone(), args, &types));
            }
            _ => {
                let site = self.site(inst);
                return Ok(self.b.emit(data.op.clone(), args, &types, site.as_ref()));
            }
        };
        Ok(self.apply(&agreed, &results))
    }

    fn attempt(&mut self, inst: Inst) -> Step {
        let (f, new) = (self.source.f, self.b.reserve());
        self.b.open();
        let values = self.region(f[inst].regions[0], &[]);
        let attempt = self.b.close_attempt();
        if (self.b.f.causes(attempt.region, f.caught_by(inst), None)).is_empty() {
            self.b.dissolve(attempt, values.is_ok());
            return values;
        }
        self.b.open();
        self.region(f[inst].regions[1], &[]).ok();
        let (rescue, site) = (self.b.close(), self.own_site(inst));
        self.b.finish_try((new, site), (attempt, values), rescue)
    }

    /// Copies a `For` with another schedule or other operands.
    pub fn counted(&mut self, inst: Inst, schedule: Schedule, args: &[Value]) -> Values {
        let f = self.source.f;
        if self.b.f[args[0]].range.low >= self.b.f[args[1]].range.high {
            return args[2..].into();
        }
        let agreed = self.agreements(inst, f.carried(inst));
        let types = f.types(f.carried(inst));
        let results = self.count(schedule, args, &types, |this, label, params| {
            let carried = this.apply(&agreed, &params[1..]);
            this.iteration(inst, label, &[&params[..1], &carried].concat())
        });
        self.apply(&agreed, &results)
    }

    /// Copies the body of a loop into that of the new loop `label`.
    pub fn iteration(&mut self, looped: Inst, label: Inst, params: &[Value]) -> Step {
        self.source.labels.insert(looped, label);
        E::iteration(self, looped);
        self.region(self.source.f[looped].regions[0], params)
    }

    /// Copies the region of a `Map`, `Reduce` or `Assign` into a new one of these.
    pub fn elementwise(&mut self, inst: Inst, op: Op, args: &[Value], results: &[Ty]) -> Values {
        let (f, data) = (self.source.f, &self.source.f[inst]);
        let shape = match op {
            Op::Assign => self.b.shape(args[0]),
            _ => args[..f[data.regions[0]].params.len()].into(),
        };
        let new = self.b.reserve();
        let index = self.b.open_elementwise(new, &shape);
        if let Ok(element) = self.region(data.regions[0], &index) {
            self.b.set_end(End::Yield(element));
        }
        let region = self.b.close();
        self.b.f[new].site = self.site(inst);
        self.b.place(new, op, args, &[region], results)
    }

    /// Finds the merges, and the lengths of merged arrays, that are one outer value on every path.
    fn agreements(
        &mut self,
        construct: Inst,
        merges: &[Value],
    ) -> Vec<(usize, Option<usize>, Value)> {
        let mut agreed = Vec::new();
        for (slot, &merge) in merges.iter().enumerate() {
            let rank = match self.source.f[merge].ty {
                Ty::Array(array) => array.rank,
                _ => 0,
            };
            for axis in (0..rank).map(Some).chain([None]) {
                let only = self.only_value(construct, (merge, axis));
                agreed.extend(only.map(|value| (slot, axis, value)));
            }
        }
        agreed
    }

    fn apply(&mut self, agreed: &[(usize, Option<usize>, Value)], merges: &[Value]) -> Values {
        let mut merges = Values::from(merges);
        for &(slot, axis, value) in agreed {
            match axis {
                // The merge has folded to an older array, which is also used where `value` is not.
                Some(_) if merges[slot] < value && self.b.f.bits(value).is_none() => {}
                Some(axis) => drop(self.b.merged_dims.insert((merges[slot], axis), value)),
                None => merges[slot] = value,
            }
        }
        merges
    }

    fn only_value(&mut self, construct: Inst, start: Quantity) -> Option<Value> {
        let f = self.source.f;
        // The nearest inputs come first: in a long chain of `elif`, one of them ends the search.
        let (mut seen, mut pending) = (FxHashSet::default(), VecDeque::from([start]));
        let (mut outer, mut constant) = (Vec::new(), None);
        while let Some(quantity @ (value, axis)) = pending.pop_front() {
            if !seen.insert(quantity) {
                continue;
            }
            if let Some(inputs) = self
                .source
                .flow
                .inputs(value)
                .filter(|_| !f.precedes(value, construct))
            {
                pending.extend(inputs.iter().map(|&input| (input, axis)));
                continue;
            }
            match (f.expression(value), axis) {
                (_, Some(_)) if matches!(f[value].def, Def::Constant(_)) => {}
                _ if (f.bits(value)).is_some_and(|it| it != *constant.get_or_insert(it)) => {
                    return None;
                }
                _ if f.precedes(value, construct) => outer.push(quantity),
                (Some((op, args)), Some(axis)) => {
                    pending.push_back((args[op.shape_position()? + axis], None))
                }
                (Some((Op::Dim(axis), &[array])), None) => pending.push_back((array, Some(*axis))),
                (Some((Op::Broadcast, &[n, m, ..])), None) => {
                    pending.extend([(n, None), (m, None)])
                }
                _ => return None,
            }
        }
        let mut values = outer.into_iter().map(|(value, axis)| {
            let value = self.value(value);
            axis.map_or(value, |axis| self.b.dim(value, axis))
        });
        let first = values.next()?;
        values.all(|value| value == first).then_some(first)
    }
}
