//! The `.pyi` file that tells editors and type checkers what an extension holds.

use std::collections::BTreeSet;

use minijinja::{Value, context};

use super::declaration::{declaration, expression};
use crate::interface::text::{doc_lines, render};
use crate::interface::{Export, Member, Module, Overload, Role};
use crate::types::{Class, ClassKind, Container, Dtype, ErrorClass, Literal, Scalar, Type};

const INDENT: &str = "    ";

pub fn stub(module: &Module) -> String {
    let mut names = Names {
        module,
        imports: BTreeSet::new(),
    };
    let mut classes = Vec::new();
    for (class, fields) in module.value_classes() {
        if !class.is_dict() {
            classes.extend(value_class(class, fields, &mut names));
        }
    }
    for (class, members) in module.exported_classes() {
        if class.kind != ClassKind::Generator {
            classes.push(exported_class(class, &members, &mut names));
        }
    }
    classes.extend(module.errors.iter().map(error_class));
    let functions: Vec<_> = (module
        .functions()
        .filter(|it| it.ufunc.is_none() && it.launch_params() == 0))
    .flat_map(|export| functions(export, &mut names))
    .collect();
    let ufuncs = Vec::from_iter(module.ufuncs().map(|(export, _)| {
        let doc = docstring(export.doc.as_deref(), "");
        context! { name => export.symbol, class => names.numpy_name("ufunc"), doc }
    }));
    let kernels = module.on_gpu().filter(|it| it.ufunc.is_none());
    let kernels = Vec::from_iter(kernels.map(|export| kernel(export, &mut names)));
    let gpu = module.on_gpu().next().map(|_| {
        let [any, generic, variable] = ["Any", "Generic", "TypeVar"].map(|it| names.import("typing", it));
        let [int, tuple] = ["int", "tuple"].map(|it| names.import("builtins", it));
        let array = names.import("numpy.typing", "NDArray");
        let [dtype, element] = ["dtype", "generic"].map(|it| names.numpy_name(it));
        let overload = names.import("typing", "overload");
        let protocol = names.import("typing", "Protocol");
        let property = names.import("builtins", "property");
        context! { protocol, property, any, generic, variable, int, tuple, array, dtype, element, overload, kernels }
    });
    let mut ignored = Vec::new();
    if module.callables().any(|it| it.overloads.len() > 1) {
        ignored.extend(["overload-overlap", "overload-cannot-match"]);
    }
    if module.exports.iter().any(Export::is_operator) {
        ignored.extend(["override", "misc"]);
    }
    let is_public = |it: &&Export| {
        it.member
            .as_ref()
            .is_none_or(|it| it.role == Role::Constructor)
    };
    let values = context! {
        doc => docstring(module.doc.as_deref(), ""),
        ignored,
        imports => names.imports,
        exports => Vec::from_iter(module.exports.iter().filter(is_public).map(|it| &it.symbol)),
        classes,
        functions,
        ufuncs,
        gpu,
    };
    render(include_str!("../../../templates/stub.pyi.jinja"), values)
}

/// The definition of a class, unless it is imported from the source.
fn value_class(class: &Class, fields: &[Type], names: &mut Names) -> Option<Value> {
    let (name, alias) = (&class.name, names.class(class));
    if names.is_imported(class) {
        let import = format!("from {} import {name} as {alias}", class.home);
        (names.imports)
            .insert(import + "  # type: ignore[import-not-found, import-untyped, unused-ignore]");
        return None;
    }
    let (decorator, base) = match class.kind {
        ClassKind::Dataclass { frozen } => {
            let options = if frozen { "(frozen=True)" } else { "" };
            (
                Some(names.import("dataclasses", "dataclass") + options),
                None,
            )
        }
        ClassKind::Enum { is_int } => (
            None,
            Some(names.import("enum", if is_int { "IntEnum" } else { "Enum" })),
        ),
        _ => (None, Some(names.import("typing", "NamedTuple"))),
    };
    let has_default =
        |value: &Option<Literal>| value.as_ref().is_some_and(|it| *it != Literal::Other);
    let lines = class
        .parts
        .iter()
        .enumerate()
        .map(|(position, (name, value))| {
            let is_optional = class.parts[position..]
                .iter()
                .all(|(_, value)| has_default(value));
            match fields.get(position) {
                Some(ty) if is_optional => format!("{name}: {} = ...", names.of(ty, Use::Result)),
                Some(ty) => format!("{name}: {}", names.of(ty, Use::Result)),
                None => format!(
                    "{name} = {}",
                    expression(value.as_ref().unwrap_or(&Literal::Other))
                ),
            }
        });
    let (lines, doc) = (
        Vec::from_iter(lines),
        docstring(class.doc.as_deref(), INDENT),
    );
    Some(context! { decorator, name => alias, base, doc, lines, methods => Vec::<Value>::new() })
}

