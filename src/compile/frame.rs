//! The registers, open loops and own piles of the routine that is being compiled.
//!
//! Registers are allocated like a stack: a scope gives back those that it took.

use rustc_hash::FxHashMap;

use super::instruction::{Operand, Pc, Register};
use crate::diagnostic::Span;
use crate::resolve::RoutineId;
use crate::syntax::tree::Expr;

/// Forward jumps whose target is yet to come.
pub(super) type Jumps = Vec<Pc>;

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) routine: RoutineId,
    pub(super) statement: Span,
    /// The register of each variable, by the span of its definition.
    pub(super) variables: FxHashMap<Span, Register>,
    /// The variables that have been read, for an `assert` to show.
    pub(super) mentioned: Vec<(&'a str, Register)>,
    /// Expressions whose values are at hand.
    pub(super) available: Vec<(&'a Expr, Operand)>,
    /// The `pile` statements of the open blocks.
    pub(super) own_piles: Vec<Span>,
    pub(super) loops: Vec<OpenLoop>,
    /// The variable of the innermost loop over a list.
    pub(super) walked: Option<Span>,
    /// The first free register.
    pub(super) in_use: Register,
    used_by_statement: Register,
    /// How many the routine needs.
    pub(super) registers: Register,
}

pub(super) struct OpenLoop {
    pub(super) breaks: Jumps,
    /// How many own piles were open when it began.
    pub(super) own_piles: usize,
}

impl Frame<'_> {
    pub(super) fn new(routine: RoutineId, statement: Span) -> Self {
        Self { routine, statement, ..Self::default() }
    }

    pub(super) fn fresh(&mut self) -> Register {
        self.in_use += 1;
        self.registers = self.registers.max(self.in_use);
        self.used_by_statement = self.used_by_statement.max(self.in_use);
        self.in_use - 1
    }

    pub(super) fn bind(&mut self, definition: Span, register: Register) {
        self.variables.insert(definition, register);
    }

    /// Gives the statement that it is nested in.
    pub(super) fn begin_statement(&mut self, statement: Span) -> Span {
        self.mentioned.clear();
        self.used_by_statement = self.in_use;
        std::mem::replace(&mut self.statement, statement)
    }

    /// Keeps the rest of the statement out of the registers that it has used so far.
    pub(super) fn reserve_used_registers(&mut self) {
        self.in_use = self.used_by_statement;
    }
}
