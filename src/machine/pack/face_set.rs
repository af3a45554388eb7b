use crate::cards::Face;
use crate::compile::Feature;

/// Playing faces, a bit each by their codes. One more bit stands for all the numbered cards together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FaceSet(u64);

/// The thirteen cards of the first suit.
const CLUBS: u64 = 0x2_2222_2222_2222;

impl FaceSet {
    pub(crate) const PLAYING: Self = Self((1 << Face::PLAYING) - 1);
    pub(crate) const NUMBERED: Self = Self(1 << Face::PLAYING);

    pub(crate) fn of(faces: impl IntoIterator<Item = Face>) -> Self {
        Self(faces.into_iter().fold(0, |set, face| set | 1 << face.code().min(Face::PLAYING)))
    }

    /// The playing faces that have the same feature as this one.
    #[inline]
    pub(crate) fn like(face: Face, feature: Feature) -> Self {
        let Some(suit) = face.suit() else { return Self::of([face]) };
        let suit = suit as u32;
        Self(match feature {
            Feature::Value => 0b1111 << (face.code() - suit),
            Feature::Suit => CLUBS << suit,
            Feature::Colour => CLUBS << suit | CLUBS << (3 - suit),
            _ => 1 << face.code(),
        })
    }

    pub(crate) fn playing_faces() -> impl Iterator<Item = Face> {
        (0..Face::PLAYING).map(Face::from_code)
    }

    /// The code of its first face.
    #[inline]
    pub(crate) fn first(self) -> u32 {
        self.0.trailing_zeros()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub(crate) fn contains(self, face: Face) -> bool {
        !self.and(Self::of([face])).is_empty()
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_faces_are_those_that_share_the_feature() {
        for face in FaceSet::playing_faces() {
            let sharing = |same: &dyn Fn(Face) -> bool| {
                FaceSet::of(FaceSet::playing_faces().filter(|&other| same(other)))
            };
            assert_eq!(
                FaceSet::like(face, Feature::Value),
                sharing(&|other| other.value() == face.value())
            );
            assert_eq!(
                FaceSet::like(face, Feature::Suit),
                sharing(&|other| other.suit() == face.suit())
            );
            assert_eq!(
                FaceSet::like(face, Feature::Colour),
                sharing(&|other| other.colour() == face.colour())
            );
        }
    }
}
