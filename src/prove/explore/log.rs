//! Which instructions have been run, for a driver that takes them one at a time.

use fixedbitset::FixedBitSet;

use crate::compile::{Instruction, Pc};
use crate::machine::Machine;

#[derive(Default)]
pub(in crate::prove) struct InstructionLog {
    begun: FixedBitSet,
    /// The same, without the folds that were only ever given an empty list.
    had_input: FixedBitSet,
}

impl InstructionLog {
    /// Notes the instruction that a machine is about to run.
    #[inline]
    pub(in crate::prove) fn note(&mut self, machine: &Machine) {
        let pc = machine.state.pc();
        if self.has_had_input(pc) {
            return;
        }
        self.begun.grow_and_insert(pc as usize);
        if !matches!(*machine.instruction(), Instruction::Fold { list, .. }
            if machine.entry(machine.read(list), 0).is_none())
        {
            self.had_input.grow_and_insert(pc as usize);
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.begun.union_with(&other.begun);
        self.had_input.union_with(&other.had_input);
    }

    pub(in crate::prove) fn has_begun(&self, pc: Pc) -> bool {
        self.begun.contains(pc as usize)
    }

    pub(in crate::prove) fn has_had_input(&self, pc: Pc) -> bool {
        self.had_input.contains(pc as usize)
    }
}
