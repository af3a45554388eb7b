//! The objects that `--json` prints. Their keys are public and never change.

use std::time::Duration;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::TestResult;
use super::diagnostic::severity_name;
use super::text::is_command;
use crate::cards::PileView;
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::{
    Chance, Choice, Counterexample, Crib, CribAnswer, Mean, Odds, Performance, Proof, RuleTable,
    Staging, Verdict,
};

/// For a call that never got as far as a script.
pub(crate) fn refusal(diagnostic: &Diagnostic) -> String {
    let diagnostics = diagnostics(std::slice::from_ref(diagnostic), &Sources::default());
    text(&json!({ "verdict": Verdict::Error.name(), "diagnostics": diagnostics }))
}

pub(crate) fn performance(
    performance: &Performance,
    said: &[String],
    seed: Option<u64>,
    sources: &Sources,
) -> String {
    let of_each_pile = |describe: fn(&PileView) -> Value| -> Value {
        let piles = performance.table.piles.iter().filter(|pile| !pile.cards.is_empty());
        piles.map(|pile| (pile.name.as_str(), describe(pile))).collect()
    };
    let faces = |pile: &PileView| pile.cards.iter().map(|card| card.face.to_string()).collect();
    let face_up = |pile: &PileView| {
        (1..).zip(&pile.cards).filter(|(_, card)| card.face_up).map(|(at, _)| at).collect()
    };
    text(&json!({
        "verdict": performance.verdict.name(),
        "diagnostics": diagnostics(&performance.diagnostics, sources),
        "output": said,
        "piles": of_each_pile(faces),
        "face_up": of_each_pile(face_up),
        "seed": seed,
        "replay": performance.replay,
        "staging": performance.staging.as_ref().map(staging),
    }))
}

pub(crate) fn proof(proof: &Proof, sources: &Sources) -> String {
    text(&proof_object(proof, sources))
}

/// The same with the key `stats`, for `--stats`.
pub(crate) fn proof_with_stats(proof: &Proof, sources: &Sources, elapsed: Duration) -> String {
    let (mut object, stats) = (proof_object(proof, sources), &proof.stats);
    object["stats"] = json!({
        "engine": stats.engine.names().next(),
        "reductions": Value::from_iter(stats.reductions.names()),
        "states": stats.states,
        "ways": stats.ways,
        "restarts": stats.restarts,
        "samples": stats.samples,
        "engines": Value::from_iter(stats.by_engine().map(|(name, own)| {
            json!({"name": name, "steps": own.steps, "stopped": own.reason})
        })),
        "seconds": elapsed.as_secs_f64(),
    });
    text(&object)
}

fn proof_object(proof: &Proof, sources: &Sources) -> Value {
    let witnesses = proof.witnesses.iter().map(|witness| {
        json!({
            "line": sources.line(witness.span),
            "choices": choices(&witness.choices, sources),
            "replay": witness.replay,
        })
    });
    let claims = proof
        .claims
        .iter()
        .map(|claim| json!({ "line": sources.line(claim.span), "verdict": claim.verdict.name() }));
    let chances = proof.odds.iter().filter(|one| !one.is_average);
    let averages = proof.odds.iter().filter(|one| one.is_average);
    let solutions = proof.solutions.iter().flat_map(|solutions| &solutions.found);
    let solutions = solutions.map(|solution| Value::from_iter(solution.values.clone()));
    let example = proof.counterexample.as_ref().map(|example| counterexample(example, sources));
    let mut object = json!({
        "verdict": proof.verdict.name(),
        "diagnostics": diagnostics(&proof.diagnostics, sources),
        "counterexample": example,
        "odds": Value::from_iter(chances.map(|one| odds(one, sources))),
        "averages": Value::from_iter(averages.map(|one| odds(one, sources))),
        "cribs": Value::from_iter(proof.cribs.iter().map(|one| crib(one, sources))),
        "rules": Value::from_iter(proof.rules.iter().map(|one| rule(one, sources))),
        "witnesses": Value::from_iter(witnesses),
        "solutions": Value::from_iter(solutions),
        "claims": Value::from_iter(claims),
        "complete": proof.is_complete(),
        "staging": proof.staging.as_ref().map(staging),
    });
    if !proof.conflict.is_empty() {
        let lines = proof.conflict.iter().map(|&span| sources.line(span));
        object["conflict"] = lines.sorted().dedup().collect();
    }
    object
}

fn staging(Staging { looks, questions, secret_moves, .. }: &Staging) -> Value {
    json!({ "looks": looks, "questions": questions, "secret_moves": secret_moves })
}

/// `errors` are those of the call as a whole.
pub(crate) fn tests(verdict: Verdict, results: &[TestResult], errors: &[Diagnostic]) -> String {
    let tests = results.iter().map(|result| {
        json!({
            "file": result.file,
            "line": result.line,
            "name": result.name(),
            "verdict": result.verdict.name(),
            "passed": result.passed(),
        })
    });
    let diagnostics = diagnostics(errors, &Sources::default());
    let tests = Value::from_iter(tests);
    text(&json!({ "verdict": verdict.name(), "diagnostics": diagnostics, "tests": tests }))
}

