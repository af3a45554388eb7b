//! What the performer must supply before an instruction can go ahead.

use itertools::Itertools;

use super::provenance::{controlled, is_an_act};
use crate::compile::{Cards, Instruction, Move, Operand, Positions};
use crate::diagnostic::Role;
use crate::machine::{Machine, Plain, Value};
use crate::manual;
use crate::perform::narration::capitalised;
use crate::perform::speech::{playing_card, spoken, spoken_text};
use crate::perform::steps::cards_given;
use crate::script::Script;
use crate::syntax::tree::{Pickup, Share, Spot};

const BLANK: &str = "___";
const WHICH_CARD: &str = "Which card do you look for?";

/// The first operand that `is_worked`, of those that the performer says or acts on, with the words
/// that ask for it.
pub(super) fn next_quiz(
    machine: &Machine,
    script: &Script,
    is_worked: &dyn Fn(Operand) -> bool,
) -> Option<(Operand, String)> {
    let (program, pc) = (machine.program(), machine.state.pc);
    let plain = |operand| machine.settled(machine.read(operand)).continue_value();
    let is_number = |operand| matches!(machine.read(operand), Value::Number(_));
    let is_wanted = |operand| is_worked(operand) && plain(operand).is_some_and(|it| is_short(&it));
    let is_card = |operand| {
        !is_number(operand) && plain(operand).is_some_and(|it| matches!(it, Plain::Face(_)))
    };
    let act = || {
        let is_in = |&next: &u32| program.site(next).statement == program.site(pc).statement;
        let statement = (pc..program.code.len() as u32).take_while(is_in);
        statement.filter(|&next| is_an_act(program, next)).map(|it| program.instruction(it)).next()
    };
    match *machine.instruction() {
        Instruction::Text { ref parts, .. } if matches!(act(), Some(Instruction::Say(_))) => {
            let first = parts.iter().copied().find(|&part| is_wanted(part))?;
            let part = |&part| match is_wanted(part) {
                true => {
                    Some(Plain::Text(if part == first { BLANK } else { "…" }.to_owned().into()))
                }
                false => plain(part),
            };
            Some((first, format!("“{}”", spoken_text(parts.iter().filter_map(part)))))
        }
        Instruction::Say(text) if is_wanted(text) => Some((text, "What do you say?".to_owned())),
        Instruction::Index { list, index, .. }
            if matches!(machine.read(list), Value::Pile(_))
                && is_wanted(index)
                && act().is_some_and(|act| !matches!(act, Instruction::Say(_))) =>
        {
            Some((index, "At which place is the card that you want?".to_owned()))
        }
        Instruction::Rounds { count, .. }
            if is_wanted(count) && controlled(program, pc + 1).any(|it| is_an_act(program, it)) =>
        {
            Some((count, "How many times do you do it?".to_owned()))
        }
        Instruction::Move(ref action) => {
            let cards = cards_given(machine.instruction(), None).into_iter().map(|(_, it)| it);
            let cards = cards.filter(|&it| is_card(it)).map(|it| (it, WHICH_CARD));
            let mut all =
                cards.chain(numbers_of(action)).filter(|&(operand, _)| is_wanted(operand));
            all.next().map(|(operand, words)| (operand, words.to_owned()))
        }
        Instruction::Call { routine, ref arguments, .. } => {
            let callee = program.routine(routine);
            let is_the_librarys = script.sources()[callee.span.file].role == Role::Library;
            let topic =
                manual::topic(&callee.name).filter(|_| callee.is_move && is_the_librarys)?;
            let given = topic.parameters().zip(arguments.iter().copied());
            given.filter(|&(_, operand)| is_wanted(operand)).find_map(|(parameter, operand)| {
                let title = capitalised(&topic.name.replace('_', " "));
                let words = match parameter {
                    "n" => format!("{title}: with which number?"),
                    "word" => "What do you spell?".to_owned(),
                    _ => is_card(operand).then(|| WHICH_CARD.to_owned())?,
                };
                Some((operand, words))
            })
        }
        _ => None,
    }
    .filter(|&(operand, _)| !matches!(machine.read(operand), Value::Pile(_)))
}

/// Whether a person could be expected to give it, as they can't a sentence or a pack.
fn is_short(value: &Plain) -> bool {
    match value {
        Plain::Text(_) => playing_card(value).is_some() || spoken(value).split(' ').count() <= 2,
        Plain::List(entries) => entries.len() <= 8 && entries.iter().all(is_short),
        _ => true,
    }
}

fn numbers_of(action: &Move) -> Vec<(Operand, &'static str)> {
    let places = |cards: &Cards| match cards.positions {
        Some(Positions::Listed(place)) => {
            vec![(place, "At which place is the card that you want?")]
        }
        Some(Positions::Range { first, last, .. }) => vec![
            (first.position, "At which place do the cards that you want begin?"),
            (last.position, "At which place do the cards that you want end?"),
        ],
        None => Vec::new(),
    };
    match *action {
        Move::Cut { count: Some(count), .. } => vec![(count, "How many cards do you cut?")],
        Move::Take { count, .. } => vec![(count, "How many cards do you take?")],
        Move::DealTo { share: Share::InAll(count) | Share::Each(count), .. } => {
            vec![(count, "How many cards do you deal?")]
        }
        Move::CutPiles { piles, .. } | Move::DealPiles { piles, each: None, .. } => {
            vec![(piles, "How many piles do you make?")]
        }
        Move::DealPiles { piles, each: Some(each), .. } => {
            vec![(piles, "How many piles do you make?"), (each, "How many cards has each pile?")]
        }
        Move::Layout { rows, columns, .. } => {
            vec![(rows, "How many rows do you lay?"), (columns, "How many cards has each row?")]
        }
        Move::Pickup(Pickup::At { pile, place }) => vec![
            (pile, "Which pile do you keep your eye on?"),
            (place, "At which place from the top do you gather that pile?"),
        ],
        Move::Pickup(Pickup::Listed(ref piles)) => {
            piles.iter().map(|&it| (it, "What do you gather next, from the top down?")).collect()
        }
        Move::Put { ref cards, spot: Spot::At(place), .. } => places(cards)
            .into_iter()
            .chain([(place, "At which place do you put it?")])
            .collect_vec(),
        Move::Put { ref cards, .. }
        | Move::Rearrange { ref cards, .. }
        | Move::FlipEach(ref cards) => places(cards),
        _ => Vec::new(),
    }
}
