mod interference;

use std::io;

use itertools::Itertools;

use crate::base::budget::Budget;
use crate::compile::EntryPoint;
use crate::diagnostic::{Code, Role, Source};
use crate::script::{self, File, Files, Rejected, Script};

/// Every `use` finds these moves.
const USED: &str = "
move sink(n) { cut n }
move think {
  spectator secretly choose k in 1..3
  return k
}
move peek {
  secretly note key = deck[-1]
  secretly cut 1
  return key
}";

struct OneFile;

impl Files for OneFile {
    fn read(&self, _: &str, path: &str) -> io::Result<File> {
        Ok(File { name: path.to_owned(), identity: path.into(), bytes: USED.into() })
    }
}

fn load(text: &str) -> Result<Script, Rejected> {
    script::load(Source::new("trick", Role::Script, text), &[], &OneFile, &Budget::default())
}

/// Each paragraph is a routine. In all of them `k` is a number that the spectator thinks of.
fn routines(text: &str) -> impl Iterator<Item = String> {
    text.split("\n\n").map(|routine| format!("spectator secretly choose k in 1..3\n{routine}"))
}

#[test]
fn a_leak_is_refused_at_its_use() {
    let faults = routines(include_str!("leaks.txt")).filter_map(|text| {
        let wanted = text.lines().position(|line| line.ends_with("#!")).map(|index| index + 1);
        let found = load(&text).err().map(|Rejected { diagnostics, sources, .. }| {
            (diagnostics[0].code, diagnostics[0].span().map(|span| sources.line(span)))
        });
        (found != Some((Code::NotKnown, wanted))).then(|| format!("{text}\ngives {found:?}\n"))
    });
    assert_eq!(faults.map(|fault| println!("{fault}")).count(), 0);
}

#[test]
fn an_honest_routine_is_accepted() {
    let faults = routines(include_str!("honest.txt")).filter_map(|text| {
        Some(format!("{text}\n{}\n", load(&text).err()?.diagnostics[0].message))
    });
    assert_eq!(faults.map(|fault| println!("{fault}")).count(), 0);
}

#[test]
fn only_a_body_or_test_that_comes_to_a_spectator_is_checked() {
    let script = load(
        "move mix { spectator shuffle }
         secretly cut 1; cato; hindu; say deck[1]
         test \"staged\" { if false { mix } }",
    )
    .unwrap();
    assert!(script.staging(EntryPoint::MAIN).is_none());
    assert!(script.staging(script.tests()[0].entry).is_some());
}

#[test]
fn deeds_are_listed_at_the_lines_of_the_script_itself() {
    let script = load(
        "use \"moves\"
         move set_up { cut 1
           cut 2 }
         move look { note top = deck[1] }
         secretly set_up
         secretly look
         secretly {
           cut 3
           let n = 1 }
         let key = glimpse
         false_cut
         peek
         spectator { note own = deck[1]; secretly cut 1; glimpse; double_lift }
         ask told = own
         secretly set_up",
    )
    .unwrap();
    let staging = script.staging(EntryPoint::MAIN).unwrap();
    let lines = [&staging.looks, &staging.questions, &staging.secret_moves];
    assert_eq!(lines.map(|lines| lines.iter().join(" ")), ["4 10 12", "14", "5 8 11 12 15"]);
}

#[test]
fn calls_that_double_at_each_level_are_followed_once() {
    let moves = (0..60).map(|n| format!("move m{n}(x) {{ m{0}(x); m{0}(x + 1) }}\n", n + 1));
    let text = moves.collect::<String>() + "move m60(x) { cut x }\nspectator shuffle\nm0(1)";
    assert!(load(&text).is_ok());
}

#[test]
fn loops_within_loops_are_not_followed_afresh_at_each_level() {
    let nested = |last: &str| {
        let heads = (0..40).map(|n| format!("let v{n} = 0; repeat 2 {{\n")).join("");
        let tails = (1..40).rev().map(|n| format!("v{n} = k }}\n")).join("");
        routines(&format!("{heads}{tails}{last}; v0 = k }}")).join("")
    };
    assert!(load(&nested("cut 1")).is_ok());
    assert_eq!(load(&nested("cut v0")).unwrap_err().diagnostics[0].code, Code::NotKnown);
}
