//! Strings whose characters are known only at run time, and bytes.
//!
//! A `str` is a constant, a [text](super::text) that has not been written out yet, or an array of
//! code points that nothing changes. Each of the first two can become the third, and does when an
//! operation needs its characters or when too many different ones meet. `bytes` are always an array.

use super::form::Form;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{self, Axis, Binary, Op, Site, Structured, Ty, Walk};
use crate::types::{Dtype, Exception, Scalar};

/// A variable can be any of this many constants or texts before it becomes an array.
const MOST_CHOICES: usize = 4;

impl Form {
    /// A run-time `str` for `u4`, and `bytes` for `u1`.
    pub fn string(dtype: Dtype) -> Self {
        let Ty::Array(codes) = Ty::contiguous(dtype, 1) else {
            unreachable!("it is an array");
        };
        Self::Compound(tag_of(dtype), vec![Self::Array(codes)])
    }

    pub fn is_str(&self) -> bool {
        matches!(
            self,
            Self::Static(Static::Str(_)) | Self::Compound(Tag::Text | Tag::Str, _)
        )
    }

    /// The same form, with every `str` in it a run-time one.
    pub fn with_run_time_strings(&self) -> Self {
        let each = |forms: &[Self]| Vec::from_iter(forms.iter().map(Self::with_run_time_strings));
        match self {
            _ if self.is_str() => Self::string(Dtype::U32),
            Self::Compound(Tag::Function(_) | Tag::Record(_), _) => self.clone(),
            Self::Compound(tag, items) => Self::Compound(tag.clone(), each(items)),
            Self::Union(variants) => (each(variants).into_iter())
                .reduce(|all, next| all.join(&next).unwrap_or(all))
                .expect("a union has variants"),
            other => other.clone(),
        }
    }

    /// The strings that are in it, at any depth.
    pub fn strings(&self) -> Vec<&Self> {
        match self {
            _ if self.is_str() => vec![self],
            Self::Compound(_, parts) | Self::Union(parts) => {
                parts.iter().flat_map(Self::strings).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether two texts differ in nothing but their run-time values.
    pub(super) fn reads_like(&self, other: &Self) -> bool {
        let all = |a: &[Self], b: &[Self]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.reads_like(b))
        };
        match (self, other) {
            (Self::Compound(tag, a), Self::Compound(other, b)) => tag == other && all(a, b),
            (Self::Union(a), Self::Union(b)) => all(a, b),
            _ => self == other || (self.scalar().is_some() && self.scalar() == other.scalar()),
        }
    }

    /// Makes one run-time `str` of a union's strings, unless they are few and hold no array.
    pub(super) fn gather_strings(variants: &mut Vec<Self>) {
        let strings = || variants.iter().filter(|variant| variant.is_str());
        let has_array = strings().flat_map(Self::slots).any(Ty::is_array);
        if strings().count() > if has_array { 1 } else { MOST_CHOICES } {
            variants.retain(|variant| !variant.is_str());
            variants.push(Self::string(Dtype::U32));
        }
    }
}

fn tag_of(dtype: Dtype) -> Tag {
    match dtype {
        Dtype::U8 => Tag::Bytes,
        _ => Tag::Str,
    }
}

impl Value {
    pub fn is_str(&self) -> bool {
        matches!(
            self,
            Self::Static(Static::Str(_)) | Self::Compound(Tag::Text | Tag::Str, _)
        )
    }

    /// A `str` or `bytes`.
    pub fn is_string(&self) -> bool {
        self.is_str() || matches!(self, Self::Compound(Tag::Bytes, _))
    }
}

impl Specializer<'_> {
    /// The string that a contiguous `u4` or `u1` array holds.
    pub(super) fn string_of(&self, codes: ir::Value) -> Value {
        Value::compound(tag_of(self.f().dtype(codes)), [Value::Array(codes)])
    }

    /// The parser puts U+FFFD in place of an escape such as `\ud800` in the current literal.
    pub(super) fn has_lost_a_surrogate(&self, literal: &str) -> bool {
        let replacements = literal.matches(char::REPLACEMENT_CHARACTER).count();
        replacements > 0 && {
            let source = self.sources.snippet(self.cx.at).to_lowercase();
            let meant = [
                "\u{fffd}",
                r"\ufffd",
                r"\u0000fffd",
                r"\n{replacement character}",
            ];
            replacements > meant.iter().map(|it| source.matches(it).count()).sum()
        }
    }

