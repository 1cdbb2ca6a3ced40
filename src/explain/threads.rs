//! Which loops run on threads.

use super::note::{Note, Verdict};
use super::outline::Item;
use super::subject::{Subject, encloses};

pub fn notes(subject: &Subject) -> Vec<Note> {
    let items = || (subject.lowered.items.iter()).filter(|it| it.path.spare.is_none());
    let parallel = Vec::from_iter(items().filter(|it| it.op().is_parallel()));
    let threaded = |item: &&Item| {
        let whose = match subject.is_loop_statement(item.span) {
            true => "its iterations are".to_owned(),
            false => format!("the work of {} is", subject.quote(item.span)),
        };
        let text = format!("{whose} shared out when there is enough to do");
        Note::new(Verdict::Threaded, item.span, text)
    };
    let is_serial = |item: &&Item| {
        let is_near = |it: &&Item| encloses(item.span, it.span);
        subject.trace.options.parallel
            && item.op().repeats()
            && item.path.looped.is_none()
            && subject.starts_with(item.span, &["for"])
            && !parallel.iter().any(is_near)
    };
    let serial = |item: &Item| Note {
        hint: Some("if no iteration needs another's results, write `pycc.prange` for `range`")
            .filter(|_| !subject.quote(item.span).contains("prange")),
        ..Note::new(Verdict::Serial, item.span, "its iterations run in order")
    };
    let serial = items().filter(is_serial).map(serial);
    parallel.iter().map(threaded).chain(serial).collect()
}
