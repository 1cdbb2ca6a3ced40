//! The description of an extension module. See `pycc_core::tables`.

use pycc_core::tables::{ArrayType, Code, Dtype, List, Module, Text};

use crate::ffi::PyMethodDef;
use crate::object::{Global, Ref};

#[repr(C)]
pub struct Extension {
    pub module: &'static Module,
    pub doc: Option<&'static Text>,
    /// One for each export, and then one of zeros.
    pub methods: List<PyMethodDef>,
    pub exports: List<&'static Export>,
}

#[repr(C)]
pub struct Export {
    pub module: &'static Module,
    pub name: Text,
    pub parameters: List<Parameter>,
    /// How many parameters can be given by position.
    pub positional: usize,
    pub overloads: List<Overload>,
    /// The most that any overload has.
    pub argument_slots: usize,
    pub result_slots: usize,
    /// The parameters as `def` spells them, without the parentheses.
    pub declaration: Text,
    /// Nonzero if `inspect` cannot read the declaration from a built-in function.
    pub needs_wrapper: usize,
}

#[repr(C)]
pub struct Parameter {
    pub name: Text,
    /// Nonzero if it can be given by name.
    pub keyword: usize,
    /// A Python expression.
    pub default: Option<&'static Text>,
    pub evaluated_default: Global<Ref>,
}

#[repr(C)]
pub struct Overload {
    /// As a signature spells them: `(f8[:], i8)`.
    pub text: Text,
    /// The types of the first parameters. The others have their defaults compiled in.
    pub parameters: List<Type>,
    pub result: Type,
    pub code: Code,
}

#[repr(C)]
pub struct Type {
    /// Completes "must be ...".
    pub text: Text,
    pub form: Form,
}

#[repr(C, usize)]
#[expect(dead_code, reason = "the compiler makes these")]
pub enum Form {
    None,
    Scalar(Dtype),
    Array {
        declared: ArrayType,
        /// Nonzero if the function may write to an argument, or its caller to a result.
        writes: usize,
    },
    Tuple(List<Type>),
}
