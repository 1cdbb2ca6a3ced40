//! One description of a compiled module, from which wrappers, headers and stubs are all made.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostics::Span;
use crate::manifest::Device;
use crate::types::{Class, Cores, Dtype, ErrorClass, Literal, Piece, Scalar, Type};

#[derive(Clone, Debug)]
pub struct Module {
    /// The import name, such as `geo._fast`.
    pub name: String,
    pub doc: Option<String>,
    /// As the manifest's module has it.
    pub is_lenient: bool,
    /// Those of the manifest, and the members of classes and generators. A setter follows its getter.
    pub exports: Vec<Export>,
    /// The user's exception classes, each after its bases.
    pub errors: Vec<ErrorClass>,
    /// The runtime knows a site by its position here.
    pub sites: Vec<Site>,
    /// For each unit, a symbol, and the positions of its sites, which its code finds there.
    pub site_maps: Vec<(String, Vec<usize>)>,
    pub variables: Vec<Variable>,
    /// An entry point with no arguments or results, to run once before any other.
    pub initializer: Option<String>,
}

/// Memory that starts as zeros. Each unit that uses it has its own symbol for it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub slots: usize,
    pub symbols: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Export {
    /// For a member, that of the manifest's export, a dot, and more.
    pub symbol: String,
    pub member: Option<Member>,
    pub ufunc: Option<Ufunc>,
    /// The position of the manifest's export that it comes from.
    pub listed: usize,
    /// Where its function is.
    pub defined: Span,
    pub doc: Option<String>,
    pub params: Vec<Param>,
    pub overloads: Vec<Overload>,
    /// Whether a call from Python lets go of the GIL.
    pub nogil: bool,
    pub device: Device,
}

/// Each overload of a ufunc is an inner loop, and each parameter an operand: an array whose first
/// axis is the loop's. The contiguous entry points are for cores that are all in C order.
#[derive(Clone, Debug)]
pub struct Ufunc {
    pub cores: Cores,
    pub is_generalized: bool,
    /// A number, `None` or `"reorderable"`.
    pub identity: Literal,
    /// For each overload and parameter, the rank of the array that the function takes, if it is one.
    pub ranks: Vec<Vec<Option<usize>>>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub class: Arc<Class>,
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Constructor,
    Static,
    // The first parameter of these is the instance.
    Method,
    Getter,
    Setter,
}

impl Module {
    pub fn functions(&self) -> impl Iterator<Item = &Export> {
        self.exports.iter().filter(|it| it.member.is_none())
    }

    /// All exports but the ufuncs.
    pub fn callables(&self) -> impl Iterator<Item = &Export> {
        self.exports.iter().filter(|it| it.ufunc.is_none())
    }

    pub fn ufuncs(&self) -> impl Iterator<Item = (&Export, &Ufunc)> {
        (self.exports.iter()).filter_map(|it| Some((it, it.ufunc.as_ref()?)))
    }

    pub fn on_gpu(&self) -> impl Iterator<Item = &Export> {
        self.exports.iter().filter(|it| it.device != Device::Cpu)
    }

    /// The classes whose instances have handles, each with its members.
    pub fn exported_classes(&self) -> IndexMap<&Class, Vec<(&Member, &Export)>> {
        let mut classes: IndexMap<_, Vec<_>> = IndexMap::new();
        for (member, export) in self
            .exports
            .iter()
            .filter_map(|it| Some((it.member.as_ref()?, it)))
        {
            classes
                .entry(&*member.class)
                .or_default()
                .push((member, export));
        }
        classes
    }

    /// The other classes that cross the boundary, each with the types of its fields somewhere.
    pub fn value_classes(&self) -> IndexMap<&Class, &[Type]> {
        let overloads = self.exports.iter().flat_map(|it| &it.overloads);
        let mut classes = IndexMap::new();
        for ty in overloads.flat_map(Overload::types) {
            if let (Type::Class(class, fields), false) = (ty, ty.is_handle()) {
                classes.entry(&**class).or_insert(&fields[..]);
            }
        }
        classes
    }
}

/// What a kernel's entry point takes first. Each is three integers.
const LAUNCH_PARAMS: [&str; 2] = ["groups", "group_size"];

