//! Sets of faces, one bit each.

use std::iter;

use serde::{Deserialize, Serialize};

use crate::cards::Face;

/// Playing faces by their codes. One more bit stands for all the numbers and words together.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct FaceSet(u64);

bitflags::bitflags! {
    impl FaceSet: u64 {
        const PLAYING = (1 << Face::PLAYING) - 1;
        const NUMBERED = 1 << Face::PLAYING;
    }
}

impl FaceSet {
    pub(crate) fn of(faces: impl IntoIterator<Item = Face>) -> Self {
        Self(faces.into_iter().fold(0, |set, face| set | 1 << face.code().min(Face::PLAYING)))
    }

    pub(crate) fn playing_faces() -> impl Iterator<Item = Face> {
        (0..Face::PLAYING).map(Face::from_code)
    }

    /// The code of its first face.
    #[inline]
    pub(crate) fn first(self) -> u32 {
        self.0.trailing_zeros()
    }

    /// The codes of its faces.
    pub(super) fn codes(self) -> impl Iterator<Item = u32> {
        let without_first = |set: &Self| Some(Self(set.0 & set.0.wrapping_sub(1)));
        iter::successors(Some(self), without_first).take_while(|set| set.0 != 0).map(Self::first)
    }

    /// How many of its faces have a lower code.
    #[inline]
    pub(super) fn rank(self, code: u32) -> usize {
        (self.0 & ((1 << code) - 1)).count_ones() as usize
    }

    pub(crate) fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub(crate) fn has(self, face: Face) -> bool {
        self.intersects(Self::of([face]))
    }
}
