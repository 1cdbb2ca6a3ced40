//! What headers and stubs share: templates, and docstrings as lines.

use minijinja::{Environment, UndefinedBehavior, Value};

pub fn render(template: &str, values: Value) -> String {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_global("marker", super::MARKER);
    (environment.render_str(template, values)).expect("templates are built in, and tested")
}

/// The lines of a docstring without their common indentation, as `inspect.cleandoc` gives them.
///
/// Characters that cannot be seen, or that reorder the text around them, are written as escapes.
pub fn doc_lines(doc: Option<&str>) -> Vec<String> {
    let doc = doc.unwrap_or_default().trim().replace('\t', "    ");
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let rest = doc.lines().skip(1).filter(|line| !line.trim().is_empty());
    let margin = rest.map(indent).min().unwrap_or(0);
    let lines = doc.lines().map(|line| &line[indent(line).min(margin)..]);
    lines.map(|line| visible(line.trim_end())).collect()
}

pub fn visible(line: &str) -> String {
    let reorders = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let show = |it: char| match it.is_control() || reorders(it) {
        true => format!("\\u{:04x}", u32::from(it)),
        false => it.to_string(),
    };
    line.chars().map(show).collect()
}
