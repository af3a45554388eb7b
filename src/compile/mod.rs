//! Code generation: a resolved tree to the bytecode of a register machine, in one pass.
//!
//! Every name has its definition beforehand, so nothing here can fail. Code is only appended, and
//! all that is filled in later is the target of a forward jump. `cut size(hand) + 1` becomes
//!
//! ```text
//! r1 = Size hand
//! r0 = Add r1, 1
//! Cut deck, r0
//! ```

mod acceleration;
mod available;
mod calls;
mod carried;
mod claims;
mod compiler;
mod conditions;
mod directions;
mod disassemble;
mod expressions;
mod flow;
mod frame;
mod instruction;
mod liveness;
mod loops;
mod moves;
mod optimising;
mod outline;
mod program;
mod routines;
mod slicing;
mod staging;
mod statements;

pub(crate) use directions::Cue;
pub(crate) use disassemble::disassemble;
pub(crate) use instruction::{
    Cards, ClaimId, Decision, End, Instruction, Move, Operand, Pc, Positions, Purpose, Register,
    Test, Walking,
};
pub(crate) use optimising::Optimised;
pub(crate) use outline::Outline;
pub(crate) use program::{
    ClaimKind, Comparand, Compared, Constant, EntryPoint, Evidence, Program, Region, RegionKind,
    TestBlock,
};
pub(crate) use routines::compile;

pub(crate) use crate::resolve::{Feature, Fold, Function, RoutineId};
