//! Texts: strings that are still the parts they are made of, as in `f"{n} items"`.
//!
//! `print` and `raise` hand those parts to the runtime, and so need no memory for a string. A part
//! is a constant, a run-time `str`, a number, a formatted number, or a union of such. None of them
//! can change, so it does not matter when the text is written out.

use super::call::Keywords;
use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::Name;
use crate::ir::{self, Site, Ty};
use crate::types::{Dtype, Exception, Piece};

/// In bytes, of what is joined at build time.
const LONGEST_TEXT: usize = 32 << 20;

#[derive(Default)]
pub struct Message {
    pub pieces: Vec<Piece>,
    pub values: ir::Values,
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Real(..) | Value::Compound(Tag::Complex(_), _))
}

fn append(parts: &mut Vec<Value>, part: Value) {
    match (parts.last().and_then(Value::as_str), &part) {
        (_, Value::Compound(Tag::Text, inner)) => {
            inner.iter().for_each(|part| append(parts, part.clone()));
        }
        (_, Value::Static(Static::Str(more))) if more.is_empty() => {}
        (Some(text), Value::Static(Static::Str(more))) => {
            let joined = Value::str(&format!("{text}{more}"));
            parts.pop();
            parts.push(joined);
        }
        _ => parts.push(part),
    }
}

impl Specializer<'_> {
    /// Formatting is `str`, but for an instance, and a float32, which gets a Python float's digits.
    pub(super) fn f_string(&mut self, mut parts: Vec<Value>) -> Eval {
        let is_single = |it: &Value| {
            it.as_number()
                .is_some_and(|it| it.0.dtype.part() == Dtype::F32)
        };
        for part in &mut parts {
            if !self.in_prelude() && part.variants().any(|it| it.is_instance() || is_single(it)) {
                *part =
                    self.call_prelude("strings/formats", "format", std::slice::from_ref(part))?;
            }
        }
        self.text(parts)
    }

    /// `template.format(*values, **keywords)`.
    pub(super) fn fill_template(
        &mut self,
        template: &Value,
        values: &[Value],
        keywords: &Keywords,
    ) -> Eval {
        let pair = |(name, value): &(Name, Value)| Value::tuple([Value::str(name), value.clone()]);
        let args = [
            template.clone(),
            Value::tuple(values.to_vec()),
            Value::tuple(keywords.iter().map(pair)),
        ];
        self.call_prelude("strings/templates", "format", &args)
    }

    /// The `str` of each value, joined. It is a constant if it can be.
    pub(super) fn text(&mut self, values: Vec<Value>) -> Eval {
        let (mut parts, mut length) = (Vec::new(), 0);
        for value in values {
            let part = self.part(value)?;
            let pieces = part.parts().chain([&part]).filter_map(Value::as_str);
            length += pieces.map(|piece| piece.len()).sum::<usize>();
            if length > LONGEST_TEXT {
                let message = format!("this text is longer than {} MiB", LONGEST_TEXT >> 20);
                return self.give_up(self.fault(message));
            }
            append(&mut parts, part);
        }
        Ok(match parts.as_slice() {
            [] => Value::str(""),
            [only] if only.variants().all(Value::is_str) => only.clone(),
            _ => Value::compound(Tag::Text, parts),
        })
    }

    pub(super) fn repr(&mut self, value: Value) -> Eval {
        self.call_prelude("strings/display", "repr", &[value])
    }

    fn part(&mut self, value: Value) -> Eval {
        let constant = match (&value, self.known_integer(&value)) {
            (Value::Real(class, _), Some(truth)) if class.dtype == Dtype::Bool => {
                ["False", "True"][truth as usize]
            }
            (_, Some(integer)) => &integer.to_string(),
            _ if value.variants().all(is_number) || value.variants().all(Value::is_str) => {
                return Ok(value);
            }
            (Value::Union(_), _) => {
                return self.cases(&[value], &mut |this, variant| this.text(variant.to_vec()));
            }
            (Value::Static(Static::None), _) => "None",
            (Value::Static(Static::Dtype(dtype)), _) => &dtype.name(),
            (Value::Static(Static::Class(Class::Scalar(class))), _) => {
                &format!("<class '{}'>", class.to_string().replace("np.", "numpy."))
            }
            (Value::Static(Static::Class(class)), _) => &format!("<class '{}'>", class.name()),
            _ => return self.call_prelude("strings/display", "to_str", &[value]),
        };
        Ok(Value::str(constant))
    }

    /// A site that says `str(value)`, and the values that it needs.
    pub(super) fn message(
        &mut self,
        exception: Option<Exception>,
        value: &Value,
    ) -> Eval<(Site, ir::Values)> {
        let (text, mut message) = (self.text(vec![value.clone()])?, Message::default());
        self.write(&text, &mut message);
        Ok((self.site(exception, message.pieces), message.values))
    }

    /// The code points of a text, or of a part of one.
    pub(super) fn written_out(&mut self, text: &Value) -> ir::Value {
        let mut message = Message::default();
        self.write(text, &mut message);
        self.message_written_out(message)
    }

    pub(super) fn message_written_out(&mut self, message: Message) -> ir::Value {
        let (site, codes) = (
            self.site(None, message.pieces),
            Ty::contiguous(Dtype::U32, 1),
        );
        self.routine("pycc_text", &message.values, codes, &site)
    }

    pub(super) fn write(&mut self, part: &Value, out: &mut Message) {
        let (piece, values) = match part {
            Value::Static(Static::Str(text)) if text.is_empty() => return,
            Value::Static(Static::Str(text)) => (Piece::Text(text.to_string()), part.leaves()),
            Value::Real(class, _) | Value::Compound(Tag::Complex(class), _) => {
                (Piece::Number(*class), part.leaves())
            }
            Value::Compound(Tag::Formatted, _) => (
                Piece::Formatted(self.f().dtype(part.leaves()[0])),
                part.leaves(),
            ),
            Value::Compound(Tag::Text, parts) => {
                return parts.iter().for_each(|part| self.write(part, out));
            }
            Value::Union(variants) if part.variants().all(|it| same_digits(it, &variants[0].1)) => {
                return self.write(&variants[0].1, out);
            }
            _ => (Piece::Str, [self.codes_of(part)][..].into()),
        };
        out.pieces.push(piece);
        out.values.extend(values);
    }
}

fn same_digits(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Real(_, a), Value::Real(_, b)) if a == b)
}
