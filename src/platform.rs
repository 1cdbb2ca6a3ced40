//! What differs between machines.

/// Ends the name of an extension module that uses only CPython's stable ABI.
pub const EXTENSION_SUFFIX: &str = ".abi3.so";

pub const LIBRARY_SUFFIX: &str = ".so";

/// What compiled code and the runtime need beside the C library, as flags for the linker.
pub const SYSTEM_LIBRARIES: [&str; 3] = ["-lm", "-lpthread", "-ldl"];

/// One CPU level that a module holds code for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cpu {
    /// LLVM's name, such as `x86-64-v3`.
    pub name: String,
    /// Every feature that code for it may use, by LLVM's names, such as `avx2`.
    pub features: Vec<String>,
    /// The width of the vectors that loops should use.
    pub vector_bits: u32,
}

impl Cpu {
    pub fn new<'a>(name: &str, features: impl IntoIterator<Item = &'a str>) -> Self {
        let features: Vec<String> = features.into_iter().map(str::to_owned).collect();
        let has = |feature| features.iter().any(|known| known == feature);
        let vector_bits = match (has("avx512f"), has("avx")) {
            (true, _) => 512,
            (false, true) => 256,
            (false, false) => 128,
        };
        Self {
            name: name.to_owned(),
            features,
            vector_bits,
        }
    }

    /// Whether one instruction multiplies and adds, with one rounding.
    pub fn has_fma(&self) -> bool {
        cfg!(target_arch = "aarch64") || self.features.iter().any(|feature| feature == "fma")
    }
}

/// An instruction set. All names are LLVM's, and lists of them are separated by white space.
pub struct Architecture {
    pub triple: &'static str,
    /// The CPU whose instructions every machine has.
    pub baseline: &'static str,
    /// The portable levels above the baseline, each with the features that it adds.
    levels: &'static [(&'static str, &'static str)],
    /// Features that no portable level has.
    extras: &'static str,
    /// The 64-bit CPUs. LLVM has no way to ask for these, and ends the process on a wrong one.
    cpus: &'static str,
}

impl Architecture {
    /// The levels of `cpu = "portable"`, lowest first.
    pub fn portable(&self) -> Vec<Cpu> {
        let mut features = Vec::new();
        let higher = self.levels.iter().map(|(name, added)| {
            features.extend(added.split_whitespace());
            Cpu::new(name, features.iter().copied())
        });
        let baseline = Cpu::new(self.baseline, []);
        std::iter::once(baseline).chain(higher).collect()
    }

    /// The only features beyond the baseline that code is ever allowed to use. The runtime can
    /// test for each of them when a module is loaded.
    pub fn features(&self) -> impl Iterator<Item = &'static str> {
        let lists = self.levels.iter().map(|(_, added)| *added);
        lists.chain([self.extras]).flat_map(str::split_whitespace)
    }

    pub fn cpus(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.cpus.split_whitespace()
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub const HOST: Architecture = Architecture {
    triple: "x86_64-unknown-linux-gnu",
    baseline: "x86-64",
    levels: &[
        (
            "x86-64-v3",
            "sse3 ssse3 sse4.1 sse4.2 popcnt avx avx2 bmi bmi2 f16c fma lzcnt movbe",
        ),
        ("x86-64-v4", "avx512f avx512bw avx512cd avx512dq avx512vl"),
    ],
    extras: "avx512bitalg avx512ifma avx512vbmi avx512vbmi2 avx512vnni avx512vpopcntdq gfni",
    cpus: "alderlake amdfam10 arrowlake arrowlake-s athlon-fx athlon64 athlon64-sse3 atom barcelona
        bdver1 bdver2 bdver3 bdver4 bonnell broadwell btver1 btver2 cannonlake cascadelake
        clearwaterforest cooperlake core-avx-i core-avx2 core2 corei7 corei7-avx diamondrapids
        emeraldrapids generic goldmont goldmont-plus gracemont grandridge graniterapids
        graniterapids-d haswell icelake-client icelake-server ivybridge k8 k8-sse3 knl knm
        lunarlake meteorlake nehalem nocona novalake opteron opteron-sse3 pantherlake penryn
        raptorlake rocketlake sandybridge sapphirerapids sierraforest silvermont skx skylake
        skylake-avx512 slm tigerlake tremont westmere wildcatlake x86-64 x86-64-v2 x86-64-v3
        x86-64-v4 znver1 znver2 znver3 znver4 znver5",
};

#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
pub const HOST: Architecture = Architecture {
    triple: "aarch64-unknown-linux-gnu",
    baseline: "generic",
    levels: &[],
    extras: "dotprod lse sve sve2",
    cpus: "a64fx ampere1 ampere1a ampere1b ampere1c apple-m1 apple-m2 apple-m3 apple-m4 apple-m5
        c1-nano c1-premium c1-pro c1-ultra carmel cobalt-100 cortex-a320 cortex-a34 cortex-a35
        cortex-a510 cortex-a520 cortex-a520ae cortex-a53 cortex-a55 cortex-a57 cortex-a65
        cortex-a65ae cortex-a710 cortex-a715 cortex-a72 cortex-a720 cortex-a720ae cortex-a725
        cortex-a73 cortex-a75 cortex-a76 cortex-a76ae cortex-a77 cortex-a78 cortex-a78ae
        cortex-a78c cortex-x1 cortex-x1c cortex-x2 cortex-x3 cortex-x4 cortex-x925 exynos-m3
        exynos-m4 exynos-m5 falkor fujitsu-monaka gb10 generic grace kryo neoverse-512tvb
        neoverse-e1 neoverse-n1 neoverse-n2 neoverse-n3 neoverse-v1 neoverse-v2 neoverse-v3
        neoverse-v3ae olympus oryon-1 saphira thunderx thunderx2t99 thunderx3t110 thunderxt81
        thunderxt83 thunderxt88 tsv110",
};
