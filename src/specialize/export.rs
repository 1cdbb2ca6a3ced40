//! The exports of a module: an entry point for each signature, and what the boundary must know.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;

use super::crossing::{slot_types, slots};
use super::heap::Heap;
use super::imported::Imported;
use super::modules::{ModuleId, Modules, Seen};
use super::value::{Callee, Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop, writes};
use crate::diagnostics::{Diagnostic, Sources};
use crate::hir::{self, ModulePath, ParamKind};
use crate::ir::{self, End, FunctionId, Global, Number, Op, Origin, Ty, Unit};
use crate::live::Live;
use crate::types::{Dtype, Literal, Type};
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
    let mut rounds = 0..MOST_ROUNDS;
    let (program, specializer) = loop {
        let mut specializer = Specializer {
            modules,
            heap,
            sources,
            classes: Default::default(),
            mutations: Default::default(),
            globals: Default::default(),
            imported,
            instances: Default::default(),
            answers: Default::default(),
            guesses: Default::default(),
            functions: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            cx: Context::new("", &[], module.source_span),
            is_debug: module.has_debug_exports(),
            diagnostics: Vec::new(),
        };
        let program = match rounds.next() {
            Some(_) => specializer.program(module),
            None => specializer.refuse("the types of this module's objects keep growing"),
        };
        let program = program.map_err(|stop| specializer.report(stop)).ok();
        if !specializer.heap.end_round() {
            break (program, specializer);
        }
        (modules, heap, sources) = (specializer.modules, specializer.heap, specializer.sources);
        imported = specializer.imported.map(Imported::for_another_round);
    };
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
        let source = self.module_at(&module.source)?;
        let (mut exports, mut bodies) = (Vec::new(), Vec::new());
        for (listed, export) in module.exports.iter().enumerate() {
            self.cx = Context::new(&export.symbol, &[], export.span);
            match self.export(source, export, listed) {
                Ok((described, compiled)) => {
                    exports.push(described);
                    bodies.push(compiled);
                }
                Err(stop) => self.report(stop),
            }
        }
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
                doc: self.modules[source].hir.doc.clone(),
                exports,
                sites: Vec::new(),
                site_maps: Vec::new(),
                variables: Vec::new(),
                initializer: None,
            },
            bodies,
            initializer: self.initializer(),
            variables: std::mem::take(&mut self.variables),
        })
    }

    fn require_no_errors(&self) -> Eval<()> {
        match self.diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(Stop::Reported),
            false => Ok(()),
        }
    }

    fn unit(&mut self, entry: ir::Function) -> Unit {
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

    fn exported(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
    ) -> Eval<(Callee, Rc<[Value]>)> {
        let module = match export.module.clone() {
            Some(dotted) => self.import(source, &ModulePath { level: 0, dotted })?,
            None => source,
        };
        let name = &export.function;
        match self.lookup(module, name, Seen::Inside)? {
            Some(Value::Compound(Tag::Function(function), held))
                if !self.modules[function.module].is_prelude() =>
            {
                Ok((function, held))
            }
            Some(other) => self.refuse(format!(
                "`{name}` is `{}`, not a function of this project",
                self.describe(&other)
            )),
            None => {
                let module = &self.modules[module];
                let error = self.fault(format!(
                    "the module `{}` has no function `{name}`",
                    module.name()
                ));
                self.stop(error.suggest(name, module.binders.keys().map(|name| &**name)))
            }
        }
    }

    fn export(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
        listed: usize,
    ) -> Eval<(interface::Export, Vec<Bodies>)> {
        let (function, held) = self.exported(source, export)?;
        let code = &function.code;
        if code
            .params
            .iter()
            .any(|param| param.kind == ParamKind::Rest)
        {
            return self.stop(
                self.fault("an exported function cannot take `*args`")
                    .label(code.span, "defined here"),
            );
        }
        let mut defaults = held.iter();
        let params = code.params.iter().map(|param| interface::Param {
            name: code.locals[param.local].to_string(),
            positional: param.kind != ParamKind::Keyword,
            keyword: param.kind != ParamKind::Positional,
            default: (param.has_default.then(|| defaults.next()).flatten())
                .map(|value| self.literal(value)),
        });
        let params: Vec<_> = params.collect();
        self.diagnostics.extend(unusable_defaults(export, &params));
        let overloads: Vec<_> = (export.signatures.iter())
            .map(|signature| self.overload(source, export, signature, code))
            .collect();
        let (overloads, bodies) = overloads
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .ok_or(Stop::Reported)?
            .into_iter()
            .unzip();
        let described = interface::Export {
            symbol: export.symbol.clone(),
            member: None,
            listed,
            defined: code.span,
            doc: code.doc.clone(),
            params,
            overloads,
        };
        Ok((described, bodies))
    }

    fn literal(&self, value: &Value) -> Literal {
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
            _ => Literal::Other,
        }
    }

    fn overload(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
        signature: &manifest::Signature,
        code: &hir::Function,
    ) -> Option<(interface::Overload, Bodies)> {
        let unknown = signature
            .names
            .iter()
            .map(|(name, span)| manifest::unknown_type(name, *span, [].into_iter()));
        self.diagnostics.extend(unknown);
        signature.names.is_empty().then_some(())?;
        let dense = Vec::from_iter(signature.params.iter().map(Type::dense));
        let mut result = signature.result.clone();
        let mut overload_diagnostics = Vec::new();
        let mut body = |this: &mut Self, types: &[Type]| {
            let cx = Context::new(&export.symbol, &slot_types(types), signature.span);
            let (entry, _, diagnostics) = this.build(cx, |this| {
                this.check_arity(code, types.len())?;
                let (function, held) = this.exported(source, export)?;
                this.entry(&function, &held, types, &mut result)
            });
            let failed = diagnostics.iter().any(Diagnostic::is_error);
            overload_diagnostics.extend(diagnostics);
            (!failed).then(|| this.unit(entry))
        };
        let strided = (dense != signature.params).then(|| body(self, &signature.params));
        let contiguous = strided
            .as_ref()
            .is_none_or(Option::is_some)
            .then(|| body(self, &dense))
            .flatten();
        let bodies = contiguous.map(|contiguous| Bodies {
            contiguous,
            strided: strided.flatten(),
        });
        let overload = bodies.as_ref().map(|bodies| {
            describe(
                signature,
                result.unwrap_or(Type::None),
                bodies,
                &mut overload_diagnostics,
            )
        });
        let types: Vec<_> = signature.params.iter().map(Type::to_string).collect();
        let place = self.sources.place(signature.span);
        let note = format!(
            "while compiling `{}` as ({}), {place}",
            export.symbol,
            types.join(", ")
        );
        self.diagnostics.extend(
            overload_diagnostics
                .into_iter()
                .map(|diagnostic| diagnostic.note(&note)),
        );
        overload.zip(bodies)
    }
}

