//! The alphabet of an encoded state.

use crate::cards::Face;
use crate::table::PileId;

/// The first byte of a value.
pub(super) mod tag {
    pub(in crate::machine) const NOTHING: u8 = 0;
    pub(in crate::machine) const FALSE: u8 = 1;
    pub(in crate::machine) const TRUE: u8 = 2;
    pub(in crate::machine) const NUMBER: u8 = 3;
    pub(in crate::machine) const FACE: u8 = 4;
    pub(in crate::machine) const CARD: u8 = 5;
    pub(in crate::machine) const NEW_CARD: u8 = 6;
    pub(in crate::machine) const SUIT: u8 = 7;
    pub(in crate::machine) const COLOUR: u8 = 8;
    pub(in crate::machine) const PILE: u8 = 9;
    pub(in crate::machine) const TEXT: u8 = 10;
    pub(in crate::machine) const LIST: u8 = 11;
    pub(in crate::machine) const RANGE: u8 = 12;
    pub(in crate::machine) const COMBINATIONS: u8 = 13;
    pub(in crate::machine) const PERMUTATIONS: u8 = 14;
    pub(in crate::machine) const WALK: u8 = 15;
    pub(in crate::machine) const NEW_CARDS: u8 = 16;
}

/// A card's first byte, less its side. The lower tokens are classes of faces, each by its first code.
pub(super) mod token {
    use super::Face;

    pub(in crate::machine) const LAST_CLASS: u8 = Face::PLAYING as u8;
    pub(in crate::machine) const NUMBERED: u8 = LAST_CLASS + 1;
    pub(in crate::machine) const HELD: u8 = LAST_CLASS + 2;
    pub(in crate::machine) const RIFFLED: u8 = LAST_CLASS + 3;
    pub(in crate::machine) const OPEN: u8 = LAST_CLASS + 4;
    pub(in crate::machine) const FORGOTTEN: u8 = LAST_CLASS + 5;
    pub(in crate::machine) const DRAWN: u8 = LAST_CLASS + 6;
    pub(in crate::machine) const DRAWN_FROM_FIRST: u8 = LAST_CLASS + 7;
}

pub(crate) struct Writer<'a>(pub(crate) &'a mut Vec<u8>);

impl Writer<'_> {
    #[inline]
    pub(super) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Seven bits a byte, the lowest first.
    #[inline]
    pub(crate) fn number(&mut self, number: impl Into<u64>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.byte(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.byte(rest as u8);
    }

    #[inline]
    pub(crate) fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    #[inline]
    pub(super) fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    pub(super) fn pile(&mut self, pile: PileId) {
        let (kind, index) = match pile {
            PileId::Named(index) => (0, index),
            PileId::Numbered(number) => (1, number),
            PileId::Own(index) => (2, index),
        };
        self.number(index << 2 | kind);
    }

    pub(super) fn flags<const N: usize>(&mut self, flags: [bool; N]) {
        self.byte(flags.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag)));
    }
}

pub(crate) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    /// Reads bytes from outside, which should be nothing but numbers.
    pub(crate) fn numbers(bytes: &[u8]) -> Option<Vec<u64>> {
        let is_whole = |number: &[u8]| number.len() <= 10 && number.last().is_some_and(|&last| last < 0x80);
        bytes
            .split_inclusive(|&byte| byte < 0x80)
            .map(|number| is_whole(number).then(|| Reader(number).number()))
            .collect()
    }

    #[inline]
    pub(super) fn byte(&mut self) -> u8 {
        self.bytes(1)[0]
    }

    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    #[inline]
    pub(super) fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    #[inline]
    pub(super) fn index(&mut self) -> u32 {
        self.number() as u32
    }

    #[inline]
    pub(super) fn size(&mut self) -> usize {
        self.number() as usize
    }

    #[inline]
    pub(super) fn signed(&mut self) -> i64 {
        let folded = self.number();
        (folded >> 1) as i64 ^ -((folded & 1) as i64)
    }

    pub(super) fn pile(&mut self) -> PileId {
        let code = self.index();
        [PileId::Named, PileId::Numbered, PileId::Own][code as usize & 3](code >> 2)
    }

    pub(super) fn flags<const N: usize>(&mut self) -> [bool; N] {
        let byte = self.byte();
        std::array::from_fn(|bit| byte >> bit & 1 == 1)
    }
}
