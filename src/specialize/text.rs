//! Text for messages and `print`: fixed pieces, and numbers that are written at run time.

use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{self, Site, Structured};
use crate::types::{Dtype, Exception, Format, Kind, Piece, Scalar};

#[derive(Default)]
struct Message {
    pieces: Vec<Piece>,
    values: ir::Values,
}

impl Message {
    fn push(&mut self, more: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Text(text)) => text.push_str(more),
            _ if more.is_empty() => {}
            _ => self.pieces.push(Piece::Text(more.to_owned())),
        }
    }
}

impl Specializer<'_> {
    /// Formatting, unlike `str`, writes a float32 with the digits of a Python float.
    pub(super) fn f_string(&mut self, mut parts: Vec<Value>) -> Eval {
        for part in &mut parts {
            let widen = &mut |this: &mut Self, part: &[Value]| match part[0].as_number() {
                Some((class, parts)) if class.dtype.part() == Dtype::F32 && !this.in_prelude() => {
                    let parts: ir::Values = parts
                        .iter()
                        .map(|&part| this.b().cast(part, Dtype::F64))
                        .collect();
                    Ok(Value::number(Scalar::python(class.dtype.kind()), &parts))
                }
                _ => Ok(part[0].clone()),
            };
            if !matches!(
                part,
                Value::Compound(Tag::Tuple | Tag::List | Tag::Text | Tag::Repr, _)
            ) {
                *part = self.cases(std::slice::from_ref(part), widen)?;
            }
        }
        self.text(parts)
    }

    /// The `str` of each part, joined. It is a constant if it can be.
    pub(super) fn text(&mut self, parts: Vec<Value>) -> Eval {
        let text = Value::compound(Tag::Text, parts);
        let mut message = Message::default();
        if !self.is_constant(&text) {
            return Ok(text);
        }
        self.write(&text, false, &mut message)?;
        Ok(match message.pieces.as_slice() {
            [] => Value::str(""),
            [Piece::Text(text)] => Value::str(text),
            _ => text,
        })
    }

    /// A site that says `str(text)`, and the values that it needs.
    pub(super) fn message(
        &mut self,
        exception: Option<Exception>,
        text: &Value,
    ) -> Eval<(Site, ir::Values)> {
        let mut message = Message::default();
        self.write(text, false, &mut message)?;
        Ok((self.site(exception, message.pieces), message.values))
    }

    /// Appends `str(value)`, or `repr(value)` for the item of a sequence.
    fn write(&mut self, value: &Value, is_item: bool, out: &mut Message) -> Eval<()> {
        match value {
            Value::Static(Static::Str(text)) if !is_item => out.push(text),
            Value::Static(Static::Str(text))
                if text
                    .chars()
                    .all(|c| c.is_alphanumeric() || " _-.,:".contains(c)) =>
            {
                out.push(&format!("'{text}'"));
            }
            Value::Static(Static::None) => out.push("None"),
            Value::Static(Static::Wide(value)) => out.push(&value.to_string()),
            Value::Static(Static::Dtype(dtype)) if !is_item => out.push(&dtype.name()),
            Value::Static(Static::Class(Class::Scalar(class))) => {
                out.push(&format!(
                    "<class '{}'>",
                    class.to_string().replace("np.", "numpy.")
                ));
            }
            Value::Compound(Tag::Repr, value) => return self.write(&value[0], true, out),
            Value::Compound(Tag::Formatted(format), number) => {
                let number = number[0].leaves()[0];
                (out.pieces).push(Piece::Formatted(
                    self.f().dtype(number),
                    Format::clone(format),
                ));
                out.values.push(number);
            }
            Value::Compound(Tag::Text, parts) if !is_item => {
                return parts
                    .iter()
                    .try_for_each(|part| self.write(part, false, out));
            }
            Value::Compound(tag @ (Tag::Tuple | Tag::List), items) => {
                out.push(if *tag == Tag::List { "[" } else { "(" });
                for (position, item) in items.iter().enumerate() {
                    out.push(if position > 0 { ", " } else { "" });
                    self.write(item, true, out)?;
                }
                out.push(match (tag, items.len()) {
                    (Tag::List, _) => "]",
                    (_, 1) => ",)",
                    _ => ")",
                });
            }
            Value::Union(variants)
                if !is_item
                    && variants
                        .iter()
                        .all(|(_, variant)| same_digits(variant, &variants[0].1)) =>
            {
                return self.write(&variants[0].1, false, out);
            }
            _ => return self.write_number(value, is_item, out),
        }
        Ok(())
    }

    fn write_number(&mut self, value: &Value, is_item: bool, out: &mut Message) -> Eval<()> {
        let writable = |(class, _): &(Scalar, _)| {
            class.python || !is_item || !matches!(class.dtype.kind(), Kind::Bool | Kind::Complex)
        };
        let Some((class, parts)) = value.as_number().filter(writable) else {
            let error = self.fault(format!(
                "turning `{}` into text is not supported",
                self.describe(value)
            ));
            return self.stop(error.help("numbers, strings and tuples of them can be printed"));
        };
        let is_named = is_item && !class.python;
        if is_named {
            out.push(&format!("{class}("));
        }
        match self.known_integer(value) {
            Some(truth) if class.dtype == Dtype::Bool => {
                out.push(["False", "True"][truth as usize])
            }
            Some(integer) => out.push(&integer.to_string()),
            None => {
                out.pieces.push(Piece::Number(class));
                out.values.extend(parts);
            }
        }
        out.push(if is_named { ")" } else { "" });
        Ok(())
    }
}

fn same_digits(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Real(_, a), Value::Real(_, b)) if a == b)
}
