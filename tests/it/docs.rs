//! Runs the examples in the README and the manual. A fenced block's first line says what is done
//! with it:
//!
//! - `console`: each `$ patter …` is run, and must print the lines under it. A line `...` stands
//!   for any lines.
//! - `patter`: `check` must prove it.
//! - any language followed by a file name: it is saved under that name for the rest of the page.
//!
//! With `PATTER_REWRITE_DOCS` set, output that differs is written into the page.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::support::{Folder, project};

const FENCE: &str = "```";
const PROMPT: &str = "$ ";
const ANY_LINES: &str = "...";

#[test]
fn every_page_shows_what_patter_does() {
    let faults: Vec<_> = pages().par_iter().flat_map(|page| faults_of(page)).collect();
    assert!(
        faults.is_empty(),
        "{}\n\nSet PATTER_REWRITE_DOCS=1 to accept new output.",
        faults.join("\n\n")
    );
}

/// The other examples of `:help` stand in docs/library.md.
#[test]
fn every_statement_has_an_example_that_is_proved() {
    let catalogue = fs::read_to_string(project().join("src/manual/catalogue.txt")).unwrap();
    let folder = folder_with_scripts();
    let entries: Vec<_> =
        catalogue.split("\n\n").filter(|entry| entry.contains("\nstatement ")).collect();
    assert!(!entries.is_empty());
    for entry in entries {
        let example: Vec<_> =
            entry.lines().filter_map(|line| line.strip_prefix("##     ")).collect();
        assert_eq!(unproved(&folder, &example), None);
    }
}

#[test]
fn an_ellipsis_stands_for_any_lines_and_nothing_else_does() {
    assert!(fits(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(fits(&["...", "a", "..."], &["a"]));
    assert!(!fits(&["a", "...", "c"], &["a", "c", "d"]));
    assert!(!fits(&["a"], &["a", "b"]));
}

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    manual.chain([project().join("README.md")]).collect()
}

fn folder_with_scripts() -> Folder {
    let entries =
        WalkDir::new(project().join("scripts")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.is_file()).fold(Folder::new(), |folder, path| {
        folder
            .with(path.strip_prefix(project()).unwrap().to_str().unwrap(), fs::read(&path).unwrap())
    })
}

fn faults_of(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let place = |index: usize| format!("{}:{}", page.display(), index + 1);
    let mut folder = folder_with_scripts();
    let mut faults = Vec::new();
    let mut changes = Vec::new();
    for (label, body) in blocks(&lines) {
        match label.split_whitespace().collect::<Vec<_>>()[..] {
            ["console"] => {
                changes.extend(commands(&lines, body).filter_map(|at| changed(&folder, &lines, at)))
            }
            ["patter"] => {
                let fault = unproved(&folder, &lines[body.clone()]);
                faults.extend(fault.map(|fault| format!("{}: {fault}", place(body.start))));
            }
            [_, name] => folder = folder.with(name, lines[body].join("\n") + "\n"),
            _ => {}
        }
    }
    if env::var_os("PATTER_REWRITE_DOCS").is_some() {
        rewrite(page, lines, &changes);
    } else {
        faults.extend(
            changes
                .iter()
                .map(|it| format!("{}: now prints\n{}", place(it.shown.start - 1), it.printed)),
        );
    }
    faults
}

/// Each fenced block's label, and the lines between its fences.
fn blocks<'a>(lines: &[&'a str]) -> Vec<(&'a str, Range<usize>)> {
    let fences: Vec<_> =
        (0..lines.len()).filter(|&at| lines[at].trim_start().starts_with(FENCE)).collect();
    let block =
        |pair: &[usize]| (&lines[pair[0]].trim_start()[FENCE.len()..], pair[0] + 1..pair[1]);
    fences.chunks(2).map(block).collect()
}

/// The lines of each command with its output.
fn commands(lines: &[&str], block: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut starts: Vec<_> =
        block.clone().filter(|&at| at == block.start || lines[at].starts_with(PROMPT)).collect();
    starts.push(block.end);
    (1..starts.len()).map(move |next| starts[next - 1]..starts[next])
}

struct Change {
    shown: Range<usize>,
    printed: String,
}

fn changed(folder: &Folder, lines: &[&str], command: Range<usize>) -> Option<Change> {
    let words = shlex::split(lines[command.start]).unwrap_or_default();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let (["$", "patter", arguments @ ..]
    | ["$", "cargo", "run", "-q" | "--release", "--", arguments @ ..]) = &words[..]
    else {
        panic!("a console block holds only patter commands, not: {}", lines[command.start]);
    };
    let output = folder.patter(arguments);
    let printed = output.stdout + &output.stderr;
    let shown = command.start + 1..command.end;
    let is_true = fits(&trimmed(&lines[shown.clone()].join("\n")), &trimmed(&printed));
    (!is_true).then_some(Change { shown, printed })
}

fn trimmed(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [ANY_LINES, rest @ ..] => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

fn unproved(folder: &Folder, script: &[&str]) -> Option<String> {
    let script = script.join("\n");
    let output = folder.patter_with_input(&["check", "-"], &script);
    (output.status != 0).then(|| format!("not proved:\n{script}\n{}", output.stderr))
}

fn rewrite<'a>(page: &Path, mut lines: Vec<&'a str>, changes: &'a [Change]) {
    for change in changes.iter().rev() {
        lines.splice(change.shown.clone(), trimmed(&change.printed));
    }
    if !changes.is_empty() {
        fs::write(page, lines.join("\n") + "\n").unwrap();
    }
}
