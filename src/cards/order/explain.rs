//! A deck's order told in a few lines, however many cards it has.

use itertools::Itertools;

use super::pattern::{Shape, patterns, recognise};
use super::permutation::{common_period, cycles, destinations, relative};
use crate::base::wording::counted;
use crate::cards::{CardView, PileView, named_stacks};

/// Describes the order of `deck`, against the `laid` cards of the last `deck` statement.
pub(crate) fn explain(deck: &PileView, laid: usize) -> Vec<String> {
    let cards = &deck.cards;
    if cards.is_empty() {
        return vec!["The deck is empty, so it has no order to explain.".to_owned()];
    }
    let homes = cards.iter().map(|card| card.home).collect_vec();
    let order = relative(&homes, &homes.iter().copied().sorted().collect_vec()).unwrap_or_default();
    let mut lines = vec![heading(cards, laid)];
    lines.extend(names(&order));
    lines.extend(stack(cards));
    if !order.is_sorted() {
        lines.extend(
            destinations(&order).into_iter().flat_map(|destinations| facts(cards, &destinations)),
        );
    }
    lines
}

fn heading(cards: &[CardView], laid: usize) -> String {
    let sides = match cards.iter().filter(|card| card.face_up).count() {
        0 => String::new(),
        face_up => format!(" ({face_up} face up)"),
    };
    match cards.len() {
        size if size == laid => format!("The deck holds {}{sides}.", counted(size, "card")),
        size => format!(
            "The deck holds {size} of the {laid} cards laid{sides}; places count only these."
        ),
    }
}

fn names(order: &[usize]) -> Vec<String> {
    let patterns = patterns(order);
    let Some(plainest) = patterns.first() else {
        return vec![
            "The order is no cut, reversal, multiplication or run of like faros.".to_owned(),
        ];
    };
    if plainest.shape == Shape::Cut(0) {
        return vec![
            "The order is unchanged: every card is fixed, and the period is 1.".to_owned(),
        ];
    }
    let effects = patterns.iter().map(|pattern| pattern.what_it_did()).join(", and so ");
    vec![format!("The moves so far {effects}."), format!("The way back: {}.", plainest.way_back())]
}

/// Names the stack that the faces show, whatever the deck started as.
fn stack(cards: &[CardView]) -> Option<String> {
    let faces = cards.iter().map(|card| card.face).collect_vec();
    let top = faces.first()?.with_symbol();
    named_stacks().find_map(|(name, stack)| {
        let pattern = recognise(&relative(&faces, stack)?)?;
        let how = match pattern.shape {
            Shape::Cut(0) => return Some(format!("The cards lie in the stack `{name}`.")),
            Shape::Cut(_) => format!("cut at the {top}"),
            Shape::Reversed { cut: 0 } => "reversed".to_owned(),
            Shape::Reversed { .. } => format!("reversed and cut at the {top}"),
            Shape::Multiplied { .. } | Shape::Faros { .. } => return None,
        };
        Some(format!(
            "The cards lie in the stack `{name}`, {how}; `{}` sets it straight.",
            pattern.undoing_moves()
        ))
    })
}

fn facts(cards: &[CardView], destinations: &[usize]) -> Vec<String> {
    let (fixed, moving): (Vec<_>, Vec<_>) =
        cycles(destinations).into_iter().partition(|cycle| cycle.len() == 1);
    let swaps: usize = moving.iter().map(|cycle| cycle.len() - 1).sum();
    let parity = if swaps.is_multiple_of(2) { "even" } else { "odd" };
    let rising = 1 + destinations.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let mut lines = vec![
        format!("Period: {}", period(&moving)),
        format!("Parity: {parity} ({})", counted(swaps, "swap")),
        format!("Rising sequences: {rising}"),
        format!("Fixed cards: {}", fixed_cards(cards, &fixed.concat())),
    ];
    lines.extend(cycle_lines(&moving));
    lines
}

