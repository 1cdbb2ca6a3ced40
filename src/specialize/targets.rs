//! What is exported: functions, the members of classes, and the `__next__` of each generator.

use std::sync::Arc;

use super::classes::Defined;
use super::crossing::BOUNDARY;
use super::form::Form;
use super::modules::{ModuleId, Seen};
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer};
use crate::diagnostics::{Diagnostic, Span};
use crate::hir::{ModulePath, Name, ParamKind};
use crate::interface::{Export, Member, Param, Role};
use crate::ir::Ty;
use crate::manifest::{self, Signature};
use crate::types::{Class, ClassKind, Layout, Type};

/// An export that has not been compiled.
pub struct Plan {
    pub symbol: String,
    pub member: Option<Member>,
    pub listed: usize,
    pub span: Span,
    pub target: Target,
    /// Their names have been looked up, and a method's start with its class.
    pub signatures: Vec<Signature>,
    /// Whether it is left out if it does not compile, as the manifest has not asked for it.
    pub is_implied: bool,
}

/// What an entry point calls. Each looks it up again, since it may hold run-time values.
pub enum Target {
    Global(ModuleId, String),
    Member(Defined, Name),
    /// A function of `boundary.py`, and the attribute that it is for.
    Access(&'static str, Option<Name>),
}

impl Plan {
    /// What a traceback calls its function.
    pub fn function_name(&self) -> &str {
        match (&self.target, &self.member) {
            (Target::Global(_, name), _) | (_, Some(Member { name, .. })) => name,
            _ => &self.symbol,
        }
    }

    /// For a member of the class that this constructs, or of a generator that it returns.
    fn implied(
        listed: usize,
        span: Span,
        (class, parts): (&Arc<Class>, &[Type]),
        name: &str,
        role: Role,
    ) -> Self {
        let (function, suffix) = match role {
            Role::Getter => ("read", ""),
            Role::Setter => ("write", ".set"),
            _ => ("advance", ""),
        };
        let signature = Signature {
            params: vec![Type::Class(class.clone(), parts.to_vec())],
            result: parts.first().cloned(),
            names: Vec::new(),
            span,
        };
        Self {
            symbol: format!("{}.{name}{suffix}", class.name),
            member: Some(Member {
                class: class.clone(),
                name: name.to_owned(),
                role,
            }),
            listed,
            span,
            target: Target::Access(function, (role != Role::Method).then(|| name.into())),
            signatures: vec![signature],
            is_implied: role != Role::Method,
        }
    }
}

impl Specializer<'_> {
    pub(super) fn home_of(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
    ) -> Eval<ModuleId> {
        match export.module.clone() {
            Some(dotted) => self.import(source, &ModulePath { level: 0, dotted }),
            None => Ok(source),
        }
    }

    pub(super) fn callee(&mut self, target: &Target) -> Eval {
        match target {
            Target::Global(module, name) => self
                .lookup(*module, name, Seen::Inside)?
                .map_or_else(|| self.not_in(*module, name), Ok),
            Target::Member(class, name) => match self.class_attribute(class, name)? {
                Some(member) => Ok(member),
                None => {
                    let known =
                        self.attribute_names(&Value::Static(Static::Defined(class.clone())))?;
                    let error = self.fault(format!("`{}` has no method `{name}`", class.body.name));
                    self.stop(error.suggest(name, known.iter().map(|name| &**name)))
                }
            },
            Target::Access(function, attribute) => {
                let function = self.prelude_value(BOUNDARY, function)?;
                Ok(match attribute {
                    Some(name) => Value::compound(Tag::Method, [function, Value::str(name)]),
                    None => function,
                })
            }
        }
    }

    fn not_in(&self, module: ModuleId, name: &str) -> Eval {
        let module = &self.modules[module];
        let error = self.fault(format!(
            "the module `{}` has no function `{name}`",
            module.name()
        ));
        self.stop(error.suggest(name, module.binders.keys().map(|name| &**name)))
    }

