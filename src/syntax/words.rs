//! Which words are reserved, and when two spellings are one name.

use unicode_normalization::UnicodeNormalization;

/// The words that are never names.
pub(crate) const RESERVED: &[&str] = &[
    "and", "anywhere", "at", "by", "deck", "each", "else", "face", "false", "for", "from", "given",
    "if", "in", "into", "is", "keeping", "mod", "not", "of", "on", "or", "order", "pile", "piles",
    "then", "to", "true", "under", "with",
];

/// The one spelling of a name: in lower case, with each accent joined to its letter.
pub(crate) fn fold_name(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}
