//! What the names in signatures stand for.

use std::sync::Arc;

use indexmap::IndexMap;

use super::classes::Defined;
use super::crossing::BOUNDARY;
use super::heap::{Object, Place, Sort};
use super::modules::{ModuleId, Seen};
use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::diagnostics::{Diagnostic, Span};
use crate::manifest::{self, Names, Signature};
use crate::types::{Class, ClassKind, Layout, Literal, Structure, Type};

/// No type that crosses the boundary is nested deeper, unless it holds itself.
pub const DEEPEST: usize = 16;

#[derive(Default)]
pub struct Boundary {
    /// The exported classes, and the others that have been met.
    pub classes: IndexMap<Arc<Class>, Defined>,
    pub generators: IndexMap<Arc<Class>, Object>,
    pub depth: usize,
    /// The last class that had no type.
    pub unexported: Option<Defined>,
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
    pub(super) fn crossing_class(&mut self, class: &Defined) -> Option<Arc<Class>> {
        if let Some((known, _)) = self.boundary.classes.iter().find(|(_, it)| *it == class) {
            return Some(known.clone());
        }
        let described = Arc::new(self.value_class(class)?);
        self.boundary
            .classes
            .insert(described.clone(), class.clone());
        Some(described)
    }
}

pub fn export_it(class: &Defined) -> String {
    let name = &class.body.name;
    format!("export it, with `{name} = {{ kind = \"class\", signature = ... }}`")
}
