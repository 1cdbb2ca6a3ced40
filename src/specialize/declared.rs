//! The types of signatures: what their names stand for, and what a result's form implies.

use std::sync::Arc;

use indexmap::IndexMap;

use super::classes::Defined;
use super::crossing::BOUNDARY;
use super::form::Form;
use super::generators::ITERATORS;
use super::heap::{Object, Place, Sort};
use super::modules::{ModuleId, Seen};
use super::value::{Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Span};
use crate::interface::Export;
use crate::manifest::{self, Names, Signature};
use crate::types::{
    ArrayType, Class, ClassKind, Container, Dtype, Layout, Literal, Scalar, Structure, Type,
};

/// No type that crosses the boundary is nested deeper, unless it holds itself.
const DEEPEST: usize = 16;

#[derive(Default)]
pub struct Boundary {
    /// The exported classes, and the others that have been met.
    pub classes: IndexMap<Arc<Class>, Defined>,
    generators: IndexMap<Arc<Class>, Object>,
    depth: usize,
    /// The last class that had no type.
    unexported: Option<Defined>,
}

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

impl Specializer<'_> {
    pub(super) fn definition_of(&self, class: &Arc<Class>) -> Defined {
        self.boundary.classes[class].clone()
    }

    /// All objects that have handles of one class are alike.
    pub(super) fn handle_object(&mut self, class: &Arc<Class>) -> Object {
        if let Some(generator) = self.boundary.generators.get(class) {
            return generator.clone();
        }
        let defined = self.definition_of(class);
        Object {
            ty: self.heap.at(Place::Handles(defined.clone())),
            sort: Sort::Instance(defined),
        }
    }

    pub(super) fn resolved_signatures(
        &mut self,
        listed: &[Signature],
        home: ModuleId,
    ) -> Eval<Vec<Signature>> {
        let resolved = |signature: &Signature| {
            let mut resolve = |ty| self.resolved(ty, &signature.names, home);
            let params: Vec<_> = signature
                .params
                .iter()
                .map(&mut resolve)
                .collect::<Eval<_>>()?;
            let result = signature.result.as_ref().map(resolve).transpose()?;
            let inner = result.iter().flat_map(Type::parts).chain(&params);
            if inner.flat_map(Type::walk).any(Type::is_generator) {
                let error = Diagnostic::error("an iterator can only be the whole of a result");
                return self.stop(error.at(signature.span).help("pass a list or an array"));
            }
            Ok(Signature {
                params,
                result,
                ..signature.clone()
            })
        };
        listed.iter().map(resolved).collect()
    }

    fn resolved(&mut self, ty: &Type, names: &Names, home: ModuleId) -> Eval<Type> {
        match ty {
            Type::Class(class, fields)
                if let Some((name, span)) = names.iter().find(|it| it.0 == class.name) =>
            {
                let fields = fields.iter().map(|it| self.resolved(it, names, home));
                let fields = fields.collect::<Eval<_>>()?;
                self.named_type(name, fields, *span, home)
            }
            Type::Records(structure, bytes)
                if let Some((name, span)) = names
                    .iter()
                    .find(|it| structure.name.as_ref() == Some(&it.0)) =>
            {
                match self.named_type(name, Vec::new(), *span, home)? {
                    Type::Records(structure, _) => Ok(Type::Records(structure, bytes.clone())),
                    _ => {
                        let error =
                            Diagnostic::error(format!("`{name}` is not a structured dtype"));
                        self.stop(error.at(*span).help(format!("write `list[{name}]`")))
                    }
                }
            }
            _ => ty.try_map(|part| self.resolved(part, names, home)),
        }
    }

    /// `given` has the types of a class's fields, unless its annotations are to give them.
    fn named_type(
        &mut self,
        name: &str,
        given: Vec<Type>,
        span: Span,
        home: ModuleId,
    ) -> Eval<Type> {
        let class = match (
            self.lookup(home, name, Seen::Inside)?,
            self.exported_class(name),
        ) {
            (Some(Value::Static(Static::Defined(class))), _) | (_, Some((_, class))) => class,
            (Some(dtype), _)
                if given.is_empty()
                    && self.is_of_class(&self.form(&dtype), &["StructuredDtype"]) =>
            {
                let (name, (structure, _)) = (Some(name.to_owned()), self.structure_of(&dtype)?);
                return Ok(Type::records(Structure { name, ..structure }, 0, Layout::C));
            }
            (Some(other), _) => {
                let error = Diagnostic::error(format!(
                    "`{name}` is `{}`, not a type",
                    self.describe(&other)
                ));
                return self.stop(error.at(span));
            }
            (None, _) => {
                let defined = self.modules[home].binders.keys().map(|name| &**name);
                return self.stop(manifest::unknown_type(name, span, defined));
            }
        };
        let Some(described) = self.crossing_class(&class) else {
            let error =
                Diagnostic::error(format!("instances of `{name}` cannot cross the boundary"));
            return self.stop(error.at(span).help(export_it(&class)));
        };
        match (given.len(), described.fields().count()) {
            (0, _) => {}
            (types, fields) if types == fields => return Ok(Type::Class(described, given)),
            (types, fields) => {
                let message = format!("`{name}` has {fields} fields, but this gives {types} types");
                return self.stop(Diagnostic::error(message).at(span));
            }
        }
        if self.boundary.depth > DEEPEST {
            let error = Diagnostic::error(format!("`{name}` holds itself, so it cannot be copied"));
            return self.stop(error.at(span).help(export_it(&class)));
        }
        self.boundary.depth += 1;
        let fields: Eval<_> = described
            .fields()
            .map(|field| self.annotated(&class, field, span))
            .collect();
        self.boundary.depth -= 1;
        Ok(Type::Class(described, fields?))
    }

    /// The annotation of a field, and the module that it is in.
    fn annotation(&self, class: &Defined, field: &str) -> Option<(Span, ModuleId)> {
        self.classes[class].order.iter().find_map(|owner| {
            let (_, span) = owner
                .annotations
                .iter()
                .find(|(name, _)| &**name == field)?;
            Some((*span, self.classes[owner].module))
        })
    }

    fn annotated(&mut self, class: &Defined, field: &str, used: Span) -> Eval<Type> {
        let name = &class.body.name;
        let Some((span, home)) = self.annotation(class, field) else {
            let error = Diagnostic::error(format!("the field `{field}` of `{name}` has no type"));
            return self.stop(
                error
                    .at(used)
                    .help(format!("give the types of its fields, as in `{name}[f8, i8[:]]`, or define it with `typing.NamedTuple` and annotate them")),
            );
        };
        match manifest::annotation(self.sources.snippet(span), span) {
            Ok((ty, names)) => self.resolved(&ty, &names, home),
            Err(error) => self.stop(error.label(used, format!("so `{name}` has no type"))),
        }
    }

    /// Describes a NamedTuple, a dataclass or an enum.
    pub(super) fn value_class(&mut self, class: &Defined) -> Option<Class> {
        let module = self.classes[class].module;
        let found = self
            .call_prelude(
                BOUNDARY,
                "described",
                &[Value::Static(Static::Defined(class.clone()))],
            )
            .ok()?;
        let [kind, names, values] = found.as_sequence()? else {
            return None;
        };
        let kind = match &**kind.as_str()? {
            "NamedTuple" => ClassKind::NamedTuple,
            kind @ ("Enum" | "IntEnum") => ClassKind::Enum {
                is_int: kind == "IntEnum",
            },
            kind => ClassKind::Dataclass {
                frozen: kind == "frozen dataclass",
            },
        };
        let names = Vec::from_iter(names.parts().filter_map(Value::as_str));
        let is_absent =
            |it: &Value| matches!(it, Value::Static(Static::Ellipsis | Static::NotImplemented));
        let values = Vec::from_iter(
            values
                .parts()
                .map(|it| (!is_absent(it)).then(|| self.literal(it))),
        );
        let mut annotations = names.iter().filter_map(|name| self.annotation(class, name));
        Some(Class {
            name: class.body.name.to_string(),
            home: self.modules.import_name(module),
            kind,
            doc: class.body.doc.clone(),
            parts: names.iter().map(ToString::to_string).zip(values).collect(),
            has_signatures: annotations
                .any(|(span, _)| manifest::is_signature(self.sources.snippet(span))),
        })
    }

    pub(super) fn member_literal(&mut self, value: &Value) -> Option<Literal> {
        let form = self.form(value);
        let (class, _) = self
            .boundary
            .classes
            .iter()
            .find(|(_, it)| Some(*it) == form.class())?;
        let class = matches!(class.kind, ClassKind::Enum { .. }).then(|| class.clone())?;
        let position = self
            .call_prelude(BOUNDARY, "position_of", std::slice::from_ref(value))
            .ok()?;
        let (name, _) = class.parts.get(self.known_integer(&position)? as usize)?;
        Some(Literal::Member(class.name.clone(), name.clone()))
    }

    /// None for a plain class that is not exported.
    fn crossing_class(&mut self, class: &Defined) -> Option<Arc<Class>> {
        if let Some((known, _)) = self.boundary.classes.iter().find(|(_, it)| *it == class) {
            return Some(known.clone());
        }
        let described = Arc::new(self.value_class(class)?);
        self.boundary
            .classes
            .insert(described.clone(), class.clone());
        Some(described)
    }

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
            .map(|name| self.attribute(instance, &name.into()))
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

fn export_it(class: &Defined) -> String {
    let name = &class.body.name;
    format!("export it, with `{name} = {{ kind = \"class\", signature = ... }}`")
}
