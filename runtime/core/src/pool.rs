//! The threads that help with parallel loops.
//!
//! They start when help is first wanted, and serve one caller at a time. The caller works too, and
//! never waits for a thread that has not begun, so an offer that nobody takes up costs it little.

use core::cell::UnsafeCell;
use core::ffi::{CStr, c_void};
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use core::{hint, ptr};

pub const MOST_THREADS: usize = 256;

/// That of a usual main thread. Only the pages that are used take memory.
const STACK: usize = 8 << 20;

/// A thread looks this often before it sleeps, which takes some hundred microseconds.
const LOOKS: usize = 400;

/// In `Pool::present`: threads may join, and the caller is asleep.
const OPEN: u32 = 1 << 31;
const AWAITED: u32 = 1 << 30;

pub trait Work {
    /// Runs on each thread that joins. The caller has seat 0.
    fn help(&self, seat: usize, seats: usize);
}

struct Pool {
    /// Whoever sets it may use the cells. Helpers read `work` while they are present.
    is_taken: AtomicBool,
    /// With the caller's. It is 0 until the threads have been started.
    seats: AtomicUsize,
    threads: UnsafeCell<[libc::pthread_t; MOST_THREADS]>,
    work: UnsafeCell<Option<*const dyn Work>>,
    offers: AtomicU32,
    sleepers: AtomicU32,
    /// How many threads are at the work, and two flags.
    present: AtomicU32,
    is_ending: AtomicBool,
}

// SAFETY: see `is_taken`.
unsafe impl Sync for Pool {}

static POOL: Pool = Pool {
    is_taken: AtomicBool::new(false),
    seats: AtomicUsize::new(0),
    threads: UnsafeCell::new([0; MOST_THREADS]),
    work: UnsafeCell::new(None),
    offers: AtomicU32::new(0),
    sleepers: AtomicU32::new(0),
    present: AtomicU32::new(0),
    is_ending: AtomicBool::new(false),
};

/// Whether some thread would join at once.
pub fn is_awake() -> bool {
    POOL.sleepers.load(Relaxed) as usize + 1 < POOL.seats.load(Relaxed)
}

/// Asks for up to `wanted` helpers. Gives false if the pool is in use, or has no threads.
///
/// # Safety
/// Any thread may use the work. If this gives true, the work lasts until `withdraw` has returned.
pub unsafe fn offer(work: *const dyn Work, wanted: usize) -> bool {
    if POOL.seats.load(Relaxed) == 1 || POOL.is_taken.swap(true, Acquire) {
        return false;
    }
    if POOL.seats.load(Relaxed) == 0 {
        // SAFETY: this thread has taken the pool.
        unsafe { start() };
    }
    // SAFETY: likewise, and no helper is present.
    unsafe { *POOL.work.get() = Some(work) };
    POOL.present.store(OPEN, Release);
    POOL.offers.fetch_add(1, SeqCst);
    if POOL.sleepers.load(SeqCst) > 0 {
        wake(&POOL.offers, wanted);
    }
    true
}

/// Ends an offer, and waits for the helpers that have joined. Now and then it calls `meanwhile`.
pub fn withdraw(mut meanwhile: impl FnMut()) {
    const NAP: libc::timespec = libc::timespec {
        tv_sec: 0,
        tv_nsec: 20_000_000,
    };
    POOL.present.fetch_and(!OPEN, AcqRel);
    if !soon(|| POOL.present.load(Acquire) == 0) {
        while let present @ 1.. = POOL.present.fetch_or(AWAITED, AcqRel) & !AWAITED {
            sleep(&POOL.present, present | AWAITED, &NAP);
            meanwhile();
        }
    }
    POOL.is_taken.store(false, Release);
}

/// Whether a condition comes to hold within a short while.
fn soon(holds: impl Fn() -> bool) -> bool {
    (0..LOOKS).any(|_| {
        let has_come = (0..16).any(|_| {
            hint::spin_loop();
            holds()
        });
        if !has_come {
            // SAFETY: this has no preconditions. The awaited thread may need this very CPU.
            unsafe { libc::sched_yield() };
        }
        has_come
    })
}

/// Returns at once unless the word has this value. It may also return for no reason.
fn sleep(word: &AtomicU32, value: u32, timeout: *const libc::timespec) {
    let operation = libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: the kernel checks the addresses, and only reads them.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), operation, value, timeout) };
}

fn wake(word: &AtomicU32, most: usize) {
    let operation = libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: the address is only a key.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), operation, most) };
}

