//! What is being checked, and on what terms.

use dashu_ratio::RBig;
use itertools::Itertools;

use crate::base::budget::Budget;
use crate::base::fuel::{Exhausted, Steps};
use crate::base::tuning::{Mechanisms, Tuning};
use crate::compile::{ClaimId, ClaimKind, EntryPoint, Outline, Pc, Program};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{
    CaseSplit, Event, Executable, Machine, Mode, Pick, Refinement, Rule, Wanted, halted,
};
use crate::outcome::{ClaimVerdict, Proof, Scope, Verdict};
use crate::script::Script;
use crate::syntax::tree::OddsClaim;

/// How much of an answer is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// A verdict, with no performance to show for it.
    Verdict,
    /// Any failure will do as a counterexample.
    AnyFailure,
    /// The counterexample is to have the fewest choices, and then the earliest options.
    ShortestFailure,
    /// The first performance that gets to the end, in that same order.
    Ending,
}

/// A routine or a slice of it, with an answer to each of its `find`s so far, and a rule for its
/// `decide`s.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) script: &'a Script,
    /// The script's own, or that of a slice.
    pub(super) executable: &'a Executable,
    /// Of `executable`.
    pub(super) outline: &'a Outline,
    pub(super) entry: EntryPoint,
    /// The `deck` statement at which a slice begins, if it leaves out earlier tricks.
    pub(super) starts_at: Option<Pc>,
    /// It is a slice in which `say` and `show` are evaluated.
    pub(super) covers_patter: bool,
    /// What a `best` claims is left aside, since that is asked of the best candidate alone.
    pub(super) is_screening: bool,
    pub(super) plan: &'a [Pick],
    pub(super) rule: &'a Rule,
    pub(super) goal: Goal,
    pub(super) tuning: &'a Tuning,
    /// What its machines may use. An engine adds its own switch, or takes some away.
    pub(super) reductions: Mechanisms,
    pub(super) budget: &'a Budget,
}

impl<'a> Query<'a> {
    pub(super) fn new(
        script: &'a Script,
        entry: EntryPoint,
        outline: &'a Outline,
        tuning: &'a Tuning,
        budget: &'a Budget,
    ) -> Self {
        Self {
            script,
            executable: script.executable(),
            outline,
            entry,
            starts_at: None,
            covers_patter: false,
            is_screening: false,
            plan: &[],
            rule: Rule::EMPTY,
            goal: Goal::ShortestFailure,
            tuning,
            reductions: tuning.mechanisms & Mechanisms::REDUCTIONS,
            budget,
        }
    }

    pub(super) fn program(self) -> &'a Program {
        &self.executable.program
    }

    pub(super) fn is_a_slice(self) -> bool {
        !std::ptr::eq(self.executable, self.script.executable())
    }

    pub(super) fn machine(self, mode: Mode) -> Machine<'a> {
        let mut machine = Machine::new(self.executable, self.entry, self.plan, mode, self.budget);
        let reductions = match mode {
            Mode::Plain => Mechanisms::SAMPLING,
            _ if self.weighs() => self.reductions - Mechanisms::FIRST_TWINS,
            Mode::Lazy | Mode::Traced => self.reductions,
        };
        machine.allow(reductions, self.tuning);
        machine.follow(self.rule);
        machine
    }

    /// Whether its only claims are `reach`, so that their witnesses answer it. A rule must serve
    /// every performance, and not only those.
    pub(super) fn is_a_search(self) -> bool {
        self.outline.first_decide.is_none()
            && !self.outline.claims.is_empty()
            && self.claims_are(|kind| matches!(kind, ClaimKind::Reach))
    }

    pub(super) fn claims_are(self, wanted: impl Fn(&ClaimKind) -> bool) -> bool {
        self.outline.claims.keys().all(|&claim| wanted(self.kind_of(claim)))
    }

    /// Whether its graph may be read as a game, which needs every way's chance and end.
    pub(super) fn may_be_a_game(self) -> bool {
        self.rule.is_open() || self.outline.best.is_some()
    }

    /// Whether the chances of its ways matter.
    pub(super) fn weighs(self) -> bool {
        self.outline.asks_odds || self.may_be_a_game()
    }

    /// Whether this is a failure that some other decision might have avoided.
    pub(super) fn goes_past(self, event: &Event) -> bool {
        self.rule.is_open()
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
            ClaimKind::Reach => Scope::Sometimes,
            ClaimKind::Odds { .. } => Scope::Overall,
            _ => Scope::Always,
        }
    }

    /// What an `odds` or `average` claims.
    pub(super) fn odds_claim(self, claim: ClaimId) -> Option<&'a OddsClaim> {
        match self.kind_of(claim) {
            ClaimKind::Odds { claim, is_best, .. } if !(*is_best && self.is_screening) => {
                claim.as_ref()
            }
            _ => None,
        }
    }

    /// An `odds` that claims nothing is only a question, and has no verdict.
    pub(super) fn is_question(self, claim: ClaimId) -> bool {
        self.scope_of(claim) == Scope::Overall && self.odds_claim(claim).is_none()
    }

    /// Its claims, without the questions.
    pub(super) fn claims(self) -> impl Iterator<Item = ClaimId> {
        self.outline.claims.keys().copied().filter(move |&claim| !self.is_question(claim))
    }

    pub(super) fn only_claim(self) -> Option<ClaimId> {
        self.claims().exactly_one().ok()
    }

    pub(super) fn text(self, span: Span) -> String {
        self.script.sources().text(span).to_owned()
    }

    /// The target and the clues of a `deduce`, as they are written.
    pub(super) fn deduced(self, claim: ClaimId) -> Vec<String> {
        let ClaimKind::Deduce { values } = self.kind_of(claim) else { return Vec::new() };
        values.iter().map(|&span| self.text(span)).collect()
    }

    /// A claim that a slice leaves out has no statement, until the whole script's are listed.
    pub(super) fn verdict_on(self, claim: ClaimId, verdict: Verdict) -> ClaimVerdict {
        let span = self.outline.claims.get(&claim).map(|&(_, span)| span).unwrap_or_default();
        ClaimVerdict { claim, span, scope: self.scope_of(claim), verdict }
    }

    /// The claim whose statement is under way.
    pub(super) fn claim_at(self, call_stack: &[Pc]) -> Option<ClaimId> {
        let statement = |pc| self.script.program().site(pc).statement;
        call_stack.iter().rev().find_map(|&here| {
            let mut claims = self.outline.claims.iter();
            claims.find(|(_, (pc, _))| statement(*pc) == statement(here)).map(|(&claim, _)| claim)
        })
    }

    /// What may go into finding a shorter or earlier failure than one that is known.
    pub(super) fn shortening(self) -> Steps {
        if self.outline.mixes { self.tuning.shortening_with_mixes } else { self.tuning.shortening }
    }
}