impl Export {
    /// How many of its parameters are not the function's.
    pub fn launch_params(&self) -> usize {
        LAUNCH_PARAMS.len() * usize::from(self.device == Device::Kernel)
    }

    /// The name in GPU code of an overload, or of its copy for contiguous arrays. PTX has only ASCII.
    pub fn kernel_name(&self, overload: usize, is_contiguous: bool) -> String {
        let letter = |it: char| match it.is_ascii() {
            true => it.to_string(),
            false => format!("u{:04x}", u32::from(it)),
        };
        let mut name = String::from_iter(self.symbol.chars().map(letter));
        if self.overloads.len() > 1 {
            name += &format!("__{overload}");
        }
        name + if is_contiguous { "__contiguous" } else { "" }
    }

    pub fn add_launch_params(&mut self) {
        for name in LAUNCH_PARAMS[..self.launch_params()].iter().rev() {
            let mut param = Param {
                name: (*name).to_owned(),
                positional: true,
                keyword: false,
                default: None,
            };
            while self.params.iter().any(|it| it.name == param.name) {
                param.name.push('_');
            }
            self.params.insert(0, param);
            for overload in &mut self.overloads {
                let axes = vec![Type::Scalar(Scalar::INT); 3];
                overload.params.insert(0, Type::Tuple(axes));
            }
        }
    }

    pub fn name(&self) -> &str {
        self.member.as_ref().map_or(&self.symbol, |it| &it.name)
    }

    /// What messages call it.
    pub fn title(&self) -> String {
        match &self.member {
            Some(Member { class, name, role }) if *role != Role::Constructor => {
                format!("{}.{name}", class.name)
            }
            _ => self.symbol.clone(),
        }
    }

    pub fn has_receiver(&self) -> bool {
        let role = self.member.as_ref().map(|it| it.role);
        matches!(role, Some(Role::Method | Role::Getter | Role::Setter))
    }

    /// Whether it is a binary operator, which leaves an operand of another type to that one's class.
    pub fn is_operator(&self) -> bool {
        const OPERATORS: &str = "eq ne lt le gt ge add sub mul matmul truediv floordiv mod divmod \
            pow lshift rshift and or xor";
        let stem = self
            .name()
            .strip_prefix("__")
            .and_then(|it| it.strip_suffix("__"));
        let is_known = |stem: &str| OPERATORS.split(' ').any(|it| it == stem);
        stem.is_some_and(|stem| {
            is_known(stem) || stem.strip_prefix(['r', 'i']).is_some_and(is_known)
        })
    }
}

impl Role {
    /// As `furnish` of runtime/python/src/exchange/classes.py names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Constructor => "constructor",
            Self::Static => "static",
            Self::Method => "method",
            Self::Getter => "getter",
            Self::Setter => "setter",
        }
    }
}

impl Overload {
    /// Those of a ufunc's operands.
    pub fn dtypes(&self) -> impl Iterator<Item = Dtype> {
        self.params.iter().filter_map(Type::element)
    }

    /// Those of its parameters and result, and their parts.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.params
            .iter()
            .chain([&self.result])
            .flat_map(Type::walk)
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub positional: bool,
    pub keyword: bool,
    pub default: Option<Literal>,
}

/// An export under one signature.
#[derive(Clone, Debug)]
pub struct Overload {
    /// The types of the first parameters. The defaults of any others are compiled in.
    pub params: Vec<Type>,
    pub result: Type,
    pub is_inferred: bool,
    /// Where the signature is, or else the export that implies it.
    pub span: Span,
    /// For each type that `params` copy, whether the function may change such an argument.
    pub changes: Vec<bool>,
    /// For each array in `params`, in order, whether the function may write to it.
    pub writes: Vec<bool>,
    /// For each array in `result`, in order, whether NumPy's would not be writable.
    pub read_only: Vec<bool>,
    /// The entry point for each CPU level, lowest first, when every array declared with any
    /// strides is C-contiguous.
    pub contiguous: Vec<String>,
    /// The entry point otherwise. There is none if no array is declared with any strides.
    pub strided: Option<String>,
}

/// A place that raises, prints, or passes on an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The lines of the user's source that were running, innermost first.
    pub frames: Vec<Frame>,
    pub exception: Option<ErrorClass>,
    pub text: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Relative to the manifest.
    pub file: String,
    pub line: u32,
    pub function: String,
}
