//! Reading a routine as a puzzle: some permutations, and the orders that are to be reached by them.
//!
//! The routine must run without a choice to a `repeat any`. There the reader replaces all its cards
//! by unknown ones, as a shuffle does, so that whatever happens next without a look at them happens
//! to every order. Each round must come back to the loop's head without a look, and is then a
//! permutation. The code after the loop may look: each way through it must end well, and each that
//! meets the `reach` must have found out the whole order.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::meeting::Order;
use super::rounds::slots;
use crate::abstraction::{Abstraction, Encoder};
use crate::cards::table::{CardId, Slot};
use crate::compile::Instruction;
use crate::machine::{Answer, Event, Fork, Machine, Mode, State, Ways};
use crate::outcome::ChoiceKind;
use crate::prove::case::{Case, STEPS_PER_WORK, Work};
use crate::prove::explore::Forks;
use crate::prove::explore::clues::RevealStack;
use crate::symbolic::{Knowledge, Member, Pack};

/// A routine that takes more to read is left to the other engines.
const MOST_WORK: Work = 50_000;
const MOST_ROUNDS: u64 = 4096;
/// States at the loop's head may differ in more than their order, such as in what the last deal
/// was. At most so many are read, and each must give the same puzzle.
const MOST_HEADS: usize = 16;

pub(super) const STOP: Answer = Answer::Way(0);
const GO_ON: Answer = Answer::Way(1);

#[derive(PartialEq, Eq)]
pub(super) struct Puzzle {
    pub(super) size: usize,
    /// The answers and the permutation of each way through a round, by their options.
    pub(super) rounds: Vec<(Vec<Answer>, Order)>,
    pub(super) goals: Vec<Order>,
}

pub(super) struct Reader<'a> {
    pub(super) machine: Machine<'a>,
    pub(super) forks: Forks,
    steps: u64,
    encoder: Encoder,
    /// Forgets nothing, so that no two different heads have one key.
    total: Abstraction,
}

