//! `try` and `with`.
//!
//! As in CPython, a `finally` block is compiled once for each way out of what it protects.

use std::rc::Rc;

use super::control::Target;
use super::guards::Handler;
use super::value::{Binding, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{self, Expr, Local, Protected, Stmt};
use crate::types::{ErrorClass, Exception};

type Code<'a, 's> = dyn FnMut(&mut Specializer<'s>) -> Eval<()> + 'a;

/// The classes that a handler waits for, and the locals that it does not need.
type Clause<'a> = (Vec<ErrorClass>, &'a [Local]);

/// What a jump to one of several targets leads to, given the target's position and what it carries.
type Detour<'a, 's, T> = dyn FnMut(&mut Specializer<'s>, usize, T) -> Eval<()> + 'a;

impl<'s> Specializer<'s> {
    /// Runs `body` with `count` new targets, and goes on where it and the detours end.
    pub(super) fn with_detours(
        &mut self,
        (count, dead): (usize, &[Local]),
        body: &mut dyn FnMut(&mut Self, &[Target]) -> Eval<()>,
        detour: &mut Detour<'_, 's, Vec<Binding>>,
    ) -> Eval<()> {
        self.converge_locals(dead, |this, after| {
            this.detours((count, after), &[], body, detour)
        })
    }

    fn detours(
        &mut self,
        (count, after): (usize, Target),
        targets: &[Target],
        body: &mut dyn FnMut(&mut Self, &[Target]) -> Eval<()>,
        detour: &mut Detour<'_, 's, Vec<Binding>>,
    ) -> Eval<()> {
        if targets.len() == count {
            return body(self, targets);
        }
        let carried = self.converge(&[], |this, target| {
            this.detours((count, after), &[targets, &[target]].concat(), body, detour)?;
            Err(this.jump(after, this.locals()))
        })?;
        detour(self, targets.len(), carried)
    }

    /// Runs `body` and then `otherwise`. An exception from the first goes to `handle`, with the
    /// position of the first clause that waits for it.
    pub(super) fn catching(
        &mut self,
        (clauses, dead): (&[Clause], &[Local]),
        [body, otherwise]: [&mut Code<'_, 's>; 2],
        handle: &mut Detour<'_, 's, Value>,
    ) -> Eval<()> {
        let handlers = std::cell::OnceCell::new();
        let mut attempt = |this: &mut Self, targets: &[Target]| {
            let handler = |(&target, (_, dead)): (&Target, &Clause)| {
                let (dead, causes) = (dead.to_vec(), Default::default());
                Rc::new(Handler {
                    target,
                    dead,
                    causes,
                })
            };
            let handlers: &Vec<_> =
                handlers.get_or_init(|| targets.iter().zip(clauses).map(handler).collect());
            let guards = &mut this.frame().rescues.guards;
            let outer = guards.len();
            for ((classes, _), handler) in clauses.iter().zip(handlers).rev() {
                guards.extend(classes.iter().map(|class| (class.clone(), handler.clone())));
            }
            let outcome = body(this);
            this.frame().rescues.guards.truncate(outer);
            outcome.and_then(|()| otherwise(this))
        };
        self.with_detours(
            (clauses.len(), dead),
            &mut attempt,
            &mut |this, position, mut locals| {
                let parts = locals.pop().expect("a rescue adds it").value;
                this.set_locals(locals);
                let causes = handlers.get().expect("the body came first")[position]
                    .causes
                    .take();
                let caught = this.caught(causes, &clauses[position].0, &parts);
                let exception = this.shown(&caught)?;
                this.frame()
                    .rescues
                    .handling
                    .push([caught, exception.clone()]);
                let outcome = handle(this, position, exception);
                this.frame().rescues.handling.pop();
                outcome
            },
        )
    }

    /// Runs `body`, and then `last`, also on the way of a `return`, a `break` or a `continue`.
    fn leaving(&mut self, body: &mut Code<'_, 's>, last: &mut Code<'_, 's>) -> Eval<()> {
        let jumps = self.frame().loops.last().copied();
        let mut diverted = |this: &mut Self, targets: &[Target]| {
            let frame = this.frame();
            frame.rescues.returns.push(targets[2]);
            frame.loops.extend(jumps.map(|_| [targets[0], targets[1]]));
            let outcome = body(this);
            let frame = this.frame();
            frame.rescues.returns.pop();
            frame.loops.pop_if(|_| jumps.is_some());
            outcome
        };
        self.with_detours(
            (3, &[]),
            &mut diverted,
            &mut |this, position, mut locals| {
                let result = locals.pop_if(|_| position == 2);
                this.set_locals(locals);
                last(this)?;
                Err(match (result, jumps) {
                    (Some(result), _) => this.give(result),
                    (_, jumps) => {
                        this.jump(jumps.expect("it is in a loop")[position], this.locals())
                    }
                })
            },
        )?;
        last(self)
    }

    pub(super) fn try_statement(
        &mut self,
        stmt: &Stmt,
        [body, otherwise]: [&[Stmt]; 2],
        handlers: &[hir::Handler],
    ) -> Eval<()> {
        let mut clauses = Vec::new();
        for hir::Handler { classes, dead, .. } in handlers {
            let value = self.expr(classes)?;
            clauses.push((
                self.at(classes.span, |this| this.error_classes(&value))?,
                &dead[..],
            ));
        }
        self.catching(
            (&clauses, &stmt.dead),
            [&mut |this| this.statements(body), &mut |this| {
                this.statements(otherwise)
            }],
            &mut |this, position, exception| this.handle(&handlers[position], exception),
        )
    }

    fn handle(&mut self, handler: &hir::Handler, value: Value) -> Eval<()> {
        let Some(name) = handler.name else {
            return self.statements(&handler.body);
        };
        let span = handler.classes.span;
        *self.frame().local(name) = Binding { value, span };
        self.leaving(&mut |this| this.statements(&handler.body), &mut |this| {
            this.frame().local(name).value = Value::Static(Static::Unbound);
            Ok(())
        })
    }

    pub(super) fn finally(
        &mut self,
        stmt: &Stmt,
        protected: &Protected,
        last: &[Stmt],
    ) -> Eval<()> {
        self.protect(stmt, protected, None, &mut |this, exception| {
            this.statements(last)?;
            exception.map_or(Ok(()), |_| this.reraise())
        })
    }

    /// Assigns to a target, if there is one, and runs statements. However they end, `last` follows,
    /// with the exception if there was one.
    fn protect(
        &mut self,
        stmt: &Stmt,
        Protected { body, dead }: &Protected,
        assignment: Option<(&Expr, Value)>,
        last: &mut dyn FnMut(&mut Self, Option<Value>) -> Eval<()>,
    ) -> Eval<()> {
        let (last, any) = (
            std::cell::RefCell::new(last),
            vec![Exception::BaseException.into()],
        );
        // Failures of `last` itself are not for this statement to catch.
        let depth = self.frame().rescues.guards.len();
        let mut attempt = |this: &mut Self| {
            let mut run = |this: &mut Self| {
                if let Some((target, value)) = assignment.clone() {
                    this.assign(target, value, target.span)?;
                }
                this.statements(body)
            };
            this.leaving(&mut run, &mut |this| {
                let own = this.frame().rescues.guards.split_off(depth);
                let outcome = last.borrow_mut()(this, None);
                this.frame().rescues.guards.extend(own);
                outcome
            })
        };
        self.catching(
            (&[(any, dead)], &stmt.dead),
            [&mut attempt, &mut |_| Ok(())],
            &mut |this, _, exception| last.borrow_mut()(this, Some(exception)),
        )
    }

    pub(super) fn with(
        &mut self,
        stmt: &Stmt,
        manager: &Expr,
        target: Option<&Expr>,
        protected: &Protected,
    ) -> Eval<()> {
        let (at, manager) = (manager.span, self.expr(manager)?);
        let call = |this: &mut Self, name: &str, args: &[Value]| {
            let call = &mut |this: &mut Self, manager: &[Value]| {
                let method = this.attribute(&manager[0], &name.into())?;
                this.call(&method, args, &[])
            };
            this.at(at, |this| {
                this.guarded(|this| this.cases(std::slice::from_ref(&manager), call))
            })
        };
        let assignment = target.zip(Some(call(self, "__enter__", &[])?));
        // NumPy's managers do nothing on leaving.
        if let Value::Compound(Tag::Record(_), _) = manager {
            if let Some((target, value)) = assignment {
                self.assign(target, value, target.span)?;
            }
            return self.statements(&protected.body);
        }
        self.protect(stmt, protected, assignment, &mut |this, exception| {
            let Some(exception) = exception else {
                return call(this, "__exit__", &[Value::NONE; 3]).map(drop);
            };
            let traceback = Value::compound(Tag::Record([].into()), []);
            let class = this.call_prelude("builtins", "type", std::slice::from_ref(&exception))?;
            let args = [class, exception, traceback];
            let swallows = call(this, "__exit__", &args).and_then(|it| this.truth(it))?;
            let arm = |this: &mut Self, swallows| match swallows {
                true => Ok(Value::NONE),
                false => this.reraise().map(|()| Value::NONE),
            };
            this.branch(swallows, arm).map(drop)
        })
    }
}
