//! Which of a module's CPU levels this machine runs.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;

use core::ffi::CStr;
use core::fmt::Write;

use crate::message::Message;
use crate::tables::Module;
use machine::{LEVELS, Machine};

/// The position of the best level that the machine can run, or why there is none.
pub fn choose(module: &Module) -> Result<usize, Message> {
    let cap = cap()?;
    let machine = Machine::detect();
    let has = |feature: &str| machine.level_of(feature).is_some_and(|level| level <= cap);
    let mut levels = module.levels.iter();
    if let Some(best) = levels.rposition(|level| level.features.iter().all(|it| has(it))) {
        return Ok(best);
    }
    let lowest = &module.levels[0];
    let mut message = Message::of(format_args!(
        "{} was built for the CPU {}, and this machine lacks:",
        &*module.name, &*lowest.name
    ));
    for feature in lowest.features.iter().filter(|it| !has(it)) {
        let _ = write!(message, " {}", &**feature);
    }
    let _ = message.write_str(" (cpu = \"portable\" runs on any machine)");
    Err(message)
}

/// Whether the machine has a feature that may be used. It takes microseconds to ask.
pub fn has(feature: &str) -> bool {
    let level = Machine::detect().level_of(feature);
    level.is_some_and(|level| cap().is_ok_and(|cap| level <= cap))
}

/// `PYCC_CPU_LEVEL` hides the features that came after one of `LEVELS`.
fn cap() -> Result<usize, Message> {
    // SAFETY: `getenv` returns null or a string, which is used at once.
    let name = unsafe {
        let value = libc::getenv(c"PYCC_CPU_LEVEL".as_ptr()).as_ref();
        value.map_or(&[][..], |value| CStr::from_ptr(value).to_bytes())
    };
    if name.is_empty() {
        return Ok(usize::MAX);
    }
    let position = LEVELS.iter().position(|level| level.as_bytes() == name);
    position.ok_or_else(|| {
        let mut message = Message::of(format_args!("PYCC_CPU_LEVEL must be one of:"));
        for level in LEVELS {
            let _ = write!(message, " {level}");
        }
        message
    })
}

#[cfg(test)]
mod tests {
    use super::Machine;

    macro_rules! assert_agrees {
        ($detected:ident: $($llvm:literal = $rust:tt),* $(,)?) => {
            let machine = Machine::detect();
            $(assert_eq!(machine.level_of($llvm).is_some(), std::arch::$detected!($rust), $llvm);)*
        };
    }

    #[test]
    fn detection_agrees_with_the_standard_library() {
        #[cfg(target_arch = "x86_64")]
        assert_agrees!(is_x86_feature_detected:
            "sse3" = "sse3", "ssse3" = "ssse3", "sse4.1" = "sse4.1", "sse4.2" = "sse4.2",
            "popcnt" = "popcnt", "avx" = "avx", "avx2" = "avx2", "bmi" = "bmi1", "bmi2" = "bmi2",
            "f16c" = "f16c", "fma" = "fma", "lzcnt" = "lzcnt", "movbe" = "movbe", "gfni" = "gfni",
            "avx512f" = "avx512f", "avx512bw" = "avx512bw", "avx512cd" = "avx512cd",
            "avx512dq" = "avx512dq", "avx512vl" = "avx512vl", "avx512bitalg" = "avx512bitalg",
            "avx512ifma" = "avx512ifma", "avx512vbmi" = "avx512vbmi",
            "avx512vbmi2" = "avx512vbmi2", "avx512vnni" = "avx512vnni",
            "avx512vpopcntdq" = "avx512vpopcntdq",
        );
        #[cfg(target_arch = "aarch64")]
        assert_agrees!(is_aarch64_feature_detected:
            "dotprod" = "dotprod", "lse" = "lse", "sve" = "sve", "sve2" = "sve2",
        );
    }
}
