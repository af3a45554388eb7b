//! What a performance can come across, read off the program without running it.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::instruction::{ClaimId, Instruction, Move, Operand, Pc};
use super::program::{Constant, EntryPoint, Program, Site};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Sources, Span};
use crate::resolve::Function;

/// The instructions of an entry and of all that it calls.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// Each with its statement in the script itself: its own, or else a call that leads to it.
    pub(crate) instructions: Vec<(Pc, Span)>,
    /// The claims outside the library, each with such a statement, in the script's order.
    pub(crate) claims: IndexMap<ClaimId, (Pc, Span)>,
    /// The first statement that leads to a `find`, and the same for a `decide`.
    pub(crate) first_find: Option<Span>,
    pub(crate) first_decide: Option<Span>,
    pub(crate) best: Option<ClaimId>,
    pub(crate) asks_odds: bool,
    pub(crate) has_while: bool,
    /// It has a shuffle or a riffle.
    pub(crate) mixes: bool,
    pub(crate) shuffles: bool,
}

impl Outline {
    pub(crate) fn of(program: &Program, sources: &Sources, EntryPoint(entry): EntryPoint) -> Self {
        Self::of_part(program, sources, program.routine(entry).code.clone())
    }

    /// The same for some instructions of one routine.
    pub(crate) fn of_part(program: &Program, sources: &Sources, code: Range<Pc>) -> Self {
        let mut outline = Self::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(code, Span::default())];
        while let Some((code, caller)) = pending.pop() {
            for pc in code {
                let statement = program.site(pc).statement;
                let own = if statement.file == FileId::SCRIPT { statement } else { caller };
                outline.instructions.push((pc, own));
                match *program.instruction(pc) {
                    Instruction::Call { routine, .. } if seen.insert(routine) => {
                        pending.push((program.routine(routine).code.clone(), own))
                    }
                    Instruction::Claim(claim) if sources[statement.file].role != Role::Library => {
                        outline.claims.insert(claim, (pc, own));
                    }

                    Instruction::Find { .. } | Instruction::FindStack(_) => {
                        outline.first_find.get_or_insert(own);
                    }
                    Instruction::Decide(_) => _ = outline.first_decide.get_or_insert(own),
                    Instruction::Odds { claim, .. } => {
                        outline.asks_odds = true;
                        if program.claims[claim as usize].kind.is_best() {
                            outline.best = Some(claim);
                        }
                    }
                    Instruction::Round { .. } => outline.has_while = true,
                    Instruction::Move(ref action) => {
                        outline.mixes |= action.mixes();
                        outline.shuffles |= matches!(**action, Move::Shuffle { .. });
                    }
                    _ => {}
                }
            }
        }
        outline.claims.sort_by_key(|_, &(pc, span)| (span, pc));
        outline
    }

    /// A statement that leaves something to the performer, which only a search can settle.
    pub(crate) fn first_sought(&self) -> Option<Span> {
        self.first_find.or(self.first_decide)
    }

    /// The first `deck` statement, unless a card may be moved or a claim made before it.
    pub(crate) fn opening_deck(&self, program: &Program) -> Option<Span> {
        let mut routine = program.site(self.instructions.first()?.0).routine;
        // No chain of calls is longer than this, unless it goes round.
        for _ in &program.routines {
            let first = program.routine(routine).code.clone().find(|&pc| acts(program, pc))?;
            match *program.instruction(first) {
                Instruction::Call { routine: called, .. } => routine = called,
                Instruction::Deck(_) => return Some(self.statement_of(first)),
                _ => break,
            }
        }
        None
    }

    /// The statement of the script itself that holds an instruction, or first leads to it.
    pub(crate) fn statement_of(&self, pc: Pc) -> Span {
        let own = self.instructions.iter().find(|&&(own, _)| own == pc);
        own.map(|&(_, span)| span).unwrap_or_default()
    }

    /// A `deduce` on a new deck holds for a poor reason: the performer knows where every card is.
    pub(crate) fn needless_deduce(&self, program: &Program) -> Option<Diagnostic> {
        let deduce = self.find(program, |it| matches!(it, Instruction::Deduce { .. }))?;
        let is_a_pile = |operand| {
            matches!(operand, Operand::Constant(index)
                if matches!(program.constants[index as usize], Constant::Pile(_)))
        };
        // A routine about numbers alone can't rely on the cards.
        self.find(program, |it| {
            matches!(it, Instruction::Function { function: Function::Position, .. })
                || it.reads().into_iter().any(is_a_pile)
        })?;
        let stacking =
            self.find(program, |it| matches!(it, Instruction::Deck(_) | Instruction::FindStack(_)));
        let help =
            "begin with `shuffle`, or with `deck standard` if that order is part of the method";
        (!self.mixes && stacking.is_none()).then(|| {
            Diagnostic::warning(Code::NothingToDeduce, "nobody has shuffled or stacked this pack")
                .label(deduce, "this may rely on the order of a new deck")
                .help(help)
        })
    }

    /// For the outline of the script's body: a warning for each of the script's own moves that
    /// makes a claim, and that neither the body nor any test comes to call.
    pub(crate) fn uncalled_claims(&self, program: &Program, sources: &Sources) -> Vec<Diagnostic> {
        let own = program.code.iter().zip(0..).filter_map(|(instruction, pc)| match instruction {
            Instruction::Claim(claim) if program.site(pc).statement.file == FileId::SCRIPT => {
                Some((claim, program.site(pc)))
            }
            _ => None,
        });
        let tests = program.tests.iter().map(|test| Self::of(program, sources, test.entry).claims);
        let called: FxHashSet<_> = tests.flat_map(IndexMap::into_keys).collect();
        let uncalled =
            own.filter(|(it, _)| !self.claims.contains_key(*it) && !called.contains(*it));
        let firsts = uncalled.map(|(_, site)| site).unique_by(|site| site.routine);
        let warning = |site: &Site| {
            let name = &program.routine(site.routine).name;
            Diagnostic::warning(Code::NeverReached, "this claim is never reached")
                .label(site.statement, format!("the routine never calls `{name}`"))
                .help(format!("call `{name}` in the routine or in a `test`"))
        };
        firsts.map(warning).collect()
    }

    /// The statement of the first instruction that is wanted.
    pub(crate) fn find(
        &self,
        program: &Program,
        wanted: impl Fn(&Instruction) -> bool,
    ) -> Option<Span> {
        self.instructions
            .iter()
            .find(|&&(pc, _)| wanted(program.instruction(pc)))
            .map(|&(_, span)| span)
    }
}

/// Whether an instruction may move a card or make a claim.
fn acts(program: &Program, pc: Pc) -> bool {
    match *program.instruction(pc) {
        Instruction::Call { routine, .. } => program.routine(routine).is_move,
        Instruction::Deck(_)
        | Instruction::Move(_)
        | Instruction::FindStack(_)
        | Instruction::Claim(_) => true,
        _ => false,
    }
}
