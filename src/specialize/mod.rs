//! From HIR to typed IR, by partial evaluation.
//!
//! The specialiser runs a function on [`Value`]s that stand for what is known at build time: a
//! dtype, a function, a tuple of other values, or a number that only the IR will compute. What it
//! cannot work out, it leaves in the IR. In
//!
//! ```python
//! def first(a):
//!     return a[0] if a.ndim == 1 else first(a[0])
//! ```
//!
//! the condition is static, so each rank gets straight code. A function of the user's becomes one
//! IR function, an *instance*, for each list of argument [forms](form::Form). A function of the
//! prelude is evaluated in place.

mod access;
mod advice;
mod arithmetic;
mod array_intrinsics;
mod attribute;
mod call;
mod cases;
mod changes;
mod classes;
mod closures;
mod conflict;
mod control;
mod copies;
mod crossing;
mod declarations;
mod declared;
mod device;
mod dialect;
mod entry;
mod exceptions;
mod export;
mod expression;
mod form;
mod generators;
mod globals;
mod guards;
mod handlers;
mod heap;
mod imported;
mod inferred;
mod inner_loops;
mod instance;
mod intrinsics;
mod iteration;
mod kernels;
mod keywords;
mod limits;
mod lists;
mod lookup;
mod loops;
mod masking;
mod members;
mod modules;
mod mutation;
mod numba_callees;
mod numba_expressions;
mod numba_scalars;
mod object_intrinsics;
mod objects;
mod operators;
mod parallel;
mod patterns;
mod raising;
mod recipes;
mod records;
mod seeds;
mod slots;
mod spelling;
mod statement;
mod strings;
mod subscript;
mod synthesis;
mod tables;
mod targets;
mod text;
mod transcript;
mod ufuncs;
mod unification;
mod value;
mod wrappers;
mod writes;

use std::rc::Rc;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::diagnostics::{Diagnostic, Sources, Span};
use crate::hir;
use crate::ir::{self, Builder, Diverged, End, FunctionId, Global, Site, Structured, Ty};
use crate::types::{Exception, Piece};
use control::{Edge, Target};
use dialect::Dialect;
use form::Form;
use modules::{ModuleId, Modules};
use value::{Binding, Value};

pub use export::{Program, specialize};
pub use imported::ADVICE;
pub use modules::{LIBRARIES, import_roots, prelude_digest};
pub use transcript::Transcript;

/// Why evaluation gave no value.
enum Stop {
    /// Control does not get here.
    Diverged,
    Error(Box<Diagnostic>),
    /// It depends on something whose error has been reported.
    Reported,
}

impl From<Diverged> for Stop {
    fn from(_: Diverged) -> Self {
        Self::Diverged
    }
}

type Eval<T = Value> = Result<T, Stop>;

/// A call that is being evaluated.
struct Frame {
    code: Rc<hir::Function>,
    module: ModuleId,
    is_users: bool,
    dialect: Dialect,
    locals: Vec<Binding>,
    returns: Target,
    /// Where `break` and `continue` go, innermost last.
    loops: Vec<[Target; 2]>,
    rescues: guards::Rescues,
    /// The forms that each loop's variables settled on when it was last evaluated.
    settled: FxHashMap<Span, Vec<Form>>,
    /// The variable that the last statement gave a new view, which the IR may not tell from its base.
    new_view: Option<hir::Local>,
    new_lists: Vec<lists::NewList>,
    at: Span,
}

type Returns = IndexMap<Span, Form>;

/// The IR function that is being built.
struct Context {
    b: Builder,
    /// None in an entry point or a module's statement.
    instance: Option<Rc<instance::Key>>,
    /// The object of the generator that this function resumes.
    generator: Option<objects::RowOf>,
    frames: Vec<Frame>,
    /// That of the user's function, or in an entry point that of the export.
    dialect: Dialect,
    /// In the loops that are being unrolled.
    positions: Vec<usize>,
    /// Whether the body of a parallel loop is being built.
    is_in_chunk: bool,
    /// The user's function, and the expression in it that is being evaluated.
    name: Arc<str>,
    at: Span,
    /// In an entry point, the `def` whose result is being converted.
    converting: Option<ir::Frame>,
    /// Jumps whose destination is not complete.
    pending: Vec<(Target, Edge)>,
    targets: usize,
    /// What each `return` of the user's function gives.
    returns: Returns,
    /// The table that holds a grid, by the grid's shape and numbers.
    tables: FxHashMap<(Vec<usize>, Vec<ir::Value>), ir::Value>,
    /// The globals of the prelude that have been looked up.
    constants: FxHashMap<(ModuleId, hir::Name), Value>,
    transcript: Transcript<Form>,
}

