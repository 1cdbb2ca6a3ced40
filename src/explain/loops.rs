//! What LLVM has made of each loop.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::note::{Note, Verdict};
use super::obstacles::{jump, obstacles};
use super::outline::{Item, busiest_lanes, is_in_strips, span_of};
use super::subject::{Subject, encloses};
use crate::backend::llvm::Probe;
use crate::diagnostics::Span;
use crate::ir::{Address, Inst, Op, Schedule, Unit};
use crate::lower::inner_loops;

/// LLVM's words, and the instruction that they point at.
pub type Remark<'a> = (Option<Address>, &'a str);

const VECTORISED: &str = "vectorized loop (vectorization width: ";
const REFUSED: &str = "loop not vectorized";
const UNROLLED: &str = "completely unrolled loop with ";
const REPLACED: &str = "a call to llvm.";
const DELETED: &str = "Loop deleted";

const GONE: &str = "no loop of its own is left";

/// The remarks at one CPU level, by the loop that each is about.
struct Level<'a> {
    probe: &'a Probe,
    remarks: FxHashMap<Address, Vec<Remark<'a>>>,
}

/// The innermost loop around each instruction that is in one.
fn enclosing_loops(unit: &Unit) -> FxHashMap<Address, Address> {
    let mut loops = FxHashMap::default();
    for (&id, f) in &unit.functions {
        for looped in f.all_insts().into_iter().filter(|&it| f[it].op.repeats()) {
            loops.extend(
                f.inside(looped)
                    .into_iter()
                    .map(|it| ((id, it), (id, looped))),
            );
        }
    }
    loops
}

impl<'a> Level<'a> {
    fn new(probe: &'a Probe, unit: &Unit, enclosing: &FxHashMap<Address, Address>) -> Self {
        let (mut remarks, mut unplaced) = (FxHashMap::<_, Vec<Remark>>::default(), Vec::new());
        for (at, text) in &probe.remarks {
            unplaced.push((*at, text.as_str()));
            // The instructions of a loop that is gone belong to the one around it.
            let is_there = |at: &Address| {
                let mut earlier = remarks.get(at).into_iter().flatten().map(|it| it.1);
                let is_gone = earlier
                    .clone()
                    .next()
                    .is_some_and(|it| it.starts_with(UNROLLED))
                    || earlier.any(|it| it.starts_with(DELETED));
                unit.functions[&at.0][at.1].op.repeats() && (text.starts_with(UNROLLED) || !is_gone)
            };
            let mut around = std::iter::successors(*at, |it| enclosing.get(it).copied());
            if let Some(looped) = around.find(is_there) {
                remarks.entry(looped).or_default().append(&mut unplaced);
            }
        }
        Self { probe, remarks }
    }

    fn of(&self, item: &Item) -> &[Remark<'a>] {
        self.remarks.get(&item.at).map_or(&[], Vec::as_slice)
    }

    /// What follows some words in a remark on the loop.
    fn after(&self, item: &Item, words: &str) -> Option<&'a str> {
        (self.of(item).iter()).find_map(|(_, text)| Some(text.split_once(words)?.1))
    }

    /// Whether it holds loops, other than those that are unrolled.
    fn is_outer(&self, item: &Item) -> bool {
        let mut inner =
            (item.f.inside(item.at.1).into_iter()).filter(|&it| item.f[it].op.repeats());
        inner.any(|it| {
            self.after(
                &Item {
                    at: (item.at.0, it),
                    ..*item
                },
                UNROLLED,
            )
            .is_none()
        })
    }

    /// The fewest and the most numbers that an arithmetic instruction in the loop takes.
    fn lanes(&self, item: &Item) -> (u32, u32) {
        let inside = item.f.inside(item.at.1).into_iter();
        let all = inside.filter_map(|it| self.probe.lanes.get(&(item.at.0, it)).copied());
        (all.clone().min().unwrap_or(1), all.max().unwrap_or(1))
    }

    /// A loop whose body works on whole vectors, as that of a sum does, gets no remark for it.
    fn width(&self, item: &Item) -> u32 {
        let width = self
            .after(item, VECTORISED)
            .and_then(|rest| rest.split(',').next()?.rsplit(' ').next()?.parse().ok());
        let is_innermost = !item
            .f
            .inside(item.at.1)
            .iter()
            .any(|&it| item.f[it].op.repeats());
        let is_kept = is_innermost && self.after(item, UNROLLED).is_none();
        width.unwrap_or_else(|| if is_kept { self.lanes(item).0 } else { 1 })
    }
}

