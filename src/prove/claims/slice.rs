//! Program slicing: a copy of a routine in which some claims are jumped over.
//!
//! A claim moves no card and sets no variable. So a slice has the performances of the whole
//! routine, and they go on where a claim that is left out would have stopped them. Two things
//! follow. A claim that holds in a slice holds in the routine. And if every claim is in some slice
//! that is proved, so is the routine: its first failure would be a failure of that claim's slice,
//! or else of a move, which all slices share.
//!
//! A slice is often far smaller to search, since what only the other claims read is forgotten.

use std::ops::Range;

use crate::compile::{ClaimId, Instruction, Outline, Pc, Program};
use crate::machine::Executable;
use crate::prove::case::{Case, STEPS_PER_WORK, Work, only_reaches};

pub(in crate::prove) struct Slice {
    executable: Executable,
    outline: Outline,
}

impl Slice {
    /// `None` if the budget runs out.
    pub(in crate::prove) fn of(case: Case, keeps: impl Fn(ClaimId) -> bool) -> Option<Self> {
        let whole = case.program();
        case.spend(whole.code.len()).ok()?;
        let mut program = whole.clone();
        let left_out = case.outline.claims.iter().filter(|&(&claim, _)| !keeps(claim));
        for statement in left_out.filter_map(|(_, &(pc, _))| removable_statement(whole, pc)) {
            program.code[statement.start as usize..statement.end as usize]
                .fill(Instruction::Jump { target: statement.end });
        }
        program.forget_liveness();
        let outline = Outline::of(&program, case.script.sources(), case.entry);
        Some(Self { executable: Executable::new(program, case.budget).ok()?, outline })
    }

    /// About what it takes to make one.
    pub(in crate::prove) fn cost(case: Case) -> Work {
        4 * case.program().code.len() as Work / STEPS_PER_WORK
    }

    pub(in crate::prove) fn case<'a>(&'a self, whole: Case<'a>) -> Case<'a> {
        let Self { executable, outline } = self;
        let stops_at_witnesses = only_reaches(outline, &executable.program);
        Case { executable, outline, stops_at_witnesses, ..whole }
    }
}

/// The code of the statement around an instruction, if nothing after it can tell whether it ran.
fn removable_statement(program: &Program, pc: Pc) -> Option<Range<Pc>> {
    let site = program.site(pc);
    let routine = &program.routine(site.routine).code;
    let is_own = |&pc: &Pc| program.site(pc).statement == site.statement;
    let start = (routine.start..=pc).rev().take_while(is_own).last()?;
    let end = (pc..routine.end).find(|pc| !is_own(pc))?;
    let live: Vec<_> = program.live_before(end).collect();
    let leaves_no_trace = |pc| match program.instruction(pc) {
        Instruction::End | Instruction::Return(_) | Instruction::ClosePile => false,
        other => {
            other.successors(pc).iter().all(|next| (start..=end).contains(next))
                && other.overwrites().is_none_or(|register| !live.contains(&register))
        }
    };
    (start..end).all(leaves_no_trace).then_some(start..end)
}
