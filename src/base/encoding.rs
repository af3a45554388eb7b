//! Bytes to text, for every file that a user hands over.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// A byte-order mark decides; without one, whatever is not UTF-8 is Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    unmarked.decode(bytes).0.into_owned()
}

pub(crate) fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8)
}
