//! Diagnostics for people: the lines at fault, underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indexmap::IndexMap;

use super::{Diagnostic, Severity, Sources};

/// The text has ANSI colours, for `anstream` to keep or strip.
pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut annotations = IndexMap::<_, Vec<_>>::new();
    for (position, label) in diagnostic.labels.iter().enumerate() {
        let kind = match position {
            0 => AnnotationKind::Primary,
            _ => AnnotationKind::Context,
        };
        let (text, range) = (sources.text(label.span.file), label.span.range());
        let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        let words = Some(&label.text).filter(|words| !words.is_empty());
        let annotation = kind.span(range).label(words);
        (annotations.entry(label.span.file).or_default()).push(annotation);
    }
    let snippets = annotations.into_iter().map(|(file, annotations)| {
        let snippet = Snippet::source(sources.text(file)).path(sources.name(file));
        snippet.annotations(annotations)
    });
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let group = Group::with_title(level.primary_title(&diagnostic.message))
        .elements(snippets)
        .elements((diagnostic.notes.iter()).map(|note| Level::NOTE.message(note)))
        .elements((diagnostic.help.iter()).map(|help| Level::HELP.message(help)));
    Renderer::styled().render(&[group])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Span;

    #[test]
    fn shows_labels_notes_and_help() {
        let mut sources = Sources::new("");
        let text = "total = 0.0\nfor row in rows:\n    total = total + row\n";
        let file = sources.add("geo/kernels.py".to_owned(), text.to_owned());
        let error = Diagnostic::error("`total` is an array here, but a float before the loop")
            .label(Span::new(file, 33..52), "f8[:]")
            .label(Span::new(file, 8..11), "f8")
            .note("while compiling `centroid` as (f8[:, :]), pycc.toml:9")
            .help("start from `np.zeros(rows.shape[1])`");
        let shown = render(&error, &sources);
        insta::assert_snapshot!(anstream::adapter::strip_str(&shown), @r"
        error: `total` is an array here, but a float before the loop
         --> geo/kernels.py:3:5
          |
        1 | total = 0.0
          |         --- f8
        2 | for row in rows:
        3 |     total = total + row
          |     ^^^^^^^^^^^^^^^^^^^ f8[:]
          |
          = note: while compiling `centroid` as (f8[:, :]), pycc.toml:9
          = help: start from `np.zeros(rows.shape[1])`
        ");
    }

    #[test]
    fn any_span_can_be_shown() {
        for text in ["", "\n", "é = '世'\r\n\t\0x\r\u{c}\n\n"] {
            let mut sources = Sources::new("");
            let file = sources.add("odd.py".to_owned(), text.to_owned());
            for start in 0..text.len() + 2 {
                for end in start..text.len() + 2 {
                    let error = Diagnostic::error("odd").at(Span::new(file, start..end));
                    assert!(render(&error, &sources).contains("odd.py"));
                }
            }
        }
    }
}
