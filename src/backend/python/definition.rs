//! Python text that knows which of the user's lines it stands for.

use serde::Serialize;

use crate::diagnostics::{Sources, Span};

/// One `def`.
#[derive(Serialize)]
pub struct Definition {
    /// What other definitions call it.
    pub name: String,
    /// What tracebacks call it.
    pub title: String,
    /// Relative to the manifest. Code of the prelude has none.
    pub file: Option<String>,
    pub lines: Vec<Line>,
}

#[derive(Serialize)]
pub struct Line {
    pub text: String,
    pub position: Position,
}

/// The line and column of a start, and those of an end, as Python's `ast` counts them.
#[derive(Clone, Copy, Serialize)]
pub struct Position([usize; 4]);

impl Position {
    pub const NOWHERE: Self = Self([1, 0, 1, 0]);

    pub fn of(span: Span, sources: &Sources) -> Self {
        let place = |start: u32| {
            let before = &sources.text(span.file)[..start as usize];
            let column = before.rsplit('\n').next().map_or(0, str::len);
            (sources.line(Span { start, ..span }) as usize, column)
        };
        let (start, end) = (place(span.start), place(span.end));
        Self([start.0, start.1, end.0, end.1])
    }

    /// Where it starts, so that nothing is underlined.
    pub fn start(self) -> Self {
        let [line, column, ..] = self.0;
        Self([line, column, line, column])
    }
}

/// A string literal. Python reads every escape that JSON writes.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// The items of a tuple, without its parentheses if it has any.
pub fn bare_tuple(items: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(items).as_slice() {
        [] => "()".to_owned(),
        [single] => format!("{single},"),
        several => several.join(", "),
    }
}

pub fn tuple(items: impl IntoIterator<Item = String>) -> String {
    match bare_tuple(items) {
        empty if empty == "()" => empty,
        items => format!("({items})"),
    }
}
