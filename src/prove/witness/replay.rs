//! Giving a performance on the plain machine, and telling one that went wrong.

use itertools::Itertools;

use crate::base::budget::Budget;
use crate::compile::{ClaimId, ClaimKind, Pc, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Event, Plain};
use crate::outcome::{
    Choice, ChoiceKind, Counterexample, LookAlike, LookAlikes, Performance, Proof, Verdict,
};
use crate::perform::{Nobody, Performer, Spectator};
use crate::prove::case::Case;
use crate::prove::explore::clues;

/// A performance that has been given, always of the whole script and never of a slice.
pub(in crate::prove) struct Replayed {
    pub(in crate::prove) performance: Performance,
    /// For each choice of an `either`, the branch that it took.
    pub(super) branches: Vec<Option<Span>>,
    /// Where each routine under way stood at the end.
    position: Vec<Pc>,
}

/// A performance that has been found is given to its end, even when the budget is spent.
pub(in crate::prove) fn perform(
    case: Case,
    spectator: &mut dyn Spectator,
    is_far_enough: &dyn Fn(&Performer, &Event) -> bool,
) -> Replayed {
    let budget = Budget::default();
    let mut performer =
        Performer::new(case.script, case.entry, case.plan, Purpose::Message, &budget);
    performer.machine_mut().follow(case.rule);
    let performance = performer.perform_until(spectator, &mut Nobody, is_far_enough);
    let position = performer.machine().state.position().collect();
    Replayed { performance, branches: performer.branches().to_vec(), position }
}

/// Whether a performer is at this `deduce`, with this target and these clues.
pub(in crate::prove) fn stands_at(
    performer: &Performer,
    event: &Event,
    claim: ClaimId,
    values: &[Plain],
) -> bool {
    matches!(*event, Event::Deduce(at) if at == claim)
        && clues::plain(performer.machine()) == values
}

/// The proof that a routine is wrong: its verdict is refuted, or an error.
#[derive(Clone)]
pub(in crate::prove) struct Refutation {
    pub(in crate::prove) proof: Proof,
    /// The options of the performance that fails, if a single one does.
    pub(in crate::prove) options: Option<Vec<u64>>,
}

impl Refutation {
    /// `None` if the performance went well after all. It took the first of these options, or all.
    pub(in crate::prove) fn of(case: Case, replayed: Replayed, options: &[u64]) -> Option<Self> {
        let Performance { verdict, mut diagnostics, choices, replay, .. } = replayed.performance;
        let (error, made) = (diagnostics.pop()?, free_choices(&choices).count());
        let proof = match verdict {
            Verdict::Failed if error.code == Code::EndlessLoop => {
                return Some(Self { proof: refuted(error, choices, None), options: None });
            }
            Verdict::Failed => {
                let whole = case.script.outline(case.entry);
                let claim = Case { outline: &whole, ..case }.claim_at(&replayed.position);
                let mut proof = refuted(error, choices, Some(replay));
                proof.claims.extend(claim.map(|claim| case.verdict_on(claim, Verdict::Refuted)));
                proof
            }
            Verdict::Error => {
                let error = with_way_there(error, &choices, &replay);
                Proof { diagnostics: vec![error], ..Proof::new(verdict) }
            }
            _ => return None,
        };
        Some(Self { proof, options: Some(options.iter().copied().take(made).collect()) })
    }

    /// Failures are ordered by their number of choices and then by their options. A claim that no
    /// single performance refutes comes after them all.
    pub(in crate::prove) fn comes_before(&self, other: &Self) -> bool {
        let order = |Self { options, .. }: &Self| {
            (options.as_ref().map_or(usize::MAX, Vec::len), options.clone())
        };
        order(self) < order(other)
    }
}

fn free_choices(choices: &[Choice]) -> impl Iterator<Item = &Choice> {
    choices.iter().filter(|choice| !matches!(choice.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle))
}

fn with_way_there(error: Diagnostic, choices: &[Choice], replay: &str) -> Diagnostic {
    const MOST_TOLD: usize = 20;
    if choices.is_empty() {
        return error;
    }
    let told = |choice: &Choice| format!("{} = {}", choice.name, choice.value);
    let made = free_choices(choices).take(MOST_TOLD).map(told).join(", ");
    let with = if made.is_empty() { "" } else { ", with " };
    error.note(format!("`--replay {replay}` gets there{with}{made}"))
}

/// The counterexample counts as the shortest only if it makes no choice.
pub(in crate::prove) fn refuted(
    error: Diagnostic,
    choices: Vec<Choice>,
    replay: Option<String>,
) -> Proof {
    let (span, shortest) =
        (error.span().unwrap_or_default(), free_choices(&choices).next().is_none());
    let counterexample = Counterexample { span, choices, replay, look_alikes: None, shortest };
    Proof {
        diagnostics: vec![error],
        counterexample: Some(counterexample),
        ..Proof::new(Verdict::Refuted)
    }
}

/// A false `deduce`. Each list of values is the target and then the clues.
pub(in crate::prove) fn confusion(
    case: Case,
    claim: ClaimId,
    performances: [Performance; 2],
    values: [&[Plain]; 2],
) -> Proof {
    let ClaimKind::Deduce { values: spans } = case.kind_of(claim) else {
        unreachable!("only a `deduce` confuses")
    };
    let written = |span: &Span| case.script.sources().text(*span).to_owned();
    let (target, [one, other]) = (written(&spans[0]), values.map(|values| values[0].to_string()));
    let error = Diagnostic::error(
        Code::CannotDeduce,
        format!("the performer can't know `{target}` from these clues"),
    )
    .label(case.outline.claims[&claim].1, "two performances look alike here")
    .help("add a clue that tells the two apart, or give the spectator less freedom");
    let mut proof = refuted(error, performances[0].choices.clone(), None);
    proof.claims.push(case.verdict_on(claim, Verdict::Refuted));
    let look_alike = |Performance { choices, replay, table, .. }, target| LookAlike {
        choices,
        replay: Some(replay),
        target,
        table,
    };
    let [first, second] = performances;
    let clues =
        spans.iter().map(written).zip(values[0].iter().map(Plain::to_string)).skip(1).collect();
    let pair = [look_alike(first, one), look_alike(second, other)];
    if let Some(counterexample) = &mut proof.counterexample {
        counterexample.look_alikes = Some(LookAlikes { target, clues, pair }.into());
    }
    proof
}
