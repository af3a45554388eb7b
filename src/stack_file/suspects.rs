//! Stacks that read well enough, but are probably not what their owner meant.

use itertools::Itertools;

use super::piece::{ListedCard, Piece};
use crate::base::wording::{counted, listed};
use crate::cards::{Face, named_stacks};
use crate::diagnostic::{Code, Diagnostic};

pub(super) const PACK: usize = 52;
/// More faults than this are a design, not slips.
const SLIPS: usize = 6;

pub(super) fn misprints(entries: &[ListedCard]) -> impl Iterator<Item = Diagnostic> {
    doubled(entries).into_iter().chain(nearly_named(entries)).chain(suits_and_ranks(entries))
}

/// A pack written as two numbers a card, by turns or in halves. Nothing says which suit is which.
fn suits_and_ranks(entries: &[ListedCard]) -> Option<Diagnostic> {
    let is_numbers = entries.len() == 2 * PACK && entries[0].face.is_numbered();
    let faces = is_numbers.then(|| entries.iter().map(|entry| entry.face).collect_vec())?;
    let by_halves = faces[..PACK].iter().interleave(&faces[PACK..]).copied().collect();
    let is_pack = |faces: Vec<Face>| {
        let kinds = |first| faces[first..].iter().step_by(2).unique().count();
        matches!((kinds(0), kinds(1)), (4, 13) | (13, 4))
    };
    let message = "these 104 numbers look like suits and ranks, but were laid as numbered cards";
    let help = "write each card as `4C`, or head two columns `Suit` and `Rank` and name the suits";
    (is_pack(faces) || is_pack(by_halves))
        .then(|| entries[0].at.warning(message, "from here", help))
}

fn doubled(entries: &[ListedCard]) -> Option<Diagnostic> {
    let playing = entries.iter().filter(|entry| entry.face.suit().is_some()).collect_vec();
    if entries.len() != PACK && playing.len() != PACK {
        return None;
    }
    let faces = playing.iter().map(|entry| entry.face).collect_vec();
    let repeated = faces.iter().copied().duplicates().collect_vec();
    let missing = (1..Face::PLAYING).map(Face::from_code).filter(|face| !faces.contains(face));
    let verb = if repeated.len() == 1 { "appears" } else { "appear" };
    let (twice, missing) = (names(&repeated), names(&missing.collect_vec()));
    let message = format!("{twice} {verb} more than once, and the pack lacks {missing}");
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
        let slips = entries.iter().zip(stack).positions(|(a, b)| a.face != *b).collect_vec();
        if !(1..=SLIPS).contains(&slips.len()) {
            return None;
        }
        let noun = if slips.len() == 1 { "place" } else { "places" };
        let places = listed(slips.iter().map(|index| index + 1), "and");
        let message = format!("this is `{name}` except at {noun} {places}");
        let help = format!("check the file for a misprint, or use `deck {name}`");
        let warning = Diagnostic::warning(Code::SuspectStack, message).help(help);
        Some(slips.iter().fold(warning, |warning, &index| {
            let label = format!("`{name}` has the {} at {}", stack[index].name(), index + 1);
            warning.label(entries[index].at.span(), label)
        }))
    })
}

/// Whole packs with more than a line break between them, as stacks in a notebook have.
pub(super) fn several_stacks(entries: &[ListedCard]) -> Option<Diagnostic> {
    let (packs, []) = entries.as_chunks::<PACK>() else { return None };
    let is_whole =
        |pack: &[ListedCard]| pack.iter().map(|entry| entry.face).unique().count() >= PACK - SLIPS;
    let [first, second, ..] = packs else { return None };
    let is_apart = first[PACK - 1].at.gap(second[0].at).matches('\n').count() > 1;
    let message = format!("{} packs were read as one deck", packs.len());
    let help = "choose one by its heading, with `with name`, or close the gap if they are one";
    (is_whole(first) && is_whole(second) && is_apart)
        .then(|| second[0].at.warning(message, "the second begins here", help))
}

/// A title that says the list starts from the other end.
pub(super) fn upside_down(title: Piece) -> Option<Diagnostic> {
    let text = title.text.to_lowercase().replace('-', " ");
    let phrases =
        ["bottom to top", "bottom up", "bottom first", "bottom card first", "from the bottom"];
    let of_the_face = ["face to back", "face first", "face card first", "from the face"];
    let is_a_label = text.trim_matches(|sign: char| !sign.is_alphabetic()) == "bottom";
    let says_so = phrases.iter().chain(&of_the_face).any(|phrase| text.contains(phrase));
    let message = "the file's first card is laid on top, whatever its title says";
    let help = "follow `deck from` with `reverse`, and take these words out or put `#` before them";
    (is_a_label || says_so).then(|| title.warning(message, "this title", help))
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
        line.text.replace('\t', "  ").split("  ").filter(|name| !name.trim().is_empty()).count()
    };
    if are_packs || heading.is_some_and(|line| names(line) == width) {
        return Err(side_by_side(entries[0].at, entries[1].at));
    }
    let named =
        named_stacks().find(|(_, stack)| (0..width).flat_map(column).eq(stack.iter().copied()));
    Ok(named.map(|(name, _)| {
        let message =
            format!("the cards were read along the lines, but down the columns they are `{name}`");
        let help = "number the cards, or list them in one column";
        entries[1].at.warning(message, "read as the second card", help)
    }))
}

pub(super) fn side_by_side(first: Piece, second: Piece) -> Diagnostic {
    let help = "list one stack in one column, or number its cards; in a table, head it `Card`";
    let error = second.error("the file has columns of cards side by side", "or this?", help);
    error.label(first.span(), "is this the stack?")
}
