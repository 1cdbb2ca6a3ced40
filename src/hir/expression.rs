//! Converts expressions.

use std::rc::Rc;

use ruff_python_ast::{self as ast, ExprContext};

use super::scope::{Converter, ScopeKind};
use super::{
    Collection, Constant, Expr, ExprKind, Name, Operator, ParamKind, Relation, StmtKind, UNPACKED,
    Unary, Usage,
};
use crate::diagnostics::Span;
use crate::types::Comparison;

const DICTS: &str = "containers/dicts";
const SETS: &str = "containers/sets";

pub(super) fn operator(operator: ast::Operator) -> Operator {
    match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::MatMult => Operator::MatrixMultiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::FloorDiv => Operator::FloorDivide,
        ast::Operator::Mod => Operator::Modulo,
        ast::Operator::Pow => Operator::Power,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitAnd => Operator::And,
        ast::Operator::BitOr => Operator::Or,
        ast::Operator::BitXor => Operator::Xor,
    }
}

fn relation(relation: ast::CmpOp) -> Relation {
    match relation {
        ast::CmpOp::Eq => Relation::Order(Comparison::Eq),
        ast::CmpOp::NotEq => Relation::Order(Comparison::Ne),
        ast::CmpOp::Lt => Relation::Order(Comparison::Lt),
        ast::CmpOp::LtE => Relation::Order(Comparison::Le),
        ast::CmpOp::Gt => Relation::Order(Comparison::Gt),
        ast::CmpOp::GtE => Relation::Order(Comparison::Ge),
        ast::CmpOp::Is => Relation::Is,
        ast::CmpOp::IsNot => Relation::IsNot,
        ast::CmpOp::In => Relation::In,
        ast::CmpOp::NotIn => Relation::NotIn,
    }
}

fn number(number: &ast::Number) -> ExprKind {
    ExprKind::Constant(match number {
        ast::Number::Float(value) => Constant::Float(*value),
        ast::Number::Complex { imag, .. } => Constant::Imaginary(*imag),
        ast::Number::Int(value) => match integer(&value.to_string()) {
            Some(value) => Constant::Int(value),
            None => return ExprKind::Unsupported("an integer this large", "write it as a float"),
        },
    })
}

/// The parser keeps literals beyond 64 bits as they were written.
fn integer(literal: &str) -> Option<i128> {
    let digits = literal.replace('_', "").to_lowercase();
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, digits.as_str()),
    };
    i128::from_str_radix(digits, radix).ok()
}

/// Syntax that a function of the prelude gives a meaning to.
pub(super) fn prelude_call(
    module: &'static str,
    name: &'static str,
    args: Vec<Expr>,
    span: Span,
) -> ExprKind {
    let kind = ExprKind::Prelude(module, name);
    ExprKind::Call(Box::new(Expr { kind, span }), args, Vec::new())
}

fn text(text: &str, span: Span) -> Expr {
    let kind = ExprKind::Constant(Constant::Str(text.into()));
    Expr { kind, span }
}

impl Converter {
    pub fn expr(&mut self, expr: &ast::Expr) -> Expr {
        let span = self.span(expr);
        let kind = self.expr_kind(expr, span);
        Expr { kind, span }
    }

