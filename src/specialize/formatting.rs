//! `%` and `str.format` on a constant template, for fields that are written as `str` writes them.

use super::value::{Tag, Value};
use super::{Eval, Specializer};

impl Specializer<'_> {
    /// `template % values`.
    pub(super) fn interpolate(&mut self, template: &str, values: &Value) -> Eval {
        let mut values = match values {
            Value::Compound(Tag::Tuple, items) => items.iter(),
            single => std::slice::from_ref(single).iter(),
        };
        let (mut parts, mut rest) = (Vec::new(), template);
        while let Some((before, field)) = rest.split_once('%') {
            parts.push(Value::str(before));
            let mut letters = field.chars();
            parts.push(match letters.next() {
                Some('%') => Value::str("%"),
                Some(letter @ ('s' | 'r' | 'd' | 'i')) => match (letter, values.next()) {
                    (_, None) => return self.refuse("there are too few values for this template"),
                    ('s', Some(value)) => value.clone(),
                    ('r', Some(value)) => Value::compound(Tag::Repr, [value.clone()]),
                    (_, Some(value)) => {
                        let number =
                            self.call_prelude("conversion", "number", std::slice::from_ref(value))?;
                        self.call(&Value::class(crate::types::Scalar::INT), &[number], &[])?
                    }
                },
                _ => return self.unsupported_field("`%s`, `%r` or `%d`"),
            });
            rest = letters.as_str();
        }
        if values.next().is_some() {
            return self.refuse("there are too many values for this template");
        }
        parts.push(Value::str(rest));
        self.text(parts)
    }

    /// `template.format(*values)`.
    pub(super) fn format(&mut self, template: &str, values: &[Value]) -> Eval {
        let (mut parts, mut rest) = (Vec::new(), template);
        let (mut counted, mut is_numbered) = (0, false);
        while let Some(at) = rest.find(['{', '}']) {
            let (before, field) = rest.split_at(at);
            parts.push(Value::str(before));
            if field.starts_with("{{") || field.starts_with("}}") {
                parts.push(Value::str(&field[..1]));
                rest = &field[2..];
                continue;
            }
            let inside = field
                .strip_prefix('{')
                .and_then(|field| field.split_once('}'));
            let position = match inside {
                Some(("", _)) if !is_numbered => {
                    counted += 1;
                    Some(counted - 1)
                }
                Some((digits, _)) if counted == 0 && !digits.starts_with('+') => {
                    is_numbered = true;
                    digits.parse().ok()
                }
                _ => None,
            };
            let (Some(position), Some((_, after))) = (position, inside) else {
                return self.unsupported_field("`{}`, or `{0}`, `{1}` and so on");
            };
            let Some(value) = values.get(position) else {
                return self.refuse("there are too few values for this template");
            };
            parts.push(value.clone());
            rest = after;
        }
        parts.push(Value::str(rest));
        self.f_string(parts)
    }

    fn unsupported_field(&self, supported: &str) -> Eval {
        let error = self.fault("a format specification is not supported");
        self.stop(error.help(format!("write {supported}")))
    }
}
