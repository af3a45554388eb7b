//! Tallies, held against the same count kept within bounds, which any search can finish.

use dashu_ratio::RBig;

use super::audit::require;
use super::generator::Generator;
use super::loading::{ample_budget, load};
use super::properties::{hold_for_each_seed, mechanisms_used};
use crate::base::tuning::{Mechanisms, Tuning};
use crate::outcome::{Odds, Proof, Verdict};
use crate::prove::{self, Options};

/// A multiple of each modulus below. A count gets this far less than once in 10¹² performances.
const BOUND: i64 = 600;

#[test]
fn tallies_agree_with_bounded_counts() {
    hold_for_each_seed(Mechanisms::TALLIES, |seed| {
        let text = waiting_script(&mut Generator::seeded(seed));
        // It stays in its class of remainders, and above every number that it is compared with.
        let bounded = text.replace("# bound", &format!("if n > {BOUND} {{ n = n - 60 }}"));
        let tallied = check(&text, Mechanisms::all() - Mechanisms::EXACT);
        let listed = check(&bounded, Mechanisms::all() - Mechanisms::TALLIES);
        require!(tallied.verdict == Verdict::Proved, "it is {:?}:\n{text}", tallied.verdict);
        require!(listed.verdict == Verdict::Proved, "it is {:?}:\n{bounded}", listed.verdict);
        let (own, other) = (tallied.odds[0].rows(), listed.odds[0].rows());
        let agree = own.len() == other.len()
            && own.iter().zip(&other).all(|(own, other)| own.0 == other.0 && agree(own.1, other.1));
        require!(agree, "the odds differ:\n{text}");
        Ok(mechanisms_used(&[tallied]))
    });
}

fn check(text: &str, mechanisms: Mechanisms) -> Proof {
    let tuning = Tuning { mechanisms, ..Tuning::USUAL };
    prove::check(&load(text), Options { tuning, ..Options::default() }, &ample_budget())
}

fn agree(tallied: &Odds, listed: &Odds) -> bool {
    let figures = |it: &Odds| it.mean.iter().map(|it| it.decimal()).chain(it.deviation()).collect();
    let (own, other): (Vec<_>, Vec<_>) = (figures(tallied), figures(listed));
    let shown = tallied.outcomes.iter().fold(RBig::ZERO, |sum, (_, chance)| sum + chance.ratio());
    own.len() == other.len()
        && own.iter().zip(other).all(|(own, other)| (own - other).abs() < 1e-5)
        && listed.outcomes.starts_with(&tallied.outcomes)
        && (tallied.outcomes.is_empty() == listed.outcomes.is_empty() || tallied.is_average)
        && (tallied.outcomes.is_empty()
            || shown + tallied.rest.clone().unwrap_or_default() == RBig::ONE)
}

fn waiting_script(generator: &mut Generator) -> String {
    let mut pick = |options: &[&'static str]| options[generator.below(options.len())];
    let mut round = || {
        let step = pick(&[
            "n = n + 1",
            "n = 2 + n",
            "n = n + value(deck[2])",
            "n = n + 0",
            "n = n + 1 + value(deck[2])",
            "n = if value(deck[2]) > 1 then n + 1 else n",
            "let more = n + 2\nn = more - 1",
        ]);
        let guard = pick(&["true", "true", "value(deck[3]) > 1", "n mod 2 == 0"]);
        let reset = pick(&["", "", "", "if value(deck[2]) == 3 { n = 1 }"]);
        let mix = pick(&["shuffle", "choose k in 0..2\ncut k", "either { cut 1 } or { cut 2 }"]);
        let end = pick(&["value(deck[1]) != 1", "value(deck[1]) != 3", "value(deck[3]) < 3"]);
        format!("{mix}\nwhile {end} {{\n{mix}\n{reset}\nif {guard} {{ {step} }}\n# bound\n}}")
    };
    let (first, second) = (round(), round());
    let loops = match pick(&["one", "two", "twice"]) {
        "one" => first,
        "two" => format!("{first}\n{second}"),
        _ => format!("repeat 2 {{\n{first}\n}}"),
    };
    let claim = pick(&[
        "average n",
        "average 7 - 2 * n",
        "odds n",
        "odds 3 * n + 1",
        "odds n <= 4",
        "odds 9 < n + 1",
        "odds n mod 3",
        "odds n in [2, 7, 4]",
        "odds 0 - n not in -5..-3",
        "average min(n, 3)",
        "average max(4, n)",
        "odds max(9 - n, 2)",
        "odds (n + 1) mod 4 == 0 or n == 6",
    ]);
    let given = pick(&["", "", " given value(deck[2]) != 2", " given n > 2"]);
    let rows = pick(&["", "", " for each deck[2]", " for each n mod 2"]);
    let start = pick(&["0", "1", "-3"]);
    match pick(&["body", "move"]) {
        "body" => format!("deck 3\nlet n = {start}\n{loops}\n{claim}{given}{rows}"),
        _ => format!(
            "move wait() {{\nlet n = {start}\n{loops}\nreturn n\n}}\n\
             deck 3\nlet n = wait()\n{claim}{given}{rows}"
        ),
    }
}
