//! StackView's `.svf`: a number, then a card. The numbers are the cards' homes in a stack, and give
//! no order.

use itertools::Itertools;

use super::listing::CardList;
use super::numbering;
use super::piece::Piece;
use super::prose::without_remark;
use super::spelling::Meaning;
use crate::diagnostic::Diagnostic;

const SIGNATURE: &str = "BackDesign=";

/// Whether the file ends as StackView's do, whatever it is called.
pub(super) fn is_signed(whole: Piece) -> bool {
    whole.text.trim_end().lines().next_back().is_some_and(|line| line.starts_with(SIGNATURE))
}

pub(super) fn read(whole: Piece<'_>) -> Result<CardList<'_>, Diagnostic> {
    let lines = whole.lines().map(|line| without_remark(line).trim());
    let lines = lines.filter(|line| !line.text.is_empty() && !line.text.starts_with(SIGNATURE));
    let lines = lines.map(|line| (line, Meaning::of(line.text))).collect_vec();
    let card = |pair: &[_]| match *pair {
        [(_, Meaning::Number(_)), card] => Ok(card),
        [(number, Meaning::Number(_))] => Err(numbering::vacant(number)),
        _ => Err(out_of_turn(pair[0].0)),
    };
    CardList::of(lines.chunks(2).map(card).collect::<Result<Vec<_>, _>>()?)
}

fn out_of_turn(line: Piece) -> Diagnostic {
    let help = "a StackView file has pairs of lines: a number, then a card";
    line.error(format!("{} is not a number", line.quoted()), "a number belongs here", help)
}
