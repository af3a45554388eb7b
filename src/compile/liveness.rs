//! Which registers the rest of the program can still read. States that differ only in the others are equal.

use smallvec::SmallVec;

use super::Program;
use super::instruction::{Operand, Pc, Register};

/// The work after which the remaining registers simply count as always live, which is sound.
const EFFORT: usize = 20_000_000;

#[derive(Clone, Debug)]
pub(super) struct Liveness {
    before: Vec<SmallVec<[Register; 4]>>,
    /// For each routine, the first register that was not worked out.
    always_from: Vec<Register>,
}

impl Liveness {
    pub(super) fn of(program: &Program) -> Self {
        let mut predecessors = vec![SmallVec::<[Pc; 2]>::new(); program.code.len()];
        for (instruction, pc) in program.code.iter().zip(0..) {
            instruction
                .successors(pc)
                .into_iter()
                .for_each(|next| predecessors[next as usize].push(pc));
        }
        let mut liveness =
            Self { before: vec![SmallVec::new(); program.code.len()], always_from: Vec::new() };
        let mut effort = 0;
        for routine in &program.routines {
            let mut readers = vec![Vec::new(); routine.registers as usize];
            for pc in routine.code.clone() {
                for operand in program.instruction(pc).reads() {
                    if let Operand::Register(register) = operand {
                        readers[register as usize].push(pc);
                    }
                }
            }
            let mut register = 0;
            for readers in readers {
                if effort > EFFORT {
                    break;
                }
                effort += liveness.spread(register, readers, program, &predecessors);
                register += 1;
            }
            liveness.always_from.push(register);
        }
        liveness
    }

    /// Marks a register live from its readers back to its writers, and gives the work that took.
    fn spread(
        &mut self,
        register: Register,
        mut pending: Vec<Pc>,
        program: &Program,
        from: &[SmallVec<[Pc; 2]>],
    ) -> usize {
        let mut work = 0;
        while let Some(pc) = pending.pop() {
            let live = &mut self.before[pc as usize];
            if live.last() != Some(&register) {
                live.push(register);
                work += 1;
                let passes_it_on =
                    |&&pc: &&Pc| program.instruction(pc).overwrites() != Some(register);
                pending.extend(from[pc as usize].iter().filter(passes_it_on));
            }
        }
        work
    }
}

impl Program {
    /// The registers that matter to a routine which is about to run this instruction.
    #[inline]
    pub(crate) fn live_before(&self, pc: Pc) -> impl Iterator<Item = Register> {
        let liveness = self.liveness.get_or_init(|| Liveness::of(self));
        let routine = self.site(pc).routine as usize;
        let always = liveness.always_from[routine]..self.routines[routine].registers;
        liveness.before[pc as usize].iter().copied().chain(always)
    }
}
