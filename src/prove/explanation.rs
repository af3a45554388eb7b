//! From an assessment to a proof that people can read. Whatever it shows has been performed with real cards.

use itertools::Itertools;

use super::assessment::{Assessment, Flaw};
use super::concrete::{Goal, accomplice};
use super::coverage::coverage;
use super::deduce::Confusion;
use super::endless::Traps;
use super::graph::{KeyHash, NodeId, TROUBLE};
use super::route::Route;
use super::search::{Ending, Exploration};
use super::{Case, Setback};
use crate::abstraction::position_in;
use crate::base::budget::Budget;
use crate::compile::{ClaimId, ClaimKind, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Event, Plain, Refinement, halted};
use crate::outcome::{
    Choice, ChoiceKind, Counterexample, Coverage, LookAlike, LookAlikes, Performance, Proof,
    Verdict, Witness,
};
use crate::perform::{Nobody, Performer, Spectator, endless_loop};

/// A performance as far as its goal, with the branch that each of its choices took.
type Rehearsal = (Performance, Vec<Option<Span>>);

impl Exploration<'_> {
    pub(super) fn explain(&self, assessment: Assessment) -> Result<Proof, Setback> {
        let Assessment { flaw, odds, cribs, reached, warnings, .. } = assessment;
        let proof = match flaw {
            None => Proof::new(Verdict::Proved),
            Some(Flaw::Trouble) => self.trouble()?,
            Some(Flaw::Endless(traps)) => self.endless(&traps)?,
            Some(Flaw::Untrue(error)) => refuted(error, Vec::new(), None),
            Some(Flaw::Confused(claim, Confusion(pair))) => {
                let look_alike = |(node, values): &(NodeId, Vec<Plain>)| {
                    self.rehearse(
                        &self.route_to(&self.graph.set_of([*node]))?,
                        &Goal::Sighting(claim, values),
                    )
                };
                confusion(
                    self.case,
                    claim,
                    [look_alike(&pair[0])?.0, look_alike(&pair[1])?.0],
                    [&pair[0].1, &pair[1].1],
                )
            }
        };
        let witnesses = reached
            .into_iter()
            .map(|(claim, node)| self.witness(claim, node))
            .collect::<Result<_, _>>()?;
        Ok(Proof {
            diagnostics: [proof.diagnostics, warnings].concat(),
            coverage: self.coverage(),
            odds,
            cribs,
            witnesses,
            ..proof
        })
    }

    fn coverage(&self) -> Coverage {
        Coverage {
            stopped_at_witnesses: self.ending == Ending::Witnessed,
            ..coverage(self.case, &self.visited, &self.forks)
        }
    }

    /// Points at the statement where most of the latest states stand.
    pub(super) fn undecided(&self) -> Proof {
        const LATEST: usize = 20_000;
        const MANY: usize = 100;
        let script = self.case.script;
        let keys = self
            .graph
            .nodes()
            .rev()
            .map(|node| self.graph.key(node))
            .filter(|key| !key.is_empty())
            .take(LATEST);
        let busiest = keys
            .map(|key| script.own_statement(position_in(key)))
            .counts()
            .into_iter()
            .max_by_key(|&(span, count)| (count, span));
        let label = match (busiest, &self.tally.halted_at) {
            (Some((span, count)), _) if count >= MANY || self.graph.len() < MANY => {
                Some((span, "the states multiply here"))
            }
            (_, Some(position)) => {
                Some((script.own_statement(position.iter().copied()), "it had got this far"))
            }
            (busiest, None) => busiest.map(|(span, _)| (span, "it had got this far")),
        };
        Proof { coverage: self.coverage(), ..undecided(self.case, label) }
    }

    fn trouble(&self) -> Result<Proof, Setback> {
        let (goals, length) = (self.graph.set_of([TROUBLE]), self.trouble_depth().unwrap_or(0));
        let mishap = self.mishap.as_ref().filter(|mishap| mishap.options.len() == length as usize);
        let route = match mishap {
            Some(mishap) => self.earliest_route(&goals, length, Some(&mishap.options))?,
            None => Some(self.route_to(&goals)?),
        };
        let performance = match (route, mishap) {
            (Some(route), _) => self.rehearse(&route, &Goal::Trouble)?.0,
            (None, mishap) => {
                perform(self.case, &mut mishap.ok_or(Setback::Halted)?.spectator(), &|_, _| false).0
            }
        };
        failure(performance).ok_or(Setback::Halted)
    }

    fn endless(&self, traps: &Traps) -> Result<Proof, Setback> {
        let route = self.route_to(&traps.nodes)?;
        let node = route
            .keys
            .last()
            .and_then(|key| self.graph.find(key, KeyHash::of(key)))
            .ok_or(Setback::Halted)?;
        let position = traps.outermost_loop(node, self)?;
        let (error, route) = (
            endless_loop(&position, self.case.script),
            self.route_to(&traps.within(&position, self))?,
        );
        // No performance can show that a loop never ends, so the verdict doesn't wait for one.
        let choices =
            self.rehearse(&route, &Goal::LastState).map(|(performance, _)| performance.choices);
        Ok(refuted(error, choices.unwrap_or_default(), None))
    }

    fn witness(&self, claim: ClaimId, node: NodeId) -> Result<Witness, Setback> {
        let (performance, branches) =
            self.rehearse(&self.route_to(&self.graph.set_of([node]))?, &Goal::Reach(claim))?;
        let (Performance { choices, replay, .. }, sources) =
            (performance, self.case.script.sources());
        let told = choices.iter().zip(branches).filter_map(|(choice, branch)| {
            match (choice.kind, branch) {
                (ChoiceKind::Repeat, _) => None,
                (ChoiceKind::Either, Some(branch)) => {
                    Some(sources.text(branch).lines().map(str::trim).join("; "))
                }
                (ChoiceKind::Either, None) => Some("nothing".to_owned()),
                (ChoiceKind::Choose, _) => Some(format!("{} = {}", choice.name, choice.value)),
                (ChoiceKind::Put, _) => Some(format!("put at {}", choice.value)),
                _ => Some(format!("{} {}", choice.name, choice.value)),
            }
        });
        Ok(Witness {
            span: self.case.outline.claims[&claim].1,
            words: told.collect(),
            choices,
            replay,
        })
    }

    /// Performs a route on the plain machine. One that doesn't get to its goal there proves nothing.
    fn rehearse(&self, route: &Route, goal: &Goal) -> Result<Rehearsal, Setback> {
        let mut accomplice =
            accomplice(self.case, self.abstraction, route, goal).ok_or_else(|| self.lost())?;
        let answers = accomplice.answers();
        let rehearsal = perform(self.case, &mut accomplice, &|performer, event| {
            performer.choices_made() == answers
                && match (goal, event) {
                    (Goal::Reach(wanted), Event::Reach(claim)) => wanted == claim,
                    (Goal::Sighting(wanted, values), Event::Deduce(claim)) => {
                        wanted == claim && shows(performer, values)
                    }
                    (Goal::LastState, Event::Fork(_) | Event::Round) => true,
                    _ => false,
                }
        });
        let has_arrived = rehearsal.0.choices.len() == answers
            && (rehearsal.0.verdict == Verdict::Passed) != matches!(goal, Goal::Trouble);
        has_arrived.then_some(rehearsal).ok_or(Setback::Halted)
    }

    /// A route through piles whose order is forgotten may be too hard to follow with real cards.
    fn lost(&self) -> Setback {
        if self.abstraction.forgets_an_order() && self.case.budget.exhausted().is_none() {
            Setback::Forgot(vec![(Refinement::EveryOrder, 0)])
        } else {
            Setback::Halted
        }
    }
}

