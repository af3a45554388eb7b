//! What each code looks like, with the source that earns it.
//!
//! In `mistakes.txt`, `== CODE` begins a code's scripts, which empty lines keep apart. Each is
//! given to `patter check`, unless its first line is another call, such as `$ run --seed 1`.

mod verdicts;

use rayon::prelude::*;

use crate::support::{Folder, patter};

const MISTAKES: &str = include_str!("mistakes.txt");
const SCRIPT: &str = "routine.trick";

/// The files that the scripts name.
const BESIDE: &[(&str, &str)] = &[
    (
        "moves.trick",
        "move steal(n) {\n  take n to hand\n}\n\n\
         move steal_twice(n) {\n  repeat 2 { steal(n) }\n}\n",
    ),
    ("outer.trick", "use \"misspelt.trick\"\n"),
    ("misspelt.trick", "move lose(count) {\n  cut cuont\n}\n"),
    ("circle.trick", "use \"circle.trick\"\n"),
    ("torn.txt", "AS KH 1X 4C\n"),
    ("doubled.txt", include_str!("doubled.txt")),
];

#[test]
fn every_code_shows_the_source_and_the_way_out() {
    let sections: Vec<_> =
        MISTAKES.split("\n== ").skip(1).map(|section| section.split_once('\n').unwrap()).collect();
    let shown = |&(code, scripts): &(&str, &str)| -> String {
        scripts.trim().split("\n\n").map(|script| source_and_message(code, script)).collect()
    };
    for ((code, _), shown) in
        sections.iter().zip(sections.par_iter().map(shown).collect::<Vec<_>>())
    {
        insta::assert_snapshot!(*code, shown);
    }
}

fn source_and_message(code: &str, example: &str) -> String {
    let (call, script) = example
        .strip_prefix("$ ")
        .map_or(("check", example), |rest| rest.split_once('\n').unwrap());
    let folder = BESIDE.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let folder = folder.with("stray.txt", b"# Juan\x92s opener\n4H 8C\n");
    let arguments: Vec<_> = call.split(' ').chain([SCRIPT]).collect();
    let message = folder.with(SCRIPT, format!("{script}\n")).patter(&arguments).stderr;
    let has_code =
        message.lines().next().is_some_and(|heading| heading.ends_with(&format!("[{code}]")));
    assert!(
        has_code && message.contains("  help: "),
        "not a helpful {code}:\n{example}\n{message}"
    );
    // How far the work had got when time ran out depends on the machine.
    let is_steady = |line: &&str| code != "undecided" || !line.contains(['╭', '│', '·', '╰']);
    let lines: Vec<_> = message.trim_end().lines().filter(is_steady).collect();
    format!("----- patter {call}\n{script}\n-----\n{}\n\n", lines.join("\n"))
}

#[test]
fn a_mistake_in_a_used_file_is_placed_at_the_scripts_own_line() {
    let folder = Folder::new().with("lose.trick", "move lose { cut some }");
    let report =
        folder.patter(&["check", "--json", "-e", "cut 1\ncut 2\nuse \"lose.trick\""]).json();
    assert_eq!(report["diagnostics"][0]["line"], 3);
}

#[test]
fn the_verdict_reads_well_however_many_choices_there_are() {
    let scripts = [
        "choose line in 1..6; choose line in 1..12; assert line > 0",
        "choose a in 1..2; cut anywhere; choose b in 1..3; choose c in 1..4; assert a > 0",
        "const n = 5\ndeck n; assert true",
        "deck Mnemonica * 2; assert true",
    ];
    insta::assert_snapshot!(scripts.map(|script| patter(&["check", "-e", script]).stdout).concat());
}
