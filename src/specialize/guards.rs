//! Takes failures to their handlers.
//!
//! Inside a `try`, each statement, and each iteration of a loop, is wrapped in a `Try` for every
//! class that some handler of the function waits for. Its second region only jumps to the handler,
//! with the locals as they were before the statement. A `Try` is left out if nothing in it can fail
//! that way, so the one around a compound statement mostly is.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;

use super::conflict::Meeting;
use super::control::{Edge, Target, forget};
use super::heap::{Object, Place, Sort};
use super::value::{Binding, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Span};
use crate::hir::{Expr, Local, Stmt};
use crate::ir::{self, Cause, Diverged, End, Inst, Op, Site, Structured, Ty};
use crate::types::{Dtype, ErrorClass, Exception};

/// A place that exceptions go to. A jump there carries the locals, then the parts of the exception.
pub struct Handler {
    pub target: Target,
    pub dead: Vec<Local>,
    /// What has been found to lead there.
    pub causes: RefCell<IndexSet<Cause>>,
}

/// What the `try` and `with` statements around some code ask of it. Each list is innermost last.
#[derive(Default)]
pub struct Rescues {
    pub guards: Vec<(ErrorClass, Rc<Handler>)>,
    /// Where `return` goes, with the locals and then its value, to run a `finally` block first.
    pub returns: Vec<Target>,
    /// The exceptions that are being handled: each as it was caught, and as the program sees it.
    pub handling: Vec<[Value; 2]>,
    /// What `:=` has assigned, and the first instruction after it.
    named: Vec<(Local, Span, Inst)>,
}

