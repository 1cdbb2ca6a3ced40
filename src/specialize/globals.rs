//! Module-level names, evaluated on demand.
//!
//! To read a global, the last statement that binds it is evaluated, as a function of its own. What
//! that leaves constant is a constant. The rest, such as a table, goes to variables that the
//! function sets when the module is loaded. Later statements that may change the table run then too.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::form::Form;
use super::modules::{ModuleId, Seen};
use super::value::{Callee, Mark, Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop, writes};
use crate::diagnostics::Diagnostic;
use crate::hir::Name;
use crate::ir::{self, End, FunctionId, Global, Op, Origin, Structured, Ty, Walk};

/// A statement of a module, by its position there.
pub type Statement = (ModuleId, usize);

/// The value of a global.
pub struct Stored {
    form: Form,
    /// A variable for each slot, with the lengths of an array's axes where they are constants.
    slots: Vec<(Global, Vec<Option<i64>>)>,
    /// It is a grid, and its one variable is the table that holds it.
    is_table: bool,
}

impl Stored {
    pub fn is_constant(&self) -> bool {
        self.slots.is_empty()
    }

    /// Whether it is a descriptor that takes assignments.
    pub fn has_setter(&self) -> bool {
        matches!(&self.form, Form::Compound(Tag::Record(names), _) if names.iter().any(|it| &**it == "fset"))
    }
}

#[derive(Default)]
struct Evaluation {
    /// One for each name that the statement binds. None while it is running, or if it failed.
    values: Option<Rc<[Stored]>>,
    diagnostics: Vec<Diagnostic>,
    /// What must run when the module is loaded.
    code: Option<FunctionId>,
    needs: Vec<Statement>,
}

#[derive(Default)]
pub struct Globals {
    evaluations: IndexMap<Statement, Evaluation>,
    running: Vec<Statement>,
    /// Those that were tried, and found to change no global array.
    harmless: FxHashSet<Statement>,
    pub listed: FxHashMap<ModuleId, Rc<[Name]>>,
    pub public: FxHashMap<ModuleId, Rc<[Name]>>,
}

impl Globals {
    pub fn horizon(&self) -> Option<Statement> {
        self.running.last().copied()
    }

    /// The functions to run at load time: each after those it needs, and a module's in order.
    pub fn initializers(&self) -> Vec<FunctionId> {
        let mut all: Vec<Statement> = self.evaluations.keys().copied().collect();
        all.sort_unstable();
        let (mut seen, mut order) = (IndexSet::new(), Vec::new());
        for &statement in &all {
            self.schedule(statement, &all, &mut seen, &mut order);
        }
        order
    }

    fn schedule(
        &self,
        statement: Statement,
        all: &[Statement],
        seen: &mut IndexSet<Statement>,
        order: &mut Vec<FunctionId>,
    ) {
        if !seen.insert(statement) {
            return;
        }
        let evaluation = &self.evaluations[&statement];
        let earlier = all[..all.partition_point(|other| *other < statement)].last();
        for &needed in earlier
            .filter(|earlier| earlier.0 == statement.0)
            .into_iter()
            .chain(&evaluation.needs)
        {
            self.schedule(needed, all, seen, order);
        }
        order.extend(evaluation.code);
    }
}

