//! The intrinsics that ask about types and compute with numbers. `prelude/intrinsics.pyi` says
//! what each does.

use super::iteration::Items;
use super::value::{Callee, Class, Mark, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{self, Binary, Number, Op, Structured, Ty, Unary};
use crate::types::{Dtype, Kind, Scalar};

fn category(value: &Value) -> &'static str {
    match value {
        Value::Real(class, _) | Value::Compound(Tag::Complex(class), _) => {
            if class.python {
                "python"
            } else {
                "numpy"
            }
        }
        Value::Array(_) => "array",
        Value::Compound(Tag::Tuple, _) => "tuple",
        Value::Compound(Tag::List(_), _) => "list",
        Value::Compound(Tag::Range, _) => "range",
        Value::Compound(Tag::Slice, _) => "slice",
        Value::Compound(Tag::Counted { .. } | Tag::Nested, _) => "iterator",
        Value::Compound(Tag::Stepped, _) => "stepped",
        Value::Compound(Tag::Generator, _) => "generator",
        Value::Compound(Tag::Str | Tag::Text, _) | Value::Static(Static::Str(_)) => "str",
        Value::Compound(Tag::Bytes, _) => "bytes",
        Value::Compound(Tag::Function(_) | Tag::Method | Tag::Item, _) => "function",
        Value::Static(Static::Defined(_)) => "class",
        Value::Static(Static::Wide(_)) => "wide",
        Value::Static(Static::None) => "none",
        Value::Static(Static::Ellipsis) => "ellipsis",
        Value::Static(Static::Dtype(_)) => "dtype",
        Value::Static(Static::Class(Class::Scalar(_))) => "type",
        Value::Compound(Tag::Exception(_) | Tag::Caught(_), _) => "exception",
        Value::Static(Static::Class(Class::Exception(_))) => "exception type",
        _ => "other",
    }
}

/// The operation of a primitive, if it takes operands of this kind.
fn primitive(name: &str, kind: Kind) -> Option<(Op, usize)> {
    let unary = |op| Some((Op::Unary(op), 1));
    let binary = |op| Some((Op::Binary(op), 2));
    match (name, kind) {
        ("min", _) => binary(Binary::Min),
        ("max", _) => binary(Binary::Max),
        ("add", _) => binary(Binary::Add),
        ("sub", _) => binary(Binary::Sub),
        ("mul", _) => binary(Binary::Mul),
        ("neg", _) => unary(Unary::Neg),
        ("abs", _) => unary(Unary::Abs),
        ("loose_add", Kind::Float) => binary(Binary::LooseAdd),
        ("div", Kind::Float) => binary(Binary::Div),
        ("copysign", Kind::Float) => binary(Binary::CopySign),
        ("sqrt", Kind::Float) => unary(Unary::Sqrt),
        ("floor", Kind::Float) => unary(Unary::Floor),
        ("ceil", Kind::Float) => unary(Unary::Ceil),
        ("trunc", Kind::Float) => unary(Unary::Trunc),
        ("rint", Kind::Float) => unary(Unary::Rint),
        ("fma", Kind::Float) => Some((Op::Fma, 3)),
        ("mul_add", Kind::Float) => Some((Op::MulAdd, 3)),
        (_, Kind::Float) => None,
        ("and", _) => binary(Binary::And),
        ("or", _) => binary(Binary::Or),
        ("xor", _) => binary(Binary::Xor),
        (_, Kind::Bool) => None,
        ("mul_high", Kind::Unsigned) => binary(Binary::MulHigh),
        ("floordiv", _) => binary(Binary::FloorDiv),
        ("mod", _) => binary(Binary::Mod),
        ("shl", _) => binary(Binary::Shl),
        ("shr", _) => binary(Binary::Shr),
        ("popcount", _) => unary(Unary::Popcount),
        ("clz", _) => unary(Unary::Clz),
        ("ctz", _) => unary(Unary::Ctz),
        _ => None,
    }
}

