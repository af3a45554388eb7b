//! Putting off a fork in a pure expression, by tabulating the rest of it.
//!
//! The compiler marks such expressions as [`Region`]s. Where one is about to fork, the machine runs
//! from there to its end once for each case of the unknown card, and then goes on with a lazy
//! value. A region changes only registers, so the runs leave no trace.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::event::{Event, Progress, done, stop};
use super::run::Machine;
use super::state::{Caller, State};
use super::value::Value;
use crate::base::tuning::Mechanisms;
use crate::compile::{Fold, Instruction, Operand, Region, RegionKind};
use crate::symbolic::{CaseAnalysis, Joint, Plain, Question, Tabulation};

/// Of one run. Longer work is better shared, as it is by the states after a fork.
const MOST_INSTRUCTIONS: usize = 100;

impl Machine<'_> {
    /// Gives whether the machine has gone past the region that it stands in. If not, it is as it
    /// was. An event is a better question to ask than the one that the region has come to.
    #[cold]
    pub(super) fn tabulate_region(&mut self) -> Progress<bool> {
        let Some(region) = self.region() else { return done(false) };
        let inquirer = &self.context.inquirer;
        let is_joint = region.kind == RegionKind::Summand
            && inquirer.allowed.contains(Mechanisms::JOINT_TABLES);
        inquirer.analysis.replace(Some(CaseAnalysis::of_at_most(if is_joint { 3 } else { 1 })));
        let slots = |state: &State| {
            (state.references(), state.table.piles().map(|it| it.1.len()).sum::<usize>())
        };
        let before = cfg!(debug_assertions).then(|| slots(&self.state));
        let has_run = self.run_each_case(region);
        debug_assert_eq!(before, Some(slots(&self.state)), "a region changes only registers");
        let analysis = self.context.inquirer.analysis.take().expect("an analysis is under way");
        let tabulation = ask!(has_run?).then(|| self.context.inquirer.tabulation(&analysis));
        let (eval, inquirer) = (self.eval(), &self.context.inquirer);
        let (result, mechanism) = match tabulation.flatten() {
            Some(Tabulation::OfOne(slot, tabulated)) => match eval.attribute_of(slot, tabulated) {
                Continue(Some(result)) => (result, Mechanisms::TABLES),
                _ => return done(false),
            },
            Some(Tabulation::OfSeveral(sum)) => (sum.into(), Mechanisms::JOINT_TABLES),
            None => return done(false),
        };
        inquirer.uses(mechanism);
        self.leave_region(region, result)
    }

    /// An operation on an attribute, or a comparison of sums, has had its own chance to be lazy.
    fn region(&self) -> Option<Region> {
        let region = self.program().site(self.state.pc).region?;
        let inquirer = &self.context.inquirer;
        let is_lazy = |it: &Operand| match self.read(*it) {
            Value::Sum(_) => matches!(self.instruction(), Instruction::Compare { .. }),
            other => matches!(other, Value::Of(_)),
        };
        let suits = match region.kind {
            RegionKind::Operation => !self.instruction().reads().iter().any(is_lazy),
            RegionKind::Filter => inquirer.allowed.contains(Mechanisms::SELECTIONS),
            RegionKind::Conditional | RegionKind::Summand => true,
        };
        // Having stored the state, a search asks again, and only a filter may then ask otherwise.
        let is_due = inquirer.defers || region.kind == RegionKind::Filter;
        let is_allowed = inquirer.allowed.contains(Mechanisms::TABLES | Mechanisms::LAZY_VALUES);
        (suits && is_due && is_allowed && !self.feeds_back(region)).then_some(region)
    }

    /// See [`Program::feeds_back`](crate::compile::Program::feeds_back). Calls under way count too.
    fn feeds_back(&self, Region { kind, end, to }: Region) -> bool {
        let (program, mut known) = (self.program(), self.context.feeding_back.borrow_mut());
        let call = |&Caller { pc, .. }| Some((pc..pc + 1, program.instruction(pc).overwrites()?));
        let mut all = self.state.callers.iter().filter_map(call).chain([(self.state.pc..end, to)]);
        matches!(kind, RegionKind::Operation | RegionKind::Conditional)
            && all.any(|(code, to)| {
                *known.entry(code.start).or_insert_with(|| program.feeds_back(code, to))
            })
    }

    /// Gives whether every case has come to a result, or to a failure.
    fn run_each_case(&mut self, region: Region) -> Progress<bool> {
        let state = &self.state;
        let (pc, base, top, depth) = (state.pc, state.base, state.top, state.callers.len());
        let live = self.program().live_before(pc).map(|it| base + it as usize);
        let saved = live.map(|it| (it, state.registers[it].clone())).collect_vec();
        let defers = std::mem::replace(&mut self.context.inquirer.defers, false);
        let has_run = loop {
            let result = self.run_to_the_end_of(region, depth);
            (self.state.pc, self.state.base, self.state.top) = (pc, base, top);
            self.state.callers.truncate(depth);
            saved.iter().for_each(|(index, value)| self.state.registers[*index].set(value));
            let result = match result {
                Ok(Continue(Some(result))) => Some(result),
                Err(fault) if !fault.is_exhaustion() => None,
                Ok(Break(event))
                    if region.kind == RegionKind::Filter && matches!(*event, Event::Reveal(_))
                        || matches!(*event, Event::Refine(_)) =>
                {
                    break Ok(Break(event));
                }
                _ => break done(false),
            };
            let mut analysis = self.context.inquirer.analysis.borrow_mut();
            if !analysis.as_mut().is_some_and(|it| it.note(result)) {
                break done(true);
            }
        };
        self.context.inquirer.defers = defers;
        has_run
    }

    /// `None` if it gives no single value, or does more than work one out.
    fn run_to_the_end_of(&mut self, region: Region, depth: usize) -> Progress<Option<Plain>> {
        for _ in 0..MOST_INSTRUCTIONS {
            let (pc, is_own) = (self.state.pc, self.state.callers.len() == depth);
            let result = match (self.instruction(), region.kind) {
                (_, RegionKind::Filter) if is_own && pc >= region.end => {
                    Value::Bool(pc == region.end)
                }
                (_, RegionKind::Summand) if is_own && pc > region.end => Value::Number(0),
                (&Instruction::Feed { fold, entry, .. }, _) if is_own && pc == region.end => {
                    let entry = ask!(self.eval().forced(self.read(entry))?);
                    let number =
                        if fold == Fold::Count { entry.truth()?.into() } else { entry.number()? };
                    if number.unsigned_abs() > Joint::LARGEST {
                        break;
                    }
                    Value::Number(number)
                }
                (&Instruction::Return(Some(result)), _) if is_own && pc != region.end => {
                    self.read(result).clone()
                }
                _ if is_own && pc == region.end => self.read(Operand::Register(region.to)).clone(),
                (Instruction::Visit | Instruction::Walk { .. }, _) => break,
                (&Instruction::Call { routine, .. }, _)
                    if self.program().routine(routine).is_move =>
                {
                    break;
                }
                _ => {
                    ask!(self.execute_one()?);
                    continue;
                }
            };
            // A literal face is not the same as the card that has it.
            let is_single = |it: &Plain| !matches!(it, Plain::Face(_));
            return done(ask!(self.eval().forced(&result)?).scalar().filter(is_single));
        }
        done(None)
    }

    fn leave_region(&mut self, Region { kind, end, to }: Region, result: Value) -> Progress<bool> {
        match (kind, self.program().instruction(end)) {
            (RegionKind::Summand, &Instruction::Feed { total, .. }) => {
                let mut so_far = std::mem::take(self.register(total));
                let is_fed = self.eval().feed(&mut so_far, Fold::Sum, &result);
                *self.register(total) = so_far;
                if !matches!(is_fed, Ok(Continue(_))) {
                    return done(false);
                }
                self.state.pc = end + 1;
            }
            (RegionKind::Filter, &Instruction::Feed { total, entry, .. }) => {
                let pack = &self.state.pack;
                let card = self.read(entry).card().map(|card| pack.resolve(card));
                let term = result.term().filter(|term| Some(term.card()) == card);
                let Some(term) = term.filter(|&it| self.context.inquirer.can_select(pack, it))
                else {
                    return done(false);
                };
                self.register(total).push(Value::Selected(term))?;
                self.state.pc = end + 1;
            }
            _ => {
                self.register(to).put(result);
                self.state.pc = end;
            }
        }
        done(true)
    }

    /// Turns the entries that are [`Value::Selected`] into cards, as far as the first question.
    pub(super) fn settle_selection(&mut self, total: u32) -> Progress<()> {
        let Value::List(list) = self.read(Operand::Register(total)) else { return done(()) };
        let (inquirer, pack) = (&self.context.inquirer, &self.state.pack);
        let selected = |it: &Value| if let Value::Selected(term) = *it { Some(term) } else { None };
        let (mut rest, mut entries, mut question) =
            (list.underlying(0), Vec::new(), None::<Question>);
        while let Some(first) = rest.first().filter(|_| question.is_none()) {
            let terms = rest.iter().map_while(selected).collect_vec();
            let mut done = 1;
            match (!terms.is_empty()).then(|| inquirer.select(pack, &terms)) {
                None => entries.push(first.clone()),
                Some(Continue((count, cards))) => {
                    entries.extend(cards.into_iter().map(Value::Card));
                    done = count;
                }
                Some(Break(asked)) => (done, question) = (0, Some(asked)),
            }
            rest = &rest[done..];
        }
        *self.register(total) = Value::list(entries.into_iter().chain(rest.iter().cloned()))?;
        question.map_or(done(()), |question| stop(question.into()))
    }
}
