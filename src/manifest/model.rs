//! A manifest after validation: options are inherited and signatures are parsed.

use std::path::PathBuf;

use crate::diagnostics::Span;
use crate::types::{Arithmetic, Cores, Literal, Type};

#[derive(Clone, Debug, Hash)]
pub struct Module {
    /// The import name, such as `geo._fast`.
    pub name: String,
    pub name_span: Span,
    /// An absolute path.
    pub source: PathBuf,
    pub source_span: Span,
    pub exports: Vec<Export>,
    pub emit: Vec<Emit>,
    /// `portable`, `native`, or what may be the name of a CPU.
    pub cpu: String,
    /// Where `cpu` is set, if it is.
    pub cpu_span: Option<Span>,
    pub c_prefix: String,
    /// Whether globals come from running the source in Python.
    pub imports_globals: bool,
    /// The name of a `CC`, if the source is a script that is to be run until it compiles that.
    pub script: Option<String>,
    /// Whether its functions take what those of numba.pycc do, as far as that loses nothing.
    pub is_lenient: bool,
    /// Whether `pycc explain` is asking, so that types and places must be kept.
    pub is_explained: bool,
    /// That of its C library: numbers, with dots between them.
    pub version: Option<String>,
    /// The processor that `hsaco` is for.
    pub amd_gpu: &'static str,
}

impl Module {
    pub fn has_debug_exports(&self) -> bool {
        self.exports.iter().any(|export| export.options.debug)
    }

    pub fn needs_bitcode(&self) -> bool {
        (self.emit.iter()).any(|it| matches!(it, Emit::Bitcode | Emit::LlvmIr | Emit::Asm))
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Export {
    pub symbol: String,
    /// The module in `function = "geo.metrics:dist"`; otherwise the function is in `source`.
    pub module: Option<String>,
    pub function: String,
    /// Where the function is named.
    pub span: Span,
    /// For a class, those of its constructor.
    pub signatures: Vec<Signature>,
    /// Set if it is a class. The signatures of a method leave `self` out.
    pub methods: Option<Vec<Export>>,
    /// Set if it is a ufunc or a gufunc. Its signatures are in the order in which NumPy tries them.
    pub ufunc: Option<Ufunc>,
    /// The module and the name of a function that makes arguments for `pycc verify`.
    pub inputs: Option<(Option<String>, String)>,
    pub options: Options,
    pub c_abi: CAbi,
    /// Where the export itself sets `c-abi`, rather than inheriting it.
    pub c_abi_span: Option<Span>,
}

#[derive(Clone, Debug, Hash)]
pub struct Ufunc {
    /// The layout of a gufunc.
    pub cores: Option<Cores>,
    pub identity: Option<(Identity, Span)>,
}

/// What a reduction starts from.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Identity {
    /// Its first element, though the order of the others does not matter.
    Reorderable,
    Bool(bool),
    Int(i64),
    /// By its bits.
    Float(u64),
}

impl Identity {
    pub fn literal(self) -> Literal {
        match self {
            Self::Reorderable => Literal::Str("reorderable".to_owned()),
            Self::Bool(truth) => Literal::Bool(truth),
            Self::Int(value) => Literal::Int(value.into()),
            Self::Float(bits) => Literal::Float(f64::from_bits(bits)),
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    /// `None` when the return type is to be inferred.
    pub result: Option<Type>,
    pub names: Names,
    pub span: Span,
}

/// The classes that some types name, which only the source can tell more of.
pub type Names = Vec<(String, Span)>;

/// The options that change the code of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub bounds_check: bool,
    pub fast_math: bool,
    pub debug: bool,
    pub parallel: bool,
    pub nogil: bool,
    /// Without one, each function's decorator decides.
    pub arithmetic: Option<Arithmetic>,
    pub stated: Stated,
    pub device: Device,
}

/// Where an export runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Device {
    Cpu,
    /// On a GPU, in a grid that the caller chooses.
    Kernel,
    /// On a GPU, as the loop of a ufunc.
    Elementwise,
}

/// Which options the manifest sets. The decorator of an exported function can set the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stated {
    pub bounds_check: bool,
    pub fast_math: bool,
    pub parallel: bool,
    pub nogil: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum)]
pub enum Emit {
    /// A Python extension module and its type stub
    Extension,
    /// A shared C library and its header
    Shared,
    /// A static C library and its header
    Static,
    /// The C library as one object file
    Object,
    /// The C library as LLVM bitcode, and its runtime
    Bitcode,
    /// The C library as LLVM's text, and its runtime
    LlvmIr,
    /// The C library as assembly, and its runtime
    Asm,
    /// A Python module that runs the optimised code as bytecode, with every access checked
    Bytecode,
    /// The GPU code as SPIR-V, for OpenCL
    Spirv,
    /// The GPU code as PTX, for CUDA
    Ptx,
    /// The GPU code as an AMD code object
    Hsaco,
}

impl Emit {
    pub fn is_for_gpu(self) -> bool {
        matches!(self, Self::Spirv | Self::Ptx | Self::Hsaco)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CAbi {
    /// The function returns a status, and gives its results through pointers.
    Status,
    /// The function returns its result.
    Plain,
}
