//! The system's clocks.

/// Nanoseconds, or 0 if there is no such clock.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_clock(id: i64) -> i64 {
    let mut now = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: it writes only to `now`.
    unsafe { libc::clock_gettime(id as libc::clockid_t, &raw mut now) };
    now.tv_sec * 1_000_000_000 + now.tv_nsec
}
