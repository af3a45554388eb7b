//! Values as people say them, and what people mean by what they type.

use itertools::Itertools;

use crate::base::wording::listed;
use crate::cards::{Face, Suit, rank_name};
use crate::machine::Plain;
use crate::syntax::{TokenKind, tokens};

/// "Seven of Hearts", "the Ace of Spades and the Two of Clubs", "1, 2 and 3".
pub(super) fn spoken(value: &Plain) -> String {
    let entry = |entry: &Plain| match playing_card(entry) {
        Some(card) => format!("the {}", card.name()),
        None => spoken(entry),
    };
    match value {
        Plain::Face(face) => face.name(),
        Plain::List(entries) if entries.is_empty() => "nothing".to_owned(),
        Plain::List(entries) if entries.iter().any(|it| matches!(it, Plain::List(_))) => {
            entries.iter().map(entry).join("; ")
        }
        Plain::List(entries) => listed(entries.iter().map(entry), "and"),
        other => other.to_string(),
    }
}

/// The parts of a string, aloud. A list leaves its first article to the text, if that has one.
pub(super) fn spoken_text(parts: impl Iterator<Item = Plain>) -> String {
    parts.fold(String::new(), |text, part| {
        let words = spoken(&part);
        let has_article = text.ends_with("the ") || text.ends_with("The ");
        let bare = words.strip_prefix("the ").filter(|_| has_article);
        text + bare.unwrap_or(&words)
    })
}

/// As short as a button needs: "7♥", "Yes", "1, 2 and 3".
pub(super) fn label(value: &Plain) -> String {
    match value {
        Plain::Bool(truth) => if *truth { "Yes" } else { "No" }.to_owned(),
        Plain::Face(face) => face.with_symbol(),
        Plain::List(entries) if !entries.is_empty() => listed(entries.iter().map(label), "and"),
        other => spoken(other),
    }
}

/// The playing card that a value is, or names.
pub(super) fn playing_card(value: &Plain) -> Option<Face> {
    match value {
        Plain::Face(face) => Some(*face).filter(|face| face.is_playing()),
        Plain::Text(text) => (0..Face::PLAYING).map(Face::from_code).find(|it| it.name() == **text),
        _ => None,
    }
}

/// A value's text as a book writes it: "A♠, 10♥" for `[AS, 10H]`. Only a flat list loses its
/// brackets.
pub(crate) fn as_in_a_book(value: &str) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (bytes, _) in tokens(value).into_iter().filter(|(_, kind)| *kind == TokenKind::Card) {
        if let Some(face) = Face::parse(&value[bytes.clone()]) {
            text += &value[done..bytes.start];
            text += &face.with_symbol();
            done = bytes.end;
        }
    }
    text += &value[done..];
    let flat = text.split_once('[').and_then(|(before, list)| {
        let entries = list.strip_suffix(']').filter(|it| !it.is_empty() && !it.contains('['))?;
        Some(before.to_owned() + entries)
    });
    flat.unwrap_or(text)
}

/// What is left of a text without its spelling: "the seven of hearts" and "7♥" have the same.
pub(super) fn gist(text: &str) -> Vec<String> {
    const FILLERS: [&str; 7] = ["the", "of", "and", "card", "cards", "pile", "column"];
    let text = text.to_lowercase();
    let words = text.split(|sign: char| sign.is_whitespace() || ",;.[]\"“”".contains(sign));
    let mut words = words.filter(|it| !it.is_empty() && !FILLERS.contains(it)).peekable();
    let mut gist = Vec::new();
    while let Some(word) = words.next() {
        let is_named = |&value: &i64| rank_name(value).is_some_and(|it| it.to_lowercase() == word);
        let named = (1..=13).find(is_named);
        let card = (named.or(Face::parse_rank(word)).zip(words.peek().and_then(|it| suit(it))))
            .and_then(|(value, suit)| Face::playing(value, suit))
            .inspect(|_| _ = words.next());
        gist.push(match (card.or(Face::parse(word)), named, suit(word), word) {
            (Some(card), ..) => card.to_string(),
            (_, Some(value), ..) => value.to_string(),
            (_, _, Some(suit), _) => suit.to_string(),
            (.., "true") => "yes".to_owned(),
            (.., "false") => "no".to_owned(),
            _ => word.to_owned(),
        });
    }
    gist
}

fn suit(word: &str) -> Option<Suit> {
    let names = |suit: &Suit| suit.to_string().trim_end_matches('s') == word.trim_end_matches('s');
    Suit::ALL.into_iter().find(|suit| names(suit) || word == suit.symbol().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_cards_is_said_with_one_article_each() {
        let cards = ["AS", "2H", "3C"].map(|card| Plain::Face(Face::parse(card).unwrap()));
        for lead in ["I see ", "I see the "] {
            let parts = [Plain::Text(lead.to_owned().into()), Plain::List(cards.clone().into())];
            assert_eq!(
                spoken_text(parts.into_iter()),
                "I see the Ace of Spades, the Two of Hearts and the Three of Clubs"
            );
        }
    }

    #[test]
    fn an_answer_may_be_spelled_in_many_ways() {
        for text in ["7h", "7♥", "The Seven of Hearts.", "7 of hearts", "seven ♥"] {
            assert_eq!(gist(text), ["7H"], "{text}");
        }
        assert_eq!(gist("Pile two"), gist("2"));
        assert_eq!(gist("[true, clubs]"), gist("Yes and club"));
        assert_ne!(gist("1 2"), gist("12"));
    }
}
