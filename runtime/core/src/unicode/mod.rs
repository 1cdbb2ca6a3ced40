//! The classes and cases of characters. A table is linked only if its function is called.
//!
//! A change of case gives up to three code points, of 21 bits each from the lowest up.

mod tables;

/// How many of the low bits of an entry of `CLASSES` are classes. The rest is where they start.
const CLASS_BITS: u32 = 10;

/// The first code point, the distance to the last, the step, and what the first one becomes. For
/// each later one, the first code point of that is as much further on.
type Run = (u32, u16, u16, u64);

fn changed(runs: &[Run], code: u64) -> Option<u64> {
    let position = runs.partition_point(|run| u64::from(run.0) <= code);
    let &(first, span, step, result) = runs.get(position.checked_sub(1)?)?;
    let offset = code - u64::from(first);
    (offset <= span.into() && offset.is_multiple_of(step.into())).then_some(result + offset)
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_classes(code: u64) -> u64 {
    let started = tables::CLASSES.partition_point(|&it| u64::from(it >> CLASS_BITS) <= code);
    let entry = tables::CLASSES.get(started.wrapping_sub(1));
    entry.map_or(0, |entry| u64::from(entry % (1 << CLASS_BITS)))
}

/// The value of a decimal digit, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_decimal(code: i64) -> i64 {
    let mut values = tables::ZEROS.iter().map(|&zero| code - i64::from(zero));
    values.find(|value| (0..10).contains(value)).unwrap_or(-1)
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_lower(code: u64) -> u64 {
    changed(tables::LOWER, code).unwrap_or(code)
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_upper(code: u64) -> u64 {
    changed(tables::UPPER, code).unwrap_or(code)
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_title(code: u64) -> u64 {
    changed(tables::TITLE, code).unwrap_or_else(|| pycc_upper(code))
}

#[unsafe(no_mangle)]
pub extern "C" fn pycc_casefold(code: u64) -> u64 {
    changed(tables::FOLDED, code).unwrap_or_else(|| pycc_lower(code))
}
