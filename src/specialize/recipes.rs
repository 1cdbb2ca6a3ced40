//! Objects of a running Python that compiled code makes again for itself.
//!
//! A *recipe* says how, in terms of the prelude. That of a function which Numba has wrapped is
//! `njit(nogil=True)(function)`, and that of a named tuple is a call of its class. So all that is known
//! of Numba's objects is in `python/pycc/_live`.

use std::path::PathBuf;
use std::rc::Rc;

use indexmap::IndexMap;

use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::hir::Name;
use crate::live::{self, Foreign, Handle, Object, Question};

impl Specializer<'_> {
    /// A function that has captured itself holds a foreign object in its place.
    pub(super) fn foreign_callee(&mut self, object: &Foreign) -> Eval {
        match self.made(object.handle)? {
            Some(Value::Static(Static::Foreign(_))) | None => self.refuse_foreign(object),
            Some(callee) => Ok(callee),
        }
    }

    /// Nothing for an object that has no recipe, or that is being made.
    pub(super) fn made(&mut self, handle: Handle) -> Eval<Option<Value>> {
        if !self.imported().made.contains_key(&handle) {
            let Some(recipe) = self.ask(Question::Recipe(handle))? else {
                return Ok(None);
            };
            self.imported().made.insert(handle, None);
            let stored = self.made_at_load_time(|this| this.value_of(&recipe));
            self.imported().made.remove(&handle);
            self.imported().made.insert(handle, Some(Rc::new(stored?)));
        }
        let stored = self.imported().made[&handle].clone();
        Ok(stored.map(|it| self.load_global(&it)))
    }

    pub(super) fn as_written(&mut self, global: Option<&(PathBuf, String)>) -> Eval<Option<Value>> {
        let Some((path, name)) = global else {
            return Ok(None);
        };
        let module = self.module_at(path)?;
        match self.compiles(module, name) {
            true => self.evaluate_global(module, name, true),
            false => Ok(None),
        }
    }

    pub(super) fn imported_call(
        &mut self,
        callee: &Object,
        args: &[Object],
        keywords: &IndexMap<String, Object>,
    ) -> Eval {
        let (callee, args) = (self.value_of(callee)?, self.values_of(args)?);
        let keywords = self.named_values(keywords)?;
        self.call(&callee, &args, &keywords)
    }

    pub(super) fn imported_class(&mut self, live: &live::Class) -> Eval {
        let (module, bases) = (self.module_at(&live.path)?, self.values_of(&live.bases)?);
        // Unlike the place that needs it, these are the same in every round.
        let (span, key) = (self.imported().source, format!("{:?}", live.itself));
        let class = self.synthetic_class(span, live.name.as_str().into(), vec![key.into()]);
        let named = Vec::from_iter(bases.iter().map(|it| self.describe(it)));
        self.build_class(&class, module, &bases, &named, |this| {
            // Its methods may have captured it.
            let stored = this.store_global(&Value::Static(Static::Defined(class.clone())));
            this.imported()
                .made
                .insert(live.itself, Some(stored.into()));
            this.named_values(&live.attributes)
        })
    }

    fn named_values(&mut self, objects: &IndexMap<String, Object>) -> Eval<Vec<(Name, Value)>> {
        let value = |(position, (name, object)): (_, (&String, _))| {
            let value = self.at_position(position, |this| this.value_of(object))?;
            Ok((name.as_str().into(), value))
        };
        objects.iter().enumerate().map(value).collect()
    }
}
