//! Places in a text. Patter counts bytes, and a browser counts UTF-16 units.

use std::ops::Range;

/// For each unit, and for the end, the byte at which its character begins.
pub(super) struct Offsets(Vec<usize>);

impl Offsets {
    pub(super) fn of(text: &str) -> Self {
        let units =
            text.char_indices().flat_map(|(at, it)| std::iter::repeat_n(at, it.len_utf16()));
        Self(units.chain([text.len()]).collect())
    }

    pub(super) fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    pub(super) fn unit(&self, byte: usize) -> usize {
        self.0.partition_point(|&start| start < byte)
    }

    pub(super) fn units(&self, bytes: Range<usize>) -> [usize; 2] {
        [self.unit(bytes.start), self.unit(bytes.end)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_may_be_several_bytes_and_two_units() {
        let offsets = Offsets::of("A♠🂡!");
        assert_eq!([0, 1, 4, 8, 9].map(|byte| offsets.unit(byte)), [0, 1, 2, 4, 5]);
        assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|unit| offsets.byte(unit)), [0, 1, 4, 4, 8, 9, 9]);
    }
}
