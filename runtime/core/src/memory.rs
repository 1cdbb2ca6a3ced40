//! The memory of arrays: counted blocks from `malloc`, each a header and then 64-byte-aligned data.

use core::ffi::c_void;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicIsize, AtomicPtr, AtomicUsize};

use crate::spare;

const ALIGNMENT: usize = align_of::<Block>();
const HUGE_PAGE: usize = 2 << 20;

/// From this size, zeros are cheaper from the kernel, which clears only the pages that are used.
const LAZY_ZEROS: usize = 32 << 20;

#[repr(C, align(64))]
pub(crate) struct Block {
    references: AtomicUsize,
    /// What `malloc` returned.
    start: *mut c_void,
    bytes: usize,
    pub capacity: usize,
    next_table: *mut Block,
    /// In a block that a string can grow into, where the unused part starts. Otherwise null.
    unused: AtomicPtr<u8>,
    finalizer: Option<Finalizer>,
}

/// Is given the data of a block that has lost its last reference, and a new reference to it.
pub type Finalizer = unsafe fn(*mut u8);

/// What keeps an array's memory alive: a block, a mark for a borrowed argument, or nothing (null).
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Owner(*mut Block);

impl Owner {
    pub const NONE: Self = Self(ptr::null_mut());

    /// Stands for the argument in these slots. A mark is odd, which no block's address is, and
    /// counting references to it does nothing.
    pub fn mark(slots: *const u64) -> Self {
        Self(ptr::without_provenance_mut(slots.addr() + 1))
    }

    /// The owner of what `pycc_allocate` returned.
    pub fn of(data: *mut u8) -> Self {
        Self(data.cast::<Block>().wrapping_sub(1))
    }

    pub fn data(self) -> *mut u8 {
        self.0.wrapping_add(1).cast()
    }

    /// The size that was asked for.
    ///
    /// # Safety
    /// This is a live block.
    pub unsafe fn bytes(self) -> usize {
        // SAFETY: the caller vouches for the block.
        unsafe { (*self.0).bytes }
    }

    /// Lets the memory from `end` on be claimed.
    ///
    /// # Safety
    /// A block is alive, and nothing else uses that part of it.
    pub(crate) unsafe fn fill_to(self, end: *mut u8) {
        if let Some(block) = self.block() {
            // SAFETY: the caller vouches for the block.
            unsafe { block.as_ref() }.unused.store(end, Relaxed);
        }
    }

    /// # Safety
    /// A block is alive.
    pub(crate) unsafe fn is_filled_to(self, end: *mut u8) -> bool {
        // SAFETY: the caller vouches for the block.
        (self.block()).is_some_and(|block| unsafe { block.as_ref() }.unused.load(Relaxed) == end)
    }

    /// Takes the bytes after `end` for the caller, if the block has them unused.
    ///
    /// # Safety
    /// A block is alive.
    pub(crate) unsafe fn claim(self, end: *mut u8, bytes: usize) -> bool {
        let after = end.wrapping_add(bytes);
        // SAFETY: the caller vouches for the block.
        self.block()
            .map(|block| unsafe { block.as_ref() })
            .is_some_and(|block| {
                block.unused.load(Relaxed) == end
                    && after <= self.data().wrapping_add(block.bytes)
                    && block
                        .unused
                        .compare_exchange(end, after, Relaxed, Relaxed)
                        .is_ok()
            })
    }

    /// Makes the block stand for memory elsewhere, which the finalizer lets go of.
    ///
    /// # Safety
    /// This is a live block, which no other thread has seen.
    pub unsafe fn set_finalizer(self, finalizer: Finalizer) {
        // SAFETY: the caller vouches for the block.
        unsafe { (*self.0).finalizer = Some(finalizer) };
    }

    /// # Safety
    /// The caller holds a reference to it.
    pub unsafe fn has_finalizer(self) -> bool {
        // SAFETY: the reference keeps the block alive.
        (self.block()).is_some_and(|block| unsafe { block.as_ref() }.finalizer.is_some())
    }

    /// Whether there are other references than the caller's.
    ///
    /// # Safety
    /// The caller holds a reference to this block.
    pub unsafe fn is_shared(self) -> bool {
        // SAFETY: the reference keeps the block alive.
        unsafe { &*self.0 }.references.load(Acquire) > 1
    }

    fn block(self) -> Option<NonNull<Block>> {
        NonNull::new(self.0).filter(|_| self.0.addr().is_multiple_of(2))
    }
}

/// Returns the data of a block with one reference, or null.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_allocate(bytes: i64, zeroed: i32) -> *mut u8 {
    let Ok(bytes) = usize::try_from(bytes) else {
        return ptr::null_mut();
    };
    let block = match bytes < spare::SMALLEST {
        true => obtain(bytes, false).map(|block| (block, false)),
        false => obtain_large(bytes, zeroed != 0),
    };
    let Some((mut block, clear)) = block else {
        return ptr::null_mut();
    };
    let data = Owner(block.as_ptr()).data();
    // SAFETY: nothing else refers to the block, and its capacity is at least `bytes`.
    unsafe {
        block.as_mut().references = AtomicUsize::new(1);
        block.as_mut().bytes = bytes;
        block.as_mut().unused = AtomicPtr::default();
        block.as_mut().finalizer = None;
        if zeroed != 0 && !clear {
            data.write_bytes(0, bytes);
        }
    }
    tally(block).fetch_add(1, Relaxed);
    data
}

