//! An open choice (the machine's `Fork`) in the user's terms: its name, and its ways as text.

use itertools::Itertools;

use crate::base::budget::Budget;
use crate::cards::{Actor, Face};
use crate::compile::{Instruction, Move, Pc};
use crate::diagnostic::{Diagnostic, Span};
use crate::machine::{Answer, Fork, Machine, Value, Ways, halted};
use crate::outcome::{Choice, ChoiceKind};
use crate::script::Script;
use crate::syntax::fold_name;

/// The most ways that are compared with the text of an answer.
const MOST_SEARCHED: u64 = 5_000_000;

pub(crate) struct Prompt<'a> {
    /// The statement of the script itself, even if the choice is made in a library move.
    pub(crate) span: Span,
    pub(crate) kind: ChoiceKind,
    pub(crate) actor: Actor,
    pub(crate) name: String,
    pub(crate) fork: Fork,
    pub(super) machine: &'a Machine<'a>,
    budget: &'a Budget,
}

/// `choose`'s variable, or else the statement's first word.
pub(crate) fn choice_name(kind: ChoiceKind, pc: Pc, script: &Script) -> String {
    let word = match kind {
        ChoiceKind::Choose | ChoiceKind::Decide => {
            return script
                .program()
                .site(pc)
                .declares
                .map(|name| fold_name(script.sources().text(name)))
                .unwrap_or_default();
        }
        ChoiceKind::Either => "either",
        ChoiceKind::Repeat => "repeat",
        ChoiceKind::Cut => "cut",
        ChoiceKind::Take => "take",
        ChoiceKind::Deal => "deal",
        ChoiceKind::Put => "put",
        ChoiceKind::Pickup => "pickup",
        ChoiceKind::Shuffle => "shuffle",
        ChoiceKind::Riffle => "riffle",
        ChoiceKind::Overhand => "overhand",
    };
    word.to_owned()
}

impl<'a> Prompt<'a> {
    pub(super) fn new(
        fork: Fork,
        machine: &'a Machine<'a>,
        script: &Script,
        budget: &'a Budget,
    ) -> Self {
        let (span, name) = (
            script.own_statement(machine.state.call_stack()),
            choice_name(fork.kind, machine.state.pc, script),
        );
        let actor = script.program().directions.actor(machine.state.call_stack());
        Self { span, kind: fork.kind, actor, name, fork, machine, budget }
    }

    /// `None` where they can't be listed.
    pub(crate) fn ways(&self) -> Option<u64> {
        self.fork.numbered_ways()
    }

    /// Of `pickup any order`, how many piles there are.
    pub(crate) fn piles_to_order(&self) -> Option<usize> {
        (self.kind == ChoiceKind::Pickup).then(|| self.machine.table().numbered.len())
    }

    /// Whether it asks for the sizes of all the packets of a `cut … into N piles`.
    pub(super) fn is_of_packets(&self) -> bool {
        self.machine.packets_cut(0).is_some()
    }

    /// What a way of a `choose`, or of an `any`, takes from its list.
    pub(super) fn entry(&self, way: u64) -> Option<Value> {
        let &Instruction::Choose { list, .. } = self.machine.instruction() else { return None };
        self.machine.entry(self.machine.read(list), way as usize)
    }

    /// A way's value, as `choices` gives it.
    pub(crate) fn describe(&self, way: u64) -> String {
        self.value_of(&Answer::Way(way))
    }

    fn value_of(&self, answer: &Answer) -> String {
        let machine = self.machine;
        match (self.kind, machine.instruction(), answer) {
            (ChoiceKind::Pickup, ..) => {
                format!(
                    "[{}]",
                    answer.order_of_piles(machine.table().numbered.len()).iter().join(", ")
                )
            }
            (_, _, Answer::Order(_)) => String::new(),
            (_, Instruction::Choose { .. }, &Answer::Way(way)) => {
                self.entry(way).map(|entry| machine.describe(&entry)).unwrap_or_default()
            }
            (ChoiceKind::Decide, _, &Answer::Way(way)) => {
                machine.decided(way as usize).map(|it| machine.describe(&it)).unwrap_or_default()
            }
            (.., &Answer::Way(way)) if let Some(sizes) = machine.packets_cut(way) => {
                format!("[{}]", sizes.iter().join(", "))
            }
            (ChoiceKind::Repeat, _, &Answer::Way(way)) => {
                ["stop", "again"][way as usize].to_owned()
            }
            (_, Instruction::Move(action), _)
                if matches!(**action, Move::Cut { pile, .. }
                if machine.entry(machine.read(pile), 1).is_none()) =>
            {
                "0".to_owned()
            }
            (_, _, Answer::Way(way)) => (way + 1).to_string(),
        }
    }

