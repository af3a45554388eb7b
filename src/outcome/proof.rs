use itertools::Itertools;

use super::{Choice, ChoiceKind, Odds, RuleTable, Solutions, Staging, Stats, Verdict};
use crate::cards::TableView;
use crate::diagnostic::{Diagnostic, Span};

/// What `check` found. Every span is in the script itself.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    pub(crate) verdict: Verdict,
    /// The error first.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) coverage: Coverage,
    pub(crate) counterexample: Option<Counterexample>,
    /// In the script's order.
    pub(crate) claims: Vec<ClaimVerdict>,
    pub(crate) odds: Vec<Odds>,
    pub(crate) cribs: Vec<Crib>,
    pub(crate) witnesses: Vec<Witness>,
    /// `None` for a script that reaches no `find`.
    pub(crate) solutions: Option<Solutions>,
    /// Claims that no stack satisfies together, and of which none is spare.
    pub(crate) conflict: Vec<Span>,
    /// One for each `decide` that is reached. They go with the first solution.
    pub(crate) rules: Vec<RuleTable>,
    /// The script has a `best`, and no other rule or solution does better.
    pub(crate) is_optimal: bool,
    /// Of an undecided check.
    pub(crate) sample: Option<Sample>,
    pub(crate) stats: Stats,
    /// Of a staged routine. The prover leaves it to its caller.
    pub(crate) staging: Option<Staging>,
}

impl Proof {
    pub(crate) fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            diagnostics: Vec::new(),
            coverage: Coverage::default(),
            counterexample: None,
            odds: Vec::new(),
            cribs: Vec::new(),
            witnesses: Vec::new(),
            solutions: None,
            conflict: Vec::new(),
            rules: Vec::new(),
            is_optimal: false,
            claims: Vec::new(),
            sample: None,
            stats: Stats::default(),
            staging: None,
        }
    }

    /// A refutation with no performance to show.
    pub(crate) fn refuted(error: Diagnostic) -> Self {
        Self::refuted_after(error, Vec::new(), None)
    }

    /// The counterexample counts as the shortest only if it makes no choice.
    pub(crate) fn refuted_after(
        error: Diagnostic,
        choices: Vec<Choice>,
        replay: Option<String>,
    ) -> Self {
        let (span, shortest) =
            (error.span().unwrap_or_default(), !choices.iter().any(Choice::is_free));
        let counterexample = Counterexample { span, choices, replay, look_alikes: None, shortest };
        Self { counterexample: Some(counterexample), ..Self::stopped(Verdict::Refuted, error) }
    }

    pub(crate) fn stopped(verdict: Verdict, error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::new(verdict) }
    }

    /// Takes over what has been found out about other claims.
    pub(crate) fn add_answers(&mut self, other: &Self) {
        self.diagnostics.extend_from_slice(&other.diagnostics);
        self.claims.extend_from_slice(&other.claims);
        self.odds.extend_from_slice(&other.odds);
        self.cribs.extend_from_slice(&other.cribs);
        self.witnesses.extend_from_slice(&other.witnesses);
    }

    /// The exact odds, and a sample's estimates of the others, in the script's order.
    pub(crate) fn odds_and_estimates(&self) -> Vec<&Odds> {
        let estimates = self.sample.iter().flat_map(|sample| &sample.odds);
        let is_news = |it: &&Odds| self.odds.iter().all(|exact| exact.span != it.span);
        let estimates = estimates.filter(|it| !it.outcomes.is_empty()).filter(is_news);
        self.odds.iter().chain(estimates).sorted_by_key(|odds| odds.span).collect()
    }

    /// Keeps its answers, and takes the other's verdict.
    pub(crate) fn overturned_by(self, refutation: Self) -> Self {
        let Self { verdict, mut diagnostics, counterexample, .. } = refutation;
        diagnostics.extend(self.diagnostics);
        Self { verdict, diagnostics, counterexample, ..self }
    }

    /// Whether the check looked at all that it set out to: it didn't stop at its witnesses or at
    /// enough solutions, take only a sample, or run out of time, memory or work.
    pub(crate) fn is_complete(&self) -> bool {
        !matches!(self.verdict, Verdict::Undecided | Verdict::Sampled)
            && !self.coverage.stopped_at_witnesses
            && !self.coverage.ran_out_of_work
            && self.counterexample.as_ref().is_none_or(|example| example.shortest)
            && self.solutions.as_ref().is_none_or(|solutions| solutions.complete)
    }
}