    pub(super) fn literal_codes(&mut self, dtype: Dtype, codes: Vec<u64>) -> ir::Value {
        let length = self.b().int(codes.len() as i64);
        let table = Op::Table(ir::Contents::of_bits(dtype, &codes));
        (self.b()).pure(table, &[length], Ty::contiguous(dtype, 1))
    }

    /// The array of a string, or of a union of parts of a text.
    pub(super) fn codes_of(&mut self, string: &Value) -> ir::Value {
        match string {
            Value::Static(Static::Str(text)) => {
                self.literal_codes(Dtype::U32, text.chars().map(u64::from).collect())
            }
            Value::Compound(Tag::Str | Tag::Bytes, codes) => codes[0].leaves()[0],
            Value::Union(variants) => self.codes_of_any(variants),
            text => self.written_out(text),
        }
    }

    fn codes_of_any(&mut self, variants: &[(ir::Value, Value)]) -> ir::Value {
        let [(flag, variant), rest @ ..] = variants else {
            return self.b().constant(Ty::contiguous(Dtype::U32, 1), 0);
        };
        let codes = self.if_else(*flag, |this, is_this_one| {
            let codes = match is_this_one {
                true => this.codes_of(variant),
                false => this.codes_of_any(rest),
            };
            Ok([codes][..].into())
        });
        codes.expect("neither arm leaves")[0]
    }

    pub(super) fn run_time_string(&mut self, string: &Value) -> Value {
        let codes = self.codes_of(string);
        self.string_of(codes)
    }

    /// Writes a text out, so that reading it many times does not.
    pub(super) fn reusable_string(&mut self, value: Value) -> Value {
        match value {
            Value::Compound(Tag::Text, _) if !self.in_prelude() => self.run_time_string(&value),
            _ => value,
        }
    }

    /// The variants of a value that goes into `form`, with one for all that become a run-time `str`.
    pub(super) fn with_strings_gathered(
        &mut self,
        variants: &[(ir::Value, Value)],
        form: &Form,
    ) -> Vec<(ir::Value, Value)> {
        let gathers = form.variants().contains(&Form::string(Dtype::U32));
        let (strings, mut others): (Vec<_>, Vec<_>) =
            (variants.iter().cloned()).partition(|(_, variant)| gathers && variant.is_str());
        let flags = strings.iter().map(|(flag, _)| *flag);
        if let Some(any) = flags.reduce(|any, flag| self.b().binary(Binary::Or, any, flag)) {
            let codes = match &strings[..] {
                [(_, only)] if !matches!(only, Value::Compound(Tag::Text, _)) => {
                    self.codes_of(only)
                }
                _ => self.codes_of_any(&strings),
            };
            others.push((any, self.string_of(codes)));
        }
        others
    }

    pub(super) fn string_length(&mut self, string: &Value) -> ir::Value {
        if let Some(text) = string.as_str() {
            return self.b().int(text.chars().count() as i64);
        }
        let codes = self.codes_of(string);
        self.b().dim(codes, 0)
    }

    /// `string[index]` for an integer, and any subscript of which all is constant.
    pub(super) fn string_item(&mut self, string: &Value, index: &Value) -> Option<Value> {
        if let (Some(text), Value::Compound(Tag::Slice, bounds)) = (string.as_str(), index) {
            let characters = self.sliced(&Vec::from_iter(text.chars()), bounds)?;
            return Some(Value::str(&String::from_iter(characters)));
        }
        let position = self.as_index(index)?;
        if let (Some(text), Some(position)) = (string.as_str(), self.f().integer(position))
            && let Some(character) = match position {
                0.. => text.chars().nth(position as usize),
                _ => text.chars().nth_back(!position as usize),
            }
        {
            return Some(Value::str(&character.to_string()));
        }
        let message = match string.is_str() {
            true => "string index out of range",
            false => "index out of range",
        };
        let (codes, site) = (
            self.codes_of(string),
            self.failure(Exception::IndexError, message),
        );
        let length = self.b().dim(codes, 0);
        let position = self.wrapped(position, length, &site);
        if !string.is_str() {
            let byte = self.b().load(codes, &[position])[0];
            return Some(Value::int(self.b().cast(byte, Dtype::I64)));
        }
        let one = self.b().int(1);
        let character = self.stretch(codes, position, one);
        Some(self.string_of(character))
    }

