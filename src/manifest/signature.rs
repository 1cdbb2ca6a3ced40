//! Signatures, in Numba's spelling or Python's. Both are Python expressions: `f8[:, ::1](i8)` is
//! a call of a subscript.

use ruff_python_ast::{Arguments, Expr, ExprCall, ExprSubscript, Number, Operator};
use ruff_python_parser::parse_parenthesized_expression_range;
use ruff_text_size::{Ranged, TextRange};

use super::model::Signature;
use crate::diagnostics::{Diagnostic, Span};
use crate::types::{ArrayType, Dtype, Layout, MAX_RANK, Scalar, Type};

/// Bounds the depth of the syntax tree, and so of the stack.
const MAX_TEXT: usize = 16_384;

/// The most types that one tuple may be made of, at all depths.
const MAX_TUPLE: usize = 1024;

/// The names that [`Dtype::named`] does not know.
const ALIASES: [(Dtype, &[&str]); 11] = [
    (Dtype::Bool, &["boolean", "bool_"]),
    (Dtype::I8, &["char"]),
    (Dtype::U8, &["byte", "uchar"]),
    (Dtype::I16, &["short"]),
    (Dtype::U16, &["ushort"]),
    (Dtype::I32, &["intc"]),
    (Dtype::U32, &["uintc"]),
    (
        Dtype::I64,
        &["int", "int_", "intp", "long_", "longlong", "ssize_t"],
    ),
    (
        Dtype::U64,
        &["uint", "uintp", "ulong", "ulonglong", "size_t"],
    ),
    (Dtype::F64, &["float", "double"]),
    (Dtype::C128, &["complex"]),
];

const CONSTRUCTORS: [&str; 4] = ["Array", "Tuple", "UniTuple", "tuple"];

const UNSUPPORTED: [(&str, &[&str]); 6] = [
    ("optional types", &["optional", "Optional"]),
    ("strings", &["unicode_type", "string", "str"]),
    ("lists", &["List", "ListType", "list"]),
    ("dicts", &["DictType", "Dict", "dict"]),
    ("sets", &["Set", "set"]),
    ("half-precision floats", &["f2", "float16"]),
];

/// `text` is the value of the TOML string that is spelt `literal` at `span`.
pub fn parse(text: &str, span: Span, literal: &str) -> Result<Signature, Diagnostic> {
    let parser = Parser {
        span,
        offset: literal.find(text).filter(|_| !literal.contains('\\')),
    };
    let invalid = |why| {
        Diagnostic::error(format!("invalid signature: {why}"))
            .help("write `f8(f8[:], i8)`, or `(f8[:], i8)` to have the return type inferred")
    };
    if text.trim().is_empty() {
        return Err(invalid("it is empty".to_owned()).at(span));
    }
    if text.len() > MAX_TEXT {
        return Err(invalid(format!("it is longer than {MAX_TEXT} bytes")).at(span));
    }
    let whole = TextRange::up_to((text.len() as u32).into());
    let parsed = parse_parenthesized_expression_range(text, whole)
        .map_err(|error| invalid(error.error.to_string()).at(parser.span(error.location)))?;
    let (result, params) = match parsed.expr() {
        Expr::Call(call) if !is_constructor(&call.func) => {
            (Some(parser.ty(&call.func)?), parser.positional(call)?)
        }
        params => (None, items(params)),
    };
    Ok(Signature {
        params: parser.types(params)?,
        result,
        span,
    })
}

struct Parser {
    span: Span,
    /// Where the text starts within `span`, unless escapes hide its positions.
    offset: Option<usize>,
}

impl Parser {
    fn types(&self, exprs: &[Expr]) -> Result<Vec<Type>, Diagnostic> {
        exprs.iter().map(|expr| self.ty(expr)).collect()
    }