/// # Safety
/// The caller holds a reference to `owner`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_retain(owner: Owner) {
    if let Some(block) = owner.block() {
        // SAFETY: the caller's reference keeps the block alive.
        unsafe { block.as_ref() }.references.fetch_add(1, Relaxed);
    }
}

/// # Safety
/// The caller gives up a reference to `owner`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_release(owner: Owner) {
    let Some(mut block) = owner.block() else {
        return;
    };
    // SAFETY: the block lives until the last reference is given up, and then it is ours alone.
    unsafe {
        let references = &block.as_ref().references;
        // The only holder races with nobody, and can skip the locked instruction.
        if references.load(Acquire) == 1 || references.fetch_sub(1, AcqRel) == 1 {
            if let Some(finalizer) = block.as_mut().finalizer.take() {
                block.as_mut().references = AtomicUsize::new(1);
                return finalizer(owner.data());
            }
            tally(block).fetch_sub(1, Relaxed);
            match block.as_ref().capacity < spare::SMALLEST {
                true => free(block),
                false => spare::put(block),
            }
        }
    }
}

static TABLES: AtomicPtr<Block> = AtomicPtr::new(ptr::null_mut());

/// Makes a block one of the module's tables, which last until it is unloaded.
///
/// # Safety
/// The caller holds a reference to `owner`. Only the module's initializer calls this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_keep(owner: Owner) {
    const KEPT: usize = 1 << 60;
    let Some(mut block) = owner.block() else {
        return;
    };
    // SAFETY: the caller's reference keeps the block alive, and no other thread has seen it.
    let header = unsafe { block.as_mut() };
    if *header.references.get_mut() < KEPT / 2 {
        *header.references.get_mut() = KEPT;
        header.next_table = TABLES.swap(block.as_ptr(), AcqRel);
        tally(block).fetch_sub(1, Relaxed);
    }
}

/// Gives the tables and the spare blocks back to the C library.
///
/// # Safety
/// No compiled code runs afterwards.
pub unsafe fn unload() {
    spare::clear();
    let mut next = TABLES.swap(ptr::null_mut(), AcqRel);
    while let Some(block) = NonNull::new(next) {
        // SAFETY: each table is listed once, and the caller says that none is needed any more.
        unsafe {
            next = block.as_ref().next_table;
            free(block);
        }
    }
}

/// One count in a cache line of its own.
#[repr(align(64))]
struct Tally(AtomicIsize);

static TALLIES: [Tally; 16] = [const { Tally(AtomicIsize::new(0)) }; 16];

/// `malloc` gives each thread its own 64 MiB heaps, so threads seldom share a tally.
fn tally(block: NonNull<Block>) -> &'static AtomicIsize {
    &TALLIES[(block.addr().get() >> 26) % TALLIES.len()].0
}

/// How many blocks and objects have been allocated, and are neither released nor the module's.
pub fn live_allocations() -> isize {
    (TALLIES.iter()).fold(crate::object::live(), |sum, tally| {
        sum + tally.0.load(Relaxed)
    })
}

#[inline]
fn obtain(capacity: usize, clear: bool) -> Option<NonNull<Block>> {
    let total = capacity.checked_add(2 * ALIGNMENT)?;
    // SAFETY: the total leaves room to align the header and for `capacity` bytes after it.
    unsafe {
        let start = match clear {
            true => libc::calloc(total, 1),
            false => libc::malloc(total),
        };
        let padding = start.addr().wrapping_neg() % ALIGNMENT;
        let block = NonNull::new(start)?.byte_add(padding).cast::<Block>();
        (&raw mut (*block.as_ptr()).start).write(start);
        (&raw mut (*block.as_ptr()).capacity).write(capacity);
        Some(block)
    }
}

/// Also says whether the data is known to be zero.
#[inline(never)]
fn obtain_large(bytes: usize, zeroed: bool) -> Option<(NonNull<Block>, bool)> {
    if !(zeroed && bytes >= LAZY_ZEROS)
        && let Some(block) = spare::take(bytes)
    {
        return Some((block, false));
    }
    // Some slack lets an array that grows step by step use the same block again.
    let roomy = bytes.next_multiple_of(1 << (bytes.ilog2() - 3));
    let block = obtain(roomy, zeroed).or_else(|| {
        spare::clear();
        obtain(bytes, zeroed)
    })?;
    let data = Owner(block.as_ptr()).data();
    let lead = data.addr().wrapping_neg() % HUGE_PAGE;
    if bytes >= 2 * HUGE_PAGE {
        // SAFETY: the range lies in the block, and the advice does not change its contents.
        unsafe { libc::madvise(data.add(lead).cast(), bytes - lead, libc::MADV_HUGEPAGE) };
    }
    Some((block, zeroed))
}

/// # Safety
/// Nothing refers to the block.
pub(crate) unsafe fn free(block: NonNull<Block>) {
    // SAFETY: `start` came from `malloc` or `calloc`.
    unsafe { libc::free(block.as_ref().start) }
}
