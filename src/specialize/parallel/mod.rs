//! Loops over `prange`.
//!
//! The source says which variables are [totals]. The loop is then built once as an ordinary one, to
//! [plan] from its IR, and again in [chunks](crate::ir::Builder::chunks):
//!
//! ```python
//! for chunk in range(count):          # on any threads
//!     if chunk > 0: s = -0.0
//!     for i in range(*bounds(chunk)): s += a[i]
//!     parts[chunk] = s
//! s = parts[0] + parts[1] + ...
//! ```
//!
//! A loop that does something whose order shows stays an ordinary one, with a warning.

mod parts;
mod plan;
mod races;
mod rehearsal;
mod totals;

use super::control::forget;
use super::value::{Binding, Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::hir::{self, Expr, Stmt};
use crate::ir::{self, Binary, CHUNK_BITS, End, Op, Schedule, Structured, Ty};
use crate::types::Comparison;
use parts::Shelf;
use plan::{Obstacle, Plan, Trial};
use totals::{Role, Total, Variables};

/// Totals that are arrays get at most 2 to this power of copies, and fewer where those would have
/// more than 2 to the other power of elements together.
const COPY_BITS: i64 = 6;
const COPIED_ELEMENT_BITS: i64 = 24;

/// Assigns an item to the target of a loop, and runs its body.
type Visit<'a, 's> = dyn FnMut(&mut Specializer<'s>, Eval) -> Eval<()> + 'a;

pub struct Prange<'a, 's> {
    pub stmt: &'a Stmt,
    pub target: &'a Expr,
    pub looped: &'a hir::Loop,
    pub range: &'a Value,
    pub visit: &'a mut Visit<'a, 's>,
}

impl Value {
    /// The `parallel_range` intrinsic, which marks a range with a fourth part.
    pub(super) fn as_parallel(&self) -> Self {
        Self::compound(
            Tag::Range,
            self.parts()
                .take(3)
                .cloned()
                .chain([Self::Static(Static::None)]),
        )
    }

    pub(super) fn is_parallel_range(&self) -> bool {
        matches!(self, Self::Compound(Tag::Range, parts) if parts.len() > 3)
    }
}

impl<'s> Specializer<'s> {
    /// Gives false, and builds nothing, if the loop is to be an ordinary one.
    pub(super) fn parallel_loop(&mut self, prange: &mut Prange<'_, 's>) -> Eval<bool> {
        // Numba treats an inner `prange` as a `range`, and so asks nothing of it.
        if self.globals.horizon().is_some() || (self.cx.is_in_chunk && self.is_numba()) {
            return Ok(false);
        }
        let variables = self.variables(prange.stmt, prange.target, prange.looped)?;
        if self.cx.is_in_chunk {
            return Ok(false);
        }
        match self.trial(prange, &variables) {
            Some(Ok(plan)) => return self.split_loop(prange, &variables, &plan).map(|_| true),
            Some(Err(Obstacle::Error(error))) => return self.stop(error),
            Some(Err(Obstacle::Order(what, span))) if !self.in_prelude() => {
                let message = format!("this `prange` loop runs on one thread, since it {what}");
                let warning = Diagnostic::warning(message).at(self.cx.at);
                (self.diagnostics).push(if span == self.cx.at {
                    warning
                } else {
                    warning.label(span, "here")
                });
            }
            _ => {}
        }
        Ok(false)
    }

    /// Gives nothing for a loop that has errors.
    fn trial(
        &mut self,
        prange: &mut Prange<'_, 's>,
        variables: &Variables,
    ) -> Option<Result<Plan, Obstacle>> {
        let (stmt, looped, at) = (prange.stmt, prange.looped, self.cx.at);
        let before = Vec::from_iter(self.locals().into_iter().map(|it| it.value));
        let mut guards = self.frame().rescues.guards.iter();
        if guards.any(|(_, handler)| stmt.binds.iter().any(|it| !handler.dead.contains(it))) {
            return Some(Err(Obstacle::Order(
                "assigns a variable that is read after an exception",
                at,
            )));
        }
        let (mut verdict, pending, reported) =
            (None, self.cx.pending.len(), self.diagnostics.len());
        self.attempt(&mut |this| {
            let bounds = this.prange_bounds(prange.range)?;
            this.chunk(prange, variables, bounds)?;
            let region = this.b().region();
            let mut insts = this.f()[region].insts.iter().copied();
            let inst = insts.rfind(|&it| matches!(this.f()[it].op, Op::For(_)));
            if let Some(inst) = inst.filter(|_| !this.has_errors_since(reported)) {
                let before = before.clone();
                this.cx.at = at;
                let after = this.locals();
                let has_seed = |total: &Total| {
                    let local = total.local.as_u32() as usize;
                    [&before[local], &after[local].value]
                        .iter()
                        .any(|it| this.form(it).has_seed())
                };
                verdict = Some(match this.cx.pending.len() > pending {
                    true => Err(Obstacle::Order("has a `break` or a `return`", at)),
                    false if variables.totals.iter().any(has_seed) => Err(Obstacle::Order(
                        "has a total that does not start as an array",
                        at,
                    )),
                    false => this.plan_threads(
                        &Trial {
                            looped,
                            inst,
                            before,
                        },
                        variables,
                    ),
                });
            }
            Err(Stop::Reported)
        });
        self.cx.at = at;
        verdict
    }

    fn prange_bounds(&mut self, range: &Value) -> Eval<[ir::Value; 2]> {
        match self.unit_range(range) {
            Some(bounds) => Ok(bounds),
            None => Ok([self.b().int(0), self.items_to_visit(range)?.length]),
        }
    }

    /// Some of the iterations, in order. An exception leaves the whole statement before it is caught.
    fn chunk(
        &mut self,
        prange: &mut Prange<'_, 's>,
        variables: &Variables,
        bounds: [ir::Value; 2],
    ) -> Eval<()> {
        let guards = std::mem::take(&mut self.frame().rescues.guards);
        self.cx.is_in_chunk = true;
        let outcome = self.carry_locals(prange.stmt, Some(bounds), &mut |this, counter| {
            forget(&mut this.frame().locals, &variables.private);
            let item = match this.unit_range(prange.range) {
                Some(_) => Ok(Value::int(counter)),
                None => this.item(prange.range, counter),
            };
            (prange.visit)(this, item)
        });
        self.cx.is_in_chunk = false;
        self.frame().rescues.guards = guards;
        outcome
    }

    fn split_loop(
        &mut self,
        prange: &mut Prange<'_, 's>,
        variables: &Variables,
        plan: &Plan,
    ) -> Eval {
        let bounds = self.prange_bounds(prange.range)?;
        let iterations = self.b().iterations(&[bounds]);
        let [grain, is_whole] = self.grain(&iterations, plan);
        self.branch(is_whole, |this, is_whole| {
            if is_whole {
                this.chunk(prange, variables, bounds)?;
            } else {
                let chunks = this.b().chunks(&iterations, grain);
                this.in_chunks(prange, variables, plan, &chunks)?;
            }
            forget(&mut this.frame().locals, &prange.looped.unused_after);
            Ok(Value::NONE)
        })
    }

    fn in_chunks(
        &mut self,
        prange: &mut Prange<'_, 's>,
        variables: &Variables,
        plan: &Plan,
        chunks: &ir::Chunks,
    ) -> Eval<()> {
        let (at, zero, seeds) = (self.cx.at, self.b().int(0), self.seeds(&plan.totals)?);
        let (copied, others): (Vec<_>, Vec<_>) =
            (plan.totals.iter().cloned()).partition(|it| self.is_in_place(it));
        let mut copies = self.shelf(chunks.count, !copied.is_empty());
        let mut parts = self.shelf(
            chunks.count,
            others.iter().any(|it| plan.counted.contains(&it.local)),
        );
        let (before, inst) = (self.locals(), self.b().reserve());
        self.b().loop_site = Some(self.here());
        let chunk = self.b().open_counted(inst, zero, chunks.count, &[])[0];
        let mut run = |this: &mut Self| {
            let is_later = this.b().compare(Comparison::Ne, chunk, zero);
            this.branch(is_later, |this, is_later| {
                if is_later {
                    this.start_afresh(&plan.totals, &seeds)?;
                    this.shelve(&mut copies, chunk, &copied)?;
                }
                Ok(Value::NONE)
            })?;
            let bounds = this.b().bounds_in(chunks, chunk)[0];
            this.chunk(prange, variables, bounds)?;
            this.cx.at = at;
            this.shelve(&mut parts, chunk, &others)?;
            this.b().set_end(End::Next(inst, ir::Values::new()));
            Ok(())
        };
        let outcome: Eval<()> = run(self);
        let (op, region) = (Op::For(Schedule::Parallel), self.b().close());
        self.b()
            .place(inst, op, &[zero, chunks.count], &[region], &[]);
        self.set_locals(before);
        outcome?;
        for (total, part) in others.iter().zip(self.unshelve(&parts, zero)?) {
            self.frame().local(total.local).value = part;
        }
        let joined = self.joined_totals(&others, &parts, chunks.count)?;
        for (total, binding) in others.iter().zip(joined) {
            *self.frame().local(total.local) = binding;
        }
        self.joined_totals(&copied, &copies, chunks.count).map(drop)
    }

    /// The totals as they are, joined with the parts of all chunks but the first.
    fn joined_totals(
        &mut self,
        totals: &[Total],
        shelf: &Shelf,
        count: ir::Value,
    ) -> Eval<Vec<Binding>> {
        let (first, later) = (self.current_parts(totals), Some([self.b().int(1), count]));
        let mut forms = Vec::from_iter(first.iter().map(|it| self.form(&it.value)));
        self.settle(later, &first, &mut forms, &mut |this, chunk, earlier| {
            let parts = this.unshelve(shelf, chunk)?;
            this.joined_parts(totals, earlier, &parts)
        })
    }

    fn grain(&mut self, iterations: &ir::Iterations, plan: &Plan) -> [ir::Value; 2] {
        let gathered = plan
            .totals
            .iter()
            .filter(|it| matches!(it.role, Role::Gathered(..)));
        let leaves =
            Vec::from_iter(gathered.flat_map(|it| self.frame().local(it.local).value.leaves()));
        let b = self.b();
        let (mut copied, mut bits) = (b.int(0), b.int(CHUNK_BITS));
        for array in leaves {
            if b.f[array].ty.is_array() {
                let shape = b.shape(array);
                let size = b.product(&shape);
                copied = b.binary(Binary::Add, copied, size);
                let (all, used, most) = (
                    b.int(COPIED_ELEMENT_BITS),
                    b.bit_length(copied),
                    b.int(COPY_BITS),
                );
                let spare = b.exact(Binary::Sub, all, used);
                let spare = b.at_least(spare, 1);
                bits = b.binary(Binary::Min, spare, most);
            }
        }
        let mut least = b.exact(Binary::Sub, iterations.bits, bits);
        for pair in &plan.rivals {
            let overlap = b.pure(Op::Conflicts { elementwise: false }, pair, Ty::BOOL);
            least = b.select(overlap, iterations.bits, least);
        }
        b.open_grain(iterations, least, copied)
    }
}
