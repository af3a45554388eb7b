//! Liveness analysis: which registers the rest of a routine can still read. States that differ
//! only in the others are equal. Each register is traced backward from its readers to its writers.

use std::ops::Range;

use smallvec::SmallVec;

use super::instruction::{Instruction, Operand, Pc, Register};
use crate::resolve::RoutineId;

/// The work after which the remaining registers simply count as always live, which is sound.
const EFFORT: usize = 20_000_000;

#[derive(Clone, Debug)]
pub(super) struct Liveness {
    before: Vec<SmallVec<[Register; 4]>>,
    /// Those that each instruction reads itself.
    pub(super) read: Vec<SmallVec<[Register; 4]>>,
    /// For each routine, the registers that were not traced.
    always: Vec<Range<Register>>,
}

impl Liveness {
    /// `routines` gives the code of each routine and its number of registers.
    pub(super) fn of(
        code: &[Instruction],
        routines: impl Iterator<Item = (Range<Pc>, Register)>,
    ) -> Self {
        let mut predecessors = vec![SmallVec::<[Pc; 2]>::new(); code.len()];
        for (instruction, pc) in code.iter().zip(0..) {
            instruction
                .successors(pc)
                .into_iter()
                .for_each(|next| predecessors[next as usize].push(pc));
        }
        let register =
            |it| if let Operand::Register(register) = it { Some(register) } else { None };
        let read = code.iter().map(|it| it.reads().into_iter().filter_map(register).collect());
        let (before, always) = (vec![SmallVec::new(); code.len()], Vec::new());
        let mut liveness = Self { before, read: read.collect(), always };
        let mut effort = 0;
        for (routine, registers) in routines {
            let mut readers = vec![Vec::new(); registers as usize];
            for pc in routine {
                liveness.read[pc as usize].iter().for_each(|&it| readers[it as usize].push(pc));
            }
            let mut register = 0;
            for readers in readers {
                if effort > EFFORT {
                    break;
                }
                effort += liveness.spread(register, readers, code, &predecessors);
                register += 1;
            }
            liveness.always.push(register..registers);
        }
        liveness
    }

    /// Marks a register live from its readers back to its writers, and gives the work that took.
    fn spread(
        &mut self,
        register: Register,
        mut pending: Vec<Pc>,
        code: &[Instruction],
        from: &[SmallVec<[Pc; 2]>],
    ) -> usize {
        let mut work = 0;
        while let Some(pc) = pending.pop() {
            let live = &mut self.before[pc as usize];
            if live.last() != Some(&register) {
                live.push(register);
                work += 1;
                let passes_it_on = |&&pc: &&Pc| code[pc as usize].overwrites() != Some(register);
                pending.extend(from[pc as usize].iter().filter(passes_it_on));
            }
        }
        work
    }

    #[inline]
    pub(super) fn before(&self, pc: Pc, routine: RoutineId) -> impl Iterator<Item = Register> {
        self.before[pc as usize].iter().copied().chain(self.always[routine as usize].clone())
    }
}
