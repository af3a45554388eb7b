//! Proofs held against plain enumeration, on small random scripts.
//!
//! `PATTER_SOUNDNESS=COUNT` or `COUNT@FIRST_SEED` sets how many are tried.

mod audit;
mod chances;
mod generator;
mod listing;
mod oracle;
mod regressions;
mod solutions;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

use itertools::Itertools;

use self::audit::Finding;
use self::generator::Generator;
use self::oracle::{Allowance, Truth};
use crate::abstraction::Abstraction;
use crate::base::budget::{Budget, Reason};
use crate::compile::EntryPoint;
use crate::diagnostic::{Role, Source};
use crate::outcome::{Proof, Verdict};
use crate::prove::synthesis;
use crate::prove::{Case, Options, prove, prove_generously};
use crate::script::{self, File, Files, Script};

const SCRIPTS_BY_DEFAULT: u64 = 200;

#[test]
fn proofs_agree_with_plain_enumeration() {
    let setting = env::var("PATTER_SOUNDNESS").unwrap_or(SCRIPTS_BY_DEFAULT.to_string());
    let (count, first) = setting.split_once('@').unwrap_or((&setting, "0"));
    let [count, first] =
        [count, first].map(|number| number.parse::<u64>().expect("give COUNT or COUNT@FIRST_SEED"));
    let trials: Vec<Trial> = (first..first + count).map(trial).collect();

    for (topic, scripts) in trials
        .iter()
        .flat_map(|trial| &trial.topics)
        .sorted()
        .dedup_with_count()
        .map(|(n, it)| (it, n))
    {
        println!("{:5.1}% {topic}", 100.0 * scripts as f64 / count as f64);
    }
    let faults = trials
        .iter()
        .zip(first..)
        .filter_map(|(trial, seed)| Some((seed, trial.faulty.as_ref()?)))
        .collect_vec();
    let report = |&(seed, text): &(u64, &String)| {
        let text = shrunk(text);
        format!("seed {seed}: {}\n{text}", examine(&text).unwrap_err())
    };
    assert!(
        faults.is_empty(),
        "{} wrong:\n\n{}",
        faults.len(),
        faults.iter().take(5).map(report).join("\n\n")
    );
}

struct Trial {
    topics: Vec<String>,
    faulty: Option<String>,
}

/// Tries the first script of a seed that is small enough.
fn trial(seed: u64) -> Trial {
    let mut generator = Generator::seeded(seed);
    let allowance = generator.allowance();
    loop {
        let Some(text) = generator.script(allowance) else { continue };
        let script = load(&text);
        let Some(truths) = oracle::truths(&script, allowance) else { continue };
        return match judge(&script, &truths) {
            Ok(proof) => Trial { topics: topics(&proof, &truths), faulty: None },
            Err(_) => Trial { topics: Vec::new(), faulty: Some(text) },
        };
    }
}

fn judge(script: &Script, truths: &[Truth]) -> Result<Proof, String> {
    let audited = || {
        let proof = before_long(|budget| {
            synthesis::check(
                script,
                Options { solutions: Some(1000), ..Options::default() },
                budget,
            )
        });
        let finding = match truths {
            [truth] if truth.found.is_empty() => audit::audit(script, &proof, truth)
                .and_then(|()| audit_other_ways(script, proof.verdict, truth)),
            _ => solutions::audit_solutions(script, &proof, truths),
        };
        let said = proof.diagnostics.first().map_or("", |diagnostic| &diagnostic.message);
        finding
            .map_err(|fault| format!("{fault} ({}: {said})", proof.verdict.name()))
            .map(|()| proof)
    };
    panic::catch_unwind(AssertUnwindSafe(audited)).unwrap_or_else(|_| Err("it panics".to_owned()))
}

/// A check goes these ways only when it is large, which that of no script here is.
fn audit_other_ways(script: &Script, verdict: Verdict, truth: &Truth) -> Finding {
    if short_cut(script).is_some() && verdict != Verdict::Proved {
        return Err("the short cut proves it".to_owned());
    }
    let without_orders =
        as_a_case(script, |case| prove(case, &mut Abstraction::without_orders(script.program())));
    audit::audit(script, &without_orders, truth)
        .map_err(|fault| format!("with orders forgotten, {fault}"))
}

fn short_cut(script: &Script) -> Option<Proof> {
    as_a_case(script, prove_generously)
}

fn as_a_case<T>(script: &Script, check: impl FnOnce(Case) -> T) -> T {
    let outline = script.outline(EntryPoint::MAIN);
    before_long(|budget| {
        check(Case { script, entry: EntryPoint::MAIN, outline: &outline, plan: &[], budget })
    })
}

/// A check that would never end is halted, so that its script can be reported.
fn before_long<T>(check: impl FnOnce(&Budget) -> T) -> T {
    const FOR_EVER: Duration = Duration::from_secs(120);
    let (budget, (working, watching)) = (&Budget::default(), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            _ = watching.recv_timeout(FOR_EVER);
            budget.exhaust(Reason::OutOfTime(FOR_EVER));
        });
        let _working = working;
        check(budget)
    })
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
    ];
    features
        .iter()
        .filter(|(_, is_there)| *is_there)
        .map(|(name, _)| (*name).to_owned())
        .chain([verdict])
        .collect()
}

/// Scripts that can't be loaded or listed have no fault to show.
fn examine(text: &str) -> Finding {
    let Ok(script) = try_to_load(text) else { return Ok(()) };
    oracle::truths(&script, Allowance(100_000))
        .map_or(Ok(()), |truths| judge(&script, &truths).map(drop))
}

/// Drops lines for as long as the fault stays.
fn shrunk(text: &str) -> String {
    let lines = text.lines().collect_vec();
    let runs = (1..=5).rev().flat_map(|length| {
        (0..lines.len().saturating_sub(length - 1)).map(move |at| at..at + length)
    });
    let mut shorter = runs.map(|run| [&lines[..run.start], &lines[run.end..]].concat().join("\n"));
    shorter
        .find(|text| text.starts_with("deck") && examine(text).is_err())
        .map_or(text.to_owned(), |text| shrunk(&text))
}

fn load(text: &str) -> Script {
    try_to_load(text).unwrap_or_else(|error| panic!("{error}:\n{text}"))
}

fn try_to_load(text: &str) -> Result<Script, String> {
    script::load(Source::new("random", Role::Script, text), &[], &NoFiles, &Budget::default())
        .map_err(|rejected| format!("{:?}", rejected.diagnostics[0]))
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> io::Result<File> {
        Err(io::ErrorKind::NotFound.into())
    }
}
