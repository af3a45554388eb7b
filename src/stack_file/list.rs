//! Cards as running text, numbered or not, under any titles.

use itertools::Itertools;

use super::entry::{ListedCard, Position};
use super::listing::CardList;
use super::piece::Piece;
use super::prose::{Likeness, likeness, without_remark};
use super::spelling::{Meaning, Token, tokens};
use super::table::Heading;
use super::{numbering, suspects};
use crate::diagnostic::Diagnostic;

type Item<'a> = (Piece<'a>, Meaning);

pub(super) fn read(whole: Piece<'_>) -> Result<CardList<'_>, Diagnostic> {
    let mut lines = whole
        .lines()
        .map(without_remark)
        .filter(|line| !tokens(line.text).is_empty())
        .collect_vec();
    let mut titles =
        lines.drain(..lines.iter().take_while(|line| is_title(**line)).count()).collect_vec();
    if let [only] = &mut lines[..]
        && let Some((name, cards)) = split_name(*only)
    {
        titles.push(name);
        *only = cards;
    }
    let listing = match bare_numbers(&lines) {
        Some(numbers) => CardList::of(numbers)?,
        None => cards(&lines, titles.last())?,
    };
    Ok(CardList { titles, ..listing })
}

fn is_title(line: Piece) -> bool {
    let meanings = line_tokens(line).into_iter().map(|token| token.meaning).collect_vec();
    match meanings[..] {
        // The numbering would show no gap if this line were lost.
        [Meaning::Number(0), ..] => false,
        [Meaning::Number(a), Meaning::Number(_), Meaning::Number(b)] => is_date(line, a.max(b)),
        _ => meanings.iter().any(|word| word.is_stray()) && likeness(line.text) < Likeness::Cards,
    }
}

fn is_date(line: Piece, year: i64) -> bool {
    year > 1900 && !line.text.trim().contains([' ', '\t', ',', ';'])
}

/// `Mnemonica: 4C 2H …`
fn split_name(line: Piece<'_>) -> Option<(Piece<'_>, Piece<'_>)> {
    let (name, cards) = line.text.split_once(':')?;
    let meanings = tokens(name).into_iter().map(|token| token.meaning).collect_vec();
    let is_name = meanings.contains(&Meaning::Other)
        && !meanings.iter().any(|word| word.is_card() || word.is_number());
    is_name.then(|| (line.part(name), line.part(cards)))
}

/// Without the `Card` of `Card 12: 3D`, the `The` of `12. The Three of Diamonds`, and a `(3D)`
/// after that.
fn line_tokens(line: Piece) -> Vec<Token> {
    let tokens = tokens(line.text);
    let text = |token: &Token| &line.text[token.bytes.clone()];
    let is_in_words =
        |card: &Token| text(card).chars().filter(char::is_ascii_alphabetic).count() > 2;
    let is_spare = |index: usize| match (tokens[..index].last(), &tokens[index..]) {
        (_, [word, number, card, ..])
            if number.meaning.is_number()
                && card.meaning.is_card()
                && word.meaning == Meaning::Other =>
        {
            Heading::of(text(word)).is_some()
        }
        (Some(number), [word, card, ..])
            if number.meaning.is_number() && card.meaning.is_card() =>
        {
            text(word).eq_ignore_ascii_case("the")
        }
        (Some(card), [again, ..]) => {
            card.meaning.is_card()
                && card.meaning == again.meaning
                && is_in_words(card) != is_in_words(again)
        }
        _ => false,
    };
    (0..tokens.len()).filter(|&index| !is_spare(index)).map(|index| tokens[index].clone()).collect()
}

/// Numbered cards: nothing but numbers, in one line or one column, where none can be a position.
fn bare_numbers<'a>(lines: &[Piece<'a>]) -> Option<Vec<Item<'a>>> {
    let words = lines.iter().flat_map(|line| {
        line.text
            .split([' ', '\t', ',', ';'])
            .filter(|word| !word.is_empty())
            .map(|word| line.part(word))
    });
    let numbers = words.map(|word| Some((word, Meaning::Number(word.text.parse().ok()?))));
    numbers
        .collect::<Option<Vec<_>>>()
        .filter(|numbers| lines.len() == 1 || lines.len() == numbers.len())
}

