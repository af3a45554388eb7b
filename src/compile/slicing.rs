//! Program slicing (Weiser, 1981): copies of a program that leave some statements out.
//!
//! Each instruction keeps its address, so what is found out about a slice speaks of the whole.

use std::ops::Range;

use super::instruction::{Instruction, Move, Pc, Purpose};
use super::program::{EntryPoint, Program};
use crate::resolve::Function;

impl Program {
    /// A copy to be changed.
    pub(crate) fn for_slicing(&self) -> Self {
        let mut copy = self.clone();
        copy.liveness.take();
        copy
    }

    /// Jumps over the statement that holds an instruction of `whole`, if nothing after it can tell.
    pub(crate) fn skip_statement(&mut self, whole: &Self, pc: Pc) {
        let Range { start, end } = whole.statement_around(pc);
        let live: Vec<_> = whole.live_before(end).collect();
        let leaves_no_trace = |pc| match whole.instruction(pc) {
            Instruction::End | Instruction::Return(_) | Instruction::ClosePile => false,
            other => {
                other.successors(pc).iter().all(|next| (start..=end).contains(next))
                    && other.overwrites().is_none_or(|register| !live.contains(&register))
            }
        };
        if (start..end).all(leaves_no_trace) {
            self.code[start as usize..end as usize].fill(Instruction::Jump { target: end });
        }
    }

    /// Leaves a routine only these instructions, which begin at a fresh start or at its own.
    pub(crate) fn confine(&mut self, EntryPoint(routine): EntryPoint, kept: Range<Pc>) {
        let Range { start, end } = self.routine(routine).code;
        let skip = Instruction::Jump { target: kept.start };
        self.code[start as usize..kept.start as usize].fill(skip);
        self.code[kept.end as usize..end as usize].fill(Instruction::End);
    }

    /// Makes a proof evaluate `say` and `show`, as far as they can fail. Putting a value into words
    /// would look at every card in it, and fails only for a pile that isn't there.
    pub(crate) fn cover_patter(&mut self) {
        self.routines.iter_mut().for_each(|routine| routine.registers += 1);
        for pc in 0..self.code.len() {
            let spare = self.routine(self.sites[pc].routine).registers - 1;
            self.code[pc] = match self.code[pc..] {
                [Instruction::Text { to, ref parts }, Instruction::Say(_), ..] => {
                    Instruction::List { to, items: parts.clone() }
                }
                [Instruction::Say(from) | Instruction::Show(Some(from)), ..] => {
                    Instruction::Keep { to: spare, from }
                }
                [Instruction::Aside { purpose: Purpose::Audience, .. }, ..]
                | [Instruction::Show(None) | Instruction::Explain, ..] => Instruction::Visit,
                _ => continue,
            };
        }
    }

    /// Whether an instruction begins patter that has anything to work out.
    pub(crate) fn may_be_failing_patter(&self, pc: Pc) -> bool {
        match self.code[pc as usize..] {
            [Instruction::Aside { purpose: Purpose::Audience, target }, ..] => {
                target > pc + 2 || !self.registers_read(pc + 1).is_empty()
            }
            _ => false,
        }
    }

    /// Where the statements begin that every performance of a routine passes once, or ends before.
    pub(crate) fn outermost_statements(&self, EntryPoint(routine): EntryPoint) -> Vec<Pc> {
        let (code, mut starts, mut furthest) = (self.routine(routine).code.clone(), Vec::new(), 0);
        // For each instruction, the earliest statement that it or a later one belongs to.
        let mut earliest: Vec<_> = code.clone().map(|pc| self.site(pc).statement).collect();
        earliest.pop();
        (1..earliest.len())
            .rev()
            .for_each(|at| earliest[at - 1] = earliest[at - 1].min(earliest[at]));
        for (pc, earliest) in code.clone().zip(earliest) {
            let own = self.site(pc).statement;
            let is_first = pc == code.start || self.site(pc - 1).statement != own;
            starts.extend((is_first && furthest <= pc && earliest == own).then_some(pc));
            furthest = self.instruction(pc).successors(pc).into_iter().fold(furthest, Pc::max);
        }
        starts
    }

    /// Those of them that lay a new deck, and go on with no variable or card from before.
    pub(crate) fn fresh_starts(&self, entry: EntryPoint) -> Vec<Pc> {
        let is_fresh = |&start: &Pc| {
            let mut own = self.statement_around(start);
            own.clone().any(|pc| matches!(self.instruction(pc), Instruction::Deck(_)))
                && self.live_before(start).next().is_none()
                && !own.any(|pc| self.reads_the_table(pc))
        };
        self.outermost_statements(entry).into_iter().filter(is_fresh).collect()
    }

    pub(crate) fn statement_around(&self, pc: Pc) -> Range<Pc> {
        let site = self.site(pc);
        let routine = &self.routine(site.routine).code;
        let is_own = |&pc: &Pc| self.site(pc).statement == site.statement;
        let start = (routine.start..pc).rev().take_while(is_own).last().unwrap_or(pc);
        start..(pc..routine.end).find(|pc| !is_own(pc)).unwrap_or(routine.end - 1)
    }
}

impl Instruction {
    /// Whether a new deck leaves something of this instruction by which a later one goes: the count
    /// of `find`s and the free choices before them, that there are no odds after a `repeat any`, or
    /// the width of a grid.
    pub(crate) fn outlasts_a_deck(&self) -> [bool; 3] {
        let lays_a_grid = matches!(self, Self::Move(it) if matches!(**it, Move::Layout { .. }));
        [true, matches!(self, Self::Again { .. }), lays_a_grid]
    }

    /// Whether it goes by each of those three.
    pub(crate) fn looks_past_a_deck(&self) -> [bool; 3] {
        let reads_a_width = matches!(self, Self::Function { function, arguments, .. }
            if matches!(function, Function::Rows | Function::Columns | Function::Diagonals)
                && arguments.len() == 1);
        [
            matches!(self, Self::Find { .. } | Self::FindStack(_)),
            matches!(self, Self::Odds { .. }),
            reads_a_width,
        ]
    }
}
