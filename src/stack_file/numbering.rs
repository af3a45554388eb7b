//! Where cards are numbered, the numbers give the order.

use super::entry::{ListedCard, Position};
use super::piece::Piece;
use crate::diagnostic::Diagnostic;

/// Sorts the entries by their positions, which must count up from 1 or from 0.
pub(super) fn in_order<'a>(
    entries: Vec<ListedCard<'a>>,
    positions: &[Position],
) -> Result<Vec<ListedCard<'a>>, Diagnostic> {
    if positions.is_empty() {
        return Ok(entries);
    }
    let mut numbered: Vec<_> = positions.iter().zip(entries).collect();
    numbered.sort_by_key(|(position, _)| position.number);
    let first = i64::from(numbered[0].0.number != 0);
    let gap =
        (first..).zip(&numbered).find(|(expected, (position, _))| position.number > *expected);
    if let Some([(earlier, _), (later, _)]) =
        numbered.array_windows().find(|[a, b]| a.0.number == b.0.number)
    {
        let error =
            later.at.error(format!("position {} is given twice", later.number), "again here");
        return Err(error.label(earlier.at.span(), "first here").help(HELP));
    }
    match (numbered[0].0, gap) {
        (lowest, _) if lowest.number < 0 => Err(no_position(lowest.at)),
        (_, Some((missing, (next, _)))) => {
            let label = format!("the numbering skips to {}", next.number);
            Err(next.at.error(format!("no card has position {missing}"), &label).help(HELP))
        }
        _ => Ok(numbered.into_iter().map(|(_, entry)| entry).collect()),
    }
}

const HELP: &str = "number the cards 1, 2, 3 and so on from the top, with one stack in the file";

pub(super) fn no_position(at: Piece) -> Diagnostic {
    at.error(format!("{} is not a position", at.quoted()), "a card's number belongs here")
        .help(HELP)
}

pub(super) fn unnumbered(card: Piece) -> Diagnostic {
    card.error(
        format!("{} has no position, though other cards do", card.quoted()),
        "no number for this",
    )
    .help(HELP)
}

pub(super) fn vacant(position: Piece) -> Diagnostic {
    let error =
        position.error(format!("position {} has no card", position.quoted()), "no card for this");
    error.help("fill in the card, with its rank and its suit, or take the number out")
}