/// The verdict on one claim, judged as if it were the script's only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClaimVerdict {
    /// Its number in the program.
    pub(crate) claim: u32,
    pub(crate) span: Span,
    pub(crate) scope: Scope,
    /// Proved, refuted or undecided.
    pub(crate) verdict: Verdict,
}

/// Which performances a claim speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Each one: `assert` and `deduce`.
    Always,
    /// At least one: `reach`.
    Sometimes,
    /// All together, weighed by their chances: `odds`.
    Overall,
}

/// Random performances in which nothing went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) performances: u64,
    /// The claims that they can't judge, or never came to.
    pub(crate) unjudged: Vec<Span>,
    pub(crate) odds: Vec<Odds>,
}

/// What a verdict speaks of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    /// The first `deck` statement, unless the routine begins with the new deck of every script.
    pub(crate) start: Option<Span>,
    /// Each free choice that some performance makes, in the script's order.
    pub(crate) choices: Vec<Covered>,
    /// How many claims some performance reaches.
    pub(crate) claims: usize,

    /// How many random performances were tried, under `--sample`.
    pub(crate) samples: Option<u64>,
    /// The claims that those can't judge, or never came to.
    pub(crate) unjudged: Vec<Span>,
    /// The script is a search, and `check` did not get through all that lies beyond its witnesses.
    pub(crate) stopped_at_witnesses: bool,
    /// The routine is refuted, but the check ended before it had judged the other claims.
    pub(crate) ran_out_of_work: bool,
    /// The work for `say` and `show` ran out, so they might fail in some performance.
    pub(crate) patter_was_sampled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Covered {
    pub(crate) kind: ChoiceKind,
    /// As in a [`Choice`].
    pub(crate) name: String,
    /// How many ways it has, if that is always the same and can be listed.
    pub(crate) ways: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub(crate) span: Span,
    pub(crate) choices: Vec<Choice>,
    /// `None` where no single performance fails.
    pub(crate) replay: Option<String>,
    /// Of a false `deduce`, or of a `decide` that has no rule.
    pub(crate) look_alikes: Option<Box<LookAlikes>>,
    /// No failure has fewer choices.
    pub(crate) shortest: bool,
}

/// Two performances with equal clues and different targets.
#[derive(Clone, Debug)]
pub(crate) struct LookAlikes {
    /// The target's source text.
    pub(crate) target: String,
    /// Each clue's source text, and the value that it has in both.
    pub(crate) clues: Vec<(String, String)>,
    pub(crate) pair: [LookAlike; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct LookAlike {
    pub(crate) choices: Vec<Choice>,
    /// Leads as far as the `deduce`. Without a rule there is no performance to replay.
    pub(crate) replay: Option<String>,
    pub(crate) target: String,
    pub(crate) table: TableView,
}

#[derive(Clone, Debug)]
pub(crate) struct Crib {
    pub(crate) span: Span,
    /// The target's source text.
    pub(crate) target: String,
    /// The source text of the clues that matter.
    pub(crate) clues: Vec<String>,
    pub(crate) rows: Vec<CribRow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CribRow {
    /// One for each of the crib's clues.
    pub(crate) values: Vec<String>,
    pub(crate) answer: CribAnswer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CribAnswer {
    Value(String),
    /// The source text of the clue that is the target.
    Clue(String),
}

/// The shortest performance that makes a `reach` true.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) span: Span,
    pub(crate) choices: Vec<Choice>,
    pub(crate) replay: String,
    /// The choices in the script's own words: "faro in", "faro out", "n = 3".
    pub(crate) words: Vec<String>,
}
