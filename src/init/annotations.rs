//! From a type annotation to the spelling of signatures.

use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_python_parser::parse_expression;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use crate::types::{ArrayType, Dtype, Layout};

/// An alias may be defined in terms of itself.
const DEEPEST: usize = 16;

/// The most signatures that the unions of one function give.
const MOST_ALTERNATIVES: usize = 16;

/// What stands in for the parts of an array's type that an annotation leaves open.
#[derive(Clone, Copy)]
pub struct Guess {
    pub dtype: Dtype,
    pub rank: usize,
}

impl Guess {
    pub fn array(self) -> String {
        let (Self { dtype, rank }, layout) = (self, Layout::Strided);
        ArrayType {
            dtype,
            rank,
            layout,
        }
        .to_string()
    }
}

/// Reads the annotations of one file.
pub struct Reader<'a> {
    text: &'a str,
    aliases: FxHashMap<&'a str, &'a Expr>,
}

/// Where an expression is read: the text that it was parsed from, which a string replaces.
#[derive(Clone, Copy)]
struct Place<'a> {
    text: &'a str,
    depth: usize,
    guess: Guess,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, body: &'a [Stmt]) -> Self {
        let alias = |stmt: &'a Stmt| {
            let (target, value) = match stmt {
                Stmt::Assign(assign) => (assign.targets.first()?, &*assign.value),
                Stmt::AnnAssign(assign) => (&*assign.target, assign.value.as_deref()?),
                Stmt::TypeAlias(alias) => (&*alias.name, &*alias.value),
                _ => return None,
            };
            // A call makes a class, as `np.dtype([...])` does, which signatures know by its name.
            (!value.is_call_expr()).then_some((target.as_name_expr()?.id.as_str(), value))
        };
        let aliases = body.iter().filter_map(alias).collect();
        Self { text, aliases }
    }

    /// One type for each alternative of a union, and none if the annotation says nothing.
    pub fn types(&self, annotation: &Expr, guess: Guess) -> Vec<String> {
        let (text, depth) = (self.text, 0);
        self.read(annotation, Place { text, depth, guess })
    }

    fn read(&self, expr: &Expr, mut at: Place) -> Vec<String> {
        at.depth += 1;
        match expr {
            _ if at.depth > DEEPEST => Vec::new(),
            Expr::NoneLiteral(_) => vec!["None".to_owned()],
            Expr::StringLiteral(string) => {
                let text = string.value.to_str().trim();
                let read = |parsed: ruff_python_parser::Parsed<ast::ModExpression>| {
                    self.read(parsed.expr(), Place { text, ..at })
                };
                parse_expression(text).map(read).unwrap_or_default()
            }
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                optional([self.read(&union.left, at), self.read(&union.right, at)].concat())
            }
            Expr::Name(name) if let Some(aliased) = self.aliases.get(name.id.as_str()) => {
                let text = self.text;
                self.read(aliased, Place { text, ..at })
            }
            Expr::Subscript(generic) => self.generic(generic, at),
            Expr::Call(_) => vec![at.text[expr.range()].to_owned()],
            _ => match last_name(expr) {
                None | Some("Any" | "object") => Vec::new(),
                Some("ndarray" | "NDArray" | "ArrayLike") => vec![at.guess.array()],
                Some("floating") => vec!["f4".to_owned(), "f8".to_owned()],
                Some("integer" | "signedinteger") => vec!["i4".to_owned(), "i8".to_owned()],
                Some("complexfloating") => vec!["c8".to_owned(), "c16".to_owned()],
                // One letter is a type variable, whatever it means to NumPy.
                Some(name) if name.len() == 1 => vec![name.to_owned()],
                Some(name) => vec![Dtype::spelt(name).map_or(name.to_owned(), |it| it.to_string())],
            },
        }
    }

    fn generic(&self, generic: &ast::ExprSubscript, at: Place) -> Vec<String> {
        let arguments = items(&generic.slice);
        let each = |at| Vec::from_iter(arguments.iter().map(|it| self.read(it, at)));
        let container = |name: &str| {
            // The first index that the function uses is the container's.
            let mut inside = at;
            inside.guess.rank = at.guess.rank.max(2) - 1;
            let filled = product(&each(inside)).into_iter();
            Vec::from_iter(filled.map(|types| format!("{name}[{}]", types.join(", "))))
        };
        match (last_name(&generic.value).unwrap_or_default(), arguments) {
            (_, [Expr::Slice(_), ..]) => {
                let (dtypes, axes) = (
                    self.read(&generic.value, at),
                    &at.text[generic.slice.range()],
                );
                dtypes.iter().map(|it| format!("{it}[{axes}]")).collect()
            }
            ("NDArray", [dtype]) => self.arrays(Some(dtype), None, at),
            ("ndarray", [shape, rest @ ..]) => self.arrays(rest.first(), rank(shape), at),
            ("Annotated", [ty, extras @ ..]) => {
                let strings = extras.iter().filter(|it| it.is_string_literal_expr());
                let mut spelt = strings.map(|it| self.read(it, at));
                (spelt.find(|types| types.iter().any(|it| it.contains(':'))))
                    .unwrap_or_else(|| self.read(ty, at))
            }
            ("Literal", _) => Vec::from_iter(arguments.first().and_then(type_of_literal)),
            ("Optional", [ty]) => optional([self.read(ty, at), vec!["None".to_owned()]].concat()),
            ("Union" | "dtype", _) => optional(each(at).concat()),
            ("floating" | "integer" | "signedinteger", _) => self.read(&generic.value, at),
            ("tuple" | "Tuple", _) => container("tuple"),
            ("list" | "List" | "Sequence" | "MutableSequence" | "Iterable", _) => container("list"),
            ("dict" | "Dict" | "Mapping" | "MutableMapping", _) => container("dict"),
            ("set" | "Set", _) => container("set"),
            _ => Vec::new(),
        }
    }

    fn arrays(&self, dtype: Option<&Expr>, rank: Option<usize>, at: Place) -> Vec<String> {
        let names = dtype.map(|it| self.read(it, at)).unwrap_or_default();
        let mut dtypes = Vec::from_iter(names.iter().filter_map(|it| Dtype::named(it)));
        dtypes.extend(dtypes.is_empty().then_some(at.guess.dtype));
        let rank = rank.unwrap_or(at.guess.rank);
        (dtypes
            .into_iter()
            .map(|dtype| Guess { dtype, rank }.array()))
        .collect()
    }
}

