//! When two spellings are one name.

use unicode_normalization::UnicodeNormalization;

/// The one spelling of a name: in lower case, with each accent joined to its letter.
pub(crate) fn fold_name(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}
