//! Whatever is too large gets a short refusal, and whatever is odd does no harm.

use crate::support::{Folder, Output, patter};

fn assert_short(output: &Output, status: i32, words: &str) {
    assert_eq!(output.status, status, "{output:?}");
    assert!(output.stderr.contains(words) && output.stderr.len() < 2000, "{output:?}");
}

#[test]
fn a_value_or_a_table_past_its_limit_is_refused() {
    for script in [
        "let x = permutations(deck)",
        "let x = reversed(1..9000000000000000000)",
        "let x = [1]; while true { x = [x] }",
        "let x = [1..6000000]; x = x + x",
        "let x = \"ab\"; while true { x = x + x }",
        "let x = [[]] * 9000000000000",
        "let x = digits(5, 2, 10000001)",
        "let x = chunks(1..10000000, 1)",
        "let x = columns(1..10000000, 10000000)",
        "deck 1000001",
        "deck [1000000001]",
        "deal 1000001 piles",
        "take 1 to pile[1000001]",
        "function f(n) = f(n) + f(n); let x = f(1)",
        "move m { m; m }; m",
    ] {
        for command in ["run", "check"] {
            assert_short(&patter(&[command, "-e", script]), 2, "too-large");
        }
    }
}

#[test]
fn a_loop_too_long_to_finish_is_refused_unless_it_leaves_early() {
    assert_short(&patter(&["run", "-e", "for i in 1..9000000000000000000 { }"]), 2, "too-large");
    assert_eq!(
        patter(&["run", "-e", "for i in 1..9000000000000000000 { if i == 1000 { break } }"]).status,
        0
    );
}

#[test]
fn a_text_past_its_limit_is_refused() {
    for script in [
        format!("say {}1", "-".repeat(100_000)),
        format!("say {}1", "(".repeat(100_000)),
        format!("say [1{}]", " for x in [1]".repeat(1000)),
        format!("odds true is 1/{}", "9".repeat(10_000)),
        "#".repeat((16 << 20) + 1),
    ] {
        assert_short(
            &Folder::new().with("long.trick", script).patter(&["run", "long.trick"]),
            2,
            "too-large",
        );
    }
}

#[test]
fn the_deepest_expression_may_stand_in_the_deepest_block() {
    let script = ["if true {", "say ", "abs(", "-7", ")", "}"];
    let script: String =
        script.iter().zip([200, 1, 199, 1, 199, 200]).map(|(part, n)| part.repeat(n)).collect();
    let output = patter(&["run", "--json", "-e", &script]);
    assert_eq!(output.json()["output"][0], "7", "{output:?}");
}

#[test]
fn a_range_too_long_to_build_has_a_size() {
    assert_eq!(
        patter(&["check", "-e", "assert size(1..9000000000000000000) == 9000000000000000000"])
            .status,
        0
    );
}

#[test]
fn reading_a_long_script_can_be_halted() {
    let folder = Folder::new().with("long.trick", "cut 1\n".repeat(100_000));
    assert_short(&folder.patter(&["run", "long.trick", "--memory", "1"]), 3, "not yet been read");
}

#[test]
fn the_search_for_a_named_choice_can_be_halted() {
    let script = "choose n in permutations(1..12)";
    let output = patter(&["run", "-e", script, "--choose", "n=0", "--timeout", "0.2"]);
    assert_short(&output, 3, "undecided");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let odd = "\x1b[2J\x07\u{9b}";
    for script in [
        format!("say \"{odd}\""),
        format!("assert false, \"{odd}\""),
        format!("use \"{odd}\""),
        odd.to_owned(),
    ] {
        for command in ["run", "check", "test"] {
            let Output { stdout, stderr, .. } =
                Folder::new().with("odd.trick", &script).patter(&[command, "odd.trick"]);
            let shown = stdout + &stderr;
            assert!(!shown.is_empty() && !shown.contains(['\x1b', '\x07', '\u{9b}']), "{shown:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn work_gives_up_before_it_passes_a_cap_on_the_address_space() {
    let hoarder =
        "let x = \"ab\"; repeat 22 { x = x + x }; move hoard(x) { hoard(x + \"!\") }; hoard(x)";
    for command in ["run", "check"] {
        let capped = [
            "-c",
            "ulimit -v 1048576 && exec \"$@\"",
            "sh",
            crate::support::BINARY,
            command,
            "-e",
            hoarder,
        ];
        let output =
            std::process::Command::new("/bin/sh").args(capped).env_clear().output().unwrap();
        assert_eq!(output.status.code(), Some(3), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cap of 1024 MiB"), "{output:?}");
    }
}
