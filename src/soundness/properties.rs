//! The two properties: a proof agrees with plain enumeration, and rewording changes no answer.

use std::env;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::audit::{Agreement, require};
use super::generator::Generator;
use super::judge::{Trial, judge};
use super::loading::{ample_budget, load, try_to_load};
use super::oracle::{self, Allowance, Truth};
use super::rewording::reworded;
use crate::base::tuning::Mechanisms;
use crate::outcome::{ChoiceKind, Proof, Verdict};
use crate::prove::{self, Options};

const SCRIPTS_BY_DEFAULT: u64 = 100;
const LEAST_SHARE: f64 = 0.003;

#[test]
fn proofs_agree_with_plain_enumeration() {
    let tested_apart = Mechanisms::OF_GAMES | Mechanisms::TALLIES | Mechanisms::OPTIMISING;
    hold_for_each_seed(Mechanisms::all() - tested_apart, |seed| {
        let mut generator = Generator::seeded(seed);
        let (text, truths) = small_script(&mut generator);
        let trials = Trial::some(&mut generator);
        let proofs = judge(&load(&text), &truths, &trials).map_err(|_| {
            let text = shrunk(&text, &trials);
            format!("{}\n{text}", examine(&text, &trials).unwrap_err())
        })?;
        Ok([topics(&proofs[0], &truths), mechanisms_used(&proofs)].concat())
    });
}

#[test]
fn rewording_changes_no_answer() {
    hold_for_each_seed(Mechanisms::empty(), |seed| {
        let mut generator = Generator::seeded(!seed);
        let (text, _) = small_script(&mut generator);
        let other = reworded(&text, &mut generator);
        have_one_answer(&text, &other).map_err(|fault| format!("{fault}\n{text}\n\n{other}"))?;
        let forms =
            [("a function", "(given_value)"), ("a variable", "let w"), ("a loop", " = 0\nfor")];
        let used = forms.iter().filter(|(_, sign)| other.contains(sign));
        Ok(used.map(|(form, _)| format!("reworded with {form}")).collect())
    });
}

/// A trial gives what it has put to the test, and the share of each such topic is printed. In a run
/// of thousands, each of the `expected` mechanisms must have had its share.
pub(super) fn hold_for_each_seed(
    expected: Mechanisms,
    trial: impl Fn(u64) -> Result<Vec<String>, String> + Sync,
) {
    let seeds = seeds().collect_vec();
    let results: Vec<_> = (seeds.par_iter())
        .map(|&seed| trial(seed).map_err(|fault| format!("seed {seed}: {fault}")))
        .collect();
    let (topics, faults): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
    let shares = topics.into_iter().flatten().counts();
    let share = |topic: &String| *shares.get(topic).unwrap_or(&0) as f64 / seeds.len() as f64;
    shares.keys().sorted().for_each(|topic| println!("{:5.1}% {topic}", 100.0 * share(topic)));
    assert!(faults.is_empty(), "{} wrong:\n\n{}", faults.len(), faults.iter().take(5).join("\n\n"));
    let seldom = expected.names().filter(|name| share(name) < LEAST_SHARE).collect_vec();
    assert!(seeds.len() < 2000 || seldom.is_empty(), "too few scripts use {seldom:?}");
}

/// The reductions that came into play, and the engines that reached a verdict.
pub(super) fn mechanisms_used(proofs: &[Proof]) -> Vec<String> {
    let decided = proofs.iter().filter(|proof| proof.verdict != Verdict::Undecided);
    let used: Mechanisms =
        decided.map(|proof| proof.stats.engine | proof.stats.reductions).collect();
    used.names().collect()
}

fn seeds() -> Range<u64> {
    let setting = env::var("PATTER_SOUNDNESS").unwrap_or(SCRIPTS_BY_DEFAULT.to_string());
    let (count, first) = setting.split_once('@').unwrap_or((&setting, "0"));
    let [count, first] =
        [count, first].map(|number| number.parse::<u64>().expect("give COUNT or COUNT@FIRST_SEED"));
    first..first + count
}

