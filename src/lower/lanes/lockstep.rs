//! Builds the early part of a strip, in which all of its iterations move together.
//!
//! Code between inner loops becomes a *segment*: a loop over the lanes, without branches. Both arms of
//! an `If` run, and a *mask* says which lanes an arm is for. An inner loop goes around its segments.
//! A value that another segment needs passes through a buffer, which LLVM makes a vector of.

use rustc_hash::FxHashMap;

use super::panels::Panel;
use super::survey::{Survey, is_versioned};
use crate::ir::{
    Binary, Builder, End, Inst, Op, Region, Schedule, Step, Structured, Ty, Value, Values,
};
use crate::lower::spans::Test;
use crate::types::{Comparison, Dtype};

/// In strips.
const REST: i64 = 7;

/// Where a value is, for each lane.
#[derive(Clone, Copy)]
pub enum Lanes {
    Same(Value),
    /// In a segment, by its position.
    Made(usize, Value),
    Buffer(Value),
}

/// The segment that is being built.
struct Open {
    inst: Inst,
    /// The lane; whether the earlier ones have passed their checks; whether any of them goes on.
    params: Values,
    passes: Value,
}

#[derive(Clone, Copy)]
pub struct Strip {
    pub width: i64,
    /// The counter of the first lane, and the first lane that counts.
    pub base: Value,
    pub first: Value,
    /// The block to leave for the original loop, with how many more strips are to go there.
    pub failure: Inst,
    /// Where buffers are made.
    pub prologue: Region,
}

pub struct Lockstep<'a> {
    pub b: &'a mut Builder,
    pub survey: &'a Survey<'a>,
    strip: Strip,
    pub values: FxHashMap<Value, Lanes>,
    pub panels: FxHashMap<Inst, Panel>,
    /// The region and the lane of each.
    segments: Vec<(Region, Value)>,
    buffers: FxHashMap<(usize, Value), Value>,
    open: Option<Open>,
    mask: Lanes,
    /// For each construct: which lanes have reached its end, and then with what.
    arrivals: FxHashMap<Inst, Vec<Lanes>>,
}

impl Structured for Lockstep<'_> {
    fn b(&mut self) -> &mut Builder {
        self.b
    }
}

impl<'a> Lockstep<'a> {
    /// `outer` has what the values from before the loop have become. Gives where the `wanted` are.
    pub fn run(
        b: &'a mut Builder,
        survey: &'a Survey<'a>,
        strip: Strip,
        outer: impl Iterator<Item = (Value, Value)>,
        wanted: &[Value],
    ) -> Step<FxHashMap<Value, Lanes>> {
        let (f, mask) = (survey.f, Lanes::Same(b.boolean(true)));
        let values = outer.map(|(old, new)| (old, Lanes::Same(new))).collect();
        let (panels, segments, buffers, open, arrivals) = Default::default();
        let mut this = Self {
            b,
            survey,
            strip,
            values,
            panels,
            segments,
            buffers,
            open,
            mask,
            arrivals,
        };
        // A lane that has run before may start from what it stored, and then never end.
        if survey.early.iter().any(|&it| f[it].op == Op::Loop) {
            let lane = this.lane();
            let counts = this.b.compare(Comparison::Ge, lane, this.strip.first);
            this.mask = this.made(counts);
        }
        this.region(f[survey.looped].regions[0], survey.looped)?;
        this.close(None)?;
        this.b.location.clone_from(&f[survey.looped].location);
        Ok(wanted
            .iter()
            .map(|it| (*it, this.kept(this.values[it])))
            .collect())
    }

    pub fn lane(&mut self) -> Value {
        if self.open.is_none() {
            let (inst, zero, width) = (
                self.b.reserve(),
                self.b.int(0),
                self.b.int(self.strip.width),
            );
            let params = self.b.open_counted(inst, zero, width, &[Ty::BOOL; 2]);
            self.segments.push((self.b.region(), params[0]));
            let passes = self.b.boolean(true);
            self.open = Some(Open {
                inst,
                params,
                passes,
            });
        }
        self.segments[self.segments.len() - 1].1
    }

