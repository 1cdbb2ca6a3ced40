//! `match`, and its patterns.

use ruff_python_ast as ast;

use super::scope::Converter;
use super::{Constant, Expr, ExprKind, Name, Relation, Stmt, StmtKind};
use crate::diagnostics::Span;
use crate::types::Comparison;

pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Vec<Stmt>,
}

pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

pub enum PatternKind {
    /// `_`.
    Any,
    /// The subject is, or equals, a value.
    Value(Relation, Expr),
    /// The items, and which of them has a star.
    Sequence(Vec<Pattern>, Option<usize>),
    /// The keys, their patterns, and the target of `**`.
    Mapping(Vec<Expr>, Vec<Pattern>, Option<Expr>),
    /// The patterns without a keyword come first.
    Class(Expr, Vec<Pattern>, Vec<Name>),
    As(Box<Pattern>, Expr),
    Or(Vec<Pattern>),
}

impl Pattern {
    /// Shows each expression that it evaluates, and with `true` each that it assigns to.
    pub(super) fn visit(&self, show: &mut impl FnMut(&Expr, bool)) {
        let (read, inner, target): (&[Expr], &[Self], _) = match &self.kind {
            PatternKind::Any => (&[], &[], None),
            PatternKind::Value(_, value) => (std::slice::from_ref(value), &[], None),
            PatternKind::Sequence(inner, _) | PatternKind::Or(inner) => (&[], inner, None),
            PatternKind::Mapping(keys, inner, rest) => (keys, inner, rest.as_ref()),
            PatternKind::Class(class, inner, _) => (std::slice::from_ref(class), inner, None),
            PatternKind::As(inner, target) => (&[], std::slice::from_ref(inner), Some(target)),
        };
        read.iter().for_each(|expr| show(expr, false));
        inner.iter().for_each(|pattern| pattern.visit(show));
        target.into_iter().for_each(|expr| show(expr, true));
    }
}

/// The variable that a pattern itself binds, apart from those of its parts.
pub(super) fn capture(pattern: &ast::Pattern) -> Option<&ast::Identifier> {
    match pattern {
        ast::Pattern::MatchAs(ast::PatternMatchAs { name, .. })
        | ast::Pattern::MatchStar(ast::PatternMatchStar { name, .. })
        | ast::Pattern::MatchMapping(ast::PatternMatchMapping { rest: name, .. }) => name.as_ref(),
        _ => None,
    }
}

impl Converter {
    pub(super) fn match_statement(&mut self, choice: &ast::StmtMatch) -> StmtKind {
        let subject = self.expr(&choice.subject);
        let cases = choice.cases.iter().map(|case| Case {
            pattern: self.pattern(&case.pattern),
            guard: case.guard.as_deref().map(|guard| self.expr(guard)),
            body: self.block(&case.body),
        });
        StmtKind::Match(subject, cases.collect())
    }

    fn patterns<'p>(&mut self, all: impl IntoIterator<Item = &'p ast::Pattern>) -> Vec<Pattern> {
        all.into_iter().map(|it| self.pattern(it)).collect()
    }

    fn pattern(&mut self, pattern: &ast::Pattern) -> Pattern {
        let span = self.span(pattern);
        let mut target = capture(pattern).map(|name| Expr {
            kind: self.binding(name),
            span: self.span(name),
        });
        let kind = match pattern {
            ast::Pattern::MatchValue(equal) => {
                PatternKind::Value(Relation::Order(Comparison::Eq), self.expr(&equal.value))
            }
            ast::Pattern::MatchSingleton(same) => {
                let kind = ExprKind::Constant(match same.value {
                    ast::Singleton::None => Constant::None,
                    truth => Constant::Bool(truth == ast::Singleton::True),
                });
                PatternKind::Value(Relation::Is, Expr { kind, span })
            }
            ast::Pattern::MatchSequence(sequence) => {
                let star = (sequence.patterns.iter()).position(ast::Pattern::is_match_star);
                PatternKind::Sequence(self.patterns(&sequence.patterns), star)
            }
            ast::Pattern::MatchMapping(mapping) => {
                let keys = self.exprs(&mapping.keys);
                PatternKind::Mapping(keys, self.patterns(&mapping.patterns), target.take())
            }
            ast::Pattern::MatchClass(class) => {
                let ast::PatternArguments {
                    patterns, keywords, ..
                } = &class.arguments;
                let inner = patterns.iter().chain(keywords.iter().map(|it| &it.pattern));
                let names = keywords.iter().map(|it| it.attr.as_str().into()).collect();
                PatternKind::Class(self.expr(&class.cls), self.patterns(inner), names)
            }
            ast::Pattern::MatchAs(ast::PatternMatchAs {
                pattern: Some(inner),
                ..
            }) => self.pattern(inner).kind,
            ast::Pattern::MatchAs(_) | ast::Pattern::MatchStar(_) => PatternKind::Any,
            ast::Pattern::MatchOr(choices) => PatternKind::Or(self.patterns(&choices.patterns)),
        };
        let kind = match target {
            Some(target) => PatternKind::As(Box::new(Pattern { kind, span }), target),
            None => kind,
        };
        Pattern { kind, span }
    }
}