pub(super) type Attempt<T> = Result<T, Stop>;

/// Why a piece of work has no result.
#[derive(Debug)]
pub(super) enum Stop {
    /// The fuel has run out.
    Exhausted,
    /// The method doesn't suit the routine, for a reason that `--stats` tells.
    GaveUp(&'static str),
    /// The abstraction must keep more. Each refinement comes with where the routine's body stood.
    Refine(Vec<(Refinement, Pc)>),
    /// The query leaves something open that the answer depends on.
    Needs(Need),
    /// The prover has contradicted itself.
    Bug(&'static str),
}

#[derive(Debug)]
pub(super) enum Need {
    /// An answer to the next `find`.
    Find(Wanted),
    /// More about a place of a sought stack. No way of settling that gives a `best` above the
    /// ceiling.
    Place { split: CaseSplit, ceiling: Option<RBig> },
    /// Another row of the rule.
    Row,
}

impl Need {
    pub(super) fn at(event: Event) -> Option<Self> {
        match event {
            Event::Find(wanted) => Some(Self::Find(*wanted)),
            Event::CaseSplit(split) => Some(Self::Place { split: *split, ceiling: None }),
            other => matches!(other, Event::MissingRow).then_some(Self::Row),
        }
    }
}

impl Stop {
    /// For a driver that can do nothing with an event.
    pub(super) fn at(event: Event, machine: &Machine) -> Self {
        match event {
            Event::Exhausted => Self::Exhausted,
            Event::Refine(it) => Self::Refine(vec![(it, machine.state.outermost_pc())]),
            other => {
                Need::at(other).map_or(Self::GaveUp("it can't follow the routine"), Self::Needs)
            }
        }
    }

    /// The answer of a check that ends so.
    pub(super) fn proof(self, query: Query) -> Proof {
        if let Self::Bug(what) = self {
            let error =
                Diagnostic::error(Code::Internal, format!("Patter has made a mistake: {what}"))
                    .help("nothing is known of the routine; please report this, with the script");
            return Proof::stopped(Verdict::Error, error);
        }
        let mut error = match query.budget.exhausted() {
            Some(_) => halted(query.budget),
            None => {
                Diagnostic::error(Code::Undecided, "this routine is beyond what Patter can decide")
                    .help("try it on a smaller pack")
            }
        };
        if query.outline.first_sought().is_none() {
            let instead = "`--sample 1000000` tries random performances instead, which is no proof";
            error.help = error.help.map(|help| format!("{help}; {instead}"));
        }
        Proof::stopped(Verdict::Undecided, error)
    }
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Self {
        Self::Exhausted
    }
}

/// Gives up for this reason, unless the condition holds.
pub(super) fn require(condition: bool, otherwise: &'static str) -> Attempt<()> {
    if condition { Ok(()) } else { Err(Stop::GaveUp(otherwise)) }
}
