//! The variables, registers, loops and own piles of the routine that is being compiled.

use rustc_hash::FxHashMap;

use super::Compiler;
use super::declarations::Home;
use super::emitter::Jumps;
use super::instruction::{Instruction, Register, RoutineId};
use super::recall::Recalled;
use crate::diagnostic::Span;

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub(super) home: Home,
    pub(super) routine: RoutineId,
    pub(super) is_move: bool,
    pub(super) parameters: Register,
    pub(super) statement: Span,
    /// The variables that have been read, for an `assert` to show.
    pub(super) mentioned: Vec<(&'a str, Register)>,
    /// The `pile` statements of the open blocks.
    pub(super) own_piles: Vec<(Span, Register)>,
    pub(super) loops: Vec<OpenLoop>,
    pub(super) recalled: Vec<Recalled<'a>>,
    /// Each name's registers, the visible one last.
    variables: FxHashMap<&'a str, Vec<Register>>,
    declared: Vec<&'a str>,
    in_use: Register,
    used_by_statement: Register,
    pub(super) registers: Register,
}

pub(super) struct OpenLoop {
    pub(super) breaks: Jumps,
    /// How many own piles were open when it began.
    pub(super) own_piles: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn new(home: Home, routine: RoutineId, statement: Span) -> Self {
        Self { home, routine, statement, ..Self::default() }
    }

    pub(super) fn fresh(&mut self) -> Register {
        self.in_use += 1;
        self.registers = self.registers.max(self.in_use);
        self.used_by_statement = self.used_by_statement.max(self.in_use);
        self.in_use - 1
    }

    pub(super) fn begin_statement(&mut self, statement: Span) -> Span {
        self.mentioned.clear();
        self.used_by_statement = self.in_use;
        std::mem::replace(&mut self.statement, statement)
    }

    /// Keeps the rest of the statement out of the registers that it has used so far.
    pub(super) fn spare_used_registers(&mut self) {
        self.in_use = self.used_by_statement;
    }

    pub(super) fn declare(&mut self, name: &'a str, register: Register) {
        self.variables.entry(name).or_default().push(register);
        self.declared.push(name);
    }

    pub(super) fn variable(&self, name: &str) -> Option<Register> {
        self.variables.get(name)?.last().copied()
    }

    pub(super) fn variables_declared(&self) -> usize {
        self.declared.len()
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = (&'a str, Register)> {
        self.declared.iter().filter_map(|&name| Some((name, self.variable(name)?)))
    }
}

impl Compiler<'_> {
    /// Whatever `inside` declares or reserves ends with it.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let Scope { in_use, ref declared, ref own_piles, .. } = self.scope;
        let (declared, own_piles) = (declared.len(), own_piles.len());
        let result = inside(self);
        self.close_own_piles(own_piles);
        self.scope.own_piles.truncate(own_piles);
        for name in self.scope.declared.drain(declared..) {
            self.scope.variables.entry(name).or_default().pop();
        }
        self.scope.in_use = in_use;
        result
    }

    /// Closes all but the first `kept` own piles, each reported at its `pile` statement.
    pub(super) fn close_own_piles(&mut self, kept: usize) {
        let statement = self.scope.statement;
        for index in (kept..self.scope.own_piles.len()).rev() {
            self.scope.statement = self.scope.own_piles[index].0;
            self.emit(self.scope.statement, Instruction::ClosePile);
        }
        self.scope.statement = statement;
    }
}
