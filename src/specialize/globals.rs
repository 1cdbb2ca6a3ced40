//! Module-level names, evaluated on demand.
//!
//! To read a global, the last statement that binds it is evaluated, as a function of its own. What
//! that leaves constant is a constant. The rest, such as a table, goes to variables that the
//! function sets when the module is loaded. Later statements that may change the table run then too.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::is_changeable;
use super::form::Form;
use super::modules::{ModuleId, Seen};
use super::value::{Callee, Class, Mark, Static, Value};
use super::{Context, Eval, Specializer, Stop, writes};
use crate::diagnostics::Diagnostic;
use crate::hir::Name;
use crate::ir::{self, End, FunctionId, Global, Op, Origin, Structured, Ty, Walk};
use crate::types::{Exception, Scalar};

/// A statement of a module, by its position there.
pub type Statement = (ModuleId, usize);

/// The value of a global.
pub struct Stored {
    form: Form,
    /// A variable for each slot, with the lengths of an array's axes where they are constants.
    slots: Vec<(Global, Vec<Option<i64>>)>,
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
    listed: FxHashMap<ModuleId, Rc<[Name]>>,
    public: FxHashMap<ModuleId, Rc<[Name]>>,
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

fn builtin_class(name: &str) -> Option<Class> {
    Some(match name {
        "bool" => Class::Scalar(Scalar::BOOL),
        "int" => Class::Scalar(Scalar::INT),
        "float" => Class::Scalar(Scalar::FLOAT),
        "complex" => Class::Scalar(Scalar::COMPLEX),
        "range" => Class::Range,
        "slice" => Class::Slice,
        "tuple" => Class::Tuple,
        "list" => Class::List,
        "str" => Class::Str,
        _ => Class::Exception(Exception::named(name)?),
    })
}

impl Specializer<'_> {
    /// A name that is not local to the running function.
    pub(super) fn global(&mut self, name: &Name) -> Eval {
        let module = self.frame().module;
        self.remembered(module, name, |this| this.find_global(module, name))
    }

    /// Constants are valid everywhere in a function, so it looks each one up once.
    pub(super) fn remembered(
        &mut self,
        module: ModuleId,
        name: &Name,
        find: impl FnOnce(&mut Self) -> Eval,
    ) -> Eval {
        let key = (module, name.clone());
        if let Some(value) = self.cx.constants.get(&key) {
            return Ok(value.clone());
        }
        let value = find(self)?;
        if self.modules[module].is_prelude() && self.is_constant(&value) {
            self.cx.constants.insert(key, value.clone());
        }
        Ok(value)
    }

    fn find_global(&mut self, module: ModuleId, name: &Name) -> Eval {
        if let Some(value) = self.lookup(module, name, Seen::Inside)? {
            return Ok(value);
        }
        if let Some(class) = builtin_class(name) {
            return Ok(Value::Static(Static::Class(class)));
        }
        let builtins = self.prelude_module("builtins")?;
        match (&**name, self.lookup(builtins, name, Seen::Outside)?) {
            (_, Some(value)) => Ok(value),
            ("Ellipsis", _) => Ok(Value::Static(Static::Ellipsis)),
            _ => {
                let mut known = self.public_names(builtins)?.to_vec();
                known.extend(self.modules[module].binders.keys().cloned());
                known.extend(self.frame().code.locals.values().cloned());
                let error = self.fault(format!("`{name}` is not defined, or is not supported"));
                self.stop(error.suggest(name, known.iter().map(|name| &**name)))
            }
        }
    }

