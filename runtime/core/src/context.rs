//! The state of one call into compiled code, and the error that it ends with.

use core::ffi::c_void;
use core::mem::{self, MaybeUninit};
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

use crate::caught::{Payload, Record};
use crate::message::Message;
use crate::stack;
use crate::tables::{Entry, Exception, Frame, Module, Piece, Site};

/// The work between two polls, in additions: a millisecond or so.
pub(crate) const FUEL: i64 = 1 << 22;

/// An error remembers this many frames: the innermost half and the outermost half.
const TRAIL: usize = 64;

#[repr(C)]
pub struct Context {
    /// Compiled code calls `pycc_stack_exhausted` when its stack pointer is below this.
    stack_limit: usize,
    /// Compiled code counts this down, and calls `pycc_poll` below zero.
    pub(crate) fuel: i64,
    /// Set in a parallel loop, which it outlasts.
    pub(crate) overseer: Option<*const dyn Overseer>,
    /// When signals were last looked for, in ticks of the caller's own. It starts at 0.
    pub looked: i64,
    pub module: &'static Module,
    /// `None` only for a foreign error that no class of the module's describes.
    pub exception: Option<&'static Exception>,
    /// The message. With `has_arguments`, a zero and the `repr` of the arguments follow it.
    pub(crate) text: Message,
    pub(crate) has_arguments: bool,
    /// Whether the error is the one in `foreign`.
    pub is_foreign: bool,
    pub(crate) depth: usize,
    /// What the error was raised from.
    pub(crate) cause: Option<Record>,
    pub(crate) payload: Payload,
    /// The last error that came from the caller's side, such as KeyboardInterrupt.
    pub foreign: Option<Foreign>,
    trail: MaybeUninit<[&'static Frame; TRAIL]>,
}

/// What a thread is to do when its fuel has run out.
#[derive(PartialEq, Eq)]
pub enum Poll {
    GoOn,
    /// Go on, after looking for signals.
    Look,
    /// Fail: its work is not needed any more.
    GiveUp,
}

pub(crate) trait Overseer {
    /// Also renews the fuel.
    fn poll(&self, fuel: &mut i64) -> Poll;
}

/// An object of the caller's, and the function that gives it up.
pub struct Foreign(pub *mut c_void, pub fn(*mut c_void));

impl Drop for Foreign {
    fn drop(&mut self) {
        self.1(self.0);
    }
}

impl Context {
    #[inline(always)]
    pub(crate) fn new(module: &'static Module) -> Self {
        Self {
            stack_limit: usize::MAX,
            fuel: FUEL,
            overseer: None,
            looked: 0,
            module,
            exception: None,
            text: Message::new(),
            has_arguments: false,
            is_foreign: false,
            depth: 0,
            cause: None,
            payload: Payload::NONE,
            foreign: None,
            trail: MaybeUninit::uninit(),
        }
    }

    /// Runs an entry point. On an error, returns what `failed` makes of it.
    ///
    /// # Safety
    /// The entry is the module's, this CPU can run it, and the slots are those of its signature.
    #[inline(always)]
    pub unsafe fn run<E>(
        module: &'static Module,
        entry: Entry,
        arguments: *const u64,
        results: *mut u64,
        failed: impl FnOnce(&Self) -> E,
    ) -> Result<(), E> {
        let mut context = Self::new(module);
        // SAFETY: the caller vouches for the entry and the slots.
        match unsafe { entry(&mut context, arguments, results) } {
            0 => Ok(()),
            _ => Err(failed(&context)),
        }
    }

    /// Runs the module's initializer, if it has one.
    ///
    /// # Safety
    /// This CPU can run the module, and none of its code is running.
    pub unsafe fn initialize<E>(
        module: &'static Module,
        failed: impl FnOnce(&Self) -> E,
    ) -> Result<(), E> {
        // SAFETY: an initializer has no arguments or results.
        module.initializer.map_or(Ok(()), |entry| unsafe {
            Self::run(module, entry, ptr::null(), ptr::null_mut(), failed)
        })
    }

    pub fn site(&self, site: i32) -> &'static Site {
        &self.module.sites[site as usize]
    }

