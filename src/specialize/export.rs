//! The exports of a module: an entry point for each signature, and what the boundary must know.

use std::collections::VecDeque;

use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;

use super::heap::{Heap, Ints};
use super::imported::Imported;
use super::modules::{ModuleId, Modules};
use super::targets::Plan;
use super::transcript::Transcripts;
use super::value::{Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Sources};
use crate::hir;
use crate::ir::{self, End, FunctionId, Global, Number, Op, Ty, Unit};
use crate::live::Live;
use crate::types::{Dtype, Literal};
use crate::{interface, manifest};

/// The [types of objects](super::heap) settle in a few rounds, or never.
const MOST_ROUNDS: usize = 200;

/// A module in the array phase of the IR.
#[derive(Clone)]
pub struct Program {
    /// Without sites, or the names of entry points.
    pub interface: interface::Module,
    /// For each overload of each export.
    pub bodies: Vec<Vec<Bodies>>,
    pub initializer: Option<Unit>,
    pub variables: PrimaryMap<Global, Ty>,
    /// For each export of the manifest, with those that its decorator sets.
    pub options: Vec<manifest::Options>,
    /// Empty unless the module is being explained.
    pub transcripts: Transcripts,
}

#[derive(Clone)]
pub struct Bodies {
    pub contiguous: Unit,
    pub strided: Option<Unit>,
}

/// `rewrite` is applied to the HIR of each file. Globals are taken from `python`, if there is one.
pub fn specialize<'s>(
    module: &manifest::Module,
    mut sources: &'s mut Sources,
    python: Option<&'s mut dyn Live>,
    rewrite: fn(&mut hir::Module),
) -> (Option<Program>, Vec<Diagnostic>) {
    let (mut modules, mut heap) = (
        Modules::new(&module.source, sources, rewrite),
        Heap::default(),
    );
    let mut imported = python.map(|python| Imported::new(python, module.source_span));
    let mut classes = Default::default();
    let (mut rounds, mut blended) = (0..MOST_ROUNDS, Vec::new());
    let count_errors = |all: &[Diagnostic]| all.iter().filter(|it| it.is_error()).count();
    let (mut program, mut specializer) = loop {
        let mut specializer = Specializer {
            modules,
            heap,
            sources,
            classes,
            mutations: Default::default(),
            boundary: Default::default(),
            ufuncs: Default::default(),
            globals: Default::default(),
            imported,
            instances: Default::default(),
            answers: Default::default(),
            guesses: Default::default(),
            raised: Default::default(),
            functions: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            cx: Context::new("", &[], module.source_span),
            options: module.exports.iter().map(|it| it.options).collect(),
            is_debug: module.has_debug_exports() || module.is_explained,
            is_explained: module.is_explained,
            transcripts: Default::default(),
            diagnostics: Vec::new(),
            fatal: None,
        };
        let program = match rounds.next() {
            Some(_) => specializer.program(module),
            None => specializer.refuse("the types of this module's objects keep growing"),
        };
        let program = program.map_err(|stop| specializer.report(stop)).ok();
        if let Some(error) = specializer.fatal.take() {
            return (None, vec![error]);
        }
        if !specializer.heap.end_round() {
            let errors = count_errors(&specializer.diagnostics);
            if errors == 0 || specializer.heap.ints != Ints::Blended {
                if errors > 0 && (1..=errors).contains(&count_errors(&blended)) {
                    specializer.diagnostics = blended;
                }
                break (program, specializer);
            }
            // The errors may come of ints that a dict has made floats. Start again without that.
            (blended, rounds) = (specializer.diagnostics, 0..MOST_ROUNDS);
            (specializer.heap, specializer.classes) = Default::default();
            specializer.heap.ints = Ints::Kept;
        }
        (modules, heap, sources) = (specializer.modules, specializer.heap, specializer.sources);
        classes = specializer.classes;
        imported = specializer.imported.map(Imported::for_another_round);
    };
    if let Some(program) = &mut program {
        program.transcripts = specializer.spelt_transcripts();
    }
    // Several signatures often meet the same fault. After an error, warnings may be its echoes.
    let failed = specializer.diagnostics.iter().any(Diagnostic::is_error);
    let mut distinct = IndexMap::new();
    for diagnostic in specializer
        .diagnostics
        .into_iter()
        .filter(|found| found.is_error() == failed)
    {
        let places: Vec<_> = diagnostic.labels.iter().map(|label| label.span).collect();
        distinct.entry(places).or_insert(diagnostic);
    }
    (
        program.filter(|_| !failed),
        distinct.into_values().collect(),
    )
}