fn error_class(class: &ErrorClass) -> Value {
    let base = |base: &ErrorClass| match base {
        ErrorClass::Builtin(_) if base.module() != "builtins" => base.bases()[0].name().to_owned(),
        _ => base.name().to_owned(),
    };
    context! {
        name => class.name(),
        base => Vec::from_iter(class.bases().iter().map(base)).join(", "),
        decorator => (),
        doc => (),
        lines => Vec::<String>::new(),
        methods => Vec::<Value>::new(),
    }
}

fn exported_class(class: &Class, members: &[(&Member, &Export)], names: &mut Names) -> Value {
    let methods = members
        .iter()
        .flat_map(|(_, export)| functions(export, names));
    context! {
        methods => Vec::from_iter(methods),
        decorator => names.import("typing", "final"),
        name => class.name,
        base => (),
        doc => docstring(class.doc.as_deref(), INDENT),
        lines => Vec::<String>::new(),
    }
}

fn functions(export: &Export, names: &mut Names) -> Vec<Value> {
    // A type checker takes the first that fits, and an int fits a float.
    let mut overloads = Vec::from_iter(&export.overloads);
    overloads.sort_by_key(|it| it.params.iter().map(generality).sum::<usize>());
    let (role, name) = (export.member.as_ref().map(|it| it.role), export.name());
    let mut decorators =
        Vec::from_iter((overloads.len() > 1).then(|| names.import("typing", "overload")));
    decorators.extend(match role {
        Some(Role::Static) => Some(names.import("builtins", "staticmethod")),
        Some(Role::Getter) => Some(names.import("builtins", "property")),
        Some(Role::Setter) => Some(format!("{name}.setter")),
        Some(Role::Constructor | Role::Method) | None => None,
    });
    let function = |overload: &Overload| {
        let mut types = Vec::from_iter(
            overload
                .params
                .iter()
                .map(|it| names.of(it, Use::Parameter)),
        );
        types[..usize::from(export.has_receiver())].fill(String::new());
        let parameters = declaration(&export.params[..types.len()], &types);
        if role == Some(Role::Constructor) {
            let parameters = format!("self, {parameters}");
            let parameters = parameters.trim_end_matches(", ");
            return context! { decorators, name => "__init__", parameters, result => "None", doc => "" };
        }
        let result = names.of(&overload.result, Use::Result);
        context! { decorators, name, parameters, result, doc => docstring(export.doc.as_deref(), INDENT) }
    };
    overloads.into_iter().map(function).collect()
}

/// What calling a kernel with a grid takes.
fn kernel(export: &Export, names: &mut Names) -> Value {
    let skipped = export.launch_params();
    let calls = export.overloads.iter().map(|overload| {
        let types = Vec::from_iter(overload.params[skipped..].iter().map(|ty| {
            let on_host = names.of(ty, Use::Parameter);
            match ty {
                Type::Array(array) => {
                    let element = names.numpy(array.dtype);
                    format!("{on_host} | _pycc_DeviceArray[{element}] | _pycc_CudaArray")
                }
                _ => on_host,
            }
        }));
        declaration(&export.params[skipped..][..types.len()], &types)
    });
    let (calls, doc) = (Vec::from_iter(calls), docstring(export.doc.as_deref(), ""));
    context! { name => export.symbol, calls, doc }
}

fn generality(ty: &Type) -> usize {
    match ty {
        Type::Scalar(scalar) => scalar.dtype.kind() as usize,
        _ => ty.parts().iter().map(generality).sum(),
    }
}

/// What goes between the quotes.
fn docstring(doc: Option<&str>, indent: &str) -> String {
    let lines = doc_lines(doc);
    let mut text = String::new();
    for line in &lines {
        if !text.is_empty() {
            text += "\n";
            text += if line.is_empty() { "" } else { indent };
        }
        text += &line.replace('\\', "\\\\").replace('"', "\\\"");
    }
    if lines.len() > 1 {
        text += &format!("\n{indent}");
    }
    text
}