    /// Ends a segment, and gives whether any lane `goes_on`.
    pub fn close(&mut self, goes_on: Option<Value>) -> Step<Value> {
        let [never, always] = [false, true].map(|it| self.b.boolean(it));
        let Some(Open {
            inst,
            params,
            passes,
        }) = self.open.take()
        else {
            return Ok(goes_on.unwrap_or(never));
        };
        let b = &mut *self.b;
        let next = [
            b.binary(Binary::And, params[1], passes),
            b.binary(Binary::Or, params[2], goes_on.unwrap_or(never)),
        ];
        b.set_end(End::Next(inst, next[..].into()));
        let (region, args) = (
            b.close(),
            [b.int(0), b.int(self.strip.width), always, never],
        );
        let results = b.place(
            inst,
            Op::For(Schedule::Lanes),
            &args,
            &[region],
            &[Ty::BOOL; 2],
        );
        if passes != always {
            let has_failed = b.not(results[0]);
            self.fail_if(has_failed)?;
        }
        Ok(results[1])
    }

    fn made(&mut self, value: Value) -> Lanes {
        match self.b.f.bits(value).is_some() || self.open.is_none() {
            true => Lanes::Same(value),
            false => Lanes::Made(self.segments.len() - 1, value),
        }
    }

    fn buffer(&mut self, like: Value) -> Value {
        self.stack(self.b.f.dtype(like), &[])
    }

    /// An array with one more axis, for the lanes.
    pub fn stack(&mut self, dtype: Dtype, shape: &[i64]) -> Value {
        let shape = shape.iter().chain([&self.strip.width]);
        let shape = Values::from_iter(shape.map(|&it| self.b.int(it)));
        let ty = Ty::contiguous(dtype, shape.len());
        self.b.reopen(self.strip.prologue);
        let buffer = self
            .b
            .emit(Op::Stack { zeroed: false }, &shape, &[ty], None)[0];
        self.b.close();
        buffer
    }

    /// The same, where any segment can read it.
    fn kept(&mut self, lanes: Lanes) -> Lanes {
        let Lanes::Made(segment, value) = lanes else {
            return lanes;
        };
        if !self.buffers.contains_key(&(segment, value)) {
            let (buffer, (region, lane)) = (self.buffer(value), self.segments[segment]);
            self.b.reopen(region);
            self.b.store(buffer, &[lane], &[value], None);
            self.b.close();
            self.buffers.insert((segment, value), buffer);
        }
        Lanes::Buffer(self.buffers[&(segment, value)])
    }

    fn read(&mut self, lanes: Lanes) -> Value {
        match lanes {
            Lanes::Same(value) => value,
            Lanes::Made(segment, value)
                if self.open.is_some() && segment + 1 == self.segments.len() =>
            {
                value
            }
            Lanes::Made(..) => {
                let kept = self.kept(lanes);
                self.read(kept)
            }
            Lanes::Buffer(buffer) => {
                let lane = self.lane();
                self.b.load(buffer, &[lane])[0]
            }
        }
    }

    fn get(&mut self, value: Value) -> Value {
        let f = self.survey.f;
        match (self.values.get(&value), f.expression(value)) {
            (Some(&lanes), _) => self.read(lanes),
            (None, Some((op, operands))) => {
                let operands = self.all(operands);
                self.b.pure(op.clone(), &operands, f[value].ty)
            }
            (None, None) => {
                let lane = self.lane();
                self.b.exact(Binary::Add, self.strip.base, lane)
            }
        }
    }