/// The next script that is small enough to list.
fn small_script(generator: &mut Generator) -> (String, Vec<Truth>) {
    let allowance = generator.allowance();
    loop {
        let Some(text) = generator.script(allowance) else { continue };
        if let Some(truths) = oracle::truths(&load(&text), allowance) {
            return (text, truths);
        }
    }
}

/// Lines move, and a fault may pass from a claim to a `let`, so neither is compared.
fn have_one_answer(text: &str, other: &str) -> Agreement {
    let answer = |text| {
        let options = Options { solutions: Some(1000), ..Options::default() };
        let proof = prove::check(&try_to_load(text)?, options, &ample_budget());
        require!(proof.verdict != Verdict::Undecided, "a wording is undecided");
        Ok(proof)
    };
    let (one, other) = (answer(text)?, answer(other)?);
    // Of an error and a failure after the same choices, either may be told.
    if [&one, &other].iter().all(|proof| proof.verdict != Verdict::Proved)
        && [&one, &other].iter().any(|proof| proof.verdict == Verdict::Error)
    {
        return Ok(());
    }
    let (one, other) = (gist(&one), gist(&other));
    require!(one == other, "the answers differ:\n{one}\n{other}");
    Ok(())
}

fn gist(proof: &Proof) -> String {
    // Either wording may find another stack first.
    if proof.solutions.iter().flat_map(|it| &it.found).any(|it| !it.stacks.is_empty()) {
        return format!("{:?}", proof.verdict);
    }
    let odds = proof.odds.iter().map(|odds| &odds.outcomes).collect_vec();
    let failure = proof.counterexample.iter().filter(|example| example.replay.is_some());
    let choices = failure.map(|it| &it.choices).chain(proof.witnesses.iter().map(|it| &it.choices));
    let is_free = |kind: &ChoiceKind| !matches!(kind, ChoiceKind::Shuffle | ChoiceKind::Riffle);
    let lengths = choices.map(|choices| choices.iter().filter(|it| is_free(&it.kind)).count());
    format!("{:?}", (proof.verdict, odds, proof.cribs.len(), lengths.collect_vec()))
}

/// What a script has put to the test.
fn topics(proof: &Proof, truths: &[Truth]) -> Vec<String> {
    let cause = proof.diagnostics.first().filter(|_| proof.verdict != Verdict::Proved);
    let verdict =
        [proof.verdict.name()].into_iter().chain(cause.map(|error| error.code.name())).join(": ");
    let has_cycle = |truth: &Truth| truth.listing.loops.iter().any(|loops| !loops.is_empty());
    let features = [
        ("with odds", proof.odds.iter().any(|odds| odds.outcomes.len() > 1)),
        ("with a crib", !proof.cribs.is_empty()),
        ("with a witness", !proof.witnesses.is_empty()),
        ("with a solution", proof.solutions.iter().any(|solutions| !solutions.found.is_empty())),
        ("with an open loop", truths.iter().any(has_cycle)),
        ("with over 100 ways", truths.iter().flat_map(|truth| truth.listing.ways()).count() > 100),
        ("with claims of several verdicts", !proof.claims.iter().map(|it| it.verdict).all_equal()),
    ];
    let features = features.iter().filter(|(_, is_there)| *is_there).map(|(name, _)| *name);
    features.map(str::to_owned).chain([verdict]).collect()
}

/// Scripts that can't be loaded or listed have no fault to show.
fn examine(text: &str, trials: &[Trial]) -> Agreement {
    let Ok(script) = try_to_load(text) else { return Ok(()) };
    oracle::truths(&script, Allowance(100_000))
        .map_or(Ok(()), |truths| judge(&script, &truths, trials).map(drop))
}

/// Drops lines for as long as the fault stays.
fn shrunk(text: &str, trials: &[Trial]) -> String {
    let lines = text.lines().collect_vec();
    let runs = (1..=5).rev().flat_map(|length| {
        (0..lines.len().saturating_sub(length - 1)).map(move |at| at..at + length)
    });
    let mut shorter = runs.map(|run| [&lines[..run.start], &lines[run.end..]].concat().join("\n"));
    shorter
        .find(|text| text.starts_with("deck") && examine(text, trials).is_err())
        .map_or(text.to_owned(), |text| shrunk(&text, trials))
}