/// Warns of each default that no signature takes, as `out=None` where all of them say `f8[:]`.
fn unusable_defaults(export: &manifest::Export, params: &[interface::Param]) -> Vec<Diagnostic> {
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

/// Also reports writes to what is read-only.
fn describe(
    signature: &manifest::Signature,
    result: Type,
    bodies: &Bodies,
    diagnostics: &mut Vec<Diagnostic>,
) -> interface::Overload {
    let units = [Some(&bodies.contiguous), bodies.strided.as_ref()];
    let summaries: Vec<_> = units.into_iter().flatten().map(writes::summarize).collect();
    for (origin, site) in summaries.iter().flat_map(|summary| &summary.writes) {
        let (message, help) = match origin {
            Origin::Table => (
                "this may write to a global array, but globals are read at build time",
                "pass it as an argument, or write to a copy",
            ),
            Origin::ReadOnly => ("this may write to a read-only view", "write to a copy"),
            Origin::Param(_) | Origin::Fresh(_) | Origin::Field(_) => continue,
        };
        let span = site
            .iter()
            .flat_map(|site| site.frames.first())
            .map(|frame| frame.span)
            .next();
        diagnostics.push(
            Diagnostic::error(message)
                .at(span.unwrap_or(signature.span))
                .help(help),
        );
    }
    let arrays = |types: &[Type]| {
        let slots = slots(types).into_iter().enumerate();
        Vec::from_iter(
            slots
                .filter(|(_, (_, ty))| matches!(ty, Type::Array(_)))
                .map(|(slot, _)| slot),
        )
    };
    let is_written = |slot| {
        summaries
            .iter()
            .any(|summary| summary.writes.contains_key(&Origin::Param(slot)))
    };
    let is_read_only = |slot: usize| {
        let mut shown = summaries
            .iter()
            .filter_map(|summary| summary.shows.get(slot));
        shown.any(|origins| origins.contains(&Origin::ReadOnly))
    };
    interface::Overload {
        params: signature.params.clone(),
        writes: arrays(&signature.params)
            .into_iter()
            .map(is_written)
            .collect(),
        read_only: arrays(std::slice::from_ref(&result))
            .into_iter()
            .map(is_read_only)
            .collect(),
        result,
        is_inferred: signature.result.is_none(),
        span: signature.span,
        contiguous: Vec::new(),
        strided: None,
    }
}
