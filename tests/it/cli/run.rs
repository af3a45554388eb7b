use insta::assert_snapshot;
use serde_json::json;

use super::ENDLESS;
use crate::support::{Folder, patter};

const CHOICES: &str =
    "deck 9; choose n in 1..5; cut anywhere; either { say n } or { say -n }; say deck[1]";

#[test]
fn a_silent_script_ends_by_showing_the_table() {
    assert_snapshot!(
        patter(&[
            "-e",
            "deck peirce; deal 12 piles of 2 face up; layout 2 by 3; flip each grid[2]"
        ])
        .stdout
    );
}

#[test]
fn show_piles_draws_them_all_side_by_side() {
    let output = patter(&["run", "-e", "deal 3 piles of 2; show piles"]);
    assert!(output.stdout.starts_with("3 piles (6 cards"), "{}", output.stdout);
}

#[test]
fn a_trace_tells_each_step() {
    assert_snapshot!(
        patter(&["-e", "deck 5; deal 3 piles face up\npickup peirce; say \"Done\"", "--trace"])
            .stdout
    );
}

#[test]
fn a_trace_of_a_large_table_draws_what_each_step_changed() {
    let script = "deck 1000; deal 500 piles; reverse pile[250]; take 1 from pile[7] to hand
        note seen = pile[300][2]; cut pile[9] at 0; put hand under pile[8]; deck 200; deck [2, 1]";
    let output = patter(&["-e", script, "--trace"]).stdout;
    let steps: Vec<_> = output.split_inclusive("\n\n").collect();
    assert!(steps[1].contains("500 piles (1,000") && !steps[1].contains("as before"), "{output}");
    assert_snapshot!([&steps[2..7], &steps[8..]].concat().concat());
}

#[test]
fn a_random_run_prints_a_seed_that_repeats_it() {
    let first = patter(&["-e", "shuffle"]);
    let seed = first.stderr.split(['`', ' ']).find(|word| word.parse::<u64>().is_ok()).unwrap();
    assert_eq!(patter(&["-e", "shuffle", "--seed", seed]).stdout, first.stdout);
    assert_eq!(patter(&["-e", "faro out"]).stderr, "");
}

#[test]
fn json_tells_the_whole_performance_and_its_token_repeats_it() {
    let script = "deck [AS KH 4C]; choose n in 1..2; take n to hand; flip hand; say \"{n}!\"";
    let mut answer = patter(&["-e", script, "--choose", "n=2", "--json"]).json();
    let token = answer["replay"].as_str().unwrap();
    assert_eq!(patter(&["-e", script, "--replay", token, "--json"]).json(), answer);
    answer.as_object_mut().unwrap().remove("replay");
    let expected = json!({
        "verdict": "passed",
        "diagnostics": [],
        "output": ["2!"],
        "piles": { "deck": ["4C"], "hand": ["KH", "AS"] },
        "face_up": { "deck": [], "hand": [1, 2] },
        "seed": null,
        "staging": null,
    });
    assert_eq!(answer, expected);
}

#[test]
fn ask_takes_its_answers_from_a_pipe() {
    let ask = |answers| Folder::new().patter_with_input(&["-e", CHOICES, "--ask"], answers);
    let output = ask("4\n6\n2\n");
    assert_eq!(output.stdout, "-4\n7\n");
    assert_snapshot!(output.stderr);
    assert!(ask("4\n\n1\n").stderr.contains("--seed"));
    assert!(ask("4\n9\n1\n").stderr.contains("`9` is not one of the ways"));
    assert!(ask("4\n").stderr.contains("the answers ended"));
}

#[test]
fn questions_are_left_to_check() {
    let output = patter(&["-e", "say 1\nodds deck[1] == AS is 1"]);
    assert_eq!(output.status, 0);
    assert_eq!(
        output.stderr,
        "Line 2 asks about every performance, so `run` leaves it to `patter check`.\n"
    );
}

#[test]
fn a_saved_deck_reads_back_and_a_failed_run_saves_nothing() {
    let folder = Folder::new();
    assert_eq!(
        folder.patter(&["-e", "deck [AS KH 10C]; cut 1", "--save-deck", "my.csv"]).status,
        0
    );
    assert_eq!(folder.patter(&["-e", "cut 99", "--save-deck", "my.csv"]).status, 1);
    assert_eq!(folder.patter(&["-e", "deck from \"my.csv\"; say deck"]).stdout, "[KH, 10C, AS]\n");
}

#[test]
fn an_endless_run_stops_at_its_timeout() {
    let output = patter(&["-e", ENDLESS, "--timeout", "0.05", "--json"]);
    assert_eq!((output.status, &output.json()["verdict"]), (3, &json!("undecided")));
}

#[test]
fn the_steps_name_who_acts_and_a_library_move_is_one() {
    let script = "secretly deck mnemonica[1..9]; spectator overhand; secretly note key = deck[-1]
        spectator { note seen = deck[1]; cut anywhere }; secretly \"Cut {1 + 1}\" cut_to(key)
        double_lift; false_cut; secretly second_deal(table); spectator secretly down_under
        ask heard = size(table); spectator spell_to(\"of\", table); display table[1]
        put key on deck";
    let output = patter(&["run", "--trace", "--seed", "1", "-e", script]);
    let steps = output.stdout.lines().filter(|line| line.starts_with('»') || line.contains("told"));
    insta::assert_snapshot!(steps.collect::<Vec<_>>().join("\n"));
}
