//! The types of an overload, with all that extensions and bytecode need to know of each part.

use super::declaration::expression;
use crate::interface::Overload;
use crate::types::{
    Class, ClassKind, ErrorClass, Kind, Layout, Literal, RecordField, Structure, Type,
};

pub struct Described<'a> {
    pub ty: &'a Type,
    /// Completes "the argument must be ...".
    pub text: String,
    /// Whether the function may write to an array argument, or change one that is copied in.
    pub writes: bool,
    /// Of a type that is copied in, among those.
    pub position: usize,
    pub read_only: bool,
    /// Whether it is a list, a dict or a set inside another.
    pub is_nested: bool,
    pub parts: Vec<Described<'a>>,
}

impl Overload {
    pub fn described_params(&self) -> Vec<Described<'_>> {
        let mut writes = self.writes.iter().copied();
        let copied = Type::copied(&self.params);
        let mut complete = |it: &mut Described| match copied.get_index_of(it.ty) {
            Some(position) => {
                (it.position, it.writes) = (position, self.changes[position] && !it.is_nested)
            }
            None => it.writes = matches!(it.ty, Type::Array(_)) && writes.next().unwrap_or(true),
        };
        Vec::from_iter(
            self.params
                .iter()
                .map(|ty| describe(ty, false, &mut complete)),
        )
    }

    pub fn described_result(&self) -> Described<'_> {
        let mut read_only = self.read_only.iter().copied();
        describe(&self.result, false, &mut |it| {
            it.read_only = matches!(it.ty, Type::Array(_)) && read_only.next().unwrap_or(false);
        })
    }
}

/// `complete` is given each part in turn, and sets its flags.
fn describe<'a>(
    ty: &'a Type,
    is_inside: bool,
    complete: &mut dyn FnMut(&mut Described),
) -> Described<'a> {
    let mut it = Described {
        ty,
        text: String::new(),
        writes: false,
        position: 0,
        read_only: false,
        is_nested: is_inside && matches!(ty, Type::Container(..)),
        parts: Vec::new(),
    };
    complete(&mut it);
    it.text = expectation(ty, it.writes);
    it.parts.extend(
        ty.parts()
            .iter()
            .map(|part| describe(part, ty.nests(is_inside), complete)),
    );
    match (ty, it.parts.first_mut()) {
        (Type::Optional(_), Some(inner)) => inner.text += " or None",
        (Type::Records(..), Some(bytes)) => bytes.text = expectation(ty, bytes.writes),
        _ => {}
    }
    it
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
        Type::Records(..) => {
            let writable = if written { "writable " } else { "" };
            match ty.rank() {
                0 => format!("a {writable}record"),
                rank => format!("a {writable}{rank}-dimensional array of records"),
            }
        }
        Type::Tuple(items) => format!("a tuple of {}", items.len()),
        Type::Container(container, _) => format!("a {}", container.name()),
        Type::Class(class, _) if let ClassKind::Enum { .. } = class.kind => {
            return format!("a member of {ty}");
        }
        Type::Class(..) => return format!("an instance of {ty}"),
        Type::Str => return "a str".to_owned(),
        Type::None => return "None".to_owned(),
        Type::Bytes | Type::Optional(_) => return ty.to_string(),
    };
    format!("{words} ({ty})")
}

/// Python source for the argument of `np.dtype`.
pub fn dtype_source(structure: &Structure) -> String {
    let column = |cell: fn(&RecordField) -> Literal| {
        expression(&Literal::Tuple(structure.fields.iter().map(cell).collect()))
    };
    let formats = column(|field| {
        let shape = field.shape.iter().map(|&it| Literal::Int(it as i128));
        Literal::Tuple(vec![
            Literal::Str(field.dtype.name()),
            Literal::Tuple(shape.collect()),
        ])
    });
    let (names, offsets) = (
        column(|it| Literal::Str(it.name.clone())),
        column(|it| Literal::Int(it.offset as i128)),
    );
    format!(
        "dict(names={names}, formats={formats}, offsets={offsets}, itemsize={})",
        structure.size
    )
}

/// Python source for the arguments of a `Description` of runtime/python/src/exchange/classes.py.
pub fn description(class: &Class) -> String {
    let kind = match class.kind {
        _ if class.is_dict() => "dict",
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

/// The literal that `expose_errors` in support.py takes, if there are any classes.
pub fn errors(classes: &[ErrorClass]) -> Option<String> {
    let class = |class: &ErrorClass| {
        let [home, name] =
            [class.module(), class.name()].map(|it| expression(&Literal::Str(it.to_owned())));
        format!(
            "({home}, {name}, {}),",
            errors(&class.bases()).unwrap_or("()".to_owned())
        )
    };
    (!classes.is_empty()).then(|| format!("({})", String::from_iter(classes.iter().map(class))))
}
