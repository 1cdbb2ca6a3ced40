//! The features of an AArch64 machine, from Linux's hardware capabilities.

pub const LEVELS: [&str; 1] = ["generic"];

pub struct Machine {
    hwcap: u64,
    hwcap2: u64,
}

impl Machine {
    pub fn detect() -> Self {
        // SAFETY: `getauxval` has no preconditions, and gives zero for what it does not know.
        let [hwcap, hwcap2] =
            [libc::AT_HWCAP, libc::AT_HWCAP2].map(|kind| unsafe { libc::getauxval(kind) });
        Self { hwcap, hwcap2 }
    }

    /// The level that brings a feature, if this machine has it. All lie beyond the baseline.
    pub fn level_of(&self, feature: &str) -> Option<usize> {
        let (word, bit) = match feature {
            "lse" => (self.hwcap, 8),
            "dotprod" => (self.hwcap, 20),
            "sve" => (self.hwcap, 22),
            "sve2" => (self.hwcap2, 1),
            _ => return None,
        };
        (word >> bit & 1 == 1).then_some(LEVELS.len())
    }
}