fn cards<'a>(lines: &[Piece<'a>], heading: Option<&Piece>) -> Result<CardList<'a>, Diagnostic> {
    let mut items = Vec::new();
    let mut widths = Vec::new();
    for &line in lines {
        let tokens = line_tokens(line);
        refuse_ellipsis(line, &tokens)?;
        widths.push(tokens.len());
        tokens
            .into_iter()
            .for_each(|token| add(&mut items, (line.slice(token.bytes), token.meaning)));
    }
    if let Some(&(at, stray)) = items.iter().find(|(_, meaning)| meaning.is_stray()) {
        return Err(stray.no_card(at));
    }
    if items.iter().any(|(_, meaning)| meaning.is_number()) {
        return numbered(&items);
    }
    let mut listing = CardList::of(items)?;
    if lines.len() > 1
        && let Ok(width @ 2..) = widths.into_iter().all_equal_value()
    {
        listing.warnings.extend(suspects::columns(&listing.entries, width, heading)?);
    }
    Ok(listing)
}

/// Joins a card's name that is broken over two lines.
fn add<'a>(items: &mut Vec<Item<'a>>, item: Item<'a>) {
    if let ([.., (at, rank), (of, _)], Meaning::Suit(suit)) = (&items[..], item.1)
        && of.text.eq_ignore_ascii_case("of")
        && let Some(face) = rank.of_suit(suit)
    {
        let card = (*at, Meaning::Card(face));
        items.truncate(items.len() - 2);
        items.push(card);
    } else {
        items.push(item);
    }
}

/// `AH..KH` leaves cards out, though dots may lead from a number to its card.
fn refuse_ellipsis(line: Piece, tokens: &[Token]) -> Result<(), Diagnostic> {
    let between_cards =
        tokens.array_windows().filter(|[a, b]| a.meaning.is_card() && b.meaning.is_card());
    let mut gaps = between_cards.map(|[a, b]| line.slice(a.bytes.end..b.bytes.start));
    gaps.find(|gap| gap.text.contains("..")).map_or(Ok(()), |dots| {
        Err(dots
            .error("the list leaves cards out", "dots between two cards")
            .help("write out every card"))
    })
}

/// Numbers and cards take turns, whichever comes first: one by one, or a row of each.
fn numbered<'a>(items: &[Item<'a>]) -> Result<CardList<'a>, Diagnostic> {
    let mut listing = CardList::default();
    for &(at, meaning) in items {
        match meaning {
            Meaning::Number(number) => listing.positions.push(Position { number, at }),
            _ => listing.entries.push(ListedCard { face: meaning.face(at)?, at }),
        }
    }
    if listing.positions.len() * 2 <= listing.entries.len() || listing.entries.is_empty() {
        let Position { number, at } = listing.positions[0];
        return Err(Meaning::Number(number).no_card(at));
    }
    let mut runs = items.chunk_by(|a, b| a.1.is_number() == b.1.is_number());
    while let Some(first) = runs.next() {
        let second = runs.next().unwrap_or_default();
        if first.len() != second.len() {
            return Err(unpaired(first, second));
        }
    }
    Ok(listing)
}

/// Blames the item of the longer run that lies just too far from the other run.
fn unpaired(first: &[Item], second: &[Item]) -> Diagnostic {
    let (at, meaning) = match first.len().checked_sub(second.len() + 1) {
        Some(index) => first[index],
        None => second[first.len()],
    };
    match meaning {
        Meaning::Number(2..=10) if first.len() > second.len() + 1 => meaning.no_card(at),
        Meaning::Number(_) => numbering::vacant(at),
        _ => numbering::unnumbered(at),
    }
}
