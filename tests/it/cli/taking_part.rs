//! `run --ask` and `run --rehearse` on staged routines.

use itertools::Itertools;

use crate::support::{Folder, Output, patter};

fn take_part(flag: &str, script: &str, lines: &str) -> Output {
    Folder::new().patter_with_input(&["run", "-e", script, flag, "--seed", "1"], lines)
}

fn questions(output: &Output) -> Vec<&str> {
    output.stderr.lines().filter_map(|line| line.strip_prefix("? ")).collect()
}

const THOUGHT: &str = r#"deck 9; display deck; spectator secretly choose thought in deck
    repeat 2 { deal 3 piles face up; say "Where?"
        ask column = pile_of(thought); pickup column at 2 }
    note found = deck[5]; say "It is {found}.""#;

#[test]
fn each_card_that_is_only_thought_of_is_found_from_the_answers() {
    for thought in 1..=9 {
        let script = format!("{THOUGHT}; assert found == thought");
        let choice = format!("thought={thought}");
        let told = patter(&["run", "-e", &script, "--choose", &choice]).stdout;
        let answers = told.lines().filter_map(|it| it.strip_prefix("The spectator answers: "));
        let output = take_part("--ask", &script, &(answers.format("\n").to_string() + "\n"));
        assert_eq!(questions(&output), ["Your answer (Pile 1, Pile 2, Pile 3)"; 2]);
        assert!(output.stdout.contains(&format!("“It is {thought}.”")), "{}", output.stdout);
    }
}

#[test]
fn an_answer_that_fits_nothing_is_asked_again_and_another_can_be_taken_back() {
    let script = r#"spectator secretly choose n in 1..4; say "Odd?"; ask odd = n mod 2 == 1
        say "Twice it?"; ask twice = 2 * n; say "{twice / 2}!""#;
    let output = take_part("--ask", script, "yes\n4\nback\nno\n4\n");
    assert!(output.stderr.contains("Are you sure?"), "{}", output.stderr);
    assert_eq!(
        output.stdout,
        "  Think of a number from 1 to 4\n“Odd?”\n“Twice it?”\n“Odd?”\n“Twice it?”\n“2!”\n"
    );
}

#[test]
fn only_the_secret_that_moves_cards_is_asked_for() {
    let script = "spectator secretly { choose n in 1..3; choose colour in [red, black]
        choose m in 1..5; note kept = m + 1; take n to pocket }";
    let output = take_part("--ask", script, "2\n");
    assert_eq!((output.status, questions(&output)), (0, vec!["Choose a number (1, 2, 3)"]));
    assert!(output.stdout.contains("You take 2 cards"), "{}", output.stdout);
}

#[test]
fn passing_every_question_gives_the_seeds_own_performance() {
    let script = format!("shuffle; {THOUGHT}; spectator cut anywhere");
    let call = ["run", "-e", &script, "--seed", "5", "--json"];
    let asked = Folder::new().patter_with_input(&[&call[..], &["--ask"]].concat(), "\n\n\n");
    assert_eq!(asked.json(), patter(&call).json());
}

#[test]
fn the_spectator_is_shown_nothing_secret() {
    let script = r#"secretly { deck [AS, 2H, 3C, backed(4D, KH), 5S, 6H, 7C]; take 1 to hidden }
        secretly flip deck[-1]; secretly note key = deck[2]; show deck; palm(1, pocket)
        spectator choose touched in deck[1..2]; spectator note seen = touched
        shuffle keeping 1..5; second_deal(table); cut_to(key); flip deck[1]; say "So.""#;
    insta::assert_snapshot!(take_part("--ask", script, "1\n").stdout);
}

#[test]
fn a_card_that_is_secretly_turned_face_down_in_a_face_down_pile_shows_no_face() {
    let script = r#"deck [AS 2H 3C]; spectator flip deck[2]; say "Watch."
        secretly { flip deck[2]; cut 2 }; say "Gone.""#;
    let output = take_part("--ask", script, "");
    assert_eq!(output.stdout.matches("2♥").count(), 1, "{}", output.stdout);
}

#[test]
fn staged_patter_speaks_a_list_and_json_keeps_it_as_a_value() {
    let script = r#"spectator shuffle; say "I see {[AS, 2H, 3C]}, and {1..2}.""#;
    assert_eq!(
        patter(&["-e", script]).stdout,
        "I see the Ace of Spades, the Two of Hearts and the Three of Clubs, and 1 and 2.\n"
    );
    assert_eq!(
        patter(&["-e", script, "--json"]).json()["output"][0],
        "I see [AS, 2H, 3C], and [1, 2]."
    );
}

#[test]
fn the_performer_supplies_what_is_worked_out_and_nothing_that_is_fixed_or_given() {
    let script = r#"spectator choose n in [7]; let key = glimpse
        cut 3; cut n; say "{n}, {2 + 2}"
        cut 2 * n; duck(if n == 7 then 1 else 2); cut_to(key)
        if n mod 2 == 0 { faro in } else { faro out }
        decide way in ["left", "right"] from n; assert way == "right"
        say "Your {name(key)}"; display deck[n + 1]"#;
    let output = take_part("--rehearse", script, "14\n1\nace of spades\nfaro out\nright\nAS\n9\n");
    let told = output.stdout.lines().filter(|it| it.starts_with(['✓', '✗', 'S']));
    insta::assert_snapshot!(questions(&output).into_iter().chain(told).join("\n"));
}

#[test]
fn the_performer_sees_neither_the_spectators_card_nor_a_display() {
    let script = r#"deck [AS 2H 3C]; spectator secretly { choose n in 1..2; take n to pocket }
        spectator note held = pocket[1]; display deck[-1]
        ask count = size(pocket); note top = deck[-1]; deduce n from count; say "{n}""#;
    let output = take_part("--rehearse", script, "9\n");
    let (before, after) = output.stdout.split_once("✗").unwrap();
    assert_eq!(before.matches(['♠', '♥', '♣']).count(), 1, "{before}");
    assert!(
        !before.contains("pocket:") && after.contains("deduce n from count (line 3)"),
        "{after}"
    );
    assert!(after.contains("Score: 0 of 1") && output.status == 0);
}

#[test]
fn a_routine_with_nothing_to_work_out_is_rehearsed_once() {
    let output = take_part("--rehearse", "spectator shuffle; cut 3", "");
    assert_eq!((output.status, output.stdout.matches("Cut 3").count()), (0, 1));
    assert!(output.stderr.contains("nothing to work out"));
}

#[test]
fn a_script_that_does_not_load_replaces_its_old_page_and_no_other_file() {
    for command in ["run", "check"] {
        let folder = Folder::new().with("mine.html", "my own");
        folder.patter(&[command, "-e", "say \"old patter\"", "--html", "page.html"]);
        for page in ["page.html", "mine.html"] {
            assert_eq!(folder.patter(&[command, "-e", "shufle", "--html", page]).status, 2);
        }
        let page = folder.read("page.html");
        assert!(page.contains("shufle") && !page.contains("old patter"));
        assert_eq!(folder.read("mine.html"), "my own");
    }
}
