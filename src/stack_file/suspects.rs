//! Stacks that read well enough, but are probably not what their owner meant.

use itertools::Itertools;

use super::entry::ListedCard;
use super::piece::Piece;
use crate::base::wording::{counted, listed};
use crate::cards::{Face, named_stacks};
use crate::diagnostic::{Code, Diagnostic};

pub(super) const PACK: usize = 52;
/// More faults than this are a design, not slips.
const SLIPS: usize = 6;

pub(super) fn misprints(entries: &[ListedCard]) -> impl Iterator<Item = Diagnostic> {
    doubled(entries).into_iter().chain(nearly_named(entries))
}

fn doubled(entries: &[ListedCard]) -> Option<Diagnostic> {
    let playing = entries.iter().filter(|entry| entry.face.suit().is_some()).collect_vec();
    if entries.len() != PACK && playing.len() != PACK {
        return None;
    }
    let faces = playing.iter().map(|entry| entry.face).collect_vec();
    let repeated = faces.iter().copied().duplicates().collect_vec();
    let missing =
        (1..Face::PLAYING).map(Face::from_code).filter(|face| !faces.contains(face)).collect_vec();
    let verb = if repeated.len() == 1 { "appears" } else { "appear" };
    let message = format!(
        "{} {verb} more than once, and the pack lacks {}",
        names(&repeated),
        names(&missing)
    );
    let copies = playing.iter().filter(|entry| repeated.contains(&entry.face)).take(SLIPS);
    let warning =
        Diagnostic::warning(Code::SuspectStack, message).help("check the file for a misprint");
    (!repeated.is_empty())
        .then(|| copies.fold(warning, |warning, copy| warning.label(copy.at.span(), "repeated")))
}

fn names(faces: &[Face]) -> String {
    let others = (faces.len() > SLIPS).then(|| counted(faces.len() - SLIPS, "other"));
    listed(faces.iter().take(SLIPS).map(|face| format!("the {}", face.name())).chain(others), "and")
}

fn nearly_named(entries: &[ListedCard]) -> Option<Diagnostic> {
    named_stacks().filter(|(_, stack)| stack.len() == entries.len()).find_map(|(name, stack)| {
        let slips =
            (0..stack.len()).filter(|&index| entries[index].face != stack[index]).collect_vec();
        if !(1..=SLIPS).contains(&slips.len()) {
            return None;
        }
        let noun = if slips.len() == 1 { "place" } else { "places" };
        let places = listed(slips.iter().map(|index| index + 1), "and");
        let warning = Diagnostic::warning(
            Code::SuspectStack,
            format!("this is `{name}` except at {noun} {places}"),
        )
        .help(format!("check the file for a misprint, or use `deck {name}`"));
        Some(slips.iter().fold(warning, |warning, &index| {
            let label = format!("`{name}` has the {} at {}", stack[index].name(), index + 1);
            warning.label(entries[index].at.span(), label)
        }))
    })
}

/// Whole packs with more than a line break between them, as stacks in a notebook have.
pub(super) fn several_stacks(entries: &[ListedCard], whole: Piece) -> Option<Diagnostic> {
    let (packs, []) = entries.as_chunks::<PACK>() else { return None };
    let is_whole =
        |pack: &[ListedCard]| pack.iter().map(|entry| entry.face).unique().count() >= PACK - SLIPS;
    let [first, second, ..] = packs else { return None };
    let between =
        whole.text.get(first[PACK - 1].at.span().bytes().end..second[0].at.span().bytes().start)?;
    (is_whole(first) && is_whole(second) && between.matches('\n').count() > 1).then(|| {
        let warning = second[0].at.warning(
            format!("{} packs were read as one deck", packs.len()),
            "the second begins here",
        );
        warning.help("keep one stack in a file, or close the gap if they are one")
    })
}

/// A title that says the list starts from the other end.
pub(super) fn upside_down(title: Piece) -> Option<Diagnostic> {
    let text = title.text.to_lowercase().replace('-', " ");
    let phrases =
        ["bottom to top", "bottom up", "bottom first", "bottom card first", "from the bottom"];
    let of_the_face = ["face to back", "face first", "face card first", "from the face"];
    let is_a_label = text.trim_matches(|sign: char| !sign.is_alphabetic()) == "bottom";
    let says_so = phrases.iter().chain(&of_the_face).any(|phrase| text.contains(phrase));
    (is_a_label || says_so).then(|| {
        let warning = title
            .warning("the file's first card is laid on top, whatever its title says", "this title");
        warning.help(
            "follow `deck from` with `reverse`, and take these words out or put `#` before them",
        )
    })
}

/// Unnumbered cards are read along the lines. This finds the signs that `width` columns were meant
/// instead.
pub(super) fn columns(
    entries: &[ListedCard],
    width: usize,
    heading: Option<&Piece>,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let column = |index: usize| entries[index..].iter().step_by(width).map(|entry| entry.face);
    let are_packs = entries.len() == width * PACK
        && (0..width).all(|index| column(index).unique().count() >= PACK - SLIPS);
    let names = |line: &Piece| {
        line.text
            .split('\t')
            .flat_map(|part| part.split("  "))
            .filter(|name| !name.trim().is_empty())
            .count()
    };
    if are_packs || heading.is_some_and(|line| names(line) == width) {
        return Err(side_by_side(entries[0].at, entries[1].at));
    }
    let named =
        named_stacks().find(|(_, stack)| (0..width).flat_map(column).eq(stack.iter().copied()));
    Ok(named.map(|(name, _)| {
        let message =
            format!("the cards were read along the lines, but down the columns they are `{name}`");
        entries[1]
            .at
            .warning(message, "read as the second card")
            .help("number the cards, or list them in one column")
    }))
}

pub(super) fn side_by_side(first: Piece, second: Piece) -> Diagnostic {
    let error = second.error("the file has columns of cards side by side", "or this?");
    let error = error.label(first.span(), "is this the stack?");
    error.help(
        "list one stack in one column, or number its cards; in a CSV file, head its column `Card`",
    )
}
