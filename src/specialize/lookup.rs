//! Finding the statement, the import or the builtin that a global name stands for.

use std::rc::Rc;

use super::changes::is_changeable;
use super::modules::{LIBRARIES, ModuleId, Seen};
use super::value::{Class, Static, Value};
use super::{Eval, Specializer};
use crate::hir::Name;
use crate::types::{Exception, Scalar};

/// Python's other builtins, apart from exceptions, for telling them from misspelt names.
const UNSUPPORTED_BUILTINS: &str = "__import__ aiter anext breakpoint bytearray compile delattr \
    dir eval exec exit globals help id input locals memoryview open quit vars";

fn builtin_class(name: &str) -> Option<Class> {
    Some(match name {
        "bool" => Class::Scalar(Scalar::BOOL),
        "int" => Class::Scalar(Scalar::INT),
        "float" => Class::Scalar(Scalar::FLOAT),
        "complex" => Class::Scalar(Scalar::COMPLEX),
        "range" => Class::Range,
        "slice" => Class::Slice,
        "tuple" => Class::Tuple,
        "list" => Class::List,
        "str" => Class::Str,
        "bytes" => Class::Bytes,
        _ => Class::Exception(Exception::named(name).filter(|it| it.module() == "builtins")?),
    })
}

impl Specializer<'_> {
    /// A name that is not local to the running function.
    pub(super) fn global(&mut self, name: &Name) -> Eval {
        let module = self.frame().module;
        self.remembered(module, name, |this| this.find_global(module, name))
    }

    /// Constants are valid everywhere in a function, so it looks each one up once.
    pub(super) fn remembered(
        &mut self,
        module: ModuleId,
        name: &Name,
        find: impl FnOnce(&mut Self) -> Eval,
    ) -> Eval {
        let key = (module, name.clone());
        if let Some(value) = self.cx.constants.get(&key) {
            return Ok(value.clone());
        }
        let value = find(self)?;
        if self.modules[module].is_prelude() && self.is_constant(&value) {
            self.cx.constants.insert(key, value.clone());
        }
        Ok(value)
    }

    fn find_global(&mut self, module: ModuleId, name: &Name) -> Eval {
        if let Some(value) = self.lookup(module, name, Seen::Inside)? {
            return Ok(value);
        }
        let builtins = self.prelude_module("builtins")?;
        match (&**name, self.builtin(name)?) {
            (_, Some(value)) => Ok(value),
            ("NotImplemented", _) => Ok(Value::Static(Static::NotImplemented)),
            ("__name__", _) => Ok(Value::str(&self.modules.import_name(module))),
            ("Ellipsis", _) => Ok(Value::Static(Static::Ellipsis)),
            _ if UNSUPPORTED_BUILTINS
                .split(' ')
                .any(|builtin| builtin == &**name) =>
            {
                let mut error = self.fault(format!("the builtin `{name}` is not supported"));
                error.help = self.advice(name).map(|it| it.to_string());
                self.stop(error)
            }
            _ => {
                let mut known = self.public_names(builtins)?.to_vec();
                known.extend(self.modules[module].binders.keys().cloned());
                known.extend(self.frame().code.locals.values().cloned());
                let error = self.fault(match name.ends_with("Error") {
                    true => format!("the exception `{name}` is not defined, or is not supported"),
                    false => format!("`{name}` is not defined"),
                });
                self.stop(match &**name {
                    "np" => error.help("add `import numpy as np`"),
                    name if LIBRARIES.contains(&name) => error.help(format!("add `import {name}`")),
                    _ => error.suggest(name, known.iter().map(|name| &**name)),
                })
            }
        }
    }

    pub(super) fn builtin(&mut self, name: &str) -> Eval<Option<Value>> {
        if let Some(class) = builtin_class(name) {
            return Ok(Some(Value::Static(Static::Class(class))));
        }
        let builtins = self.prelude_module("builtins")?;
        self.lookup(builtins, name, Seen::Outside)
    }

    /// `module.name`.
    pub(super) fn member(&mut self, module: ModuleId, name: &Name) -> Eval {
        if self.modules[module].is_intrinsics() {
            return Ok(Value::Static(match Exception::named(name) {
                Some(class) => Static::Class(Class::Exception(class)),
                None => Static::Intrinsic(name.clone()),
            }));
        }
        let is_library = self.modules[module].is_prelude();
        let seen = if is_library && !self.in_prelude() {
            Seen::Outside
        } else {
            Seen::Inside
        };
        if let Some(value) = self.lookup(module, name, seen)? {
            return Ok(value);
        }
        if let Some(submodule) = self.submodule(module, name)? {
            return Ok(Value::Static(Static::Module(submodule)));
        }
        let owner = self.modules[module].name();
        if is_library && let Some(value) = self.unlisted_member(&owner, name)? {
            return Ok(value);
        }
        let error = self.fault(match is_library {
            true => format!("`{owner}.{name}` is not supported"),
            false => format!("the module `{owner}` does not define `{name}`"),
        });
        if (&*owner, &**name) == ("scipy", "constants") {
            return self.stop(self.offering_constants(error));
        }
        let known = self.public_names(module)?;
        let error = match is_library {
            true => self.with_alternative(error, [&owner, name], &known),
            false => error.suggest(name, known.iter().map(|name| &**name)),
        };
        self.stop(error)
    }

    /// The module's `__all__`.
    fn listed_names(&mut self, module: ModuleId) -> Eval<Option<Rc<[Name]>>> {
        if let Some(names) = self.globals.listed.get(&module) {
            return Ok(Some(names.clone()));
        }
        let Some(&position) = self.modules[module]
            .binders
            .get("__all__")
            .and_then(|all| all.last())
        else {
            return Ok(None);
        };
        let all = self.bound_by((module, position), "__all__")?;
        let items = all.as_sequence().unwrap_or_default().iter();
        let names: Rc<[Name]> = items.filter_map(Value::as_str).cloned().collect();
        self.globals.listed.insert(module, names.clone());
        Ok(Some(names))
    }

    /// What `from module import *` binds.
    pub(super) fn public_names(&mut self, module: ModuleId) -> Eval<Rc<[Name]>> {
        if let Some(names) = self.globals.public.get(&module) {
            return Ok(names.clone());
        }
        // This ends a cycle of star imports.
        self.globals.public.insert(module, Rc::new([]));
        let (hir, is_prelude) = (
            self.modules[module].hir.clone(),
            self.modules[module].is_prelude(),
        );
        let listed = self.listed_names(module)?;
        let mut names: Vec<Name> = match &listed {
            Some(names) => names.to_vec(),
            None if is_prelude => Vec::new(),
            None => self.modules[module]
                .binders
                .keys()
                .filter(|name| !name.starts_with(['_', '*']))
                .cloned()
                .collect(),
        };
        let stars = hir
            .statements
            .iter()
            .filter(|statement| statement.usage.binds.contains("*"))
            .filter_map(|statement| statement.import.as_ref());
        for path in stars.filter(|_| is_prelude || listed.is_none()) {
            let source = self.import(module, path)?;
            names.extend_from_slice(&self.public_names(source)?);
        }
        let names: Rc<[Name]> = names.into();
        self.globals.public.insert(module, names.clone());
        Ok(names)
    }

    pub(super) fn lookup(
        &mut self,
        module: ModuleId,
        name: &str,
        seen: Seen,
    ) -> Eval<Option<Value>> {
        let is_prelude = self.modules[module].is_prelude();
        let is_listed = |names: Rc<[Name]>| names.iter().any(|public| &**public == name);
        let is_visible = match seen {
            Seen::Inside => true,
            Seen::Outside if is_prelude => self.listed_names(module)?.is_some_and(is_listed),
            Seen::Outside => is_listed(self.public_names(module)?),
        };
        match (is_prelude, is_visible) {
            // The prelude shows what its star imports do, whatever `__all__` lists.
            (true, _) => self.evaluate_global(module, name, is_visible),
            (false, true) => self.users_global(module, name),
            (false, false) => Ok(None),
        }
    }

    /// Works a global out from the source. Unless it `is_visible`, only a star import can give it.
    pub(super) fn evaluate_global(
        &mut self,
        module: ModuleId,
        name: &str,
        is_visible: bool,
    ) -> Eval<Option<Value>> {
        let hir = self.modules[module].hir.clone();
        let horizon = self.globals.horizon().filter(|running| running.0 == module);
        let end = horizon.map_or(hir.statements.len(), |running| running.1);
        let before = |name| {
            let binders = self.modules[module].binders.get(name).into_iter().flatten();
            binders
                .copied()
                .filter(|&position| position < end)
                .collect::<Vec<_>>()
        };
        let (last, stars) = (before(name).pop().filter(|_| is_visible), before("*"));
        for position in stars
            .into_iter()
            .rev()
            .take_while(|&star| Some(star) > last)
        {
            let path = hir.statements[position]
                .import
                .as_ref()
                .expect("it binds `*`");
            if !self.modules.may_export(module, path, name) {
                continue;
            }
            let source = self.import(module, path)?;
            if let Some(value) = self.lookup(source, name, Seen::Outside)? {
                return Ok(Some(value));
            }
        }
        let Some(position) = last else {
            return Ok(None);
        };
        if let Some(&change) = hir.rebound_by_functions.get(name) {
            let error = self.fault(format!(
                "the global `{name}` is changed by a function, but globals are read at build time"
            ));
            return self.stop(
                error
                    .label(change, "changed here")
                    .help("pass it as an argument"),
            );
        }
        let value = self.bound_by((module, position), name)?;
        if is_changeable(&value) {
            self.apply_changes(
                (module, position),
                name,
                end,
                value.holds(&|part| part.is_instance() || part.class_of_instance().is_some()),
            )?;
        }
        let value = self.usable(value, &format!("`{name}`"))?;
        self.defined(value, Exception::NameError, || {
            format!("name '{name}' is not defined")
        })
        .map(Some)
    }
}