impl Specializer<'_> {
    /// Refuses an operand that the prelude has let through unchecked.
    pub(super) fn expected<T>(&self, what: &str, found: &Value) -> Eval<T> {
        self.refuse(format!("expected {what}, found `{}`", self.describe(found)))
    }

    pub(super) fn str_operand<'v>(&self, value: &'v Value) -> Eval<&'v str> {
        match value.as_str() {
            Some(text) => Ok(text),
            None => self.expected("a constant string", value),
        }
    }

    pub(super) fn constant_operand(&self, value: &Value) -> Eval<i128> {
        self.known_integer(value).map_or_else(
            || self.expected("an integer that is known at build time", value),
            Ok,
        )
    }

    pub(super) fn int_operand(&mut self, value: &Value) -> Eval<ir::Value> {
        let convert = &mut |this: &mut Self, value: &[Value]| match this.as_index(&value[0]) {
            Some(int) => Ok(Value::int(int)),
            None => this.expected("an integer", &value[0]),
        };
        Ok(self.cases(std::slice::from_ref(value), convert)?.leaves()[0])
    }

    /// The parts of a number that has this dtype, whichever class it has.
    pub(super) fn number_of(&mut self, value: &Value, dtype: Dtype) -> Eval<ir::Values> {
        let unify = &mut |this: &mut Self, value: &[Value]| match value[0].as_number() {
            Some((class, parts)) if class.dtype == dtype => {
                Ok(Value::number(Scalar::numpy(dtype), &parts))
            }
            _ => this.expected(&dtype.name(), &value[0]),
        };
        Ok(self.cases(std::slice::from_ref(value), unify)?.leaves())
    }

    fn any_number(&self, value: &Value) -> Eval<(Scalar, ir::Values)> {
        value
            .as_number()
            .map_or_else(|| self.expected("a number", value), Ok)
    }

    /// The class of a number or of an array's elements, or the one that a class, a dtype or a name
    /// stands for.
    pub(super) fn class_of(&self, value: &Value) -> Eval<Scalar> {
        Ok(match value {
            Value::Real(class, _)
            | Value::Compound(Tag::Complex(class), _)
            | Value::Static(Static::Class(Class::Scalar(class))) => *class,
            Value::Static(Static::Wide(_)) => Scalar::INT,
            Value::Array(array) => Scalar::numpy(self.f().dtype(*array)),
            Value::Static(Static::Dtype(dtype)) => Scalar::numpy(*dtype),
            Value::Static(Static::Str(name)) => match Dtype::spelt(name) {
                Some(dtype) => Scalar::numpy(dtype),
                None => return self.refuse(format!("the dtype {name:?} is not supported")),
            },
            _ => return self.expected("a number, an array or a dtype", value),
        })
    }

    pub(super) fn intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        Ok(match (name, args) {
            ("static_error", [message, help @ ..]) => {
                let mut error = self.fault(self.str_operand(message)?);
                error.help = help
                    .first()
                    .and_then(Value::as_str)
                    .filter(|help| !help.is_empty())
                    .map(ToString::to_string);
                return self.stop(error);
            }
            ("category", [Value::Static(Static::Foreign(x))]) => return self.refuse_foreign(x),
            ("category", [x]) => Value::str(category(x)),
            ("describe", [x]) => Value::str(&self.describe(x)),
            ("is_constant", [x]) => self.boolean(self.is_constant(x)),
            ("sealed", [x]) if self.is_constant(x) => {
                Value::Static(Static::Sealed(self.form_keeping(x, &|_| true).into()))
            }
            ("unsealed", [Value::Static(Static::Sealed(form))]) => {
                self.unflatten(form, &mut [].as_slice())
            }
            ("is_loading", []) => self.boolean(self.globals.horizon().is_some()),
            ("is_parallel", []) => {
                self.answers.questions += 1;
                self.boolean(self.dialect().is_export_parallel)
            }
            ("parallel_range", [range @ Value::Compound(Tag::Range, _)]) => range.as_parallel(),
            ("static_range", [n]) => {
                Value::tuple((0..self.constant_operand(n)?).map(|k| self.integer(k)))
            }
            ("type_of", [x]) => Value::class(self.class_of(x)?),
            ("table_of", [x]) => match self.table_of(x) {
                Some((table, class)) => Value::tuple([Value::Array(table), Value::class(class)]),
                None => Value::NONE,
            },
            ("dtype_of", [x]) => Value::Static(Static::Dtype(self.class_of(x)?.dtype)),
            ("python_type", [x]) => Value::class(Scalar::python(self.class_of(x)?.dtype.kind())),
            ("promote", [_, ..]) => {
                let mut classes: Vec<Scalar> =
                    args.iter().map(|x| self.class_of(x)).collect::<Eval<_>>()?;
                classes.sort_by_key(|class| (class.python, std::cmp::Reverse(class.dtype)));
                Value::class(
                    classes
                        .iter()
                        .fold(classes[0], |common, &class| common.promote(class)),
                )
            }
            ("cast", [x, to]) => self.cast(x, self.class_of(to)?)?,
            ("bitcast", [Value::Real(from, x), to])
                if self.class_of(to)?.dtype.size() == from.dtype.size() =>
            {
                let to = self.class_of(to)?;
                Value::Real(to, self.b().pure(Op::Bitcast, &[*x], Ty::Real(to.dtype)))
            }
            ("primitive", [name, operands @ ..]) => {
                self.primitive(self.str_operand(name)?, operands)?
            }
            ("on_device", [name, operands @ ..]) => {
                self.device_intrinsic(self.str_operand(name)?, operands)?
            }
            ("has_fma", []) => Value::bool(self.b().pure(Op::HasFma, &[], Ty::BOOL)),
            ("entropy", []) => {
                let bits = self
                    .b()
                    .emit(Op::Entropy, &[], &[Ty::Real(Dtype::U64)], None);
                Value::number(Scalar::numpy(Dtype::U64), &bits)
            }
            ("clock", [id]) => {
                let id = self.int_operand(id)?;
                Value::int(self.b().emit(Op::Clock, &[id], &[Ty::INT], None)[0])
            }
            ("libm", [name, operands @ ..]) => {
                self.foreign(Op::Libm(self.str_operand(name)?.into()), &[], operands)?
            }
            (
                "twinned",
                [
                    name,
                    Value::Compound(Tag::Function(twin), held),
                    operands @ ..,
                ],
            ) => {
                let name = self.str_operand(name)?.into();
                let op = match self.globals.horizon() {
                    Some(_) => Op::Libm(name),
                    None => Op::Twinned(name, self.instance_for(twin, held, operands)?),
                };
                self.foreign(op, &[], operands)?
            }
            ("libm_where", [rare, usual, name, operands @ ..]) => {
                let leading = [self.truth(rare.clone())?, self.any_number(usual)?.1[0]];
                self.foreign(
                    Op::LibmWhere(self.str_operand(name)?.into()),
                    &leading,
                    operands,
                )?
            }
            ("make_complex", [Value::Real(class, real), imag])
                if class.dtype.kind() == Kind::Float =>
            {
                let dtype = class.dtype.promote(Dtype::C64);
                Value::number(
                    Scalar { dtype, ..*class },
                    &[*real, self.number_of(imag, class.dtype)?[0]],
                )
            }
            ("real_part", [Value::Compound(Tag::Complex(_), parts)]) => parts[0].clone(),
            ("imag_part", [Value::Compound(Tag::Complex(_), parts)]) => parts[1].clone(),
            ("real_part", [x @ Value::Real(..)]) => x.clone(),
            ("imag_part", [Value::Real(class, _)]) => {
                Value::Real(*class, self.b().constant(Ty::Real(class.dtype), 0))
            }
            ("counted", [length, item, unroll]) => {
                let unroll = self.constant_operand(unroll)? != 0;
                Value::compound(
                    Tag::Counted { unroll },
                    [Value::int(self.int_operand(length)?), item.clone()],
                )
            }
            ("nested", [shape, item]) => Value::compound(
                Tag::Nested,
                [Value::ints(&self.ints_operand(shape)?), item.clone()],
            ),
            ("parts_of", [iterable]) => {
                let Items {
                    length,
                    item,
                    unroll,
                } = self.items(iterable)?;
                Value::tuple([Value::int(length), item, self.boolean(unroll)])
            }
            ("length_of", [Value::Compound(Tag::Tuple | Tag::List(_), items)]) => {
                self.integer(items.len() as i128)
            }
            ("write", [text, class @ ..]) => {
                let (mut site, values) = self.message(None, text)?;
                site.exception = class.first().and_then(|class| self.error_class(class));
                self.b().emit(Op::Print, &values, &[], Some(&site));
                Value::NONE
            }
            (
                "attribute" | "outlined" | "whole",
                [Value::Compound(Tag::Function(function), held)],
            ) => {
                let mark = match name {
                    "attribute" => Mark::Attribute,
                    "outlined" => Mark::Outlined,
                    _ => Mark::Whole,
                };
                Value::Compound(
                    Tag::Function(Callee {
                        mark,
                        ..function.clone()
                    }),
                    held.clone(),
                )
            }
            _ => return self.exception_intrinsic(name, args),
        })
    }

    pub(super) fn cast(&mut self, value: &Value, to: Scalar) -> Eval {
        let part = to.dtype.part();
        let mut parts = match *value {
            Value::Static(Static::Wide(wide)) => {
                let number = if part == Dtype::F32 {
                    Number::Float(wide as f64)
                } else {
                    Number::Int(wide)
                };
                [self.b().number(part, number)][..].into()
            }
            _ => self.any_number(value)?.1,
        };
        let b = self.b();
        parts
            .iter_mut()
            .for_each(|value| *value = b.cast(*value, part));
        if let (Dtype::Bool, &[real, imag]) = (part, parts.as_slice()) {
            parts[0] = b.binary(Binary::Or, real, imag);
        }
        parts.resize(to.dtype.parts(), b.constant(Ty::Real(part), 0));
        Ok(Value::number(to, &parts))
    }

    fn primitive(&mut self, name: &str, operands: &[Value]) -> Eval {
        let class = self.any_number(operands.first().unwrap_or(&Value::NONE))?.0;
        let known = primitive(name, class.dtype.kind());
        let Some((op, _)) =
            known.filter(|(_, arity)| *arity == operands.len() && class.dtype.parts() == 1)
        else {
            return self.refuse(format!("`{name}` is not supported on `{class}`"));
        };
        let args = operands
            .iter()
            .map(|operand| Ok(self.number_of(operand, class.dtype)?[0]));
        let args: ir::Values = args.collect::<Eval<_>>()?;
        Ok(Value::Real(
            class,
            self.b().pure(op, &args, Ty::Real(class.dtype)),
        ))
    }

    fn foreign(&mut self, op: Op, leading: &[ir::Value], operands: &[Value]) -> Eval {
        let class = self.any_number(operands.first().unwrap_or(&Value::NONE))?.0;
        let mut args = ir::Values::from(leading);
        for operand in operands {
            args.extend(self.any_number(operand)?.1);
        }
        let results = self.b().emit(op, &args, &Ty::element(class.dtype), None);
        Ok(Value::number(class, &results))
    }
}
