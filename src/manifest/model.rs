//! A manifest after validation: options are inherited and signatures are parsed.

use std::path::PathBuf;

use crate::diagnostics::Span;
use crate::types::Type;

#[derive(Clone, Debug)]
pub struct Module {
    /// The import name, such as `geo._fast`.
    pub name: String,
    /// An absolute path.
    pub source: PathBuf,
    pub source_span: Span,
    pub exports: Vec<Export>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub symbol: String,
    /// The module in `function = "geo.metrics:dist"`; otherwise the function is in `source`.
    pub module: Option<String>,
    pub function: String,
    /// Where the function is named.
    pub span: Span,
    pub signatures: Vec<Signature>,
    pub options: Options,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub params: Vec<Type>,
    /// `None` when the return type is to be inferred.
    pub result: Option<Type>,
    pub span: Span,
}

/// The options that change the code of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub bounds_check: bool,
    pub fast_math: bool,
}