impl Specializer<'_> {
    pub(super) fn guarded_effect(&mut self, body: impl FnOnce(&mut Self) -> Eval<()>) -> Eval<()> {
        self.guarded(|this| body(this).map(|()| Value::NONE))
            .map(drop)
    }

    /// Evaluates something that changes no local before it fails.
    pub(super) fn guarded(&mut self, body: impl FnOnce(&mut Self) -> Eval) -> Eval {
        let rescues = &self.frame().rescues;
        let (guards, named) = (rescues.guards.clone(), rescues.named.len());
        if guards.is_empty() {
            return body(self);
        }
        let before = self.locals();
        let attempts = Vec::from_iter(guards.iter().map(|_| (self.b().reserve(), self.b().open())));
        let mut outcome = body(self);
        let named = self.frame().rescues.named.split_off(named);
        for ((class, handler), (inst, region)) in guards.iter().zip(attempts).rev() {
            for &(local, span, since) in named.iter().filter(|it| !handler.dead.contains(&it.0)) {
                if !self.f().causes(region, class, Some(since)).is_empty() {
                    self.refuse_named(local, span);
                }
            }
            outcome = self.finish_guard(inst, (class, handler), &before, outcome);
        }
        outcome
    }

    /// Closes the first region of a `Try`.
    fn finish_guard(
        &mut self,
        inst: Inst,
        (class, handler): (&ErrorClass, &Handler),
        before: &[Binding],
        outcome: Eval,
    ) -> Eval {
        let attempt = self.b().close_attempt();
        let (region, diverges) = (attempt.region, matches!(outcome, Err(Stop::Diverged)));
        let causes = self.f().causes(region, class, None);
        if causes.is_empty() || (outcome.is_err() && !diverges) {
            self.b().dissolve(attempt, !diverges);
            return outcome;
        }
        handler.causes.borrow_mut().extend(causes);
        let rescue = self.rescue(handler, before.to_vec());
        let edge = outcome.ok().map(|value| {
            let carried = [self.locals(), vec![self.bound_here(value)]].concat();
            Edge::new(region, carried)
        });
        let edges = edge.as_slice();
        let forms = edge.as_ref().map_or(Vec::new(), |_| {
            self.meeting_forms(inst, edges, Meeting::Paths)
        });
        let slots = (edge.as_ref().ok_or(Diverged)).map(|edge| {
            self.complete(
                edge,
                (inst, &[]),
                forms.iter().map(Option::as_ref),
                End::Yield,
            )
        });
        let site = Site {
            exception: Some(class.clone()),
            ..self.nowhere()
        };
        let slots = self
            .b()
            .finish_try((inst, site), (attempt, slots), rescue)?;
        let mut locals = self.arrive(edges, &forms, &slots);
        let result = locals.pop().expect("it was added above").value;
        self.set_locals(locals);
        Ok(result)
    }

    fn rescue(&mut self, handler: &Handler, mut locals: Vec<Binding>) -> ir::Region {
        let site = self.nowhere().raising(Exception::MemoryError, "");
        self.b().open();
        let record = (self.b()).emit(
            Op::Catch,
            &[],
            &[Ty::contiguous(Dtype::U32, 1)],
            Some(&site),
        );
        forget(&mut locals, &handler.dead);
        let payload = self
            .b()
            .emit(Op::Payload, &[], &[Ty::INT, Ty::Object], None);
        let (sort, ty) = (Sort::Rows, self.heap.at(Place::Payload));
        let object = Value::Object(Object { sort, ty }, payload[1]);
        locals.push(self.bound_here(Value::tuple([
            Value::Array(record[0]),
            Value::int(payload[0]),
            object,
        ])));
        self.jump(handler.target, locals);
        self.b().close()
    }

    /// A poll that a pass adds would give a handler the locals from before the loop. So where that
    /// matters, each iteration starts with a poll of its own.
    pub(super) fn guarded_iteration(
        &mut self,
        looped: &Stmt,
        body: impl FnOnce(&mut Self) -> Eval,
    ) -> Eval {
        let interrupt = ErrorClass::from(Exception::KeyboardInterrupt);
        let mut guards = self.frame().rescues.guards.iter();
        let polls = guards
            .rfind(|(class, _)| interrupt.is_a(class))
            .is_some_and(|(_, handler)| {
                looped
                    .binds
                    .iter()
                    .any(|local| !handler.dead.contains(local))
            });
        self.guarded(|this| {
            if polls {
                let (one, site) = (
                    this.b().int(1),
                    this.failure(Exception::KeyboardInterrupt, ""),
                );
                this.b().emit(Op::Poll, &[one], &[], Some(&site));
            }
            body(this)
        })
    }

    pub(super) fn note_named(&mut self, target: &Expr) {
        if !self.frame().rescues.guards.is_empty() {
            let next = self.b().reserve();
            let named = target
                .locals()
                .into_iter()
                .map(|it| (it, target.span, next));
            self.frame().rescues.named.extend(named);
        }
    }

    fn refuse_named(&mut self, local: Local, span: Span) {
        let name = self.frame().code.locals[local].clone();
        let message = format!(
            "the rest of this statement may raise, and `{name}` is read after the exception"
        );
        let help = format!("assign `{name}` in a statement of its own");
        (self.diagnostics).push(Diagnostic::error(message).at(span).help(help));
    }

    /// No code of a generator runs when it is closed or dropped.
    pub(super) fn require_no_cleanup(&mut self) -> Eval<()> {
        let closing = ErrorClass::from(Exception::GeneratorExit);
        if !self
            .frame()
            .rescues
            .guards
            .iter()
            .any(|(class, _)| closing.is_a(class))
        {
            return Ok(());
        }
        let error =
            self.fault("`yield` is not supported under `finally`, `with` or a bare `except`");
        self.stop(error.help("use `except Exception`, or move that statement to the caller"))
    }

    /// Goes where a `return` does.
    pub(super) fn give(&mut self, result: Binding) -> Stop {
        let frame = self.frame();
        let (target, locals) = match frame.rescues.returns.last() {
            Some(&target) => (target, frame.locals.clone()),
            None => (frame.returns, Vec::new()),
        };
        self.jump(target, [locals, vec![result]].concat())
    }
}
