//! The scripts under `tests/cases`, each held against its own `#=` lines.
//!
//! | line | meaning |
//! | --- | --- |
//! | `run` | Give the script to `run`, not to `check`. |
//! | `large` | It takes minutes without optimisation, so only `large_cases` runs it. |
//! | `args --set n=20` | Further arguments, quoted as in a shell. |
//! | `verdict V` | The verdict, with its exit status. The default is success. |
//! | `fails-at TEXT` | The first diagnostic points at a line that holds the text. |
//! | `mentions TEXT` | A diagnostic's message or help holds it, in any letter case. |
//! | `warns-at TEXT`, `no-warning` | A warning points at a line that holds it; there is none. |
//! | `never-prints TEXT` | What `check` tells people doesn't hold it. |
//! | `complete false` | The value of `complete`. |
//! | `claims V…` | The verdicts of the claims, in order. |
//! | `average MEAN` | What the first `average` gives. |
//! | `rule N…` | The positions in the first rule's rows. |
//! | `choice NAME VALUE` | The counterexample makes that choice. |
//! | `odds VALUE CHANCE` | The first `odds` gives the value that chance. |
//! | `row KEYS \| VALUE CHANCE` | It does so in the row of those keys, which commas part. |
//! | `row KEYS \| MEAN` | What the first `average` gives in that row, if there is no `odds`. |
//! | `crib-rows N` | The first crib has so many rows. |
//! | `witness NAME V…` | The first witness's choices of that name are exactly these. |
//! | `solutions NAME V;V` | The solutions' values of that name are exactly these. |
//! | `staging A B C`, `staging none` | So many lines have looks, questions and secret moves. |
//! | `says TEXT` | `run` says this line. |
//! | `pile NAME CARDS`, `face-up NAME N…` | `run` ends with that pile; these places are face up. |
//!
//! Every counterexample must also fail at the same line when it is replayed.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{patter, project};

/// The keys that say how to run a case and how it ends. The others are for [`Case::meets`].
const SETTINGS: [&str; 4] = ["run", "large", "args", "verdict"];

#[test]
fn every_case_gives_what_it_expects() {
    let cases = cases().filter(|case| case.setting("large").is_none()).collect_vec();
    assert!(cases.len() > 100);
    let faults: Vec<String> = cases.par_iter().filter_map(Case::complaint).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// One at a time, since each uses every core and has a time limit.
#[test]
#[ignore = "needs an optimised build"]
fn large_cases_give_what_they_expect() {
    let cases = cases().filter(|case| case.setting("large").is_some()).collect_vec();
    assert!(!cases.is_empty());
    let faults = cases.iter().filter_map(Case::complaint).join("\n");
    assert!(faults.is_empty(), "{faults}");
}

fn cases() -> impl Iterator<Item = Case> {
    let entries = WalkDir::new(project().join("tests/cases")).into_iter();
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "trick"))
        .map(|path| Case { text: fs::read_to_string(&path).unwrap(), path })
}

struct Case {
    path: PathBuf,
    text: String,
}

