//! Values as they cross the boundary: from the slots of an entry point, and back.
//!
//! These slots follow from a signature's type alone, which the runtime knows too. Those of a
//! [form](super::form) follow from the whole program.

use cranelift_entity::EntityRef;

use super::form::Form;
use super::heap::Place;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Span;
use crate::ir::{self, Diverged, Structured, Ty};
use crate::types::{ArrayType, ClassKind, Container, Exception, Type};

pub const BOUNDARY: &str = "boundary";

const TUPLES: &str = "containers/tuples";

/// Where an argument, or a part of one, is received.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    signature: Span,
    /// Whether an array of any strides is taken to be in C order.
    is_dense: bool,
    /// Of a list, a dict or a set.
    pub is_inside: bool,
}

impl Position {
    pub fn new(signature: Span, is_dense: bool) -> Self {
        Self {
            signature,
            is_dense,
            is_inside: false,
        }
    }

    /// That of the parts of a value that is here.
    pub fn within(self, ty: &Type) -> Self {
        Self {
            is_inside: ty.nests(self.is_inside),
            ..self
        }
    }

    pub fn outermost(self) -> Self {
        Self::new(self.signature, self.is_dense)
    }

    pub fn laid_out(self, ty: &Type) -> Type {
        if self.is_dense {
            ty.dense()
        } else {
            ty.clone()
        }
    }
}

impl Stop {
    /// Carries an error out of a region of the builder's, which knows only of diverging.
    pub fn deferred(self, error: &mut Option<Self>) -> Diverged {
        *error = error
            .take()
            .or((!matches!(self, Self::Diverged)).then_some(self));
        Diverged
    }
}

/// Each slot of some values, with the type that it is a part of.
pub fn slots(types: &[Type]) -> Vec<(Ty, &Type)> {
    let mut found = Vec::new();
    for ty in types {
        match ty {
            Type::Scalar(class) => {
                found.extend(Ty::element(class.dtype).iter().map(|&it| (it, ty)))
            }
            Type::Array(array) => found.push((Ty::Array(*array), ty)),
            Type::Str | Type::Bytes => found.extend(ty.characters().map(|it| (Ty::Array(it), ty))),
            Type::Optional(_) => {
                found.extend([(Ty::BOOL, ty)].into_iter().chain(slots(ty.parts())))
            }
            Type::Class(class, _) if let ClassKind::Enum { .. } = class.kind => {
                found.push((Ty::INT, ty))
            }
            _ if ty.is_copied() || ty.is_handle() => found.push((Ty::Object, ty)),
            _ => found.extend(slots(ty.parts())),
        }
    }
    found
}

pub fn slot_types(types: &[Type]) -> Vec<Ty> {
    slots(types).into_iter().map(|(ty, _)| ty).collect()
}

