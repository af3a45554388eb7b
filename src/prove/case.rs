//! What is being checked, and on what terms.

use itertools::Itertools;

use crate::base::budget::Budget;
use crate::base::reductions::Reductions;
use crate::compile::{ClaimId, ClaimKind, EntryPoint, Outline, Pc, Program};
use crate::diagnostic::Span;
use crate::machine::{Event, Executable, Machine, Mode, Pick, Refinement, Rule};
use crate::outcome::{ClaimVerdict, Scope, Verdict};
use crate::script::Script;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) entry: EntryPoint,
    /// How many solutions of `find` to list at most.
    pub(crate) solutions: Option<usize>,
}

/// An amount of work. The unit is one way from a small state to the next. It is counted and never
/// timed, so that an answer is the same on every machine.
pub(super) type Work = u64;

/// About how many instructions take as long as one unit of work.
pub(super) const STEPS_PER_WORK: u64 = 32;

/// How much of an answer is wanted, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Thoroughness {
    /// A verdict, with no performance to show for it.
    Verdict,
    /// Any failure will do as a counterexample.
    AnyFailure,
    /// The counterexample is to have the fewest choices, and then the earliest options.
    ShortestFailure,
}

/// A routine, with an answer to each of its `find`s so far, and a rule for its `decide`s.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub(super) script: &'a Script,
    /// The script's own, or a copy that leaves some claims out.
    pub(super) executable: &'a Executable,
    pub(super) entry: EntryPoint,
    /// Of `executable`.
    pub(super) outline: &'a Outline,
    pub(super) plan: &'a [Pick],
    pub(super) rule: &'a Rule,
    pub(super) reductions: Reductions,
    /// The heads of the loops at which its machines stop. Whoever reads a graph must stop where the
    /// search did, so the case of an exploration has those of its abstraction.
    pub(super) merges_at: &'a [Pc],
    pub(super) thoroughness: Thoroughness,
    /// The only claims are `reach`, and nothing beyond their witnesses need be looked at.
    pub(super) stops_at_witnesses: bool,
    /// The answer is a nicety, so a search gives up where a few ways take long.
    pub(super) is_optional: bool,
    pub(super) budget: &'a Budget,
}

impl<'a> Case<'a> {
    pub(super) fn new(
        script: &'a Script,
        entry: EntryPoint,
        outline: &'a Outline,
        budget: &'a Budget,
    ) -> Self {
        Self {
            script,
            executable: script.executable(),
            entry,
            outline,
            plan: &[],
            rule: Rule::empty(),
            reductions: Reductions::all(),
            merges_at: &[],
            thoroughness: Thoroughness::ShortestFailure,
            stops_at_witnesses: only_reaches(outline, script.program()),
            is_optional: false,
            budget,
        }
    }

