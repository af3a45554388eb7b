//! How many cards of each class are left, packed into bit fields so that it is quick to hash.

use std::hash::{Hash, Hasher};

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Eq)]
pub(super) struct Remainder(SmallVec<[u64; 2]>);

// All those of one count have as many words, mostly one. The derived forms call `memcmp`.
impl PartialEq for Remainder {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own == other)
    }
}

impl Hash for Remainder {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|word| word.hash(state));
    }
}

/// Where the count of one class lies.
#[derive(Clone, Copy)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

/// Fields for counts that reach no more than these.
pub(super) fn fields_for(greatest: &[u32]) -> Vec<Field> {
    let (mut word, mut used) = (0, 0);
    let field = |&greatest: &u32| {
        let bits = greatest.max(1).ilog2() + 1;
        if used + bits > u64::BITS {
            (word, used) = (word + 1, 0);
        }
        used += bits;
        Field { word, shift: used - bits, mask: (1 << bits) - 1 }
    };
    greatest.iter().map(field).collect()
}

impl Remainder {
    pub(super) fn empty(fields: &[Field]) -> Self {
        Self(smallvec![0; fields.last().map_or(0, |last| last.word + 1)])
    }

    #[inline]
    pub(super) fn copy(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }

    pub(super) fn words(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn get(&self, field: Field) -> u32 {
        (self.0[field.word] >> field.shift & field.mask) as u32
    }

    #[inline]
    pub(super) fn add(&mut self, field: Field, count: u32) {
        debug_assert!(u64::from(self.get(field) + count) <= field.mask);
        self.0[field.word] += u64::from(count) << field.shift;
    }

    #[inline]
    pub(super) fn remove(&mut self, field: Field, count: u32) {
        self.0[field.word] -= u64::from(count) << field.shift;
    }

    /// Moves all of one count to another.
    #[inline]
    pub(super) fn pool(&mut self, from: Field, into: Field) {
        let count = self.get(from);
        self.remove(from, count);
        self.add(into, count);
    }
}
