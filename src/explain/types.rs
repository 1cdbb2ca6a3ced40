//! The types of what each line assigns or returns, and of parameters.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::note::{Note, Verdict};
use super::subject::Subject;
use crate::diagnostics::Span;
use crate::interface::visible;

const RESULT: &str = "return";

pub fn notes(subject: &Subject) -> Vec<Note> {
    let mut all = Vec::from_iter(subject.trace.transcripts.iter().flat_map(|it| &it.types));
    all.sort_by_key(|(typed, _)| (typed.name.is_none(), typed.span));
    let mut lines = BTreeMap::<Span, (Vec<Span>, IndexMap<&str, IndexSet<&str>>)>::new();
    for (typed, ty) in all {
        let (spans, names) = lines.entry(subject.line(typed.span)).or_default();
        spans.push(typed.span);
        let name = typed.name.as_deref().unwrap_or(RESULT);
        names.entry(name).or_default().insert(ty);
    }
    let note = |(spans, names): (Vec<Span>, IndexMap<&str, IndexSet<&str>>)| {
        // A function that is called with other types is compiled again for those.
        let spelt = |(name, types)| (visible(name), Vec::from_iter(types).join(" or "));
        let types = IndexMap::<String, String>::from_iter(names.into_iter().map(spelt));
        Note {
            types: types.clone(),
            spans: spans.clone(),
            ..Note::new(Verdict::Inferred, spans[0], in_words(&types))
        }
    };
    lines.into_values().map(note).collect()
}

/// Neighbours of one type share it.
fn in_words(types: &IndexMap<String, String>) -> String {
    let all = Vec::from_iter(types);
    let runs = all.chunk_by(|a, b| a.1 == b.1 && b.0 != RESULT);
    let phrases = runs.map(|run| match run[0] {
        (name, ty) if name == RESULT => format!("returns `{ty}`"),
        (_, ty) => {
            let names = Vec::from_iter(run.iter().map(|(name, _)| name.as_str()));
            format!("{}: `{ty}`", names.join(", "))
        }
    });
    Vec::from_iter(phrases).join("; ")
}
