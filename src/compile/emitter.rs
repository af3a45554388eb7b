//! The program as it grows.

use rustc_hash::FxHashMap;

use super::Compiler;
use super::instruction::{ClaimId, Instruction, Operand, Pc, Register};
use super::program::{Claim, ClaimKind, Constant, Loop, Program, Site};
use crate::diagnostic::Span;

#[derive(Default)]
pub(super) struct Emitter {
    pub(super) program: Program,
    known_constants: FxHashMap<Constant, u32>,
    innermost_loop: Option<u32>,
}

/// Jumps whose target is yet to come.
pub(super) type Jumps = Vec<Pc>;

/// The target of a jump until it is landed.
pub(super) const LATER: Pc = Pc::MAX;

impl Compiler<'_> {
    pub(super) fn here(&self) -> Pc {
        self.emitter.program.code.len() as Pc
    }

    pub(super) fn emit(&mut self, span: Span, instruction: Instruction) -> Pc {
        let pc = self.here();
        let site =
            Site::new(span, self.scope.statement, self.scope.routine, self.emitter.innermost_loop);
        self.emitter.program.code.push(instruction);
        self.emitter.program.sites.push(site);
        pc
    }

    pub(super) fn jump(&mut self, span: Span) -> Pc {
        self.emit(span, Instruction::Jump { target: LATER })
    }

    /// Makes these jumps go to the next instruction.
    pub(super) fn land(&mut self, jumps: impl IntoIterator<Item = Pc>) {
        let here = self.here();
        for pc in jumps {
            if let Some(target) = self.emitter.program.code[pc as usize].target_mut() {
                *target = here;
            }
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Operand {
        let constants = &mut self.emitter.program.constants;
        Operand::Constant(*self.emitter.known_constants.entry(constant).or_insert_with_key(
            |constant| {
                constants.push(constant.clone());
                constants.len() as u32 - 1
            },
        ))
    }

    pub(super) fn set(&mut self, span: Span, to: Register, constant: Constant) {
        let from = self.constant(constant);
        self.emit(span, Instruction::Copy { to, from });
    }

    pub(super) fn add_claim(&mut self, kind: ClaimKind) -> ClaimId {
        let claims = &mut self.emitter.program.claims;
        claims.push(Claim { span: self.scope.statement, kind });
        claims.len() as ClaimId - 1
    }

    /// Emits a loop. `round` emits one round, and gives the jumps that leave.
    pub(super) fn looping(
        &mut self,
        span: Span,
        counter: Register,
        open_ended: bool,
        round: impl FnOnce(&mut Self) -> Jumps,
    ) {
        let (head, outer, index) =
            (self.here(), self.emitter.innermost_loop, self.emitter.program.loops.len());
        self.emitter.program.loops.push(Loop { span, end: LATER, counter, open_ended, outer });
        self.emitter.innermost_loop = Some(index as u32);
        let exits = round(self);
        self.emitter.program.loops[index].end = self.emit(span, Instruction::Jump { target: head });
        self.emitter.innermost_loop = outer;
        self.land(exits);
    }
}
