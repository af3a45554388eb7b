//! Giving a performance on the plain machine, and telling one that went wrong.

use itertools::Itertools;

use super::concrete::{Destination, Path};
use super::route::{Route, route_to};
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::compile::{ClaimId, Pc, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Answer, Event, Plain};
use crate::outcome::{Choice, LookAlike, LookAlikes, Performance, Proof, Verdict};
use crate::perform::{Nobody, Performer};
use crate::prove::explore::{END, FailureSite, Search, clues};
use crate::prove::query::{Attempt, Goal, Query, Stop, require};
use crate::prove::slices::Slice;
use crate::prove::stacks::completed;

/// A performance that has been given, always of the whole script and never of a slice.
pub(super) struct Replayed {
    pub(super) performance: Performance,
    /// For each choice of an `either`, the branch that it took.
    pub(super) branches: Vec<Option<Span>>,
    options: Vec<u64>,
    call_stack: Vec<Pc>,
}

/// A path that has been found is followed to its end, even when the budget is spent.
pub(super) fn replay(query: Query, mut path: Path, destination: &Destination) -> Attempt<Replayed> {
    if let Some(start) = query.starts_at {
        let Path { options, orders, .. } = path_to(query, start)?;
        options.into_iter().rev().for_each(|option| path.options.push_front(option));
        orders.into_iter().rev().for_each(|order| path.orders.push_front(order));
    }
    let (budget, answers) = (Budget::default(), path.options.len() + path.orders.len());
    let purpose = if query.covers_patter { Purpose::Audience } else { Purpose::Message };
    let plan = completed(query.plan);
    let mut performer = Performer::new(query.script, query.entry, &plan, purpose, &budget);
    performer.machine_mut().follow(query.rule);
    let performance = performer.perform_until(&mut path, &mut Nobody, &|performer, event| {
        performer.answers().len() >= answers
            && match (destination, event) {
                (Destination::Reach(wanted), Event::Reach(claim)) => wanted == claim,
                (Destination::Deduce(wanted, values), Event::Deduce(claim)) => {
                    wanted == claim
                        && clues::plain(performer.machine()).is_some_and(|it| it == *values)
                }
                (Destination::LastState, Event::Fork(_) | Event::Round) => true,
                _ => false,
            }
    });
    let has_failed = matches!(performance.verdict, Verdict::Failed | Verdict::Error);
    let has_arrived = match destination {
        // The path of a slice may fail sooner, at a claim that the slice leaves out.
        Destination::Failure => has_failed,
        Destination::Error => performance.verdict == Verdict::Error,
        _ => performance.verdict == Verdict::Passed && performer.answers().len() >= answers,
    };
    require(has_arrived || !(has_failed && query.is_a_slice()), "another claim fails on the way")?;
    let answers = performer.answers().iter().zip(&performance.choices);
    let options = answers.filter(|(_, choice)| choice.is_free()).map(|(answer, _)| match *answer {
        Answer::Way(way) => way,
        Answer::Order(_) => u64::MAX,
    });
    let replayed = Replayed {
        options: options.collect(),
        branches: performer.branches().to_vec(),
        call_stack: performer.machine().state.call_stack().collect(),
        performance,
    };
    has_arrived.then_some(replayed).ok_or(Stop::Bug("a performance that was found can't be given"))
}

/// The first path through the acts (see `slices`) that come before the `deck` statement at `start`.
fn path_to(act: Query, start: Pc) -> Attempt<Path> {
    let outline = &act.script.outline(act.entry);
    let whole = Query { executable: act.script.executable(), outline, covers_patter: false, ..act };
    let first = whole.program().routine(act.entry.0).code.start;
    let earlier = Slice::of_act(whole, first..start, |_| false);
    let abstraction = Abstraction::initial(act.tuning, &[]);
    let mut search = Search::new(earlier.query(whole, Goal::Ending), abstraction);
    search.finish(&Fuel::new(act.budget), |exploration| {
        let ends = exploration.failure.is_none() && exploration.graph.depth(END).is_some();
        require(ends, "an earlier trick goes wrong")?;
        route_to(exploration, [END])?.path(&Destination::End)
    })
}

impl Route<'_> {
    /// Where the rule is open, decisions are among its choices.
    pub(in crate::prove) fn performance(&self, destination: &Destination) -> Attempt<Performance> {
        Ok(replay(self.exploration.query, self.path(destination)?, destination)?.performance)
    }

    pub(super) fn refutation(&self) -> Attempt<Refutation> {
        Refutation::of(self.exploration.query, self.path(&Destination::Failure)?)
    }
}

