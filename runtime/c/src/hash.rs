//! `hash` without an interpreter: what CPython 3.12 gives under `PYTHONHASHSEED=0`.

use core::hash::Hasher;

use pycc_core::context::Context;
use pycc_core::text::{Codes, Results};
use siphasher::sip::SipHasher13;

/// # Safety
/// The string is alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_hash_string(
    _: &Context,
    _: i32,
    string: &Codes,
    results: *mut Results<i64>,
) {
    let mut hasher = SipHasher13::new();
    // SAFETY: the caller vouches for the string and the slots.
    unsafe {
        if string.is_bytes() {
            hasher.write(string.items());
        } else {
            // CPython stores each character in as few bytes as the greatest needs.
            let width = match string.items::<u32>().iter().max() {
                Some(0x10000..) => 4,
                Some(0x100..) => 2,
                _ => 1,
            };
            let codes = string.items::<u32>().iter();
            codes.for_each(|code| hasher.write(&code.to_le_bytes()[..width]));
        }
        results.write(Results::of(match hasher.finish() as i64 {
            _ if string.items::<u8>().is_empty() => 0,
            -1 => -2,
            hash => hash,
        }));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_hash_none(_: i64) -> i64 {
    0xfca8_6420
}
