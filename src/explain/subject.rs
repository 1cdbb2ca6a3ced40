//! What is being explained, and how to point at its parts in words.

use rustc_hash::FxHashSet;
use unicode_ident::is_xid_continue;

use super::outline::Outline;
use crate::diagnostics::{Sources, Span};
use crate::interface::visible;
use crate::ir::{Address, Site};
use crate::pipeline::Trace;

/// In characters.
const LONGEST_QUOTE: usize = 44;

pub struct Subject<'a> {
    pub trace: &'a Trace<'a>,
    pub sources: &'a Sources,
    /// One for each of the trace's stages.
    pub written: Outline<'a>,
    pub fused: Outline<'a>,
    pub lowered: Outline<'a>,
    surviving: FxHashSet<Address>,
}

impl<'a> Subject<'a> {
    pub fn new(trace: &'a Trace, sources: &'a Sources) -> Self {
        let outline = |unit| Outline::new(unit, trace.export.defined);
        let code = (trace.stages.probes.iter()).flat_map(|it| it.llvm.iter().chain(&it.assembly));
        Self {
            trace,
            sources,
            written: outline(&trace.stages.written),
            fused: outline(&trace.stages.fused),
            lowered: outline(&trace.stages.lowered),
            surviving: code.filter_map(|(at, _)| *at).collect(),
        }
    }

    pub fn span_of(&self, site: &Site) -> Option<Span> {
        Some(self.trace.attachments.place(site.frames.first()?.span))
    }

    pub fn line(&self, span: Span) -> Span {
        let before = &self.sources.text(span.file)[..span.range().start];
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        Span::new(span.file, start..start)
    }

    pub fn starts_with(&self, span: Span, keywords: &[&str]) -> bool {
        let mut words = (self.sources.snippet(span)).split(|it| !is_xid_continue(it));
        words.next().is_some_and(|first| keywords.contains(&first))
    }

    /// Whether the user wrote this loop as one.
    pub fn is_loop_statement(&self, span: Span) -> bool {
        (self.trace.transcripts.iter()).any(|it| it.loops.contains(&span))
    }

    pub fn gives_array(&self, span: Span) -> bool {
        (self.trace.transcripts.iter()).any(|it| it.arrays.contains(&span))
    }

    pub fn gives_object(&self, span: Span) -> bool {
        (self.trace.transcripts.iter()).any(|it| it.objects.contains(&span))
    }

    /// Whether anything of an instruction is in the machine code.
    pub fn survives(&self, at: Address) -> bool {
        self.surviving.contains(&at)
    }

    /// Names a loop, unless it is plain from the source that this is the one around a place.
    pub fn within(&self, looped: Span, place: Span) -> String {
        match encloses(looped, place) || looped == self.trace.export.defined {
            true => String::new(),
            false => format!(" (loop of {})", self.place(looped, place)),
        }
    }

    /// Its text on one line, between backquotes, without the middle if it is long.
    pub fn quote(&self, span: Span) -> String {
        let mut text = self.sources.snippet(span);
        if self.is_loop_statement(span) || self.starts_with(span, &["if", "elif"]) {
            text = text.lines().next().unwrap_or(text).trim_end_matches(':');
        }
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        format!("`{}`", shortened(&visible(&words).replace('`', "'")))
    }

    /// `line 7`, as one says it at another place.
    pub fn place(&self, span: Span, from: Span) -> String {
        match span.file == from.file {
            true => format!("line {}", self.sources.line(span)),
            false => visible(&self.sources.place(span)),
        }
    }

    /// A quote, and its line if that is another.
    pub fn cite(&self, span: Span, from: Span) -> String {
        match self.line(span) == self.line(from) {
            true => self.quote(span),
            false => format!("{} ({})", self.quote(span), self.place(span, from)),
        }
    }
}

/// Cuts between names and numbers, not inside them.
fn shortened(text: &str) -> String {
    let letters = Vec::from_iter(text.chars());
    if letters.len() <= LONGEST_QUOTE {
        return text.to_owned();
    }
    let is_break = |&at: &usize| !letters[at - 1..=at].iter().all(|&it| is_xid_continue(it));
    let (kept, all) = (LONGEST_QUOTE / 2 - 1, letters.len());
    let head = (1..=kept).rfind(is_break).unwrap_or(kept);
    let tail = (all - kept..all).find(is_break).unwrap_or(all - kept);
    let [head, tail] = [&letters[..head], &letters[tail..]].map(String::from_iter);
    format!("{} … {}", head.trim_end(), tail.trim_start())
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

pub fn encloses(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
