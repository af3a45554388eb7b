//! Why there is no rule, in a performer's terms, where a short search can tell.

use std::task::Poll;

use itertools::Itertools;

use super::screening::Screener;
use crate::base::wording::{listed, ordinal};
use crate::compile::Instruction;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Mode, Situation};
use crate::outcome::{ChoiceKind, LookAlike, LookAlikes, Performance, Proof, Verdict};
use crate::perform::choice_name;
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::explore::{Exploration, NodeId, Search, Stepper, Termination};
use crate::prove::game::{Obstacle, Reading};
use crate::prove::witness::{failure_within, performance_to, refuted};

const MOST_WORK: Work = 400_000;

const MORE_FREEDOM: &str =
    "give the performer more to decide among, or let a clue show the cards that matter";

/// The refutation of a case whose plan is complete. `None` if no performance comes to a `decide`,
/// so that an ordinary check tells more.
pub(super) fn no_rule(case: Case, decide: Span, screener: &mut Screener) -> Option<Proof> {
    let case = Case { rule: &case.rule.opened(), thoroughness: Thoroughness::Verdict, ..case };
    let mut search = Search::new(case, screener.abstraction.clone());
    let explained = search.advance(MOST_WORK, |exploration| explain(exploration, decide));
    screener.stats = screener.stats + search.stats();
    let mut proof = match explained {
        Poll::Ready(Some(proof)) => proof?,
        _ => unexplained(case, decide),
    };
    // No failure is the shortest, as each rule has its own.
    proof.counterexample.iter_mut().for_each(|example| example.shortest = true);
    Some(proof)
}

fn error(decide: Span, label: &str) -> Diagnostic {
    Diagnostic::error(Code::NoRule, "no rule makes the routine work").label(decide, label)
}

/// A refutation with no performance to show.
fn bare(case: Case, error: Diagnostic) -> Proof {
    let mut proof = refuted(error, Vec::new(), None);
    proof.claims.extend(case.only_claim().map(|claim| case.verdict_on(claim, Verdict::Refuted)));
    proof
}

fn unexplained(case: Case, decide: Span) -> Proof {
    let help = "give the performer another clue or more to decide among, or ask `best odds` how \
                near a rule can come";
    bare(case, error(decide, "every way of deciding has been ruled out").help(help))
}

fn explain(exploration: &Exploration, decide: Span) -> Result<Option<Proof>, Inconclusive> {
    let Exploration { case, termination: Termination::Complete, wanted: None, .. } = *exploration
    else {
        return Err(Inconclusive::Halted);
    };
    let reading = Reading::of(exploration)?;
    if !reading.has_decisions() {
        return Ok(None);
    }
    Ok(Some(match reading.obstacle(case.budget)? {
        Some(Obstacle::Hopeless(states)) => match failure_within(exploration, states) {
            Err(Inconclusive::Halted) => {
                let label = "whatever is decided, some performance fails or never ends";
                bare(case, error(decide, label).help(MORE_FREEDOM))
            }
            failure => hopeless(case, decide, failure?),
        },
        Some(Obstacle::LookAlikes(situation, pair)) => look_alikes(exploration, &situation, pair)?,
        Some(Obstacle::TooFewCases(share)) => {
            let error = error(decide, "the clues tell too few cases apart")
                .note(format!("under any rule, at most {share} of the performances go well"))
                .help("give the performer more to see, or the spectator less freedom");
            bare(case, error)
        }
        None => unexplained(case, decide),
    }))
}

fn hopeless(
    case: Case,
    decide: Span,
    Performance { diagnostics, choices, .. }: Performance,
) -> Proof {
    let error = error(decide, "whatever is decided, some performance goes wrong")
        .note("one such performance follows")
        .help(MORE_FREEDOM);
    let mut proof = refuted(error, choices, None);
    let is_at_fault = |claim: &_| {
        let (statement, place) =
            (case.outline.claims[claim].1, diagnostics.first().and_then(Diagnostic::span));
        place.is_some_and(|it| {
            it.file == statement.file && statement.bytes().contains(&it.bytes().start)
        })
    };
    let claim = case.only_claim().filter(is_at_fault);
    proof.claims.extend(claim.map(|claim| case.verdict_on(claim, Verdict::Refuted)));
    // The usual help is to `run` it, which can't be done without a rule.
    proof.diagnostics.extend(diagnostics.into_iter().map(|it| Diagnostic { help: None, ..it }));
    proof
}

/// Each of the pair is a state, with the positions that don't lose there.
fn look_alikes(
    exploration: &Exploration,
    Situation { decide: pc, clues }: &Situation,
    pair: [(NodeId, Vec<usize>); 2],
) -> Result<Proof, Inconclusive> {
    let case = exploration.case;
    let Instruction::Decide(decision) = case.program().instruction(*pc) else {
        unreachable!("look-alikes stand at a `decide`")
    };
    let look_alike = |(node, positions): &(NodeId, Vec<usize>)| {
        let Performance { choices, table, .. } = performance_to(exploration, *node)?;
        let target = entries_in_words(exploration, *node, positions);
        Ok(LookAlike { choices, replay: None, target, table })
    };
    let pair = [look_alike(&pair[0])?, look_alike(&pair[1])?];
    let words = decision.words.iter().map(|&span| case.script.sources().text(span).to_owned());
    let clues = words.zip(clues.iter().map(ToString::to_string)).collect_vec();
    let help = match clues.is_empty() {
        true => "say what the performer can see, with `from` and a clue that tells the two apart",
        false => "add a clue that tells the two apart, or give the spectator less freedom",
    };
    let label = "two performances look alike here, and need different decisions";
    let mut proof = bare(case, error(case.own_statement(*pc), label).help(help));
    if let Some(example) = &mut proof.counterexample {
        let target = format!("the right {}", choice_name(ChoiceKind::Decide, *pc, case.script));
        example.choices.clone_from(&pair[0].choices);
        example.look_alikes = Some(LookAlikes { target, clues, pair }.into());
    }
    Ok(proof)
}

/// "red", "2 or 3", or of cards that the search hasn't looked at, "the 2nd in the list".
fn entries_in_words(exploration: &Exploration, node: NodeId, positions: &[usize]) -> String {
    const MOST_TOLD: usize = 4;
    let mut stepper = Stepper::new(exploration.case, Mode::Lazy);
    stepper.stand_at(exploration.graph.key(node), exploration.abstraction);
    let machine = &stepper.machine;
    let words = |&position: &usize| {
        let entry = machine.decided(position).filter(|it| machine.settled(it).is_continue());
        let by_place = || format!("the {} in the list", ordinal(position + 1));
        entry.map_or_else(by_place, |entry| machine.describe(&entry))
    };
    let others = (positions.len() > MOST_TOLD).then(|| "some others".to_owned());
    listed(positions.iter().take(MOST_TOLD).map(words).chain(others), "or")
}
