//! Where paths part and meet.
//!
//! The slots that a jump carries are not known until every jump to the same place has been seen.
//! So a jump is an empty region at first, an *edge*, and is filled in afterwards.

use cranelift_entity::EntityRef;

use super::conflict::Meeting;
use super::form::Form;
use super::value::{Binding, Static, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::hir::Local;
use crate::ir::{self, Def, Diverged, End, Inst, Op, Region, Structured};

/// A place that jumps go to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target(usize);

pub struct Edge {
    pub region: Region,
    pub carried: Vec<Binding>,
    /// By position, the unions among those that the conditions on its path narrow.
    narrowed: Vec<(usize, Value)>,
}

impl Edge {
    pub fn new(region: Region, carried: Vec<Binding>) -> Self {
        let narrowed = Vec::new();
        Self {
            region,
            carried,
            narrowed,
        }
    }
}

/// Narrows what edges carry, except a union that several carry alike, which needs no merge.
fn sharpen(edges: &mut [Edge]) {
    let is_shared = |position: usize| {
        let mut values = edges.iter().map(|edge| &edge.carried[position].value);
        edges.len() > 1 && values.all(|value| *value == edges[0].carried[position].value)
    };
    let positions = edges.iter().flat_map(|edge| &edge.narrowed).map(|it| it.0);
    let shared = Vec::from_iter(positions.filter(|&position| is_shared(position)));
    for edge in edges {
        for (position, value) in edge.narrowed.drain(..).filter(|it| !shared.contains(&it.0)) {
            edge.carried[position].value = value;
        }
    }
}

pub fn forget(locals: &mut [Binding], dead: &[Local]) {
    for local in dead {
        let value = &mut locals[local.index()].value;
        if !value.is_cell() {
            *value = Value::Static(Static::Unbound);
        }
    }
}

impl Specializer<'_> {
    pub(super) fn target(&mut self) -> Target {
        self.cx.targets += 1;
        Target(self.cx.targets)
    }

    /// An edge from where the conditions that are known now hold.
    fn edge(&mut self, region: Region, carried: Vec<Binding>) -> Edge {
        let unions =
            (carried.iter().enumerate()).filter(|(_, it)| matches!(it.value, Value::Union(_)));
        let narrowed = unions
            .map(|(position, it)| (position, self.narrow(&it.value)))
            .collect();
        Edge {
            region,
            carried,
            narrowed,
        }
    }

    pub(super) fn jump(&mut self, target: Target, carried: Vec<Binding>) -> Stop {
        let b = self.b();
        let (holder, region) = (b.reserve(), b.open());
        b.close();
        b.place(holder, Op::Block, &[], &[region], &[]);
        let edge = self.edge(region, carried);
        self.cx.pending.push((target, edge));
        self.b().end(End::Unreachable).into()
    }

    fn edges_to(&mut self, target: Target) -> Vec<Edge> {
        let edges = self.cx.pending.extract_if(.., |(to, _)| *to == target);
        let mut edges = Vec::from_iter(edges.map(|(_, edge)| edge));
        sharpen(&mut edges);
        edges
    }

    pub(super) fn locals(&self) -> Vec<Binding> {
        let frame = self.cx.frames.last();
        frame.map_or_else(Vec::new, |frame| frame.locals.clone())
    }

    pub(super) fn set_locals(&mut self, locals: Vec<Binding>) {
        if let Some(frame) = self.cx.frames.last_mut() {
            frame.locals = locals;
        }
    }

    /// The form of each thing that the edges carry, or none for one that they all leave unchanged.
    pub(super) fn meeting_forms(
        &self,
        construct: Inst,
        edges: &[Edge],
        meeting: Meeting,
    ) -> Vec<Option<Form>> {
        let column = |(position, first): (usize, &Binding)| {
            let others = edges[1..].iter().map(|edge| &edge.carried[position]);
            let outside = |leaf: &ir::Value| self.f().precedes(*leaf, construct);
            if others.clone().all(|other| other.value == first.value)
                && first.value.leaves().iter().all(outside)
            {
                return None;
            }
            let start = self.form(&first.value);
            let form = others.fold(start, |form, next| self.widen(&form, first, next, meeting));
            let values = || edges.iter().map(|edge| &edge.carried[position].value);
            // In a slot of its own, a constant stays one.
            let is_constant =
                |variant: &Value| matches!(variant, Value::Real(..)) && self.is_constant(variant);
            Some(match values().flat_map(Value::variants).any(is_constant) {
                true => form,
                false => self.tightened(&form, values()),
            })
        };
        edges[0].carried.iter().enumerate().map(column).collect()
    }

    /// Ends an edge's region with the conversions that its slots need. `rivals` are what else
    /// reaches the same place, which is `construct`.
    pub(super) fn complete<'a>(
        &mut self,
        edge: &Edge,
        (construct, rivals): (Inst, &[&[Binding]]),
        forms: impl Iterator<Item = Option<&'a Form>>,
        end: impl FnOnce(ir::Values) -> End,
    ) -> ir::Values {
        self.b().reopen(edge.region);
        let mut slots = ir::Values::new();
        for (position, form) in forms.enumerate() {
            let Some(form) = form else { continue };
            let mut value = edge.carried[position].value.clone();
            if let Form::Union(_) = form {
                let others = rivals.iter().map(|carried| &carried[position].value);
                value = self.padded(value, others, construct);
            }
            slots.extend(self.flatten(&value, form));
        }
        self.b().set_end(end(slots.clone()));
        self.b().close();
        slots
    }

    /// Adds the numbers of other values as variants that are never taken. A slot that one path does
    /// not use then gets what the other paths put there, and so needs no merge.
    fn padded<'v>(
        &mut self,
        value: Value,
        others: impl Iterator<Item = &'v Value>,
        construct: Inst,
    ) -> Value {
        let [never, always] = [false, true].map(|truth| self.b().boolean(truth));
        let mut variants = match value {
            Value::Union(variants) => variants.to_vec(),
            Value::Poison => return value,
            single => vec![(always, single)],
        };
        let f = self.f();
        let is_at_hand = |variant: &&Value| matches!(variant, &&Value::Real(_, number) if f.precedes(number, construct) || f[number].def == Def::Param(construct));
        let numbers = others.flat_map(Value::variants).filter(is_at_hand);
        variants.extend(numbers.map(|number| (never, number.clone())));
        Value::Union(variants.into())
    }

    pub(super) fn arrive(
        &mut self,
        edges: &[Edge],
        forms: &[Option<Form>],
        mut slots: &[ir::Value],
    ) -> Vec<Binding> {
        let last = &edges[edges.len() - 1].carried;
        let bindings = last.iter().zip(forms).map(|(binding, form)| match form {
            None => binding.clone(),
            Some(form) => Binding {
                value: self.unflatten(form, &mut slots),
                span: binding.span,
            },
        });
        bindings.collect()
    }

    /// Runs `body`, and goes on where its end and the jumps to its target meet.
    /// `dead` lists locals among what they carry that need not be merged.
    pub(super) fn converge(
        &mut self,
        dead: &[Local],
        body: impl FnOnce(&mut Self, Target) -> Eval<Vec<Binding>>,
    ) -> Eval<Vec<Binding>> {
        let (target, block, region) = (self.target(), self.b().reserve(), self.b().open());
        let stop = body(self, target).map_or_else(|stop| stop, |end| self.jump(target, end));
        self.b().close();
        let mut edges = self.edges_to(target);
        let Stop::Diverged = stop else {
            return Err(stop);
        };
        edges
            .iter_mut()
            .for_each(|edge| forget(&mut edge.carried, dead));
        let last = self.f()[region]
            .insts
            .last()
            .map(|&inst| &self.f()[inst].regions);
        if edges.len() == 1 && last.is_some_and(|regions| regions[..] == [edges[0].region]) {
            self.b().f[region].insts.pop();
            self.b().splice(region);
            return Ok(edges.remove(0).carried);
        }
        let forms = match edges.is_empty() {
            true => Vec::new(),
            false => self.meeting_forms(block, &edges, Meeting::Paths),
        };
        let rivals: Vec<_> = edges.iter().map(|edge| &edge.carried[..]).collect();
        for edge in &edges {
            self.complete(
                edge,
                (block, &rivals),
                forms.iter().map(Option::as_ref),
                |slots| End::Exit(block, slots),
            );
        }
        let slots = self.b().finish_block(block, region)?;
        Ok(self.arrive(&edges, &forms, &slots))
    }

    /// Like `converge`, for jumps that carry the local variables.
    pub(super) fn converge_locals(
        &mut self,
        dead: &[Local],
        body: impl FnOnce(&mut Self, Target) -> Eval<()>,
    ) -> Eval<()> {
        let locals = self.converge(dead, |this, target| {
            body(this, target).map(|()| this.locals())
        })?;
        self.set_locals(locals);
        Ok(())
    }

    pub(super) fn has_errors_since(&self, reported: usize) -> bool {
        self.diagnostics[reported..]
            .iter()
            .any(Diagnostic::is_error)
    }

    /// Builds code, or leaves no trace of it if it has errors or leaves a conflict of types.
    pub(super) fn attempt(&mut self, build: &mut dyn FnMut(&mut Self) -> Eval) -> Option<Eval> {
        let (before, pending, reported) =
            (self.locals(), self.cx.pending.len(), self.diagnostics.len());
        let conflicts = |locals: &[Binding]| {
            (locals
                .iter()
                .filter(|local| matches!(local.value, Value::Conflict(_))))
            .count()
        };
        let outcome = self.converge(&[], |this, _| match build(this) {
            _ if this.has_errors_since(reported) => Err(Stop::Reported),
            Ok(_) if conflicts(&this.locals()) > conflicts(&before) => Err(Stop::Reported),
            outcome => outcome.map(|value| [this.locals(), vec![this.bound_here(value)]].concat()),
        });
        match outcome {
            Ok(mut locals) => {
                let result = locals.pop().expect("it was added above").value;
                self.set_locals(locals);
                Some(Ok(result))
            }
            Err(Stop::Diverged) => Some(Err(Stop::Diverged)),
            Err(_) => {
                self.set_locals(before);
                self.cx.pending.truncate(pending);
                self.diagnostics.truncate(reported);
                None
            }
        }
    }

    /// Evaluates `arm` for each truth that the condition can have, and merges the outcomes.
    pub(super) fn branch(
        &mut self,
        condition: ir::Value,
        arm: impl FnMut(&mut Self, bool) -> Eval,
    ) -> Eval {
        self.branch_to(Meeting::Paths, condition, arm)
    }

    pub(super) fn branch_to(
        &mut self,
        meeting: Meeting,
        condition: ir::Value,
        mut arm: impl FnMut(&mut Self, bool) -> Eval,
    ) -> Eval {
        if let Some(truth) = self.b().truth(condition) {
            return arm(self, truth);
        }
        let (inst, before, at) = (self.b().reserve(), self.locals(), self.cx.at);
        let (mut regions, mut edges) = (Vec::new(), Vec::new());
        for truth in [true, false] {
            let region = self.b().open();
            self.b().assume(condition, truth);
            let edge = arm(self, truth).map(|value| {
                let mut carried = self.locals();
                carried.push(self.bound_here(value));
                self.edge(region, carried)
            });
            self.b().close();
            self.set_locals(before.clone());
            regions.push(region);
            match edge {
                Ok(edge) => edges.push(edge),
                Err(Stop::Diverged) => {}
                Err(stop) => return Err(stop),
            }
            self.cx.at = at;
        }
        sharpen(&mut edges);
        let forms = match edges.as_slice() {
            [] => Vec::new(),
            [only] => vec![None; only.carried.len()],
            both => self.meeting_forms(inst, both, meeting),
        };
        let rivals: Vec<_> = edges.iter().map(|edge| &edge.carried[..]).collect();
        let arms = [regions[0], regions[1]].map(|region| {
            let edge = edges
                .iter()
                .find(|edge| edge.region == region)
                .ok_or(Diverged);
            let forms = forms.iter().map(Option::as_ref);
            (
                region,
                edge.map(|edge| self.complete(edge, (inst, &rivals), forms, End::Yield)),
            )
        });
        let slots = self.b().finish_if(inst, condition, arms)?;
        let mut locals = self.arrive(&edges, &forms, &slots);
        let result = locals.pop().expect("pushed above").value;
        self.set_locals(locals);
        self.usable(result, "this")
    }
}
