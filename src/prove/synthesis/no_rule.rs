//! Why there is no rule, in a performer's terms, where a short search can tell.

use itertools::Itertools;

use crate::base::fuel::Fuel;
use crate::base::wording::{listed, ordinal};
use crate::compile::Instruction;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Mode, Otherwise, Situation};
use crate::outcome::{ChoiceKind, LookAlike, LookAlikes, Performance, Proof, Verdict};
use crate::perform::choice_name;
use crate::prove::explore::{Exploration, NodeId, Search, Termination};
use crate::prove::game::{NoRuleReason, Reading};
use crate::prove::portfolio::Solver;
use crate::prove::query::{Attempt, Goal, Query, Stop};
use crate::prove::witness::{Destination, route_to, route_within};

const MORE_FREEDOM: &str =
    "give the performer more to decide among, or let a clue show the cards that matter";

/// The refutation of a complete plan. `None` if no performance comes to a `decide`, so
/// that an ordinary check tells more.
pub(super) fn no_rule(
    query: Query,
    decide: Span,
    solver: &mut Solver,
    fuel: &Fuel,
) -> Option<Proof> {
    let query = Query { rule: &query.rule.with(Otherwise::Fork), goal: Goal::Verdict, ..query };
    let mut search = Search::new(query, solver.abstraction.clone());
    let explained =
        fuel.within(query.tuning.explaining, |fuel| search.finish(fuel, |it| explain(it, decide)));
    solver.stats += search.stats();
    let mut proof = match explained {
        Ok(proof) => proof?,
        _ => unexplained(query, decide),
    };
    // No failure is the shortest, as each rule has its own.
    if let Some(example) = &mut proof.counterexample {
        example.shortest = true;
    }
    Some(proof)
}

fn error(decide: Span, label: &str) -> Diagnostic {
    Diagnostic::error(Code::NoRule, "no rule makes the routine work").label(decide, label)
}

/// A refutation with no performance to show.
fn bare(query: Query, error: Diagnostic) -> Proof {
    let mut proof = Proof::refuted(error);
    proof.claims.extend(query.only_claim().map(|claim| query.verdict_on(claim, Verdict::Refuted)));
    proof
}

fn unexplained(query: Query, decide: Span) -> Proof {
    let help = "give the performer another clue or more to decide among, or ask `best odds` how \
                near a rule can come";
    bare(query, error(decide, "every way of deciding has been ruled out").help(help))
}

fn explain(exploration: &Exploration, decide: Span) -> Attempt<Option<Proof>> {
    let Exploration { query, termination: Termination::Complete, .. } = *exploration else {
        return Err(Stop::Exhausted);
    };
    let reading = Reading::of(exploration)?;
    if !reading.has_decisions() {
        return Ok(None);
    }
    Ok(Some(match reading.why_no_rule(exploration.fuel)? {
        Some(NoRuleReason::Hopeless(states)) => match route_within(exploration, &states)
            .and_then(|it| it.performance(&Destination::Failure))
        {
            Err(Stop::Exhausted | Stop::GaveUp(_)) => {
                let label = "whatever is decided, some performance fails or never ends";
                bare(query, error(decide, label).help(MORE_FREEDOM))
            }
            failure => hopeless(query, decide, failure?),
        },
        Some(NoRuleReason::LookAlikes(situation, pair)) => {
            look_alikes(exploration, &situation, pair)?
        }
        Some(NoRuleReason::TooFewCases(share)) => {
            let error = error(decide, "the clues tell too few cases apart")
                .note(format!("under any rule, at most {share} of the performances go well"))
                .help("give the performer more to see, or the spectator less freedom");
            bare(query, error)
        }
        None => unexplained(query, decide),
    }))
}

fn hopeless(
    query: Query,
    decide: Span,
    Performance { diagnostics, choices, .. }: Performance,
) -> Proof {
    let error = error(decide, "whatever is decided, some performance goes wrong")
        .note("one such performance follows")
        .help(MORE_FREEDOM);
    let mut proof = Proof::refuted_after(error, choices, None);
    let is_at_fault = |claim: &_| {
        let (statement, place) =
            (query.outline.claims[claim].1, diagnostics.first().and_then(Diagnostic::span));
        place.is_some_and(|it| {
            it.file == statement.file && statement.bytes().contains(&it.bytes().start)
        })
    };
    let claim = query.only_claim().filter(is_at_fault);
    proof.claims.extend(claim.map(|claim| query.verdict_on(claim, Verdict::Refuted)));
    // The usual help is to `run` it, which can't be done without a rule.
    proof.diagnostics.extend(diagnostics.into_iter().map(|it| Diagnostic { help: None, ..it }));
    proof
}

/// Each of the pair is a state, with the positions that don't lose there.
fn look_alikes(
    exploration: &Exploration,
    Situation { decide: pc, clues }: &Situation,
    pair: [(NodeId, Vec<usize>); 2],
) -> Attempt<Proof> {
    let query = exploration.query;
    let Instruction::Decide(decision) = query.program().instruction(*pc) else {
        unreachable!("look-alikes stand at a `decide`")
    };
    let look_alike = |(node, positions): &(NodeId, Vec<usize>)| -> Attempt<_> {
        let Performance { choices, table, .. } =
            route_to(exploration, [*node])?.performance(&Destination::LastState)?;
        let target = entries_in_words(exploration, *node, positions);
        Ok(LookAlike { choices, replay: None, target, table })
    };
    let pair = [look_alike(&pair[0])?, look_alike(&pair[1])?];
    let words = decision.words.iter().map(|&span| query.text(span));
    let clues = words.zip(clues.iter().map(ToString::to_string)).collect_vec();
    let help = match clues.is_empty() {
        true => "say what the performer can see, with `from` and a clue that tells the two apart",
        false => "add a clue that tells the two apart, or give the spectator less freedom",
    };
    let label = "two performances look alike here, and need different decisions";
    let mut proof = bare(query, error(query.outline.statement_of(*pc), label).help(help));
    if let Some(example) = &mut proof.counterexample {
        let target = format!("the right {}", choice_name(ChoiceKind::Decide, *pc, query.script));
        example.choices.clone_from(&pair[0].choices);
        example.look_alikes = Some(LookAlikes { target, clues, pair }.into());
    }
    Ok(proof)
}

/// "red", "2 or 3", or of cards that the search hasn't looked at, "the 2nd in the list".
fn entries_in_words(exploration: &Exploration, node: NodeId, positions: &[usize]) -> String {
    const MOST_TOLD: usize = 4;
    let mut machine = exploration.query.machine(Mode::Lazy);
    exploration.stand_at(node, &mut machine);
    let words = |&position: &usize| {
        let entry = machine.decided(position).filter(|it| machine.settled(it).is_continue());
        let by_place = || format!("the {} in the list", ordinal(position + 1));
        entry.map_or_else(by_place, |entry| machine.describe(&entry))
    };
    let others = (positions.len() > MOST_TOLD).then(|| "some others".to_owned());
    listed(positions.iter().take(MOST_TOLD).map(words).chain(others), "or")
}