/// The cards that were shuffled and the draws that took their places, each with its place.
struct Shuffled {
    cards: FxHashMap<CardId, u8>,
    draws: FxHashMap<Slot, u8>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        let (forks, steps, encoder) = Default::default();
        let (machine, total) = (case.machine(Mode::Lazy), Abstraction::total());
        Self { machine, forks, steps, encoder, total }
    }

    pub(super) fn work(&self) -> Work {
        self.steps / STEPS_PER_WORK
    }

    /// `None` if the routine is no such puzzle.
    pub(super) fn puzzle(&mut self) -> Option<Puzzle> {
        let Event::Fork(fork) = self.run()? else { return None };
        if !matches!(self.machine.instruction(), Instruction::Again { .. }) {
            return None;
        }
        self.note(fork);
        let shuffled = self.shuffle()?;
        let mut met = FxHashSet::from_iter([self.key()]);
        let (mut heads, mut puzzle) = (vec![self.machine.state.clone()], None);
        while let Some(head) = heads.pop() {
            let rounds = self.rounds(&head, |reader| {
                let order =
                    slots(reader.machine.table()).map(|it| shuffled.draws.get(&it).copied());
                let order = order.collect::<Option<Order>>()?;
                reader.put_back(&head)?;
                if met.insert(reader.key()) {
                    heads.push(reader.machine.state.clone());
                }
                (met.len() <= MOST_HEADS).then_some(order)
            })?;
            let goals = self.goals(&head, &shuffled)?;
            let here = Puzzle { size: shuffled.cards.len(), rounds, goals };
            if puzzle.is_some_and(|earlier| earlier != here) {
                return None;
            }
            puzzle = Some(here);
        }
        puzzle
    }

    /// Shuffles the whole table, if its cards are known and all lie alike.
    fn shuffle(&mut self) -> Option<Shuffled> {
        let State { table, pack, .. } = &mut self.machine.state;
        let mut all = slots(table).collect_vec();
        let suits = (2..=usize::from(u8::MAX)).contains(&all.len())
            && all.iter().map(|slot| slot.side()).all_equal()
            && !pack.has_unknowns();
        if !suits {
            return None;
        }
        let cards = all.iter().map(|slot| slot.card()).zip(0..=u8::MAX).collect();
        pack.mix(&mut all, None, false);
        let mut draws = all.iter().copied();
        for pile in table.piles().map(|(id, _)| id).collect_vec() {
            table.pile_mut(pile).cards.iter_mut().zip(&mut draws).for_each(|(it, draw)| *it = draw);
        }
        Some(Shuffled { cards, draws: all.into_iter().zip(0..=u8::MAX).collect() })
    }

    /// Puts the draws where they lay in an earlier state, if each pile has the size that it had.
    /// No variable may hold one, since it would then speak of another card.
    fn put_back(&mut self, earlier: &State) -> Option<()> {
        let (program, state) = (self.machine.program(), &mut self.machine.state);
        let mut holds_a_draw = false;
        state.each_live_value(program, |value| {
            value.each_card(&mut |card| holds_a_draw |= state.pack.is_pooled(card));
        });
        for (id, pile) in earlier.table.piles().filter(|(_, pile)| pile.len() > 0) {
            state.table.pile(id).ok().filter(|now| now.len() == pile.len())?;
            state.table.pile_mut(id).cards.clone_from(&pile.cards);
        }
        (!holds_a_draw && slots(&state.table).eq(slots(&earlier.table))).then_some(())
    }

    /// Takes every way through a round. `finish` gives its permutation when it is back at the head.
    fn rounds(
        &mut self,
        head: &State,
        mut finish: impl FnMut(&mut Self) -> Option<Order>,
    ) -> Option<Vec<(Vec<Answer>, Order)>> {
        let (mut rounds, mut pending) = (Vec::new(), vec![vec![GO_ON]]);
        while let Some(answers) = pending.pop() {
            self.resume_from(head);
            let mut latest = None;
            for answer in &answers {
                self.machine.answer(answer.clone());
                let Event::Fork(fork) = self.run()? else { return None };
                latest = Some(fork);
            }
            if self.machine.state.position().eq(head.position()) {
                rounds.push((answers, finish(self)?));
                continue;
            }
            // An inner `repeat any` would give a round infinitely many ways.
            let fork = latest.filter(|fork| {
                fork.is_choice()
                    && fork.kind != ChoiceKind::Repeat
                    && fork.listed_ways().saturating_add(pending.len() as u64) <= MOST_ROUNDS
            })?;
            self.note(fork);
            let longer = |way| [&answers[..], &[fork.way(way)]].concat();
            pending.extend((0..fork.listed_ways()).rev().map(longer));
        }
        Some(rounds)
    }

    /// The orders at the head with which the code after the loop meets its `reach`.
    fn goals(&mut self, head: &State, shuffled: &Shuffled) -> Option<Vec<Order>> {
        let (mut goals, mut reveals) = (Vec::new(), RevealStack::default());
        self.resume_from(head);
        self.machine.answer(STOP);
        loop {
            match self.run()? {
                Event::Reach(_) => {
                    let pack = &self.machine.state.pack;
                    let origin = |draw: Slot| shuffled.cards.get(&drawn(draw.card(), pack)?);
                    goals.push(
                        slots(&head.table).map(|it| origin(it).copied()).collect::<Option<_>>()?,
                    );
                    continue;
                }
                Event::Reveal(reveal) => reveals.push(&self.machine, reveal),
                Event::End => {}
                _ => return None,
            }
            self.pay_for_a_copy();
            if !reveals.take_next(&mut self.machine) {
                return Some(goals);
            }
        }
    }

    /// Runs to the next event, unless the work runs out or the draws lose track of their places.
    /// A new deck does that. So may a move that has to find its card among them, since it needn't
    /// tell which of several neighbours that was.
    fn run(&mut self) -> Option<Event> {
        while self.work() < MOST_WORK {
            self.steps += 1;
            let (instruction, pack) = (self.machine.instruction(), &self.machine.state.pack);
            let (is_shuffled, reveals) = (pack.has_pools(), pack.reveals_since_mixing());
            let event = self.machine.step();
            let has_looked = matches!(event, Some(Event::Reveal(_)))
                || self.machine.state.pack.reveals_since_mixing() != reveals;
            match instruction {
                Instruction::Deck(_) if is_shuffled => return None,
                Instruction::Move(_) if has_looked => return None,
                _ if event.is_some() => return event,
                _ => {}
            }
        }
        None
    }

    fn resume_from(&mut self, state: &State) {
        self.machine.resume_from(state);
        self.pay_for_a_copy();
    }

    fn pay_for_a_copy(&mut self) {
        self.steps += STEPS_PER_WORK + self.machine.laid() as u64;
    }

    /// Records a fork for the proof's coverage.
    fn note(&mut self, fork: Fork) {
        let ways = if let Ways::Even(ways) = fork.ways { Some(ways) } else { None };
        let (_, usual) = self.forks.entry(self.machine.state.pc()).or_insert((fork.kind, ways));
        *usual = usual.filter(|_| *usual == ways);
    }

    fn key(&mut self) -> Vec<u8> {
        let mut key = Vec::new();
        self.encoder.encode(&self.machine.state, self.machine.program(), &self.total, &mut key);
        key
    }
}

/// The card that a draw has turned out to be, or the only one that it still can.
fn drawn(draw: CardId, pack: &Pack) -> Option<CardId> {
    let (mut card, mut knowledge) = (Some(pack.resolve(draw)), pack.knowledge(draw));
    while let Knowledge::Drawn { urn } = knowledge {
        let member = pack.urns[urn as usize].entries.iter().exactly_one().ok()?.member;
        card = if let Member::Card(card) = member { Some(pack.resolve(card)) } else { None };
        knowledge = pack.knowledge_of(member);
    }
    card
}
