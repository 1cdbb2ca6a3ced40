//! Where each array lives, if it is made at all.

use std::collections::{BTreeMap, BTreeSet};

use super::note::{Note, Verdict};
use super::outline::{Item, Outline, Spare, span_of};
use super::subject::{Subject, encloses, listed};
use crate::diagnostics::Span;
use crate::ir::{Aliases, End, Function, Inst, Op, Origin, Value};
use crate::rewrite::{Unfused, unfused};

const CARRIED: &str = "is carried to the next iteration";

pub fn notes(subject: &Subject) -> Vec<Note> {
    let mut stored =
        Vec::from_iter((subject.lowered.items.iter()).filter_map(|it| allocation(subject, it)));
    let assigned = spans(&subject.written, &Op::Assign);
    let in_place = (subject.fused.items.iter())
        .filter(|it| *it.op() == Op::Assign && !assigned.contains(&it.span));
    stored.extend(in_place.map(|item| overwriting(subject, item)));

    let mut gone = spans(&subject.written, &Op::Map);
    let is_stored =
        |span| (stored.iter()).any(|it| it.spans[0] == span && it.verdict != Verdict::Buffered);
    gone.retain(|&span| subject.gives_array(span) && !is_stored(span));
    let mut lines = BTreeMap::<Span, Vec<Span>>::new();
    for span in gone {
        lines.entry(subject.line(span)).or_default().push(span);
    }
    let fused = lines.into_values().map(|spans| fusion(subject, spans));
    fused.chain(stored).collect()
}

fn spans(outline: &Outline, op: &Op) -> BTreeSet<Span> {
    let items = outline.items.iter().filter(|item| item.op() == op);
    items.map(|item| item.span).collect()
}

fn allocation(subject: &Subject, item: &Item) -> Option<Note> {
    let (span, path, quote) = (item.span, item.path, || subject.quote(item.span));
    let is_array = |&result: &Value| item.f[result].ty.is_array();
    let verdict = match item.op() {
        // The others are the compiler's own, as for the halves of a sum.
        Op::Stack { zeroed: true } => Verdict::Stack,
        Op::Reuse { .. } => Verdict::Reused,
        Op::Alloc { .. } | Op::New(_) => Verdict::Heap,
        Op::Routine(_) if item.data().results.iter().any(is_array) => Verdict::Heap,
        _ => return None,
    };
    match path.spare {
        Some(Spare::Overlap) => {
            let text = "goes through a copy if the target shares addresses with an operand";
            return Some(Note::new(Verdict::Buffered, span, text));
        }
        Some(_) => return None,
        None => {}
    }
    let is_rare = matches!(item.op(), Op::New(_)) && path.is_conditional;
    let cause = subject
        .gives_array(span)
        .then(|| why_stored(subject, span))
        .flatten();
    let text = match cause {
        Some(cause) => format!("{} {cause}", quote()),
        None if is_rare => format!("{} may allocate", quote()),
        None if subject.gives_array(span) || subject.gives_object(span) => quote(),
        None if verdict == Verdict::Stack => return None,
        None => format!("memory for {}", quote()),
    };
    Some(
        match (verdict, path.looped.filter(|&looped| looped != span)) {
            (Verdict::Reused, _) => Note::new(
                verdict,
                span,
                text + "; one allocation serves the whole loop",
            ),
            (Verdict::Heap, Some(looped)) if !is_rare => Note {
                hint: (cause == Some(CARRIED)).then_some(
                    "update one array instead, as in `x += step` or `x[:] = ...`, or swap two",
                ),
                ..Note::new(
                    Verdict::HeapInLoop,
                    span,
                    text + &subject.within(looped, span),
                )
            },
            _ => Note::new(verdict, span, text),
        },
    )
}

/// Why an array that might have been fused was not.
fn why_stored(subject: &Subject, span: Span) -> Option<&'static str> {
    let made = |it: &&Item| it.span == span && matches!(it.op(), Op::Map | Op::Alloc { .. });
    let item = subject.fused.items.iter().rfind(made)?;
    let (f, inst, aliases) = (item.f, item.at.1, Aliases::new(item.f));
    let shows = |value: &Value| aliases.origins(*value).contains(&Origin::Fresh(inst));
    let any = |test: &dyn Fn(Inst) -> bool| f.all_insts().into_iter().any(test);
    let is_loop = |it: Inst| matches!(f[it].op, Op::Loop | Op::For(_));
    if any(&|it| it < inst && is_loop(it) && f.carried(it).iter().any(shows)) {
        return Some(CARRIED);
    }
    if returned(f).iter().any(shows) {
        return Some("is returned");
    }
    (*item.op() == Op::Map).then_some(())?;
    let elsewhere =
        |test: &dyn Fn(Inst) -> bool| any(&|it| span_of(&f[it]) != Some(span) && test(it));
    let is_passed = |it: Inst| matches!(f[it].op, Op::Call(_) | Op::Runtime(_) | Op::Routine(_));
    match unfused(f).into_iter().find(|(map, _)| *map == inst) {
        Some((_, Unfused::Reread)) => {
            Some("is stored, since its elements may be read more than once")
        }
        Some((_, Unfused::CannotWait))
            if f.inside(inst).iter().any(|&it| f[it].op.has_effect()) =>
        {
            Some("is stored, since computing it can raise")
        }
        Some(_) => Some("is stored, since its operands may change before it is used"),
        None if elsewhere(&|it| f[it].op.writes_first() && shows(&f[it].args[0])) => {
            Some("is written to later")
        }
        None if elsewhere(&|it| is_passed(it) && f[it].args.iter().any(shows)) => {
            Some("is passed to a function")
        }
        None => None,
    }
}

fn returned(f: &Function) -> Vec<Value> {
    let ends = f.all_regions().into_iter().map(|region| &f[region].end);
    let returns = ends.filter(|end| matches!(end, End::Return(_)));
    returns.flat_map(End::values).copied().collect()
}

fn overwriting(subject: &Subject, item: &Item) -> Note {
    let spent = item.f.producer(item.data().args[0]).and_then(span_of);
    let spent = spent.map_or("an operand".to_owned(), |it| subject.cite(it, item.span));
    let text = format!("{} is written over {spent}", subject.quote(item.span));
    Note::new(Verdict::InPlace, item.span, text)
}

/// `spans` are on one line, and have no memory.
fn fusion(subject: &Subject, spans: Vec<Span>) -> Note {
    let is_outermost = |&&span: &&Span| !spans.iter().any(|&it| it != span && encloses(it, span));
    let outermost = Vec::from_iter(spans.iter().filter(is_outermost).copied());
    let mut text = format!(
        "no array for {}",
        listed(outermost.iter().map(|&it| subject.quote(it)))
    );
    if spans.len() > outermost.len() {
        text += if outermost.len() == 1 {
            " or its parts"
        } else {
            " or their parts"
        };
    }
    // What does not depend on the element has been moved out of its loop.
    let is_part =
        |it: &&Item| spans.contains(&it.span) && (it.path.is_elementwise || *it.op() == Op::Load);
    let loops = (subject.fused.items.iter().filter(is_part)).filter_map(|it| it.path.looped);
    let mut lines = BTreeSet::from_iter(loops.map(|it| subject.line(it)));
    lines.remove(&subject.line(spans[0]));
    if !lines.is_empty() {
        let places = listed(lines.iter().map(|&it| subject.place(it, spans[0])));
        text += &format!("; computed at {places}");
    }
    Note {
        count: spans.len(),
        spans: outermost.clone(),
        ..Note::new(Verdict::Fused, outermost[0], text)
    }
}
