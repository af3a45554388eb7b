//! Cards as running text, numbered or not, under any titles.

use itertools::Itertools;

use super::listing::CardList;
use super::piece::Piece;
use super::prose::{Likeness, likeness, without_remark};
use super::spelling::Meaning::{Card, Number, Other};
use super::spelling::{Token, grouped_number, has_counted_rank, is_counted_card, tokens};
use super::table::Heading;
use super::{numbering, runs, suspects};
use crate::base::limits::CARDS;
use crate::diagnostic::Diagnostic;

pub(super) fn read(whole: Piece<'_>) -> Result<CardList<'_>, Diagnostic> {
    let lines = whole.lines().map(without_remark);
    let mut lines = lines.filter(|line| tokens(*line).next().is_some()).collect_vec();
    let count = lines.iter().take_while(|line| is_title(**line)).count();
    let count = count + usize::from(opens_with_spare_cards(&lines[count..]));
    let mut titles = lines.drain(..count).collect_vec();
    if let [only] = &mut lines[..]
        && let Some((name, cards)) = split_name(*only, &[':'])
    {
        titles.push(name);
        *only = cards;
    }
    let listing = match bare_numbers(&lines) {
        Some(numbers) => CardList::of(numbers.into_iter().take(CARDS + 1)),
        None => cards(whole, &lines, titles.last()),
    }?;
    Ok(CardList { titles, ..listing })
}

fn is_title(line: Piece) -> bool {
    let mut tokens = if bare_numbers(&[line]).is_some() { Vec::new() } else { line_tokens(line) };
    runs::expand(&mut tokens);
    match tokens[..] {
        // The numbering would show no gap if this line were lost.
        [(_, Number(0)), ..] => false,
        // A date.
        [(_, Number(a)), (_, Number(_)), (_, Number(b))] => {
            a.max(b) > 1900 && !line.text.trim().contains([' ', '\t', ',', ';'])
        }
        _ => tokens.iter().any(|word| word.1.is_stray()) && likeness(line) < Likeness::Cards,
    }
}

/// "DJ", "S1" and "Ace to King of Hearts" are cards, but titles above a stack that is whole without
/// them.
fn opens_with_spare_cards(lines: &[Piece]) -> bool {
    let [first, rest @ ..] = lines else { return false };
    let rest = || rest.iter().flat_map(|&line| tokens(line));
    let is_playing = |word: &Token| matches!(word.1, Card(face) if face.suit().is_some());
    let is_odd_one_out = || is_counted_card(*first) && !rest().any(has_counted_rank);
    tokens(*first).all(|(_, word)| !word.is_number())
        && (likeness(*first) < Likeness::Cards || is_odd_one_out())
        && rest().filter(is_playing).count() == suspects::PACK
}

/// `Mnemonica: 4C 2H …`, or `Stack 2: …`, but not `Card 2: …`
pub(super) fn split_name<'a>(line: Piece<'a>, ends: &[char]) -> Option<(Piece<'a>, Piece<'a>)> {
    let (name, cards) = line.text.split_once(ends)?;
    let meanings = tokens(line.part(name)).map(|(_, meaning)| meaning).collect_vec();
    let heading = Heading::of(name.trim_end_matches(|sign: char| !sign.is_alphabetic()));
    let may_count = matches!((&meanings[..], heading), ([Other, ..], None | Some(Heading::Stack)));
    let is_name = meanings.contains(&Other)
        && meanings.iter().all(|word| word.is_stray() || (may_count && word.is_number()));
    is_name.then(|| (line.part(name), line.part(cards)))
}

/// Without the `Card` of `Card 12: 3D`, the `The` of `12. The Three of Diamonds`, and a `(3D)`
/// after that.
fn line_tokens(line: Piece<'_>) -> Vec<Token<'_>> {
    let tokens = tokens(line).collect_vec();
    let is_in_words = |card: &Piece| card.text.matches(char::is_alphabetic).count() > 2;
    let is_spare = |index: usize| match (tokens[..index].last(), &tokens[index..]) {
        (_, [(word, Other), (_, Number(_)), (_, Card(_)), ..]) => Heading::of(word.text).is_some(),
        (Some((_, Number(_))), [(the, _), (_, Card(_)), ..]) => the.text.to_lowercase() == "the",
        (Some((first, Card(face))), [(second, Card(again)), ..]) => {
            face == again && is_in_words(first) != is_in_words(second)
        }
        _ => false,
    };
    line.budgeted(0..tokens.len())
        .filter(|&index| !is_spare(index))
        .map(|index| tokens[index])
        .collect()
}

/// Numbered cards: nothing but numbers, in one line or one column, where none can be a position.
fn bare_numbers<'a>(lines: &[Piece<'a>]) -> Option<Vec<Token<'a>>> {
    let mut numbers = Vec::new();
    for line in lines {
        for word in
            line.budgeted(line.text.split([' ', '\t', ';', '"'])).map(|word| word.trim_matches(','))
        {
            // `100,200` alone in a file is two cards.
            let is_one = lines.len() > 1 || line.text.starts_with('"') || word.contains(",000");
            if let Some(number) = grouped_number(word).filter(|_| is_one) {
                numbers.push((line.part(word), Number(number)));
                continue;
            }
            for word in line.budgeted(word.split(',')).filter(|word| !word.is_empty()) {
                numbers.push((line.part(word), Number(word.parse().ok()?)));
            }
        }
    }
    (lines.len() == 1 || lines.len() == numbers.len()).then_some(numbers)
}

