//! Where cards are numbered, the numbers give the order.

use itertools::Itertools;

use super::piece::{ListedCard, Piece};
use crate::diagnostic::Diagnostic;

pub(super) type Position<'a> = (i64, Piece<'a>);

const HELP: &str = "number the cards 1, 2, 3 and so on from the top, with one stack in the file";

/// Sorts the entries by their positions, which must count up from 1 or from 0.
pub(super) fn in_order<'a>(
    entries: Vec<ListedCard<'a>>,
    positions: &[Position],
) -> Result<Vec<ListedCard<'a>>, Diagnostic> {
    // Where every position ends so, the comma is a decimal one.
    let scale = if positions.iter().all(|(_, at)| at.text.contains(",000")) { 1000 } else { 1 };
    let numbered = positions.iter().zip(&entries).map(|(at, &card)| (at.0 / scale, at.1, card));
    let numbered = numbered.sorted_by_key(|(number, ..)| *number).collect_vec();
    let Some(&(lowest, at, _)) = numbered.first() else { return Ok(entries) };
    let repeat = numbered.array_windows().find(|[a, b]| a.0 == b.0);
    if let Some([(_, earlier, _), (number, later, _)]) = repeat {
        let error = later.error(format!("position {number} is given twice"), "again here", HELP);
        return Err(error.label(earlier.span(), "first here"));
    }
    match (i64::from(lowest != 0)..).zip(&numbered).find(|(expected, found)| found.0 > *expected) {
        _ if lowest < 0 => Err(no_position(at)),
        Some((missing, (next, at, _))) => {
            let label = format!("the numbering skips to {next}");
            Err(at.error(format!("no card has position {missing}"), &label, HELP))
        }
        None => Ok(numbered.into_iter().map(|(.., entry)| entry).collect()),
    }
}

pub(super) fn no_position(at: Piece) -> Diagnostic {
    at.error(format!("{} is not a position", at.quoted()), "a card's number belongs here", HELP)
}

pub(super) fn unnumbered(card: Piece) -> Diagnostic {
    let message = format!("{} has no position, though other cards do", card.quoted());
    card.error(message, "no number for this", HELP)
}

pub(super) fn vacant(position: Piece) -> Diagnostic {
    let help = "fill in the card, with its rank and its suit, or take the number out";
    position.error(format!("position {} has no card", position.quoted()), "no card for this", help)
}
