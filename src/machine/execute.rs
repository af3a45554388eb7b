//! One step: what each instruction does.

use std::convert::Infallible;

use super::evaluate::{arithmetic, compare_numbers};
use super::fault::{fault, impossible, overflow, too_large};
use super::value::{Contents, List};
use super::{Event, Interrupt, Machine, Value};
use crate::base::limits;
use crate::cards::Face;
use crate::compile::{ClaimId, ClaimKind, Feature, Instruction, Operand, Pc, Register, Test};
use crate::diagnostic::Code;
use crate::outcome::ChoiceKind;

/// How many rounds of `while` may pass before the driver gets a look, on a small pack.
const ROUNDS_UNWATCHED: usize = 64;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn execute_all(&mut self) -> Result<Infallible, Interrupt> {
        let (code, mut pc) = (&self.program.code[..], self.state.pc);
        loop {
            pc = self.execute(&code[pc as usize], pc + 1)?;
            self.state.pc = pc;
        }
    }

    #[inline(never)]
    pub(super) fn execute_one(&mut self) -> Result<(), Interrupt> {
        self.state.pc = self.execute(self.instruction(), self.state.pc + 1)?;
        Ok(())
    }

    /// The instructions that tight loops are made of. The rest are kept out of line, so that this stays small.
    #[inline(always)]
    fn execute(&mut self, instruction: &Instruction, next: Pc) -> Result<Pc, Interrupt> {
        Ok(match *instruction {
            Instruction::Copy { to, from } => {
                self.copy(from, self.state.base + to as usize);
                next
            }
            Instruction::Keep { to, from }
                if from == Operand::Register(to) && !self.read(from).touches_table() =>
            {
                next
            }
            Instruction::Keep { to, from } => self.write(to, self.kept(self.read(from))?, next),
            Instruction::Arithmetic { to, how, left, right } => {
                match (self.read(left), self.read(right)) {
                    (&Value::Number(left), &Value::Number(right)) => {
                        self.write_number(to, arithmetic(how, left, right)?, next)
                    }
                    _ => {
                        let joined = self.join_or_repeat(to, how, left, right)?;
                        self.write(to, joined, next)
                    }
                }
            }
            Instruction::Index { to, list, index } => {
                match self.card_at(self.read(list), self.read(index)) {
                    Some(card) => {
                        self.register(to).set_card(card);
                        next
                    }
                    None => self.write(to, self.index(self.read(list), self.read(index))?, next),
                }
            }
            Instruction::Look { to, feature, of } => {
                match self.known_value(Some(feature), self.read(of)) {
                    Some(value) => self.write_number(to, value, next),
                    None => self.write(to, self.look_for(to, feature, self.read(of))?, next),
                }
            }
            Instruction::Function { to, function, ref arguments } => {
                match self.numeric(function, arguments) {
                    Some(number) => self.write_number(to, number?, next),
                    None => self.write(to, self.function(function, arguments)?, next),
                }
            }
            Instruction::Jump { target } => {
                self.may_go_on()?;
                // The end of a round does the work of the loop's head, which saves a step in every round.
                match *self.program.instruction(target) {
                    Instruction::Next { to, walk, target: exit } => {
                        if self.take_next(to, walk)? {
                            target + 1
                        } else {
                            exit
                        }
                    }
                    _ => target,
                }
            }
            Instruction::Branch { test, when, target } => {
                if self.test(test)? == when {
                    target
                } else {
                    next
                }
            }
            Instruction::Call { to, routine, ref arguments } => {
                self.call(to, routine, arguments)?
            }
            Instruction::Return(value) => self.leave(value)?,
            Instruction::Next { to, walk, target } => {
                if self.take_next(to, walk)? {
                    next
                } else {
                    target
                }
            }
            Instruction::Move(ref action) => self.make_move(action).map(|()| next)?,
            _ => self.execute_rare(instruction, next)?,
        })
    }

    #[inline(never)]
    fn execute_rare(&mut self, instruction: &Instruction, next: Pc) -> Result<Pc, Interrupt> {
        Ok(match *instruction {
            Instruction::Negate { to, from } => {
                let negated = self.read(from).number()?.checked_neg().ok_or_else(overflow)?;
                self.write(to, Value::Number(negated), next)
            }
            Instruction::Range { to, first, last, step } => {
                let range = List::range(
                    self.read(first).number()?,
                    self.read(last).number()?,
                    self.step_of(step)?,
                )?;
                self.write(to, Value::List(range), next)
            }
            Instruction::List { to, ref items } => self.write(
                to,
                Value::list(items.iter().map(|&item| self.read(item).clone()))?,
                next,
            ),
            Instruction::Text { to, ref parts } => self.write(to, self.text(parts)?, next),
            Instruction::Slice { to, list, ref positions } => {
                self.write(to, self.slice(self.read(list), positions)?, next)
            }
            Instruction::NumberedPile { to, number } => {
                self.write(to, self.numbered_pile(self.read(number))?, next)
            }
            Instruction::Given { parameter, target } => {
                if matches!(self.register(parameter), Value::Nothing) { next } else { target }
            }
            Instruction::End => return Err(Event::End.into()),

            Instruction::Walk { to, list, walking } => {
                let list = self.entries_to_walk(list, walking)?;
                self.write(to, Value::Walk(list, 0), next)
            }
            Instruction::Rounds { to, count } => {
                let rounds = self.count(count)?;
                self.write(to, Value::Walk(List::counting(rounds as i64, -1, rounds), 0), next)
            }
            Instruction::Round { counter } => self.begin_round(counter).map(|()| next)?,
            Instruction::Sift { walk, feature, wanted } => {
                self.sift(walk, feature, wanted).map(|()| next)?
            }
            Instruction::Fold { total, fold, feature, walk } => {
                self.fold(total, fold, feature, walk).map(|()| next)?
            }
            Instruction::Feed { total, fold, entry, target } => {
                if self.feed(total, fold, entry)? {
                    target
                } else {
                    next
                }
            }
            Instruction::Finish { to, fold, total } => {
                let result = self.finish(fold, total)?;
                self.write(to, result, next)
            }

            Instruction::Deck(cards) => self.lay_deck(cards).map(|()| self.visit(next))?,
            Instruction::OpenPile { to, name } => {
                let pile = self.state.table.open_own_pile(name);
                self.write(to, Value::Pile(pile), next)
            }
            Instruction::ClosePile => self.close_pile().map(|()| next)?,

            Instruction::Choose { to, list } => {
                let ways = self.options(list)?;
                let way = self.one_of(ChoiceKind::Choose, ways)?;
                self.write(to, self.items(self.read(list))?.get(way), next)
            }
            Instruction::Either { ref branches, .. } => {
                branches[self.one_of(ChoiceKind::Either, branches.len())?]
            }
            Instruction::Again { counter, target } => {
                let way = self.one_of(ChoiceKind::Repeat, 2)?;
                self.state.is_past_odds = true;
                self.count_round(counter);
                [target, next][way]
            }
            Instruction::Find { to, list } => {
                let found = self.find_entry(list)?;
                self.write(to, found, next)
            }
            Instruction::FindStack(ref cards) => self.find_stack(cards).map(|()| next)?,

            Instruction::Claim(claim) => self.reach_claim(claim).map(|()| self.visit(next))?,
            Instruction::Refute { .. } => return Err(Event::Refuted.into()),
            Instruction::Deduce { claim, .. } => return Err(Event::Deduce(claim).into()),
            Instruction::Odds { claim, value } => {
                return self.announce(Event::Odds(claim, self.plain(self.read(value))?));
            }
            Instruction::Reach(claim) => return self.announce(Event::Reach(claim)),

            Instruction::Aside { purpose, target } if purpose > self.evaluates => target,
            Instruction::Aside { .. } => {
                self.aside = Some((self.state.callers.len(), self.state.pc));
                next
            }
            Instruction::Say(text) => {
                return self.announce(Event::Say(self.plain(self.read(text))?.to_string()));
            }
            Instruction::Show(value) => {
                return self.announce(Event::Show(self.shown(value)?.into()));
            }
            Instruction::Explain => return self.announce(Event::Explain),
            _ => unreachable!("`execute` has run the common instructions"),
        })
    }

    #[inline(always)]
    fn write(&mut self, to: Register, value: Value, next: Pc) -> Pc {
        *self.register(to) = value;
        next
    }

    #[inline(always)]
    fn write_number(&mut self, to: Register, number: i64, next: Pc) -> Pc {
        self.register(to).set_number(number);
        next
    }

    /// `to` counts from the first register of all.
    #[inline(always)]
    pub(super) fn copy(&mut self, from: Operand, to: usize) {
        match *self.read(from) {
            Value::Number(number) => self.state.registers[to].set_number(number),
            Value::Card(card) => self.state.registers[to].set_card(card),
            ref other => self.state.registers[to] = other.clone(),
        }
    }

    fn visit(&mut self, next: Pc) -> Pc {
        self.visited.insert(self.state.pc as usize);
        next
    }

    /// Completes the instruction and hands the driver its result.
    fn announce(&mut self, event: Event) -> Result<Pc, Interrupt> {
        self.state.pc += 1;
        Err(event.into())
    }

    #[inline(always)]
    fn test(&mut self, test: Test) -> Result<bool, Interrupt> {
        match test {
            Test::IsTrue(value) => self.read(value).truth(),
            Test::Compare { how, feature, left, right } => {
                let (left, right) = (self.read(left), self.read(right));
                if let (Some(left), &Value::Number(right)) =
                    (self.known_value(feature, left), right)
                    && let Some(truth) = compare_numbers(how, left, right)
                {
                    return Ok(truth);
                }
                self.compare_feature(how, feature, left, right)
            }
            Test::Among { is_in, wanted, feature, list } => {
                Ok(self.is_among(wanted, feature, list)? == is_in)
            }
        }
    }

    /// A number, or the value of a card that has been seen.
    #[inline(always)]
    fn known_value(&self, feature: Option<Feature>, of: &Value) -> Option<i64> {
        match (feature, of) {
            (None, &Value::Number(number)) => Some(number),
            (Some(Feature::Value), &Value::Card(card)) => {
                self.state.pack.seen(card).map(Face::value)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn take_next(&mut self, to: Register, walk: Register) -> Result<bool, Interrupt> {
        let Value::Walk(list, taken) = self.register(walk) else {
            unreachable!("a loop starts its walk first")
        };
        let index = *taken as usize;
        if index == list.len() {
            return Ok(false);
        }
        // A loop that is too long to finish is given a fair chance to leave early.
        if index >= limits::ENTRIES && list.len() > u32::MAX as usize {
            return Err(too_large("this loop", u32::MAX, "rounds"));
        }
        *taken += 1;
        match list.underlying(0).get(index) {
            Some(&Value::Card(card)) if matches!(list.contents(), Contents::Built(_)) => {
                self.register(to).set_card(card)
            }
            _ => *self.register(to) = list.get(index),
        }
        Ok(true)
    }

    fn begin_round(&mut self, counter: Register) -> Result<(), Interrupt> {
        // A look at the state costs as much as the pack is large, so large packs get fewer.
        if self.rounds >= ROUNDS_UNWATCHED.max(self.state.pack.laid()) {
            return Err(Event::Round.into());
        }
        self.rounds += 1;
        let here = (self.state.callers.len(), self.state.pc);
        self.outermost_round =
            Some(self.outermost_round.map_or(here, |outermost| outermost.min(here)));
        self.count_round(counter);
        Ok(())
    }

    fn count_round(&mut self, counter: Register) {
        if let Value::Number(rounds) = self.register(counter) {
            *rounds = rounds.saturating_add(1);
        }
    }

    /// A number of cards, piles or rounds.
    #[inline]
    pub(super) fn count(&self, count: Operand) -> Result<usize, Interrupt> {
        let number = self.read(count).number()?;
        usize::try_from(number).map_err(|_| {
            impossible(format!("a count can't be negative, but this is {number}"), "use 0 or more")
        })
    }

    pub(super) fn options(&self, list: Operand) -> Result<usize, Interrupt> {
        match self.items(self.read(list))?.len() {
            0 => Err(impossible(
                "there is nothing to choose from",
                "the list is empty; a range like `5..4` has no entries",
            )),
            ways => Ok(ways),
        }
    }

    fn reach_claim(&self, claim: ClaimId) -> Result<(), Interrupt> {
        if self.state.is_past_odds
            && matches!(self.program.claims[claim as usize].kind, ClaimKind::Odds { .. })
        {
            return Err(fault(
                Code::NoOdds,
                "there are no odds after `repeat any`",
                "no number of rounds is likelier than another; write `choose n in 0..10; repeat n { … }` to say how likely each is",
            ));
        }
        Ok(())
    }
}