    fn ty(&self, expr: &Expr) -> Result<Type, Diagnostic> {
        match expr {
            Expr::NoneLiteral(_) => Ok(Type::None),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Call(call) => self.construct(call),
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                Err(self.error(expr, "optional types and other unions are not supported"))
            }
            Expr::Tuple(_) => Err(self
                .error(expr, "expected a type")
                .help("a tuple is written `tuple[f8, i8]` or `Tuple((f8, i8))`")),
            _ => match name(expr) {
                Some("void" | "none") => Ok(Type::None),
                _ => Ok(Type::Scalar(Scalar::parameter(self.dtype(expr)?))),
            },
        }
    }

    fn dtype(&self, expr: &Expr) -> Result<Dtype, Diagnostic> {
        let dtype = name(expr).and_then(|name| Dtype::named(name).or(find(&ALIASES, name)));
        dtype.ok_or_else(|| self.misfit(expr, "a number type, such as `f8`"))
    }

    /// `f8[:, ::1]` or `tuple[f8, i8]`.
    fn subscript(&self, subscript: &ExprSubscript) -> Result<Type, Diagnostic> {
        let items = items(&subscript.slice);
        if let Some("tuple" | "Tuple") = name(&subscript.value) {
            if let Some(dots) = items.iter().find(|item| item.is_ellipsis_literal_expr()) {
                let error = self.error(dots, "a tuple must have a fixed length");
                return Err(error.help("list every item, or write `UniTuple(f8, 3)`"));
            }
            return self.tuple(subscript, self.types(items)?, 1);
        }
        let dtype = self.dtype(&subscript.value)?;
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
        self.array(subscript, dtype, items.len(), layout)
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

    /// `Array(f8, 2, 'C')`, `Tuple((f8, i8))` or `UniTuple(f8, 3)`.
    fn construct(&self, call: &ExprCall) -> Result<Type, Diagnostic> {
        match name(&call.func) {
            Some("Array") => self.construct_array(call),
            Some("UniTuple") => {
                let [item, count] = self.arguments(call, ["dtype", "count"], &[])?;
                self.tuple(call, vec![self.ty(item)?], self.count(count)?)
            }
            Some("Tuple") => match self.positional(call)? {
                [Expr::List(list)] => self.tuple(call, self.types(&list.elts)?, 1),
                [Expr::Tuple(tuple)] => self.tuple(call, self.types(&tuple.elts)?, 1),
                _ => Err(self.error(call, "`Tuple` takes one tuple, as in `Tuple((f8, i8))`")),
            },
            _ => Err(self.misfit(&call.func, "`Array`, `Tuple` or `UniTuple` before `(`")),
        }
    }

    /// `readonly` changes nothing: any array that a function does not write to may be read-only.
    fn construct_array(&self, call: &ExprCall) -> Result<Type, Diagnostic> {
        let [dtype, rank, layout] =
            self.arguments(call, ["dtype", "ndim", "layout"], &["readonly"])?;
        let letter = layout.as_string_literal_expr();
        let layout = match letter.map(|letter| letter.value.to_str()) {
            Some("C") => Layout::C,
            Some("F") => Layout::Fortran,
            Some("A") => Layout::Strided,
            _ => return Err(self.error(layout, "the layout must be 'C', 'F' or 'A'")),
        };
        self.array(call, self.dtype(dtype)?, self.count(rank)?, layout)
    }

    fn array(
        &self,
        at: impl Ranged,
        dtype: Dtype,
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
        Ok(Type::Array(ArrayType {
            dtype,
            rank,
            layout,
        }))
    }

    /// The tuple of `items`, repeated.
    fn tuple(&self, at: impl Ranged, items: Vec<Type>, times: usize) -> Result<Type, Diagnostic> {
        if parts(&items).saturating_mul(times) > MAX_TUPLE {
            return Err(self.error(at, format!("a tuple holds at most {MAX_TUPLE} items")));
        }
        Ok(Type::Tuple(vec![items; times].concat()))
    }

    fn count(&self, expr: &Expr) -> Result<usize, Diagnostic> {
        integer(expr).ok_or_else(|| self.error(expr, "expected a small whole number"))
    }

    fn positional<'a>(&self, call: &'a ExprCall) -> Result<&'a [Expr], Diagnostic> {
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
        let flags = flags.iter().filter_map(|flag| arguments.find_keyword(flag));
        let flags = flags.filter(|flag| flag.value.is_boolean_literal_expr());
        let all_used = given.len() + flags.count() == arguments.len();
        let given = given.try_into().ok().filter(|_| all_used);
        let expected = || format!("expected the arguments ({})", names.join(", "));
        given.ok_or_else(|| self.error(arguments, expected()))
    }

    /// The error for an expression that stands where `expected` should.
    fn misfit(&self, expr: &Expr, expected: &str) -> Diagnostic {
        let dtypes = Dtype::ALL.iter().flat_map(|it| [it.to_string(), it.name()]);
        let others = (ALIASES.iter().flat_map(|(_, names)| *names))
            .chain(&CONSTRUCTORS)
            .chain(&["void", "none"]);
        let known: Vec<_> = dtypes.chain(others.map(|it| it.to_string())).collect();
        let Some(name) = name(expr).filter(|name| !known.iter().any(|it| it == name)) else {
            return self.error(expr, format!("expected {expected}"));
        };
        if let Some(what) = find(&UNSUPPORTED, name) {
            return self.error(expr, format!("{what} are not supported in signatures"));
        }
        self.error(expr, format!("unknown type `{name}`"))
            .note("signatures name numbers, arrays, tuples and `none`; classes are not supported")
            .suggest(name, known.iter().map(String::as_str))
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

/// A name, without any prefix such as `types.` or `numba.types.`.
fn name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => {
            let is_prefix = matches!(name(&attribute.value)?, "types" | "numba" | "nb");
            is_prefix.then_some(&attribute.attr)
        }
        _ => None,
    }
}

