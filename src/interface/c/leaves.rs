//! The C parameters that stand for a value.

use super::names;
use crate::interface::tables::slots;
use crate::interface::{Described, Overload};
use crate::types::{ArrayType, ClassKind, Dtype, Type};

/// One C parameter: a value on its own, a part of a tuple, or the flag of an optional value.
pub struct Leaf {
    pub name: String,
    pub ty: LeafType,
    /// Its first slot.
    pub slot: usize,
    /// The slot of the flag that says whether it is there, if it is optional.
    pub(super) flag: Option<usize>,
    /// Whether the function may write to an array argument.
    pub(super) writes: bool,
}

#[derive(Clone)]
pub enum LeafType {
    Scalar(Dtype),
    Array(ArrayType),
    Str,
    /// With the name of its class.
    Handle(String),
}

/// The first of an overload's types that has no form in C.
pub fn formless(overload: &Overload) -> Option<&Type> {
    let is_enum =
        |ty: &Type| matches!(ty, Type::Class(it, _) if matches!(it.kind, ClassKind::Enum { .. }));
    overload
        .types()
        .find(|ty| ty.is_copied() || is_enum(ty) || matches!(ty, Type::Records(..)))
}

/// Flattens tuples: the items of `point` are `point_0` and `point_1`, or `point_x` and `point_y`.
pub fn leaves<'a>(
    values: impl IntoIterator<Item = (&'a str, &'a Described<'a>)>,
    taken: &mut Vec<String>,
) -> Vec<Leaf> {
    let (mut found, mut slot) = (Vec::new(), 0);
    for (name, value) in values {
        add(name, value, (slot, None), &mut found);
        slot += slots(value.ty);
    }
    for leaf in &mut found {
        leaf.name = names::parameter(&leaf.name, taken);
    }
    found
}

fn add(name: &str, value: &Described, (slot, flag): (usize, Option<usize>), found: &mut Vec<Leaf>) {
    let leaf = |name, ty| Leaf {
        name,
        ty,
        slot,
        flag,
        writes: value.writes,
    };
    let ty = match value.ty {
        Type::Scalar(scalar) => LeafType::Scalar(scalar.dtype),
        Type::Array(array) => LeafType::Array(*array),
        Type::Str => LeafType::Str,
        bytes if let Some(array) = bytes.characters() => LeafType::Array(array),
        Type::Class(class, _) if class.has_handles() => LeafType::Handle(class.name.clone()),
        Type::Optional(_) => {
            found.push(leaf(format!("has_{name}"), LeafType::Scalar(Dtype::Bool)));
            return add(name, &value.parts[0], (slot + 1, Some(slot)), found);
        }
        tuple => {
            let mut slot = slot;
            for (index, part) in value.parts.iter().enumerate() {
                let name = match tuple {
                    Type::Class(class, _) => format!("{name}_{}", class.parts[index].0),
                    _ => format!("{name}_{index}"),
                };
                add(&name, part, (slot, flag), found);
                slot += slots(part.ty);
            }
            return;
        }
    };
    found.push(leaf(name.to_owned(), ty));
}
