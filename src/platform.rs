//! What differs between machines.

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
