//! The scripts under `tests/cases`, each held against its own `#=` lines.
//!
//! `run` gives the script to `run` and not to `check`; `args` adds arguments; `verdict` is the one expected, if not
//! success. The other keys are those of [`observed`]. Every counterexample must fail at the same line when replayed.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{patter, project};

/// These take minutes in a build without optimisation.
const TOO_SLOW: &[&str] = &[
    "fitch-cheney",
    "hummer",
    "royal-hummer",
    "kruskal-exact",
    "kruskal-sampled",
    "million-deals",
    "twenty-faros",
    "forcing-square",
];

#[test]
fn every_case_gives_what_it_expects() {
    let files = walkdir::WalkDir::new(project().join("tests/cases"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let is_case = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == "trick")
            && !TOO_SLOW.iter().any(|slow| path.file_stem().unwrap() == *slow)
    };
    let cases: Vec<PathBuf> = files.filter(is_case).collect();
    assert!(cases.len() > 100);
    let faults: Vec<String> = cases
        .par_iter()
        .filter_map(|case| Some(format!("{}: {}", case.display(), fault(case)?)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn fault(case: &Path) -> Option<String> {
    let text = fs::read_to_string(case).unwrap();
    let wishes = text
        .lines()
        .filter_map(|line| line.strip_prefix("#= "))
        .map(|wish| wish.split_once(' ').unwrap_or((wish, "")))
        .collect_vec();
    let setting = |key| wishes.iter().find(|wish| wish.0 == key).map(|wish| wish.1);
    let (command, success) =
        if setting("run").is_some() { ("run", "passed") } else { ("check", "proved") };
    let arguments = [case.to_str().unwrap(), "--json"]
        .into_iter()
        .chain(setting("args").unwrap_or_default().split_whitespace())
        .collect_vec();
    let answer = patter(&[&[command], &arguments[..]].concat()).json();
    if answer["verdict"] != setting("verdict").unwrap_or(success) {
        return Some(answer.to_string());
    }
    if let Some(token) = answer["counterexample"]["replay"].as_str() {
        let again = patter(&[&["run", "--replay", token], &arguments[..]].concat()).json();
        if again["verdict"] != "failed"
            || again["diagnostics"][0]["line"] != answer["counterexample"]["line"]
        {
            return Some(format!("the replay gives {again}"));
        }
    }
    let unmet = wishes.iter().find(|&&(key, wish)| {
        !["run", "args", "verdict"].contains(&key) && !observed(key, wish, &answer, &text)
    })?;
    Some(format!("not `{} {}`: {answer}", unmet.0, unmet.1))
}

fn observed(key: &str, wish: &str, answer: &Value, script: &str) -> bool {
    let (name, rest) = wish.split_once(' ').unwrap_or((wish, ""));
    let entries = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter();
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let made = |choices: &Value| {
        entries(choices)
            .filter(|choice| choice["name"] == name)
            .map(|choice| text(choice["value"].clone()))
    };
    match key {
        "fails-at" => script
            .lines()
            .nth(answer["diagnostics"][0]["line"].as_u64().unwrap() as usize - 1)
            .unwrap()
            .contains(wish),
        "mentions" => entries(&answer["diagnostics"]).any(|said| {
            format!("{} {}", said["message"], said["help"])
                .to_lowercase()
                .contains(&wish.to_lowercase())
        }),
        "choice" => made(&answer["counterexample"]["choices"]).contains(rest),
        "odds" => wish
            .rsplit_once(' ')
            .is_some_and(|(value, chance)| answer["odds"][0]["outcomes"][value] == chance),
        "crib-rows" => entries(&answer["cribs"][0]["rows"]).len().to_string() == wish,
        "witness" => made(&answer["witnesses"][0]["choices"]).eq(rest.split_whitespace()),
        "solutions" => entries(&answer["solutions"])
            .map(|solution| text(solution[name].clone()))
            .eq(rest.split(';').map(str::trim)),
        "says" => entries(&answer["output"]).any(|line| line == wish),
        "pile" => entries(&answer["piles"][name]).map(text).eq(rest.split_whitespace()),
        "face-up" => entries(&answer["face_up"][name]).map(text).eq(rest.split_whitespace()),
        unknown => panic!("no case can expect `{unknown}`"),
    }
}