pub fn notes(subject: &Subject) -> Vec<Note> {
    let stages = &subject.trace.stages;
    let enclosing = enclosing_loops(&stages.lowered);
    let levels = (stages.probes.iter().rev()).map(|it| Level::new(it, &stages.lowered, &enclosing));
    let levels = Vec::from_iter(levels);
    let statements = subject.trace.transcripts.iter().flat_map(|it| &it.loops);
    let mut groups = BTreeMap::from_iter(statements.map(|&span| (span, IndexMap::new())));
    for item in subject
        .lowered
        .items
        .iter()
        .filter(|it| it.path.spare.is_none())
    {
        let is_shown = match item.op() {
            // The note on a loop's strips stands for its lanes, and for what follows them.
            Op::For(Schedule::Fallback | Schedule::Lanes) => false,
            Op::For(_) => item.path.strips != Some(item.span),
            // The library's own `while` loops do not go over arrays.
            Op::Loop => subject.is_loop_statement(item.span),
            op => matches!(op, Op::Runtime(_)),
        };
        if is_shown {
            groups.entry(item.span).or_default().insert(item.at, item);
        }
    }
    let of_group = |(span, items): (Span, IndexMap<Address, &Item>)| {
        let items = Vec::from_iter(items.into_values());
        match subject.is_loop_statement(span) {
            true => of_statement(subject, &levels, span, items),
            false => Vec::from_iter(of_expression(subject, &levels, &items)),
        }
    };
    let mut notes = Vec::from_iter(groups.into_iter().flat_map(of_group));
    let spans = Vec::from_iter(notes.iter().map(|it| it.spans[0]));
    for (note, &span) in notes.iter_mut().zip(&spans) {
        let is_beside = |&other: &Span| other != span && subject.line(other) == subject.line(span);
        if !subject.is_loop_statement(span) && spans.iter().any(is_beside) {
            note.text = format!("in {}, {}", subject.quote(span), note.text);
        }
    }
    notes
}

/// A statement may be cut into strips or chunks, and be copied into several callers.
fn of_statement(
    subject: &Subject,
    levels: &[Level],
    span: Span,
    mut items: Vec<&Item>,
) -> Vec<Note> {
    if items.iter().any(|it| it.op().is_parallel()) {
        // The other loop joins the totals of the threads.
        items.retain(|it| it.path.is_threaded);
    }
    let holds = |outer: &Item, inner: &Item| {
        outer.at.0 == inner.at.0 && outer.f.inside(outer.at.1).contains(&inner.at.1)
    };
    let innermost = items
        .iter()
        .filter(|outer| !items.iter().any(|inner| holds(outer, inner)));
    let copies = Vec::from_iter(innermost.filter_map(|it| Some((*it, note(subject, levels, it)?))));
    let differ = copies.iter().any(|(_, it)| it.text != copies[0].1.text);
    let named = |(item, mut note): (&Item, Note)| {
        let call = (item.data().location.as_ref()).and_then(|it| it.caller.as_ref()?.span);
        let which = call.map_or("in one copy".to_owned(), |it| {
            format!("as called at {}", subject.place(it, span))
        });
        if differ {
            note.text = format!("{which}, {}", note.text);
        }
        note
    };
    let mut notes = Vec::from_iter(copies.into_iter().map(named));
    if notes.is_empty() {
        notes.push(Note::new(Verdict::Replaced, span, GONE));
    }
    notes
}

/// A function of the library may be many loops, which one note must sum up.
fn of_expression(subject: &Subject, levels: &[Level], items: &[&Item]) -> Option<Note> {
    let notes = Vec::from_iter(items.iter().filter_map(|it| note(subject, levels, it)));
    let with = |verdict| notes.iter().filter(move |it| it.verdict == verdict);
    if let Some((item, name)) = items.iter().find_map(|it| match it.op() {
        Op::Runtime(name) => Some((it, name.trim_start_matches("pycc_"))),
        _ => None,
    }) {
        let besides = match with(Verdict::Scalar).next() {
            Some(_) => ", and also has loops that are not vectorised",
            None => "",
        };
        let text = format!("it calls the precompiled `{name}`{besides}");
        return Some(Note::new(Verdict::Routine, item.span, text));
    }
    let order = [
        Verdict::Vectorised,
        Verdict::Scalar,
        Verdict::Replaced,
        Verdict::Unrolled,
    ];
    let mut note = order.into_iter().flat_map(with).next()?.clone();
    let [vectorised, scalar] = [Verdict::Vectorised, Verdict::Scalar].map(|it| with(it).count());
    if vectorised > 0 && scalar > 0 {
        note.text = format!(
            "{vectorised} of its {} loops, {}",
            vectorised + scalar,
            note.text
        );
    }
    Some(note)
}

