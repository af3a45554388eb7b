//! A property: `decide` and `best` agree with a list of every rule.

use dashu_ratio::RBig;
use itertools::Itertools;

use super::audit::{Agreement, Checked, audit, require};
use super::generator::Generator;
use super::judge::{Trial, judge};
use super::loading::{limited_budget, load};
use super::oracle::{self, Allowance, Truth};
use super::properties::{hold_for_each_seed, mechanisms_used};
use crate::base::tuning::Mechanisms;
use crate::compile::EntryPoint;
use crate::machine::Plain;
use crate::outcome::{Proof, Verdict};
use crate::prove::{self, Options};

#[test]
fn rules_agree_with_a_list_of_them_all() {
    hold_for_each_seed(Mechanisms::OF_GAMES, |seed| {
        let mut generator = Generator::seeded(seed);
        let (text, script, truths) = loop {
            let text = generator.lines_of("$game").join("\n");
            let script = load(&text);
            if let Some(truths) = oracle::truths(&script, Allowance(6_000)) {
                break (text, script, truths);
            }
        };
        let proofs = judge(&script, &truths, &Trial::some(&mut generator));
        let proofs = proofs.map_err(|fault| format!("{fault}\n{text}"))?;
        Ok([topics(&proofs[0], &truths), mechanisms_used(&proofs)].concat())
    });
}

/// Deciding afresh in each round would make millions of states, but there are only four rules.
#[test]
fn a_row_that_is_met_again_and_again_is_settled_first() {
    let text = "deck 2; choose n in 1..2; let code = 0
        repeat 24 { decide digit in 0..1 from n; code = 2 * code + digit }
        assert (code == 0) == (n == 2)";
    let proof = prove::check(&load(text), Options::default(), &limited_budget(50_000_000));
    assert_eq!(proof.verdict, Verdict::Proved);
    assert_eq!(proof.rules[0].rows.iter().map(|row| row.position).collect_vec(), [2, 1]);
}

pub(super) fn audit_search(checked: Checked, truths: &[Truth]) -> Agreement {
    let Checked { script, proof, .. } = checked;
    if proof.verdict == Verdict::Error {
        require!(truths.iter().any(Truth::meets_an_error), "no rule meets an error");
        return Ok(());
    }
    let best = script.outline(EntryPoint::MAIN).best;
    let works = |truth: &&Truth| {
        let are_true = truth.false_claims.iter().all(|&claim| Some(claim) == best);
        truth.failure.is_none() && truth.doomed.is_empty() && are_true
    };
    let value = |truth: &&Truth| best.map(|best| mean(&truth.chances[&best]));
    let winners = truths.iter().filter(works).max_set_by_key(value);
    let Some(winner) = winners.first() else {
        require!(proof.verdict == Verdict::Refuted, "nothing works, but it is {:?}", proof.verdict);
        require!(proof.rules.is_empty(), "nothing works, but a rule is told");
        return Ok(());
    };
    let found = proof.solutions.iter().flat_map(|solutions| &solutions.found);
    let found =
        found.map(|it| it.values.iter().map(|(_, text)| text.clone()).collect_vec()).collect_vec();
    if !winners.iter().flat_map(|truth| &truth.found).any(|text| text.starts_with('[')) {
        let all = winners.iter().map(|it| &it.found).filter(|it| !it.is_empty()).sorted().dedup();
        require!(
            found.iter().sorted().dedup().eq(all.clone()),
            "the solutions are {:?}, not {found:?}",
            all.collect_vec()
        );
    }
    // Twins that lie differently make several candidates of one text. The proof may be of any.
    let is_told = |truth: &&&Truth| {
        truth.found == found.first().cloned().unwrap_or_default() && tells_the_rule(proof, truth)
    };
    let audits = winners.iter().filter(is_told).map(|truth| audit(checked, truth));
    audits.reduce(Result::or).unwrap_or_else(|| {
        Err(format!(
            "{:?} is worth {:?}, but it tells {:?}: {:?}",
            winner.rule.rows,
            value(winner),
            proof.verdict,
            proof.rules
        ))
    })
}

/// `true` counts as 1.
fn mean<'a>(outcomes: impl IntoIterator<Item = (&'a Plain, &'a RBig)>) -> RBig {
    let number = |it: &Plain| RBig::from(it.number().unwrap_or((*it == Plain::Bool(true)).into()));
    outcomes.into_iter().fold(RBig::ZERO, |sum, (it, chance)| sum + number(it) * chance)
}

/// With just the rows that are used, and what each stands for.
fn tells_the_rule(proof: &Proof, truth: &Truth) -> bool {
    let told = proof.rules.iter().flat_map(|table| {
        table.rows.iter().map(|row| {
            let clues =
                table.clues.iter().zip(&row.values).map(|(clue, &it)| clue.values[it].clone());
            (clues.collect_vec(), row.position, row.entry.as_ref())
        })
    });
    told.eq(truth.rule.rows.iter().map(|(situation, index)| {
        let entry = truth.listing.entries[situation].iter().exactly_one().ok();
        (situation.clues.iter().map(Plain::to_string).collect_vec(), index + 1, entry)
    }))
}

fn topics(proof: &Proof, truths: &[Truth]) -> Vec<String> {
    let error = proof.diagnostics.first().filter(|_| proof.verdict != Verdict::Proved);
    let cause = error.map(|error| format!(": {}, {}", error.code.name(), error.labels[0].text));
    let working = truths.iter().filter(|truth| truth.holds()).count();
    let features = [
        ("with a best", proof.is_optimal),
        ("where only some rules work", (1..truths.len()).contains(&working)),
        ("with over 20 rules", truths.len() > 20),
    ];
    let features =
        features.into_iter().filter(|(_, is_so)| *is_so).map(|(name, _)| name.to_owned());
    features.chain([proof.verdict.name().to_owned() + &cause.unwrap_or_default()]).collect()
}