    pub fn exprs(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr_or_none(&mut self, expr: Option<&ast::Expr>, span: Span) -> Expr {
        let kind = ExprKind::Constant(Constant::None);
        expr.map_or(Expr { kind, span }, |expr| self.expr(expr))
    }

    fn boxed<const N: usize>(&mut self, exprs: [&ast::Expr; N]) -> Box<[Expr; N]> {
        Box::new(exprs.map(|expr| self.expr(expr)))
    }

    fn expr_kind(&mut self, expr: &ast::Expr, span: Span) -> ExprKind {
        use ast::Expr as E;
        match expr {
            E::NoneLiteral(_) => ExprKind::Constant(Constant::None),
            E::EllipsisLiteral(_) => ExprKind::Constant(Constant::Ellipsis),
            E::BooleanLiteral(literal) => ExprKind::Constant(Constant::Bool(literal.value)),
            E::NumberLiteral(literal) => number(&literal.value),
            E::StringLiteral(literal) => text(literal.value.to_str(), span).kind,
            E::FString(string) => ExprKind::Text(self.f_string(string, span)),
            E::Name(name) if name.ctx == ExprContext::Load => self.variable(&name.id),
            E::Name(name) => self.binding(&name.id),
            E::Tuple(tuple) => ExprKind::Tuple(self.exprs(&tuple.elts)),
            E::List(list) => ExprKind::List(self.exprs(&list.elts)),
            E::Starred(starred) => ExprKind::Starred(Box::new(self.expr(&starred.value))),
            E::Slice(slice) => ExprKind::Slice(Box::new(
                [&slice.lower, &slice.upper, &slice.step]
                    .map(|bound| self.expr_or_none(bound.as_deref(), span)),
            )),
            E::Attribute(access) => ExprKind::Attribute(
                Box::new(self.expr(&access.value)),
                self.attribute_name(&access.attr),
            ),
            E::Subscript(access) => ExprKind::Subscript(self.boxed([&access.value, &access.slice])),
            E::Call(call) => self.call(call),
            E::UnaryOp(unary) => {
                let operand = Box::new(self.expr(&unary.operand));
                match unary.op {
                    ast::UnaryOp::Not => ExprKind::Not(operand),
                    ast::UnaryOp::USub => ExprKind::Unary(Unary::Negative, operand),
                    ast::UnaryOp::UAdd => ExprKind::Unary(Unary::Positive, operand),
                    ast::UnaryOp::Invert => ExprKind::Unary(Unary::Invert, operand),
                }
            }
            E::BinOp(binary) => ExprKind::Binary(
                operator(binary.op),
                self.boxed([&binary.left, &binary.right]),
            ),
            E::Compare(chain) => {
                let first = Box::new(self.expr(&chain.left));
                let relations = chain.ops.iter().copied().map(relation);
                let operand = |(relation, operand): (_, &ast::Expr)| match (relation, operand) {
                    (Relation::In | Relation::NotIn, E::Set(set)) if chain.ops.len() == 1 => {
                        let (span, kind) = (self.span(set), ExprKind::Tuple(self.exprs(&set.elts)));
                        (relation, Expr { kind, span })
                    }
                    _ => (relation, self.expr(operand)),
                };
                let rest = relations.zip(&*chain.comparators).map(operand).collect();
                ExprKind::Compare(first, rest)
            }
            E::BoolOp(chain) => self.short_circuit(chain, span),
            E::If(choice) => {
                ExprKind::Conditional(self.boxed([&choice.test, &choice.body, &choice.orelse]))
            }
            E::Named(named) => {
                if let E::Name(target) = &*named.target {
                    self.share_with_function(&target.id);
                }
                ExprKind::Named(self.boxed([&named.target, &named.value]))
            }
            E::Yield(item) => {
                ExprKind::Yield(Box::new(self.expr_or_none(item.value.as_deref(), span)))
            }
            E::YieldFrom(_) => ExprKind::Unsupported("the result of `yield from`", ""),
            E::Lambda(lambda) => self.lambda(lambda, span),
            E::ListComp(list) => {
                self.comprehension(Collection::List, &[&list.elt], &list.generators, span)
            }
            E::Generator(lazy) => {
                self.comprehension(Collection::Generator, &[&lazy.elt], &lazy.generators, span)
            }
            E::Dict(dict) => {
                let entries = dict.items.iter().map(|item| self.entry(item)).collect();
                prelude_call("mixed_dicts", "display", entries, span)
            }
            E::DictComp(dict) => {
                let pair = Vec::from_iter(dict.key.as_deref().into_iter().chain([&*dict.value]));
                let kind = self.comprehension(Collection::Generator, &pair, &dict.generators, span);
                prelude_call(DICTS, "dict", vec![Expr { kind, span }], span)
            }
            E::Set(set) => {
                let kind = ExprKind::List(self.exprs(&set.elts));
                prelude_call(SETS, "set", vec![Expr { kind, span }], span)
            }
            E::SetComp(set) => {
                let kind =
                    self.comprehension(Collection::Generator, &[&set.elt], &set.generators, span);
                prelude_call(SETS, "set", vec![Expr { kind, span }], span)
            }
            E::BytesLiteral(literal) => {
                ExprKind::Constant(Constant::Bytes(literal.value.bytes().collect()))
            }
            _ => ExprKind::Unsupported("this expression", ""),
        }
    }

    /// A key and its value, or else a mapping alone.
    fn entry(&mut self, item: &ast::DictItem) -> Expr {
        let parts = item.key.iter().chain([&item.value]);
        Expr {
            kind: ExprKind::Tuple(parts.map(|part| self.expr(part)).collect()),
            span: self.span(item),
        }
    }

    fn call(&mut self, call: &ast::ExprCall) -> ExprKind {
        let callee = Box::new(self.expr(&call.func));
        let positional = match (&callee.kind, &*call.arguments.args) {
            (ExprKind::Global(name), []) if &**name == "super" => self.implicit_super(callee.span),
            (_, args) => self.exprs(args),
        };
        let keywords = call
            .arguments
            .keywords
            .iter()
            .flat_map(|it| self.keywords(it));
        ExprKind::Call(callee, positional, keywords.collect())
    }

    /// `**{"a": x}` is `a=x`.
    fn keywords(&mut self, keyword: &ast::Keyword) -> Vec<(Name, Expr)> {
        fn named(item: &ast::DictItem) -> Option<(&str, &ast::Expr)> {
            let name = item.key.as_ref()?.as_string_literal_expr()?;
            Some((name.value.to_str(), &item.value))
        }
        let display = keyword
            .value
            .as_dict_expr()
            .filter(|_| keyword.arg.is_none());
        let pairs = display.and_then(|dict| dict.items.iter().map(named).collect());
        let pairs = pairs.unwrap_or(vec![(
            keyword.arg.as_deref().unwrap_or(UNPACKED),
            &keyword.value,
        )]);
        (pairs
            .into_iter()
            .map(|(name, value)| (name.into(), self.expr(value))))
        .collect()
    }

    fn short_circuit(&mut self, chain: &ast::ExprBoolOp, span: Span) -> ExprKind {
        let operands = self.exprs(&chain.values).into_iter().rev();
        let nested = operands.reduce(|rest, first| {
            let kind = match chain.op {
                ast::BoolOp::And => ExprKind::And(Box::new([first, rest])),
                ast::BoolOp::Or => ExprKind::Or(Box::new([first, rest])),
            };
            Expr { kind, span }
        });
        nested.expect("the parser gives two operands or more").kind
    }

    fn f_string(&mut self, string: &ast::ExprFString, span: Span) -> Vec<Expr> {
        let parts = string.value.iter().flat_map(|part| match part {
            ast::FStringPart::FString(inner) => self.interpolated(&inner.elements, span),
            ast::FStringPart::Literal(literal) => vec![text(&literal.value, span)],
        });
        parts.collect()
    }

    fn interpolated(
        &mut self,
        elements: &[ast::InterpolatedStringElement],
        span: Span,
    ) -> Vec<Expr> {
        let parts = elements.iter().flat_map(|element| match element {
            ast::InterpolatedStringElement::Literal(literal) => vec![text(&literal.value, span)],
            ast::InterpolatedStringElement::Interpolation(field) => {
                let echo = field
                    .debug_text
                    .iter()
                    .map(|echo| text(echo.as_str(), span));
                echo.chain([self.field(field)]).collect()
            }
        });
        parts.collect()
    }

    fn field(&mut self, field: &ast::InterpolatedElement) -> Expr {
        let (value, span) = (self.expr(&field.expression), self.span(field));
        let kind = match field.conversion {
            ast::ConversionFlag::None
                if field.debug_text.is_none() || field.format_spec.is_some() =>
            {
                value.kind
            }
            ast::ConversionFlag::Ascii => ExprKind::Ascii(Box::new(value)),
            ast::ConversionFlag::Str => ExprKind::Str(Box::new(value)),
            _ => ExprKind::Repr(Box::new(value)),
        };
        let value = Expr { kind, span };
        let Some(specification) = &field.format_spec else {
            return value;
        };
        let kind = ExprKind::Text(self.interpolated(&specification.elements, span));
        let kind = ExprKind::Formatted(Box::new([value, Expr { kind, span }]));
        Expr { kind, span }
    }

    fn lambda(&mut self, lambda: &ast::ExprLambda, span: Span) -> ExprKind {
        let none = ast::Parameters::default();
        let parameters = lambda.parameters.as_deref().unwrap_or(&none);
        let usage = Usage::of_expression(&lambda.body);
        self.definition("<lambda>", span, parameters, None, &usage, |this| {
            vec![this.stmt(span, |this| StmtKind::Return(this.expr(&lambda.body)))]
        })
    }

    /// `[e for t in xs if c]` joins, over `xs`, the results of
    /// `def f(item): t = item; if c: return (e,)`, where no result counts as `()`. An element
    /// of two parts is a dict's key and value.
    fn comprehension(
        &mut self,
        collection: Collection,
        element: &[&ast::Expr],
        clauses: &[ast::Comprehension],
        span: Span,
    ) -> ExprKind {
        let [clause, inner @ ..] = clauses else {
            let parts = Vec::from_iter(element.iter().map(|part| self.expr(part)));
            return ExprKind::Tuple(match parts.len() {
                1 => parts,
                _ => vec![Expr {
                    kind: ExprKind::Tuple(parts),
                    span,
                }],
            });
        };
        let iterable = Box::new(self.expr(&clause.iter));
        let usage = Usage::of_expression(&clause.target);
        let kind = ScopeKind::Comprehension;
        let function = self.function(kind, "<comprehension>", span, &usage, |this| {
            let param = this.param(".item", ParamKind::Positional, false);
            let kind = ExprKind::Local(param.local);
            let bind = this.stmt(span, |this| {
                StmtKind::Assign(vec![this.expr(&clause.target)], Expr { kind, span })
            });
            let kind = this.comprehension(Collection::Generator, element, inner, span);
            let mut give = this.stmt(span, |_| StmtKind::Return(Expr { kind, span }));
            for test in clause.ifs.iter().rev() {
                give = this.stmt(span, |this| {
                    StmtKind::If(this.expr(test), vec![give], Vec::new())
                });
            }
            (vec![param], vec![bind, give])
        });
        ExprKind::Comprehension(collection, Rc::new(function), iterable)
    }
}
