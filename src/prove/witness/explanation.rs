//! From an assessment of a graph to a proof that people can read.

use itertools::Itertools;

use super::concrete::{Destination, route_spectator};
use super::replay::{Refutation, Replayed, confusion, perform, refuted, stands_at};
use super::route::{Route, earliest_route, known_route, route_to};
use crate::abstraction::position_in;
use crate::compile::ClaimId;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Event, Plain, Refinement, halted};
use crate::outcome::{ChoiceKind, Coverage, Performance, Proof, Verdict, Witness};
use crate::perform::endless_loop;
use crate::prove::case::{Case, Inconclusive, Thoroughness};
use crate::prove::claims::{Assessment, Confusion, Traps, Violation, coverage};
use crate::prove::explore::{Exploration, FAILURE, KeyHash, NodeId, Termination};

/// So many witnesses are worked out even when the budget is spent.
const WITNESSES_ON_CREDIT: usize = 4;

/// The proof, and the options of its counterexample if a single performance fails.
pub(in crate::prove) fn explain(
    exploration: &Exploration,
) -> Result<(Proof, Option<Vec<u64>>), Inconclusive> {
    let Exploration { case, graph, .. } = *exploration;
    let Assessment { violation, verdicts, odds, cribs, reached, warnings, .. } =
        Assessment::of(exploration)?;
    let mut proof = match violation {
        None => Proof::new(Verdict::Proved),
        Some(Violation::Failure) => {
            let route = match case.thoroughness {
                Thoroughness::ShortestFailure => route_to(exploration, &graph.set_of([FAILURE])),
                _ => known_route(exploration, FAILURE),
            };
            let Refutation { proof, options } = failure(exploration, &route?)?;
            return Ok((Proof { coverage: covered(exploration), ..proof }, options));
        }
        Some(Violation::Endless(traps)) => endless(exploration, &traps)?,
        Some(Violation::Untrue(error)) => refuted(error, Vec::new(), None),
        Some(Violation::Confused(claim, Confusion([one, other]))) => {
            let look_alike = |(node, values): &(NodeId, Vec<Plain>)| {
                let route = route_to(exploration, &graph.set_of([*node]))?;
                Ok(replay(exploration, &route, &Destination::Deduce(claim, values))?.performance)
            };
            confusion(case, claim, [look_alike(&one)?, look_alike(&other)?], [&one.1, &other.1])
        }
    };
    // The graph is complete, and no performance in it fails.
    proof.counterexample.iter_mut().for_each(|example| example.shortest = true);
    for (claim, node) in reached {
        if proof.witnesses.len() >= WITNESSES_ON_CREDIT {
            case.spend(graph.len() + case.program().code.len())?;
        }
        proof.witnesses.push(witness(exploration, claim, node)?);
    }
    proof.diagnostics.extend(warnings);
    Ok((Proof { coverage: covered(exploration), claims: verdicts, odds, cribs, ..proof }, None))
}

/// The first failure in the order of counterexamples, as far as a search that was bounded by a
/// known one can tell.
pub(in crate::prove) fn earlier_failure(
    exploration: &Exploration,
    known: &Refutation,
) -> Result<Refutation, Inconclusive> {
    let mut first = known.clone();
    if let Some(options) = &known.options {
        let (goals, length) = (exploration.graph.set_of([FAILURE]), options.len() as u32);
        let route = match exploration.termination {
            Termination::Failure => earliest_route(exploration, &goals, length, Some(options))?,
            _ => None,
        };
        match route.map(|route| failure(exploration, &route)) {
            Some(Ok(earlier)) => first = earlier,
            Some(Err(refine @ Inconclusive::Refine(_))) => return Err(refine),
            Some(Err(Inconclusive::Halted)) | None => mark_if_shortest(&mut first, exploration),
        }
    }
    first.proof.coverage = covered(exploration);
    Ok(first)
}

/// The proof of a check that has no answer, which points at where the search had got to.
pub(in crate::prove) fn undecided(exploration: &Exploration) -> Proof {
    let budget = exploration.case.budget;
    let mut error = match budget.exhausted() {
        Some(_) => halted(budget),
        None => Diagnostic::error(Code::Undecided, "this routine is beyond what Patter can decide")
            .help("try it on a smaller pack"),
    };
    error.help = error.help.map(|help| {
        format!("{help}; `--sample 1000000` tries random performances instead, which is no proof")
    });
    if let Some((span, text)) = busiest_statement(exploration) {
        error = error.label(span, text);
    }
    let coverage = covered(exploration);
    Proof { diagnostics: vec![error], coverage, ..Proof::new(Verdict::Undecided) }
}

/// The statement where most of the latest states stand, and what to say of it.
fn busiest_statement(exploration: &Exploration) -> Option<(Span, &'static str)> {
    const LATEST: usize = 20_000;
    const MANY: usize = 100;
    let Exploration { case, graph, halted_at, .. } = *exploration;
    let keys = graph.nodes().rev().map(|node| graph.key(node)).filter(|key| !key.is_empty());
    let counts = keys.take(LATEST).map(|key| case.script.own_statement(position_in(key))).counts();
    match (counts.into_iter().max_by_key(|&(span, count)| (count, span)), halted_at) {
        (Some((span, count)), _) if count >= MANY || graph.len() < MANY => {
            Some((span, "the states multiply here"))
        }
        (_, Some(position)) => {
            Some((case.script.own_statement(position.iter().copied()), "it had got this far"))
        }
        (busiest, None) => busiest.map(|(span, _)| (span, "it had got this far")),
    }
}