impl Specializer<'_> {
    pub(super) fn bound_by(&mut self, statement: Statement, name: &str) -> Eval {
        let values = self.evaluate_statement(statement)?;
        let binds = &self.modules[statement.0].hir.statements[statement.1]
            .usage
            .binds;
        let stored = &values[binds.get_index_of(name).expect("the statement binds it")];
        Ok(self.load_global(stored))
    }

    pub(super) fn load_global(&mut self, stored: &Stored) -> Value {
        let slots = stored
            .slots
            .iter()
            .map(|(variable, lengths)| self.variable(*variable, lengths));
        let slots: ir::Values = slots.collect();
        match stored.is_table {
            true => self.grid_in(slots[0], &[], &stored.form),
            false => self.unflatten(&stored.form, &mut slots.as_slice()),
        }
    }

    fn variable(&mut self, variable: Global, lengths: &[Option<i64>]) -> ir::Value {
        let (ty, b) = (self.variables[variable], &mut self.cx.b);
        let value = b.pure(Op::Global(variable), &[], ty);
        if lengths.iter().all(Option::is_none) {
            return value;
        }
        let lengths = lengths.iter().enumerate();
        let shape: ir::Values = lengths
            .map(|(axis, known)| known.map_or(b.dim(value, axis), |n| b.int(n)))
            .collect();
        let axes: Vec<_> = (0..shape.len())
            .map(|axis| b.plain_axis(Walk::Along(axis)))
            .collect();
        b.view_as(ty, value, &shape, &axes)
    }

    /// Keeps a statement only if it compiles, and writes to a global array or to state.
    pub(super) fn evaluate_if_it_writes(&mut self, statement: Statement) {
        if self.globals.harmless.contains(&statement) || self.globals.running.contains(&statement) {
            return;
        }
        let writes = self.kept_if(|this| {
            let compiles = this.evaluate_statement(statement).is_ok();
            let code = this.globals.evaluations[&statement].code;
            code.filter(|_| compiles).is_some_and(|code| {
                let summary = writes::summarize(&this.unit_of(code));
                summary.changes_state
                    || summary.writes.contains_key(&Origin::Table)
                    || !this.changes_to_globals(Some(statement)).is_empty()
                    || !this.writes_to_globals(&this.unit_of(code)).is_empty()
            })
        });
        if !writes {
            self.globals.harmless.insert(statement);
        }
    }

    /// Forgets the statements that `trial` evaluates, and their errors, unless it succeeds.
    pub(super) fn kept_if(&mut self, trial: impl FnOnce(&mut Self) -> bool) -> bool {
        let (evaluations, instances) = (self.globals.evaluations.len(), self.instances.count());
        let reported = self.diagnostics.len();
        let running = self.globals.horizon();
        let needs = running.map(|it| (it, self.globals.evaluations[&it].needs.len()));
        if trial(self) {
            return true;
        }
        if let Some((running, count)) = needs {
            self.globals.evaluations[&running].needs.truncate(count);
        }
        self.globals.evaluations.truncate(evaluations);
        self.instances.truncate(instances);
        self.diagnostics.truncate(reported);
        false
    }

    pub(super) fn evaluate_statement(&mut self, statement: Statement) -> Eval<Rc<[Stored]>> {
        if self.globals.running.contains(&statement) {
            return self
                .refuse("this global is defined in terms of itself, through an import cycle");
        }
        if !self.globals.evaluations.contains_key(&statement) {
            self.globals
                .evaluations
                .insert(statement, Evaluation::default());
            let code = self.modules[statement.0].hir.statements[statement.1]
                .code
                .clone();
            self.globals.running.push(statement);
            let cx = Context::new(&code.name, &[], code.span);
            let (built, values, mut diagnostics) =
                self.build(cx, |this| this.run_statement(statement));
            self.globals.running.pop();
            if values.is_none() && !diagnostics.iter().any(Diagnostic::is_error) {
                diagnostics.push(
                    Diagnostic::error("this statement always raises an exception").at(code.span),
                );
            }
            let does_something = built
                .all_insts()
                .iter()
                .any(|&inst| built[inst].op.has_effect());
            let evaluation = &mut self.globals.evaluations[&statement];
            evaluation.code = does_something.then(|| self.functions.push(Some(built)));
            evaluation.values = values.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
            evaluation.diagnostics = diagnostics;
        }
        if let Some(running) = self.globals.horizon() {
            self.globals.evaluations[&running].needs.push(statement);
        }
        let evaluation = &self.globals.evaluations[&statement];
        let adopted = evaluation.diagnostics.iter().cloned().map(|diagnostic| {
            let error = match self.cx.frames.first() {
                Some(frame) if frame.is_users => format!(
                    "needed by `{}`, {}",
                    self.cx.name,
                    self.sources.place(self.cx.at)
                ),
                _ => return diagnostic,
            };
            diagnostic.link(error)
        });
        self.diagnostics.extend(adopted);
        evaluation.values.clone().ok_or(Stop::Reported)
    }

    fn run_statement(&mut self, (module, position): Statement) -> Eval<Rc<[Stored]>> {
        let hir = self.modules[module].hir.clone();
        let (code, usage) = (
            self.code_of(module, position)?,
            &hir.statements[position].usage,
        );
        let is_simple =
            (code.body.iter()).all(|stmt| matches!(stmt.kind, crate::hir::StmtKind::Assign(..)));
        let mut locals = Vec::new();
        for name in code.locals.values() {
            let may_keep =
                !usage.loop_targets.contains(name) && (!is_simple || usage.reads.contains(name));
            let earlier = if may_keep {
                self.lookup(module, name, Seen::Inside)?
            } else {
                None
            };
            locals.push(earlier.unwrap_or(Value::Static(Static::Unbound)));
        }
        let function = Callee::new(code.clone(), module, Mark::None);
        let values = self.run_for_locals(&function, locals)?;
        let stored = code
            .locals
            .keys()
            .map(|local| self.store_global(&values[local.index()]))
            .collect();
        self.b().set_end(End::Return(ir::Values::new()));
        Ok(stored)
    }

    pub(super) fn store_global(&mut self, value: &Value) -> Stored {
        if !self.is_constant(value)
            && let Some((table, _)) = self.table_of(value)
        {
            let slots = vec![self.store_variable(table, self.f()[table].ty)];
            return Stored {
                form: self.form(value),
                slots,
                is_table: true,
            };
        }
        let form = self.form_keeping(value, &|_| true);
        self.note_global(&form);
        let slots = self.flatten(value, &form).into_iter().zip(form.slots());
        let slots = slots
            .map(|(slot, ty)| self.store_variable(slot, ty))
            .collect();
        Stored {
            form,
            slots,
            is_table: false,
        }
    }

    fn store_variable(&mut self, value: ir::Value, ty: Ty) -> (Global, Vec<Option<i64>>) {
        let (variable, b) = (self.variables.push(ty), &mut self.cx.b);
        b.emit(Op::SetGlobal(variable), &[value], &[], None);
        let shape = match ty {
            Ty::Array(_) => b.shape(value),
            _ => ir::Values::new(),
        };
        let lengths = shape
            .iter()
            .map(|&length| b.f.integer(length).map(|n| n as i64));
        (variable, lengths.collect())
    }
}