fn period(cycles: &[Vec<usize>]) -> String {
    const LONGEST: usize = 30;
    match common_period(cycles).to_string() {
        digits if digits.len() > LONGEST => format!("a number of {} digits", digits.len()),
        period => format!(
            "{period} (the same rearrangement, made {period} times in all, restores the order)"
        ),
    }
}

fn fixed_cards(cards: &[CardView], places: &[usize]) -> String {
    if places.is_empty() {
        return "none".to_owned();
    }
    let named = places
        .iter()
        .map(|&place| format!("the {} at {place}", cards[place - 1].face.with_symbol()));
    format!("{} ({})", places.len(), first_few(named, 6, ", "))
}

fn cycle_lines(cycles: &[Vec<usize>]) -> Vec<String> {
    const SHOWN: usize = 8;
    let lengths = cycles.iter().map(Vec::len).counts().into_iter().sorted().rev();
    let lengths = lengths.map(|(length, count)| format!("{count} of length {length}"));
    let mut lines = vec![format!(
        "Cycles: {}; each card went to the next place listed",
        first_few(lengths, 5, ", ")
    )];
    lines.extend(
        cycles.iter().take(SHOWN).map(|cycle| format!("  ({})", first_few(cycle.iter(), 20, " "))),
    );
    if cycles.len() > SHOWN {
        lines.push(format!("  and {} more", cycles.len() - SHOWN));
    }
    lines
}

fn first_few(
    items: impl ExactSizeIterator<Item: ToString>,
    most: usize,
    separator: &str,
) -> String {
    let rest = (items.len() > most).then(|| "…".to_owned());
    items.take(most).map(|item| item.to_string()).chain(rest).join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::{Face, named_stack};

    fn explained(homes: impl IntoIterator<Item = usize>, laid: &[Face]) -> String {
        let cards = homes
            .into_iter()
            .map(|home| CardView { back: None, face: laid[home - 1], face_up: false, home })
            .collect();
        explain(&PileView { name: "deck".to_owned(), number: None, cards, width: None }, laid.len())
            .join("\n")
    }

    fn mnemonica() -> &'static [Face] {
        named_stack("mnemonica").unwrap()
    }

    #[test]
    fn an_out_faro_is_told_in_full() {
        insta::assert_snapshot!(explained((1..=26).interleave(27..=52), mnemonica()), @"
        The deck holds 52 cards.
        The moves so far did the work of 1 out-faro.
        The way back: 8 out-faros bring 52 cards back round, so `repeat 7 { faro out }` restores it.
        Period: 8 (the same rearrangement, made 8 times in all, restores the order)
        Parity: odd (43 swaps)
        Rising sequences: 2
        Fixed cards: 2 (the 4♣ at 1, the 9♦ at 52)
        Cycles: 6 of length 8, 1 of length 2; each card went to the next place listed
          (2 3 5 9 17 33 14 27)
          (4 7 13 25 49 46 40 28)
          (6 11 21 41 30 8 15 29)
          (10 19 37 22 43 34 16 31)
          (12 23 45 38 24 47 42 32)
          (18 35)
          (20 39 26 51 50 48 44 36)
        ");
    }

    #[test]
    fn a_cut_stack_is_named() {
        let text = explained((7..=52).chain(1..=6), mnemonica());
        assert!(text.contains("`mnemonica`, cut at the A♠; `cut 46` sets it straight"), "{text}");
    }

    #[test]
    fn some_of_the_cards_are_compared_among_themselves() {
        let text = explained([40, 17, 3], mnemonica());
        assert!(
            text.contains("3 of the 52 cards laid") && text.contains("`reverse` restores it"),
            "{text}"
        );
        assert_eq!(explained([], mnemonica()), "The deck is empty, so it has no order to explain.");
    }

    #[test]
    fn a_huge_deck_is_told_briefly() {
        let laid = vec![Face::JOKER; 20_100];
        let cycle = |length: usize| {
            (1..=length).map(move |place| length * (length - 1) / 2 + place % length + 1)
        };
        let text = explained((1..=200).flat_map(cycle), &laid);
        assert!(text.len() < 1000 && text.contains("Period: a number of 90 digits"), "{text}");
    }
}
