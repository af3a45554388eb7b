use insta::assert_snapshot;
use serde_json::json;

use super::{ENDLESS, GREEDY};
use crate::support::{Folder, patter};

fn told(script: &str) -> String {
    patter(&["check", "-e", script]).stdout
}

#[test]
fn the_verdict_says_what_was_covered_and_from_what_start() {
    let scripts = [
        "repeat 8 { faro out }; assert order identity",
        "shuffle; choose n in 1..15; take n to hand; assert size(hand) == n; \
         assert size(deck) > 30",
        "deck mnemonica; cut anywhere",
        "shuffle; odds deck[1] == AS is 1/2",
        "find k in 1..3; assert k > 3",
    ];
    assert_snapshot!(scripts.map(told).concat());
}

#[test]
fn answers_are_drawn_for_people() {
    let scripts = [
        "shuffle; odds suit(deck[1]) == spades is 1/4; odds deck[1..3] == [AS KS QS] at most 1%",
        "deck 4; choose n in 1..4; let odd = n mod 2 == 1; let low = n < 3; deduce n from odd, low",
        "deck 4; choose n in 1..4; let odd = n mod 2 == 1; deduce n from odd",
        "repeat any { either { faro out } or { faro in } }; reach position(AH) == 7",
        "find k in 1..30; assert k == 3 or k in 8..23",
        "find a in 1..3; find b in 1..3; assert a + b == 5",
        "deck [AS 2S 3S 4S 5S]; find stack; cut 2; assert deck[1] == AS",
    ];
    assert_snapshot!(scripts.map(told).join("\n"));
}

#[test]
fn a_stack_and_a_rule_tell_cards_apart_by_their_backs() {
    let two_aces = "deck [backed(AS, \"red\"), backed(AS, \"blue\")]";
    let stack = told(&format!("{two_aces}; find stack; assert back(deck[1]) == \"blue\""));
    assert!(stack.contains("deck [backed(AS, \"blue\"), backed(AS, \"red\")]"), "{stack}");
    let rule = told(&format!("{two_aces}; decide c in deck; assert back(c) == \"blue\""));
    assert!(rule.contains("in the list") && !rule.contains("always AS"), "{rule}");
}

#[test]
fn a_deduce_about_numbers_gets_no_warning_about_the_pack() {
    let output = patter(&["check", "-e", "choose n in 1..9; deduce n from 2 * n"]);
    assert!(output.status == 0 && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn the_printed_command_replays_a_refutation() {
    let script = "const word = \"a\"\ntest \"it's odd\" { choose n in 1..9; \
     assert n != letters(word), \"n is {n}\" }";
    let folder = Folder::new().with("-my file.trick", script);
    for source in [&["./-my file.trick"][..], &["-e", script]] {
        let refuted = folder.patter(
            &[&["check", "--set", "word=\"a b c\"", "--test", "it's odd"], source].concat(),
        );
        assert!(refuted.status == 1 && refuted.stdout.contains("n = 3"), "{refuted:?}");

        let command = refuted
            .stdout
            .split_once("  patter ")
            .and_then(|(_, rest)| rest.split_once("Add --trace"));
        let command = shlex::split(command.unwrap().0).unwrap();
        let replayed = folder.patter(&command.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(replayed.status == 1 && replayed.stderr.contains("n is 3"), "{replayed:?}");
    }
}

#[test]
fn a_false_deduce_gives_a_pair_and_no_token() {
    let answer =
        patter(&["check", "--json", "-e", "choose n in 1..3\ndeduce n from n mod 2"]).json();
    let choice = |value| json!([{ "line": 1, "name": "n", "value": value }]);
    assert_eq!(answer["counterexample"]["pair"], json!([choice("1"), choice("3")]));
    assert_eq!(answer["counterexample"]["replay"], json!(null));
    assert_eq!(answer["diagnostics"][0]["line"], 2);
}

#[test]
fn a_sample_repeats_brackets_its_estimate_and_claims_no_proof() {
    let sample = |flags: &[&str]| {
        patter(
            &[&["check", "--sample", "2000", "-e", "choose n in 1..4; odds n == 1"], flags]
                .concat(),
        )
    };
    let text = sample(&[]).stdout.to_lowercase();
    assert!(
        text.contains("sampled") && !text.contains("prove") && !text.contains("proof"),
        "{text}"
    );

    let answer = sample(&["--json"]).json();
    assert_eq!(sample(&["--json", "--threads", "1"]).json(), answer);
    assert_ne!(sample(&["--json", "--seed", "1"]).json(), answer);
    let number = |path| answer.pointer(path).unwrap().as_str().unwrap().parse::<f64>().unwrap();
    let figures = ["/odds/0/intervals/true/0", "/odds/0/outcomes/true", "/odds/0/intervals/true/1"]
        .map(number);
    assert!(figures.is_sorted() && figures[0] > 0.2 && figures[2] < 0.3, "{figures:?}");
}

#[test]
fn a_spent_budget_leaves_the_check_undecided() {
    for (script, flag, figure, reason) in
        [(ENDLESS, "--timeout", "0.05", "time"), (GREEDY, "--memory", "40", "memory")]
    {
        let output = patter(&["check", "-e", script, flag, figure]);
        assert!(output.stderr.contains(&format!("{reason} ran out")), "{output:?}");
        assert!(output.status == 3 && output.stdout.starts_with("Undecided"), "{output:?}");
    }
}

#[test]
fn columns_count_characters() {
    let answer = patter(&["check", "--json", "-e", "deck [A♠ K♥]; cut nowhere"]).json();
    assert_eq!(answer["diagnostics"][0]["column"], 19);
}

#[test]
fn stats_are_told_only_when_asked_for() {
    let script = "choose n in 1..9; cut n; cut anywhere; assert size(deck) == 52";
    let check = |flags: &[&str]| patter(&[&["check", "-e", script], flags].concat());
    assert_eq!(check(&["--json"]).json().get("stats"), None);
    let stats = check(&["--json", "--stats"]).json()["stats"].take();
    assert!(stats["states"].as_u64() > Some(0) && stats["seconds"].is_number(), "{stats}");
    let told = check(&["--stats"]).stdout;
    let added = told.strip_prefix(&check(&[]).stdout).unwrap();
    assert!(added.contains(stats["engine"].as_str().unwrap()), "{told}");
}
