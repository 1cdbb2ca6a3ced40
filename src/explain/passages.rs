//! The text of the user's functions, with the notes under their lines.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::note::Note;
use super::subject::{Subject, encloses};
use crate::diagnostics::{FileId, Span};
use crate::interface::visible;

/// A function, with those that are written inside it.
#[derive(Serialize)]
pub struct Passage {
    /// Relative to the manifest.
    pub file: String,
    pub lines: Vec<Line>,
    #[serde(skip)]
    pub id: FileId,
}

#[derive(Serialize)]
pub struct Line {
    pub number: u32,
    pub text: String,
    pub notes: Vec<Note>,
    /// In the file, without its end.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

/// The export's own comes first, and the others in the order of their files.
pub fn passages(subject: &Subject, mut notes: Vec<Note>) -> Vec<Passage> {
    let (trace, sources) = (subject.trace, subject.sources);
    let functions = trace.transcripts.iter().flat_map(|it| &it.functions);
    let whole_lines = |&span: &Span| {
        let rest = &sources.text(span.file)[span.range().end..];
        let end = span.range().end + rest.find('\n').unwrap_or(rest.len());
        Span::new(span.file, subject.line(span).range().start..end)
    };
    let mut extents = Vec::from_iter(functions.map(whole_lines));
    extents.sort();
    extents.dedup_by(|next, last| {
        let touches = next.file == last.file && next.start <= last.end;
        last.end = if touches {
            last.end.max(next.end)
        } else {
            last.end
        };
        touches
    });
    extents.sort_by_key(|&it| !encloses(it, trace.export.defined));

    notes.sort_by_key(|note| note.verdict);
    let mut by_line = BTreeMap::<Span, Vec<Note>>::new();
    for note in notes {
        let known = by_line.entry(subject.line(note.spans[0])).or_default();
        if !known
            .iter()
            .any(|it| (it.verdict, &it.text) == (note.verdict, &note.text))
        {
            known.push(note);
        }
    }
    let passage = |extent| passage(subject, extent, &mut by_line);
    let mut passages = Vec::from_iter(extents.into_iter().map(passage));
    let (lines, mut given) = (
        passages.iter_mut().flat_map(|it| &mut it.lines),
        FxHashSet::default(),
    );
    for note in lines.flat_map(|line| &mut line.notes) {
        note.hint.take_if(|hint| !given.insert(*hint));
    }
    passages
}

fn passage(subject: &Subject, extent: Span, notes: &mut BTreeMap<Span, Vec<Note>>) -> Passage {
    let (sources, mut start) = (subject.sources, extent.range().start);
    let line = |(whole, number): (&str, u32)| {
        let (text, first) = (whole.trim_end(), start);
        start += whole.len() + 1;
        Line {
            number,
            text: text.to_owned(),
            notes: (notes.remove(&Span::new(extent.file, first..first))).unwrap_or_default(),
            bytes: first..first + text.len(),
        }
    };
    let numbered = sources
        .snippet(extent)
        .split('\n')
        .zip(sources.line(extent)..);
    Passage {
        file: visible(sources.name(extent.file)),
        lines: numbered.map(line).collect(),
        id: extent.file,
    }
}