/// Whether calling this makes a type. Calling anything else makes a signature.
fn is_constructor(expr: &Expr) -> bool {
    name(expr).is_some_and(|name| CONSTRUCTORS.contains(&name))
}

fn items(expr: &Expr) -> &[Expr] {
    match expr {
        Expr::Tuple(tuple) => &tuple.elts,
        single => std::slice::from_ref(single),
    }
}

fn integer(expr: &Expr) -> Option<usize> {
    match &expr.as_number_literal_expr()?.value {
        Number::Int(int) => int.as_usize(),
        Number::Float(_) | Number::Complex { .. } => None,
    }
}

/// How many types there are among and inside `types`.
fn parts(types: &[Type]) -> usize {
    let inside = |ty: &Type| match ty {
        Type::Tuple(items) => parts(items),
        Type::None | Type::Scalar(_) | Type::Array(_) => 0,
    };
    types.len() + types.iter().map(inside).sum::<usize>()
}

fn find<T: Copy>(table: &[(T, &[&str])], name: &str) -> Option<T> {
    let row = table.iter().find(|(_, names)| names.contains(&name));
    row.map(|(value, _)| *value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Sources;

    /// The signature in its usual spelling, or the error and the text that it points at.
    fn read(text: &str) -> Result<String, (String, String)> {
        let literal = format!("\"{text}\"");
        let mut sources = Sources::new("");
        let file = sources.add("pycc.toml".to_owned(), literal.clone());
        let signature =
            parse(text, Span::new(file, 0..literal.len()), &literal).map_err(|error| {
                let culprit = sources.snippet(error.labels[0].span);
                (error.message, culprit.to_owned())
            })?;
        let params: Vec<_> = signature.params.iter().map(Type::to_string).collect();
        let result = signature.result.map(|result| result.to_string());
        Ok(format!(
            "{}({})",
            result.unwrap_or_default(),
            params.join(", ")
        ))
    }

    #[test]
    fn spellings() {
        for (text, usual) in [
            ("f8(f8, i4)", "f8(f8, i4)"),
            (
                " float64( boolean,\n double, intp, uint8, ) ",
                "f8(b1, f8, i8, u1)",
            ),
            ("float(int, bool, complex)", "f8(i8, b1, c16)"),
            ("void()", "none()"),
            ("None(none)", "none(none)"),
            ("()", "()"),
            ("(f8)", "(f8)"),
            ("(f8[:],)", "(f8[:])"),
            ("f8, i8", "(f8, i8)"),
            (
                "f4[:,::1](f4[::1, :], c8[::1], b1[:, :])",
                "f4[:, ::1](f4[::1, :], c8[::1], b1[:, :])",
            ),
            (
                "types.Array(types.f8, 2, 'F')(numba.types.int32)",
                "f8[::1, :](i4)",
            ),
            (
                "Array(f8, 1, 'F'), Array(f8, 0, 'A')",
                "(f8[::1], Array(f8, 0, 'C'))",
            ),
            (
                "Array(dtype=u1, ndim=2, layout='A', readonly=True)",
                "(u1[:, :])",
            ),
            (
                "UniTuple(i8, 2)(Tuple((f8, f4[:])))",
                "tuple[i8, i8](tuple[f8, f4[:]])",
            ),
            (
                "tuple[int, tuple[float]](Tuple([u2]), tuple[()])",
                "tuple[i8, tuple[f8]](tuple[u2], tuple[])",
            ),
        ] {
            assert_eq!(read(text).as_deref(), Ok(usual), "{text}");
        }
    }

    #[test]
    fn errors_point_into_the_string() {
        for (text, message, culprit) in [
            ("f8(flaot64)", "unknown type `flaot64`", "flaot64"),
            ("Point(f8)", "unknown type `Point`", "Point"),
            (
                "f8(f8[:, ::1, :])",
                "only the first or the last",
                "f8[:, ::1, :]",
            ),
            ("f8(f8[3])", "an axis is written", "3"),
            ("f8(f8[::2])", "an axis is written", "::2"),
            ("f8(f8[:][:])", "expected a number type", "f8[:]"),
            ("f8(void[:])", "expected a number type", "void"),
            ("f8(f8)(f8)", "expected `Array`", "f8"),
            ("(f8, f8)(f8)", "expected a type", "(f8, f8)"),
            ("f8(x=f8)", "without names", "x=f8"),
            ("f8(f8 f8)", "invalid signature", "f8"),
            ("f8(Array(f8, 2))", "(dtype, ndim, layout)", "(f8, 2)"),
            (
                "(Array(f8, 2, 'C', aligned=False))",
                "the arguments",
                "(f8, 2, 'C', aligned=False)",
            ),
            ("f8(Array(f8, 2, 'K'))", "the layout", "'K'"),
            ("(Array(f8, 33, 'C'))", "at most 32", "Array(f8, 33, 'C')"),
            ("(UniTuple(f8, -1))", "whole number", "-1"),
            (
                "UniTuple(UniTuple(f8, 40), 40)",
                "at most 1024",
                "UniTuple(UniTuple(f8, 40), 40)",
            ),
            ("(tuple[f8, ...])", "fixed length", "..."),
            ("f8(optional(f8))", "not supported", "optional"),
            ("f8(f8 | None)", "not supported", "f8 | None"),
            ("f8(list[int])", "lists are not supported", "list"),
            ("DictType(i8, i8)()", "dicts are not supported", "DictType"),
            (
                "unicode_type()",
                "strings are not supported",
                "unicode_type",
            ),
        ] {
            let (got, at) = read(text).unwrap_err();
            assert!(got.contains(message), "{text}: {got}");
            assert_eq!(at, culprit, "{text}");
        }
    }

    #[test]
    fn every_cut_of_a_signature_is_parsed_or_refused_in_place() {
        let text = "Tuple((f8[:, ::1], é))(Array(f8, 2, 'C'), UniTuple(i8, 2), tuple[int, None])";
        let cuts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
        for (index, &start) in cuts.iter().enumerate() {
            for &end in &cuts[index..] {
                let rest = format!("{}{}", &text[..start], &text[end..]);
                if let Err((_, culprit)) = read(&rest) {
                    assert!(format!("\"{rest}\"").contains(&culprit));
                }
            }
        }
    }
}