fn covered(exploration: &Exploration) -> Coverage {
    Coverage {
        stopped_at_witnesses: exploration.termination == Termination::Witnessed,
        ..coverage(exploration.case, &exploration.visited, &exploration.forks)
    }
}

fn failure(exploration: &Exploration, route: &Route) -> Result<Refutation, Inconclusive> {
    let replayed = replay(exploration, route, &Destination::Failure)?;
    let mut refutation =
        Refutation::of(exploration.case, replayed, &route.options).ok_or(Inconclusive::Halted)?;
    mark_if_shortest(&mut refutation, exploration);
    Ok(refutation)
}

fn mark_if_shortest(Refutation { proof, options }: &mut Refutation, exploration: &Exploration) {
    if let (Some(example), Some(options)) = (&mut proof.counterexample, options) {
        example.shortest = options.len() <= exploration.safe_depth as usize;
    }
}

fn endless(exploration: &Exploration, traps: &Traps) -> Result<Proof, Inconclusive> {
    let route = route_to(exploration, &traps.nodes)?;
    let node = route.keys.last().and_then(|key| exploration.graph.find(key, KeyHash::of(key)));
    let position = traps.outermost_loop(node.ok_or(Inconclusive::Halted)?, exploration)?;
    let route = route_to(exploration, &traps.within(&position, exploration))?;
    // No performance can show that a loop never ends, so the verdict doesn't wait for one.
    let replayed = replay(exploration, &route, &Destination::LastState);
    let choices = replayed.map(|replayed| replayed.performance.choices).unwrap_or_default();
    Ok(refuted(endless_loop(&position, exploration.case.script), choices, None))
}

fn witness(
    exploration: &Exploration,
    claim: ClaimId,
    node: NodeId,
) -> Result<Witness, Inconclusive> {
    let Exploration { case, graph, .. } = *exploration;
    let route = route_to(exploration, &graph.set_of([node]))?;
    let replayed = replay(exploration, &route, &Destination::Reach(claim))?;
    Ok(witness_of(case, claim, replayed))
}

/// A performance that has got to a `reach`, in the script's own words.
pub(in crate::prove) fn witness_of(case: Case, claim: ClaimId, replayed: Replayed) -> Witness {
    let Replayed { performance: Performance { choices, replay, .. }, branches, .. } = replayed;
    let told = choices.iter().zip(branches).filter_map(|(choice, branch)| {
        Some(match (choice.kind, branch) {
            (ChoiceKind::Repeat, _) => return None,
            (ChoiceKind::Either, Some(branch)) => {
                case.script.sources().text(branch).lines().map(str::trim).join("; ")
            }
            (ChoiceKind::Either, None) => "nothing".to_owned(),
            (ChoiceKind::Choose, _) => format!("{} = {}", choice.name, choice.value),
            (ChoiceKind::Put, _) => format!("put at {}", choice.value),
            _ => format!("{} {}", choice.name, choice.value),
        })
    });
    Witness { span: case.outline.claims[&claim].1, words: told.collect(), choices, replay }
}

/// Performs a route on the plain machine. One that doesn't get to its destination proves nothing.
pub(super) fn replay(
    exploration: &Exploration,
    route: &Route,
    destination: &Destination,
) -> Result<Replayed, Inconclusive> {
    let Exploration { case, abstraction, .. } = *exploration;
    let Some(mut spectator) = route_spectator(case, abstraction, route, destination) else {
        // A route through piles whose order is forgotten may be too hard to follow with real cards.
        return Err(match abstraction.forgets_an_order() && case.budget.exhausted().is_none() {
            true => Inconclusive::Refine(vec![(Refinement::EveryOrder, 0)]),
            false => Inconclusive::Halted,
        });
    };
    let answers = spectator.answers();
    let replayed = perform(case, &mut spectator, &|performer, event| {
        performer.choices_made() == answers
            && match (destination, event) {
                (Destination::Reach(wanted), Event::Reach(claim)) => wanted == claim,
                (&Destination::Deduce(claim, values), _) => {
                    stands_at(performer, event, claim, values)
                }
                (Destination::LastState, Event::Fork(_) | Event::Round) => true,
                _ => false,
            }
    });
    let Performance { verdict, choices, .. } = &replayed.performance;
    let has_arrived = match destination {
        // The route of a slice may fail sooner, at a claim that the slice leaves out.
        Destination::Failure => matches!(verdict, Verdict::Failed | Verdict::Error),
        Destination::Error => *verdict == Verdict::Error,
        _ => *verdict == Verdict::Passed && choices.len() == answers,
    };
    has_arrived.then_some(replayed).ok_or(Inconclusive::Halted)
}
