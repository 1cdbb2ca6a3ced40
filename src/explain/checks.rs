//! Which checks are left, and where.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::note::{Note, Verdict};
use super::outline::{Item, Outline, Path, Spare};
use super::subject::Subject;
use crate::diagnostics::Span;
use crate::ir::{Op, Site};
use crate::types::Piece;

/// More checks of one kind than this are counted, not quoted.
const MOST_QUOTED: usize = 2;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Bounds,
    Shapes,
    Overflow,
    ZeroDivision,
    Domain,
    /// Of a number to an integer type that may not hold it.
    Conversion,
    /// By the name of its exception.
    Other(String),
}

impl Kind {
    fn of(site: &Site) -> Option<Self> {
        let mentions = |words: &[&str]| {
            let has = |text: &String| words.iter().any(|word| text.contains(word));
            (site.text.iter()).any(|piece| matches!(piece, Piece::Text(text) if has(text)))
        };
        Some(match site.exception.as_ref()?.name() {
            "MemoryError" => return None,
            "IndexError" => Self::Bounds,
            "OverflowError" | "ValueError" if mentions(&["math "]) => Self::Domain,
            "OverflowError" | "ValueError" if mentions(&["convert", "out of bounds for"]) => {
                Self::Conversion
            }
            "OverflowError" => Self::Overflow,
            "ZeroDivisionError" => Self::ZeroDivision,
            "ValueError" if mentions(&["shape", "broadcast", "dimension", "size", "axis"]) => {
                Self::Shapes
            }
            name => Self::Other(name.to_owned()),
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Bounds => "bounds",
            Self::Shapes => "shapes",
            Self::Overflow => "overflow",
            Self::ZeroDivision => "zero division",
            Self::Domain => "domain",
            Self::Conversion => "conversion",
            Self::Other(exception) => exception,
        }
    }

    /// How to be rid of it in a loop.
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Bounds => {
                "an index costs nothing when it is linear in the loop counters and keeps one sign; \
                `bounds-check = false` drops the other checks, at your own risk"
            }
            Self::Overflow => {
                "a Python `int` is checked at every step; NumPy's integers, such as `np.int64(n)` \
                or an array's elements, wrap around instead"
            }
            Self::ZeroDivision => {
                "divide NumPy scalars, such as `np.float64(x)` or an array's elements, which do not \
                raise for a zero"
            }
            Self::Domain => {
                "NumPy's function gives NaN where that of `math` raises, and has no check"
            }
            Self::Shapes | Self::Conversion | Self::Other(_) => return None,
        })
    }
}

/// What has become of a check, and the loop that this refers to.
type Fate = (Verdict, Option<Span>);

/// What a site checks at a span. A `raise` of the user's is no check, and neither is it worth
/// telling that the size of an array or a list is computed with care.
pub fn kind_at(subject: &Subject, site: &Site, span: Span) -> Option<Kind> {
    let is_size = || subject.gives_array(span) || subject.gives_object(span);
    let kind = Kind::of(site).filter(|kind| !(*kind == Kind::Overflow && is_size()));
    kind.filter(|_| !subject.starts_with(span, &["raise", "assert"]))
}

/// Each with its way, and its instruction if it has one.
fn checks<'a>(
    subject: &Subject,
    outline: &Outline<'a>,
) -> Vec<((Span, Kind), Path, Option<Item<'a>>)> {
    let items = outline.items.iter().filter(|item| item.op().is_check());
    let items = items.filter_map(|it| Some((it.data().site.as_ref()?, it.path, Some(*it))));
    let raises = (outline.raises.iter()).map(|&(site, path)| (site, path, None));
    let identified = items.chain(raises).filter_map(|(site, path, item)| {
        let span = subject.span_of(site).or(item.map(|it| it.span))?;
        Some(((span, kind_at(subject, site, span)?), path, item))
    });
    identified
        .filter(|(_, path, _)| path.spare != Some(Spare::InOrder))
        .collect()
}

fn fate(path: Path) -> Fate {
    match (path.spare, path.looped) {
        (Some(Spare::Unguarded(nest)), _) => (Verdict::BeforeLoop, Some(nest)),
        (Some(Spare::Repeated), _) => (Verdict::InVectors, None),
        (Some(Spare::Aside), _) => (Verdict::Once, None),
        (_, Some(looped)) if path.is_outer => (Verdict::InOuterLoop, Some(looped)),
        (_, Some(looped)) => (Verdict::InLoop, Some(looped)),
        (_, None) => (Verdict::Once, None),
    }
}

pub fn notes(subject: &Subject) -> Vec<Note> {
    let mut fates = BTreeMap::<(Span, Kind), Fate>::new();
    let unchecked = match subject.trace.options.bounds_check {
        true => Verdict::Removed,
        false => Verdict::Unchecked,
    };
    // The front end makes no check that is plainly needless, or the same as an earlier one.
    for item in subject
        .written
        .items
        .iter()
        .filter(|it| matches!(it.op(), Op::Load | Op::Store))
    {
        if (subject.trace.transcripts.iter()).any(|it| it.subscripts.contains(&item.span)) {
            fates.insert((item.span, Kind::Bounds), (unchecked, None));
        }
    }
    for (check, _, item) in checks(subject, &subject.written) {
        let is_index = item.is_some_and(|it| *it.op() == Op::Index);
        if !matches!(check.1, Kind::Other(_)) {
            fates.insert(
                check,
                (
                    if is_index {
                        unchecked
                    } else {
                        Verdict::Removed
                    },
                    None,
                ),
            );
        }
    }
    // LLVM removes some more. Of the copies that are left, the dearest counts.
    for (check, path, item) in checks(subject, &subject.lowered) {
        if item.is_none_or(|it| subject.survives(it.at)) {
            let worst = fates.entry(check).or_insert(fate(path));
            *worst = fate(path).max(*worst);
        }
    }
    let mut groups = BTreeMap::<(Span, Fate), Vec<(Kind, Span)>>::new();
    for ((span, kind), fate) in fates {
        (groups.entry((subject.line(span), fate)).or_default()).push((kind, span));
    }
    let note = |((_, fate), checks)| note(subject, fate, checks);
    groups.into_iter().map(note).collect()
}

fn note(subject: &Subject, (verdict, looped): Fate, mut checks: Vec<(Kind, Span)>) -> Note {
    checks.sort();
    let (first, kinds) = (checks[0].1, checks.chunk_by(|a, b| a.0 == b.0));
    let phrases = kinds.clone().map(|same| {
        let quotes = IndexSet::<String>::from_iter(same.iter().map(|it| subject.quote(it.1)));
        match quotes.len() {
            ..=MOST_QUOTED => format!(
                "{} in {}",
                same[0].0.name(),
                Vec::from_iter(quotes).join(", ")
            ),
            _ => format!("{} in {} places", same[0].0.name(), same.len()),
        }
    });
    let mut text = Vec::from_iter(phrases).join("; ");
    text.extend(looped.map(|looped| match verdict {
        Verdict::BeforeLoop if subject.is_loop_statement(looped) => {
            format!(" (loop of {})", subject.place(looped, first))
        }
        _ => subject.within(looped, first),
    }));
    Note {
        spans: checks.iter().map(|(_, span)| *span).collect(),
        count: checks.len(),
        kinds: kinds.map(|same| same[0].0.name().to_owned()).collect(),
        ..Note::new(verdict, first, text)
    }
}
