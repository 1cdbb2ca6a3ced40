//! One description of a compiled module, from which wrappers, headers and stubs are all made.

use crate::diagnostics::Span;
use crate::types::{Exception, Literal, Piece, Type};

#[derive(Clone, Debug)]
pub struct Module {
    /// The import name, such as `geo._fast`.
    pub name: String,
    pub doc: Option<String>,
    pub exports: Vec<Export>,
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
    pub symbol: String,
    /// Where its function is.
    pub defined: Span,
    pub doc: Option<String>,
    pub params: Vec<Param>,
    pub overloads: Vec<Overload>,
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
    pub exception: Option<Exception>,
    pub text: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Relative to the manifest.
    pub file: String,
    pub line: u32,
    pub function: String,
}
