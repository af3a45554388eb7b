//! One step: what each instruction does.

use std::mem;

use super::context::Operation;
use super::evaluate::arithmetic;
use super::event::{Eval, Event, Progress, done, stop};
use super::fault::{Fallible, fault};
use super::run::Machine;
use super::value::{List, Value};
use crate::base::tuning::Mechanisms;
use crate::cards::Face;
use crate::compile::{
    ClaimId, ClaimKind, Feature, Fold, Function, Instruction, Operand, Pc, Register, Test, Walking,
};
use crate::diagnostic::Code;
use crate::outcome::ChoiceKind;
use crate::syntax::tree::Arithmetic;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn execute_all(&mut self) -> Progress<()> {
        while !self.counters.is_empty() {
            ask!(self.execute_one()?);
        }
        let code = &self.context.program.code[..];
        loop {
            ask!(self.execute(&code[self.state.pc as usize])?);
        }
    }

    #[inline(never)]
    pub(super) fn execute_one(&mut self) -> Progress<()> {
        if !self.counters.is_empty() && ask!(self.execute_on_a_tally()?) {
            return done(());
        }
        self.execute(self.program().instruction(self.state.pc))
    }

    /// The instructions that tight loops are made of, on the values that those mostly have. The
    /// rest is kept out of line, so that this stays small.
    #[inline(always)]
    fn execute(&mut self, instruction: &Instruction) -> Progress<()> {
        let (eval, next) = (self.eval(), self.state.pc + 1);
        match *instruction {
            Instruction::Copy { to, from } => self.copy(from, self.state.base + to as usize),
            Instruction::Keep { to, from } if !eval.read(from).holds_piles() => {
                if from != Operand::Register(to) {
                    self.copy(from, self.state.base + to as usize);
                }
            }
            Instruction::Arithmetic { to, how, left, right }
                if let (&Value::Number(left), &Value::Number(right)) =
                    (eval.read(left), eval.read(right)) =>
            {
                let result = arithmetic(how, left, right)?;
                self.register(to).put(Value::Number(result));
            }
            Instruction::Compare { to, how, left, right }
                if let Some(truth) = eval.fast_compare(how, eval.read(left), eval.read(right)) =>
            {
                self.register(to).put(Value::Bool(truth));
            }
            Instruction::Index { to, list, index }
                if let Some(card) = eval.fast_card_at(list, index) =>
            {
                self.register(to).put(Value::Card(card));
            }
            Instruction::Index { to, list, index }
                if let Some(entry) = eval.fast_entry_at(list, index) =>
            {
                self.register(to).put(entry);
            }
            Instruction::Look { to, feature: Feature::Value, of }
                if let Some(face) = eval.known_face(eval.read(of))
                    && !face.is_word() =>
            {
                self.register(to).put(Value::Number(face.value()));
            }
            Instruction::Look { to, feature: Feature::Suit, of }
                if let Some(suit) = eval.known_face(eval.read(of)).and_then(Face::suit) =>
            {
                self.register(to).put(Value::Suit(suit));
            }
            Instruction::Look { to, feature: Feature::Colour, of }
                if let Some(colour) = eval.known_face(eval.read(of)).and_then(Face::colour) =>
            {
                self.register(to).put(Value::Colour(colour));
            }
            Instruction::Function { to, function, ref arguments }
                if let Some(number) = eval.fast_function(function, arguments) =>
            {
                self.register(to).put(Value::Number(number));
            }
            Instruction::Walk { to, list, walking }
                if let Value::List(list) = eval.read(list)
                    && (walking >= Walking::AnyOrder || !self.state.pack.has_pools()) =>
            {
                let walk = Value::Walk(list.clone(), 0);
                self.register(to).put(walk);
                return self.pause_at_loop_entry(next);
            }
            Instruction::Feed { total, fold: Fold::List | Fold::Sort, entry, .. }
                if !matches!(eval.read(entry), Value::Arranged(..)) =>
            {
                let entry = eval.read(entry).copied();
                self.register(total).push(entry)?;
            }
            Instruction::Jump { target } => {
                self.context.spend(Self::STEPS_PER_JUMP)?;
                // The end of a round does the work of the loop's head, which saves a step.
                let Instruction::Next { to, walk, target: exit } =
                    *self.program().instruction(target)
                else {
                    return self.go_to(target);
                };
                self.walk_rounds += 1;
                if self.walk_rounds >= self.context.inquirer.tuning.rounds_of_a_long_run
                    && self.ends_a_long_run(walk)
                {
                    self.state.pc = target;
                    return stop(Event::Round);
                }
                let goes_on = self.take_next(to, walk)?;
                return if goes_on { self.go_to(target + 1) } else { self.exit(exit, walk) };
            }
            Instruction::Branch { test, when, target } => {
                let truth = match test {
                    Test::IsTrue(value) => ask!(eval.truth(eval.read(value))?),
                    Test::Compare { how, left, right } => match (eval.read(left), eval.read(right))
                    {
                        (left, right) if let Some(truth) = eval.fast_compare(how, left, right) => {
                            truth
                        }
                        _ => {
                            ask!(self.force_operands(instruction)?);
                            ask!(self.eval().test(how, self.read(left), self.read(right))?)
                        }
                    },
                };
                if truth == when {
                    // A conditional move would make the next instruction wait for the test.
                    std::hint::cold_path();
                    return self.go_to(target);
                }
            }
            Instruction::Call { to, routine, ref arguments } => {
                return self.call(to, routine, arguments);
            }
            Instruction::LookUp { to, card, ref numbers, target } => {
                let code = eval.known_face(eval.read(card)).map(Face::code);
                if let Some(&Some(number)) = code.and_then(|code| numbers.get(code as usize)) {
                    self.register(to).put(Value::Number(number));
                    return self.go_to(target);
                }
            }
            Instruction::Return(value) => return self.leave(value),
            Instruction::Next { to, walk, target } => {
                let goes_on = self.take_next(to, walk)?;
                return self.go_to(if goes_on { next } else { target });
            }
            Instruction::Visit => self.visited.insert(self.state.pc as usize),
            Instruction::Move(ref action) => {
                self.context.spend(4 + self.state.pack.laid / 256)?;
                ask!(self.force_operands(instruction)?);
                ask!(self.make(action)?);
            }
            _ => return self.execute_any(instruction, next),
        }
        self.go_to(next)
    }

    #[inline(never)]
    fn execute_any(&mut self, instruction: &Instruction, next: Pc) -> Progress<()> {
        ask!(self.force_operands(instruction)?);
        let eval = self.eval();
        match *instruction {
            Instruction::Given { parameter, target } => {
                let is_given = !matches!(self.register(parameter), Value::Nothing);
                return self.go_to(if is_given { target } else { next });
            }
            Instruction::Accelerated { target } => {
                let is_wanted = eval.inquirer().allowed.contains(Mechanisms::LAZY_SIZES)
                    && eval.inquirer().uses(Mechanisms::COUNTED_DEALS);
                return self.go_to(if is_wanted { next } else { target });
            }
            Instruction::End => return stop(Event::End),
            Instruction::Round { counter } => ask!(self.begin_round(counter)?),
            Instruction::Feed { total, fold, entry, target } => {
                let mut so_far = mem::take(self.register(total));
                let is_settled = self.eval().feed(&mut so_far, fold, self.read(entry));
                *self.register(total) = so_far;
                return self.go_to(if ask!(is_settled?) { target } else { next });
            }

            Instruction::Deck(cards) => ask!(self.lay_deck(cards)?),
            Instruction::ClosePile => self.close_pile()?,
            Instruction::Either { ref branches, .. } => {
                let way = ask!(self.one_of(ChoiceKind::Either, branches.len()));
                return self.go_to(branches[way]);
            }
            Instruction::Again { counter, target } => {
                let way = ask!(self.one_of(ChoiceKind::Repeat, 2));
                self.state.phase.is_past_odds = true;
                self.count_round(counter);
                return self.go_to([target, next][way]);
            }
            Instruction::FindStack(ref cards) => ask!(self.find_stack(cards)?),

            Instruction::Claim(claim) => self.reach_claim(claim)?,
            Instruction::Refute { .. } => return stop(Event::Refuted),
            Instruction::Deduce { claim, .. } => return stop(Event::Deduce(claim)),
            Instruction::Odds { claim, value } => {
                let value = ask!(eval.plain(eval.read(value))?);
                let kind = &self.program().claims[claim as usize].kind;
                if kind.is_average() {
                    Value::from(value.split_keys(kind.keys().len()).1).number()?;
                }
                return self.announce(Event::Odds(claim, value));
            }
            Instruction::Reach(claim) => return self.announce(Event::Reach(claim)),

            Instruction::Aside { purpose, target } if purpose > self.evaluates => {
                return self.go_to(target);
            }
            Instruction::Aside { .. } => {
                self.aside = Some((self.state.callers.len(), self.state.pc))
            }
            Instruction::Say(text) => {
                return self.announce(Event::Say(ask!(eval.plain(eval.read(text))?).to_string()));
            }
            Instruction::Show(value) => {
                return self.announce(Event::Show(ask!(self.shown(value)?).into()));
            }
            Instruction::Explain => return self.announce(Event::Explain),

            _ => {
                let to = instruction.overwrites().expect("any other instruction has a result");
                let result = ask!(self.result_of(instruction, to)?);
                self.register(to).put(result);
                return self.pause_at_loop_entry(next);
            }
        }
        self.go_to(next)
    }

    #[inline(always)]
    fn result_of(&mut self, instruction: &Instruction, to: Register) -> Progress<Value> {
        let eval = self.eval();
        let read = |operand| eval.read(operand);
        let apply = |operation, operands: &[Operand]| eval.operate(operation, operands);
        done(match *instruction {
            Instruction::Keep { from, .. } => ask!(eval.kept(read(from))?),
            Instruction::Arithmetic { how: Arithmetic::Add, left, right, .. }
                if left == Operand::Register(to)
                    && read(left).is_list()
                    && read(right).is_list() =>
            {
                self.extend(to, right)?
            }
            Instruction::Arithmetic { how, left, right, .. } => {
                ask!(apply(Operation::Arithmetic(how), &[left, right])?)
            }
            Instruction::Not { from, .. } => ask!(apply(Operation::Not, &[from])?),
            Instruction::Compare { how, left, right, .. } => {
                ask!(eval.compare(how, read(left), read(right))?)
            }
            Instruction::Index { list, index, .. } => {
                ask!(apply(Operation::Index, &[list, index])?)
            }
            Instruction::Slice { list, ref positions, .. } => {
                ask!(eval.slice(read(list), positions)?)
            }
            Instruction::Look { feature, of, .. } => ask!(eval.look(feature, read(of))?),
            Instruction::Function { function: Function::WithEntry, ref arguments, .. } => {
                ask!(self.assign_entry(arguments)?)
            }
            Instruction::Function { function, ref arguments, .. } => {
                ask!(apply(Operation::Function(function), arguments)?)
            }
            Instruction::Range { first, last, step, .. } => {
                let (first, last) = (read(first).number()?, read(last).number()?);
                Value::List(List::range(first, last, eval.step_of(step)?)?)
            }
            Instruction::List { ref items, .. } => {
                Value::list(items.iter().map(|&it| read(it).copied()))?
            }
            Instruction::Text { ref parts, .. } => ask!(apply(Operation::Text, parts)?),
            Instruction::NumberedPile { number, .. } => eval.numbered_pile(read(number))?,
            Instruction::Walk { list, walking, .. } => {
                Value::Walk(ask!(eval.entries_to_walk(read(list), walking)?), 0)
            }
            Instruction::Rounds { count, .. } => {
                let rounds = read(count).as_count()?;
                Value::Walk(List::counting(rounds as i64, -1, rounds), 0)
            }
            Instruction::Fold { fold, list, .. } => {
                let result = ask!(eval.fold(fold, read(list))?);
                if fold == Fold::All && eval.items(read(list))?.len() > 0 {
                    self.visited.insert(self.state.pc as usize);
                }
                result
            }
            Instruction::Finish { fold, total, .. } => {
                ask!(eval.finish(fold, read(Operand::Register(total)))?)
            }
            Instruction::OpenPile { name, .. } => Value::Pile(self.state.table.open_own_pile(name)),
            Instruction::Choose { kind, list, .. } => ask!(self.choose(kind, list)?),
            Instruction::Find { list, .. } => ask!(self.find_entry(list)?),
            Instruction::Decide(ref decision) => ask!(self.decide(decision)?),
            _ => unreachable!("the other instructions have been run"),
        })
    }

    /// `xs = xs + [x]`. Letting go of the old value lets the list grow in place.
    fn extend(&mut self, list: Register, added: Operand) -> Fallible<Value> {
        let eval = self.eval();
        let (joined, added) = eval.to_join(eval.read(Operand::Register(list)), eval.read(added))?;
        self.register(list).clear();
        joined.followed_by(&added).map(Value::List)
    }

    /// `xs[i] = x`, with the list, the entry and the indexes. It is done in place where it can be.
    fn assign_entry(&mut self, arguments: &[Operand]) -> Eval<Value> {
        if let [Operand::Register(own), entry, position] = *arguments
            && let Value::Number(position @ 1..) = *self.read(position)
            && let (entry, Ok(index)) = (self.read(entry).copied(), usize::try_from(position - 1))
            && let Value::List(list) = self.register(own)
            && list.set_in_place(index, entry)
        {
            return done(mem::take(self.register(own)));
        }
        self.eval().with_entry(self.read(arguments[0]), &arguments[2..], self.read(arguments[1]))
    }

    /// `to` counts from the first register of all.
    #[inline(always)]
    pub(super) fn copy(&mut self, from: Operand, to: usize) {
        match *self.read(from) {
            Value::Number(number) => self.state.registers[to].put(Value::Number(number)),
            Value::Card(card) => self.state.registers[to].put(Value::Card(card)),
            ref other => self.state.registers[to] = other.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn go_to(&mut self, next: Pc) -> Progress<()> {
        self.state.pc = next;
        done(())
    }

    /// Completes the instruction and hands the driver its result.
    pub(super) fn announce(&mut self, event: Event) -> Progress<()> {
        self.state.pc += 1;
        stop(event)
    }

    fn reach_claim(&mut self, claim: ClaimId) -> Fallible<()> {
        let kind = &self.program().claims[claim as usize].kind;
        if self.state.phase.is_past_odds && matches!(kind, ClaimKind::Odds { .. }) {
            return Err(fault(
                Code::NoOdds,
                "there are no odds after `repeat any`",
                "no number of rounds is likelier than another; write \
                 `choose n in 0..10; repeat n { … }` to say how likely each is",
            ));
        }
        self.visited.insert(self.state.pc as usize);
        self.context.spend(1)
    }
}