    fn stretch(&mut self, codes: ir::Value, start: ir::Value, length: ir::Value) -> ir::Value {
        let axis = Axis {
            start,
            ..self.b().plain_axis(Walk::Along(0))
        };
        let ty = self.f()[codes].ty;
        self.b().view_as(ty, codes, &[length], &[axis])
    }

    /// One of the arrays of constant strings, as a view of a table that holds them all.
    pub(super) fn look_up_codes(&mut self, literals: &[ir::Value], at: ir::Value) -> ir::Value {
        let (mut pool, mut bounds) = (Vec::new(), vec![0]);
        for &literal in literals {
            if let Some((Op::Table(codes), _)) = self.f().expression(literal) {
                let codes = codes.as_chunks().0.iter();
                pool.extend(codes.map(|&code| u64::from(u32::from_le_bytes(code))));
            }
            bounds.push(pool.len() as u64);
        }
        let lengths = bounds.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let [start, length] = [bounds, lengths].map(|column| {
            let table = self.literal_codes(Dtype::U32, column);
            let entry = self.b().load(table, &[at])[0];
            self.b().cast(entry, Dtype::I64)
        });
        let pool = self.literal_codes(Dtype::U32, pool);
        self.stretch(pool, start, length)
    }

    /// Calls a routine of the runtime, and raises MemoryError if it says so.
    pub(super) fn routine(
        &mut self,
        name: &str,
        args: &[ir::Value],
        result: Ty,
        site: &Site,
    ) -> ir::Value {
        let op = Op::Routine(name.into());
        let results = self.b().emit(op, args, &[Ty::BOOL, result], Some(site));
        let message = "cannot allocate memory for a string";
        self.require(results[0], Exception::MemoryError, message);
        results[1]
    }

    /// The intrinsics of strings. `prelude/intrinsics.pyi` says what each does.
    pub(super) fn string_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        Ok(match (name, args) {
            ("length_of", [string]) if string.is_string() => Value::int(self.string_length(string)),
            ("codes_of", [string]) if string.is_string() => Value::Array(self.codes_of(string)),
            ("string_of", &[Value::Array(codes)])
                if [Dtype::U8, Dtype::U32]
                    .iter()
                    .any(|&dtype| self.f()[codes].ty == Ty::contiguous(dtype, 1)) =>
            {
                self.string_of(codes)
            }
            ("stretch", [Value::Array(codes), start, length]) => {
                let (start, length) = (self.int_operand(start)?, self.int_operand(length)?);
                Value::Array(self.stretch(*codes, start, length))
            }
            ("constant_code", [Value::Static(Static::Str(text))])
                if let Some(first) = text.chars().next() =>
            {
                self.integer(u32::from(first).into())
            }
            ("constant_character", [code]) => {
                let code = u32::try_from(self.constant_operand(code)?).ok();
                let character = code.and_then(char::from_u32);
                character.map_or(Value::NONE, |it| Value::str(&it.to_string()))
            }
            ("formatted", _) => {
                Value::compound(Tag::Text, [Value::compound(Tag::Formatted, args.to_vec())])
            }
            ("routine", [name, like, operands @ ..]) => {
                let result = match like {
                    Value::Array(array) => Ty::contiguous(self.f().dtype(*array), 1),
                    class => Ty::Real(self.class_of(class)?.dtype),
                };
                let args: ir::Values = operands.iter().flat_map(Value::leaves).collect();
                let value = self.routine(self.str_operand(name)?, &args, result, &self.here());
                match result {
                    Ty::Real(dtype) => Value::Real(Scalar::parameter(dtype), value),
                    _ => Value::Array(value),
                }
            }
            _ => return self.object_intrinsic(name, args),
        })
    }
}
