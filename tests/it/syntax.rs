//! Scripts as people save and mistype them, through the binary.

use serde_json::{Value, json};

use crate::support::{Folder, Output};

const CLEAN: &str = "deck 5\nlet année = -1\ncut année\nsay \"top: {deck[1]}\"\n";

fn run(script: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    Folder::new()
        .with("my routine é.trick", script)
        .patter(&[&["run", "my routine é.trick"], flags].concat())
}

/// The code, line and column of each diagnostic of a script that must be refused.
fn mistakes(script: &str) -> Value {
    let output = run(script, &["--json"]);
    assert_eq!(output.status, 2, "{output:?}");
    let report = output.json();
    let diagnostics = report["diagnostics"].as_array().unwrap();
    diagnostics
        .iter()
        .map(|mistake| json!([mistake["code"], mistake["line"], mistake["column"]]))
        .collect()
}

#[test]
fn a_script_means_the_same_however_it_was_saved() {
    let utf_16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 =
        b"deck\xa05\nlet ann\xe9e = \x961\ncut ann\xe9e\nsay \x93top: {deck[1]}\x94".to_vec();
    let texts = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("deck ", "\tDeck\u{a0}").replace('-', "−"),
        CLEAN.replace("cut année", "CUT ANNE\u{301}E"),
        format!("\u{feff}#!/usr/bin/env patter\n{}", CLEAN.trim_end()),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf_16, windows_1252]) {
        assert_eq!(run(&saved, &["--json"]).json()["output"], json!(["top: 5"]), "{saved:?}");
    }
}

#[test]
fn independent_mistakes_are_reported_together_with_columns_in_characters() {
    let script = "deck [A♠ K♥ 1S]\nrepeat 2 {\n  let as = 3\n}\nsay \"one\n";
    assert_eq!(
        mistakes(script),
        json!([["syntax", 1, 13], ["reserved-name", 3, 7], ["unclosed", 5, 5]])
    );
    assert_eq!(
        mistakes("let as = 2\nshow foo"),
        json!([["reserved-name", 1, 5], ["unknown-name", 2, 6]])
    );
}

#[test]
fn a_mistake_is_shown_with_its_mending_and_the_form() {
    let output = run("deal into 3 piles", &[]);
    assert!(
        output.stderr.contains("write `deal 3 piles`") && output.stderr.contains("deal N piles"),
        "{output:?}"
    );
}

#[test]
fn nesting_runs_up_to_the_limit() {
    let script = format!(
        "{}say {}1{}{}",
        "repeat 1 {".repeat(200),
        "(1 + ".repeat(200),
        ")".repeat(200),
        "}".repeat(200)
    );
    assert_eq!(run(script, &["--json"]).json()["output"], json!(["201"]));
}

#[test]
fn endless_nesting_is_refused() {
    for sign in ["-", "("] {
        assert_eq!(
            mistakes(&format!("say {}1", sign.repeat(100_000))),
            json!([["too-large", 1, 205]])
        );
    }
}

#[test]
fn a_mistake_far_into_a_line_gets_a_short_diagnostic() {
    let output = run(format!("say \"{}\" % 2", "patter ".repeat(20_000)), &[]);
    assert!(
        output.status == 2 && output.stderr.contains("`mod`") && output.stderr.len() < 2000,
        "{output:?}"
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let output = run("cut \u{1b}[2J # \u{7}", &[]);
    assert!(
        output.stderr.contains("U+001B") && !output.stderr.contains(['\u{1b}', '\u{7}']),
        "{output:?}"
    );
}
