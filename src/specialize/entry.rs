//! The entry point of one signature, which calls the function and converts its result.

use std::rc::Rc;

use indexmap::IndexMap;

use super::crossing::slot_types;
use super::value::{Callee, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::hir;
use crate::ir::{self, End, Structured};
use crate::types::Type;

impl Specializer<'_> {
    pub(super) fn check_arity(&self, code: &hir::Function, count: usize) -> Eval<()> {
        let required = code
            .params
            .iter()
            .rposition(|param| !param.has_default)
            .map_or(0, |last| last + 1);
        if (required..=code.params.len()).contains(&count) {
            return Ok(());
        }
        let (name, takes) = (
            &code.name,
            if count < required {
                required
            } else {
                code.params.len()
            },
        );
        let plural = if takes == 1 { "" } else { "s" };
        let error = self.fault(format!(
            "`{name}` has {takes} parameter{plural}, but this signature gives {count}"
        ));
        self.stop(error.label(code.span, "defined here"))
    }

    /// Calls the function and returns its result, which sets `result` if that is still open.
    pub(super) fn entry(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        types: &[Type],
        result: &mut Option<Type>,
    ) -> Eval<()> {
        let (code, params) = (&function.code, self.f().params().to_vec());
        let mut slots = params.as_slice();
        let mut defaults = held.iter();
        let args = code.params.iter().enumerate().map(|(position, param)| {
            let default = param.has_default.then(|| defaults.next()).flatten();
            match types.get(position) {
                Some(ty) => self.received(ty, &mut slots),
                None => Ok(default.expect("the arity has been checked").clone()),
            }
        });
        let args: Vec<Value> = args.collect::<Eval<_>>()?;
        if let Some(declared) = result {
            self.b().f.results = slot_types(std::slice::from_ref(declared));
        }
        let value = self.call_instance(function, held, &args)?;
        let (name, form) = (&code.name, self.form(&value));
        let Some(ty) = result.clone().or_else(|| self.inferred(&form)) else {
            let error =
                Diagnostic::error(format!("`{name}` returns `{form}`, which an export cannot"));
            let help =
                "every path must return a value of one type that a signature can name, or None";
            return self.blame_returns(error.help(help), function, held, &args);
        };
        self.cx.converting = Some(ir::Frame {
            span: code.span,
            function: (**name).into(),
        });
        let slots = match self.sent(&value, &ty) {
            Err(Stop::Error(_)) => {
                let error = Diagnostic::error(format!(
                    "`{name}` returns `{form}`, but its signature says `{ty}`"
                ));
                let error = error.help("correct the return type, or leave it out");
                return self.blame_returns(error, function, held, &args);
            }
            slots => slots?,
        };
        self.b().f.results = self.f().types(&slots);
        self.b().set_end(End::Return(slots));
        *result = Some(ty);
        Ok(())
    }

    /// Refuses a result, showing one `return` of each type and then the signature.
    fn blame_returns(
        &mut self,
        mut error: Diagnostic,
        function: &Callee,
        held: &Rc<[Value]>,
        args: &[Value],
    ) -> Eval<()> {
        let returns = self.returns_of(function, held, args)?;
        let by_type: IndexMap<_, _> = (returns.iter())
            .map(|(span, form)| (form.to_string(), *span))
            .collect();
        for (form, span) in by_type.into_iter().rev() {
            error = error.label(span, form);
        }
        if returns.is_empty() {
            error = error.label(function.code.span, "has no `return`");
        }
        self.stop(error.label(self.cx.at, "exported here"))
    }
}