    /// Makes the class that an export names known to all signatures.
    pub(super) fn declare_class(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
    ) -> Eval<()> {
        let (name, home) = (&export.function, self.home_of(source, export)?);
        let class = match self.callee(&Target::Global(home, name.clone()))? {
            Value::Static(Static::Defined(class)) if self.classes[&class].is_users => class,
            other => {
                return self.refuse(format!(
                    "`{name}` is `{}`, not a class of this project",
                    self.describe(&other)
                ));
            }
        };
        if self
            .value_class(&class)
            .is_some_and(|it| !matches!(it.kind, ClassKind::Dataclass { .. }))
        {
            let error = self.fault(format!("`{name}` is passed by value, so it has no handles"));
            return self
                .stop(error.help("remove this export; signatures can name the class without it"));
        }
        let exported = Class {
            home: self.modules.import_name(home),
            doc: class.body.doc.clone(),
            ..Class::new(&export.symbol, ClassKind::Opaque)
        };
        let classes = &mut self.boundary.classes;
        if let Some((other, _)) = classes.iter().find(|(_, other)| **other == class) {
            let message = format!("`{name}` is already exported as `{}`", other.name);
            return self.refuse(message);
        }
        classes.insert(Arc::new(exported), class);
        Ok(())
    }

    pub(super) fn exported_class(&self, symbol: &str) -> Option<(Arc<Class>, Defined)> {
        let mut classes = self.boundary.classes.iter();
        let found = classes.find(|(class, _)| class.has_handles() && class.name == symbol);
        found.map(|(class, defined)| (class.clone(), defined.clone()))
    }

    /// For a function, or the constructor of a class.
    pub(super) fn plan(
        &mut self,
        source: ModuleId,
        export: &manifest::Export,
        listed: usize,
    ) -> Eval<Plan> {
        let (name, home) = (&export.function, self.home_of(source, export)?);
        let (target, class) = (
            Target::Global(home, name.clone()),
            self.exported_class(&export.symbol),
        );
        let mut signatures = self.resolved_signatures(&export.signatures, home)?;
        match (self.callee(&target)?.unwrapped(), &class) {
            (_, Some((class, _))) => {
                (signatures.iter_mut())
                    .for_each(|it| it.result = Some(Type::Class(class.clone(), Vec::new())));
            }
            (Value::Compound(Tag::Function(function), _), _)
                if !self.modules[function.module].is_prelude() => {}
            (other, _) => {
                let error = self.fault(format!(
                    "`{name}` is `{}`, not a function of this project",
                    self.describe(&other)
                ));
                return self.stop(match other {
                    Value::Static(Static::Defined(_)) => {
                        error.help("a class is exported with `kind = \"class\"`")
                    }
                    _ => error,
                });
            }
        }
        let (symbol, role) = (export.symbol.clone(), Role::Constructor);
        Ok(Plan {
            member: class.map(|(class, _)| Member {
                class,
                name: symbol.clone(),
                role,
            }),
            symbol,
            listed,
            span: export.span,
            target,
            signatures,
            is_implied: false,
        })
    }

    /// For a method or a property that the manifest lists.
    pub(super) fn plan_method(
        &mut self,
        owner: &manifest::Export,
        method: &manifest::Export,
        listed: usize,
    ) -> Eval<Plan> {
        let (class, defined) = self
            .exported_class(&owner.symbol)
            .expect("it has been declared");
        let (name, found) = (&method.symbol, self.inherited(&defined, 0, &method.symbol));
        let mut plan = Plan::implied(listed, method.span, (&class, &[]), name, Role::Getter);
        let role = match found {
            Some(property) if property.field("fget").is_some() => Role::Getter,
            Some(Value::Compound(Tag::Record(_), _)) => Role::Static,
            _ => Role::Method,
        };
        if role != Role::Getter {
            plan.target = Target::Member(defined.clone(), name.as_str().into());
        }
        plan.signatures =
            self.resolved_signatures(&method.signatures, self.classes[&defined].module)?;
        for signature in plan.signatures.iter_mut().filter(|_| role != Role::Static) {
            signature
                .params
                .insert(0, Type::Class(class.clone(), Vec::new()));
        }
        plan.member = plan.member.map(|it| Member { role, ..it });
        Ok(Plan {
            is_implied: false,
            ..plan
        })
    }

    /// A getter for each public attribute and property that is not listed.
    pub(super) fn plan_getters(
        &mut self,
        export: &manifest::Export,
        listed: usize,
    ) -> Eval<Vec<Plan>> {
        let (class, defined) = self
            .exported_class(&export.symbol)
            .expect("it has been declared");
        let instance = Value::Object(self.handle_object(&class), self.cx.b.no_object());
        let mut names = indexmap::IndexSet::<Name>::from_iter(self.attribute_names(&instance)?);
        names.retain(|name| {
            let is_listed = export
                .methods
                .iter()
                .flatten()
                .any(|it| it.symbol == **name);
            !is_listed
                && match self.inherited(&defined, 0, name) {
                    Some(Value::Compound(Tag::Function(_), _)) => false,
                    Some(descriptor @ Value::Compound(Tag::Record(_), _)) => {
                        descriptor.field("fget").is_some()
                    }
                    _ => true,
                }
        });
        let plan =
            |name: &Name| Plan::implied(listed, export.span, (&class, &[]), name, Role::Getter);
        Ok(names.iter().map(plan).collect())
    }