/// JSON lets some control characters stand as they are, but a terminal would obey them.
fn text(object: &Value) -> String {
    let mut text = String::new();
    for sign in format!("{object:#}\n").chars() {
        if is_command(sign) {
            text += &format!("\\u{:04x}", sign as u32);
        } else {
            text.push(sign);
        }
    }
    text
}

fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) -> Value {
    let one = |diagnostic: &Diagnostic| {
        json!({
            "severity": severity_name(diagnostic.severity),
            "code": diagnostic.code.name(),
            "message": diagnostic.message,
            "line": diagnostic.span().map(|span| sources.line(span)),
            "column": diagnostic.span().map(|span| sources.column(span)),
            "help": diagnostic.help,
            "notes": diagnostic.notes,
        })
    };
    diagnostics.iter().map(one).collect()
}

fn choices(choices: &[Choice], sources: &Sources) -> Value {
    let one = |choice: &Choice| {
        let line = sources.line(choice.span);
        json!({ "line": line, "name": choice.name, "value": choice.value })
    };
    choices.iter().map(one).collect()
}

fn counterexample(example: &Counterexample, sources: &Sources) -> Value {
    let mut object = json!({
        "line": sources.line(example.span),
        "choices": choices(&example.choices, sources),
        "replay": example.replay,
        "shortest": example.shortest,
    });
    if let Some(alike) = &example.look_alikes {
        object["pair"] = alike.pair.iter().map(|one| choices(&one.choices, sources)).collect();
    }
    object
}

/// An entry of `odds` or of `averages`.
fn odds(odds: &Odds, sources: &Sources) -> Value {
    let figures = if odds.is_average { add_mean } else { add_outcomes };
    let mut object = figures(json!({ "line": sources.line(odds.span) }), odds);
    if let Some(table) = &odds.table {
        let keys = |row| json!({ "keys": Value::from_iter(table.values_of(row)) });
        object["table"] = table.rows.iter().map(|row| figures(keys(row), &row.odds)).collect();
    }
    object
}

fn add_outcomes(mut object: Value, odds: &Odds) -> Value {
    let (mut outcomes, mut intervals) = (Map::new(), Map::new());
    for (value, chance) in &odds.outcomes {
        let figure = match chance {
            Chance::Exact(fraction) => fraction.to_string(),
            Chance::Sampled { .. } => chance.decimal().to_string(),
        };
        outcomes.insert(value.clone(), figure.into());
        intervals.extend(chance.interval().map(|ends| (value.clone(), interval(ends))));
    }
    object["outcomes"] = outcomes.into();
    if !intervals.is_empty() {
        object["intervals"] = intervals.into();
    }
    let Some(rest) = &odds.rest else { return object };
    object["rest"] = rest.to_string().into();
    // The outcomes no longer tell it.
    add_mean(object, odds)
}

/// The mean is null if no performance gets to its line.
fn add_mean(mut object: Value, odds: &Odds) -> Value {
    match &odds.mean {
        None => object["mean"] = Value::Null,
        Some(Mean::Exact(mean)) => object["mean"] = mean.to_string().into(),
        Some(Mean::Sampled(mean, ends)) => {
            object["mean"] = mean.to_string().into();
            object["interval"] = interval(*ends);
        }
    }
    if let Some(deviation) = odds.deviation() {
        object["deviation"] = deviation.to_string().into();
    }
    object
}

fn interval(ends: [f64; 2]) -> Value {
    json!(ends.map(|end| end.to_string()))
}

fn crib(crib: &Crib, sources: &Sources) -> Value {
    let rows = crib.rows.iter().map(|row| {
        let (CribAnswer::Value(answer) | CribAnswer::Clue(answer)) = &row.answer;
        json!({
            "clues": Value::from_iter(crib.clues.iter().zip(row.values.iter().map(String::as_str))),
            "answer": answer,
            "answer_is_clue": matches!(row.answer, CribAnswer::Clue(_)),
        })
    });
    json!({ "line": sources.line(crib.span), "rows": Value::from_iter(rows) })
}

fn rule(table: &RuleTable, sources: &Sources) -> Value {
    let rows = table.rows.iter().map(|row| {
        let clues = table.clues.iter().zip(&row.values);
        let clues = clues.map(|(clue, &value)| (&clue.words, clue.value(value)));
        let clues = Value::from_iter(clues);
        let mut object = json!({ "clues": clues, "position": row.position, "entry": row.entry });
        if let Some(prospect) = &row.prospect {
            let key = if table.is_for_an_average { "mean" } else { "chance" };
            object[key] = prospect.value.to_string().into();
        }
        object
    });
    json!({ "line": sources.line(table.span), "rows": Value::from_iter(rows) })
}
