//! Format specifications, and `%` and `str.format` on a constant template.

use super::call::Keywords;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{Binary, Structured};
use crate::types::{Dtype, Format, Kind, Scalar};

/// The specification that does what the flags, width and precision of a `%` field do.
fn specification_of(field: &str) -> String {
    let sizes = field.trim_start_matches(['-', '+', ' ', '0']);
    let flags = &field[..field.len() - sizes.len()];
    let first_of = |choices: &str| choices.chars().find(|&flag| flags.contains(flag));
    let align = match first_of("-0") {
        Some('-') => "<",
        Some(_) => "0=",
        None => ">",
    };
    let sign = first_of("+ ").map(String::from).unwrap_or_default();
    format!("{align}{sign}{sizes}")
}

impl Specializer<'_> {
    /// `format(value, specification)`.
    pub(super) fn formatted(&mut self, value: Value, specification: &str) -> Eval {
        if specification.is_empty() {
            return self.f_string(vec![value]);
        }
        self.cases(&[value], &mut |this, value| {
            let outcome = Format::parse(specification).and_then(|format| match &value[0] {
                Value::Static(Static::Str(text)) => {
                    format.apply(text).map(|text| Value::str(&text))
                }
                number => this.formatted_number(number, format),
            });
            outcome.map_or_else(
                || {
                    let found = this.describe(&value[0]);
                    this.refuse(format!(
                        "the format `{specification}` is not supported for `{found}`"
                    ))
                },
                Ok,
            )
        })
    }

    fn formatted_number(&mut self, value: &Value, format: Format) -> Option<Value> {
        let &Value::Real(class, number) = value else {
            return None;
        };
        let dtype = match (format.letter, format.precision, class.dtype.kind()) {
            (Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), ..) | (None, None, Kind::Float) => {
                Dtype::F64
            }
            (Some('s'), ..) | (_, Some(_), _) | (.., Kind::Float) => return None,
            _ if class.dtype == Dtype::U64 => Dtype::U64,
            _ => Dtype::I64,
        };
        let mut number = self.b().cast(number, dtype);
        if format.letter == Some('%') {
            let hundred = self.float(100.0);
            number = self.b().binary(Binary::Mul, number, hundred);
        }
        let field = Value::compound(
            Tag::Formatted(format.into()),
            [Value::Real(Scalar::numpy(dtype), number)],
        );
        Some(Value::compound(Tag::Text, [field]))
    }

    /// `template % values`.
    pub(super) fn interpolate(&mut self, template: &str, values: &Value) -> Eval {
        let mut values = match values {
            Value::Compound(Tag::Tuple, items) => items.iter(),
            single => std::slice::from_ref(single).iter(),
        };
        let (mut parts, mut rest) = (Vec::new(), template);
        while let Some((before, after)) = rest.split_once('%') {
            parts.push(Value::str(before));
            let mut letters = after
                .trim_start_matches(|c: char| c.is_ascii_digit() || "-+ .".contains(c))
                .chars();
            let field = &after[..after.len() - letters.as_str().len()];
            parts.push(match letters.next() {
                Some('%') if field.is_empty() => Value::str("%"),
                Some(letter) if let Some(value) = values.next() => {
                    self.percent_field(field, letter, value.clone())?
                }
                _ => return self.refuse("there are too few values for this template"),
            });
            rest = letters.as_str();
        }
        if values.next().is_some() {
            return self.refuse("there are too many values for this template");
        }
        parts.push(Value::str(rest));
        self.text(parts)
    }

    fn percent_field(&mut self, field: &str, letter: char, mut value: Value) -> Eval {
        let mut specification = specification_of(field);
        match letter {
            's' => value = self.text(vec![value])?,
            'r' => value = self.repr(value)?,
            'd' | 'i' => {
                let number = self.call_prelude("conversion", "number", &[value])?;
                value = self.call(&Value::class(Scalar::INT), &[number], &[])?;
            }
            _ => specification.push(letter),
        }
        self.formatted(
            value,
            if specification == ">" {
                ""
            } else {
                &specification
            },
        )
    }

    /// `template.format(*values, **keywords)`.
    pub(super) fn format(&mut self, template: &str, values: &[Value], keywords: &Keywords) -> Eval {
        let (mut parts, mut rest) = (Vec::new(), template);
        let (mut unnamed, mut is_numbered) = (values.iter(), false);
        while let Some(at) = rest.find(['{', '}']) {
            let (before, field) = rest.split_at(at);
            parts.push(Value::str(before));
            if field.starts_with("{{") || field.starts_with("}}") {
                parts.push(Value::str(&field[..1]));
                rest = &field[2..];
                continue;
            }
            let Some((field, after)) = field
                .strip_prefix('{')
                .and_then(|field| field.split_once('}'))
            else {
                return self.refuse("this template has an unmatched brace");
            };
            let (name, specification) = field.split_once(':').unwrap_or((field, ""));
            let value = match name.parse::<usize>() {
                _ if name.is_empty() => unnamed.next().filter(|_| !is_numbered),
                Ok(position) if unnamed.len() == values.len() && !name.starts_with('+') => {
                    is_numbered = true;
                    values.get(position)
                }
                _ => (keywords.iter().find(|(keyword, _)| &**keyword == name))
                    .map(|(_, value)| value),
            };
            let Some(value) = value else {
                return self.refuse(format!("there is no value for the field `{{{name}}}`"));
            };
            parts.push(self.formatted(value.clone(), specification)?);
            rest = after;
        }
        parts.push(Value::str(rest));
        self.text(parts)
    }
}