    pub(super) fn program(self) -> &'a Program {
        &self.executable.program
    }

    /// A plain machine is for samples, and may only tabulate formulas.
    pub(super) fn machine(self, mode: Mode) -> Machine<'a> {
        let mut machine = Machine::new(self.executable, self.entry, self.plan, mode, self.budget);
        machine.follow(self.rule);
        machine.allow(match mode {
            Mode::Plain => self.reductions & Reductions::FORMULAS,
            _ if self.weighs() => self.reductions - Reductions::FIRST_TWINS,
            Mode::Lazy | Mode::Traced => self.reductions,
        });
        if mode != Mode::Plain {
            machine.stops_at = self.merges_at.iter().map(|&head| head as usize).collect();
        }
        machine
    }

    /// Whether its graph may be read as a game, which needs every way's chance and end.
    pub(super) fn may_be_a_game(self) -> bool {
        self.rule.is_open || self.outline.best.is_some()
    }

    /// Whether the chances of its ways matter.
    pub(super) fn weighs(self) -> bool {
        self.outline.asks_odds || self.may_be_a_game()
    }

    /// Whether this is a failure that some other decision might have avoided.
    pub(super) fn goes_past(self, event: &Event) -> bool {
        self.rule.is_open
            && match event {
                Event::Fault(fault) => !fault.is_error(),
                other => matches!(other, Event::Refuted),
            }
    }

    pub(super) fn kind_of(self, claim: ClaimId) -> &'a ClaimKind {
        &self.program().claims[claim as usize].kind
    }

    pub(super) fn scope_of(self, claim: ClaimId) -> Scope {
        match self.kind_of(claim) {
            ClaimKind::Assert { .. } | ClaimKind::Order { .. } | ClaimKind::Deduce { .. } => {
                Scope::Always
            }
            ClaimKind::Reach => Scope::Sometimes,
            ClaimKind::Odds { .. } => Scope::Overall,
        }
    }

    /// An `odds` that claims nothing is only a question, and has no verdict.
    pub(super) fn is_question(self, claim: ClaimId) -> bool {
        matches!(self.kind_of(claim), ClaimKind::Odds { claim: None, .. })
    }

    /// The claim of a routine that has just one, besides its questions.
    pub(super) fn only_claim(self) -> Option<ClaimId> {
        self.outline.claims.keys().copied().filter(|&it| !self.is_question(it)).exactly_one().ok()
    }

    /// The statement of the script itself that holds an instruction, or first leads to it.
    pub(super) fn own_statement(self, pc: Pc) -> Span {
        let own = self.outline.instructions.iter().find(|&&(own, _)| own == pc);
        own.map(|&(_, span)| span).unwrap_or_default()
    }

    pub(super) fn refutes_only_the_best(self, verdicts: &[ClaimVerdict]) -> bool {
        let refuted = verdicts.iter().filter(|it| it.verdict == Verdict::Refuted);
        self.outline.best.is_some() && refuted.map(|it| it.claim).eq(self.outline.best)
    }

    /// A claim that the case leaves out has no statement, until the whole script's are listed.
    pub(super) fn verdict_on(self, claim: ClaimId, verdict: Verdict) -> ClaimVerdict {
        let span = self.outline.claims.get(&claim).map(|&(_, span)| span).unwrap_or_default();
        ClaimVerdict { claim, span, scope: self.scope_of(claim), verdict }
    }

    /// The claim whose statement is under way, given where each routine under way stands.
    pub(super) fn claim_at(self, position: &[Pc]) -> Option<ClaimId> {
        let statement = |pc| self.script.program().site(pc).statement;
        position.iter().rev().find_map(|&here| {
            let mut claims = self.outline.claims.iter();
            claims.find(|(_, (pc, _))| statement(*pc) == statement(here)).map(|(&claim, _)| claim)
        })
    }

    /// The work that may go into finding a shorter or earlier failure than one that is known. It
    /// comes to a few seconds: work on unknown cards is the slower.
    pub(super) fn shortening_work(self) -> Work {
        if self.outline.mixes { 2_000_000 } else { 40_000_000 }
    }

    /// Counts work against the budget, in the budget's units.
    pub(super) fn spend(self, units: usize) -> Result<(), Inconclusive> {
        self.budget.spend(units).map_or(Ok(()), |_| Err(Inconclusive::Halted))
    }
}

pub(super) fn only_reaches(outline: &Outline, program: &Program) -> bool {
    let is_reach =
        |&claim: &ClaimId| matches!(program.claims[claim as usize].kind, ClaimKind::Reach);
    // A rule must serve every performance, and not only the witnesses.
    outline.first_decide.is_none()
        && !outline.claims.is_empty()
        && outline.claims.keys().all(is_reach)
}

/// Why a piece of work has no result.
#[derive(Debug)]
pub(super) enum Inconclusive {
    /// The budget or some limit was reached.
    Halted,
    /// The abstraction must keep more. Each refinement comes with where the routine's body stood.
    Refine(Vec<(Refinement, Pc)>),
}
