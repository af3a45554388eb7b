//! Where the pips lie on each playing card. `templates/artwork.html` draws them on a card of 100 by
//! 140.

use crate::cards::{Face, Suit};

const LEFT: u8 = 35;
const MIDDLE: u8 = 50;
const RIGHT: u8 = 65;
/// Pips below this line stand on their heads.
const WAIST: u8 = 70;

/// For two to ten: the heights of the pips in the two outer columns, and in the middle one.
const PIPS: [(&[u8], &[u8]); 9] = [
    (&[], &[27, 113]),
    (&[], &[27, 70, 113]),
    (&[27, 113], &[]),
    (&[27, 113], &[70]),
    (&[27, 70, 113], &[]),
    (&[27, 70, 113], &[48]),
    (&[27, 70, 113], &[48, 92]),
    (&[27, 56, 84, 113], &[70]),
    (&[27, 56, 84, 113], &[41, 99]),
];

pub(super) struct Design {
    pub(super) face: Face,
    pub(super) suit: Suit,
    pub(super) rank: &'static str,
    pub(super) pips: Vec<Pip>,
}

pub(super) struct Pip {
    pub(super) x: u8,
    pub(super) y: u8,
    pub(super) upside_down: bool,
}

pub(super) fn designs() -> impl Iterator<Item = Design> {
    (0..Face::PLAYING).map(Face::from_code).filter_map(|face| {
        Some(Design { face, suit: face.suit()?, rank: face.rank_sign()?, pips: pips(face.value()) })
    })
}

fn pips(value: i64) -> Vec<Pip> {
    let Some((_, (outer, middle))) = (2..).zip(PIPS).find(|(count, _)| *count == value) else {
        return Vec::new();
    };
    [(LEFT, outer), (MIDDLE, middle), (RIGHT, outer)]
        .into_iter()
        .flat_map(|(x, heights)| heights.iter().map(move |&y| Pip { x, y, upside_down: y > WAIST }))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spot_card_has_as_many_pips_as_its_value() {
        for value in 2..=10 {
            assert_eq!(pips(value).len() as i64, value);
        }
    }
}
