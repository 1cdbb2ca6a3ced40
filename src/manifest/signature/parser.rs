//! From the syntax tree of a type to the type.

use std::cell::RefCell;
use std::sync::Arc;

use ruff_python_ast::{Arguments, Expr, ExprCall, ExprSubscript, Number, Operator};
use ruff_python_parser::parse_parenthesized_expression_range;
use ruff_text_size::{Ranged, TextRange};

use super::names::{
    Generic, NONE, STR, dtype, generic, is_code, is_half, known_names, name, unknown_type,
};
use crate::diagnostics::{Diagnostic, Span};
use crate::manifest::model::Names;
use crate::types::{
    ArrayType, Class, ClassKind, Container, Dtype, Layout, MAX_RANK, Scalar, Structure, Type,
};

/// Bounds the depth of the syntax tree, and so of the stack.
const MAX_TEXT: usize = 16_384;

/// The most types that one tuple may be made of, at all depths.
const MAX_TUPLE: usize = 1024;

pub struct Parser<'a> {
    span: Span,
    /// Where the text starts within `span`, unless escapes hide its positions.
    offset: Option<usize>,
    names: &'a RefCell<Names>,
}

impl<'n> Parser<'n> {
    pub fn within(span: Span, literal: &str, text: &str, names: &'n RefCell<Names>) -> Self {
        Self {
            span,
            offset: literal.find(text).filter(|_| !literal.contains('\\')),
            names,
        }
    }

    pub fn expression(&self, text: &str) -> Result<Expr, Diagnostic> {
        let invalid = |why| {
            Diagnostic::error(format!("invalid signature: {why}"))
                .help("write `f8(f8[:], i8)`, or `(f8[:], i8)` to have the return type inferred")
        };
        if text.trim().is_empty() {
            return Err(invalid("it is empty".to_owned()).at(self.span));
        }
        if text.len() > MAX_TEXT {
            return Err(invalid(format!("it is longer than {MAX_TEXT} bytes")).at(self.span));
        }
        let whole = TextRange::up_to((text.len() as u32).into());
        let parsed = parse_parenthesized_expression_range(text, whole)
            .map_err(|error| invalid(error.error.to_string()).at(self.span(error.location)))?;
        Ok(parsed.into_expr())
    }

    pub fn types(&self, exprs: &[Expr]) -> Result<Vec<Type>, Diagnostic> {
        exprs.iter().map(|expr| self.ty(expr)).collect()
    }

