//! The parts of a file that a listing shows in colour.

use std::ops::Range;

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_text_size::Ranged;

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lexeme {
    Keyword,
    Number,
    String,
    Comment,
}

/// In the order of the text.
pub fn lexemes(text: &str) -> Vec<(Range<usize>, Lexeme)> {
    let classify = |token: &Token| {
        let lexeme = match token.kind() {
            TokenKind::Int | TokenKind::Float | TokenKind::Complex => Lexeme::Number,
            TokenKind::Comment => Lexeme::Comment,
            kind if kind.is_non_soft_keyword() => Lexeme::Keyword,
            _ => token.string_flags().map(|_| Lexeme::String)?,
        };
        Some((token.range().into(), lexeme))
    };
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    parsed.tokens().iter().filter_map(classify).collect()
}
