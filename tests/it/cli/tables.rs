//! Tables of odds, and rules and cribs, as people and spreadsheets get them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Folder, patter};

const RIFFLES: &str = "deck 4; let top = deck[1]; for m in 1..2 { riffle; odds deck[1] == top";

fn told(script: &str) -> String {
    patter(&["check", "-e", script]).stdout
}

fn report(script: &str) -> Value {
    patter(&["check", "--json", "-e", script]).json()
}

#[test]
fn one_key_makes_rows_and_two_make_a_grid() {
    let scripts = [
        &format!("{RIFFLES} for each m }}"),
        "choose n in 1..3; choose k in 1..n; average k for each n",
        "choose n in 1..3; choose k in 1..n; odds k for each n",
        "choose n in 1..3; choose k in 1..n; choose j in 1..k; odds j == 1 for each n, k",
        "choose n in 1..12; choose k in 1..14; odds k > n for each n, k, n mod 2 == 0",
    ];
    let first_lines = |script| told(script).lines().take(7).join("\n");
    insta::assert_snapshot!(scripts.map(first_lines).join("\n\n"));
}

#[test]
fn json_keeps_the_pooled_answer_beside_the_rows() {
    assert_eq!(
        report("choose n in 1..2; choose k in 1..n; average k for each n")["averages"][0]["table"],
        json!([
            {"keys": ["1"], "mean": "1", "deviation": "0"},
            {"keys": ["2"], "mean": "3/2", "deviation": "0.5"},
        ])
    );
    let odds = &report(&format!("{RIFFLES} for each m }}"))["odds"][0];
    assert_eq!(odds["outcomes"]["true"], "61/128");
    assert_eq!(odds["table"][1]["outcomes"]["true"], "25/64");
}

#[test]
fn a_sample_gives_each_row_its_interval_and_its_doubt() {
    let script = format!("{RIFFLES} for each m at least 45% }}");
    let report = patter(&["check", "--json", "--sample", "20000", "-e", &script]).json();
    for (row, exact) in
        report["odds"][0]["table"].as_array().unwrap().iter().zip_eq([0.5625, 0.390625])
    {
        let end =
            |at: usize| row["intervals"]["true"][at].as_str().unwrap().parse::<f64>().unwrap();
        assert!((end(0)..end(1)).contains(&exact) && end(1) - end(0) < 0.02, "{row}");
    }
    assert_eq!(report["diagnostics"][0]["code"], "doubtful-odds");
}

#[test]
fn only_an_answer_that_pools_visits_says_so() {
    for (script, line) in [
        (&*format!("{RIFFLES} at most 1/2 }}"), Some("odds deck[1] == top for each m\n")),
        ("choose n in 0..2; repeat n { average n }", Some("average n for each visit")),
        (
            "choose n in 1..9; for a in 1..2 { for b in 1..2 { odds a given n == 1 } }",
            Some("each a, b"),
        ),
        ("choose n in 1..3; for m in 1..3 { odds m given m == n }", None),
        ("move look { odds deck[1] }; look", None),
    ] {
        for flags in [&[][..], &["--sample", "500"]] {
            let told = patter(&[&["check", "-e", script], flags].concat()).stdout;
            assert_eq!(told.contains("pools several visits"), line.is_some(), "{told}");
            assert!(told.contains(line.unwrap_or_default()), "{told}");
        }
    }
}

#[test]
fn a_waiting_time_has_its_deviation_and_no_row_calls_its_rest_impossible() {
    let told = told(
        "choose k in 2..3; let n = 1\n\
         while true { choose c in 1..k; if c == 1 { break }; n = n + 1 }\n\
         average n; odds n; odds n for each k",
    );
    assert!(told.contains("5/2 = 2.5\n  The standard deviation is about 2.0616."), "{told}");
    assert!(told.contains('…') && !told.contains('·') && !told.contains("is exactly"), "{told}");
}

#[test]
fn a_spreadsheet_gets_every_figure_and_no_formula_or_date() {
    let script = "choose w in [\"=1+1\", \"é, \\\"b\\\"\"]; choose k in 1..2\n\
        odds w\naverage k for each w\nodds deck[k] for each -k";
    let folder = Folder::new();
    assert_eq!(folder.patter(&["check", "-e", script, "--csv", "odds.csv"]).status, 0);
    let written = folder.read("odds.csv");
    insta::assert_snapshot!(written.strip_prefix('\u{feff}').unwrap());

    assert_eq!(folder.patter(&["check", "-e", "odds 1 + true", "--csv", "odds.csv"]).status, 2);
    assert_eq!(folder.read("odds.csv"), written);
}

#[test]
fn each_row_of_a_best_rule_is_worth_what_a_table_gives_for_its_clue() {
    let redraw = "shuffle; while value(deck[1]) == 1 { shuffle }";
    for (middle, question) in [
        ("choose c in 1..4; decide n in 1..2 from c", "odds n == c"),
        ("shuffle; let c = value(deck[1]); decide n in 2..3 from c", "average value(deck[n]) - 3"),
        (
            &format!("choose c in 1..3; decide n in 1..4 from c; {redraw}"),
            "odds value(deck[n]) > c",
        ),
        (&format!("{redraw}; let c = deck[1]; decide n in 1..2 from c"), "average value(deck[n])"),
    ] {
        let report = report(&format!("deck 4; {middle}; best {question}; {question} for each c"));
        let table = report["odds"].get(1).unwrap_or(&report["averages"][1])["table"].as_array();
        let rows = report["rules"][0]["rows"].as_array().unwrap();
        for (row, wanted) in rows.iter().zip_eq(table.unwrap()) {
            let chance = wanted["outcomes"].get("true").cloned().unwrap_or("0".into());
            let figure = row.get("mean").unwrap_or(&row["chance"]);
            assert_eq!(figure, wanted.get("mean").unwrap_or(&chance), "{middle}");
        }
    }
}

#[test]
fn rows_that_cannot_win_are_set_apart_and_like_clues_share_a_table() {
    let scripts = [
        "deck 4; choose c in deck; decide n in 1..2 from c; best odds deck[n] == c",
        "choose c in 1..4; decide a in 0..1 from c; decide b in 1..2 from c; assert 2 * a + b == c",
    ];
    insta::assert_snapshot!(scripts.map(told).join("\n"));
}

#[test]
fn a_long_crib_stops_for_people_and_not_for_programs() {
    let script = "deck 2; choose n in 1..500; deduce 2 * n from n";
    let told = told(script);
    assert!(told.lines().count() < 130 && told.contains("and 380 more rows"), "{told}");
    assert_eq!(report(script)["cribs"][0]["rows"].as_array().unwrap().len(), 500);
}
