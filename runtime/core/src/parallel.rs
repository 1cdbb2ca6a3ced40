//! One run of a parallel loop, whose iterations the compiler has cut into *chunks*.
//!
//! The caller starts alone, at the first chunk, with so little fuel that it soon polls. It offers
//! the rest to the [pool](crate::pool) once a poll shows that enough work is left. A short loop
//! therefore never pays for threads, whatever its iterations do.
//!
//! Each helper starts at a place of its own, and takes every chunk that is still free. After a
//! failure the chunks below it still run, since one of them may fail too, and those above it stop.

use core::cell::{Cell, UnsafeCell};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use crate::context::{Context, FUEL, Overseer, Poll};
use crate::pool::{self, Work};
use crate::tables::Module;

/// The compiler makes no more. See `src/ir/chunks.rs`.
const MOST_CHUNKS: usize = 256;

/// Fuel for a microsecond or so.
const BEAT: i64 = 1 << 13;

/// The least work that is worth offering to threads that are awake, and waking others for.
const WORTH_SHARING: i64 = 1 << 15;
const WORTH_WAKING: i64 = 1 << 18;

/// Takes the values that the loop uses and the number of a chunk. Gives zero, or records an error.
type Body = unsafe extern "C" fn(*mut Context, *const u64, usize) -> i32;

unsafe extern "C" {
    #[expect(improper_ctypes, reason = "both sides are Rust")]
    fn pycc_poll(context: *mut Context) -> i32;
}

struct Job {
    module: &'static Module,
    body: Body,
    captures: *const u64,
    count: usize,
    taken: [AtomicBool; MOST_CHUNKS],
    /// No chunk from here on is needed.
    limit: AtomicUsize,
    /// Guards `error`, and changes to `limit`.
    lock: UnsafeCell<libc::pthread_mutex_t>,
    /// That of the chunk at `limit`.
    error: UnsafeCell<Option<Context>>,
}

impl Job {
    /// Runs the free chunks from `first` on, and then those before it.
    ///
    /// # Safety
    /// The context is this thread's, and its overseer has `running`.
    unsafe fn work(&self, context: *mut Context, running: &Cell<usize>, first: usize) {
        for chunk in (first..self.count).chain(0..first) {
            let is_taken = &self.taken[chunk];
            if self.is_needed(chunk) && !is_taken.load(Relaxed) && !is_taken.swap(true, Relaxed) {
                running.set(chunk);
                // SAFETY: the captures are the body's, and no other thread runs this chunk.
                unsafe {
                    if (self.body)(context, self.captures, chunk) != 0 {
                        self.fail(chunk, &mut *context);
                    }
                }
            }
        }
    }

    fn is_needed(&self, chunk: usize) -> bool {
        chunk < self.limit.load(Relaxed)
    }

    /// Ctrl-C comes before any error, and stops every chunk.
    #[cold]
    fn fail(&self, chunk: usize, context: &mut Context) {
        // SAFETY: the lock is held while the error is used.
        unsafe {
            libc::pthread_mutex_lock(self.lock.get());
            if context.is_foreign || self.is_needed(chunk) {
                let limit = if context.is_foreign { 0 } else { chunk };
                self.limit.store(limit, Relaxed);
                let kept = (*self.error.get()).insert(Context::new(self.module));
                kept.take_error(context);
            }
            libc::pthread_mutex_unlock(self.lock.get());
        }
    }
}

impl Work for Job {
    fn help(&self, seat: usize, seats: usize) {
        let helper = Helper {
            job: self,
            running: Cell::new(0),
        };
        let mut context = Context::new(self.module);
        context.overseer = Some(&raw const helper);
        // SAFETY: the context is new, and the helper outlasts it.
        unsafe { self.work(&raw mut context, &helper.running, self.count * seat / seats) };
    }
}

struct Helper {
    job: *const Job,
    running: Cell<usize>,
}

impl Overseer for Helper {
    fn poll(&self, fuel: &mut i64) -> Poll {
        *fuel = FUEL;
        // SAFETY: a job outlasts its helpers.
        match unsafe { &*self.job }.is_needed(self.running.get()) {
            true => Poll::GoOn,
            false => Poll::GiveUp,
        }
    }
}

struct Caller {
    job: Job,
    running: Cell<usize>,
    /// The fuel that it has been given, less what it had left when it was given more.
    given: Cell<i64>,
    has_offered: Cell<bool>,
}

impl Overseer for Caller {
    fn poll(&self, fuel: &mut i64) -> Poll {
        let (job, running) = (&self.job, self.running.get());
        let spent = self.given.get().saturating_sub(*fuel).min(FUEL);
        if !self.has_offered.get() {
            let left = job.count - running - 1;
            let expected = spent * left as i64 / (running as i64 + 1);
            let is_worth =
                expected >= WORTH_WAKING || (expected >= WORTH_SHARING && pool::is_awake());
            (job.taken.iter().take(running + 1)).for_each(|it| it.store(true, Relaxed));
            // SAFETY: a job is made to be shared, and `pycc_parallel` withdraws it.
            (self.has_offered).set(is_worth && unsafe { pool::offer(job, left) });
        }
        *fuel = if self.has_offered.get() { FUEL } else { spent };
        self.given.set(spent + *fuel);
        match job.is_needed(running) {
            false if running < job.count => Poll::GiveUp,
            _ if *fuel < FUEL => Poll::GoOn,
            _ => Poll::Look,
        }
    }
}

/// Runs each chunk of a loop. Gives zero, or the error of the first chunk that fails.
///
/// # Safety
/// The body takes these captures, and any threads may run its chunks at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_parallel(
    context: *mut Context,
    body: Body,
    captures: *const u64,
    count: usize,
) -> i32 {
    // SAFETY: the context is this thread's, and no reference to it is kept while the body runs.
    // The job is withdrawn, and the overseer taken away, before they end.
    unsafe {
        if count == 1 || (*context).overseer.is_some() {
            return (0..count)
                .any(|chunk| body(context, captures, chunk) != 0)
                .into();
        }
        let caller = Caller {
            job: Job {
                module: (*context).module,
                body,
                captures,
                count,
                taken: [const { AtomicBool::new(false) }; MOST_CHUNKS],
                limit: AtomicUsize::new(count),
                lock: UnsafeCell::new(libc::PTHREAD_MUTEX_INITIALIZER),
                error: UnsafeCell::new(None),
            },
            running: Cell::new(0),
            given: Cell::new(BEAT),
            has_offered: Cell::new(false),
        };
        let (job, fuel) = (&caller.job, (*context).fuel);
        (*context).fuel = BEAT;
        (*context).overseer = Some(&raw const caller);
        for chunk in (0..count).take_while(|_| !caller.has_offered.get()) {
            caller.running.set(chunk);
            if body(context, captures, chunk) != 0 {
                job.fail(chunk, &mut *context);
                break;
            }
        }
        if caller.has_offered.get() {
            job.work(context, &caller.running, 0);
            caller.running.set(count);
            pool::withdraw(|| {
                if pycc_poll(context) != 0 {
                    job.fail(0, &mut *context);
                }
            });
        }
        let spent = caller.given.get().saturating_sub((*context).fuel);
        ((*context).fuel, (*context).overseer) = (fuel.saturating_sub(spent).max(0), None);
        let error = (*job.error.get()).as_mut();
        error.map_or(0, |error| {
            (*context).take_error(error);
            1
        })
    }
}