    /// The `home` of each card on the table that an answer to a `choose` picks.
    pub(crate) fn homes(&self, answer: &Answer) -> Vec<usize> {
        let entry = if let Answer::Way(way) = *answer { self.entry(way) } else { None };
        entry.map_or_else(Vec::new, |entry| self.machine.homes_in(&entry))
    }

    /// The way that a person means by some text, however they spell a card or space a list.
    /// An exact spelling wins. The error says that the budget ran out during the search.
    pub(crate) fn answer_for(&self, text: &str) -> Result<Option<Answer>, Diagnostic> {
        let Some(ways) = self.ways() else { return Ok(self.order_for(text)) };
        let (wanted, mut first_alike) = (words(text), None);
        for way in 0..ways.min(MOST_SEARCHED) {
            let value = self.describe(way);
            if value == text {
                return Ok(Some(Answer::Way(way)));
            }
            if first_alike.is_none() && words(&value) == wanted {
                first_alike = Some(Answer::Way(way));
            }
            if self.budget.spend(value.len()).is_some() {
                return Err(halted(self.budget).label(self.span, "it had got this far"));
            }
        }
        Ok(first_alike)
    }

    /// The order that leaves the listed cards, or gathers the listed piles.
    fn order_for(&self, text: &str) -> Option<Answer> {
        let (before, loose) = match self.kind {
            ChoiceKind::Pickup => (
                (1..=self.machine.table().numbered.len()).map(|pile| pile.to_string()).collect(),
                None,
            ),
            _ => {
                let (cards, loose) = self.machine.about_to_mix()?;
                (cards.iter().map(|card| card.face.to_string()).collect::<Vec<_>>(), Some(loose))
            }
        };
        let wanted = Some(words(text)).filter(|wanted| wanted.len() == before.len())?;
        let is_loose = |place: &usize| loose.as_ref().is_none_or(|loose| loose[*place]);
        let (moving, kept): (Vec<usize>, Vec<usize>) = (0..before.len()).partition(is_loose);
        let mut sources = moving
            .iter()
            .enumerate()
            .rev()
            .map(|(from, &place)| (&before[place], from as u32))
            .into_group_map();
        let order = moving
            .iter()
            .map(|&place| sources.get_mut(&wanted[place])?.pop())
            .collect::<Option<_>>()?;
        Some(Answer::Order(order)).filter(|order| {
            self.fork.allows(order) && kept.iter().all(|&place| before[place] == wanted[place])
        })
    }

    /// The source of the branch that an answer to an `either` takes.
    pub(crate) fn branch(&self, answer: &Answer) -> Option<Span> {
        match (self.machine.instruction(), answer) {
            (Instruction::Either { words, .. }, &Answer::Way(way)) => words[way as usize],
            _ => None,
        }
    }

    /// For a shuffle or a riffle the value stays empty: it is the cards after the move.
    pub(super) fn into_choice(self, answer: &Answer) -> Choice {
        let cut = matches!(self.fork.ways, Ways::Riffles(_)).then(|| cut_of_riffle(answer));
        Choice {
            value: self.value_of(answer),
            homes: self.homes(answer),
            cut,
            span: self.span,
            kind: self.kind,
            actor: self.actor,
            name: self.name,
        }
    }
}

/// The first card that is out of its place was the top one of the lower part, and so tells how
/// many were cut off. If there is none, the cut leaves no trace, and 0 will do.
pub(super) fn cut_of_riffle(answer: &Answer) -> u32 {
    let Answer::Order(order) = answer else { return 0 };
    order.iter().zip(0..).find(|&(&from, place)| from != place).map_or(0, |(&from, _)| from)
}

fn words(text: &str) -> Vec<String> {
    let words = text
        .split(|sign: char| sign.is_whitespace() || ",[]\"“”".contains(sign))
        .filter(|word| !word.is_empty());
    words
        .map(|word| Face::parse(word).map_or_else(|| word.to_lowercase(), |face| face.to_string()))
        .collect()
}
