//! The one record of what a proof has come across.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::compile::Pc;
use crate::machine::{Fork, Ways};
use crate::outcome::ChoiceKind;

#[derive(Clone, Default)]
pub(in crate::prove) struct Visits {
    /// See [`Machine::visited`](crate::machine::Machine::visited).
    pub(in crate::prove) instructions: FixedBitSet,
    /// Each with its number of ways, if that has always been the same.
    pub(in crate::prove) forks: FxHashMap<Pc, (ChoiceKind, Option<u64>)>,
}

impl Visits {
    pub(in crate::prove) fn contains(&self, pc: Pc) -> bool {
        self.instructions.contains(pc as usize)
    }

    pub(in crate::prove) fn note_fork(&mut self, pc: Pc, Fork { kind, ways }: Fork) {
        self.note(pc, kind, if let Ways::Even(ways) = ways { Some(ways) } else { None });
    }

    pub(in crate::prove) fn absorb(&mut self, other: &Self) {
        self.instructions.union_with(&other.instructions);
        other.forks.iter().for_each(|(&pc, &(kind, ways))| self.note(pc, kind, ways));
    }

    fn note(&mut self, pc: Pc, kind: ChoiceKind, ways: Option<u64>) {
        let (_, usual) = self.forks.entry(pc).or_insert((kind, ways));
        *usual = usual.filter(|_| *usual == ways);
    }
}
