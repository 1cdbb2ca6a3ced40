//! The description of an extension module. See `pycc_core::tables`.

use core::ffi::c_int;

use pycc_core::object::Layout;
use pycc_core::tables::{ArrayType, Code, Dtype, Entry, List, Module, Text};

use crate::ffi::PyMethodDef;
use crate::kernels::Kernels;
use crate::lenient::Substitute;
use crate::object::{Global, Ref};
use crate::ufuncs::Ufuncs;

#[repr(C)]
pub struct Extension {
    pub module: &'static Module,
    pub doc: Option<&'static Text>,
    /// One for each export, and then one of zeros.
    pub methods: List<PyMethodDef>,
    /// Those that are functions of the module.
    pub exports: List<&'static Export>,
    pub classes: List<&'static Class>,
    pub exported_classes: List<ExportedClass>,
    /// Adds the classes to the module, if there are any.
    pub add_classes: Option<extern "C" fn(Ref, &'static Extension) -> c_int>,
    /// Describes the user's exception classes.
    pub errors: Option<&'static Text>,
    pub ufuncs: Option<&'static Ufuncs>,
    pub kernels: Option<&'static Kernels>,
}

#[repr(C)]
pub struct Export {
    pub module: &'static Module,
    pub name: Text,
    pub substitute: Option<Substitute>,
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
    /// Nonzero if it gives NotImplemented for an argument of another type.
    pub is_operator: usize,
    /// Under `nogil`, `pycc_python_unlocked`.
    pub unlock: Option<Entry>,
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

impl Overload {
    /// After these comes the node of an argument that is to be written back, or null.
    pub fn argument_slots(&self) -> usize {
        self.parameters.iter().map(|it| it.slots).sum()
    }
}

#[repr(C)]
pub struct Type {
    /// Completes "must be ...".
    pub text: Text,
    pub slots: usize,
    pub form: Form,
}

impl Type {
    /// Each type with its first slot, where values lie one after another.
    #[inline(always)]
    pub fn placed(
        types: &'static [Self],
        mut slots: *mut u64,
    ) -> impl ExactSizeIterator<Item = (&'static Self, *mut u64)> {
        types.iter().map(move |ty| {
            let own = slots;
            slots = slots.wrapping_add(ty.slots);
            (ty, own)
        })
    }
}

#[repr(C, usize)]
#[expect(dead_code, reason = "the compiler makes these")]
pub enum Form {
    None,
    Scalar(Dtype),
    Array(ArrayForm),
    Tuple(List<Type>),
    /// Whether there is a value, and then the value or zeros.
    Optional(&'static Type),
    Object(ObjectForm),
}

#[repr(C)]
pub struct ArrayForm {
    pub declared: ArrayType,
    /// Nonzero if the function may write to an argument.
    pub writes: usize,
    /// Nonzero if the caller must not write to a result.
    pub read_only: usize,
}

#[repr(C, usize)]
#[expect(dead_code, reason = "the compiler makes these")]
pub enum ObjectForm {
    /// An array of code points.
    Str,
    Bytes,
    NamedTuple(&'static Class, List<Type>),
    /// The position of the member.
    Enum(&'static Class),
    Handle(&'static Class),
    /// A `Node`.
    Copied(&'static Copied),
    /// Python source for the argument of `np.dtype`, and the type of their bytes.
    Records(Text, &'static Type),
}

/// A list, a dict, a set or a dataclass. Arguments with the same table share one copy.
#[repr(C)]
pub struct Copied {
    pub kind: CopiedKind,
    /// The types in one row: an item, a key and a value, or every field.
    pub columns: List<Type>,
    pub layout: &'static Layout,
    /// Among the types that the overload's parameters copy.
    pub position: usize,
    /// Nonzero if the function may change an argument.
    pub changes: usize,
    /// Nonzero inside a list, a dict or a set.
    is_nested: usize,
}

#[repr(C, usize)]
#[expect(dead_code, reason = "the compiler makes these")]
pub enum CopiedKind {
    List,
    Dict,
    Set,
    Tuple,
    Dataclass(&'static Class),
}

#[repr(C)]
pub struct Class {
    /// The arguments of a `Description` of classes.py, in Python.
    pub description: Text,
    pub is_generator: usize,
    /// The class of results.
    pub own: Global<Ref>,
    /// A tuple of the class that was last looked at, and what `parts` of classes.py says of it.
    pub last: Global<Ref>,
}

#[repr(C)]
pub struct ExportedClass {
    pub class: &'static Class,
    /// With the module's name before it.
    pub name: Text,
    pub doc: Text,
    /// A generator has none.
    pub constructor: Option<&'static PyMethodDef>,
    pub members: List<Member>,
}

#[repr(C)]
pub struct Member {
    /// As `furnish` of classes.py names it.
    pub role: Text,
    pub definition: PyMethodDef,
}