impl Specializer<'_> {
    fn program(&mut self, module: &manifest::Module) -> Eval<Program> {
        self.renew_classes();
        let source = self.module_at(&module.source)?;
        let (mut exports, bodies) = self.exports(source, &module.exports);
        self.describe_access(&mut exports, &bodies);
        exports
            .iter_mut()
            .for_each(interface::Export::add_launch_params);
        self.cx = Context::new("<module>", &[], module.source_span);
        if self.imported.is_none() {
            self.apply_changes_to_imports();
        }
        self.refuse_changes_to_globals(bodies.iter().flatten().map(|it| &it.contiguous));
        self.apply_changes_to_state();
        self.require_no_errors()?;
        Ok(Program {
            interface: interface::Module {
                name: module.name.clone(),
                is_lenient: module.is_lenient,
                doc: self.modules[source].hir.doc.clone(),
                exports,
                errors: self.own_errors(),
                sites: Vec::new(),
                site_maps: Vec::new(),
                variables: Vec::new(),
                initializer: None,
            },
            bodies,
            initializer: self.initializer(),
            variables: std::mem::take(&mut self.variables),
            options: self.options.clone(),
            transcripts: Transcripts::default(),
        })
    }

    fn require_no_errors(&self) -> Eval<()> {
        match self.diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(Stop::Reported),
            false => Ok(()),
        }
    }

    pub(super) fn unit(&mut self, entry: ir::Function) -> Unit {
        let entry = self.functions.push(Some(entry));
        self.unit_of(entry)
    }

    pub(super) fn unit_of(&self, entry: FunctionId) -> Unit {
        Unit::new(entry, |id: FunctionId| {
            self.functions[id].as_ref().expect("it has been built")
        })
    }

    fn initializer(&mut self) -> Option<Unit> {
        let arrays = self.imported.iter().flat_map(|it| it.initializers.clone());
        let statements = Vec::from_iter(arrays.chain(self.globals.initializers()));
        let statements = Some(statements).filter(|all| !all.is_empty())?;
        let (mut b, site) = (ir::Builder::new("<module>".to_owned(), &[]), self.here());
        for &statement in &statements {
            b.emit(Op::Call(statement), &[], &[], Some(&site));
        }
        for f in statements.iter().flat_map(|&id| &self.functions[id]) {
            for inst in f.all_insts() {
                if let Op::SetGlobal(variable) = f[inst].op
                    && self.variables[variable] == Ty::Object
                {
                    let object = b.pure(Op::Global(variable), &[], Ty::Object);
                    b.emit(Op::Freeze, &[object], &[], None);
                }
            }
        }
        b.set_end(End::Return(ir::Values::new()));
        Some(self.unit(b.f))
    }

    /// Runs one step for an export of the manifest, and reports its error.
    fn for_listed<T>(
        &mut self,
        export: &manifest::Export,
        step: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Option<T> {
        self.cx = Context::new(&export.symbol, &[], export.span);
        step(self).map_err(|stop| self.report(stop)).ok()
    }

    /// The attributes of a class are known only once all that stores them has been compiled.
    fn exports(
        &mut self,
        source: ModuleId,
        listed: &[manifest::Export],
    ) -> (Vec<interface::Export>, Vec<Vec<Bodies>>) {
        let classes = || {
            listed
                .iter()
                .enumerate()
                .filter(|(_, it)| it.methods.is_some())
        };
        let declare = |(_, class)| self.for_listed(class, |this| this.declare_class(source, class));
        if Vec::from_iter(classes().map(declare)).contains(&None) {
            return Default::default();
        }
        for (position, export) in listed.iter().enumerate() {
            self.for_listed(export, |this| this.declare_ufunc(source, export, position));
        }
        let mut plans = VecDeque::new();
        for (position, export) in listed.iter().enumerate() {
            plans.extend(self.for_listed(export, |this| this.plan(source, export, position)));
        }
        for (position, class) in classes() {
            for method in class.methods.iter().flatten() {
                plans.extend(
                    self.for_listed(method, |this| this.plan_method(class, method, position)),
                );
            }
        }
        let mut compiled = self.compile_all(plans);
        for (position, class) in classes() {
            let getters = self.for_listed(class, |this| this.plan_getters(class, position));
            compiled.extend(self.compile_all(getters.unwrap_or_default().into()));
        }
        let overloads = compiled.iter().flat_map(|(export, _)| &export.overloads);
        for overload in overloads.filter(|it| it.result.is_generator()) {
            self.refuse_changes_by_generator(overload)
                .unwrap_or_else(|stop| self.report(stop));
        }
        compiled.into_iter().unzip()
    }

    fn compile_all(&mut self, mut plans: VecDeque<Plan>) -> Vec<(interface::Export, Vec<Bodies>)> {
        let mut compiled = Vec::new();
        while let Some(plan) = plans.pop_front() {
            let reported = self.diagnostics.len();
            self.cx = Context::new(&plan.symbol, &[], plan.span);
            match self.placed_export(&plan).map_err(|stop| self.report(stop)) {
                Ok((export, bodies)) => {
                    self.plan_sequels(&export)
                        .into_iter()
                        .for_each(|it| plans.push_front(it));
                    compiled.push((export, bodies));
                }
                Err(()) if plan.is_implied => self.leave_out(&plan, reported),
                Err(()) => {}
            }
        }
        compiled
    }

    /// Turns the errors since `reported` into one warning.
    fn leave_out(&mut self, plan: &Plan, reported: usize) {
        let cause = self
            .diagnostics
            .drain(reported..)
            .find(Diagnostic::is_error);
        self.diagnostics.extend(cause.map(|cause| {
            let name = plan
                .symbol
                .strip_suffix(".set")
                .map_or(format!("`{}`", plan.symbol), |it| {
                    format!("assigning to `{it}`")
                });
            let warning =
                Diagnostic::warning(format!("{name} is left out of the class")).at(plan.span);
            warning
                .note(cause.message)
                .help("an attribute whose name starts with `_` is not exported")
        }));
    }

    fn placed_export(&mut self, plan: &Plan) -> Eval<(interface::Export, Vec<Bodies>)> {
        let (export, mut bodies) = self.export(plan)?;
        if export.device != manifest::Device::Cpu {
            self.move_to_device(&export, &mut bodies)?;
        }
        Ok((export, bodies))
    }

    fn export(&mut self, plan: &Plan) -> Eval<(interface::Export, Vec<Bodies>)> {
        let (mut export, mut bodies) = (self.outline(plan)?, Vec::new());
        if let Some(declared) = self.ufuncs.get(&plan.listed).cloned() {
            return self.ufunc_export(plan, &declared, export);
        }
        self.diagnostics
            .extend(unusable_defaults(plan, &export.params));
        for signature in &plan.signatures {
            if let Some((overload, compiled)) = self.overload(plan, &export, signature) {
                export.overloads.push(overload);
                bodies.push(compiled);
            }
        }
        match bodies.len() == plan.signatures.len() {
            true => Ok((export, bodies)),
            false => Err(Stop::Reported),
        }
    }

    pub(super) fn literal(&mut self, value: &Value) -> Literal {
        let leaves = value.leaves();
        let numbers: Vec<_> = (leaves.iter().map_while(|&leaf| self.f().number(leaf))).collect();
        match (value, numbers.as_slice()) {
            (Value::Static(Static::None), _) => Literal::None,
            (Value::Static(Static::Wide(value)), _) => Literal::Int(*value),
            (Value::Static(Static::Str(text)), _) => Literal::Str(text.to_string()),
            (Value::Real(class, _), &[Number::Int(truth)]) if class.dtype == Dtype::Bool => {
                Literal::Bool(truth != 0)
            }
            (Value::Real(..), &[Number::Int(value)]) => Literal::Int(value),
            (Value::Real(..), &[Number::Float(value)]) => Literal::Float(value),
            (Value::Compound(Tag::Complex(_), _), &[Number::Float(real), Number::Float(imag)]) => {
                Literal::Complex(real, imag)
            }
            (Value::Compound(Tag::Tuple, items), _) => {
                Literal::Tuple(items.iter().map(|item| self.literal(item)).collect())
            }
            _ => self.member_literal(value).unwrap_or(Literal::Other),
        }
    }
}

/// Warns of each default that no signature takes, as `out=None` where all of them say `f8[:]`.
fn unusable_defaults(export: &Plan, params: &[interface::Param]) -> Vec<Diagnostic> {
    let warning = |(position, param): (usize, &interface::Param)| {
        let (name, default) = (&param.name, param.default.as_ref()?);
        let mut types = export.signatures.iter().map(|it| it.params.get(position));
        if types.any(|ty| ty.is_none_or(|ty| default.suits(ty))) {
            return None;
        }
        let message = format!("`{name}` must be passed: no signature takes its default");
        let help = match default {
            Literal::None => format!("write `optional(...)` around the type of `{name}`"),
            _ => format!("also list a signature that ends before `{name}`"),
        };
        let span = export.signatures.first()?.span;
        Some(Diagnostic::warning(message).at(span).help(help))
    };
    params.iter().enumerate().filter_map(warning).collect()
}