    /// What a compiled export implies: the setter that goes with a getter, or a `__next__`.
    pub(super) fn plan_sequels(&mut self, export: &Export) -> Vec<Plan> {
        let mut plans = Vec::new();
        for overload in &export.overloads {
            let implied =
                |class, name, role| Plan::implied(export.listed, overload.span, class, name, role);
            match (&overload.result, &export.member) {
                (Type::Class(class, item), _) if class.kind == ClassKind::Generator => {
                    let symbol = format!("{}.{}.__next__", export.symbol, plans.len());
                    plans.push(Plan {
                        symbol,
                        ..implied((class, &item[..]), "__next__", Role::Method)
                    });
                }
                (
                    ty,
                    Some(Member {
                        class,
                        name,
                        role: Role::Getter,
                    }),
                ) => {
                    plans.extend(self.assignable(class, name, ty).map(|ty| {
                        let mut plan = implied((class, &[][..]), name, Role::Setter);
                        plan.signatures[0].params.push(ty);
                        plan
                    }));
                }
                _ => {}
            }
        }
        plans
    }

    /// What an attribute can be given. A contiguous array stays one, so that methods stay fast.
    fn assignable(&mut self, class: &Arc<Class>, name: &str, ty: &Type) -> Option<Type> {
        let (defined, object) = (self.definition_of(class), self.handle_object(class));
        let is_frozen = self
            .value_class(&defined)
            .is_some_and(|it| it.kind == ClassKind::Dataclass { frozen: true });
        if is_frozen || ty.walk().iter().any(|it| it.is_copied()) {
            return None;
        }
        if self
            .inherited(&defined, 0, name)
            .is_some_and(|it| it.field("fset").is_some())
        {
            return Some(ty.clone());
        }
        let slots = self.heap.form(object.ty, name).map(Form::slots)?;
        let is_dense = !slots
            .iter()
            .any(|it| matches!(it, Ty::Array(array) if array.layout != Layout::C));
        Some(if is_dense { ty.dense() } else { ty.clone() })
    }

    /// An export without its overloads.
    pub(super) fn outline(&mut self, plan: &Plan) -> Eval<Export> {
        let mut export = Export {
            device: self.options[plan.listed].device,
            symbol: plan.symbol.clone(),
            member: plan.member.clone(),
            ufunc: None,
            listed: plan.listed,
            defined: plan.span,
            doc: None,
            params: Vec::new(),
            overloads: Vec::new(),
            nogil: false,
        };
        let (function, bound) = match self.callee(&plan.target)?.unwrapped() {
            Value::Compound(Tag::Method, parts) => (Some(parts[0].clone()), 1),
            Value::Static(Static::Defined(class)) => {
                (export.defined, export.doc) = (class.body.span, class.body.doc.clone());
                match self
                    .inherited(&class, 0, "__init__")
                    .or_else(|| self.inherited(&class, 0, "__new__"))
                {
                    None => return Ok(export),
                    init => (init, 1),
                }
            }
            other => (Some(other), 0),
        };
        let Some(Value::Compound(Tag::Function(function), held)) = function else {
            return self.refuse(format!("`{}` is not a function", export.title()));
        };
        let code = &function.code;
        if !self.modules[function.module].is_prelude() {
            (export.defined, export.doc) = (code.span, export.doc.or(code.doc.clone()));
        }
        if code
            .params
            .iter()
            .any(|param| matches!(param.kind, ParamKind::Rest | ParamKind::Keywords))
        {
            let error = Diagnostic::error("an exported function cannot take `*args` or `**kwargs`")
                .at(self.cx.at);
            return self.stop(error.label(code.span, "defined here"));
        }
        let mut defaults = held.iter();
        let params = code.params.iter().map(|param| Param {
            name: code.locals[param.local].to_string(),
            positional: param.kind != ParamKind::Keyword,
            keyword: param.kind != ParamKind::Positional,
            default: (param.has_default.then(|| defaults.next()).flatten())
                .map(|value| self.literal(value)),
        });
        export.params = params.skip(bound).collect();
        Ok(export)
    }
}