impl Specializer<'_> {
    /// Takes the slots of one argument from the front of `slots`.
    pub(super) fn received(&mut self, ty: &Type, at: Position, slots: &mut &[ir::Value]) -> Eval {
        let mut take = |count| slots.split_off(..count).expect("the type gave the slots");
        Ok(match ty {
            Type::None => Value::NONE,
            Type::Scalar(class) => Value::number(*class, take(class.dtype.parts())),
            Type::Array(_) => Value::Array(take(1)[0]),
            Type::Str | Type::Bytes => self.string_of(take(1)[0]),
            Type::Tuple(_) => Value::tuple(self.all_received(ty, at, slots)?),
            Type::Optional(inner) => {
                let (is_some, own) = (take(1)[0], take(slot_types(ty.parts()).len()));
                let value = |this: &mut Self| this.received(inner, at, &mut &own[..]);
                if inner.walk().iter().any(|it| it.is_copied()) {
                    return self.branch(is_some, |this, is_some| {
                        if is_some {
                            value(this)
                        } else {
                            Ok(Value::NONE)
                        }
                    });
                }
                Value::Union(
                    [
                        (is_some, value(self)?),
                        (self.b().not(is_some), Value::NONE),
                    ]
                    .into(),
                )
            }
            Type::Records(structure, _) => self.received_records(structure, take(1)[0])?,
            Type::Container(Container::Tuple, _) => {
                let items = self.copied_in(ty, at, take(1)[0])?;
                self.call_prelude(TUPLES, "_of_list", &[items])?
            }
            Type::Container(..) => self.copied_in(ty, at, take(1)[0])?,
            Type::Class(class, _) => match class.kind {
                ClassKind::Dataclass { .. } => self.copied_in(ty, at, take(1)[0])?,
                ClassKind::Opaque | ClassKind::Generator => {
                    Value::Object(self.handle_object(class), take(1)[0])
                }
                ClassKind::Enum { .. } => {
                    let args = [
                        Value::Static(Static::Defined(self.definition_of(class))),
                        Value::int(take(1)[0]),
                    ];
                    self.call_prelude(BOUNDARY, "member_at", &args)?
                }
                ClassKind::NamedTuple => {
                    let fields = self.all_received(ty, at, slots)?;
                    self.call(
                        &Value::Static(Static::Defined(self.definition_of(class))),
                        &fields,
                        &[],
                    )?
                }
            },
        })
    }

    /// The parts of a value of this type.
    pub(super) fn all_received(
        &mut self,
        ty: &Type,
        at: Position,
        slots: &mut &[ir::Value],
    ) -> Eval<Vec<Value>> {
        ty.parts()
            .iter()
            .map(|part| self.received(part, at.within(ty), slots))
            .collect()
    }

    fn is_array_like(&self, value: &Value, ty: ArrayType) -> bool {
        matches!(value, Value::Array(array) if self.f()[*array].ty.join(Ty::Array(ty)).is_some())
    }

    /// The slots of a result, converted to its type.
    pub(super) fn sent(&mut self, value: &Value, ty: &Type) -> Eval<ir::Values> {
        let is_none = self.identical(value, &Value::NONE)?;
        if let Type::Optional(inner) = ty {
            return self.slots_by_case(is_none, |this, is_none| {
                let slots = match is_none {
                    true => this.placeholders(&slot_types(ty.parts())),
                    false => this.sent(value, inner)?,
                };
                Ok([this.b().boolean(!is_none)]
                    .into_iter()
                    .chain(slots)
                    .collect())
            });
        }
        if matches!(value, Value::Union(_)) && *ty != Type::None {
            let (is_some, message) = (
                self.b().not(is_none),
                format!("the function returned None, not {ty}"),
            );
            self.require(is_some, Exception::TypeError, &message);
        }
        if let (Value::Union(variants), Type::Array(declared)) = (value, ty) {
            self.require_no_imaginary_parts(variants, *declared);
        }
        match (&self.narrow(value), ty) {
            (Value::Static(Static::None), Type::None) => Ok(ir::Values::new()),
            (array, Type::Array(ty)) if self.is_array_like(array, *ty) => Ok(array.leaves()),
            // As when a loop that would make an array one of floats does not run.
            (union @ Value::Union(_), Type::Array(declared))
                if (union.parts()).any(|variant| self.is_array_like(variant, *declared)) =>
            {
                let dtype = Value::Static(Static::Dtype(declared.dtype));
                let array =
                    self.call_prelude("numpy/creation", "asarray", &[union.clone(), dtype])?;
                self.sent(&array, ty)
            }
            (Value::Compound(Tag::Tuple, items), Type::Tuple(types)) => self.all_sent(items, types),
            (Value::Compound(Tag::Instance(class, _), fields), Type::Tuple(types))
                if (self.value_class(class)).is_some_and(|it| it.kind == ClassKind::NamedTuple) =>
            {
                self.all_sent(fields, types)
            }
            (bytes @ Value::Compound(Tag::Bytes, _), Type::Bytes) => Ok(bytes.leaves()),
            (text, Type::Str) if text.variants().all(Value::is_str) => {
                Ok([self.codes_of(text)][..].into())
            }
            (
                number @ (Value::Real(..)
                | Value::Compound(Tag::Complex(_), _)
                | Value::Union(_)
                | Value::Array(_)
                | Value::Static(Static::Wide(_))),
                Type::Scalar(class),
            ) => self.converted(number.clone(), class.dtype),
            (tuple @ Value::Compound(Tag::Tuple, _), Type::Container(Container::Tuple, _)) => {
                let own = self.heap.at(Place::Rows(ty.clone(), None)).index();
                let long = self.at_position(own, |this| {
                    this.call_prelude(TUPLES, "long_tuple", std::slice::from_ref(tuple))
                })?;
                self.sent(&long, ty)
            }
            (value, Type::Container(container, _))
                if self.container_of(&self.form(value)) == Some(*container) =>
            {
                Ok([self.copied_out(value, ty)?][..].into())
            }
            (value, Type::Records(structure, bytes)) if self.has_records(&self.form(value)) => {
                self.sent_records(value, structure, bytes)
            }
            (value, Type::Class(..)) => self.sent_instance(value, ty),
            _ => self.mismatch(),
        }
    }

    fn require_no_imaginary_parts(&mut self, variants: &[(ir::Value, Value)], ty: ArrayType) {
        for (is_it, variant) in variants {
            if let Form::Array(array) = self.form(variant)
                && array.dtype != ty.dtype
                && array.dtype.part() == ty.dtype
            {
                let message = "the result is complex: declare a complex type in the signature";
                let is_real = self.b().not(*is_it);
                self.require(is_real, Exception::ValueError, message);
            }
        }
    }

    fn sent_instance(&mut self, value: &Value, ty: &Type) -> Eval<ir::Values> {
        let (Type::Class(class, types), form) = (ty, self.form(value)) else {
            return self.mismatch();
        };
        if class.kind == ClassKind::Generator && class.name.is_empty() {
            return self.mismatch();
        }
        if class.has_handles() {
            let own = Form::Object(self.handle_object(class));
            return if form.is_like(&own) {
                Ok(self.flatten(value, &own))
            } else {
                self.mismatch()
            };
        }
        let slot = match class.kind {
            _ if form.class() != Some(&self.definition_of(class)) => return self.mismatch(),
            ClassKind::NamedTuple => {
                let fields = self.fields_of(value, class)?;
                return self.all_sent(&fields, types);
            }
            ClassKind::Enum { .. } => {
                let position =
                    self.call_prelude(BOUNDARY, "position_of", std::slice::from_ref(value))?;
                self.int_operand(&position)?
            }
            _ => self.copied_out(value, ty)?,
        };
        Ok([slot][..].into())
    }

    pub(super) fn all_sent(&mut self, values: &[Value], types: &[Type]) -> Eval<ir::Values> {
        if values.len() != types.len() {
            return self.mismatch();
        }
        let slots = values
            .iter()
            .zip(types)
            .map(|(value, ty)| self.sent(value, ty));
        Ok(slots.collect::<Eval<Vec<_>>>()?.concat().into())
    }

    pub(super) fn mismatch<T>(&self) -> Eval<T> {
        self.refuse("the result does not have its declared type")
    }

    /// Like `if_else`, for arms that may find errors.
    pub(super) fn slots_by_case(
        &mut self,
        condition: ir::Value,
        mut arm: impl FnMut(&mut Self, bool) -> Eval<ir::Values>,
    ) -> Eval<ir::Values> {
        let mut error = None;
        let slots = self.if_else(condition, |this, truth| {
            arm(this, truth).map_err(|stop| stop.deferred(&mut error))
        });
        error.map_or(Ok(()), Err)?;
        Ok(slots?)
    }
}
