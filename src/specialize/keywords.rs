//! `**` parameters and `**` arguments.
//!
//! A `**` parameter is an instance of the prelude's `Keywords`, whose names are constants. Any other
//! mapping is searched at run time for the parameters that a call leaves open.

use super::call::Keywords;
use super::value::Value;
use super::{Eval, Specializer};
use crate::hir::{self, Expr, Name, ParamKind, UNPACKED};

const KEYWORDS: &str = "keywords";

impl Specializer<'_> {
    pub(super) fn keyword_arguments(
        &mut self,
        written: &[(Name, Expr)],
    ) -> Eval<Vec<(Name, Value)>> {
        let mut keywords = Vec::new();
        for (name, value) in written {
            let mut value = self.expr(value)?;
            if &**name == UNPACKED && self.has_constant_keys(&value)? {
                value = self.call_prelude(KEYWORDS, "snapshot", &[value])?;
            }
            match (value.field("_names"), value.field("_values")) {
                (Some(names), Some(values)) if &**name == UNPACKED => {
                    keywords.extend(
                        self.names_operand(names)?
                            .into_iter()
                            .zip(values.parts().cloned()),
                    );
                }
                _ => keywords.push((name.clone(), value)),
            }
        }
        Ok(keywords)
    }

    fn has_constant_keys(&mut self, value: &Value) -> Eval<bool> {
        Ok(value.is_instance() && self.special_method(value, "_has_constant_keys")?.is_some())
    }

    /// The entries of the display that a call of `dict` amounts to, if its keys are constants.
    pub(super) fn as_display(
        &mut self,
        args: &[Value],
        keywords: &Keywords,
    ) -> Eval<Option<Vec<Value>>> {
        let is_constant = match args {
            [] => !keywords.is_empty(),
            [source] => self.has_constant_keys(source)?,
            _ => false,
        };
        let sources = args.iter().map(|source| Value::tuple([source.clone()]));
        let pairs =
            (keywords.iter()).map(|(key, value)| Value::tuple([Value::str(key), value.clone()]));
        let is_listed = is_constant && keywords.iter().all(|(key, _)| &**key != UNPACKED);
        Ok(is_listed.then(|| sources.chain(pairs).collect()))
    }

    /// The value of a `**` parameter.
    pub(super) fn collected_keywords(
        &mut self,
        function: &str,
        keywords: Vec<(Name, Value)>,
    ) -> Eval {
        let (names, values): (Vec<_>, Vec<_>) = keywords.into_iter().unzip();
        for (position, name) in names.iter().enumerate() {
            if &**name == UNPACKED {
                let error = self.fault(format!(
                    "the keywords of `{function}` must be known at build time"
                ));
                return self.stop(error.help("pass the dict as an ordinary argument"));
            }
            if names[..position].contains(name) {
                return self.refuse(format!("`{function}` got two values for `{name}`"));
            }
        }
        self.call_prelude(
            KEYWORDS,
            "collected",
            &[Value::texts(names), Value::tuple(values)],
        )
    }

    /// Gives a value to each parameter that has none yet. `held` starts with the defaults.
    pub(super) fn bind_from_mapping(
        &mut self,
        (function, code): (&str, &hir::Function),
        held: &[Value],
        mappings: &Keywords,
        bound: &mut [Option<Value>],
    ) -> Eval<()> {
        let [(_, mapping)] = mappings else {
            let error = self.fault("only one dict can be unpacked in a call");
            return self.stop(error.help("join them with `|`"));
        };
        let mut defaults = held.iter();
        let open = code.params.iter().zip(bound).filter_map(|(param, value)| {
            let default = param.has_default.then(|| defaults.next()).flatten();
            (value.is_none() && param.kind != ParamKind::Positional)
                .then(|| (code.locals[param.local].clone(), default, value))
        });
        let open = Vec::from_iter(open);
        let (names, function) = (
            Value::texts(open.iter().map(|it| it.0.clone())),
            Value::str(function),
        );
        self.call_prelude(
            KEYWORDS,
            "require_only",
            &[mapping.clone(), names, function.clone()],
        )?;
        for (name, default, value) in open {
            let args = [mapping.clone(), Value::str(&name), function.clone()];
            let args = Vec::from_iter(args.into_iter().chain(default.cloned()));
            *value = Some(self.call_prelude(KEYWORDS, "argument", &args)?);
        }
        Ok(())
    }
}
