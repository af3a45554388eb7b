//! The ways of a free choice, as the spectator is offered them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::candidate::{Candidate, Next};
use crate::base::wording::{listed, ordinal};
use crate::cards::{PileView, TableView};
use crate::compile::{Instruction, Operand};
use crate::machine::{Answer, Fork, Plain, Value};
use crate::outcome::{ChoiceKind, Moment, MomentKind};
use crate::perform::narration::{capitalised, pile_in_words, places};
use crate::perform::performer::Performer;
use crate::perform::prompt::Prompt;
use crate::perform::question::Way;
use crate::perform::speech::{as_in_a_book, label};

/// With more ways than this, each is put together from parts, if it has any.
const MOST_WHOLE_WAYS: u64 = 15;
/// How far a branch of an `either` is followed for its words.
const MOST_MOVES_TOLD: usize = 3;

/// `None` for what no hand controls, such as the fall of a shuffle.
pub(super) fn instruction(prompt: &Prompt) -> Option<&'static str> {
    Some(match prompt.kind {
        ChoiceKind::Choose => match (prompt.homes(&Answer::Way(0)).len(), prompt.entry(0)) {
            (1, _) => "Choose a card",
            (2.., _) => "Choose your cards",
            (_, Some(Value::Pile(_))) => "Choose a pile",
            (_, Some(Value::Face(_))) => "Name a card",
            (_, Some(Value::Number(_))) => "Choose a number",
            _ => "Take your pick",
        },
        ChoiceKind::Either => "Do one of these",
        ChoiceKind::Repeat => "As often as you like",
        ChoiceKind::Cut if prompt.is_of_packets() => "Cut off packets of any sizes",
        ChoiceKind::Cut => "Cut off as many cards as you like",
        ChoiceKind::Take => "Take as many cards as you like",
        ChoiceKind::Deal => "Deal as many cards as you like",
        ChoiceKind::Put => "Choose the place, counted from the top",
        ChoiceKind::Pickup => "Gather the piles in any order, the top one first",
        ChoiceKind::Shuffle | ChoiceKind::Riffle | ChoiceKind::Overhand | ChoiceKind::Decide => {
            return None;
        }
    })
}

pub(super) fn call_to_think(ways: &[Way]) -> String {
    const MOST_LISTED: usize = 13;
    let numbers: Option<Vec<i64>> = ways.iter().map(|way| way.words.parse().ok()).collect();
    let is_a_run =
        |numbers: &Vec<i64>| numbers.windows(2).all(|two| two[0].checked_add(1) == Some(two[1]));
    match (&ways[0].cards[..], numbers.filter(is_a_run).as_deref()) {
        ([_], _) => "Think of a card".to_owned(),
        ([_, ..], _) => "Think of your cards".to_owned(),
        (_, Some([first, .., last])) => format!("Think of a number from {first} to {last}"),
        _ if ways.len() > MOST_LISTED => "Make your choice, and keep it to yourself".to_owned(),
        _ => format!("Think of one: {}", listed(ways.iter().map(|way| &way.words), "or")),
    }
}

/// The ways with these numbers, of the choice that the candidate stands at.
pub(super) fn ways(
    candidate: &mut Candidate,
    performer: &mut Performer,
    fork: Fork,
    numbers: impl Iterator<Item = u64>,
) -> Vec<Way> {
    if fork.kind == ChoiceKind::Either {
        return branches(candidate, performer, fork, numbers);
    }
    candidate.resumed(performer, |performer, candidate| {
        let (prompt, appearance) = (performer.prompt(fork), &mut candidate.viewpoint.appearance);
        let homes = numbers.map(|number| (number, homes(&prompt, number))).collect_vec();
        appearance.bring_out(&homes.iter().flat_map(|(_, homes)| homes).copied().collect_vec());
        let (table, is_staged) = (appearance.table(), performer.is_staged());
        let whereabouts = Whereabouts::of(&table);
        let way = |(number, homes): (u64, Vec<usize>)| {
            let (cards, value) = (appearance.aliases_of(&homes), prompt.describe(number));
            match prompt.entry(number) {
                Some(Value::Pile(pile)) => {
                    let pile = performer.machine().pile_view(performer.machine().table(), pile);
                    let words = pile_in_words(&pile).replace(['“', '”'], "").replace('_', " ");
                    Way { cards, value, ..Way::worded(capitalised(&words)) }
                }
                _ if is_staged && let Some((words, value)) = whereabouts.of_backs(&cards) => {
                    Way { words, value, parts: Vec::new(), cards }
                }
                _ if !cards.is_empty() => {
                    Way { cards, value, parts: Vec::new(), words: of_value(&prompt, number).words }
                }
                _ => Way { value, ..of_value(&prompt, number) },
            }
        };
        let mut ways = homes.into_iter().map(way).collect_vec();
        // Parts are picked in any order, so they can't tell [1, 2] from [2, 1].
        if !ways.iter().unique().map(|way| way.parts.iter().sorted().collect_vec()).all_unique() {
            let listed = ways.iter_mut().filter(|way| way.cards.is_empty());
            listed.for_each(|way| way.parts = vec![way.words.clone()]);
        }
        ways
    })
}

