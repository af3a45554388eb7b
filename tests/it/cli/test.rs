use insta::assert_snapshot;
use serde_json::json;

use super::GREEDY;
use crate::support::Folder;

const GOOD: &str = "const n = 8
test \"faros restore\" { repeat n { faro out }; assert order identity }
test \"one faro\" fails { faro out; assert order identity }
";
const BAD: &str = "test \"too deep\" { deck 3; choose n in 3..4; cut n }
test \"harmless\" fails { cut 1 }
";

fn repertoire() -> Folder {
    Folder::new()
        .with("a/good.trick", GOOD)
        .with("b.trick", BAD)
        .with(".old/x.trick", "oops(")
        .with("notes.txt", "(")
}

#[test]
fn failures_come_last_and_in_full() {
    let output = repertoire().patter(&["test"]);
    assert_eq!(output.status, 1);
    assert_snapshot!(output.stdout.replace('\\', "/"));
}

#[test]
fn json_lists_each_test_once() {
    let answer =
        Folder::new().with("a.trick", GOOD).patter(&["test", ".", "a.trick", "--json"]).json();
    let test = |line, name, verdict| {
        json!({
            "file": "a.trick", "line": line, "name": name, "verdict": verdict, "passed": true
        })
    };
    assert_eq!(answer["verdict"], "proved");
    assert_eq!(
        answer["tests"],
        json!([
            test(1, "a.trick", "proved"),
            test(2, "faros restore", "proved"),
            test(3, "one faro", "refuted")
        ])
    );
}

#[test]
fn a_filter_and_a_setting_reach_across_scripts() {
    let folder = repertoire().with("broken.trick", "cut the deck");
    assert!(
        folder.patter(&["test", "--filter", "FARO"]).stdout.ends_with("\n2 passed, 0 failed\n")
    );
    assert!(
        folder
            .patter(&["test", "--filter", "faro", "--set", "n=7"])
            .stdout
            .ends_with("\n1 passed, 1 failed\n")
    );
}

#[test]
fn the_worst_result_gives_the_status() {
    let mut folder = Folder::new();
    assert_eq!(folder.patter(&["test"]).status, 2);
    for (script, status) in
        [("cut 1", 0), (GREEDY, 3), ("cut 99", 1), ("test \"t\" fails { cut AS }", 2)]
    {
        folder = folder.with(&format!("{status}.trick"), script);
        assert_eq!(folder.patter(&["test", "--memory", "60"]).status, status, "{script}");
    }
}

#[test]
fn junit_tells_a_false_claim_from_a_broken_script() {
    let folder =
        Folder::new().with("a.trick", "test \"<&>\" { assert false }").with("b.trick", "cut (");
    assert_eq!(folder.patter(&["test", "--junit", "out.xml"]).status, 2);
    let xml = folder.read("out.xml");
    for part in ["failures=\"1\" errors=\"1\"", "name=\"&lt;&amp;&gt;\"", "<failure ", "<error "] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
}

#[test]
fn tests_with_one_name_are_warned_of_and_replayed_apart() {
    let script = "test \"t\" { cut 1 }\ntest \"t\" { cut 99 }\ntest \"t#2\" { cut 2 }";
    let folder = Folder::new().with("a.trick", script);
    let output = folder.patter(&["test"]);
    assert!(output.stderr.contains("two tests are called \"t\""), "{output:?}");
    assert!(output.stdout.contains("--test 't#3'"), "{output:?}");
    let status = |name| folder.patter(&["run", "a.trick", "--test", name]).status;
    assert_eq!(["t", "t#2", "t#3"].map(status), [0, 0, 1]);
}

#[test]
fn many_tests_mean_what_each_does_alone() {
    let tests = (1..=70).map(|n| {
        format!(
            "move m{n} {{ step; cut k }}\ntest \"t{n}\" {{ m{n}; assert size(hand) + k == 3 }}\n"
        )
    });
    let script = format!(
        "use \"moves.txt\"\nconst j = 1; const k = j\ntake 1 to hand\n{}\
         test \"last\" {{ choose n in 1..3; step; assert n < k }}",
        tests.collect::<String>()
    );
    let folder = Folder::new().with("a.trick", script).with("moves.txt", "move step { cut 1 }");
    let output = folder.patter(&["test", "--set", "j=3"]);
    assert!(output.stdout.ends_with("71 passed, 1 failed\n"), "{output:?}");
    let replay = output.stdout.lines().find_map(|it| it.trim().strip_prefix("patter ")).unwrap();
    let words = shlex::split(replay).unwrap();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    assert_eq!(folder.patter(&words).status, 1, "{replay}");
}