    pub fn ty(&self, expr: &Expr) -> Result<Type, Diagnostic> {
        match expr {
            Expr::NoneLiteral(_) => Ok(Type::None),
            Expr::Subscript(subscript) => match generic(&subscript.value) {
                Some(generic) => self.apply(generic, expr, items(&subscript.slice)),
                None => self.subscript(subscript),
            },
            Expr::Call(call) => self.construct(expr, call),
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                self.union(expr, [&*union.left, &*union.right])
            }
            Expr::StringLiteral(string) => {
                let text = string.value.to_str();
                let is_plain = string.range().len().to_usize() == text.len() + 2;
                let inner = Parser {
                    span: self.span(string.range()),
                    offset: self.offset.filter(|_| is_plain).map(|_| 1),
                    names: self.names,
                };
                inner.ty(&inner.expression(text)?)
            }
            Expr::Tuple(_) => Err(self
                .error(expr, "expected a type")
                .help("a tuple is written `tuple[f8, i8]` or `Tuple((f8, i8))`")),
            _ => self.named(expr),
        }
    }

    fn named(&self, expr: &Expr) -> Result<Type, Diagnostic> {
        match name(expr) {
            Some(name) if NONE.contains(&name) => Ok(Type::None),
            Some(name) if STR.contains(&name) => Ok(Type::Str),
            Some("bytes") => Ok(Type::Bytes),
            Some(name @ ("list" | "dict" | "set" | "tuple")) => Err(self
                .error(expr, format!("`{name}` needs the types of its items"))
                .help("write `list[int]`, `dict[str, float]`, `set[int]` or `tuple[int, float]`")),
            Some("ndarray") => Err(self.rankless(expr)),
            _ if let Some(name) = self.users_name(expr) => {
                let class = Class::new(name, ClassKind::Opaque);
                Ok(Type::Class(Arc::new(class), Vec::new()))
            }
            _ => Ok(Type::Scalar(Scalar::parameter(self.dtype(expr)?))),
        }
    }

    /// A name that only the source can define, which is noted.
    fn users_name<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        let name = name(expr).filter(|it| {
            expr.is_name_expr() && dtype(it).is_none() && !is_half(it) && !is_code(it)
        })?;
        self.names
            .borrow_mut()
            .push((name.to_owned(), self.span(expr.range())));
        Some(name)
    }

    fn rankless(&self, at: impl Ranged) -> Diagnostic {
        self.error(at, "this does not say how many axes the array has")
            .help("write `f8[:]`, or `f8[:, :]` for two; in an annotation, `Annotated[np.ndarray, \"f8[:]\"]`")
    }

    pub fn union<'a>(
        &self,
        at: &Expr,
        variants: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Type, Diagnostic> {
        let variants: Result<Vec<_>, _> = variants.into_iter().map(|it| self.ty(it)).collect();
        match &variants?[..] {
            [only] => Ok(only.clone()),
            [Type::None, other] | [other, Type::None] => Ok(other.clone().optional()),
            _ => Err(self
                .error(at, "a type can be in a union only with `None`")
                .help("list a signature for each type")),
        }
    }

    /// `list[f8]`, or `List(f8)`.
    fn apply(&self, generic: Generic, at: &Expr, args: &[Expr]) -> Result<Type, Diagnostic> {
        match (generic, args) {
            (Generic::Tuple, [item, Expr::EllipsisLiteral(_)]) => {
                Ok(Type::Container(Container::Tuple, vec![self.ty(item)?]))
            }
            (Generic::Tuple, _) => match args.iter().find(|it| it.is_ellipsis_literal_expr()) {
                Some(dots) => Err(self
                    .error(dots, "a tuple of any length has items of one type")
                    .help("write `tuple[f8, ...]`, or list every item")),
                None => self.tuple(at, self.types(args)?, 1),
            },
            (Generic::Optional, [item]) => Ok(self.ty(item)?.optional()),
            (Generic::Union, _) => self.union(at, args),
            (Generic::Annotated, [_, item]) => self.ty(item),
            (Generic::Iterator, [item]) => {
                let class = Class::new("", ClassKind::Generator);
                Ok(Type::Class(Arc::new(class), vec![self.ty(item)?]))
            }
            (Generic::Container(container), [first, ..]) if args.len() == container.columns() => {
                let items = self.types(args)?;
                if container != Container::List && !items[0].is_hashable() {
                    return Err(self.error(first, format!("`{}` cannot be hashed", items[0])));
                }
                Ok(Type::Container(container, items))
            }
            (Generic::Array | Generic::UniTuple, _) => {
                Err(self.error(at, "this takes its arguments in parentheses"))
            }
            (Generic::Container(Container::Dict) | Generic::Annotated, _) => {
                Err(self.error(at, "this takes 2 types"))
            }
            _ => Err(self.error(at, "this takes 1 type")),
        }
    }

    fn dtype(&self, expr: &Expr) -> Result<Dtype, Diagnostic> {
        (name(expr).and_then(dtype)).ok_or_else(|| self.misfit(expr, "a number type, such as `f8`"))
    }

    /// `f8[:, ::1]`, or `Point[f8, f8]` for a class and the types of its fields.
    fn subscript(&self, subscript: &ExprSubscript) -> Result<Type, Diagnostic> {
        if let Some("NDArray" | "ndarray") = name(&subscript.value) {
            return Err(self.rankless(subscript));
        }
        let items = items(&subscript.slice);
        let is_type = |it: &Expr| !it.is_slice_expr() && !it.is_number_literal_expr();
        if items.iter().all(is_type)
            && let Type::Class(class, _) = self.named(&subscript.value)?
        {
            return Ok(Type::Class(class, self.types(items)?));
        }
        let mut contiguous = Vec::new();
        for (axis, item) in items.iter().enumerate() {
            if self.is_contiguous(item)? {
                contiguous.push(axis);
            }
        }
        let layout = match contiguous[..] {
            [] => Layout::Strided,
            [axis] if axis + 1 == items.len() => Layout::C,
            [0] => Layout::Fortran,
            _ => return Err(self.error(subscript, "only the first or the last axis can be `::1`")),
        };
        self.array(subscript, &subscript.value, items.len(), layout)
    }

    fn is_contiguous(&self, axis: &Expr) -> Result<bool, Diagnostic> {
        let slice = axis.as_slice_expr();
        let slice = slice.filter(|slice| slice.lower.is_none() && slice.upper.is_none());
        match slice.map(|slice| slice.step.as_deref().map(integer)) {
            Some(None) => Ok(false),
            Some(Some(Some(1))) => Ok(true),
            _ => Err(self.error(axis, "an axis is written `:`, or `::1` if it is contiguous")),
        }
    }

    /// Numba's spellings, such as `Array(f8, 2, 'C')`, `Tuple((f8, i8))` and `List(f8)`.
    fn construct(&self, at: &Expr, call: &ExprCall) -> Result<Type, Diagnostic> {
        match generic(&call.func) {
            Some(Generic::Array) => self.construct_array(call),
            Some(Generic::UniTuple) => {
                let [item, count] = self.arguments(call, ["dtype", "count"], &[])?;
                self.tuple(call, vec![self.ty(item)?], self.count(count)?)
            }
            Some(Generic::Tuple) => match self.positional(call)? {
                [one] if let Some(items) = display(one) => self.tuple(call, self.types(items)?, 1),
                [Expr::BinOp(product)]
                    if let (Some(items), Operator::Mult) = (display(&product.left), product.op) =>
                {
                    self.tuple(call, self.types(items)?, self.count(&product.right)?)
                }
                _ => Err(self.error(call, "`Tuple` takes one tuple, as in `Tuple((f8, i8))`")),
            },
            Some(generic @ Generic::Container(Container::List | Container::Set)) => {
                let [item] = self.arguments(call, ["dtype"], &["reflected"])?;
                self.apply(generic, at, std::slice::from_ref(item))
            }
            Some(generic) => self.apply(generic, at, self.positional(call)?),
            None => {
                let mut error = self.misfit(
                    &call.func,
                    "`Array`, `Tuple`, `List` or the like before `(`",
                );
                let help = "several results are one tuple: `tuple[f8, f8](f8[:])`";
                error.help = error.help.or(Some(help.to_owned()));
                Err(error)
            }
        }
    }

    /// `readonly` changes nothing: any array that a function does not write to may be read-only.
    fn construct_array(&self, call: &ExprCall) -> Result<Type, Diagnostic> {
        let [dtype, rank, layout] =
            self.arguments(call, ["dtype", "ndim", "layout"], &["readonly", "aligned"])?;
        let letter = layout.as_string_literal_expr();
        let layout = match letter.map(|letter| letter.value.to_str()) {
            Some("C") => Layout::C,
            Some("F") => Layout::Fortran,
            Some("A") => Layout::Strided,
            _ => return Err(self.error(layout, "the layout must be 'C', 'F' or 'A'")),
        };
        self.array(call, dtype, self.count(rank)?, layout)
    }

    fn array(
        &self,
        at: impl Ranged,
        element: &Expr,
        rank: usize,
        layout: Layout,
    ) -> Result<Type, Diagnostic> {
        if rank > MAX_RANK {
            return Err(self.error(at, format!("an array has at most {MAX_RANK} axes")));
        }
        let layout = match (rank, layout) {
            (0, _) | (1, Layout::Fortran) => Layout::C,
            _ => layout,
        };
        let is_known = name(element).is_some_and(|name| known_names().any(|it| it == name));
        if let Some(name) = (!is_known).then(|| self.users_name(element)).flatten() {
            if layout == Layout::Fortran || rank == MAX_RANK {
                return Err(self.error(
                    at,
                    "an array of records cannot be in Fortran order, or have so many axes",
                ));
            }
            let name = Some(name.to_owned());
            return Ok(Type::records(
                Structure {
                    name,
                    ..Structure::default()
                },
                rank,
                layout,
            ));
        }
        Ok(Type::Array(ArrayType {
            dtype: self.dtype(element)?,
            rank,
            layout,
        }))
    }

    /// The tuple of `items`, repeated.
    fn tuple(&self, at: impl Ranged, items: Vec<Type>, times: usize) -> Result<Type, Diagnostic> {
        if items
            .iter()
            .flat_map(Type::walk)
            .count()
            .max(1)
            .saturating_mul(times)
            > MAX_TUPLE
        {
            return Err(self.error(at, format!("a tuple holds at most {MAX_TUPLE} items")));
        }
        Ok(Type::Tuple(vec![items; times].concat()))
    }

    fn count(&self, expr: &Expr) -> Result<usize, Diagnostic> {
        integer(expr).ok_or_else(|| self.error(expr, "expected a small whole number"))
    }

    pub fn positional<'a>(&self, call: &'a ExprCall) -> Result<&'a [Expr], Diagnostic> {
        match call.arguments.keywords.first() {
            Some(keyword) => Err(self.error(keyword, "a signature lists types without names")),
            None => Ok(&call.arguments.args),
        }
    }

    /// The arguments called `names`, given by position or by keyword. `flags` are optional.
    fn arguments<'a, const N: usize>(
        &self,
        call: &'a ExprCall,
        names: [&str; N],
        flags: &[&str],
    ) -> Result<[&'a Expr; N], Diagnostic> {
        let arguments: &Arguments = &call.arguments;
        let given: Vec<_> = (names.iter().enumerate())
            .filter_map(|(position, name)| arguments.find_argument_value(name, position))
            .collect();
        let flags = (flags.iter().zip(N..))
            .filter_map(|(&flag, at)| Some((flag, arguments.find_argument_value(flag, at)?)))
            .filter_map(|(flag, given)| Some((flag, given.as_boolean_literal_expr()?.value)))
            // Compiled code takes no unaligned array.
            .filter(|&flag| flag != ("aligned", false));
        let all_used = given.len() + flags.count() == arguments.len();
        let given = given.try_into().ok().filter(|_| all_used);
        let expected = || format!("expected the arguments ({})", names.join(", "));
        given.ok_or_else(|| self.error(arguments, expected()))
    }

    /// The error for an expression that stands where `expected` should.
    fn misfit(&self, expr: &Expr, expected: &str) -> Diagnostic {
        match name(expr).filter(|name| known_names().all(|it| it != *name)) {
            Some(name) if is_half(name) => self.error(
                expr,
                "half-precision floats are not supported in signatures",
            ),
            Some(name) => unknown_type(name, self.span(expr.range()), std::iter::empty()),
            None if expr.is_subscript_expr() => (self.error(expr, format!("expected {expected}")))
                .help("all axes go in one pair of brackets: `f8[:, :]`"),
            None => self.error(expr, format!("expected {expected}")),
        }
    }

    fn error(&self, at: impl Ranged, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span(at.range()))
    }

    fn span(&self, range: TextRange) -> Span {
        self.offset.map_or(self.span, |offset| {
            let start = self.span.range().start + offset;
            let range = start + range.start().to_usize()..start + range.end().to_usize();
            Span::new(self.span.file, range)
        })
    }
}

pub fn items(expr: &Expr) -> &[Expr] {
    match expr {
        Expr::Tuple(tuple) => &tuple.elts,
        single => std::slice::from_ref(single),
    }
}

/// The items of a tuple or a list that is written out.
fn display(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::List(list) => Some(&list.elts),
        Expr::Tuple(tuple) => Some(&tuple.elts),
        _ => None,
    }
}

fn integer(expr: &Expr) -> Option<usize> {
    match &expr.as_number_literal_expr()?.value {
        Number::Int(int) => int.as_usize(),
        Number::Float(_) | Number::Complex { .. } => None,
    }
}
