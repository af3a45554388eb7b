//! What a `note`, an `ask` or a `display` lets somebody know.

use itertools::Itertools;

use super::appearance::MOST_MARKED;
use super::narration::{Voice, faces, pile_in_words};
use super::speech::as_in_a_book;
use crate::cards::{Actor, PileView, TableView};
use crate::compile::{Cards, Cue, Operand};
use crate::diagnostic::Span;
use crate::machine::{Machine, Value};
use crate::outcome::{Sight, SightKind, Viewer};
use crate::script::Script;
use crate::syntax::tree::Learning;

/// A sight, with whose it is.
pub(super) struct Seen {
    pub(super) span: Span,
    pub(super) actor: Actor,
    pub(super) sight: Sight,
    /// The variable that keeps it.
    name: String,
}

pub(super) fn seen(
    cue: Cue,
    (span, actor): (Span, Actor),
    machine: &Machine,
    script: &Script,
) -> Seen {
    let (kind, name, value) = match cue {
        Cue::Learn { how: Learning::Note, name, value } => (SightKind::Noted, name, value),
        Cue::Learn { how: Learning::Ask, name, value } => (SightKind::Told, name, value),
        Cue::Display(cards) => (SightKind::Displayed, span, cards),
        Cue::Cover => unreachable!("a cover is said"),
    };
    let cards = cards_in(value, kind == SightKind::Displayed, machine);
    let value = machine.read(value);
    let value = machine.summary(&machine.cards_of(value).unwrap_or_else(|| value.clone()));
    // The answer is the spectator's, and only the performer can fake a display.
    let actor = match kind {
        SightKind::Noted => actor,
        SightKind::Told => Actor { is_spectator: true, is_secret: false },
        SightKind::Displayed => Actor { is_secret: actor.is_hidden_from_the_audience(), ..actor },
    };
    let name = script.sources().text(name).to_owned();
    Seen { span, actor, sight: Sight { kind, value, cards }, name }
}

/// With `may_be_named`, a face or a number stands for the card that has it, as in a move.
fn cards_in(list: Operand, may_be_named: bool, machine: &Machine) -> PileView {
    let value = machine.read(list);
    if let Value::Pile(pile) = *value {
        return machine.pile_view(machine.table(), pile);
    }
    let named = may_be_named.then(|| machine.handled(&Cards { list, positions: None }));
    let cards = named.filter(|cards| !cards.is_empty()).unwrap_or_else(|| {
        let all = machine.view().piles.into_iter().flat_map(|pile| pile.cards);
        let by_home = all.into_group_map_by(|card| card.home);
        let homes = machine.homes_in(value);
        homes.iter().filter_map(|home| by_home.get(home)).flatten().copied().collect()
    });
    PileView { name: String::new(), number: None, cards, width: None }
}

/// "the K♠", "17", "the deck".
pub(super) fn what(sight: &Sight) -> String {
    match &sight.cards {
        pile if !pile.name.is_empty() => pile_in_words(pile),
        PileView { cards, .. } if cards.is_empty() => as_in_a_book(&sight.value),
        PileView { cards, .. } => faces(cards),
    }
}

/// A viewer's words leave out what is seen.
pub(super) fn in_words(seen: &Seen, table: &TableView, viewer: Option<Viewer>) -> String {
    let Seen { actor, sight, name, .. } = seen;
    let voice = Voice { actor: Actor { is_secret: false, ..*actor }, viewer };
    let (s, place) = (voice.ending(), place_of(sight, table));
    let is_own = viewer.is_none() || viewer == Some(Viewer::Performer) && !actor.is_spectator;
    let cards = match &sight.cards {
        pile if !pile.name.is_empty() => pile_in_words(pile).replace('_', " "),
        pile if pile.cards.len() == 1 => "a card".to_owned(),
        _ => "the cards".to_owned(),
    };
    let phrase = match sight.kind {
        SightKind::Told => format!("answer{s}"),
        SightKind::Displayed if viewer.is_none() => {
            return voice.sentence(&format!("display{s} {}", what(sight)));
        }
        // A few cards go by their faces, which the viewpoint fills in.
        SightKind::Displayed
            if voice.is_to_the_audience() && sight.cards.cards.len() <= MOST_MARKED =>
        {
            format!("show{s} the cards")
        }
        SightKind::Displayed => format!("show{s} {cards}"),
        SightKind::Noted if is_own => {
            let verb = if actor.is_hidden_from_the_audience() { "glimpse" } else { "note" };
            format!("{verb}{s} {}", place.unwrap_or(format!("“{name}”")))
        }
        SightKind::Noted if sight.cards.cards.is_empty() && actor.is_spectator => {
            format!("note{s}")
        }
        SightKind::Noted => {
            format!("look{s} at {}", place.filter(|_| actor.is_spectator).unwrap_or(cards))
        }
    };
    let what = viewer.is_none().then(|| format!(": {}", what(sight)));
    voice.sentence(&phrase) + &what.unwrap_or_default()
}

/// "the bottom card of the deck", if the sight is of one card.
fn place_of(sight: &Sight, table: &TableView) -> Option<String> {
    let card = sight.cards.cards.iter().exactly_one().ok()?;
    table.piles.iter().find_map(|pile| {
        let which = match pile.cards.iter().position(|other| other.home == card.home)? + 1 {
            1 => "the top card".to_owned(),
            last if last == pile.cards.len() => "the bottom card".to_owned(),
            place => format!("card {place}"),
        };
        Some(format!("{which} of {}", pile_in_words(pile)))
    })
}
