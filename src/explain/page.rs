//! Explanations as one page of HTML.
//!
//! The template escapes all text of the user's, none of which goes into the script or the styles.

use std::ops::Range;

use minijinja::{Value, context};
use rustc_hash::FxHashMap;

use super::Explanation;
use super::listings::Listing;
use super::note::Note;
use super::passages::{Line, Passage};
use crate::diagnostics::{FileId, Sources, Span};
use crate::hir::{Lexeme, lexemes};
use crate::interface::{render, visible};

const TEMPLATE: &str = include_str!("../../templates/explain/page.html.jinja");
const STYLE: &str = include_str!("../../templates/explain/page.css");
const SCRIPT: &str = include_str!("../../templates/explain/page.js");

struct Page<'a> {
    sources: &'a Sources,
    lexemes: FxHashMap<FileId, Vec<(Range<usize>, Lexeme)>>,
}

pub fn page(explanations: &[Explanation], sources: &Sources) -> String {
    let mut page = Page {
        sources,
        lexemes: FxHashMap::default(),
    };
    for Passage { id, .. } in explanations.iter().flat_map(|it| &it.passages) {
        (page.lexemes.entry(*id)).or_insert_with(|| lexemes(sources.text(*id)));
    }
    let exports = Vec::from_iter(explanations.iter().map(|it| page.export(it)));
    render(
        TEMPLATE,
        context! { exports, style => STYLE, script => SCRIPT },
    )
}

/// What the script knows a line by.
fn key(file: FileId, line: u32) -> String {
    format!("{}-{line}", file.as_u32())
}

/// As it is shown, which columns are counted in.
fn shown(text: &str) -> String {
    visible(&text.replace('\t', "    "))
}

impl Page<'_> {
    fn export(&self, it: &Explanation) -> Value {
        let tally = (it.tally().into_iter())
            .map(|(verdict, words)| context! { words, tone => verdict.meaning().2 });
        let passage = |Passage { file, lines, id }: &Passage| {
            let lines = Vec::from_iter(lines.iter().map(|line| self.line(*id, line)));
            context! { file, lines }
        };
        context! {
            module => it.module,
            name => visible(&it.export),
            signature => it.signature,
            cpus => it.cpus,
            general => it.general,
            tally => Vec::from_iter(tally),
            passages => Vec::from_iter(it.passages.iter().map(passage)),
            listings => Vec::from_iter(it.listings.iter().map(listing)),
        }
    }

    fn line(&self, file: FileId, line: &Line) -> Value {
        let (text, all, Range { start, end }) =
            (self.sources.text(file), &self.lexemes[&file], &line.bytes);
        let (mut pieces, mut at) = (Vec::new(), *start);
        let later = &all[all.partition_point(|(range, _)| range.end <= *start)..];
        for (range, lexeme) in later.iter().take_while(|(range, _)| range.start < *end) {
            let within = range.start.max(at)..range.end.min(*end);
            pieces.push((None, shown(&text[at..within.start])));
            at = within.end;
            pieces.push((Some(lexeme), shown(&text[within])));
        }
        pieces.push((None, shown(&text[at..*end])));
        context! {
            key => key(file, line.number),
            number => line.number,
            indent => shown(&line.text).chars().take_while(|&it| it == ' ').count(),
            pieces,
            notes => Vec::from_iter(line.notes.iter().map(|it| self.note(it))),
        }
    }

    fn note(&self, note: &Note) -> Value {
        let (topic, words, tone) = note.verdict.meaning();
        let places = Vec::from_iter(note.spans.iter().map(|&span| self.place(span)));
        let Note {
            text,
            hint,
            remarks,
            ..
        } = note;
        context! { topic, words, tone, text, hint, remarks, places => places.join(" ") }
    }

    /// `LINE:START:END`, for the part of it on its first line, in JavaScript's units.
    fn place(&self, span: Span) -> String {
        let (line, column) = self.sources.position(span);
        let before =
            &self.sources.text(span.file)[(span.start - column) as usize..span.range().start];
        let own = self
            .sources
            .snippet(span)
            .lines()
            .next()
            .unwrap_or_default();
        let [start, length] = [before, own].map(|it| shown(it).encode_utf16().count());
        format!("{}:{start}:{}", key(span.file, line), start + length)
    }
}

fn listing(
    Listing {
        title,
        cpu,
        stretches,
    }: &Listing,
) -> Value {
    let stretches = stretches.iter().map(|it| {
        context! {
            key => it.line.map(|(file, line)| key(file, line)),
            number => it.line.map(|(_, line)| line),
            text => it.text,
        }
    });
    context! { title, cpu, stretches => Vec::from_iter(stretches) }
}