    /// Renews the fuel. `GiveUp` starts an error that no handler catches.
    pub fn poll(&mut self) -> Poll {
        let Some(overseer) = self.overseer else {
            self.fuel = FUEL;
            return Poll::Look;
        };
        // SAFETY: it outlasts the loop that this thread is in.
        let poll = unsafe { &*overseer }.poll(&mut self.fuel);
        if poll == Poll::GiveUp {
            self.fail(None, Message::new());
        }
        poll
    }

    /// Makes another context's error this one's. A foreign error stays where it came in.
    pub(crate) fn take_error(&mut self, from: &mut Self) {
        self.fail(from.exception, mem::take(&mut from.text));
        (self.has_arguments, self.is_foreign) = (from.has_arguments, from.is_foreign);
        (self.depth, self.trail, self.cause) = (from.depth, from.trail, from.cause.take());
        self.payload = mem::replace(&mut from.payload, Payload::NONE);
    }

    /// Starts an error, which has no frames yet.
    pub fn fail(&mut self, exception: Option<&'static Exception>, text: Message) {
        (self.exception, self.text, self.depth, self.cause) = (exception, text, 0, None);
        (self.has_arguments, self.is_foreign) = (false, false);
    }

    /// The error's message, and the `repr` of its arguments unless they are only that.
    pub fn texts(&self) -> (&str, &str) {
        let text = self.text.as_str();
        match text.bytes().rposition(|byte| byte == 0) {
            Some(end) if self.has_arguments => (&text[..end], &text[end + 1..]),
            _ => (text, ""),
        }
    }

    /// The lines that were running when the error came, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &'static Frame> {
        let frames = self.trail.as_ptr().cast::<&'static Frame>();
        // SAFETY: `remember` has written the first `depth` frames.
        (0..self.depth).map(move |index| unsafe { frames.add(index).read() })
    }

    pub(crate) fn remember(&mut self, frame: &'static Frame) {
        let frames = self.trail.as_mut_ptr().cast::<&'static Frame>();
        // SAFETY: every index is below `TRAIL`.
        unsafe {
            if self.depth == TRAIL {
                let middle = frames.add(TRAIL / 2);
                middle.copy_from(middle.add(1), TRAIL / 2 - 1);
                self.depth -= 1;
            }
            frames.add(self.depth).write(frame);
        }
        self.depth += 1;
    }
}

/// # Safety
/// `values` has the slots of each number in the site's text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_raise(context: &mut Context, site: i32, values: *const u64) {
    let raising = context.site(site);
    context.fail(raising.exception, Message::new());
    context.has_arguments = raising.text.iter().any(|it| matches!(it, Piece::Arguments));
    // SAFETY: the caller vouches for the values. With no memory, the class alone has to do.
    let _ = unsafe { context.text.fill(&raising.text, values) };
    pycc_unwind(context, site);
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_unwind(context: &mut Context, site: i32) {
    for frame in context.site(site).frames.iter() {
        context.remember(frame);
    }
}

/// Finds the true limit of the stack, and says whether it has been passed.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_stack_exhausted(context: &mut Context) -> i32 {
    let marker = 0u8;
    let here = (&raw const marker).addr();
    if context.stack_limit == usize::MAX {
        context.stack_limit = stack::limit(here);
    }
    i32::from(here < context.stack_limit)
}

/// Null or a `fn()`. A module without parallel loops does not have the pool's code.
static END_THREADS: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

pub(crate) fn on_unload(end_threads: fn()) {
    END_THREADS.store(end_threads as *mut (), Relaxed);
}

/// Frees what the runtime holds, so that a leak checker finds nothing.
///
/// # Safety
/// No compiled code runs afterwards.
pub unsafe fn unload() {
    // SAFETY: the caller makes the same promise, and only `on_unload` sets the pointer.
    unsafe {
        if let Some(end) = mem::transmute::<*mut (), Option<fn()>>(END_THREADS.load(Relaxed)) {
            end();
        }
        crate::object::unload();
        crate::memory::unload();
        stack::unload();
    }
}
