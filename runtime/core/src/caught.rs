//! Exceptions that compiled code has caught.
//!
//! A *record* holds all that a context knows of its error. To compiled code it is an array of
//! `u32`, which `src/prelude/exceptions.py` reads: a head, the frames, the code points of the text,
//! and then the record of the cause, if there is one.

use core::fmt::Write;
use core::ptr::{self, NonNull};
use core::slice;

use crate::context::Context;
use crate::memory::{Owner, pycc_allocate, pycc_release};
use crate::message::Message;
use crate::object::{self, Object};
use crate::tables::{Exception, Frame};

/// Lengths and positions count words of four bytes.
#[repr(C)]
pub struct Head {
    length: u32,
    class: u32,
    /// Where the message starts and ends, and where the text of the arguments ends.
    bounds: [u32; 3],
    is_foreign: u32,
    depth: usize,
    exception: Option<&'static Exception>,
}

const WORD: usize = size_of::<u32>();

/// A record in a block of its own.
pub struct Record(NonNull<Head>);

impl Record {
    fn allocate(length: usize) -> Option<Self> {
        let bytes = i64::from(u32::try_from(length).ok()?) * WORD as i64;
        NonNull::new(pycc_allocate(bytes, 0).cast()).map(Self)
    }

    /// # Safety
    /// `head` starts a record.
    unsafe fn copy_of(head: *const Head) -> Option<Self> {
        // SAFETY: the head says how long the record is.
        unsafe {
            let length = (*head).length as usize;
            let copy = Self::allocate(length)?;
            (copy.0.as_ptr().cast::<u32>()).copy_from_nonoverlapping(head.cast(), length);
            Some(copy)
        }
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        // SAFETY: the block came from `pycc_allocate`, and this is its only reference.
        unsafe { pycc_release(Owner::of(self.0.as_ptr().cast())) }
    }
}

/// An object that goes with an exception, and a number that tells its type.
pub struct Payload(i64, Object);

impl Payload {
    pub const NONE: Self = Self(0, ptr::null_mut());
}

impl Drop for Payload {
    #[inline]
    fn drop(&mut self) {
        if !self.1.is_null() {
            // SAFETY: `pycc_attach` took a reference.
            unsafe { object::pycc_release_object(self.1) }
        }
    }
}

impl Context {
    /// The error that this one was raised from.
    pub fn cause(&self) -> Option<Self> {
        let (record, mut cause) = (self.cause.as_ref()?, Self::new(self.module));
        // SAFETY: it is a record.
        unsafe { pycc_resume(&mut cause, record.0.as_ptr(), ptr::null()) };
        Some(cause)
    }

    fn record(&self, depth: usize) -> Option<Record> {
        let (message, arguments) = self.texts();
        let start = (size_of::<Head>() + depth * size_of::<&Frame>()) / WORD;
        let middle = start + message.chars().count();
        let end = middle + arguments.chars().count();
        let own = end.next_multiple_of(2);
        // SAFETY: the cause is a record, and the new one has room for each part that is written.
        unsafe {
            let cause = self.cause.as_ref().map_or(&[][..], |Record(head)| {
                slice::from_raw_parts(head.as_ptr().cast::<u32>(), head.as_ref().length as usize)
            });
            let record = Record::allocate(own + cause.len())?;
            record.0.write(Head {
                length: (own + cause.len()) as u32,
                class: self.exception.map_or(0, |it| it.number as u32),
                bounds: [start, middle, end].map(|it| it as u32),
                is_foreign: self.is_foreign.into(),
                depth,
                exception: self.exception,
            });
            let (frames, words) = (record.0.add(1).cast(), record.0.as_ptr().cast::<u32>());
            for (index, frame) in self.frames().take(depth).enumerate() {
                frames.add(index).write(frame);
            }
            for (index, letter) in message.chars().chain(arguments.chars()).enumerate() {
                words.add(start + index).write(letter.into());
            }
            words
                .add(own)
                .copy_from_nonoverlapping(cause.as_ptr(), cause.len());
            Some(record)
        }
    }
}

/// Whether the error has the class of a site.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_catches(context: &Context, site: i32) -> i32 {
    let classes = context.exception.zip(context.site(site).exception);
    classes.is_some_and(|(own, wanted)| own.is_a(wanted)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_dismiss(context: &mut Context) {
    context.fail(None, Message::new());
}

/// Takes the error, without the frames of the calls that the site was inlined into. Returns the
/// data of a block with one reference, or null.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_catch(context: &mut Context, site: i32) -> *mut Head {
    let record = context.record(
        context
            .depth
            .saturating_sub(context.site(site).frames.len()),
    );
    pycc_dismiss(context);
    record.map_or(ptr::null_mut(), |it| {
        core::mem::ManuallyDrop::new(it).0.as_ptr()
    })
}

/// Makes a recorded error the context's. With no memory, it loses its text or its cause.
///
/// # Safety
/// `record` starts a record. So does `cause`, or it is null to keep the record's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_resume(
    context: &mut Context,
    record: *const Head,
    cause: *const Head,
) {
    // SAFETY: the head says where the parts are.
    unsafe {
        let (head, words) = (&*record, record.cast::<u32>());
        let [start, middle, end] = head.bounds.map(|it| it as usize);
        let letter = |position| char::from_u32(words.add(position).read());
        let arguments = (middle < end)
            .then_some('\0')
            .into_iter()
            .chain((middle..end).filter_map(letter));
        let mut text = Message::new();
        let _ = ((start..middle).filter_map(letter).chain(arguments))
            .try_for_each(|it| text.write_char(it));
        context.fail(head.exception, text);
        (context.has_arguments, context.is_foreign) = (middle < end, head.is_foreign != 0);
        for &frame in slice::from_raw_parts(record.add(1).cast(), head.depth) {
            context.remember(frame);
        }
        let own = end.next_multiple_of(2);
        context.cause = match cause.is_null() {
            false => Record::copy_of(cause),
            true if own < head.length as usize => Record::copy_of(words.add(own).cast()),
            true => None,
        };
    }
}

/// # Safety
/// The object is null, or the caller holds a reference to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_attach(context: &mut Context, number: i64, object: Object) {
    // SAFETY: the caller makes the same promise.
    unsafe { object::pycc_retain_object(object) };
    context.payload = Payload(number, object);
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_payload_number(context: &Context) -> i64 {
    context.payload.0
}

/// Returns a new reference, or null.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_payload(context: &Context) -> Object {
    // SAFETY: the context holds a reference.
    unsafe { object::pycc_retain_object(context.payload.1) };
    context.payload.1
}
