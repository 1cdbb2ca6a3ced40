//! The arrays of a launch, and their copies on the device.
//!
//! An array of the host's is copied with all the memory between its elements, so its strides hold.
//! Arrays that overlap get one copy, so they overlap on the device too.

use std::ops::Range;
use std::{ptr, slice};

use crate::device::{Address, Class, Driver, Error, Outcome};

/// Set in the data pointer of an array that is on the device. The rest is then its address.
const ON_DEVICE: usize = 1 << 62;

/// An element is as well aligned on the device as on the host, up to this.
const ALIGNMENT: usize = 16;

pub struct Array<'a> {
    pub data: usize,
    pub shape: &'a [i64],
    pub strides: &'a [i64],
    /// Of an element.
    pub size: usize,
    pub is_written: bool,
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Array<'_> {
    /// The addresses from its first byte to its last.
    pub fn extent(&self) -> Range<usize> {
        let mut extent = self.data..self.data + self.size;
        for (&length, &stride) in self.shape.iter().zip(self.strides) {
            match (length - 1) * stride {
                _ if length == 0 => return 0..0,
                span @ ..0 => extent.start -= -span as usize,
                span => extent.end += span as usize,
            }
        }
        extent
    }

    fn is_copied(&self) -> bool {
        self.data & ON_DEVICE == 0 && !self.extent().is_empty()
    }

    /// # Safety
    /// `copy` is where its data is on the device, and it can be written.
    unsafe fn copy_back(&self, driver: &dyn Driver, copy: Address) -> Outcome<()> {
        let (extent, count) = (self.extent(), self.shape.iter().product::<i64>());
        let before = self.data - extent.start;
        // SAFETY: the copy has the extent, and only the array's own elements are written.
        unsafe {
            if count as usize * self.size == extent.len() {
                let bytes = slice::from_raw_parts_mut(extent.start as *mut u8, extent.len());
                return driver.read(copy - before as u64, bytes);
            }
            let mut staging = Vec::new();
            (staging.try_reserve_exact(extent.len()))
                .map_err(|_| Error(Class::Memory, "cannot allocate memory".into()))?;
            staging.resize(extent.len(), 0);
            driver.read(copy - before as u64, &mut staging)?;
            let (from, to) = (staging.as_ptr().add(before), self.data as *mut u8);
            for mut position in 0..count {
                let mut at = 0;
                for (&length, &stride) in self.shape.iter().zip(self.strides).rev() {
                    at += (position % length * stride) as isize;
                    position /= length;
                }
                ptr::copy_nonoverlapping(from.offset(at), to.offset(at), self.size);
            }
        }
        Ok(())
    }
}

pub struct Copies<'a> {
    pub driver: &'a mut dyn Driver,
    /// Each allocation, with the bytes of the host's that it has.
    made: Vec<(Range<usize>, Address)>,
}

impl<'a> Copies<'a> {
    /// # Safety
    /// The arrays are alive.
    pub unsafe fn new(driver: &'a mut dyn Driver, arrays: &[&Array]) -> Outcome<Self> {
        let mut extents = Vec::from_iter(
            arrays
                .iter()
                .filter(|it| it.is_copied())
                .map(|it| it.extent()),
        );
        extents.sort_unstable_by_key(|it| it.start);
        extents.dedup_by(|next, joined| {
            overlap(next, joined)
                .then(|| joined.end = joined.end.max(next.end))
                .is_some()
        });
        let mut copies = Self {
            driver,
            made: Vec::new(),
        };
        for extent in extents {
            let offset = extent.start % ALIGNMENT;
            let address = copies.driver.allocate(offset + extent.len())?;
            copies.made.push((extent.clone(), address));
            // SAFETY: memory between the elements of an array is part of its allocation.
            unsafe {
                let bytes = slice::from_raw_parts(extent.start as *const u8, extent.len());
                copies.driver.write(address + offset as u64, bytes)?;
            }
        }
        Ok(copies)
    }

    /// Where the data of one of the arrays is on the device, unless it is empty.
    pub fn address(&self, array: &Array) -> Option<Address> {
        match self.made.iter().find(|(it, _)| it.contains(&array.data)) {
            _ if array.extent().is_empty() => None,
            Some((it, start)) => {
                Some(start + (it.start % ALIGNMENT + array.data - it.start) as u64)
            }
            None => Some((array.data & !ON_DEVICE) as u64),
        }
    }

    /// # Safety
    /// It is one of the arrays, and can be written if it says that it is.
    pub unsafe fn return_changes(&self, array: &Array) -> Outcome<()> {
        let copy = (self.address(array)).filter(|_| array.is_written && array.is_copied());
        // SAFETY: the caller makes the same promise.
        copy.map_or(Ok(()), |it| unsafe { array.copy_back(self.driver, it) })
    }
}

impl Drop for Copies<'_> {
    fn drop(&mut self) {
        // SAFETY: each is from `allocate`, and the kernel has ended.
        (self.made.iter()).for_each(|&(_, it)| unsafe { self.driver.free(it) });
    }
}
