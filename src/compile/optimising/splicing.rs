//! Replacing instructions by runs of others, with every address put right.

use std::slice;

use crate::base::fuel::Steps;
use crate::base::limits;
use crate::compile::instruction::{Instruction, Operand, Pc, Register, Test};
use crate::compile::program::Program;
use crate::resolve::Function;

pub(crate) struct Optimised {
    pub(crate) program: Program,
    /// For each instruction, the one that it comes from in the program as it was written.
    pub(crate) origins: Vec<Pc>,
}

/// What stands in the place of one instruction.
pub(super) struct Splice {
    /// A target is an old address, or else one from [`Optimised::local`].
    pub(super) code: Vec<Instruction>,
    /// How many of the first instructions a backward jump to here passes over.
    pub(super) preheader: usize,
}

impl From<Vec<Instruction>> for Splice {
    fn from(code: Vec<Instruction>) -> Self {
        Self { code, preheader: 0 }
    }
}

impl Optimised {
    /// A call or a jump takes eight steps, so these can't stand for more calls than the limit.
    pub(crate) const STEPS: Steps = 7 * limits::CALLS as Steps;

    pub(super) fn of(program: &Program) -> Self {
        Self { program: program.for_slicing(), origins: (0..program.code.len() as Pc).collect() }
    }

    /// The address of a splice's own instruction.
    pub(super) fn local(&self, index: usize) -> Pc {
        (self.program.code.len() + index) as Pc
    }

    /// So many more registers for the routine of an instruction. Gives the first.
    pub(super) fn fresh_registers(&mut self, pc: Pc, count: Register) -> Register {
        let routine = self.program.site(pc).routine;
        let registers = &mut self.program.routines[routine as usize].registers;
        *registers += count;
        *registers - count
    }

    /// An instruction for which there is no splice stays.
    pub(super) fn splice(&mut self, mut splice_at: impl FnMut(&mut Self, Pc) -> Option<Splice>) {
        let size = self.program.code.len() as Pc;
        let splice = |pc| {
            splice_at(self, pc).unwrap_or_else(|| vec![self.program.instruction(pc).clone()].into())
        };
        let splices = Vec::from_iter((0..size).map(splice));
        let (mut starts, mut preheaders) = (vec![0], Vec::new());
        for Splice { code, preheader } in &splices {
            starts.push(starts[starts.len() - 1] + code.len() as Pc);
            preheaders.push(*preheader as Pc);
        }
        let (mut code, mut sites, mut origins) = (Vec::new(), Vec::new(), Vec::new());
        for (pc, splice) in splices.into_iter().enumerate() {
            for mut instruction in splice.code {
                for target in instruction.targets_mut() {
                    *target = match (target.checked_sub(size), *target as usize) {
                        (Some(local), _) => starts[pc] + local,
                        (None, old) if old <= pc => starts[old] + preheaders[old],
                        (None, old) => starts[old],
                    };
                }
                code.push(instruction);
                sites.push(self.program.sites[pc]);
                origins.push(self.origins[pc]);
            }
        }
        let program = &mut self.program;
        (program.code, program.sites, self.origins) = (code, sites, origins);
        for routine in &mut program.routines {
            routine.code = starts[routine.code.start as usize]..starts[routine.code.end as usize];
        }
        program.loops.iter_mut().for_each(|it| it.end = starts[it.end as usize + 1] - 1);
        program.liveness.take();
    }
}

impl Instruction {
    pub(super) fn targets_mut(&mut self) -> &mut [Pc] {
        match self {
            Self::Either { branches, .. } => branches,
            other => other.target_mut().map_or(&mut [], slice::from_mut),
        }
    }

    /// Its result and its operands, if it is *simple*: it changes nothing but that result, and
    /// needs no driver. Only such instructions are moved, or have their registers changed.
    pub(super) fn simple_parts(&mut self) -> Option<(Option<&mut Register>, Vec<&mut Operand>)> {
        Some(match self {
            Self::Function { function: Function::WithEntry, .. } => return None,
            Self::Copy { to, from }
            | Self::Keep { to, from }
            | Self::Not { to, from }
            | Self::Look { to, of: from, .. }
            | Self::LookUp { to, card: from, .. } => (Some(to), vec![from]),
            Self::Arithmetic { to, left, right, .. }
            | Self::Compare { to, left, right, .. }
            | Self::Index { to, list: left, index: right } => (Some(to), vec![left, right]),
            Self::List { to, items: many }
            | Self::Text { to, parts: many }
            | Self::Function { to, arguments: many, .. } => (Some(to), many.iter_mut().collect()),
            Self::Branch { test: Test::Compare { left, right, .. }, .. } => {
                (None, vec![left, right])
            }
            Self::Branch { test: Test::IsTrue(one), .. } | Self::Return(Some(one)) => {
                (None, vec![one])
            }
            Self::Jump { .. } => (None, Vec::new()),
            _ => return None,
        })
    }

    pub(super) fn is_simple(&self) -> bool {
        self.clone().simple_parts().is_some()
    }
}
