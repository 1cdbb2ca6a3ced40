//! Defining classes, and calling them.
//!
//! An instance is an object, unless the prelude makes it an *immutable* one: a compound of its
//! fields, which is passed by value as a tuple is.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::call::Keywords;
use super::generators::ITERATORS;
use super::globals::{Statement, Stored};
use super::heap::{Object, Place, Sort};
use super::lists::LISTS;
use super::modules::ModuleId;
use super::value::{Callee, Class, Mark, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{self, Expr, Name};
use crate::types::{ErrorClass, OwnError, Scalar};

/// Special methods that would have to run where compiled code calls nothing.
const UNSUPPORTED: [&str; 5] = [
    "__del__",
    "__delattr__",
    "__getattr__",
    "__getattribute__",
    "__setattr__",
];

/// The attribute of an exception that holds the arguments with which its class was called.
const GIVEN: &str = "_error_given_";

/// A class that a `class` statement defines.
#[derive(Clone)]
pub struct Defined(pub Rc<hir::Class>);

impl Deref for Defined {
    type Target = hir::Class;
    fn deref(&self) -> &hir::Class {
        &self.0
    }
}

impl PartialEq for Defined {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Defined {}

impl Hash for Defined {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.body.span.hash(state);
    }
}

pub struct Definition {
    pub is_users: bool,
    pub module: ModuleId,
    /// The class and its ancestors, in the order in which attributes are looked for.
    pub order: Vec<Defined>,
    pub attributes: IndexMap<Name, Rc<Stored>>,
    /// What it is to handlers, if it is an exception.
    pub error: Option<ErrorClass>,
    /// The statement of a module that defines it.
    statement: Option<Statement>,
}

pub type Classes = FxHashMap<Defined, Definition>;

/// Python's C3 order of the classes in these orders, if there is one.
fn merged(mut orders: Vec<&[Defined]>) -> Option<Vec<Defined>> {
    let mut merged = Vec::new();
    loop {
        orders.retain(|order| !order.is_empty());
        if orders.is_empty() {
            return Some(merged);
        }
        let mut heads = orders.iter().map(|order| &order[0]);
        let next = heads.find(|head| orders.iter().all(|order| !order[1..].contains(head)))?;
        for order in &mut orders {
            *order = order
                .strip_prefix(std::slice::from_ref(next))
                .unwrap_or(order);
        }
        merged.push(next.clone());
    }
}

impl Specializer<'_> {
    pub(super) fn define_class(&mut self, code: &Rc<hir::Class>, bases: &[Expr]) -> Eval {
        let (class, module) = (Defined(code.clone()), self.frame().module);
        let values: Vec<_> = bases.iter().map(|it| self.expr(it)).collect::<Eval<_>>()?;
        let named = Vec::from_iter(
            bases
                .iter()
                .map(|it| self.sources.snippet(it.span).to_owned()),
        );
        self.build_class(&class, module, &values, &named, |this| {
            this.class_body(&class)
        })
    }

    /// `named` has what messages call each of the bases.
    pub(super) fn build_class(
        &mut self,
        class: &Defined,
        module: ModuleId,
        bases: &[Value],
        named: &[String],
        attributes: impl FnOnce(&mut Self) -> Eval<Vec<(Name, Value)>>,
    ) -> Eval {
        let mut parents = Vec::new();
        for (name, base) in named.iter().zip(bases) {
            parents.extend(self.parent(name, base, bases)?);
        }
        self.register_class(class, &parents, module)?;
        let errors = Vec::from_iter(bases.iter().filter_map(|it| self.error_class(it)));
        let error = (!errors.is_empty()).then(|| OwnError {
            module: self.modules.import_name(module),
            name: class.body.name.to_string(),
            bases: errors,
        });
        self.classes.get_mut(class).expect("it is declared").error =
            error.map(|it| ErrorClass::Own(it.into()));
        for (name, value) in attributes(self)? {
            if UNSUPPORTED.contains(&&*name) && self.classes[class].is_users {
                return self.refuse(format!("a class with `{name}` is not supported"));
            }
            self.set_class_attribute(class, name, &value)?;
        }
        let value = Value::Static(Static::Defined(class.clone()));
        if let Some(hook) = self.inherited(class, 1, "__init_subclass__") {
            self.call(&hook, std::slice::from_ref(&value), &[])?;
        }
        Ok(value)
    }

    /// The class that stands for a base, unless another of the bases brings that along.
    fn parent(&mut self, name: &str, base: &Value, bases: &[Value]) -> Eval<Option<Defined>> {
        let parent = match base {
            Value::Static(Static::Class(Class::Exception(_))) => {
                let errors = bases.iter().filter(|it| self.error_class(it).is_some());
                if errors.max_by_key(|it| matches!(it, Value::Static(Static::Defined(_))))
                    != Some(base)
                {
                    return Ok(None);
                }
                self.prelude_value("exceptions", "Error")?
            }
            Value::Static(Static::Class(
                Class::Str | Class::Scalar(Scalar::INT | Scalar::FLOAT),
            )) => self.call_prelude(
                "enum",
                "mixin",
                &[base.clone(), Value::tuple(bases.to_vec())],
            )?,
            _ => base.clone(),
        };
        // Its methods do what happens without them.
        if self.builtin("object")?.as_ref() == Some(&parent) {
            return Ok(None);
        }
        let Value::Static(Static::Defined(parent)) = parent else {
            return self.refuse(format!("a class cannot derive from `{name}`"));
        };
        Ok(Some(parent))
    }

    /// A field may name a class before this round has met it, so those of the last round stay. The
    /// ones that had variables are defined again.
    pub(super) fn renew_classes(&mut self) {
        let mut statements = Vec::new();
        for definition in self.classes.values_mut() {
            let count = definition.attributes.len();
            definition
                .attributes
                .retain(|_, stored| stored.is_constant());
            let has_lost = definition.attributes.len() < count;
            statements.extend(definition.statement.filter(|_| has_lost));
        }
        statements.sort_unstable();
        for statement in statements {
            self.evaluate_statement(statement).ok();
        }
        // Whatever needs them reports their errors.
        self.diagnostics.clear();
    }

    pub(super) fn register_class(
        &mut self,
        class: &Defined,
        parents: &[Defined],
        module: ModuleId,
    ) -> Eval<()> {
        let orders = parents.iter().map(|parent| &self.classes[parent].order[..]);
        let Some(ancestors) = merged(orders.chain([parents]).collect()) else {
            return self.refuse("these base classes have no consistent order");
        };
        let definition = Definition {
            is_users: !self.modules[module].is_prelude(),
            module,
            order: [vec![class.clone()], ancestors].concat(),
            attributes: IndexMap::new(),
            error: None,
            statement: self.globals.horizon(),
        };
        self.classes.insert(class.clone(), definition);
        Ok(())
    }

    /// The names that the body binds, and their values.
    fn class_body(&mut self, class: &Defined) -> Eval<Vec<(Name, Value)>> {
        let (code, own) = (&class.body, Value::Static(Static::Defined(class.clone())));
        let frame = self.frame();
        let mut locals = vec![Value::Static(Static::Unbound); code.locals.len()];
        for capture in &code.captures {
            locals[capture.inner.as_u32() as usize] = match code.locals[capture.inner] == code.name
            {
                true => own.clone(),
                false => frame.local(capture.outer).value.clone(),
            };
        }
        let function = Callee::new(code.clone(), frame.module, Mark::None);
        let values = self.run_for_locals(&function, locals)?;
        let is_own = |local| code.captures.iter().all(|capture| capture.inner != local);
        let bound = code.locals.iter().zip(values);
        let bound = bound
            .filter(|((local, _), it)| is_own(*local) && *it != Value::Static(Static::Unbound));
        Ok((bound.map(|((_, name), value)| (hir::mangled(&code.name, name), value))).collect())
    }

    /// What is not a constant is kept as a global is.
    pub(super) fn set_class_attribute(
        &mut self,
        class: &Defined,
        name: Name,
        value: &Value,
    ) -> Eval<()> {
        if !self.is_constant(value) && self.cx.instance.is_some() {
            let error = self.fault(format!("`{name}` of this class depends on run-time values"));
            return self.stop(error.help("define the class in the module, outside any function"));
        }
        let stored = Rc::new(self.store_global(value));
        let definition = self.classes.get_mut(class).expect("it is being defined");
        definition.attributes.insert(name, stored);
        Ok(())
    }

    /// An attribute of a class or its ancestors, skipping the first few of them.
    pub(super) fn inherited(
        &mut self,
        class: &Defined,
        skipped: usize,
        name: &str,
    ) -> Option<Value> {
        let mut order = self.classes[class].order.iter().skip(skipped);
        let stored = order.find_map(|owner| self.classes[owner].attributes.get(name))?;
        Some(self.load_global(&stored.clone()))
    }

    /// The class that has the methods of an instance or a list.
    pub(super) fn class_with_methods(&mut self, value: &Value) -> Eval<Option<Defined>> {
        let class = match value {
            Value::Object(
                Object {
                    sort: Sort::List, ..
                },
                _,
            )
            | Value::Compound(Tag::List(_), _) => self.prelude_value(LISTS, "List")?,
            Value::Object(
                Object {
                    sort: Sort::Generator(_),
                    ..
                },
                _,
            ) => self.prelude_value(ITERATORS, "generator")?,
            _ => value.class_of_instance().unwrap_or(Value::NONE),
        };
        Ok(match class {
            Value::Static(Static::Defined(class)) => Some(class),
            _ => None,
        })
    }

    pub(super) fn call_class(
        &mut self,
        class: &Defined,
        args: &[Value],
        keywords: &Keywords,
    ) -> Eval {
        let with_first = |first: &Value| [std::slice::from_ref(first), args].concat();
        let (new, init) = (
            self.inherited(class, 0, "__new__"),
            self.inherited(class, 0, "__init__"),
        );
        let missing = self
            .inherited(class, 0, "__abstractmethods__")
            .unwrap_or(Value::NONE);
        if let Some(method) = missing.parts().find_map(Value::as_str) {
            return self.refuse(format!(
                "`{}` is abstract: it lacks `{method}`",
                class.body.name
            ));
        }
        let name = Some(class.body.name.clone());
        let instance = match (&new, &init) {
            (Some(new), _) => {
                let own = Value::Static(Static::Defined(class.clone()));
                self.call_as(name.clone(), new, &with_first(&own), keywords)?
            }
            (_, None) if args.len() + keywords.len() > 0 => {
                return self.refuse(format!("`{}` takes no arguments", class.body.name));
            }
            _ => {
                let assigned = match &init {
                    Some(Value::Compound(Tag::Function(init), _)) => &init.code.initializes[..],
                    _ => &[],
                };
                let all = args.iter().chain(keywords.iter().map(|(_, value)| value));
                self.new_instance(class, assigned, &Vec::from_iter(all.cloned()))?
            }
        };
        if self.classes[class].error.is_some() {
            self.set_member(&instance, &GIVEN.into(), Value::tuple(args.to_vec()), true)?;
        }
        if let Some(init) = init {
            self.call_as(name, &init, &with_first(&instance), keywords)?;
        }
        Ok(instance)
    }

    /// The caller promises to assign some attributes before they are read, unless a property's
    /// setter runs first. The prelude promises that of all.
    pub(super) fn new_instance(
        &mut self,
        class: &Defined,
        assigned: &[Name],
        args: &[Value],
    ) -> Eval {
        let sort = Sort::Instance(class.clone());
        if !self.classes[class].is_users {
            let object = self.type_here(sort);
            return Ok(self.new_object(object));
        }
        let outline = |arg| (self.describe(arg), self.form(arg).slots());
        let place = Place::Constructor {
            class: class.clone(),
            arguments: args.iter().map(outline).collect(),
            is_loading: self.globals.horizon().is_some(),
        };
        // Without arguments, nothing tells a stack of numbers from one of strings.
        let ty = match args {
            [] => self.type_here(sort.clone()).ty,
            _ => self.heap.at(place),
        };
        let instance = self.new_object(Object { sort, ty });
        let row = self.first_row(&instance).expect("it is an object");
        let mut attributes = self.classes[class]
            .order
            .iter()
            .flat_map(|it| self.classes[it].attributes.values());
        let has_setter = attributes.any(|stored| stored.has_setter());
        let started = self.started_fields(class, &instance)?;
        for name in self.heap.names(ty) {
            if (has_setter || !assigned.contains(&name))
                && &*name != GIVEN
                && !started.contains(&name)
            {
                self.write_field(row, &name, Value::Static(Static::Unbound))?;
            }
        }
        Ok(instance)
    }
}

impl Value {
    /// The class of an instance or a list, as Python code names it.
    pub fn class_of_instance(&self) -> Option<Self> {
        Some(Self::Static(match self {
            Self::Object(
                Object {
                    sort: Sort::List, ..
                },
                _,
            )
            | Self::Compound(Tag::List(_), _) => Static::Class(Class::List),
            Self::Object(
                Object {
                    sort: Sort::Instance(class),
                    ..
                },
                _,
            )
            | Self::Compound(Tag::Instance(class, _), _) => Static::Defined(class.clone()),
            _ => return None,
        }))
    }

    /// Whether its operators are methods of its class.
    pub fn is_instance(&self) -> bool {
        matches!(
            self,
            Self::Object(..) | Self::Compound(Tag::Instance(..), _)
        )
    }
}
