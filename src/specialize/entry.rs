//! The entry points of one signature, which convert the arguments, call, and convert the result.

use indexmap::IndexMap;

use super::crossing::{Position, slot_types};
use super::export::Bodies;
use super::targets::Plan;
use super::value::{Tag, Value};
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Span};
use crate::hir::Name;
use crate::interface::{Export, Overload};
use crate::ir::{self, End, Structured, Ty, Unit};
use crate::manifest::Signature;
use crate::types::Type;

/// An overload that is being compiled.
struct Entry<'a> {
    plan: &'a Plan,
    export: &'a Export,
    signature: &'a Signature,
    /// Set by the first body, if the signature leaves it open.
    result: Option<Type>,
    /// For each type that the parameters copy, whether the function may change such an argument.
    changes: Vec<bool>,
    diagnostics: Vec<Diagnostic>,
}

impl Specializer<'_> {
    pub(super) fn overload(
        &mut self,
        plan: &Plan,
        export: &Export,
        signature: &Signature,
    ) -> Option<(Overload, Bodies)> {
        let mut entry = Entry {
            plan,
            export,
            signature,
            result: signature.result.clone(),
            changes: vec![false; Type::copied(&signature.params).len()],
            diagnostics: Vec::new(),
        };
        let bodies = self.bodies(&mut entry);
        let note = self.while_compiling(&export.title(), &signature.params, signature.span);
        (self.diagnostics).extend(entry.diagnostics.into_iter().map(|it| it.note(&note)));
        let overload = Overload {
            params: signature.params.clone(),
            result: entry.result.unwrap_or(Type::None),
            is_inferred: signature.result.is_none(),
            span: signature.span,
            changes: entry.changes,
            writes: Vec::new(),
            read_only: Vec::new(),
            contiguous: Vec::new(),
            strided: None,
        };
        Some((overload, bodies?))
    }

    pub(super) fn while_compiling(&self, title: &str, params: &[Type], signature: Span) -> String {
        let types = Vec::from_iter(params.iter().map(Type::to_string)).join(", ");
        format!(
            "while compiling `{title}` as ({types}), {}",
            self.sources.place(signature)
        )
    }

    /// Each body would make generators of its own type, so a function that returns one has only one.
    fn bodies(&mut self, entry: &mut Entry) -> Option<Bodies> {
        let general = self.entry_point(entry, false)?;
        let is_dense = entry.signature.params.iter().all(|ty| ty.dense() == *ty);
        let (contiguous, strided) =
            match is_dense || entry.result.as_ref().is_some_and(Type::is_generator) {
                true => (general, None),
                false => (self.entry_point(entry, true)?, Some(general)),
            };
        Some(Bodies {
            contiguous,
            strided,
        })
    }

    fn entry_point(&mut self, entry: &mut Entry, is_dense: bool) -> Option<Unit> {
        let Signature { params, span, .. } = entry.signature;
        let at = Position::new(*span, is_dense);
        let mut slots = slot_types(&Vec::from_iter(params.iter().map(|ty| at.laid_out(ty))));
        // The node of an argument that is to be written back, or else null.
        slots.extend((!entry.changes.is_empty()).then_some(Ty::Object));
        let cx = Context::new(&entry.export.symbol, &slots, *span);
        let (built, _, diagnostics) = self.build(cx, |this| {
            this.check_arity(entry.export, params.len())?;
            this.b().f.results = slot_types(entry.result.as_slice());
            let slots = this.call_or_write_back(entry, at)?;
            this.b().f.results = this.f().types(&slots);
            this.b().set_end(End::Return(slots));
            Ok(())
        });
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        entry.diagnostics.extend(diagnostics);
        let unit = (!failed).then(|| self.unit(built))?;
        self.keep_wanted_checks(&unit, entry.plan.listed);
        Some(unit)
    }

    pub(super) fn check_arity(&self, export: &Export, count: usize) -> Eval<()> {
        let params = &export.params;
        let required =
            (params.iter().rposition(|it| it.default.is_none())).map_or(0, |last| last + 1);
        if (required..=params.len()).contains(&count) {
            return Ok(());
        }
        let implied = usize::from(export.has_receiver());
        let takes = if count < required {
            required
        } else {
            params.len()
        };
        let (name, takes, count) = (
            export.title(),
            takes.saturating_sub(implied),
            count - implied,
        );
        let plural = if takes == 1 { "" } else { "s" };
        let besides = if implied > 0 { " besides `self`" } else { "" };
        let error = self.fault(format!(
            "`{name}` has {takes} parameter{plural}{besides}, but this signature gives {count}"
        ));
        self.stop(error.label(export.defined, "defined here"))
    }

    fn call_or_write_back(&mut self, entry: &mut Entry, at: Position) -> Eval<ir::Values> {
        let Some(&node) = self
            .f()
            .params()
            .last()
            .filter(|_| !entry.changes.is_empty())
        else {
            return self.converted_call(entry, at);
        };
        let (is_call, params) = (self.is_null(node), &entry.signature.params);
        self.slots_by_case(is_call, |this, is_call| {
            if is_call {
                return this.converted_call(entry, at);
            }
            let changed = this.changed_arguments(params, at)?;
            this.write_back(node, params, &changed, at)?;
            (entry.changes.iter_mut().zip(changed)).for_each(|(any, this_one)| *any |= this_one);
            Ok(this.placeholders(&slot_types(entry.result.as_slice())))
        })
    }

    fn converted_call(&mut self, entry: &mut Entry, at: Position) -> Eval<ir::Values> {
        let (export, slots) = (entry.export, self.f().params().to_vec());
        let (callee, mut slots) = (self.callee(&entry.plan.target)?, slots.as_slice());
        let callee = self.as_exported(callee, entry.plan.listed);
        let (mut args, mut keywords) = (Vec::new(), Vec::new());
        for (ty, param) in entry.signature.params.iter().zip(&export.params) {
            let value = self.received(ty, at, &mut slots)?;
            self.declare_items(&value, ty)?;
            match param.positional {
                true => args.push(value),
                false => keywords.push((Name::from(&*param.name), value)),
            }
        }
        let mut value = self.call(&callee, &args, &keywords)?;
        self.cx.converting = Some(ir::Frame {
            span: export.defined,
            function: entry.plan.function_name().into(),
        });
        value = self.without_seeds(value)?;
        if let Some(ty) = self.generator_result(&mut value, entry.result.as_ref(), export)? {
            entry.result = Some(ty);
        }
        let (name, form) = (export.title(), self.form(&value));
        let error = match entry.result.clone().or_else(|| self.inferred(&form)) {
            None => Diagnostic::error(format!("`{name}` returns `{form}`, which an export cannot"))
                .help(self.why_not_inferred(&form)),
            Some(ty) => match self.sent(&value, &ty) {
                Err(Stop::Error(_)) => {
                    let form = self
                        .inferred(&form)
                        .filter(|it| it.walk().iter().any(|it| it.is_copied()))
                        .map_or(form.to_string(), |it| it.to_string());
                    Diagnostic::error(format!(
                        "`{name}` returns `{form}`, but its signature says `{ty}`"
                    ))
                    .help(match &*form {
                        "function" => "call it, as in `a.mean()`",
                        _ => "correct the return type, or leave it out",
                    })
                }
                slots => {
                    entry.result = Some(ty);
                    return slots;
                }
            },
        };
        let error = self.with_returns(error, &callee, &args, &keywords)?;
        self.stop(error.label(self.cx.at, "exported here"))
    }

    /// Shows one `return` of each type.
    fn with_returns(
        &mut self,
        mut error: Diagnostic,
        callee: &Value,
        args: &[Value],
        keywords: &[(Name, Value)],
    ) -> Eval<Diagnostic> {
        let Value::Compound(Tag::Function(function), held) = callee else {
            return Ok(error);
        };
        let code = &function.code;
        if code.is_generator || self.modules[function.module].is_prelude() {
            return Ok(error);
        }
        let (function, mut args) = (
            &self.as_called(function),
            self.bind(&code.name, code, held, args, keywords)?,
        );
        self.convert_arguments(function, &mut args)?;
        let returns = self.returns_of(function, held, &args)?;
        let by_type: IndexMap<_, _> = (returns.iter())
            .map(|(span, form)| (form.to_string(), *span))
            .collect();
        for (form, span) in by_type.into_iter().rev() {
            error = error.label(span, form);
        }
        Ok(match returns.is_empty() {
            true => error.label(code.span, "has no `return`"),
            false => error,
        })
    }
}