fn cards<'a>(
    whole: Piece,
    lines: &[Piece<'a>],
    heading: Option<&Piece>,
) -> Result<CardList<'a>, Diagnostic> {
    // A card's name may be broken over two lines.
    let is_of = |word: Option<&str>| word.is_some_and(|word| word.eq_ignore_ascii_case("of"));
    let lines = lines.iter().copied().coalesce(|a, b| {
        let (last, first) = (a.text.trim().rsplit(' ').next(), b.text.split_whitespace().next());
        if is_of(last) || is_of(first) { Ok(a.through(b)) } else { Err((a, b)) }
    });
    let lines = lines.map(line_tokens).collect_vec();
    lines.iter().try_for_each(|line| refuse_ellipsis(line))?;
    let width = lines.iter().map(Vec::len).all_equal_value().ok().filter(|_| lines.len() > 1);
    let written: usize = lines.iter().map(Vec::len).sum();
    let mut tokens = whole.budgeted(lines.into_iter().flatten()).collect_vec();
    let doubt = runs::expand(&mut tokens);
    if let Some(&(at, stray)) = tokens.iter().find(|(_, meaning)| meaning.is_stray()) {
        return Err(stray.no_card(at));
    }
    if tokens.iter().any(|(_, meaning)| meaning.is_number()) {
        return numbered(&tokens);
    }
    let mut listing = CardList::of(whole.budgeted(tokens.into_iter()))?;
    listing.warnings.extend(doubt);
    if let Some(width @ 2..) = width.filter(|_| listing.entries.len() == written) {
        listing.warnings.extend(suspects::columns(&listing.entries, width, heading)?);
    }
    Ok(listing)
}

/// `AH..KH` leaves cards out, though dots may lead from a number to its card.
fn refuse_ellipsis(line: &[Token]) -> Result<(), Diagnostic> {
    let between_cards = line.array_windows().filter(|[a, b]| a.1.is_card() && b.1.is_card());
    let mut gaps = between_cards.map(|[a, b]| a.0.part(a.0.gap(b.0)));
    let dots = gaps.find(|gap| gap.text.contains("..") || gap.text.contains('…'));
    let help = "write out every card, or a run as `AH to KH`";
    dots.map_or(Ok(()), |dots| Err(dots.error("the list leaves cards out", "these dots", help)))
}

/// Numbers and cards take turns, whichever comes first: one by one, or a row of each.
fn numbered<'a>(tokens: &[Token<'a>]) -> Result<CardList<'a>, Diagnostic> {
    let mut listing = CardList::of(tokens.iter().copied().filter(|token| token.1.is_card()))?;
    listing.positions.extend(tokens.iter().filter_map(|&(at, word)| Some((word.number()?, at))));
    if listing.positions.len() * 2 <= listing.entries.len() || listing.entries.is_empty() {
        let (number, at) = listing.positions[0];
        return Err(Number(number).no_card(at));
    }
    let mut turns = tokens.chunk_by(|a, b| a.1.is_number() == b.1.is_number());
    while let Some(first) = turns.next() {
        let second = turns.next().unwrap_or_default();
        // The blame lies with the token of the longer turn that is just too far from the other.
        let unpaired = first.len().checked_sub(second.len() + 1).map(|index| &first[index]);
        let Some(&(at, meaning)) = unpaired.or(second.get(first.len())) else { continue };
        return Err(match meaning {
            Number(2..=10) if first.len() > second.len() + 1 => meaning.no_card(at),
            Number(_) => numbering::vacant(at),
            _ => numbering::unnumbered(at),
        });
    }
    Ok(listing)
}
