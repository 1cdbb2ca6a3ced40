//! Python source as an untyped tree, with names resolved and sugar removed.
//!
//! `def`, `class` and `import` are assignments, `elif` is a nested `if`, and `assert` is an `if` that
//! raises. A construct that cannot be compiled stays in the tree as `Unsupported`, and is an error
//! only if compiled code reaches it.

mod class;
mod expression;
mod handlers;
mod liveness;
mod mentions;
mod nesting;
mod operands;
mod parse;
mod patterns;
mod scope;
mod statement;
mod tokens;
mod usage;

use std::collections::BTreeSet;
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::Span;

pub use class::mangled;
pub use mentions::{Gathering, Mentions, Target, Use};
pub use parse::{parse, parse_lazily, parse_part};
pub use patterns::{Case, Pattern, PatternKind};
pub use tokens::{Lexeme, lexemes};
pub use usage::Usage;

pub type Name = Rc<str>;

/// The keyword of a `**` argument.
pub const UNPACKED: &str = "**";

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Local(u32);
entity_impl!(Local, "local");

#[derive(Default)]
pub struct Module {
    pub doc: Option<String>,
    pub statements: Vec<TopLevel>,
    /// Globals that some function rebinds, and that function.
    pub rebound_by_functions: FxHashMap<Name, Span>,
    /// Every `def` and `lambda`, at any depth.
    pub definitions: Vec<Rc<Function>>,
}

/// A statement of the module, which is evaluated only when one of its names is needed.
pub struct TopLevel {
    /// The statement as a function without parameters, whose locals are the globals it binds.
    pub code: Rc<Function>,
    /// It has not been parsed: `code` is empty, and its span is the text to parse.
    pub is_deferred: bool,
    pub usage: Usage,
    pub functions: GlobalUse,
    /// The module that an import names.
    pub import: Option<ModulePath>,
}

/// What the functions that a statement defines do with globals.
#[derive(Default)]
pub struct GlobalUse {
    /// Whether it defines any.
    pub exist: bool,
    pub reads: FxHashSet<Name>,
    pub writes: FxHashSet<Name>,
    pub write_arguments: bool,
}

#[derive(Clone, Debug)]
pub struct ModulePath {
    /// The number of leading dots.
    pub level: u32,
    pub dotted: String,
}

pub struct Function {
    pub name: Name,
    pub span: Span,
    pub doc: Option<String>,
    pub is_generator: bool,
    pub params: Vec<Param>,
    pub locals: PrimaryMap<Local, Name>,
    /// The enclosing function's locals that this one reads.
    pub captures: Vec<Capture>,
    /// The locals of which one value may be read twice.
    pub reread: BTreeSet<Local>,
    /// The captures that it declares `nonlocal`.
    pub rebinds: Vec<Local>,
    /// In an `__init__`, the attributes that are assigned before anything can read them.
    pub initializes: Vec<Name>,
    pub body: Vec<Stmt>,
}

pub struct Class {
    /// A function without parameters, named as the class is, whose locals are its attributes.
    pub body: Rc<Function>,
    /// The names that have annotations, and the text of each.
    pub annotations: Vec<(Name, Span)>,
}

impl Function {
    pub fn empty(name: Name, span: Span) -> Self {
        Self {
            name,
            span,
            doc: None,
            is_generator: false,
            params: Vec::new(),
            locals: PrimaryMap::new(),
            captures: Vec::new(),
            reread: BTreeSet::new(),
            rebinds: Vec::new(),
            initializes: Vec::new(),
            body: Vec::new(),
        }
    }

    /// Whether this is a comprehension's clause that gives exactly one result for each item.
    pub fn gives_one(&self) -> bool {
        let last = self.body.last().map(|stmt| &stmt.kind);
        matches!(
            last,
            Some(StmtKind::Return(Expr {
                kind: ExprKind::Tuple(_),
                ..
            }))
        )
    }

    /// The `return` that ends the body, if there is no other.
    pub fn only_return(&self) -> Option<Span> {
        fn returns(stmt: &Stmt) -> bool {
            let (first, second) = match &stmt.kind {
                StmtKind::If(_, yes, no) => (yes, no),
                StmtKind::While(_, it) | StmtKind::For(_, _, it) => (&it.body, &it.otherwise),
                other => return matches!(other, StmtKind::Return(_)),
            };
            first.iter().chain(second).any(returns)
        }
        let (last, others) = self.body.split_last()?;
        let is_only = matches!(last.kind, StmtKind::Return(_)) && !others.iter().any(returns);
        is_only.then_some(last.span)
    }

    /// Whether another function is written in this one's body.
    pub fn encloses(&self, other: &Self) -> bool {
        let holds = |Stmt { span, .. }: &Stmt| {
            span.file == other.span.file && span.range().contains(&other.span.range().start)
        };
        !std::ptr::eq(self, other) && self.body.iter().any(holds)
    }
}