/// Joins None to the first of the other alternatives.
fn optional(mut types: Vec<String>) -> Vec<String> {
    if types.iter().any(|it| it != "None") && types.extract_if(.., |it| it == "None").count() > 0 {
        types[0] += " | None";
    }
    types
}

/// The first ways to choose one type from each list.
pub fn product(lists: &[Vec<String>]) -> Vec<Vec<String>> {
    lists.iter().fold(vec![Vec::new()], |rows, list| {
        let extended = |row: Vec<String>| {
            list.iter()
                .map(move |it| [&row[..], std::slice::from_ref(it)].concat())
        };
        rows.into_iter()
            .flat_map(extended)
            .take(MOST_ALTERNATIVES)
            .collect()
    })
}

/// Of the shape `tuple[int, int]`.
fn rank(shape: &Expr) -> Option<usize> {
    let lengths = items(&shape.as_subscript_expr()?.slice);
    (!lengths.iter().any(Expr::is_ellipsis_literal_expr)).then_some(lengths.len())
}

pub fn type_of_literal(expr: &Expr) -> Option<String> {
    let name = match expr {
        Expr::UnaryOp(signed) => return type_of_literal(&signed.operand),
        Expr::BooleanLiteral(_) => "b1",
        Expr::StringLiteral(_) => "str",
        Expr::NumberLiteral(number) => match number.value {
            ast::Number::Int(_) => "i8",
            ast::Number::Float(_) => "f8",
            ast::Number::Complex { .. } => "c16",
        },
        _ => return None,
    };
    Some(name.to_owned())
}

/// The `float32` of `np.float32`.
pub fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

pub fn items(expr: &Expr) -> &[Expr] {
    (expr.as_tuple_expr()).map_or(std::slice::from_ref(expr), |tuple| &tuple.elts)
}
