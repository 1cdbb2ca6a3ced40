//! The names that signatures know.

use ruff_python_ast::Expr;

use crate::diagnostics::{Diagnostic, Span};
use crate::types::{Container, Dtype};

/// The names that [`Dtype::named`] does not know.
const ALIASES: [(Dtype, &[&str]); 11] = [
    (Dtype::Bool, &["boolean", "bool_"]),
    (Dtype::I8, &["char"]),
    (Dtype::U8, &["byte", "uchar"]),
    (Dtype::I16, &["short"]),
    (Dtype::U16, &["ushort"]),
    (Dtype::I32, &["intc"]),
    (Dtype::U32, &["uintc"]),
    (
        Dtype::I64,
        &["int", "int_", "intp", "long_", "longlong", "ssize_t"],
    ),
    (
        Dtype::U64,
        &["uint", "uintp", "ulong", "ulonglong", "size_t"],
    ),
    (Dtype::F64, &["float", "double"]),
    (Dtype::C128, &["complex"]),
];

/// What makes a type of other types, which follow in parentheses or in brackets.
#[derive(Clone, Copy)]
pub enum Generic {
    Array,
    Tuple,
    UniTuple,
    Optional,
    Union,
    Container(Container),
    Iterator,
    Annotated,
}

const GENERICS: [(Generic, &[&str]); 10] = [
    (Generic::Array, &["Array"]),
    (Generic::Tuple, &["Tuple", "tuple"]),
    (Generic::UniTuple, &["UniTuple"]),
    (Generic::Optional, &["optional", "Optional"]),
    (Generic::Union, &["Union"]),
    (
        Generic::Container(Container::List),
        &["list", "List", "ListType"],
    ),
    (
        Generic::Container(Container::Dict),
        &["dict", "Dict", "DictType"],
    ),
    (Generic::Container(Container::Set), &["set", "Set"]),
    (Generic::Iterator, &["Iterator"]),
    (Generic::Annotated, &["Annotated"]),
];

pub const NONE: [&str; 2] = ["void", "none"];
pub const STR: [&str; 3] = ["str", "unicode_type", "string"];

/// The error for a name that is neither a signature's own nor one of `others`.
pub fn unknown_type<'a>(
    name: &str,
    span: Span,
    others: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let known = known_names().chain(others.map(str::to_owned));
    let known = Vec::from_iter(known);
    let error = Diagnostic::error(format!("unknown type `{name}`")).at(span);
    match (name, by_bits(name)) {
        (_, Some(dtype)) => error.help(format!(
            "sizes count bytes: write `{dtype}`, or `{}`",
            dtype.name()
        )),
        ("array" | "vector" | "matrix", _) => {
            error.help("an array is written `f8[:]`, or `f8[:, :]` with two axes")
        }
        ("function" | "callable" | "Callable", _) => {
            error.help("Python cannot pass a function: export one that calls this with it")
        }
        _ => error.suggest(name, known.iter().map(String::as_str)),
    }
}

/// What `f64` and `i32` mean in other languages.
fn by_bits(name: &str) -> Option<Dtype> {
    let (kind, bits) = name.split_at_checked(1)?;
    let bits = bits.parse::<u8>().ok().filter(|bits| bits % 8 == 0)?;
    Dtype::named(&format!("{kind}{}", bits / 8))
}

pub fn known_names() -> impl Iterator<Item = String> {
    let dtypes = Dtype::ALL.iter().flat_map(|it| [it.to_string(), it.name()]);
    let others = (ALIASES.iter().flat_map(|(_, names)| *names))
        .chain(GENERICS.iter().flat_map(|(_, names)| *names))
        .chain(&NONE)
        .chain(&STR)
        .chain(&["bytes"]);
    dtypes.chain(others.map(|it| it.to_string()))
}

/// A name, without any prefix such as `types.` or `numba.types.`.
pub fn name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => {
            let prefixes = ["types", "numba", "nb", "np", "numpy", "npt", "typing"];
            (prefixes.contains(&name(&attribute.value)?)).then_some(&attribute.attr)
        }
        _ => None,
    }
}

/// Calling one of these makes a type. Calling anything else makes a signature.
pub fn generic(expr: &Expr) -> Option<Generic> {
    find(&GENERICS, name(expr)?)
}

pub fn dtype(name: &str) -> Option<Dtype> {
    Dtype::named(name).or(find(&ALIASES, name))
}

/// Whether a name is spelt as `f8` is.
pub fn is_code(name: &str) -> bool {
    name.strip_prefix(['b', 'i', 'u', 'f', 'c'])
        .is_some_and(|size| size.parse::<u8>().is_ok())
}

pub fn is_half(name: &str) -> bool {
    matches!(name, "f2" | "float16")
}

fn find<T: Copy>(table: &[(T, &[&str])], name: &str) -> Option<T> {
    let row = table.iter().find(|(_, names)| names.contains(&name));
    row.map(|(value, _)| *value)
}
