//! Diagnostics for programs: one JSON object on one line.

use serde_json::{Value, json};

use super::{Diagnostic, Label, Severity, Sources, Span, terminal};

pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let primary = diagnostic.labels.first().map(|label| label.span);
    let labels: Vec<_> = (diagnostic.labels.iter().map(|it| label(it, sources))).collect();
    let rendered = terminal::render(diagnostic, sources);
    let object = json!({
        "severity": match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        },
        "message": diagnostic.message,
        "file": primary.map(|span| sources.name(span.file)),
        "line": primary.map(|span| sources.line(span)),
        "column": primary.map(|span| sources.column(span)),
        "labels": labels,
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "rendered": anstream::adapter::strip_str(&rendered).to_string(),
    });
    object.to_string()
}

fn label(Label { span, text }: &Label, sources: &Sources) -> Value {
    let end = Span {
        start: span.end,
        ..*span
    };
    json!({
        "text": text,
        "file": sources.name(span.file),
        "line": sources.line(*span),
        "column": sources.column(*span),
        "end_line": sources.line(end),
        "end_column": sources.column(end),
    })
}