struct Specializer<'s> {
    sources: &'s mut Sources,
    modules: Modules,
    heap: heap::Heap,
    classes: classes::Classes,
    mutations: mutation::Mutations,
    boundary: declared::Boundary,
    ufuncs: ufuncs::Ufuncs,
    globals: globals::Globals,
    imported: Option<imported::Imported<'s>>,
    instances: instance::Instances,
    answers: instance::Answers,
    guesses: instance::Guesses,
    raised: exceptions::Raised,
    /// A function is absent while it is being built.
    functions: PrimaryMap<FunctionId, Option<ir::Function>>,
    variables: PrimaryMap<Global, Ty>,
    cx: Context,
    /// For each export of the manifest.
    options: Vec<crate::manifest::Options>,
    /// Whether instructions get locations.
    is_debug: bool,
    /// Whether those have spans, and instances have transcripts.
    is_explained: bool,
    transcripts: transcript::Transcripts<Form>,
    diagnostics: Vec<Diagnostic>,
    /// The [limit](limits) that has been passed.
    fatal: Option<Diagnostic>,
}

impl Structured for Specializer<'_> {
    fn b(&mut self) -> &mut Builder {
        &mut self.cx.b
    }
}

impl Context {
    fn new(name: &str, params: &[Ty], at: Span) -> Self {
        Self {
            b: Builder::new(name.to_owned(), params),
            instance: None,
            generator: None,
            frames: Vec::new(),
            dialect: Dialect::default(),
            positions: Vec::new(),
            is_in_chunk: false,
            name: name.into(),
            at,
            converting: None,
            pending: Vec::new(),
            targets: 0,
            returns: Returns::new(),
            tables: FxHashMap::default(),
            constants: FxHashMap::default(),
            transcript: Transcript::default(),
        }
    }
}

impl Specializer<'_> {
    fn f(&self) -> &ir::Function {
        &self.cx.b.f
    }

    fn frame(&mut self) -> &mut Frame {
        self.cx.frames.last_mut().expect("code runs in a frame")
    }

    fn in_prelude(&self) -> bool {
        self.cx.frames.last().is_some_and(|frame| !frame.is_users)
    }

    /// Builds another function, and gives the diagnostics that it caused.
    fn build<T>(
        &mut self,
        cx: Context,
        body: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> (ir::Function, Option<T>, Vec<Diagnostic>) {
        let outer = std::mem::replace(&mut self.cx, cx);
        let earlier = std::mem::take(&mut self.diagnostics);
        let result = body(self).map_err(|stop| self.report(stop)).ok();
        let cx = std::mem::replace(&mut self.cx, outer);
        (
            cx.b.f,
            result,
            std::mem::replace(&mut self.diagnostics, earlier),
        )
    }

    /// An error at the user's current expression.
    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.cx.at)
    }

    fn stop<T>(&self, mut error: Diagnostic) -> Eval<T> {
        if std::env::var_os("PYCC_TRACE_PRELUDE").is_some() {
            for frame in self.cx.frames.iter().rev().filter(|frame| !frame.is_users) {
                let place = self.sources.place(frame.at);
                error = error.note(format!("in `{}`, {place}", frame.code.name));
            }
        }
        Err(Stop::Error(Box::new(error)))
    }

    fn refuse<T>(&self, message: impl Into<String>) -> Eval<T> {
        self.stop(self.fault(message))
    }

    fn report(&mut self, stop: Stop) {
        if let Stop::Error(error) = stop {
            self.diagnostics.push(*error);
        }
    }

    /// The user's current line. Code that belongs to the prelude alone has none.
    fn site(&self, exception: Option<Exception>, text: Vec<Piece>) -> Site {
        let frame = ir::Frame {
            span: self.cx.at,
            function: self.cx.name.clone(),
        };
        let is_users = self.cx.frames.first().is_some_and(|frame| frame.is_users);
        let frame = is_users.then_some(frame).or(self.cx.converting.clone());
        Site {
            frames: frame.into_iter().collect(),
            exception: exception.map(Into::into),
            text: text.into(),
        }
    }

    /// The line that each of the user's frames has reached.
    fn location(&self) -> Option<Arc<ir::Location>> {
        let frames = self.cx.frames.iter().filter(|frame| frame.is_users);
        frames.fold(None, |caller, Frame { code, at, .. }| {
            let function = ir::Definition {
                name: (*code.name).into(),
                file: self.sources.name(at.file).into(),
                line: self.sources.line(code.span),
                exit: code.only_return().map(|span| self.sources.line(span)),
            };
            Some(Arc::new(ir::Location {
                function,
                line: self.sources.line(*at),
                span: self.is_explained.then_some(*at),
                caller,
            }))
        })
    }

    fn here(&self) -> Site {
        self.site(None, Vec::new())
    }

    fn failure(&self, exception: Exception, message: &str) -> Site {
        self.here().raising(exception, message)
    }

    fn require(&mut self, holds: ir::Value, exception: Exception, message: &str) {
        let site = self.failure(exception, message);
        self.b().check(holds, &site, &[]);
    }

    fn raise(&mut self, exception: Exception, message: &str) -> Stop {
        let end = End::Raise(self.failure(exception, message), ir::Values::new());
        self.b().end(end).into()
    }
}