extern "C" fn serve(seat: *mut c_void) -> *mut c_void {
    loop {
        let seen = POOL.offers.load(SeqCst);
        if POOL.is_ending.load(SeqCst) {
            return ptr::null_mut();
        }
        let join = |present| (present & OPEN != 0).then_some(present + 1);
        if POOL.present.fetch_update(Acquire, Relaxed, join).is_ok() {
            // SAFETY: the work lasts while a helper is present.
            if let Some(work) = unsafe { (*POOL.work.get()).map(|work| &*work) } {
                work.help(seat.addr(), POOL.seats.load(Relaxed));
            }
            if POOL.present.fetch_sub(1, Release) == AWAITED + 1 {
                wake(&POOL.present, 1);
            }
        }
        if !soon(|| POOL.offers.load(Relaxed) != seen) {
            POOL.sleepers.fetch_add(1, SeqCst);
            while POOL.offers.load(SeqCst) == seen {
                sleep(&POOL.offers, seen, ptr::null());
            }
            POOL.sleepers.fetch_sub(1, Relaxed);
        }
    }
}

/// `PYCC_NUM_THREADS`, or else the number of CPUs that this thread may run on.
fn wanted_threads() -> usize {
    // SAFETY: the C library gives a string or null, and fills a set of the size that it is told.
    unsafe {
        let setting = libc::getenv(c"PYCC_NUM_THREADS".as_ptr());
        let setting = (!setting.is_null()).then(|| CStr::from_ptr(setting));
        if let Some(setting) = setting.filter(|it| !it.is_empty()) {
            match setting.to_str().map(|it| it.trim_ascii().parse()) {
                Ok(Ok(count @ 1..)) => return count,
                _ => {
                    let warning =
                        "pycc: PYCC_NUM_THREADS is ignored, as it is not a number above 0\n";
                    libc::write(libc::STDERR_FILENO, warning.as_ptr().cast(), warning.len());
                }
            }
        }
        let mut cpus = MaybeUninit::zeroed();
        libc::sched_getaffinity(0, size_of::<libc::cpu_set_t>(), cpus.as_mut_ptr());
        libc::CPU_COUNT(cpus.assume_init_ref()) as usize
    }
}

/// How many threads the pool has, or will have. The operand is there because every pure call has one.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_thread_count(_: i64) -> i64 {
    match POOL.seats.load(Relaxed) {
        0 => wanted_threads().min(MOST_THREADS) as i64,
        seats => seats as i64,
    }
}

/// If the system refuses a thread, the pool has fewer.
///
/// # Safety
/// This thread has taken the pool, which has no threads.
#[cold]
unsafe fn start() {
    static KNOWS_OF_FORKS: AtomicBool = AtomicBool::new(false);
    let (mut attributes, mut seats) = (MaybeUninit::uninit(), 1);
    let (mut all, mut blocked) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let wanted = wanted_threads().min(MOST_THREADS);
    crate::object::expect_threads();
    crate::context::on_unload(end);
    // SAFETY: each record is filled before it is read. Signals go to the program's own threads.
    unsafe {
        if !KNOWS_OF_FORKS.swap(true, Relaxed) {
            libc::pthread_atfork(None, None, Some(forget));
        }
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), STACK);
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), blocked.as_mut_ptr());
        while seats < wanted {
            let (thread, seat) = (
                &raw mut (*POOL.threads.get())[seats],
                ptr::without_provenance_mut(seats),
            );
            if libc::pthread_create(thread, attributes.as_ptr(), serve, seat) != 0 {
                break;
            }
            libc::pthread_setname_np(*thread, c"pycc".as_ptr());
            seats += 1;
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, blocked.as_ptr(), ptr::null_mut());
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    POOL.seats.store(seats, Relaxed);
}

/// For when the threads are gone, as they are in the child of a `fork`.
extern "C" fn forget() {
    POOL.seats.store(0, Relaxed);
    POOL.sleepers.store(0, Relaxed);
    POOL.present.store(0, Relaxed);
    POOL.is_ending.store(false, Relaxed);
    POOL.is_taken.store(false, Release);
}

/// A pool that is in use is left as it is: the process must be exiting.
fn end() {
    if POOL.is_taken.swap(true, Acquire) {
        return;
    }
    POOL.is_ending.store(true, SeqCst);
    POOL.offers.fetch_add(1, SeqCst);
    wake(&POOL.offers, MOST_THREADS);
    for seat in 1..POOL.seats.load(Relaxed) {
        // SAFETY: this thread has taken the pool, and `start` made each of these.
        unsafe { libc::pthread_join((*POOL.threads.get())[seat], ptr::null_mut()) };
    }
    forget();
}
