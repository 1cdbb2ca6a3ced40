//! `pycc explain`: what the compiler has made of each line of the user's.
//!
//! No pass reports here. An export is compiled as a build would, with a span on every instruction,
//! and the IR is compared before and after: an array that was a `Map` and has no allocation in the
//! end was fused, and a check that is only in the spare copy of a nest is tested before that nest.
//! What happens to loops is read from LLVM's remarks.

mod checks;
mod listings;
mod loops;
mod memory;
mod note;
mod obstacles;
mod outline;
mod page;
mod passages;
mod subject;
mod terminal;
mod threads;
mod types;

use serde::Serialize;

use crate::diagnostics::Sources;
use crate::pipeline::Trace;
use crate::types::{ArrayType, Type};
use listings::Listing;
use note::{Note, Verdict};
use outline::Spare;
use passages::Passage;
use subject::Subject;

pub use page::page;
pub use terminal::text;

/// Of one signature of an export.
#[derive(Serialize)]
pub struct Explanation {
    module: String,
    export: String,
    signature: String,
    /// The levels that it is compiled for, lowest first.
    cpus: Vec<String>,
    /// What holds for all its lines.
    general: Vec<String>,
    passages: Vec<Passage>,
    #[serde(skip)]
    listings: Vec<Listing>,
}

impl Explanation {
    pub fn new(module: &str, trace: &Trace, sources: &Sources) -> Self {
        let subject = Subject::new(trace, sources);
        let topics = [
            types::notes,
            memory::notes,
            checks::notes,
            loops::notes,
            threads::notes,
        ];
        let notes = Vec::from_iter(topics.iter().flat_map(|notes| notes(&subject)));
        Self {
            module: module.to_owned(),
            export: trace.export.title(),
            signature: signature(trace),
            cpus: (trace.stages.probes.iter().map(|it| it.cpu.clone())).collect(),
            general: general(&subject, &notes),
            passages: passages::passages(&subject, notes),
            listings: listings::listings(&subject),
        }
    }

    fn notes(&self) -> impl Iterator<Item = &Note> {
        let lines = self.passages.iter().flat_map(|passage| &passage.lines);
        lines.flat_map(|line| &line.notes)
    }

    /// How many notes there are of the kinds that matter most, in words.
    fn tally(&self) -> Vec<(Verdict, String)> {
        let counted = [
            (Verdict::Vectorised, "loop", "vectorised"),
            (Verdict::Scalar, "loop", "not vectorised"),
            (Verdict::Threaded, "loop", "on threads"),
            (Verdict::Fused, "array", "fused away"),
            (Verdict::HeapInLoop, "allocation", "in loops"),
            (Verdict::InLoop, "check", "left in inner loops"),
        ];
        let phrase = |(verdict, noun, state): (Verdict, &str, &str)| {
            let notes = self.notes().filter(|note| note.verdict == verdict);
            let count: usize = notes.map(|note| note.count).sum();
            let plural = if count == 1 { "" } else { "s" };
            (count > 0).then(|| (verdict, format!("{count} {noun}{plural} {state}")))
        };
        counted.into_iter().filter_map(phrase).collect()
    }
}

/// The overload of a ufunc is its inner loop, which has one more axis than the user's function.
fn signature(
    Trace {
        export, overload, ..
    }: &Trace,
) -> String {
    let spelt = |ty: &Type| match (&export.ufunc, ty) {
        (Some(_), Type::Array(array)) if array.rank == 1 => array.dtype.to_string(),
        (Some(_), &Type::Array(array)) => ArrayType {
            rank: array.rank - 1,
            ..array
        }
        .to_string(),
        _ => ty.to_string(),
    };
    let mut params = Vec::from_iter(overload.params.iter().map(spelt));
    let result = match &export.ufunc {
        Some(ufunc) => params.split_off(ufunc.cores.inputs).join(", "),
        None => overload.result.to_string(),
    };
    format!("({}) -> {result}", params.join(", "))
}

fn general(subject: &Subject, notes: &[Note]) -> Vec<String> {
    let has_ordered_copy =
        (subject.lowered.items.iter()).any(|it| it.path.spare == Some(Spare::InOrder));
    let is_threaded = notes.iter().any(|note| note.verdict == Verdict::Threaded);
    let sentences = [
        (!is_threaded, "Runs on one thread."),
        (
            has_ordered_copy,
            "Short calls, reductions and operands that overlap run a copy that takes the elements in order.",
        ),
        (
            subject.trace.has_strided_body,
            "This is the code for arrays in C order. Any other call runs a compact copy that is not vectorised.",
        ),
    ];
    let holding = sentences.into_iter().filter(|(holds, _)| *holds);
    holding.map(|(_, text)| text.to_owned()).collect()
}
