//! Rewrites a text in the few signs that `grammar/spellings.pest` knows, and keeps where each came
//! from. Case, accents and invisible marks go, and each word of the tongues' table becomes its
//! row's sign: "Nueve de Tréboles" is `W9 of R♣`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::cards::Tongue;

pub(super) const DASHES: [char; 8] = ['-', '‐', '‑', '‒', '–', '—', '―', '−'];
const LONGEST_WORD: usize = "corazones".len();

static WORDS: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let words = Tongue::ALL.into_iter().flat_map(|tongue| {
        tongue.words().map(move |(word, label)| {
            let mark = match tongue {
                _ if label.is_ascii() => "W",
                Tongue::English => "W",
                _ if tongue.puts_suit_first() => "L",
                _ => "R",
            };
            let sign =
                if label == "of" { "of".into() } else { mark.to_owned() + &label.to_lowercase() };
            (folded(word).0.to_ascii_lowercase(), sign)
        })
    });
    // "As" is also the Ace of Spades, so the grammar decides.
    words.filter(|(word, _)| word != "as").collect()
});

/// The signs, and for each of their bytes and their end, an offset in `text`.
pub(super) fn signs(text: &str) -> (String, Vec<usize>) {
    let (letters, offsets) = folded(text);
    let lower = letters.to_ascii_lowercase();
    let (mut signs, mut origins, mut start) = (String::new(), Vec::new(), 0);
    while start < lower.len() {
        let run = lower[start..].bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic);
        // "SpadeSix" has no "spades" in it.
        let is_whole =
            |end: &usize| !matches!(letters.as_bytes()[end - 2..*end], [b'a'..=b'z', b'A'..=b'Z']);
        let mut ends = (start + 2..=start + run.count()).rev().filter(is_whole);
        let word = ends.find_map(|end| Some((WORDS.get(&lower[start..end])?.as_str(), end)));
        let next = lower.ceil_char_boundary(start + 1);
        let (sign, end) = word.unwrap_or((&lower[start..next], next));
        signs.push_str(sign);
        origins.resize(signs.len(), offsets[start]);
        start = end;
    }
    origins.push(text.len());
    (signs, origins)
}

fn folded(text: &str) -> (String, Vec<usize>) {
    let (mut letters, mut offsets) = (String::new(), Vec::new());
    for (offset, sign) in text.char_indices() {
        decompose_compatible(sign, |sign| match sign {
            '❤' => letters.push('♥'),
            'œ' | 'Œ' => letters.push_str("oe"),
            '🂿' | '🃏' | '🃟' => letters.push('🃏'),
            // Unicode gives each suit a row of sixteen, with a knight that our packs lack.
            '🂡'..='🃞' => letters.extend([
                char::from(b"?a23456789tj?qk?"[sign as usize % 16]),
                ['♠', '♥', '♦', '♣'][(sign as usize - '🂠' as usize) / 16],
            ]),
            _ if DASHES.contains(&sign) => letters.push('-'),
            _ if !sign.is_ascii() && (is_combining_mark(sign) || pest::unicode::FORMAT(sign)) => {}
            _ => letters.push(sign),
        });
        offsets.resize(letters.len(), offset);
    }
    (letters, offsets)
}