    /// `module.name`.
    pub(super) fn member(&mut self, module: ModuleId, name: &Name) -> Eval {
        if self.modules[module].is_intrinsics() {
            return Ok(Value::Static(Static::Intrinsic(name.clone())));
        }
        let is_library = self.modules[module].is_prelude();
        let seen = if is_library && !self.in_prelude() {
            Seen::Outside
        } else {
            Seen::Inside
        };
        if let Some(value) = self.lookup(module, name, seen)? {
            return Ok(value);
        }
        if let Some(submodule) = self.submodule(module, name)? {
            return Ok(Value::Static(Static::Module(submodule)));
        }
        let owner = self.modules[module].name();
        let error = self.fault(match is_library {
            true => format!("`{owner}.{name}` is not supported"),
            false => format!("the module `{owner}` does not define `{name}`"),
        });
        let known = self.public_names(module)?;
        let known = known.iter().map(|name| &**name);
        let similarity = |other: &&str| {
            let score = 2.0 * strsim::normalized_damerau_levenshtein(name, other)
                + strsim::sorensen_dice(name, other);
            (score * 1e6) as u32
        };
        self.stop(
            match known.clone().max_by_key(similarity).filter(|_| is_library) {
                Some(nearest) => {
                    error.help(format!("the nearest supported name is `{owner}.{nearest}`"))
                }
                None => error.suggest(name, known),
            },
        )
    }

    /// The module's `__all__`.
    fn listed_names(&mut self, module: ModuleId) -> Eval<Option<Rc<[Name]>>> {
        if let Some(names) = self.globals.listed.get(&module) {
            return Ok(Some(names.clone()));
        }
        let Some(&position) = self.modules[module]
            .binders
            .get("__all__")
            .and_then(|all| all.last())
        else {
            return Ok(None);
        };
        let all = self.bound_by((module, position), "__all__")?;
        let items = all.as_sequence().unwrap_or_default().iter();
        let names: Rc<[Name]> = items.filter_map(Value::as_str).cloned().collect();
        self.globals.listed.insert(module, names.clone());
        Ok(Some(names))
    }

    /// What `from module import *` binds.
    pub(super) fn public_names(&mut self, module: ModuleId) -> Eval<Rc<[Name]>> {
        if let Some(names) = self.globals.public.get(&module) {
            return Ok(names.clone());
        }
        // This ends a cycle of star imports.
        self.globals.public.insert(module, Rc::new([]));
        let (hir, is_prelude) = (
            self.modules[module].hir.clone(),
            self.modules[module].is_prelude(),
        );
        let listed = self.listed_names(module)?;
        let mut names: Vec<Name> = match &listed {
            Some(names) => names.to_vec(),
            None if is_prelude => Vec::new(),
            None => self.modules[module]
                .binders
                .keys()
                .filter(|name| !name.starts_with(['_', '*']))
                .cloned()
                .collect(),
        };
        let stars = hir
            .statements
            .iter()
            .filter(|statement| statement.usage.binds.contains("*"))
            .filter_map(|statement| statement.import.as_ref());
        for path in stars.filter(|_| is_prelude || listed.is_none()) {
            let source = self.import(module, path)?;
            names.extend_from_slice(&self.public_names(source)?);
        }
        let names: Rc<[Name]> = names.into();
        self.globals.public.insert(module, names.clone());
        Ok(names)
    }

    pub(super) fn lookup(
        &mut self,
        module: ModuleId,
        name: &str,
        seen: Seen,
    ) -> Eval<Option<Value>> {
        let is_prelude = self.modules[module].is_prelude();
        let is_listed = |names: Rc<[Name]>| names.iter().any(|public| &**public == name);
        let is_visible = match seen {
            Seen::Inside => true,
            Seen::Outside if is_prelude => self.listed_names(module)?.is_some_and(is_listed),
            Seen::Outside => is_listed(self.public_names(module)?),
        };
        // The prelude shows what its star imports do, whatever `__all__` lists.
        if !is_visible && !is_prelude {
            return Ok(None);
        }
        let hir = self.modules[module].hir.clone();
        let horizon = self.globals.horizon().filter(|running| running.0 == module);
        let end = horizon.map_or(hir.statements.len(), |running| running.1);
        let before = |name| {
            let binders = self.modules[module].binders.get(name).into_iter().flatten();
            binders
                .copied()
                .filter(|&position| position < end)
                .collect::<Vec<_>>()
        };
        let (last, stars) = (before(name).pop().filter(|_| is_visible), before("*"));
        for position in stars
            .into_iter()
            .rev()
            .take_while(|&star| Some(star) > last)
        {
            let path = hir.statements[position]
                .import
                .as_ref()
                .expect("it binds `*`");
            if !self.modules.may_export(module, path, name) {
                continue;
            }
            let source = self.import(module, path)?;
            if let Some(value) = self.lookup(source, name, Seen::Outside)? {
                return Ok(Some(value));
            }
        }
        let Some(position) = last else {
            return Ok(None);
        };
        if let Some(&change) = hir.rebound_by_functions.get(name) {
            let error = self.fault(format!(
                "the global `{name}` is changed by a function, but globals are read at build time"
            ));
            return self.stop(
                error
                    .label(change, "changed here")
                    .help("pass it as an argument"),
            );
        }
        let value = self.bound_by((module, position), name)?;
        if is_changeable(&value) {
            self.apply_changes((module, position), name, end)?;
        }
        let value = self.usable(value, &format!("`{name}`"))?;
        self.defined(value, Exception::NameError, || {
            format!("name '{name}' is not defined")
        })
        .map(Some)
    }

