//! Runs in one suit: `AH-KH`, `2-5S`, "Ace to Four of Hearts".
//!
//! A dash also parts cards, and leads from a position to its card. So a list has runs only if all
//! that its dashes join are runs, and it has no other numbers.

use itertools::Itertools;

use super::signs::DASHES;
use super::spelling::{Meaning, Token, has_counted_rank};
use crate::base::limits::CARDS;
use crate::cards::Face;
use crate::diagnostic::Diagnostic;

/// Writes the runs out, and warns where the list could have meant something else.
pub(super) fn expand(tokens: &mut Vec<Token>) -> Option<Diagnostic> {
    let is_joined = |a: &Token, b: &Token| {
        let gap = a.0.gap(b.0).trim_matches([' ', '\t', '\u{a0}']);
        is_to(a) || is_to(b) || (gap.contains(DASHES) && gap.trim_matches(DASHES).is_empty())
    };
    let groups = tokens.first()?.0.budgeted(tokens.chunk_by(is_joined));
    let groups = groups.map(|group| (group, run(group))).collect_vec();
    let singles = groups.iter().filter(|(_, run)| run.is_none()).map(|(group, _)| *group);
    let misfits = singles.filter(|group| group.len() > 1 || group[0].1.is_number()).collect_vec();
    let runs = groups.iter().filter_map(|(group, run)| Some((*group, run.as_ref()?))).collect_vec();
    let text = |group: &[Token<'_>]| group[0].0.through(group[group.len() - 1].0).quoted();
    if let Some(misfit) = misfits.first() {
        let message = format!("{} is no run, so no dash was read as one", text(misfit));
        let help = "give both ends of a run one suit, or part the cards with commas";
        let is_slip = misfits.len() < runs.len() && tokens.iter().all(|token| token.1.is_card());
        return is_slip.then(|| misfit[0].0.warning(message, "read as single cards", help));
    }
    let may_be_numbered = runs.len() > 1 && groups.iter().all(|group| group.0[0].1.is_number());
    let is_doubtful = |(group, faces): &&(&[Token], &Vec<Face>)| {
        let may_be_ace_high = faces[faces.len() - 1].value() == 1 && faces.len() < 13;
        may_be_ace_high || may_be_numbered || matches!(group, [(_, Meaning::Card(_)), _])
    };
    let warning = runs.iter().find(is_doubtful).map(|(group, faces)| {
        let message = format!("{} was read as a run of {} cards", text(group), faces.len());
        let help = "write `AH to KH` for a run, with the ace low, and `AH, KH` for two cards";
        group[0].0.warning(message, "the run begins here", help)
    });
    let cards = groups.iter().flat_map(|(group, run)| match run {
        Some(faces) => faces.iter().map(|&face| (group[0].0, Meaning::Card(face))).collect(),
        None => group.to_vec(),
    });
    *tokens = cards.take(CARDS + 1).collect();
    warning
}

fn is_to((word, _): &Token) -> bool {
    ["to", "through", "thru"].iter().any(|to| word.text.eq_ignore_ascii_case(to))
}

fn run(group: &[Token]) -> Option<Vec<Face>> {
    let ends = match group {
        [from, to] => [from.1, to.1],
        [from, word, to] if is_to(word) => [from.1, to.1],
        _ => return None,
    };
    let ([Meaning::Card(card), _] | [_, Meaning::Card(card)]) = ends else { return None };
    let suit = card.suit()?;
    let [from, to] = ends.map(|end| match end {
        Meaning::Card(face) if face.suit() == Some(suit) => Some(face.value()),
        Meaning::Rank(value) | Meaning::Number(value @ 2..=10) => Some(value),
        Meaning::Number(value @ 1..=13) if group.iter().copied().any(has_counted_rank) => {
            Some(value)
        }
        _ => None,
    });
    let (from, length) = (from?, to? - from?);
    let values = (0..=length.abs()).map(|step| from + step * length.signum());
    (length != 0).then(|| values.filter_map(|value| Face::playing(value, suit)).collect())
}
