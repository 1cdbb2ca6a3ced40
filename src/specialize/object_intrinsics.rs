//! The intrinsics that work on objects and classes. `prelude/intrinsics.pyi` says what each does.

use super::form::Form;
use super::heap::{Object, Sort};
use super::objects::RowOf;
use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::hir::Name;
use crate::ir::{Op, Structured, Ty};

impl Specializer<'_> {
    pub(super) fn object_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        use Static::{Defined, Str};
        Ok(match (name, args) {
            ("new_rows", [length, like @ ..]) => {
                let object = match like {
                    [Value::Object(object, _)] => object.clone(),
                    _ => self.type_here(Sort::Rows),
                };
                let length = self.int_operand(length)?;
                self.new_rows(object, length)
            }
            ("get_field", [rows, position, Value::Static(Str(field))]) => {
                let row = self.row_operand(rows, position)?;
                self.read_field(row, field)?
            }
            ("set_field", [rows, position, Value::Static(Str(field)), value]) => {
                let row = self.row_operand(rows, position)?;
                self.write_field(row, field, value.clone())?;
                Value::NONE
            }
            ("copy_row", [target, to, source, from]) => {
                let (to, from) = (
                    self.row_operand(target, to)?,
                    self.row_operand(source, from)?,
                );
                for field in self.heap.names(from.ty) {
                    let value = self.read_field(from, &field)?;
                    self.write_field(to, &field, value)?;
                }
                Value::NONE
            }
            ("clear_row", [rows, position]) => {
                let row = self.row_operand(rows, position)?;
                self.clear_row(row);
                Value::NONE
            }
            ("samples", [function]) => {
                let mut form = None;
                self.attempt(&mut |this| {
                    let result = this.call(function, &[], &[])?;
                    form = Some(this.form(&result));
                    Err(Stop::Reported)
                });
                self.samples(form)
            }
            ("samples", [Value::Object(rows, _), Value::Static(Str(field))]) => {
                self.samples(self.field_form(rows.ty, field)?)
            }
            ("changing", [object]) if let Some(row) = self.first_row(object) => {
                self.note_change(row);
                Value::NONE
            }
            ("address_of", &[Value::Object(_, object)]) => {
                Value::int(self.b().pure(Op::Address, &[object], Ty::INT))
            }
            ("new_instance", [Value::Static(Static::Class(Class::List))]) => {
                let object = self.type_here(Sort::List);
                self.new_object(object)
            }
            ("new_instance", [Value::Static(Defined(class)), rest @ ..]) => {
                let (assigned, args) = rest.split_first().unzip();
                let assigned = assigned.map_or(Ok(Vec::new()), |it| self.names_operand(it))?;
                self.new_instance(class, &assigned, args.unwrap_or_default())?
            }
            (
                "immutable",
                [
                    Value::Static(Defined(class)),
                    names,
                    Value::Compound(Tag::Tuple, fields),
                ],
            ) => {
                let tag = Tag::Instance(class.clone(), self.names_operand(names)?.into());
                Value::Compound(tag, fields.clone())
            }
            ("class_of", [x]) => x.class_of_instance().unwrap_or(Value::NONE),
            ("ancestors", [Value::Static(Defined(class))]) => {
                let order = self.classes[class].order.iter().cloned();
                Value::tuple(order.map(|class| Value::Static(Defined(class))))
            }
            ("ancestors", [other]) => Value::tuple([other.clone()]),
            ("own_names", [Value::Static(Defined(class))]) => {
                Value::texts(self.classes[class].attributes.keys().cloned())
            }
            ("after", [Value::Static(Defined(class)), instance]) => {
                Value::compound(Tag::Super(class.clone()), [instance.clone()])
            }
            ("special", [x, Value::Static(Str(method))]) => {
                self.special_method(x, method)?.unwrap_or(Value::NONE)
            }
            ("get_attribute", [x, Value::Static(Str(attribute))]) => {
                self.attribute(x, attribute)?
            }
            ("get_attribute", [x, Value::Static(Str(attribute)), absent]) => {
                self.attribute_or(x, attribute, absent)?
            }
            ("set_attribute", [x, Value::Static(Str(attribute)), value, directly]) => {
                let directly = self.constant_operand(directly)? != 0;
                self.assign_to_attribute(x, attribute, value.clone(), directly)?;
                Value::NONE
            }
            ("resume", [generator @ Value::Object(object, _)])
                if let Sort::Generator(function) = &object.sort =>
            {
                self.advance(function, generator)?
            }
            ("stepped", [_, _, _]) => Value::compound(Tag::Stepped, args.to_vec()),
            ("flattened", [_, _]) => Value::compound(Tag::Generator, args.to_vec()),
            ("bound", [_, _]) => Value::compound(Tag::Method, args.to_vec()),
            ("can_share", [values]) => {
                let forms = Vec::from_iter(values.parts().map(|it| self.form(it)));
                let can_share = self.heap.can_share(&forms);
                self.boolean(can_share)
            }
            ("is_object", [x]) => self.boolean(matches!(x, Value::Object(..))),
            ("iterator_of", [iterable]) => self.iterator(iterable)?,
            ("steps_of", [Value::Compound(Tag::Stepped, parts)]) => {
                Value::Compound(Tag::Tuple, parts.clone())
            }
            _ => return self.class_intrinsic(name, args),
        })
    }

    fn samples(&mut self, form: Option<Form>) -> Value {
        Value::tuple(form.iter().flat_map(Form::variants).map(|variant| {
            let slots = self.placeholders(&variant.slots());
            self.unflatten(variant, &mut slots.as_slice())
        }))
    }

    fn row_operand(&mut self, rows: &Value, position: &Value) -> Eval<RowOf> {
        let &Value::Object(Object { ty, .. }, object) = rows else {
            return self.expected("an object", rows);
        };
        let position = self.int_operand(position)?;
        Ok(RowOf {
            ty,
            object,
            position,
        })
    }

    pub(super) fn names_operand(&self, names: &Value) -> Eval<Vec<Name>> {
        (names.parts().map(|name| Ok(self.str_operand(name)?.into()))).collect()
    }
}
