//! An explanation as text, with a terminal's colours.

use anstyle::{AnsiColor, Style};

use super::Explanation;
use super::note::{Note, Tone, Verdict};
use super::passages::Line;
use crate::interface::visible;

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const MARGIN: Style = AnsiColor::BrightBlue.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default();

/// Notes are wrapped at this column, unless that would leave them less than half of it.
const WIDTH: usize = 110;

/// Of the column that names a note's topic.
const LABEL: usize = 8;

/// `is_verbose` adds LLVM's own words.
pub fn text(explanation: &Explanation, is_verbose: bool) -> String {
    let Explanation {
        module,
        export,
        signature,
        cpus,
        ..
    } = explanation;
    let title = visible(&format!("{module}.{export}{signature}"));
    let mut text = format!("{BOLD}{title}{BOLD:#}\n");
    let tally = (explanation.tally().into_iter()).map(|(verdict, words)| painted(verdict, &words));
    let tally = Vec::from_iter(tally).join(", ");
    let compiled = format!("Compiled for {}.", cpus.join(", "));
    for sentence in [&tally, &compiled].into_iter().chain(&explanation.general) {
        if !sentence.is_empty() {
            text += &format!("  {sentence}\n");
        }
    }
    for passage in &explanation.passages {
        let numbers = || passage.lines.iter().map(|line| line.number);
        let digits = numbers().max().unwrap_or(0).to_string().len();
        let first = numbers().min().unwrap_or(0);
        text += &format!(
            "\n{MARGIN}{:digits$}-->{MARGIN:#} {}:{first}\n",
            "", passage.file
        );
        for line in &passage.lines {
            text += &annotated(line, digits, is_verbose);
        }
    }
    text + "\n"
}

fn annotated(line: &Line, digits: usize, is_verbose: bool) -> String {
    let source = visible(&line.text.replace('\t', "    "));
    let indent = source.len() - source.trim_start_matches(' ').len() + 2;
    let numbered = format!("{MARGIN}{:digits$} |{MARGIN:#} {source}", line.number);
    let mut text = numbered.trim_end().to_owned() + "\n";
    let room = WIDTH
        .saturating_sub(digits + 3 + indent + LABEL)
        .max(WIDTH / 2);
    for (label, start, style, words) in line.notes.iter().flat_map(|it| rows(it, is_verbose)) {
        for (position, part) in wrapped(&words, room).into_iter().enumerate() {
            let (label, start) = if position == 0 {
                (label, start.min(part.len()))
            } else {
                ("", 0)
            };
            let (start, rest) = part.split_at(start);
            let margin = format!("{MARGIN}{:digits$} |{MARGIN:#} {:indent$}", "", "");
            text +=
                &format!("{margin}{FAINT}{label:LABEL$}{FAINT:#}{style}{start}{style:#}{rest}\n");
        }
    }
    text
}

/// Each has a label, how many bytes of its text are in a style, that style, and the text.
fn rows(note: &Note, is_verbose: bool) -> Vec<(&'static str, usize, Style, String)> {
    let (topic, words, _) = note.verdict.meaning();
    let text = match note.verdict {
        Verdict::Inferred => note.text.replace('`', ""),
        _ => format!("{words}: {}", note.text),
    };
    let mut rows = vec![(topic, words.len(), style(note.verdict), text)];
    rows.extend(
        note.hint
            .map(|hint| ("", "hint".len(), HINT, format!("hint: {hint}"))),
    );
    let remarks = note.remarks.iter().filter(|_| is_verbose);
    rows.extend(remarks.map(|it| ("", "LLVM".len(), FAINT, format!("LLVM: {it}"))));
    rows
}

/// Source text between backquotes is kept whole.
fn wrapped(text: &str, room: usize) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|letter| {
        is_quoted ^= letter == '`';
        letter == ' ' && !is_quoted
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < room => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn style(verdict: Verdict) -> Style {
    match verdict.meaning().2 {
        Tone::Plain => Style::new(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Costly => AnsiColor::Yellow.on_default().bold(),
    }
}

fn painted(verdict: Verdict, words: &str) -> String {
    let style = style(verdict);
    format!("{style}{words}{style:#}")
}
