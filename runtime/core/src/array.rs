//! Arrays as they cross the boundary, and what compiled code assumes of them.

use core::ptr::NonNull;
use core::slice;

use crate::memory::{Owner, pycc_allocate};
use crate::tables::{ArrayType, Layout};

/// No axis is longer, so that compiled code can add a few lengths without overflow.
pub const MAX_LENGTH: u64 = 1 << 56;

#[derive(Clone, Copy)]
pub struct Array<'a> {
    pub owner: Owner,
    pub data: *mut u8,
    pub shape: &'a [i64],
    /// In bytes, and as many as there are lengths.
    pub strides: &'a [i64],
}

/// Why compiled code cannot take an array of the right dtype and rank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Length,
    Null,
    Misaligned,
    NotC,
    NotFortran,
    Overlapping,
}

impl Flaw {
    /// Completes "an array that ...".
    pub fn text(self) -> &'static str {
        match self {
            Self::Length => "has a negative or too large length",
            Self::Null => "has elements but a null data pointer",
            Self::Misaligned => "is not aligned",
            Self::NotC => "is not C-contiguous",
            Self::NotFortran => "is not Fortran-contiguous",
            Self::Overlapping => "has elements which overlap, and may be written to",
        }
    }
}

/// Puts a new array of one axis in the slots, and gives its data, if there is memory for it.
///
/// # Safety
/// `slots` has room for it.
pub unsafe fn allocate<T>(length: usize, slots: *mut u64) -> Option<*mut T> {
    let size = size_of::<T>();
    let data = NonNull::new(pycc_allocate(length.checked_mul(size)? as i64, 0))?.as_ptr();
    // SAFETY: the caller vouches for four slots.
    unsafe {
        slots.cast::<Owner>().write(Owner::of(data));
        slots.add(1).cast::<*mut u8>().write(data);
        slots.add(2).cast::<[usize; 2]>().write([length, size]);
    }
    Some(data.cast())
}

impl Array<'_> {
    /// # Safety
    /// `slots` holds an array of this rank, and is not written while the result is in use.
    #[inline]
    pub unsafe fn read(slots: *const u64, rank: usize) -> Self {
        // SAFETY: the caller vouches for `2 + 2 * rank` slots.
        unsafe {
            Self {
                owner: slots.cast::<Owner>().read(),
                data: slots.add(1).cast::<*mut u8>().read(),
                shape: slice::from_raw_parts(slots.add(2).cast(), rank),
                strides: slice::from_raw_parts(slots.add(2 + rank).cast(), rank),
            }
        }
    }

    /// Checks the array and writes it to `slots`. Returns whether it suits the contiguous entry.
    ///
    /// # Safety
    /// The array has the rank of `declared`, and `slots` has room for it.
    #[inline]
    pub unsafe fn pass(
        &self,
        declared: &ArrayType,
        writes: bool,
        slots: *mut u64,
    ) -> Result<bool, Flaw> {
        let rank = self.shape.len();
        let mut addresses = self.data.addr() as i64;
        let mut bytes = declared.dtype.size as i64;
        let (mut empty, mut c_order) = (false, true);
        for (axis, (&length, &stride)) in self.axes().enumerate().rev() {
            if length as u64 > MAX_LENGTH {
                return Err(Flaw::Length);
            }
            empty |= length == 0;
            if length > 1 {
                addresses |= stride;
                c_order &= stride == bytes;
                bytes = bytes.checked_mul(length).ok_or(Flaw::Length)?;
            }
            // SAFETY: the caller vouches for `2 + 2 * rank` slots.
            unsafe {
                slots.add(2 + axis).write(length as u64);
                slots.add(2 + rank + axis).write(stride as u64);
            }
        }
        // SAFETY: as above.
        unsafe {
            slots.cast::<Owner>().write(self.owner);
            slots.add(1).cast::<*mut u8>().write(self.data);
        }
        match declared.layout {
            _ if empty => Ok(true),
            _ if self.data.is_null() => Err(Flaw::Null),
            _ if addresses as usize & (declared.dtype.part_size() - 1) != 0 => {
                Err(Flaw::Misaligned)
            }
            Layout::C if !c_order => Err(Flaw::NotC),
            Layout::Fortran if !self.is_fortran(declared.dtype.size) => Err(Flaw::NotFortran),
            Layout::Fortran => Ok(true),
            _ if writes && !c_order && self.may_overlap(declared.dtype.size) => {
                Err(Flaw::Overlapping)
            }
            Layout::C | Layout::Strided => Ok(c_order),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// Whether several indices name one element, as after broadcasting.
    pub fn repeats_elements(&self) -> bool {
        !self.is_empty() && (self.axes()).any(|(&length, &stride)| length > 1 && stride == 0)
    }

    /// Whether every index names the same element in both.
    pub fn is_same(&self, other: &Self) -> bool {
        let mut strides = self.axes().zip(other.strides);
        (self.owner, self.data, self.shape) == (other.owner, other.data, other.shape)
            && (self.is_empty() || strides.all(|((&length, a), b)| length == 1 || a == b))
    }

    /// False if each axis steps over all that the finer ones cover, as in any slice or transpose.
    fn may_overlap(&self, size: usize) -> bool {
        let long_axes = || {
            let axes = self
                .axes()
                .enumerate()
                .filter(|&(_, (&length, _))| length > 1);
            axes.map(|(axis, (&length, stride))| (stride.unsigned_abs(), axis, length as u64))
        };
        long_axes().any(|coarse| {
            let finer = long_axes().filter(|&other| other < coarse);
            let spans = finer.map(|(stride, _, length)| stride.saturating_mul(length - 1));
            coarse.0 < spans.fold(size as u64, u64::saturating_add)
        })
    }

    fn is_fortran(&self, size: usize) -> bool {
        let mut bytes = size as i64;
        self.axes().all(|(&length, &stride)| {
            let packed = length == 1 || stride == bytes;
            bytes *= length;
            packed
        })
    }

    fn axes(&self) -> core::iter::Zip<slice::Iter<'_, i64>, slice::Iter<'_, i64>> {
        self.shape.iter().zip(self.strides)
    }
}