/// A pile is picked by any of its cards.
fn homes(prompt: &Prompt, number: u64) -> Vec<usize> {
    let machine = prompt.machine;
    let cards = prompt.entry(number).filter(|it| matches!(it, Value::Pile(_)));
    match cards.and_then(|pile| machine.cards_of(&pile)) {
        Some(cards) => machine.homes_in(&cards),
        None => prompt.homes(&Answer::Way(number)),
    }
}

fn of_value(prompt: &Prompt, number: u64) -> Way {
    let machine = prompt.machine;
    if let &Instruction::Again { counter, .. } = machine.instruction() {
        let has_begun = matches!(machine.read(Operand::Register(counter)), Value::Number(1..));
        let ways = ["That’s enough", if has_begun { "Do it again" } else { "Do it" }];
        return Way::worded(ways[number as usize].to_owned());
    }
    let Some(value) = prompt.entry(number).and_then(|it| machine.settled(&it).continue_value())
    else {
        return Way::worded(as_in_a_book(&prompt.describe(number)));
    };
    let (way, are_many) = (Way::worded(label(&value)), prompt.ways() > Some(MOST_WHOLE_WAYS));
    match value {
        Plain::Face(card) if are_many => Way::of_card(card),
        Plain::List(entries) if are_many && !entries.is_empty() && entries.iter().all_unique() => {
            Way { parts: entries.iter().map(label).collect(), ..way }
        }
        _ => way,
    }
}

/// Tells each branch by what the spectator would see it do.
fn branches(
    candidate: &mut Candidate,
    performer: &mut Performer,
    fork: Fork,
    numbers: impl Iterator<Item = u64>,
) -> Vec<Way> {
    let deeds = numbers.map(|number| deeds(candidate.clone(), performer, fork, number));
    let deeds = deeds.collect_vec();
    let way = |(place, own): (usize, &String)| {
        let words = match own {
            _ if own.is_empty() => format!("The {} way", ordinal(place)),
            _ if deeds.iter().filter(|other| *other == own).count() == 1 => own.clone(),
            _ => format!("{own}, the {} way", ordinal(place)),
        };
        Way { value: place.to_string(), ..Way::worded(words) }
    };
    (1..).zip(&deeds).map(way).collect()
}

fn deeds(mut trial: Candidate, performer: &mut Performer, fork: Fork, number: u64) -> String {
    let answer = Answer::Way(number);
    let start = |performer: &mut Performer, _: &mut Candidate| {
        (performer.prompt(fork).branch(&answer), performer.machine().state.callers.len())
    };
    let (Some(branch), depth) = trial.resumed(performer, start) else {
        return "Leave the cards as they are".to_owned();
    };
    let program = performer.machine().program();
    let is_inside = |pc| {
        let statement = program.site(pc).statement;
        statement.file == branch.file && branch.bytes().contains(&statement.bytes().start)
    };
    // It gives the words of what is next, and whether to look further.
    let deed = |performer: &mut Performer, trial: &mut Candidate| match *trial.next() {
        Next::Choice(fork, _) => {
            performer.machine().state.call_stack().nth(depth).filter(|&pc| is_inside(pc))?;
            let prompt = performer.prompt(fork);
            let words = instruction(&prompt)?;
            if !matches!(prompt.entry(0), Some(Value::Number(_))) || fork.kind != ChoiceKind::Choose
            {
                return Some((words.to_owned(), false));
            }
            trial.choose(Answer::Way(0));
            Some((format!("{words}, such as {}", prompt.describe(0)), true))
        }
        Next::Moment(Moment { kind, ref words, .. }) => {
            let last = performer.last_position().nth(depth);
            last.filter(|&pc| kind == MomentKind::Opening || is_inside(pc))?;
            let words = capitalised(words.trim_start_matches("You "));
            trial.pass();
            Some((words, true))
        }
        _ => None,
    };
    trial.choose(answer);
    let mut deeds = Vec::new();
    while deeds.len() < MOST_MOVES_TOLD {
        trial.advance(performer, false);
        let Some((words, goes_on)) = trial.resumed(performer, deed) else { break };
        deeds.extend(Some(words).filter(|words| !words.is_empty()));
        if !goes_on {
            break;
        }
    }
    deeds.join(". ")
}

/// Where each card in sight lies, by its alias.
struct Whereabouts<'a>(FxHashMap<usize, (&'a PileView, usize)>);

impl<'a> Whereabouts<'a> {
    fn of(table: &'a TableView) -> Self {
        let of_pile = |pile: &'a PileView| {
            pile.cards.iter().enumerate().map(move |(index, card)| (card.home, (pile, index)))
        };
        Self(table.piles.iter().flat_map(of_pile).collect())
    }

    /// "card 3 of the deck" and "3", unless each of them shows its face.
    fn of_backs(&self, aliases: &[usize]) -> Option<(String, String)> {
        let found = aliases.iter().filter_map(|alias| self.0.get(alias)).collect_vec();
        let runs = found.chunk_by(|one, next| one.0.name == next.0.name).map(|run| {
            let places = places(run.iter().map(|(_, index)| *index));
            format!("{places} of {}", pile_in_words(run[0].0))
        });
        found
            .iter()
            .any(|(pile, index)| !pile.cards[*index].face_up)
            .then(|| (listed(runs, "and"), found.iter().map(|(_, index)| index + 1).join(" ")))
    }
}