impl Case {
    fn expectations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.lines().filter_map(|line| line.strip_prefix("#=")).map(first_word)
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.expectations().find(|&(found, _)| found == key).map(|(_, value)| value)
    }

    fn complaint(&self) -> Option<String> {
        Some(format!("{}: {}", self.path.display(), self.fault()?))
    }

    fn fault(&self) -> Option<String> {
        let (command, success) =
            if self.setting("run").is_some() { ("run", "passed") } else { ("check", "proved") };
        let verdict = self.setting("verdict").unwrap_or(success);
        let path = self.path.to_str().unwrap();
        let arguments = shlex::split(self.setting("args").unwrap_or_default()).unwrap();
        let arguments = arguments.iter().map(String::as_str).collect_vec();

        let output = patter(&[&[command, path, "--json"], &arguments[..]].concat());
        let report = output.json();
        if report["verdict"] != verdict || output.status != exit_status(verdict) {
            return Some(format!("exit status {}: {report}", output.status));
        }
        if let Some(token) = report["counterexample"]["replay"].as_str() {
            let mut call = vec!["run", path, "--json", "--replay", token];
            call.extend(arguments.windows(2).filter(|pair| pair[0] == "--set").flatten());
            let again = patter(&call).json();
            if again["verdict"] != "failed"
                || again["diagnostics"][0]["line"] != report["counterexample"]["line"]
            {
                return Some(format!("the replay gives {again}"));
            }
        }
        let (key, wanted) = self
            .expectations()
            .find(|(key, wanted)| !SETTINGS.contains(key) && !self.meets(key, wanted, &report))?;
        Some(format!("not `{key} {wanted}`: {report}"))
    }

    fn meets(&self, key: &str, wanted: &str, report: &Value) -> bool {
        let (name, rest) = first_word(wanted);
        let column = |list, field| entries(list).map(move |entry| text(&entry[field]));
        let made = |choices| {
            let named = entries(choices).filter(|choice| choice["name"] == name);
            named.map(|choice| text(&choice["value"]))
        };
        let line_at = |number: &Value| self.text.lines().nth(number.as_u64()? as usize - 1);
        let points_at_it =
            |found: &Value| line_at(&found["line"]).is_some_and(|line| line.contains(wanted));
        let diagnostics = &report["diagnostics"];
        let mut warnings = entries(diagnostics).filter(|found| found["severity"] == "warning");
        match key {
            "fails-at" => points_at_it(&diagnostics[0]),
            "mentions" => entries(diagnostics).any(|found| {
                let said = format!("{} {}", text(&found["message"]), text(&found["help"]));
                said.to_lowercase().contains(&wanted.to_lowercase())
            }),
            "warns-at" => warnings.any(points_at_it),
            "no-warning" => warnings.next().is_none(),
            "never-prints" => !patter(&["check", self.path.to_str().unwrap()])
                .stdout
                .split_whitespace()
                .join(" ")
                .contains(wanted),
            "complete" => text(&report["complete"]) == wanted,
            "claims" => column(&report["claims"], "verdict").eq(wanted.split_whitespace()),
            "average" => report["averages"][0]["mean"] == wanted,
            "rule" => column(&report["rules"][0]["rows"], "position").eq(wanted.split_whitespace()),
            "choice" => made(&report["counterexample"]["choices"]).contains(rest),
            "odds" => has_chance(&report["odds"][0], wanted),
            "row" => wanted.split_once(" | ").is_some_and(|(keys, figure)| {
                let first = report["odds"].get(0).unwrap_or(&report["averages"][0]);
                let has_keys = |row: &&Value| entries(&row["keys"]).map(text).eq(keys.split(", "));
                let row = entries(&first["table"]).find(has_keys);
                row.is_some_and(|row| row["mean"] == figure || has_chance(row, figure))
            }),
            "crib-rows" => entries(&report["cribs"][0]["rows"]).count().to_string() == wanted,
            "witness" => made(&report["witnesses"][0]["choices"]).eq(rest.split_whitespace()),
            "solutions" => column(&report["solutions"], name).eq(rest.split(';').map(str::trim)),
            "solution-count" => entries(&report["solutions"]).count().to_string() == wanted,
            "conflict" => {
                let lines = entries(&report["conflict"]).filter_map(line_at).collect_vec();
                let parts = wanted.split(';').map(str::trim).collect_vec();
                lines.len() == parts.len()
                    && lines.iter().zip(parts).all(|(line, part)| line.contains(part))
            }
            "staging" if wanted == "none" => report.get("staging") == Some(&Value::Null),
            "staging" => ["looks", "questions", "secret_moves"]
                .iter()
                .filter_map(|kind| Some(report["staging"][kind].as_array()?.len().to_string()))
                .eq(wanted.split_whitespace()),
            "says" => entries(&report["output"]).any(|line| line == wanted),
            "pile" => entries(&report["piles"][name]).map(text).eq(rest.split_whitespace()),
            "face-up" => entries(&report["face_up"][name]).map(text).eq(rest.split_whitespace()),
            unknown => panic!("no case can expect `{unknown}`"),
        }
    }
}

/// `wanted` is a value and its chance.
fn has_chance(odds: &Value, wanted: &str) -> bool {
    let found = wanted.rsplit_once(' ').zip(odds["outcomes"].as_object());
    found.is_some_and(|((value, chance), all)| all.get(value).map_or("0".into(), text) == chance)
}

fn exit_status(verdict: &str) -> i32 {
    match verdict {
        "proved" | "passed" | "sampled" => 0,
        "refuted" | "failed" => 1,
        "error" => 2,
        "undecided" => 3,
        unknown => panic!("`{unknown}` is no verdict"),
    }
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    (word, rest.trim())
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
