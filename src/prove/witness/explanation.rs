//! From a graph to a proof that people can read.

use itertools::Itertools;

use super::concrete::{Destination, Path};
use super::replay::{Refutation, Replayed, confusion, replay};
use super::route::{earliest_route, known_route, route_to};
use crate::compile::ClaimId;
use crate::machine::Plain;
use crate::outcome::{ChoiceKind, Performance, Proof, Verdict, Witness};
use crate::perform::endless_loop;
use crate::prove::claims::{Assessment, Traps, Violation};
use crate::prove::explore::{Exploration, FAILURE, KeyHash, NodeId, Termination};
use crate::prove::query::{Attempt, Goal, Query, Stop};

/// So many witnesses are worked out even when the budget is spent.
const WITNESSES_ON_CREDIT: usize = 4;

/// Adds the performances that an assessment speaks of.
pub(in crate::prove) fn explain(
    exploration: &Exploration,
    assessment: Assessment,
) -> Attempt<Proof> {
    let Exploration { query, graph, fuel, .. } = *exploration;
    let Assessment { violation, mut proof, reached, .. } = assessment;
    if query.goal == Goal::Verdict {
        return Ok(Proof {
            verdict: violation.map_or(Verdict::Proved, |_| Verdict::Refuted),
            ..proof
        });
    }
    for (claim, node) in reached {
        if proof.witnesses.len() >= WITNESSES_ON_CREDIT {
            fuel.spend(graph.len() + query.program().code.len())?;
        }
        let path = route_to(exploration, [node])?.path(&Destination::Reach(claim))?;
        proof.witnesses.push(witness(query, claim, path)?);
    }
    let mut refutation = match violation {
        None => return Ok(proof),
        Some(Violation::Endless(traps)) => endless(exploration, &traps)?,
        Some(Violation::Untrue(error)) => Proof::refuted(error),
        Some(Violation::Confused(claim, [one, other])) => {
            let path = |(node, values): &(NodeId, Vec<Plain>)| {
                route_to(exploration, [*node])?.path(&Destination::Deduce(claim, values))
            };
            confusion(query, claim, [path(&one)?, path(&other)?], [&one.1, &other.1])?
        }
    };
    if let Some(example) = &mut refutation.counterexample {
        // No performance in the graph fails, though one of the routine may if this is a slice.
        example.shortest |= query.goal == Goal::ShortestFailure;
    }
    Ok(proof.overturned_by(refutation))
}

/// The graph must have a failure.
pub(in crate::prove) fn failure(exploration: &Exploration) -> Attempt<Refutation> {
    let route = match (exploration.query.goal, exploration.failure) {
        (Goal::Verdict, Some(site)) => return Ok(Refutation::at(exploration.query, site)),
        (Goal::ShortestFailure, _) => route_to(exploration, [FAILURE]),
        _ => known_route(exploration, FAILURE),
    };
    route?.refutation()
}

/// The first failure in the order of counterexamples, as far as a search that was bounded by a
/// known one can tell.
pub(in crate::prove) fn earlier_failure(
    exploration: &Exploration,
    known: &Refutation,
) -> Attempt<Refutation> {
    let (Some(options), Termination::Failure) = (&known.options, exploration.termination) else {
        return Ok(known.clone());
    };
    let goals = exploration.graph.set_of([FAILURE]);
    let route = earliest_route(exploration, &goals, options.len() as u32, Some(options))?;
    match route.map(|route| route.refutation()) {
        Some(Err(Stop::Exhausted | Stop::GaveUp(_))) | None => Ok(known.clone()),
        Some(earlier) => earlier,
    }
}

fn endless(exploration: &Exploration, traps: &Traps) -> Attempt<Proof> {
    let route = route_to(exploration, traps.nodes())?;
    let node = route.keys.last().and_then(|key| exploration.graph.find(key, KeyHash::of(key)));
    let head = traps.outermost_loop(node.expect("a route ends at its goal"), exploration)?;
    let route = route_to(exploration, traps.within(&head, exploration))?;
    // No performance can show that a loop never ends, so the verdict doesn't wait for one.
    let choices = route.performance(&Destination::LastState).map(|it| it.choices);
    let error = endless_loop(&head, exploration.query.script);
    Ok(Proof::refuted_after(error, choices.unwrap_or_default(), None))
}

/// A performance that gets to a `reach`, in the script's own words.
pub(in crate::prove) fn witness(query: Query, claim: ClaimId, path: Path) -> Attempt<Witness> {
    let Replayed { performance: Performance { choices, replay, .. }, branches, .. } =
        replay(query, path, &Destination::Reach(claim))?;
    let told = choices.iter().zip(branches).filter_map(|(choice, branch)| {
        Some(match (choice.kind, branch) {
            (ChoiceKind::Repeat, _) => return None,
            (ChoiceKind::Either, Some(branch)) => {
                query.script.sources().text(branch).lines().map(str::trim).join("; ")
            }
            (ChoiceKind::Either, None) => "nothing".to_owned(),
            (ChoiceKind::Choose, _) => format!("{} = {}", choice.name, choice.value),
            (ChoiceKind::Put, _) => format!("put at {}", choice.value),
            _ => format!("{} {}", choice.name, choice.value),
        })
    });
    Ok(Witness { span: query.outline.claims[&claim].1, words: told.collect(), choices, replay })
}
