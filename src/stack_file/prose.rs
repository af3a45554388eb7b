//! Tells titles and remarks from cards, misprinted ones too.

use super::piece::Piece;
use super::spelling::{Meaning, tokens};
use crate::base::wording::closest;
use crate::cards::{Face, Suit, rank_name};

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

pub(super) fn likeness(text: &str) -> Likeness {
    let tokens = tokens(text);
    let words: Vec<(&str, Meaning)> = (tokens.iter().filter(|token| !token.meaning.is_number()))
        .map(|token| (&text[token.bytes.clone()], token.meaning))
        .collect();
    let cards = words.iter().filter(|(_, meaning)| meaning.is_card()).count();
    let plain = words
        .iter()
        .filter(|(word, meaning)| *meaning == Meaning::Other && !resembles_card(word))
        .count();
    let has_joker = words
        .iter()
        .any(|(word, _)| is_or_resembles(word, ["joker"]) || word.eq_ignore_ascii_case("jk"));
    match words[..] {
        _ if cards * 2 > words.len() || (has_joker && words.len() <= 2 && plain == 0) => {
            Likeness::Cards
        }
        _ if plain <= cards && !tokens.is_empty() => Likeness::Doubtful,
        [(_, Meaning::Card(Face::JOKER)), ..] => Likeness::Cards,
        [(_, Meaning::Card(_)), ..]
        | [(_, Meaning::Rank(_)), ("of", _), _]
        | [("of", _), _]
        | [_, (_, Meaning::Suit(_))]
        | [_, ("of", _), (_, Meaning::Suit(_))] => Likeness::Doubtful,
        _ if cards > 0 => Likeness::Mention,
        _ => Likeness::Prose,
    }
}

fn resembles_card(word: &str) -> bool {
    let longest = if word.contains(|sign: char| sign.is_ascii_digit()) { 4 } else { 3 };
    let is_plural_rank =
        word.strip_suffix('s').is_some_and(|one| matches!(Meaning::of(one), Meaning::Rank(_)));
    let names = (1..=13).filter_map(rank_name).chain(Suit::ALL.map(Suit::title)).chain(["joker"]);
    word.chars().nth(longest).is_none() || (!is_plural_rank && is_or_resembles(word, names))
}

/// A slip keeps the first letter, so "poker" is no joker.
fn is_or_resembles<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> bool {
    let word = word.to_lowercase();
    let names = names
        .into_iter()
        .filter(|name| word.starts_with(name.as_bytes()[0].to_ascii_lowercase() as char));
    names
        .map(str::to_lowercase)
        .any(|name| name == word || closest(&word, [name.as_str()]).is_some())
}

/// The line up to the `#` of its remark. One that opens with `//` or a Markdown fence is all
/// remark.
pub(super) fn without_remark(line: Piece) -> Piece {
    if ["//", "```"].iter().any(|mark| line.text.trim_start().starts_with(mark)) {
        return line.slice(0..0);
    }
    let mut hashes = line.text.match_indices('#').zip(line.text.split('#').skip(1));
    hashes
        .find(|(_, after)| !is_data_after_hash(after))
        .map_or(line, |((start, _), _)| line.slice(0..start))
}

/// `#12 4C` is a numbered card, and `#N/A` is what a spreadsheet left of one.
fn is_data_after_hash(after: &str) -> bool {
    const SPREADSHEET_ERRORS: [&str; 6] = ["N/A", "REF!", "VALUE!", "NAME?", "NUM!", "DIV/0!"];
    let is_position = after.starts_with(|sign: char| sign.is_ascii_digit())
        && tokens(after).first().is_some_and(|token| token.meaning.is_number())
        && likeness(after) >= Likeness::Doubtful;
    is_position || SPREADSHEET_ERRORS.iter().any(|error| after.starts_with(error))
}
