//! Tells titles and remarks from cards, misprinted ones too.

use itertools::Itertools;

use super::piece::Piece;
use super::spelling::{Meaning, tokens};
use crate::base::wording::closest;
use crate::cards::{Face, Tongue};

/// How much a text looks like cards, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// "My stack", "52 cards".
    Prose,
    /// "Si Stebbins, from the AC".
    Mention,
    /// Prose, or else a card gone wrong: "As I learnt it", "IOS", "Fuor of Clubs".
    Doubtful,
    /// Mostly cards, or a joker, which no count of the pack would miss.
    Cards,
}

pub(super) fn likeness(text: Piece) -> Likeness {
    const ENOUGH: usize = 1000;
    let words = tokens(text).take(ENOUGH).map(|(word, meaning)| (word.text, meaning));
    let (numbers, mut words): (Vec<_>, Vec<_>) = words.partition(|word| word.1.is_number());
    let count = |words: &[(&str, Meaning)]| words.iter().filter(|word| word.1.is_card()).count();
    let mut least = Likeness::Prose;
    // A joker alone is a card in any tongue, as no count of the pack would miss it.
    if count(&words) < 2 && !matches!(words[..], [(_, Meaning::Card(Face::JOKER))]) {
        for word in words.iter_mut().filter(|word| may_be_prose(**word)) {
            (word.1, least) = (Meaning::Other, Likeness::Mention);
        }
    }
    let cards = count(&words);
    let is_plain = |&&(word, meaning): &&_| meaning == Meaning::Other && !resembles_card(word);
    let plain = words.iter().filter(is_plain).count();
    let is_joker = |word: &str| is_or_resembles(word, "joker") || word.eq_ignore_ascii_case("jk");
    let is_lone_joker = words.len() <= 2 && plain == 0 && words.iter().any(|word| is_joker(word.0));
    match words[..] {
        _ if cards * 2 > words.len() || is_lone_joker => Likeness::Cards,
        _ if plain <= cards && words.len() + numbers.len() > 0 => Likeness::Doubtful,
        [(_, Meaning::Card(Face::JOKER)), ..] => Likeness::Cards,
        [(_, Meaning::Card(_)), ..]
        | [(_, Meaning::Rank(_)), ("of", _), _]
        | [("of", _), _]
        | [_, (_, Meaning::Suit(_))]
        | [_, ("of", _), (_, Meaning::Suit(_))] => Likeness::Doubtful,
        _ if cards > 0 => Likeness::Mention,
        _ => least,
    }
}

/// "DJ" is a card with its suit first, and "Sept" and "Otto" are ranks, but seldom in a title.
fn may_be_prose((word, meaning): (&str, Meaning)) -> bool {
    let is_english = Tongue::English.words().any(|(known, _)| known.eq_ignore_ascii_case(word));
    let is_rare = match meaning {
        Meaning::Card(Face::JOKER) | Meaning::Rank(_) | Meaning::Suit(_) => !is_english,
        _ => meaning.is_card() && word.len() == 2 && Face::parse(word).is_none(),
    };
    is_rare && word.len() > 1 && word.chars().all(char::is_alphabetic)
}

fn resembles_card(word: &str) -> bool {
    let longest = if word.contains(|sign: char| sign.is_ascii_digit()) { 4 } else { 3 };
    let is_plural_rank =
        word.strip_suffix('s').is_some_and(|one| matches!(Meaning::of(one), Meaning::Rank(_)));
    let mut names = Tongue::English.words().dedup_by(|a, b| a.1 == b.1);
    word.chars().nth(longest).is_none()
        || (!is_plural_rank && names.any(|(name, _)| is_or_resembles(word, name)))
}

/// A slip keeps the first letter, so "poker" is no joker.
fn is_or_resembles(word: &str, name: &str) -> bool {
    let (word, name) = (word.to_lowercase(), name.to_lowercase());
    word.starts_with(&name[..1]) && (name == word || closest(&word, [name.as_str()]).is_some())
}

/// The line up to the `#` of its remark. One that opens with `//`, a Markdown fence or a
/// spreadsheet's `sep=` is all remark.
pub(super) fn without_remark(line: Piece) -> Piece {
    if ["//", "```", "sep=", "\"sep="].iter().any(|mark| line.text.trim_start().starts_with(mark)) {
        return line.slice(0..0);
    }
    let hashes = line.text.match_indices('#').zip(line.text.split('#').skip(1));
    line.budgeted(hashes)
        .find(|(_, after)| !is_data_after_hash(line.part(after)))
        .map_or(line, |((start, _), _)| line.slice(0..start))
}

/// `#12 4C` is a numbered card, and `#N/A` is what a spreadsheet left of one.
fn is_data_after_hash(after: Piece) -> bool {
    const SPREADSHEET_ERRORS: [&str; 6] = ["N/A", "REF!", "VALUE!", "NAME?", "NUM!", "DIV/0!"];
    let is_position = after.text.starts_with(|sign: char| sign.is_ascii_digit())
        && tokens(after).next().is_some_and(|(_, word)| word.is_number())
        && likeness(after) >= Likeness::Doubtful;
    is_position || SPREADSHEET_ERRORS.iter().any(|error| after.text.starts_with(error))
}
