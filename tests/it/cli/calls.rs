//! What every command does with a call, right or wrong.

use crate::support::{Folder, patter};

#[test]
fn a_script_may_be_a_file_a_pipe_or_an_argument() {
    let folder = Folder::new().with("my é.trick", "say 1 + 1").with("bare", "say 1 + 1");
    for call in [
        &["run", "my é.trick"][..],
        &["my é.trick"],
        &["bare"],
        &["run", "-"],
        &["-"],
        &["-e", "say 1 + 1"],
    ] {
        let output = folder.patter_with_input(call, "say 1 + 1");
        assert_eq!((output.status, &*output.stdout, &*output.stderr), (0, "2\n", ""), "{call:?}");
    }
}

#[test]
fn a_wrong_call_says_why_to_people_and_to_programs() {
    let folder = Folder::new().with("faro.trick", "const n = 1; test \"first\" { cut n }");
    let calls: &[(&[&str], &str)] = &[
        (&["chekc", "faro.trick"], "'check'"),
        (&["check"], "<SCRIPT>"),
        (&["check", "faro"], "did you mean faro.trick?"),
        (&["check", "."], "patter test"),
        (&["check", "faro.trick", "--timeout", "soon"], "a number of seconds"),
        (&["check", "faro.trick", "--sample", "0"], "--sample"),
        (&["check", "faro.trick", "--set", "n"], "as in n=20"),
        (&["check", "faro.trick", "--set", "m=2"], "no constant called `m`"),
        (&["check", "faro.trick", "--test", "frist"], "first"),
        (&["check", "-", "--watch"], "can't be watched"),
        (&["run", "faro.trick", "--choose", "n=2"], "never used"),
        (&["run", "faro.trick", "--replay", "?"], "token"),
        (&["run", "faro.trick", "--save-deck", "deck.doc"], ".csv"),
        (&["run", "faro.trick", "--html", "faro.trick"], "would destroy it"),
        (&["run", "faro.trick", "--html", "no/page.html"], "make its folder"),
        (&["run", "-", "--ask"], "as a file"),
        (&["test", "--filter", "riffle"], "no test has"),
        (&["test", "--set", "m=2"], "no script has a constant"),
        (&["test", "nowhere"], "can't be read"),
    ];
    for (call, reason) in calls {
        let output = folder.patter(call);
        assert!(output.status == 2 && output.stderr.contains(reason), "{call:?}: {output:?}");

        let output = folder.patter(&[call, &["--json"][..]].concat());
        let answer = output.json();
        assert_eq!((output.status, answer["verdict"].as_str()), (2, Some("error")), "{call:?}");
        assert!(answer["diagnostics"][0].to_string().contains(reason), "{call:?}: {answer}");
    }
    assert!(folder.read("faro.trick").starts_with("const"));
}

#[test]
fn control_characters_reach_no_output() {
    let folder = Folder::new()
        .with("a.trick", "test \"\u{1b}[2J\" { say \"\u{9b}\u{7}\"; assert false, \"\u{1b}\" }");
    let calls: &[&[&str]] = &[
        &["run", "a.trick", "--test", "\u{1b}[2J", "--trace"],
        &["run", "a.trick", "--test", "\u{1b}[2J", "--json"],
        &["check", "a.trick", "--test", "\u{1b}[2J"],
        &["test", "--junit", "a.xml"],
        &["check", "\u{1b}.trick"],
        &["check", "--\u{1b}\u{9b}"],
    ];
    let outputs =
        calls.iter().map(|call| folder.patter(call)).map(|output| output.stdout + &output.stderr);
    for text in outputs.collect::<Vec<_>>().into_iter().chain([folder.read("a.xml")]) {
        assert!(
            !text.is_empty() && !text.contains(|sign: char| sign.is_control() && sign != '\n'),
            "{text:?}"
        );
    }
}

#[test]
fn a_script_past_the_size_limit_is_refused() {
    let output = Folder::new().with("big.trick", vec![b' '; (16 << 20) + 1]).patter(&[
        "check",
        "big.trick",
        "--json",
    ]);
    assert_eq!(output.json()["diagnostics"][0]["code"], "too-large");
}

#[test]
fn an_example_is_listed_printed_and_proved() {
    assert!(patter(&["examples"]).stdout.contains("cardiograph"));
    let script = patter(&["examples", "cardiograph"]).stdout;
    assert!(Folder::new().patter_with_input(&["check", "-"], &script).stdout.contains("Proved"));
    assert!(patter(&["examples", "cardiogaph"]).stderr.contains("did you mean `cardiograph`?"));
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    for call in [&["--help"][..], &["run", "--help"], &["check", "-h"], &["help", "test"]] {
        let output = patter(call);
        assert!(output.status == 0 && output.stdout.contains("Examples:\n  patter"), "{output:?}");
    }
    assert!(patter(&["completions", "bash"]).stdout.contains("--save-deck"));
}

#[test]
fn the_disassembler_works_but_is_not_listed() {
    let listing = patter(&["disassemble", "-e", "cut 17"]);
    assert!(listing.status == 0 && listing.stdout.contains("cut 17"), "{listing:?}");
    assert_eq!(patter(&["disassemble", "-e", "cut cut"]).status, 2);
    assert!(!patter(&["--help"]).stdout.contains("disassemble"));
}
