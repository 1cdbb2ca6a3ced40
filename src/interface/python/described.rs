//! The types of an overload, with all that extensions and bytecode need to know of each part.

use super::declaration::expression;
use crate::interface::Overload;
use crate::types::{Class, ClassKind, Kind, Layout, Literal, Type};

pub struct Described<'a> {
    pub ty: &'a Type,
    /// Completes "the argument must be ...".
    pub text: String,
    /// Whether the function may write to an array argument, or change one that is copied in.
    pub writes: bool,
    pub read_only: bool,
    /// Whether it is a list, a dict or a set inside another.
    pub is_nested: bool,
    pub parts: Vec<Described<'a>>,
}

impl Overload {
    pub fn described_params(&self) -> Vec<Described<'_>> {
        let mut writes = self.writes.iter().copied();
        let mut flags = |_: &Type| (writes.next().unwrap_or(true), false);
        Vec::from_iter(self.params.iter().map(|ty| describe(ty, false, &mut flags)))
    }

    pub fn described_result(&self) -> Described<'_> {
        let mut read_only = self.read_only.iter().copied();
        let mut flags = |ty: &Type| (false, !ty.is_copied() && read_only.next().unwrap_or(false));
        describe(&self.result, false, &mut flags)
    }
}

/// `flags` gives `writes` and `read_only` for each array, and each type that is copied.
fn describe<'a>(
    ty: &'a Type,
    is_inside: bool,
    flags: &mut dyn FnMut(&Type) -> (bool, bool),
) -> Described<'a> {
    let (writes, read_only) = if ty.is_changeable() {
        flags(ty)
    } else {
        (false, false)
    };
    let inside = ty.nests(is_inside);
    let mut parts = Vec::from_iter(ty.parts().iter().map(|it| describe(it, inside, flags)));
    if let Type::Optional(_) = ty {
        parts[0].text += " or None";
    }
    Described {
        ty,
        text: match ty {
            Type::None => "None".to_owned(),
            Type::Optional(_) => parts[0].text.clone(),
            _ => expectation(ty, writes),
        },
        writes,
        read_only,
        is_nested: is_inside && matches!(ty, Type::Container(..)),
        parts,
    }
}

fn expectation(ty: &Type, written: bool) -> String {
    let words = match ty {
        Type::Scalar(scalar) => match scalar.dtype.kind() {
            Kind::Bool => "a bool",
            Kind::Unsigned | Kind::Signed => "an int",
            Kind::Float => "a float",
            Kind::Complex => "a complex number",
        }
        .to_owned(),
        Type::Array(array) => {
            let writable = if written { "writable " } else { "" };
            let layout = match array.layout {
                Layout::C if array.rank > 0 => "C-contiguous ",
                Layout::Fortran => "Fortran-contiguous ",
                Layout::C | Layout::Rows | Layout::Strided => "",
            };
            let (rank, dtype) = (array.rank, array.dtype.name());
            format!("a {writable}{layout}{rank}-dimensional {dtype} array")
        }
        Type::Tuple(items) => format!("a tuple of {}", items.len()),
        Type::Container(container, _) => format!("a {}", container.name()),
        Type::Class(class, _) if let ClassKind::Enum { .. } = class.kind => {
            return format!("a member of {ty}");
        }
        Type::Class(..) => return format!("an instance of {ty}"),
        Type::Str => return "a str".to_owned(),
        Type::Bytes | Type::None | Type::Optional(_) => return ty.to_string(),
    };
    format!("{words} ({ty})")
}

/// Python source for the arguments of a `Description` of runtime/python/src/exchange/classes.py.
pub fn description(class: &Class) -> String {
    let kind = match class.kind {
        ClassKind::NamedTuple => "NamedTuple",
        ClassKind::Dataclass { frozen: false } => "dataclass",
        ClassKind::Dataclass { frozen: true } => "frozen dataclass",
        ClassKind::Enum { is_int: false } => "Enum",
        ClassKind::Enum { is_int: true } => "IntEnum",
        ClassKind::Opaque => "class",
        ClassKind::Generator => "generator",
    };
    let text = |text: &str| expression(&Literal::Str(text.to_owned()));
    let parts = class.parts.iter().map(|(name, value)| {
        format!(
            "{}: {}",
            text(name),
            expression(value.as_ref().unwrap_or(&Literal::Other))
        )
    });
    let doc = class.doc.as_deref().map_or("None".to_owned(), text);
    let [kind, home, name] = [kind, &class.home, &class.name].map(text);
    format!(
        "{kind}, {home}, {name}, {doc}, {{{}}}",
        Vec::from_iter(parts).join(", ")
    )
}
