//! Python's `int / int`, for operands that a float cannot hold exactly.

/// The quotient, rounded once. A zero divisor gives what floats give.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_ratio(a: i64, b: i64) -> f64 {
    if a == 0 || b == 0 {
        return a as f64 / b as f64;
    }
    // The quotient has at least 64 bits, so its last one can stand for any remainder.
    let shift = a.unsigned_abs().leading_zeros() + 64;
    let (dividend, divisor) = (
        u128::from(a.unsigned_abs()) << shift,
        u128::from(b.unsigned_abs()),
    );
    let quotient = (dividend / divisor) | u128::from(!dividend.is_multiple_of(divisor));
    let size = quotient as f64 / (1u128 << shift) as f64;
    if (a < 0) == (b < 0) { size } else { -size }
}