pub(super) fn shows(performer: &Performer, values: &[Plain]) -> bool {
    let machine = performer.machine();
    machine
        .deduced_values()
        .zip(values)
        .all(|(value, wanted)| machine.settled(value).is_ok_and(|value| value == *wanted))
}

/// A performance that has been found is given to its end, even when the budget is spent.
pub(super) fn perform(
    case: Case,
    spectator: &mut dyn Spectator,
    is_far_enough: &dyn Fn(&Performer, &Event) -> bool,
) -> Rehearsal {
    let budget = Budget::default();
    let mut performer =
        Performer::new(case.script, case.entry, case.plan, Purpose::Message, &budget);
    let performance = performer.perform_until(spectator, &mut Nobody, is_far_enough);
    (performance, performer.branches().to_vec())
}

fn refuted(error: Diagnostic, choices: Vec<Choice>, replay: Option<String>) -> Proof {
    let counterexample = Counterexample {
        span: error.span().unwrap_or_default(),
        choices,
        replay,
        look_alikes: None,
    };
    Proof {
        diagnostics: vec![error],
        counterexample: Some(counterexample),
        ..Proof::new(Verdict::Refuted)
    }
}

/// `None` if the performance went well after all.
pub(super) fn failure(
    Performance { verdict, mut diagnostics, choices, replay, .. }: Performance,
) -> Option<Proof> {
    let error = diagnostics.pop()?;
    match verdict {
        Verdict::Failed if error.code == Code::EndlessLoop => Some(refuted(error, choices, None)),
        Verdict::Failed => Some(refuted(error, choices, Some(replay))),
        Verdict::Error if choices.is_empty() => {
            Some(Proof { diagnostics: vec![error], ..Proof::new(verdict) })
        }
        Verdict::Error => {
            let made = choices
                .iter()
                .filter(|choice| !matches!(choice.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle));
            let made = made
                .take(20)
                .map(|choice| format!("{} = {}", choice.name, choice.value))
                .join(", ");
            let note = format!(
                "`--replay {replay}` gets there{}{made}",
                if made.is_empty() { "" } else { ", with " }
            );
            Some(Proof { diagnostics: vec![error.note(note)], ..Proof::new(verdict) })
        }
        _ => None,
    }
}

/// Each list of values is the target and then the clues.
pub(super) fn confusion(
    case: Case,
    claim: ClaimId,
    performances: [Performance; 2],
    values: [&[Plain]; 2],
) -> Proof {
    let ClaimKind::Deduce { values: spans } = &case.program().claims[claim as usize].kind else {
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
    let look_alike = |Performance { choices, replay, table, .. }, target| LookAlike {
        choices,
        replay,
        target,
        table,
    };
    let [first, second] = performances;
    let clues =
        spans.iter().map(written).zip(values[0].iter().map(Plain::to_string)).skip(1).collect();
    let look_alikes =
        LookAlikes { target, clues, pair: [look_alike(first, one), look_alike(second, other)] };
    proof
        .counterexample
        .iter_mut()
        .for_each(|counterexample| counterexample.look_alikes = Some(look_alikes.clone().into()));
    proof
}

pub(super) fn undecided(case: Case, label: Option<(Span, &str)>) -> Proof {
    let mut error = match case.budget.exhausted() {
        Some(_) => halted(case.budget),
        None => Diagnostic::error(Code::Undecided, "this routine is beyond what Patter can decide")
            .help("try it on a smaller pack"),
    };
    error.help = error.help.map(|help| {
        format!("{help}; `--sample 1000000` tries random performances instead, which is no proof")
    });
    let error = label.into_iter().fold(error, |error, (span, text)| error.label(span, text));
    Proof { diagnostics: vec![error], ..Proof::new(Verdict::Undecided) }
}
