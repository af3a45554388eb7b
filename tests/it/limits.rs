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
fn reading_a_large_stack_file_can_be_halted() {
    for cards in ["4C\n", "4C ", "4C"] {
        let folder = Folder::new().with("big.txt", cards.repeat(2_000_000));
        let output = folder.patter(&["run", "-e", "deck from \"big.txt\"", "--timeout", "0.1"]);
        assert_short(&output, 3, "not yet been read");
    }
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

/// Runs a line of the shell, in which `$0` is Patter, with so many MiB of address space.
#[cfg(target_os = "linux")]
fn capped(mebibytes: usize, folder: &Folder, line: &str) -> Output {
    let line = format!("ulimit -v {} && {line}", mebibytes << 10);
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", &line, crate::support::BINARY]).current_dir(folder.path("")).env_clear();
    let output = shell.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Output { status: output.status.code().unwrap_or(-1), stdout, stderr }
}

#[cfg(target_os = "linux")]
#[test]
fn work_gives_up_before_it_passes_a_cap_on_the_address_space() {
    let hoarder =
        "let x = \"ab\"; repeat 22 { x = x + x }; move hoard(x) { hoard(x + \"!\") }; hoard(x)";
    let folder = Folder::new().with("my.trick", hoarder);
    for line in ["\"$0\" run my.trick", "\"$0\" check my.trick"] {
        assert_short(&capped(1024, &folder, line), 3, "cap of 1024 MiB");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_formatter_and_the_repl_heed_the_cap_too() {
    let folder = Folder::new()
        .with("long.trick", "cut  1\n".repeat(1_000_000))
        .with("wide.trick", format!("deck [{}1]", "1, ".repeat(900_000)))
        .with("entries", format!("deck 1000000\n{}:save saved.trick", "cut 1\n".repeat(30)));
    assert_short(&capped(400, &folder, "\"$0\" fmt long.trick"), 2, "cap of 400 MiB");
    assert_short(&capped(400, &folder, "\"$0\" fmt wide.trick"), 2, "too long for the memory");
    let output = capped(600, &folder, "\"$0\" < entries");
    assert!(output.status == 3 && output.stderr.contains("memory ran out"), "{}", output.stderr);
    assert!(folder.read("saved.trick").starts_with("deck 1000000\n"));
}
