//! The bytes of a constant array.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use crate::types::Dtype;

/// There may be gigabytes of them, so copying, hashing and comparing do not look at them.
#[derive(Clone, Debug)]
pub struct Contents(Arc<(u128, Vec<u8>)>);

impl Contents {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Arc::new((xxh3_128(&bytes), bytes)))
    }

    /// From the bits of each real number.
    pub fn of_bits(dtype: Dtype, bits: &[u64]) -> Self {
        let bytes = |bits: &u64| bits.to_le_bytes().into_iter().take(dtype.part().size());
        Self::new(bits.iter().flat_map(bytes).collect())
    }

    fn digest(&self) -> u128 {
        self.0.0
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.1
    }
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Contents {}

impl Hash for Contents {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest().hash(state);
    }
}