    fn bound_by(&mut self, statement: Statement, name: &str) -> Eval {
        let values = self.evaluate_statement(statement)?;
        let binds = &self.modules[statement.0].hir.statements[statement.1]
            .usage
            .binds;
        let stored = &values[binds.get_index_of(name).expect("the statement binds it")];
        let slots = stored
            .slots
            .iter()
            .map(|(variable, lengths)| self.variable(*variable, lengths));
        let slots: ir::Values = slots.collect();
        Ok(self.unflatten(&stored.form, &mut slots.as_slice()))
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

    /// Keeps a statement only if it compiles, and writes to a global array.
    pub(super) fn evaluate_if_it_writes(&mut self, statement: Statement) {
        if self.globals.harmless.contains(&statement) || self.globals.running.contains(&statement) {
            return;
        }
        let is_new = !self.globals.evaluations.contains_key(&statement);
        let before = (
            self.globals.evaluations.len(),
            self.instances.count(),
            self.diagnostics.len(),
        );
        let compiles = self.evaluate_statement(statement).is_ok();
        let code = self.globals.evaluations[&statement]
            .code
            .filter(|_| compiles);
        if code.is_some_and(|code| {
            writes::summarize(&self.unit_of(code))
                .writes
                .contains_key(&Origin::Table)
        }) {
            return;
        }
        self.globals.harmless.insert(statement);
        self.diagnostics.truncate(before.2);
        if let Some(running) = self.globals.horizon() {
            self.globals.evaluations[&running].needs.pop();
        }
        if is_new {
            self.globals.evaluations.truncate(before.0);
            self.instances.truncate(before.1);
        }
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
            diagnostic.note(error)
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
        let function = Callee {
            code: code.clone(),
            module,
            mark: Mark::None,
        };
        let all = self.run(&function, locals, |this| {
            Ok(Value::tuple(
                this.locals().into_iter().map(|local| local.value),
            ))
        })?;
        let values = all.as_sequence().unwrap_or_default();
        let stored = code
            .locals
            .keys()
            .map(|local| self.store_global(&values[local.index()]))
            .collect();
        self.b().set_end(End::Return(ir::Values::new()));
        Ok(stored)
    }

    fn store_global(&mut self, value: &Value) -> Stored {
        let form = self.form_keeping(value, &|_| true);
        let slots = self
            .flatten(value, &form)
            .into_iter()
            .zip(form.slots())
            .map(|(slot, ty)| {
                let (variable, b) = (self.variables.push(ty), &mut self.cx.b);
                b.emit(Op::SetGlobal(variable), &[slot], &[], None);
                let shape = if let Ty::Array(_) = ty {
                    b.shape(slot)
                } else {
                    ir::Values::new()
                };
                (
                    variable,
                    shape
                        .iter()
                        .map(|&length| b.f.integer(length).map(|n| n as i64))
                        .collect(),
                )
            });
        let slots = slots.collect();
        Stored { form, slots }
    }
}
