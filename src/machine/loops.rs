//! The rounds of loops, and when the driver gets a look at one.

use super::event::{Event, Progress, done, stop};
use super::fault::{Fallible, too_large};
use super::run::Machine;
use super::value::Value;
use crate::base::limits;
use crate::base::tuning::Mechanisms;
use crate::compile::{Instruction, Operand, Pc, Register};

/// How many rounds of `while` may pass before the driver gets a look, on a small pack.
const ROUNDS_UNWATCHED: usize = 64;
const ROUNDS_BETWEEN_STOPS: usize = 4;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn take_next(&mut self, to: Register, walk: Register) -> Fallible<bool> {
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
        let entry = list.get(index);
        self.register(to).put(entry);
        Ok(true)
    }

    /// Goes on to `next`, but stops there if it heads a long outermost loop and performances are to
    /// merge. They may have become alike since their last fork.
    #[inline(always)]
    pub(super) fn pause_at_loop_entry(&mut self, next: Pc) -> Progress<()> {
        if self.merges
            && let Instruction::Next { walk, .. } = *self.program().instruction(next)
            && self.rounds_left_of_a_long_loop(walk).is_some()
            && !self.is_in_a_loop()
        {
            return self.announce(Event::Round);
        }
        self.go_to(next)
    }

    #[inline(never)]
    fn is_in_a_loop(&self) -> bool {
        self.state.call_stack().any(|pc| self.program().loops_around(pc).next().is_some())
    }

    /// Leaves a loop that has had all its rounds. A search with bags stores the state after a pass,
    /// to close its bags before another takes hold of their cards.
    #[inline]
    pub(super) fn exit(&mut self, exit: Pc, walk: Register) -> Progress<()> {
        self.state.pc = exit;
        let ends_a_pass = self.context.inquirer.allowed.contains(Mechanisms::ANY_ORDER)
            && self.state.pack.has_pools()
            && (self.read(Operand::Register(walk)).holds_cards() || !self.is_in_a_loop());
        if ends_a_pass { stop(Event::Round) } else { done(()) }
    }

    /// Gives whether to stop there. It goes by the rounds that are left, so that all performances
    /// stop at the same ones.
    #[inline(never)]
    pub(super) fn ends_a_long_run(&mut self, walk: Register) -> bool {
        let is_due = self
            .rounds_left_of_a_long_loop(walk)
            .is_some_and(|left| left % ROUNDS_BETWEEN_STOPS == 1);
        if is_due {
            (self.long_runs, self.walk_rounds) = (self.long_runs + 1, 0);
        }
        is_due && self.merges
    }

    fn rounds_left_of_a_long_loop(&self, walk: Register) -> Option<usize> {
        let Value::Walk(list, taken) = self.read(Operand::Register(walk)) else { return None };
        Some(list.len() - *taken as usize)
            .filter(|&it| it >= self.context.inquirer.tuning.rounds_of_a_long_loop)
    }

    pub(super) fn begin_round(&mut self, counter: Register) -> Progress<()> {
        // A look at the state costs as much as the pack is large, so large packs get fewer.
        if self.while_rounds >= ROUNDS_UNWATCHED.max(self.state.pack.laid) {
            return stop(Event::Round);
        }
        self.while_rounds += 1;
        let here = (self.state.callers.len(), self.state.pc);
        self.outermost_round = Some(self.outermost_round.map_or(here, |outer| outer.min(here)));
        self.count_round(counter);
        done(())
    }

    pub(super) fn count_round(&mut self, counter: Register) {
        if let Value::Number(rounds) = self.register(counter) {
            *rounds = rounds.saturating_add(1);
        }
    }
}
