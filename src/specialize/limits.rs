//! What ends the evaluation of a program that would exhaust the compiler.
//!
//! Other errors are recovered from, or make the specialiser try another way, and either could repeat
//! the work at every level. Once a limit is passed nothing more is evaluated, and only that is reported.

use super::value::Value;
use super::{Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;

/// The most parts that a tuple, a closure or the like may have, at all depths.
const LARGEST_VALUE: usize = 1 << 20;

/// The instructions that a function may grow to, and how many more for each byte of its source.
const LARGEST_FUNCTION: usize = 4_000_000;
const GROWTH: usize = 32;

/// In one function. Generated code that lacks an import has one in every line.
const MOST_ERRORS: usize = 30;

/// What is kept of the stack for work that evaluates nothing, such as parsing an imported file.
const SPARE_STACK: usize = 256 << 20;

/// Takes the parts of a value from `room`, and stops when there is none left.
fn fits(value: &Value, room: &mut usize) -> bool {
    *room = room.saturating_sub(1);
    *room > 0 && value.parts().all(|part| fits(part, room))
}

impl Specializer<'_> {
    pub(super) fn give_up<T>(&mut self, error: Diagnostic) -> Eval<T> {
        self.fatal.get_or_insert(error);
        Err(Stop::Reported)
    }

    pub(super) fn require_stamina(&mut self) -> Eval<()> {
        if stacker::remaining_stack().is_some_and(|left| left < SPARE_STACK) {
            let error = self.fault("the chain of calls or globals that leads here is too long");
            return self.give_up(error);
        }
        self.fatal.as_ref().map_or(Ok(()), |_| Err(Stop::Reported))
    }

    pub(super) fn require_room(&mut self) -> Eval<()> {
        let source = || {
            let body = &self.cx.frames.first()?.code.body;
            Some(body.last()?.span.end.abs_diff(body.first()?.span.start) as usize)
        };
        match self.cx.b.size().checked_sub(LARGEST_FUNCTION) {
            Some(excess) if excess >= GROWTH * source().unwrap_or(0) => self
                .give_up(self.fault("this function is too large to compile once it is unrolled")),
            _ => Ok(()),
        }
    }

    /// Ends the search for errors in this function alone, once there are enough.
    pub(super) fn require_patience(&mut self) -> Eval<()> {
        const NOTE: &str = "the rest of this function was not checked";
        let mut errors = self.diagnostics.iter_mut().filter(|it| it.is_error());
        let Some(last) = errors.nth(MOST_ERRORS - 1) else {
            return Ok(());
        };
        if last.notes.iter().all(|note| note != NOTE) {
            last.notes.push(NOTE.to_owned());
        }
        Err(Stop::Reported)
    }

    /// Parts are shared, so a value can double at no cost until something looks at all of it.
    pub(super) fn require_moderate(&mut self, value: &Value) -> Eval<()> {
        if fits(value, &mut (LARGEST_VALUE + 1)) {
            return Ok(());
        }
        let error = self.fault(format!("this value has more than {LARGEST_VALUE} parts"));
        self.give_up(error.help("keep large data in an array"))
    }
}
