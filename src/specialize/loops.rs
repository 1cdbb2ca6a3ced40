//! Loops, whose variables are widened until one more pass changes no type.

use super::conflict::Meeting;
use super::control::{Edge, Target, forget};
use super::form::Form;
use super::iteration::Items;
use super::parallel::Prange;
use super::value::{Binding, Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::hir::{self, Expr, Stmt};
use crate::ir::{self, End, Op, Schedule, Structured};

/// A type that has not settled after this many passes never will.
const MOST_PASSES: usize = 64;

/// A loop with a constant count up to this is unrolled if it does not compile otherwise.
const LONGEST_RESCUED_LOOP: i128 = 32;

/// The bounds of a counted loop. Without them, a loop runs until something leaves it.
type Bounds = Option<[ir::Value; 2]>;

/// Takes the counter and the carried values, and gives the next ones.
type Iteration<'a, 's> =
    dyn FnMut(&mut Specializer<'s>, ir::Value, Vec<Binding>) -> Eval<Vec<Binding>> + 'a;

impl<'s> Specializer<'s> {
    /// Builds a loop that carries `entry`, starting the search for its forms from `forms`.
    pub(super) fn settle(
        &mut self,
        bounds: Bounds,
        entry: &[Binding],
        forms: &mut Vec<Form>,
        iteration: &mut Iteration<'_, 's>,
    ) -> Eval<Vec<Binding>> {
        let (pending, reported) = (self.cx.pending.len(), self.diagnostics.len());
        // The variables that an iteration has shown to need their full width.
        let mut loose = vec![false; entry.len()];
        for _ in 0..MOST_PASSES {
            let tight = |k: usize| match loose[k] {
                true => forms[k].clone(),
                false => self.tightened(&forms[k], [&entry[k].value]),
            };
            let kept: Vec<Form> = (0..entry.len()).map(tight).collect();
            let initial = entry.iter().zip(&kept);
            let initial = initial.flat_map(|(binding, form)| self.flatten(&binding.value, form));
            let args: ir::Values = bounds.into_iter().flatten().chain(initial).collect();
            let types: Vec<_> = kept.iter().flat_map(Form::slots).collect();
            let inst = self.b().reserve();
            self.b().loop_site = Some(self.here());
            let mut params = match bounds {
                Some([start, stop]) => self.b().open_counted(inst, start, stop, &types),
                None => self.b().open_repeated(inst, &types),
            };
            let counter = bounds.map(|_| params.remove(0)).unwrap_or(self.b().int(0));
            let carried = self.rebound(entry, &kept, &params);
            let outcome = iteration(self, counter, carried.clone());
            let region = self.b().close();
            let edge = match outcome {
                Ok(carried) => Some(Edge::new(region, carried)),
                Err(Stop::Diverged) => None,
                Err(stop) => return Err(stop),
            };
            if let Some(edge) = &edge {
                let widened: Vec<Form> = (forms.iter().zip(entry).zip(&edge.carried))
                    .map(|((form, first), next)| self.widen(form, first, next, Meeting::Loop))
                    .collect();
                let outgrown: Vec<usize> = (0..entry.len())
                    .filter(|&k| {
                        kept[k] != forms[k]
                            && kept[k] != self.tightened(&forms[k], [&edge.carried[k].value])
                    })
                    .collect();
                if widened != *forms || !outgrown.is_empty() {
                    outgrown.into_iter().for_each(|k| loose[k] = true);
                    *forms = widened;
                    self.cx.pending.truncate(pending);
                    self.diagnostics.truncate(reported);
                    continue;
                }
            }
            let next = edge.as_ref().map(|edge| {
                self.complete(edge, (inst, &[&carried]), kept.iter().map(Some), |slots| {
                    End::Next(inst, slots)
                })
            });
            let Some([start, stop]) = bounds else {
                self.b().place(inst, Op::Loop, &args, &[region], &[]);
                return Err(self.b().end(End::Unreachable).into());
            };
            let mut results =
                (self.b()).place(inst, Op::For(Schedule::Ordered), &args, &[region], &types);
            // A loop that is sure to run leaves the variants that its iterations do.
            if self.f()[start].range.high < self.f()[stop].range.low {
                for (result, next) in results.iter_mut().zip(next.unwrap_or_default()) {
                    *result = self.f().number(next).map_or(*result, |_| next);
                }
            }
            let last = edge.as_ref().map_or(entry, |edge| &edge.carried);
            return Ok(self.rebound(last, &kept, &results));
        }
        self.refuse("the types of this loop's variables keep changing")
    }

    fn rebound(
        &mut self,
        like: &[Binding],
        forms: &[Form],
        mut slots: &[ir::Value],
    ) -> Vec<Binding> {
        let binding = |(like, form): (&Binding, &Form)| Binding {
            value: self.unflatten(form, &mut slots),
            span: like.span,
        };
        like.iter().zip(forms).map(binding).collect()
    }

    /// A loop that carries the locals which `stmt` binds.
    pub(super) fn carry_locals(
        &mut self,
        stmt: &Stmt,
        bounds: Bounds,
        body: &mut dyn FnMut(&mut Self, ir::Value) -> Eval<()>,
    ) -> Eval<()> {
        self.carry_state(stmt, bounds, Value::NONE, &mut |this, counter, state| {
            body(this, counter).map(|()| state)
        })
    }

    /// The same, with one more value that each iteration takes and gives.
    fn carry_state(
        &mut self,
        stmt: &Stmt,
        bounds: Bounds,
        state: Value,
        body: &mut dyn FnMut(&mut Self, ir::Value, Value) -> Eval,
    ) -> Eval<()> {
        let (before, entry) = (self.locals(), self.carried(stmt, state));
        let mut forms: Vec<Form> = entry
            .iter()
            .map(|binding| self.form(&binding.value))
            .collect();
        // Without this, the passes over nested loops would multiply.
        let remembered = self
            .frame()
            .settled
            .get(&stmt.span)
            .cloned()
            .unwrap_or_default();
        for (form, earlier) in forms.iter_mut().zip(&remembered).take(stmt.binds.len()) {
            *form = self.joined(form, earlier).unwrap_or_else(|| form.clone());
        }
        let restore = |this: &mut Self, carried: Vec<Binding>| {
            this.set_locals(before.clone());
            for (local, binding) in stmt.binds.iter().zip(carried) {
                *this.frame().local(*local) = binding;
            }
        };
        let outcome = self.settle(bounds, &entry, &mut forms, &mut |this, counter, carried| {
            let state = carried[stmt.binds.len()].value.clone();
            restore(this, carried);
            let state = this.usable(state, "this")?;
            let next = this.guarded_iteration(stmt, |this| body(this, counter, state))?;
            Ok(this.carried(stmt, next))
        });
        self.frame().settled.insert(stmt.span, forms);
        restore(self, outcome?);
        Ok(())
    }

    fn carried(&mut self, stmt: &Stmt, state: Value) -> Vec<Binding> {
        let (state, frame) = (self.bound_here(state), self.frame());
        let locals = stmt.binds.iter().map(|&local| frame.local(local).clone());
        locals.chain([state]).collect()
    }

    fn loop_body(&mut self, looped: &hir::Loop, leave: Target) -> Eval<()> {
        self.converge_locals(&looped.dead, |this, next| {
            this.frame().loops.push([leave, next]);
            let outcome = this.statements(&looped.body);
            this.frame().loops.pop();
            outcome
        })
    }

    fn leave_unless(&mut self, goes_on: ir::Value, finish: Target) -> Eval {
        self.branch(goes_on, |this, goes_on| match goes_on {
            true => Ok(Value::NONE),
            false => Err(this.jump(finish, this.locals())),
        })
    }

    pub(super) fn while_loop(&mut self, stmt: &Stmt, test: &Expr, looped: &hir::Loop) -> Eval<()> {
        self.transcribe_loop(stmt);
        forget(&mut self.frame().locals, &looped.dead);
        self.converge_locals(&stmt.dead, |this, leave| {
            this.converge_locals(&[], |this, finish| {
                this.carry_locals(stmt, None, &mut |this, _| {
                    let condition = this.statement_condition(test)?;
                    this.leave_unless(condition, finish)?;
                    this.loop_body(looped, leave)
                })
            })?;
            this.statements(&looped.otherwise)
        })
    }

    pub(super) fn for_loop(
        &mut self,
        stmt: &Stmt,
        [target, iterable]: [&Expr; 2],
        looped: &hir::Loop,
    ) -> Eval<()> {
        self.converge_locals(&stmt.dead, |this, leave| {
            let mut visit = |this: &mut Self, item: Eval| {
                let bound = item.and_then(|item| this.assign(target, item, target.span));
                this.recover(bound, &target.locals())?;
                this.loop_body(looped, leave)
            };
            let mut walk = |this: &mut Self, iterable: &[Value]| {
                this.transcribe_loop(stmt);
                this.share_assigned(&iterable[0], &|_| stmt.binds.clone())?;
                forget(&mut this.frame().locals, &looped.dead);
                let (range, visit) = (&iterable[0], &mut visit);
                if !(range.is_parallel_range()
                    && this.parallel_loop(&mut Prange {
                        stmt,
                        target,
                        looped,
                        range,
                        visit,
                    })?)
                {
                    this.iterate(stmt, range, visit)?;
                }
                Ok(Value::NONE)
            };
            let walked = this.at(iterable.span, |this| {
                let iterable = this.expr(iterable)?;
                this.cases(&[iterable], &mut walk)
            });
            match walked {
                Err(stop @ (Stop::Error(_) | Stop::Reported)) if this.recovers() => {
                    this.report(stop);
                    visit(this, Err(Stop::Reported))?;
                }
                outcome => drop(outcome?),
            }
            this.statements(&looped.otherwise)
        })
    }

    fn iterate(
        &mut self,
        stmt: &Stmt,
        iterable: &Value,
        visit: &mut dyn FnMut(&mut Self, Eval) -> Eval<()>,
    ) -> Eval<()> {
        let (at, iterable) = (self.cx.at, self.iterator(iterable)?);
        let item_at = |this: &mut Self, item: &Value, position: Value| {
            this.cx.at = at;
            this.guarded(|this| this.call(item, &[position], &[]))
        };
        match &iterable {
            Value::Compound(Tag::Nested, parts) => {
                return self.nest(stmt, &parts[0].leaves(), &[], &mut |this, index| {
                    let item = item_at(this, &parts[1], Value::ints(index));
                    visit(this, item)
                });
            }
            Value::Compound(Tag::Stepped, parts) => {
                let pair = |this: &mut Self, step: &Value, state: Value| -> Eval<[Value; 2]> {
                    let pair = Vec::from_iter(item_at(this, step, state)?.parts().cloned());
                    pair.try_into()
                        .or_else(|_| this.refuse("a step gives two values"))
                };
                return self.converge_locals(&[], |this, finish| {
                    this.carry_state(stmt, None, parts[0].clone(), &mut |this, _, state| {
                        let [goes_on, state] = pair(this, &parts[1], state)?;
                        let goes_on = this.truth(goes_on)?;
                        this.leave_unless(goes_on, finish)?;
                        let [item, state] = pair(this, &parts[2], state)?;
                        visit(this, Ok(item)).map(|()| state)
                    })
                });
            }
            Value::Compound(Tag::Generator, parts) => {
                return self.iterate(stmt, &parts[0], &mut |this, item| {
                    let more = item_at(this, &parts[1], item?)?;
                    let each = &mut |this: &mut Self, more: &[Value]| match &more[0] {
                        Value::Static(Static::None) => Ok(Value::NONE),
                        more => this.iterate(stmt, more, visit).map(|()| Value::NONE),
                    };
                    this.cases(&[more], each).map(drop)
                });
            }
            _ => {}
        }
        let Items {
            length,
            item,
            unroll,
        } = self.items_to_visit(&iterable)?;
        let count = self.f().integer(length);
        let mut rolled = |this: &mut Self| {
            let (range, zero) = (this.unit_range(&iterable), this.b().int(0));
            this.carry_locals(
                stmt,
                range.or(Some([zero, length])),
                &mut |this, counter| {
                    let item = match range {
                        Some(_) => Ok(Value::int(counter)),
                        None => item_at(this, &item, Value::int(counter)),
                    };
                    visit(this, item)
                },
            )
        };
        let count = match count {
            Some(count) if unroll => count,
            Some(count @ 1..)
                if count <= LONGEST_RESCUED_LOOP || iterable.as_sequence().is_some() =>
            {
                match self.attempt(&mut |this| rolled(this).map(|()| Value::NONE)) {
                    Some(outcome) => return outcome.map(drop),
                    None => count,
                }
            }
            _ => return rolled(self),
        };
        let reported = self.diagnostics.len();
        for position in 0..count {
            self.frame().settled.clear();
            self.at_position(position as usize, |this| {
                let position = this.integer(position);
                let item = item_at(this, &item, position);
                visit(this, item)
            })?;
            // Later iterations would only repeat the error.
            if self.has_errors_since(reported) {
                break;
            }
        }
        Ok(())
    }

    fn nest(
        &mut self,
        stmt: &Stmt,
        shape: &[ir::Value],
        outer: &[ir::Value],
        body: &mut dyn FnMut(&mut Self, &[ir::Value]) -> Eval<()>,
    ) -> Eval<()> {
        let [length, inner @ ..] = shape else {
            return body(self, outer);
        };
        let bounds = Some([self.b().int(0), *length]);
        self.carry_locals(stmt, bounds, &mut |this, counter| {
            this.nest(stmt, inner, &[outer, &[counter]].concat(), body)
        })
    }

    /// The `fold` intrinsic, within loops that have fixed the `outer` part of the index.
    pub(super) fn fold(
        &mut self,
        shape: &[ir::Value],
        outer: &[ir::Value],
        state: Value,
        step: &Value,
    ) -> Eval {
        let [length, inner @ ..] = shape else {
            return self.call(step, &[state, Value::ints(outer)], &[]);
        };
        let zero = self.b().int(0);
        if self.f().integer(*length) == Some(1) {
            return self.fold(inner, &[outer, &[zero]].concat(), state, step);
        }
        let mut forms = vec![self.form(&state)];
        let entry = [self.bound_here(state)];
        let mut last = self.settle(
            Some([zero, *length]),
            &entry,
            &mut forms,
            &mut |this, counter, mut state| {
                let state = this.usable(state.remove(0).value, "this")?;
                let next = this.fold(inner, &[outer, &[counter]].concat(), state, step)?;
                Ok(vec![this.bound_here(next)])
            },
        )?;
        Ok(last.remove(0).value)
    }
}