/// The proof that a routine is wrong: its verdict is refuted, or an error.
#[derive(Clone)]
pub(in crate::prove) struct Refutation {
    pub(in crate::prove) proof: Proof,
    /// The options of the performance that fails, if a single one is known to.
    pub(in crate::prove) options: Option<Vec<u64>>,
    /// Where the routine's body stood then.
    pub(in crate::prove) failed_at: Option<Pc>,
}

impl From<Proof> for Refutation {
    fn from(proof: Proof) -> Self {
        Self { proof, options: None, failed_at: None }
    }
}

impl Refutation {
    /// For a query that wants only a verdict.
    pub(in crate::prove) fn at(query: Query, site: &FailureSite) -> Self {
        let verdict = if site.is_error { Verdict::Error } else { Verdict::Refuted };
        let claim = query.claim_at(&site.call_stack).filter(|_| !site.is_error);
        let claims = Vec::from_iter(claim.map(|claim| query.verdict_on(claim, verdict)));
        let failed_at = site.call_stack.first().copied();
        Self { proof: Proof { claims, ..Proof::new(verdict) }, options: None, failed_at }
    }

    pub(in crate::prove) fn of(query: Query, path: Path) -> Attempt<Self> {
        let Replayed { performance, options, call_stack, .. } =
            replay(query, path, &Destination::Failure)?;
        let Performance { verdict, mut diagnostics, choices, replay, .. } = performance;
        let error = diagnostics.pop().expect("a performance that fails says why");
        let proof = match verdict {
            _ if error.code == Code::EndlessLoop => {
                return Ok(Proof::refuted_after(error, choices, None).into());
            }
            Verdict::Error if choices.is_empty() => Proof::stopped(verdict, error),
            Verdict::Error => {
                let made = way_there(&choices).map(|it| format!(", with {it}")).unwrap_or_default();
                Proof::stopped(verdict, error.note(format!("`--replay {replay}` gets there{made}")))
            }
            _ => {
                let whole = Query { outline: &query.script.outline(query.entry), ..query };
                let claim = whole.claim_at(&call_stack);
                let claims = Vec::from_iter(claim.map(|it| whole.verdict_on(it, Verdict::Refuted)));
                Proof { claims, ..Proof::refuted_after(error, choices, Some(replay)) }
            }
        };
        Ok(Self { proof, options: Some(options), failed_at: call_stack.first().copied() })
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

/// "n = 3, cut = 12", unless there was no free choice.
pub(in crate::prove) fn way_there(choices: &[Choice]) -> Option<String> {
    const MOST_TOLD: usize = 20;
    let free = choices.iter().filter(|choice| choice.is_free()).take(MOST_TOLD);
    Some(free.map(|it| format!("{} = {}", it.name, it.value)).join(", "))
        .filter(|it| !it.is_empty())
}

/// A false `deduce`. Each list of values is the target and then the clues.
pub(in crate::prove) fn confusion(
    query: Query,
    claim: ClaimId,
    [one, other]: [Path; 2],
    values: [&[Plain]; 2],
) -> Attempt<Proof> {
    let performance = |path, values| replay(query, path, &Destination::Deduce(claim, values));
    let (first, second) =
        (performance(one, values[0])?.performance, performance(other, values[1])?.performance);
    let mut written = query.deduced(claim);
    let (target, [one, other]) = (written.remove(0), values.map(|values| values[0].to_string()));
    let error = Diagnostic::error(
        Code::CannotDeduce,
        format!("the performer can't know `{target}` from these clues"),
    )
    .label(query.outline.claims[&claim].1, "two performances look alike here")
    .help("add a clue that tells the two apart, or give the spectator less freedom");
    let mut proof = Proof::refuted_after(error, first.choices.clone(), None);
    proof.claims.push(query.verdict_on(claim, Verdict::Refuted));
    let look_alike = |Performance { choices, replay, table, .. }, target| LookAlike {
        choices,
        replay: Some(replay),
        target,
        table,
    };
    let clues = written.into_iter().zip(values[0][1..].iter().map(Plain::to_string)).collect();
    let pair = [look_alike(first, one), look_alike(second, other)];
    if let Some(counterexample) = &mut proof.counterexample {
        counterexample.look_alikes = Some(LookAlikes { target, clues, pair }.into());
    }
    Ok(proof)
}