/// `levels` has the highest first.
fn note(subject: &Subject, levels: &[Level], item: &Item) -> Option<Note> {
    let (best, new) = (levels.first()?, |verdict, text: &str| {
        Note::new(verdict, item.span, text)
    });
    if let Some(lanes) = busiest_lanes(item.f, item.at.1)
        && (item.path.strips.is_some() || is_in_strips(item.f, item.at.1))
    {
        return Some(in_lanes(subject, levels, item, lanes));
    }
    let widths = widths(levels, item);
    let word = |rest: &str| rest.split([' ', '.']).next().unwrap_or_default().to_owned();
    let mut note = if widths.values().any(|&width| width > 1) {
        vectorised(subject, item, widths)
    } else if let Some(count) = best.after(item, UNROLLED) {
        let vectors = if best.lanes(item).1 > 1 {
            ", partly in vectors"
        } else {
            ""
        };
        new(
            Verdict::Unrolled,
            &format!("all {} iterations{vectors}", word(count)),
        )
    } else if best.after(item, DELETED).is_some() {
        let call = best
            .after(item, REPLACED)
            .map(|it| format!("it is a call of `{}`", word(it)));
        new(Verdict::Replaced, call.as_deref().unwrap_or(GONE))
    } else if best.is_outer(item) {
        new(Verdict::Outer, &holding(subject, item))
    } else if best.of(item).is_empty() {
        return None;
    } else {
        scalar(subject, item, best.of(item))
    };
    // Refusals that later passes have overtaken would only confuse.
    let holds = |text: &&str| best.width(item) == 1 || !text.starts_with(REFUSED);
    let remarks = IndexSet::<&str>::from_iter(best.of(item).iter().map(|it| it.1).filter(holds));
    note.remarks = remarks.into_iter().map(str::to_owned).collect();
    Some(note)
}

fn widths(levels: &[Level], item: &Item) -> IndexMap<String, u32> {
    levels
        .iter()
        .map(|it| (it.probe.cpu.clone(), it.width(item)))
        .collect()
}

/// A loop that runs in lanes, or one inside it that does so for all of them at once.
fn in_lanes(subject: &Subject, levels: &[Level], item: &Item, lanes: Inst) -> Note {
    let count = item.f[item.f[lanes].args[1]].range.high;
    let text = match item.path.strips {
        Some(outer) => format!(
            "for {count} iterations of {} at once",
            subject.cite(outer, item.span)
        ),
        None => format!("{count} iterations side by side"),
    };
    let widths = widths(
        levels,
        &Item {
            at: (item.at.0, lanes),
            ..*item
        },
    );
    match widths.values().any(|&width| width > 1) {
        true => Note {
            widths,
            ..Note::new(Verdict::Vectorised, item.span, text)
        },
        false => Note::new(Verdict::Unrolled, item.span, text),
    }
}

/// Says what makes a loop an outer one, if that is not a loop which the user can see in it.
fn holding(subject: &Subject, item: &Item) -> String {
    let inner = inner_loops(item.f, item.at.1)
        .into_iter()
        .filter_map(|it| span_of(&item.f[it]));
    let inner = Vec::from_iter(inner.filter(|&span| span != item.span));
    let is_plain = |&span: &Span| subject.is_loop_statement(span) && encloses(item.span, span);
    match inner.first().filter(|_| !inner.iter().any(is_plain)) {
        Some(&span) => format!("it holds the loop of {}", subject.cite(span, item.span)),
        None => "it holds other loops".to_owned(),
    }
}

fn vectorised(subject: &Subject, item: &Item, widths: IndexMap<String, u32>) -> Note {
    let mut note = Note::new(Verdict::Vectorised, item.span, in_words(&widths));
    if let Some(jump) = jump(subject, item) {
        note.text += &format!("; but {}", jump.text);
        note.spans.extend(jump.span);
        note.hint = jump.hint;
    }
    Note { widths, ..note }
}

fn in_words(widths: &IndexMap<String, u32>) -> String {
    let (wide, narrow): (Vec<_>, Vec<_>) = widths.iter().partition(|(_, width)| **width > 1);
    let phrase = |(position, (cpu, width))| match position {
        0 => format!("{width} wide on {cpu}"),
        _ => format!("{width} on {cpu}"),
    };
    let mut phrases = Vec::from_iter(wide.into_iter().enumerate().map(phrase));
    let narrow = Vec::from_iter(narrow.iter().map(|(cpu, _)| cpu.as_str()));
    phrases.extend((!narrow.is_empty()).then(|| format!("not on {}", narrow.join(" or "))));
    phrases.join(", ")
}

fn scalar(subject: &Subject, item: &Item, remarks: &[Remark]) -> Note {
    let found = obstacles(subject, item, remarks);
    let text = Vec::from_iter(found.iter().map(|it| it.text.as_str())).join("; ");
    let mut note = Note::new(Verdict::Scalar, item.span, text);
    note.spans.extend(found.iter().flat_map(|it| it.span));
    // A hint on a later obstacle would be of no use while the first is there.
    note.hint = found.first().and_then(|it| it.hint);
    note.kinds = found.iter().map(|it| it.kind.to_owned()).collect();
    note
}
