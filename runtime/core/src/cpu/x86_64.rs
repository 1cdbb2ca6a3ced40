//! The features of an x86-64 machine, from `cpuid`.

use core::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv};

pub const LEVELS: [&str; 4] = ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"];

/// The registers that `cpuid` answers in, named by leaf.
#[derive(Clone, Copy)]
enum Word {
    Ecx1,
    Ebx7,
    Ecx7,
    ExtendedEcx1,
}

/// The registers that the kernel must save for a feature, as bits of XCR0.
const ANY: u8 = 0;
const YMM: u8 = 0b0000_0110;
const ZMM: u8 = 0b1110_0110;

/// LLVM's name, the word and bit, the registers, and the first of `LEVELS` that has it.
const FEATURES: &[(&str, Word, u8, u8, u8)] = &[
    ("sse3", Word::Ecx1, 0, ANY, 1),
    ("ssse3", Word::Ecx1, 9, ANY, 1),
    ("sse4.1", Word::Ecx1, 19, ANY, 1),
    ("sse4.2", Word::Ecx1, 20, ANY, 1),
    ("popcnt", Word::Ecx1, 23, ANY, 1),
    ("fma", Word::Ecx1, 12, YMM, 2),
    ("movbe", Word::Ecx1, 22, ANY, 2),
    ("avx", Word::Ecx1, 28, YMM, 2),
    ("f16c", Word::Ecx1, 29, YMM, 2),
    ("bmi", Word::Ebx7, 3, ANY, 2),
    ("avx2", Word::Ebx7, 5, YMM, 2),
    ("bmi2", Word::Ebx7, 8, ANY, 2),
    ("lzcnt", Word::ExtendedEcx1, 5, ANY, 2),
    ("avx512f", Word::Ebx7, 16, ZMM, 3),
    ("avx512dq", Word::Ebx7, 17, ZMM, 3),
    ("avx512cd", Word::Ebx7, 28, ZMM, 3),
    ("avx512bw", Word::Ebx7, 30, ZMM, 3),
    ("avx512vl", Word::Ebx7, 31, ZMM, 3),
    ("avx512ifma", Word::Ebx7, 21, ZMM, 4),
    ("avx512vbmi", Word::Ecx7, 1, ZMM, 4),
    ("avx512vbmi2", Word::Ecx7, 6, ZMM, 4),
    ("gfni", Word::Ecx7, 8, ANY, 4),
    ("avx512vnni", Word::Ecx7, 11, ZMM, 4),
    ("avx512bitalg", Word::Ecx7, 12, ZMM, 4),
    ("avx512vpopcntdq", Word::Ecx7, 14, ZMM, 4),
];

pub struct Machine {
    words: [u32; 4],
    saved_registers: u8,
}

impl Machine {
    pub fn detect() -> Self {
        const OSXSAVE: u32 = 1 << 27;
        // Every 64-bit CPU has leaves 1 and 0x8000_0001.
        let ecx1 = __cpuid(1).ecx;
        let leaf7 = (__cpuid(0).eax >= 7).then(|| __cpuid_count(7, 0));
        let (ebx7, ecx7) = leaf7.map_or((0, 0), |leaf| (leaf.ebx, leaf.ecx));
        Self {
            words: [ecx1, ebx7, ecx7, __cpuid(0x8000_0001).ecx],
            saved_registers: match ecx1 & OSXSAVE {
                0 => 0,
                // SAFETY: OSXSAVE says that the instruction is enabled.
                _ => unsafe { _xgetbv(0) as u8 },
            },
        }
    }

    /// The level that brings a feature, if this machine has it.
    pub fn level_of(&self, feature: &str) -> Option<usize> {
        let &(_, word, bit, registers, level) = FEATURES.iter().find(|it| it.0 == feature)?;
        let present = self.words[word as usize] >> bit & 1 == 1;
        (present && self.saved_registers & registers == registers).then_some(level.into())
    }
}
