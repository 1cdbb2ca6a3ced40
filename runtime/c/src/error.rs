//! Each thread's last error.

use core::fmt::Write;

use libc::c_char;
use pycc_core::context::Context;
use pycc_core::message::Message;
use pycc_core::thread::Local;

use crate::parameters::Refusal;

/// A `pycc_status`.
pub type Status = i32;

// The header gives these the same values.
const VALUE_ERROR: Status = 3;
const MEMORY_ERROR: Status = 6;
const IMPORT_ERROR: Status = -1;

pub static LAST: Local = Local::new();

/// The text lasts until this thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_c_last_error() -> *const c_char {
    match LAST.get() {
        text if text.is_null() => c"".as_ptr(),
        text => text.cast(),
    }
}

fn record(status: Status, message: Message) -> Status {
    // SAFETY: a message's text is null or from `malloc`.
    unsafe { LAST.set(message.into_raw().cast()) };
    status
}

/// Records `file:line: in function: Class: message`.
#[cold]
pub fn raised(context: &Context) -> Status {
    let mut message = Message::new();
    if let Some(frame) = context.frames().next() {
        let (file, function) = (&*frame.file, &*frame.function);
        let _ = write!(message, "{file}:{}: in {function}: ", frame.line);
    }
    let (class, status) = (context.exception).map_or(("ValueError", VALUE_ERROR), |it| {
        (&it.name, it.status as Status)
    });
    let _ = match context.texts().0 {
        "" => message.write_str(class),
        text => write!(message, "{class}: {text}"),
    };
    record(status, message)
}

#[cold]
pub fn argument(function: &str, name: &str, refusal: Refusal) -> Status {
    let Refusal::Flaw(flaw) = refusal else {
        return record(MEMORY_ERROR, Message::of(format_args!("MemoryError")));
    };
    let text = format_args!("ValueError: {function}() argument '{name}' {flaw}");
    record(VALUE_ERROR, Message::of(text))
}

#[cold]
pub fn unusable(reason: Message) -> Status {
    record(
        IMPORT_ERROR,
        Message::of(format_args!("ImportError: {reason}")),
    )
}
