//! The attributes of classes and their instances.
//!
//! An attribute of a class is bound to an instance if it is a function. A record with `__get__`, and
//! perhaps `__set__`, is a descriptor: the prelude makes properties and class methods of those.

use super::classes::Defined;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer, Stop};
use crate::hir::Name;
use crate::ir::Structured;
use crate::types::Exception;

pub fn is_private(name: &str) -> bool {
    name.starts_with('_') && !name.ends_with("__")
}

impl Specializer<'_> {
    /// An attribute that was found in a class, as an instance or the class itself shows it.
    fn bound(&mut self, attribute: Value, instance: Option<&Value>, class: &Defined) -> Eval {
        let class = Value::Static(Static::Defined(class.clone()));
        match (&attribute, instance) {
            (Value::Compound(Tag::Function(_), _), Some(instance)) => {
                Ok(Value::compound(Tag::Method, [attribute, instance.clone()]))
            }
            (Value::Compound(Tag::Record(_), _), _)
                if let Some(get) = attribute.field("__get__") =>
            {
                self.call(get, &[instance.cloned().unwrap_or(Value::NONE), class], &[])
            }
            _ => Ok(attribute),
        }
    }

    /// A method of a value's class, bound to the value.
    pub(super) fn special_method(&mut self, value: &Value, name: &str) -> Eval<Option<Value>> {
        let Some(class) = self.class_with_methods(value)? else {
            return Ok(None);
        };
        let Some(found) = self.inherited(&class, 0, name) else {
            return Ok(None);
        };
        let instance = self.realised(value.clone())?;
        self.bound(found, Some(&instance), &class).map(Some)
    }

    pub(super) fn class_attribute(&mut self, class: &Defined, name: &str) -> Eval<Option<Value>> {
        match (name, self.inherited(class, 0, name)) {
            (_, Some(found)) => self.bound(found, None, class).map(Some),
            ("__name__" | "__qualname__", _) => Ok(Some(Value::str(&class.body.name))),
            _ => Ok(None),
        }
    }

    /// `super(class, instance).name`.
    pub(super) fn attribute_after(
        &mut self,
        after: &Defined,
        of: &Value,
        name: &str,
    ) -> Eval<Option<Value>> {
        let (class, instance) = match of {
            Value::Static(Static::Defined(class)) => (Some(class.clone()), None),
            _ => (self.class_with_methods(of)?, Some(of)),
        };
        let position =
            |class: &Defined| self.classes[class].order.iter().position(|it| it == after);
        let Some((skipped, class)) = class.and_then(|class| Some((position(&class)? + 1, class)))
        else {
            return self.refuse(format!(
                "`{}` is not a `{}`",
                self.describe(of),
                after.body.name
            ));
        };
        match (self.inherited(&class, skipped, name), name) {
            (Some(found), "__init_subclass__") => {
                Ok(Some(Value::compound(Tag::Method, [found, of.clone()])))
            }
            (Some(found), _) => self.bound(found, instance, &class).map(Some),
            (None, "__init__" | "__init_subclass__") => {
                self.prelude_value("protocols", "nothing").map(Some)
            }
            (None, _) => Ok(None),
        }
    }

    /// Whether the running code may not see how an instance of the prelude's is made.
    fn is_sealed(&self, class: &Defined) -> bool {
        !self.in_prelude() && !self.classes[class].is_users
    }

    /// None if no instance of its type has it. Where only this one lacks it, `absent` runs.
    pub(super) fn instance_attribute(
        &mut self,
        instance: &Value,
        name: &Name,
        absent: &mut dyn FnMut(&mut Self) -> Eval,
    ) -> Eval<Option<Value>> {
        let class = self.class_with_methods(instance)?;
        let Some(class) = class.filter(|class| !(self.is_sealed(class) && is_private(name))) else {
            return Ok(None);
        };
        let instance = &self.realised(instance.clone())?;
        let shared = self.inherited(&class, 0, name);
        let own = match self.first_row(instance) {
            _ if shared
                .as_ref()
                .is_some_and(|it| it.field("__set__").is_some()) =>
            {
                None
            }
            Some(row) if self.heap.form(row.ty, name).is_some() => {
                Some(self.read_field(row, name)?)
            }
            _ => instance.field(name).cloned(),
        };
        let mut fallback = |this: &mut Self| match shared.clone() {
            Some(shared) => this.bound(shared, Some(instance), &class),
            None => absent(this),
        };
        let Some(own) = own else {
            return match (&**name, &shared) {
                ("__class__", _) => Ok(instance.class_of_instance()),
                (_, None) => match self.special_method(instance, "__getattr__")? {
                    Some(get) if !name.starts_with('_') => {
                        self.call(&get, &[Value::str(name)], &[]).map(Some)
                    }
                    _ => self.wrapped_attribute(instance, name),
                },
                _ => fallback(self).map(Some),
            };
        };
        let unbound = Value::Static(Static::Unbound);
        let is_unbound = self.identical(&own, &unbound)?;
        let found = self.branch(is_unbound, |this, is_unbound| match is_unbound {
            true => fallback(this),
            false => Ok(this.narrow(&own)),
        });
        found.map(Some)
    }

    pub(super) fn lacks(&mut self, instance: &Value, name: &str) -> Stop {
        let message = format!(
            "'{}' object has no attribute '{name}'",
            self.describe(instance)
        );
        self.raise(Exception::AttributeError, &message)
    }

    /// The names that a misspelt attribute may stand for.
    pub(super) fn attribute_names(&mut self, value: &Value) -> Eval<Vec<Name>> {
        let class = match value {
            Value::Static(Static::Defined(class)) => Some(class.clone()),
            _ => self.class_with_methods(value)?,
        };
        let mut names = match value {
            Value::Object(object, _) => self.heap.names(object.ty),
            Value::Compound(Tag::Instance(_, names), _) => names.to_vec(),
            _ => Vec::new(),
        };
        for owner in class.iter().flat_map(|class| &self.classes[class].order) {
            names.extend(self.classes[owner].attributes.keys().cloned());
        }
        names.retain(|name| !name.starts_with('_'));
        Ok(names)
    }

    /// False if the attribute cannot be assigned. The prelude goes past descriptors with `directly`.
    pub(super) fn set_member(
        &mut self,
        target: &Value,
        name: &Name,
        value: Value,
        directly: bool,
    ) -> Eval<bool> {
        if let Value::Static(Static::Defined(class)) = target {
            let is_allowed = self.in_prelude() && directly;
            return (is_allowed.then(|| self.set_class_attribute(class, name.clone(), &value)))
                .transpose()
                .map(|done| done.is_some());
        }
        let Some(class) = self.class_with_methods(target)? else {
            return Ok(false);
        };
        if let Some(refuse) = self.inherited(&class, 0, "_frozen_").filter(|_| !directly) {
            return self
                .call(&refuse, &[target.clone(), Value::str(name)], &[])
                .map(|_| true);
        }
        let shared = self.inherited(&class, 0, name).filter(|_| !directly);
        if let Some(set) = shared.as_ref().and_then(|shared| shared.field("__set__")) {
            return self.call(set, &[target.clone(), value], &[]).map(|_| true);
        }
        if !directly && let Some(set) = self.special_method(target, "__setattr__")? {
            return self
                .call(&set, &[Value::str(name), value], &[])
                .map(|_| true);
        }
        let Some(row) = self.first_row(target).filter(|_| !self.is_sealed(&class)) else {
            return Ok(false);
        };
        let is_initializing = self.cx.frames.first().is_some_and(|frame| {
            ["__init__", "__post_init__"].contains(&&*frame.code.name)
                && self.f().params().contains(&row.object)
        });
        if self.classes[&class].is_users && !is_initializing && !directly {
            self.note_change(row);
        }
        self.write_field(row, name, value).map(|()| true)
    }

    /// `a is b`, for two values of which one is an object or a list.
    pub(super) fn same_object(&mut self, a: &Value, b: &Value) -> Eval<crate::ir::Value> {
        let sort = |value| self.form(value).object().map(|object| object.sort);
        if sort(a) != sort(b) {
            return Ok(self.b().boolean(false));
        }
        let both = [self.realised(a.clone())?, self.realised(b.clone())?];
        let objects = Value::tuple(both).leaves();
        Ok(self
            .b()
            .pure(crate::ir::Op::Same, &objects, crate::ir::Ty::BOOL))
    }
}
