//! The type that a result's form implies.

use std::sync::Arc;

use super::crossing::BOUNDARY;
use super::declared::{DEEPEST, export_it};
use super::form::Form;
use super::generators::ITERATORS;
use super::heap::{Object, Sort};
use super::value::{Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::interface::Export;
use crate::types::{ArrayType, Class, ClassKind, Container, Dtype, Layout, Scalar, Type};

/// The type of a number that has any of these forms.
fn common_number(variants: &[Form]) -> Option<Type> {
    let has_number = variants.iter().any(|it| it.scalar().is_some());
    let class = |variant: &Form| match variant {
        Form::Array(array) if has_number => Some(Scalar::numpy(array.dtype)),
        _ => variant.scalar(),
    };
    let classes: Vec<Scalar> = variants.iter().map(class).collect::<Option<_>>()?;
    // The Python int of `s = 0` takes the type of the NumPy integers that are added to it.
    let unsigned = classes.iter().any(|class| class.dtype == Dtype::U64);
    let dtypes = classes
        .iter()
        .map(|class| match unsigned && *class == Scalar::INT {
            true => Dtype::U64,
            false => class.dtype,
        });
    (dtypes.reduce(Dtype::promote)).map(|dtype| Type::Scalar(Scalar::parameter(dtype)))
}

/// The type that can hold arrays of several dtypes, if a result or an item of it has such a form.
fn common_array(form: &Form) -> Option<Form> {
    let promoted = |a: Option<Form>, b: Option<Form>| match (a?, b?) {
        (Form::Array(a), Form::Array(b)) => {
            let dtype = a.dtype.promote(b.dtype);
            Some(Form::Array(ArrayType { dtype, ..a }))
        }
        _ => None,
    };
    match form {
        Form::Union(variants) => variants.iter().cloned().map(Some).reduce(promoted)?,
        _ => form.parts().iter().find_map(common_array),
    }
}

impl Specializer<'_> {
    /// The type that a result is given when the signature leaves it out.
    pub(super) fn inferred(&mut self, form: &Form) -> Option<Type> {
        let mut variants = form.variants().to_vec();
        let is_optional = variants.contains(&Form::Static(Static::None));
        variants.retain(|it| !matches!(it, Form::Static(Static::None | Static::Unbound)));
        let ty = match &variants[..] {
            [] => Type::None,
            _ if variants.iter().all(Form::is_str) => Type::Str,
            [Form::Compound(Tag::Bytes, _)] => Type::Bytes,
            [Form::Static(Static::Wide(value))] if u64::try_from(*value).is_ok() => {
                Type::Scalar(Scalar::numpy(Dtype::U64))
            }
            [Form::Array(array)] => {
                let layout = if array.rank == 0 {
                    Layout::C
                } else {
                    Layout::Strided
                };
                Type::Array(ArrayType { layout, ..*array })
            }
            // Real or complex, as the eigenvalues of a real matrix are. The complex case raises.
            [Form::Array(a), Form::Array(b)]
                if a.rank == b.rank && a.dtype.part() == b.dtype.part() =>
            {
                let dtype = a.dtype.part();
                self.inferred(&Form::Array(ArrayType { dtype, ..*a }))?
            }
            [Form::Compound(Tag::Tuple, items)] => Type::Tuple(self.all_inferred(items)?),
            [one @ (Form::Object(_) | Form::Compound(Tag::List(_) | Tag::Instance(..), _))] => {
                self.boundary.depth += 1;
                let ty = (self.boundary.depth < DEEPEST).then(|| self.inferred_instance(one));
                self.boundary.depth -= 1;
                ty??
            }
            _ => common_number(&variants)?,
        };
        Some(if is_optional { ty.optional() } else { ty })
    }

    fn all_inferred(&mut self, forms: &[Form]) -> Option<Vec<Type>> {
        forms.iter().map(|form| self.inferred(form)).collect()
    }

    fn inferred_instance(&mut self, form: &Form) -> Option<Type> {
        if let Some(container) = self.container_of(form) {
            let entry = self.probe(form, |this, it| {
                let container = this.as_object(it)?;
                this.call_prelude(BOUNDARY, "first_entry", &[container])
            });
            let columns = match entry.ok()? {
                Some(entry) => self.all_inferred(entry.parts())?,
                None => vec![Type::None; container.columns()],
            };
            return Some(Type::Container(container, columns));
        }
        if self.has_records(form) {
            let slots = self.placeholders(&form.slots());
            let records = self.unflatten(form, &mut slots.as_slice());
            let (structure, bytes) = self.structure_of(&records).ok()?;
            return Some(Type::Records(
                structure.into(),
                self.inferred(&self.form(&bytes))?.into(),
            ));
        }
        let class = form.class()?;
        let Some(described) = self.crossing_class(class) else {
            self.boundary.unexported = Some(class.clone());
            return None;
        };
        let fields = self.probe(form, |this, it| {
            this.fields_of(&it, &described).map(Value::tuple)
        });
        let fields = match fields.ok()? {
            Some(fields) => self.all_inferred(fields.parts())?,
            None => described.fields().map(|_| Type::None).collect(),
        };
        Some(Type::Class(described, fields))
    }

    pub(super) fn fields_of(&mut self, instance: &Value, class: &Class) -> Eval<Vec<Value>> {
        class
            .fields()
            .map(|name| match class.is_dict() {
                true => self.subscript(instance, &Value::str(name)),
                false => self.attribute(instance, &name.into()),
            })
            .collect()
    }

    /// The library's subclasses of dict, such as Counter, count as dicts.
    pub(super) fn container_of(&self, form: &Form) -> Option<Container> {
        if form.object().is_some_and(|it| it.sort == Sort::List) {
            return Some(Container::List);
        }
        let class = form
            .class()
            .map(|it| &self.classes[it])
            .filter(|it| !it.is_users)?;
        class.order.iter().find_map(|it| match &*it.body.name {
            "dict" => Some(Container::Dict),
            "set" => Some(Container::Set),
            "LongTuple" => Some(Container::Tuple),
            _ => None,
        })
    }

    /// The form of what an operation gives for a value of some form, unless it never gives any.
    fn probe(
        &mut self,
        form: &Form,
        operation: impl FnOnce(&mut Self, Value) -> Eval,
    ) -> Eval<Option<Form>> {
        let (_, found, diagnostics) =
            self.build(Context::new("", &form.slots(), self.cx.at), |this| {
                let slots = this.f().params().to_vec();
                let value = this.unflatten(form, &mut slots.as_slice());
                operation(this, value).map(|result| this.form(&result))
            });
        match diagnostics.iter().any(Diagnostic::is_error) {
            true => {
                self.diagnostics.extend(diagnostics);
                Err(Stop::Reported)
            }
            false => Ok(found),
        }
    }

    /// Call it right after `inferred` has failed.
    pub(super) fn why_not_inferred(&mut self, form: &Form) -> String {
        match self.boundary.unexported.take() {
            Some(class) if self.classes[&class].is_users => export_it(&class),
            Some(class) => format!(
                "turn the `{}` into a list, a dict or a set",
                class.body.name
            ),
            None if let Some(array) = common_array(form) => {
                format!("declare the return type, such as `{array}`, to have the others converted")
            }
            None if form.object().is_some() => {
                "what it holds must be of one type that a signature can name".to_owned()
            }
            None => "every path must return a value of one type that a signature can name, or None"
                .to_owned(),
        }
    }

    /// If a result is an iterator, makes it a generator, and gives its type. A declared type may be
    /// that of its items.
    pub(super) fn generator_result(
        &mut self,
        value: &mut Value,
        declared: Option<&Type>,
        export: &Export,
    ) -> Eval<Option<Type>> {
        if matches!(
            value,
            Value::Compound(
                Tag::Counted { .. } | Tag::Nested | Tag::Stepped | Tag::Generator,
                _
            )
        ) {
            *value = self.call_prelude(ITERATORS, "iter", std::slice::from_ref(value))?;
        }
        let Value::Object(
            object @ Object {
                sort: Sort::Generator(_),
                ..
            },
            _,
        ) = &*value
        else {
            return Ok(None);
        };
        let item = match declared {
            Some(Type::Class(class, item)) if class.kind == ClassKind::Generator => item[0].clone(),
            Some(item) => item.clone(),
            None => {
                let next = |this: &mut Self, it| this.call_prelude(BOUNDARY, "advance", &[it]);
                let form = self
                    .probe(&self.form(value), next)?
                    .unwrap_or(Form::Static(Static::None));
                let Some(item) = self.inferred(&form) else {
                    let error = self.fault(format!(
                        "`{}` yields `{form}`, which an export cannot",
                        export.title()
                    ));
                    let help = self.why_not_inferred(&form);
                    return self.stop(error.label(export.defined, "defined here").help(help));
                };
                item
            }
        };
        let earlier = export.overloads.len();
        let suffix = if earlier > 0 {
            format!("_{earlier}")
        } else {
            String::new()
        };
        let class = Arc::new(Class::new(
            &(export.symbol.replace('.', "_") + &suffix),
            ClassKind::Generator,
        ));
        self.boundary
            .generators
            .insert(class.clone(), object.clone());
        Ok(Some(Type::Class(class, vec![item])))
    }
}