#[derive(Clone, Copy)]
pub struct Capture {
    pub outer: Local,
    pub inner: Local,
}

pub struct Param {
    pub local: Local,
    pub kind: ParamKind,
    pub has_default: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParamKind {
    Positional,
    Either,
    /// `*args`.
    Rest,
    Keyword,
    /// `**kwargs`.
    Keywords,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    /// Every local that the statement may bind or delete, in order of their numbers.
    pub binds: Vec<Local>,
    /// Those of `binds` that nothing reads afterwards.
    pub dead: Vec<Local>,
}

pub enum StmtKind {
    Expr(Expr),
    Assign(Vec<Expr>, Expr),
    Update(Expr, Operator, Expr),
    Delete(Local),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Loop),
    For(Expr, Expr, Loop),
    Break,
    Continue,
    Return(Expr),
    /// The exception, and its cause.
    Raise(Expr, Option<Expr>),
    /// A bare `raise`.
    Reraise,
    /// The body, the handlers, and the `else` block.
    Try(Vec<Stmt>, Vec<Handler>, Vec<Stmt>),
    /// The body, and the `finally` block.
    Finally(Protected, Vec<Stmt>),
    /// The manager, and the target of its `as`.
    With(Expr, Option<Expr>, Protected),
    Match(Expr, Vec<Case>),
}

pub struct Handler {
    /// A class, or a tuple of them.
    pub classes: Expr,
    pub name: Option<Local>,
    pub body: Vec<Stmt>,
    /// The locals that the statement binds, but that neither the handler nor later code reads.
    pub dead: Vec<Local>,
}

/// Statements that something must follow, even if they raise.
pub struct Protected {
    pub body: Vec<Stmt>,
    /// The locals that the statement binds, but that nothing reads after an exception.
    pub dead: Vec<Local>,
}

#[derive(Default)]
pub struct Loop {
    pub body: Vec<Stmt>,
    pub otherwise: Vec<Stmt>,
    /// The locals that the statement binds, but that no iteration passes on.
    pub dead: Vec<Local>,
    /// Of a `for`: the locals that an iteration may read before it assigns them.
    pub exposed: BTreeSet<Local>,
    /// Of a `for`: the locals that it binds, but that nothing reads after its last iteration.
    pub unused_after: Vec<Local>,
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Constant(Constant),
    Local(Local),
    Global(Name),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Starred(Box<Expr>),
    Slice(Box<[Expr; 3]>),
    /// The parts of an f-string.
    Text(Vec<Expr>),
    /// `{value!s}` in an f-string.
    Str(Box<Expr>),
    /// `{value!r}` in an f-string.
    Repr(Box<Expr>),
    Ascii(Box<Expr>),
    /// `{value:specification}` in an f-string.
    Formatted(Box<[Expr; 2]>),
    Attribute(Box<Expr>, Name),
    Subscript(Box<[Expr; 2]>),
    Call(Box<Expr>, Vec<Expr>, Vec<(Name, Expr)>),
    Unary(Unary, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// The condition, then the two choices.
    Conditional(Box<[Expr; 3]>),
    Yield(Box<Expr>),
    /// `target := value`.
    Named(Box<[Expr; 2]>),
    /// A function and the defaults of its parameters.
    Function(Rc<Function>, Vec<Expr>),
    /// Joins the tuples that a function gives for each item of an iterable.
    Comprehension(Collection, Rc<Function>, Box<Expr>),
    /// With its bases.
    Class(Rc<Class>, Vec<Expr>),
    /// What a module of the prelude binds to a name.
    Prelude(&'static str, &'static str),
    Module(ModulePath),
    /// What the construct is called, and what to do instead.
    Unsupported(&'static str, &'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collection {
    List,
    Generator,
}

pub enum Constant {
    None,
    Ellipsis,
    Bool(bool),
    Int(i128),
    Float(f64),
    Imaginary(f64),
    Str(Name),
    Bytes(Vec<u8>),
    Exception(crate::types::Exception),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Negative,
    Positive,
    Invert,
}

impl Unary {
    /// The function of Python's `operator` module.
    pub fn function(self) -> &'static str {
        match self {
            Self::Negative => "neg",
            Self::Positive => "pos",
            Self::Invert => "invert",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    MatrixMultiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl Operator {
    /// The function of Python's `operator` module.
    pub fn function(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Subtract => "sub",
            Self::Multiply => "mul",
            Self::MatrixMultiply => "matmul",
            Self::Divide => "truediv",
            Self::FloorDivide => "floordiv",
            Self::Modulo => "mod",
            Self::Power => "pow",
            Self::ShiftLeft => "lshift",
            Self::ShiftRight => "rshift",
            Self::And => "and_",
            Self::Or => "or_",
            Self::Xor => "xor",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Order(crate::types::Comparison),
    Is,
    IsNot,
    In,
    NotIn,
}
