//! Errors and warnings as data, and two ways to show them.

pub mod json;
mod sources;
pub mod terminal;
pub mod text;

use indexmap::IndexSet;
pub use sources::{FileId, Loaded, Sources, Span};

const LONGEST_CHAIN: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first label is the place at fault; the others explain it.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message)
        }
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.labels.push(Label { span, text });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds a link to the chain of calls that leads to the fault. A long chain keeps its start.
    pub fn link(self, link: impl Into<String>) -> Self {
        match self.notes.len() {
            ..LONGEST_CHAIN => self.note(link),
            LONGEST_CHAIN => self.note("and so on"),
            _ => self,
        }
    }

    /// Names the first character of `rest`, the text at fault, if it cannot be told from a space.
    pub fn note_if_invisible(self, rest: Option<&str>) -> Self {
        let is_invisible = |it: &char| {
            let has_no_width = matches!(
                it,
                '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
            );
            has_no_width || (it.is_whitespace() && !it.is_ascii())
        };
        match rest.and_then(|it| it.chars().next()).filter(is_invisible) {
            Some(found) => self.note(format!(
                "U+{:04X} is here, which cannot be seen but is not a plain space; retype it",
                u32::from(found)
            )),
            None => self,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the known name that is nearest to a misspelt one, if any is near.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let nearest = known
            .into_iter()
            .map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate))
            .filter(|(distance, _)| {
                (1..=name.len().div_ceil(3).min(name.len().saturating_sub(1))).contains(distance)
            })
            .min();
        match nearest {
            Some((_, candidate)) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// What one run has to report, in the order it was found, each thing once.
#[derive(Default)]
pub struct Diagnostics(IndexSet<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.insert(diagnostic);
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(diagnostics);
    }

    /// Gives back the value, or records the error.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(Diagnostic::is_error)
    }
}