    pub fn all(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&it| self.get(it)).collect()
    }

    /// The lanes of the mask must meet a condition.
    fn require(&mut self, holds: Value) {
        let mask = self.read(self.mask);
        self.lane();
        let (idle, b) = (self.b.not(mask), &mut *self.b);
        let passes = b.binary(Binary::Or, idle, holds);
        self.open
            .iter_mut()
            .for_each(|open| open.passes = b.binary(Binary::And, open.passes, passes));
    }

    fn region(&mut self, region: Region, owner: Inst) -> Step<()> {
        let (survey, data) = (self.survey, &self.survey.f[region]);
        let is_known = |it: &Inst| survey.early.contains(it) || survey.mixed.contains(it);
        let insts = Vec::from_iter(data.insts.iter().copied().filter(is_known));
        let mut was_asked = false;
        for (position, &inst) in insts.iter().enumerate() {
            if !was_asked
                && matches!(self.mask, Lanes::Made(..))
                && survey.is_most_work(&insts[position..])
            {
                was_asked = true;
                self.rest_if_idle()?;
            }
            self.b.location.clone_from(&survey.f[inst].location);
            self.inst(inst)?;
        }
        if survey.is_failure(&data.end) {
            let never = self.b.boolean(false);
            self.require(never);
        } else if data.end != End::Unreachable {
            let target = data.end.target().unwrap_or(owner);
            self.arrive(
                target,
                if survey.early.contains(&target) {
                    data.end.values()
                } else {
                    &[]
                },
            );
        }
        Ok(())
    }

    /// Where no lane takes a branch, few iterations do, and the original loop is faster for a while.
    fn rest_if_idle(&mut self) -> Step {
        let mask = self.read(self.mask);
        let any = self.close(Some(mask))?;
        let (is_idle, strips) = (self.b.not(any), self.b.int(REST));
        self.b.exit_if(is_idle, self.strip.failure, &[strips])
    }

    pub fn fail_if(&mut self, condition: Value) -> Step {
        let zero = self.b.int(0);
        self.b.exit_if(condition, self.strip.failure, &[zero])
    }

    fn arrive(&mut self, target: Inst, values: &[Value]) {
        let (mask, values) = (self.read(self.mask), self.all(values));
        let mut state = [&[mask], &values[..]].concat();
        for (position, earlier) in self
            .arrivals
            .remove(&target)
            .into_iter()
            .flatten()
            .enumerate()
        {
            let earlier = self.read(earlier);
            state[position] = match position {
                0 => self.b.binary(Binary::Or, earlier, mask),
                _ => self.b.select(mask, state[position], earlier),
            };
        }
        let state = state.into_iter().map(|it| self.made(it)).collect();
        self.arrivals.insert(target, state);
    }

    /// What has reached the end of a construct so far.
    fn arrived(&mut self, inst: Inst) -> Vec<Lanes> {
        let f = self.survey.f;
        let merges = f.merges(inst);
        let types = [vec![Ty::BOOL], f.types(merges)].concat();
        let nothing = types
            .into_iter()
            .map(|ty| Lanes::Same(self.b.constant(ty, 0)));
        self.arrivals
            .remove(&inst)
            .unwrap_or_else(|| nothing.collect())
    }

    fn inst(&mut self, inst: Inst) -> Step<()> {
        let (survey, data) = (self.survey, &self.survey.f[inst]);
        match data.op {
            Op::If | Op::Block => return self.branch(inst),
            Op::For(_) | Op::Loop => return self.repetition(inst),
            // It is a formula, or a load that has been moved out of its loop.
            _ if data
                .results
                .first()
                .is_some_and(|it| survey.is_formula(*it) || self.values.contains_key(it)) =>
            {
                return Ok(());
            }
            _ => {}
        }
        self.lane();
        let (args, types) = (self.all(&data.args), survey.f.types(&data.results));
        let results = match data.op {
            Op::Check => {
                self.require(args[0]);
                Values::new()
            }
            Op::Checked(_) | Op::Index => {
                let [result, holds] = self.b.unchecked(&data.op, [args[0], args[1]]);
                self.require(holds);
                [result][..].into()
            }
            Op::Load if let Some(&panel) = self.panels.get(&inst) => self.load_from(panel),
            Op::Load if !survey.tests.contains(&Test::InBounds(inst)) => {
                self.masked_load(&args, &types)?
            }
            Op::Exact(op) => self.b.emit(Op::Binary(op), &args, &types, None),
            _ => self.b.emit(data.op.clone(), &args, &types, None),
        };
        for (&old, new) in data.results.iter().zip(results) {
            let lanes = self.made(new);
            self.values.insert(old, lanes);
        }
        Ok(())
    }

    fn masked_load(&mut self, args: &[Value], types: &[Ty]) -> Step {
        let mask = self.read(self.mask);
        let is_live = (self.open.iter()).fold(mask, |mask, open| {
            self.b.binary(Binary::And, mask, open.passes)
        });
        self.b.if_else(is_live, |b, is_live| match is_live {
            true => Ok(b.load(args[0], &args[1..])),
            false => Ok(types.iter().map(|&ty| b.constant(ty, 0)).collect()),
        })
    }

    fn branch(&mut self, inst: Inst) -> Step<()> {
        let (survey, before) = (self.survey, self.mask);
        for (position, &region) in survey.regions(inst).iter().enumerate() {
            self.mask = before;
            if let [condition] = survey.f[inst].args[..] {
                let (mask, condition) = (self.read(before), self.get(condition));
                if is_versioned(survey.f, inst) {
                    self.require(condition);
                } else {
                    let truth = if position == 0 {
                        condition
                    } else {
                        self.b.not(condition)
                    };
                    let mask = self.b.binary(Binary::And, mask, truth);
                    self.mask = self.made(mask);
                }
            }
            self.region(region, inst)?;
        }
        let state = self.arrived(inst);
        self.mask = if survey.targets(inst).is_empty() {
            before
        } else {
            state[0]
        };
        self.values.extend(
            survey.f[inst]
                .results
                .iter()
                .copied()
                .zip(state.into_iter().skip(1)),
        );
        Ok(())
    }

    /// What an inner loop changes: what it carries, and if lanes can leave it, the mask and what they
    /// have left with.
    fn state(&mut self, mut carried: Vec<Lanes>, mask: Lanes, targets: &[Inst]) -> Values {
        carried.extend(targets.first().map(|_| mask));
        carried.extend(targets.iter().flat_map(|&it| self.arrived(it)));
        carried.into_iter().map(|it| self.read(it)).collect()
    }

    fn restore(&mut self, carried: &[Value], targets: &[Inst], buffers: &[Value]) {
        let mut buffers = buffers.iter().copied().map(Lanes::Buffer);
        self.values
            .extend(carried.iter().copied().zip(buffers.by_ref()));
        self.mask = buffers.next().unwrap_or(self.mask);
        for &target in targets {
            let count = self.arrived(target).len();
            self.arrivals
                .insert(target, buffers.by_ref().take(count).collect());
        }
    }

    fn save(&mut self, state: &[Value], buffers: &[Value]) {
        let lane = self.lane();
        (buffers.iter().zip(state))
            .for_each(|(&buffer, &it)| self.b.store(buffer, &[lane], &[it], None));
    }

    fn repetition(&mut self, inst: Inst) -> Step<()> {
        let (survey, f) = (self.survey, self.survey.f);
        let (carried, targets) = (f.carried(inst), Vec::from_iter(survey.targets(inst)));
        self.fill_panels(inst)?;
        for load in survey
            .inside(inst)
            .into_iter()
            .filter(|&it| f[it].op == Op::Load && survey.is_steady(it))
        {
            self.inst(load)?;
        }
        let initial = f.initial(inst).iter().map(|&it| match survey.is_known(it) {
            true => self.get(it),
            false => self.b.constant(f[it].ty, 0),
        });
        let initial = Vec::from_iter(Vec::from_iter(initial).into_iter().map(|it| self.made(it)));
        let state = self.state(initial, self.mask, &targets);
        let buffers = Vec::from_iter(state.iter().map(|&it| self.buffer(it)));
        self.save(&state, &buffers);
        self.close(None)?;
        let bounds = self.all(&f[inst].args[..f[inst].args.len() - carried.len()]);
        self.b.location.clone_from(&f[inst].location);
        if !f.initial(inst).iter().all(|&it| survey.is_known(it)) {
            let is_empty = self.b.compare(Comparison::Ge, bounds[0], bounds[1]);
            self.fail_if(is_empty)?;
        }
        self.block(|this, finished| {
            let body = |this: &mut Self, _, counter: &[Value]| {
                this.values.extend(
                    f[f[inst].regions[0]]
                        .params
                        .iter()
                        .zip(counter)
                        .map(|(&old, &new)| (old, Lanes::Same(new))),
                );
                this.restore(carried, &targets, &buffers);
                this.region(f[inst].regions[0], inst)?;
                let mut next = this.arrived(inst);
                let mask = next.remove(0);
                let state = this.state(next, mask, &targets);
                this.save(&state, &buffers);
                let goes_on = state.get(carried.len()).copied();
                let any = this.close(goes_on)?;
                let is_over = if goes_on.is_some() {
                    this.b.not(any)
                } else {
                    this.b.boolean(false)
                };
                this.b.exit_if(is_over, finished, &[])
            };
            match f[inst].op {
                Op::Loop => Err(this.repeat(&[], &[], body)),
                _ => Ok(this.count(Schedule::Ordered, &bounds, &[], body)),
            }
        })?;
        self.restore(carried, &targets, &buffers);
        self.values.extend(
            f[inst]
                .results
                .iter()
                .copied()
                .zip(buffers.into_iter().map(Lanes::Buffer)),
        );
        Ok(())
    }
}