/// The names that a stub needs, each imported under one that no export hides.
struct Names<'a> {
    module: &'a Module,
    imports: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Parameter,
    /// In a container that is a parameter. Type checkers want the very same type there.
    Item,
    Result,
}

impl Names<'_> {
    fn of(&mut self, ty: &Type, usage: Use) -> String {
        match ty {
            Type::None => "None".to_owned(),
            Type::Scalar(scalar) => {
                let class = Scalar::python(scalar.dtype.kind()).to_string();
                let class = self.import("builtins", &class);
                match usage == Use::Parameter && !scalar.python {
                    true => format!("{class} | {}", self.numpy(scalar.dtype)),
                    false => class,
                }
            }
            Type::Array(array) => {
                let class = self.import("numpy.typing", "NDArray");
                format!("{class}[{}]", self.numpy(array.dtype))
            }
            Type::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|it| self.of(it, usage)).collect();
                let items = if items.is_empty() {
                    "()".to_owned()
                } else {
                    items.join(", ")
                };
                format!("{}[{items}]", self.import("builtins", "tuple"))
            }
            Type::Str | Type::Bytes => self.import("builtins", &ty.to_string()),
            Type::Records(..) => {
                let record = self.numpy_name("void");
                match ty.rank() {
                    0 => record,
                    _ => format!("{}[{record}]", self.import("numpy.typing", "NDArray")),
                }
            }
            Type::Optional(inner) => format!("{} | None", self.of(inner, usage)),
            Type::Container(container, items) => {
                let usage = if usage == Use::Result {
                    usage
                } else {
                    Use::Item
                };
                let items = Vec::from_iter(items.iter().map(|it| self.of(it, usage))).join(", ");
                let rest = if *container == Container::Tuple {
                    ", ..."
                } else {
                    ""
                };
                format!(
                    "{}[{items}{rest}]",
                    self.import("builtins", container.name())
                )
            }
            Type::Class(class, item) if class.kind == ClassKind::Generator => {
                let item = self.of(&item[0], Use::Result);
                format!("{}[{item}]", self.import("collections.abc", "Iterator"))
            }
            Type::Class(class, _) if class.is_dict() => {
                let [dict, key] = ["dict", "str"].map(|it| self.import("builtins", it));
                format!("{dict}[{key}, {}]", self.import("typing", "Any"))
            }
            // Callers may have the source's class, which the stub cannot name.
            Type::Class(class, _) if usage != Use::Result && class.has_signatures => {
                self.import("typing", "Any")
            }
            Type::Class(class, _) => self.class(class),
        }
    }

    /// An extension hides a source of its own name, and type checkers reject signatures in one.
    fn is_imported(&self, class: &Class) -> bool {
        let classes = self.module.value_classes();
        let mut neighbours = classes.keys().filter(|other| other.home == class.home);
        class.home != self.module.name && !neighbours.any(|it| it.has_signatures)
    }

    /// The first class or export with a name keeps it.
    fn class(&self, class: &Class) -> String {
        let classes = self.module.value_classes();
        let earlier = classes
            .keys()
            .take(classes.get_index_of(class).unwrap_or(0));
        let functions = self.module.functions().filter(|it| it.symbol == class.name);
        let namesakes = earlier.filter(|it| it.name == class.name).count() + functions.count();
        "_".repeat(namesakes) + &class.name
    }

    fn numpy(&mut self, dtype: Dtype) -> String {
        let suffix = if dtype == Dtype::Bool { "_" } else { "" };
        self.numpy_name(&(dtype.name() + suffix))
    }

    fn numpy_name(&mut self, name: &str) -> String {
        let alias = self.free("np");
        self.imports.insert(format!("import numpy as {alias}"));
        format!("{alias}.{name}")
    }

    fn import(&mut self, module: &str, name: &str) -> String {
        let alias = self.free(name);
        if alias != name {
            self.imports
                .insert(format!("from {module} import {name} as {alias}"));
        } else if module != "builtins" {
            self.imports.insert(format!("from {module} import {name}"));
        }
        alias
    }

    fn free(&self, name: &str) -> String {
        let classes = self.module.value_classes();
        let declares =
            |it: &&Class| it.name == name || it.parts.iter().any(|(part, _)| part == name);
        match self.module.exports.iter().any(|it| it.name() == name) || classes.keys().any(declares)
        {
            true => self.free(&format!("_{name}")),
            false => name.to_owned(),
        }
    }
}
