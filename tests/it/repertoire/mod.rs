//! The scripts that ship with Patter: the repertoire and the library.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::{patter, project};

fn assert_tests_pass(path: &str) {
    // Without optimisation, the proofs on a full pack take a minute or more.
    let output = patter(&["test", "--timeout", "900", project().join(path).to_str().unwrap()]);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

fn routines() -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(project().join("scripts")).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "library");
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

#[test]
fn every_script_is_proved() {
    assert_tests_pass("scripts");
}

#[test]
fn the_library_agrees_with_the_moves_done_card_by_card() {
    assert_tests_pass("tests/it/repertoire/library.trick");
}

/// `check` passes over the patter, so only a performance shows that it can be said.
#[test]
fn every_routine_can_be_performed() {
    for path in routines() {
        let output = patter(&["run", "--seed", "1", path.to_str().unwrap()]);
        assert_eq!(output.status, 0, "{}", output.stderr);
    }
}

#[test]
fn every_routine_teaches_and_is_built_in_under_a_name_of_its_own() {
    let mut names = BTreeSet::new();
    for path in routines() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&path).unwrap();
        for part in ["# Effect:", "# Why it works:", "say \"", "\ntest \""] {
            assert!(text.contains(part), "{name} lacks {part:?}");
        }
        assert!(names.insert(name.to_owned()), "two routines are called {name}");
        assert_eq!(patter(&["examples", name]).stdout, text);
    }
    assert!(names.len() >= 25);
}

#[test]
fn the_library_refuses_in_its_own_words_at_the_scripts_line() {
    for (call, complaint) in [
        ("duck(-1)", "can't duck -1 cards"),
        ("coat(53)", "can't count 53 off a packet of 52"),
        ("deck 3; elmsley_count", "takes four cards or more"),
        ("deck 3; jordan_count", "takes four cards or more"),
        ("take 1 to hand; strip_out(AH)", "in another pile"),
        ("deck 1; cato", "can't turn over two cards"),
        ("take 1 to hand; cut_to(AH)", "it is in another pile"),
        ("let x = next_in(joker, mnemonica)", "is not in that stack"),
        ("let x = wrap(3, 0)", "the size must be 1 or more"),
        ("let x = rising_sequences([1, 3])", "each of the numbers 1 to 2 once"),
        ("let x = poker_rank(deck)", "a poker hand has five to seven cards"),
        ("let x = number_name(1000)", "only the numbers 0 to 999"),
        ("let x = factorial(21)", "only the numbers 0 to 20"),
        ("let x = binomial(-1, 0)", "can't pick from -1 things"),
        ("let x = binomial(1000000, 500000)", "too many for a number"),
        ("deck 1; double_lift", "a double lift takes two cards"),
        ("put_after(deck[1..3], 2H)", "card 2 of `lifted` is named twice"),
        ("let x = magic_square(6)", "not 6"),
        ("let x = forcing_square(6, 1)", "a side of 3, 4 or 5"),
        ("let x = forcing_square(3, 26)", "from -25 to 25"),
    ] {
        let report = patter(&["run", "--json", "-e", &format!("\n{call}")]).json();
        let diagnostic = &report["diagnostics"][0];
        assert_eq!(report["verdict"], "failed", "{call}");
        assert_eq!(diagnostic["line"], 2, "{call}");
        assert!(
            diagnostic["message"].as_str().unwrap().contains(complaint),
            "{call}: {diagnostic}"
        );
    }
}

#[test]
fn most_routines_are_staged() {
    let staging = |path: &PathBuf| patter(&["run", "--json", path.to_str().unwrap()]).json();
    assert!(routines().filter(|path| staging(path)["staging"].is_object()).count() >= 35);
}

#[test]
fn a_false_claim_of_a_cut_shows_where_the_order_breaks() {
    let script = "deck mnemonica; cut 5; swap(deck[3], deck[9]); assert is_cut_of(deck, mnemonica)";
    assert_eq!(
        patter(&["check", "--json", "-e", script]).json()["diagnostics"][0]["notes"][0],
        "the order breaks at place 3: AS is followed by 8H, not 5H"
    );
}
