use std::io;

use super::{File, Files, Script, load};
use crate::base::budget::Budget;
use crate::compile::Instruction;
use crate::diagnostic::{Role, Source};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> io::Result<File> {
        Err(io::ErrorKind::NotFound.into())
    }
}

fn script(text: &str) -> Script {
    load(Source::new("trick", Role::Script, text), &[], &NoFiles, &Budget::default()).unwrap()
}

#[test]
fn the_disassembly_shows_each_routine_under_its_source_lines() {
    let text = "const few = 2 + 3
        function points(c) = min(value(c), 10)
        move steal(n = few) { take n to hand }
        shuffle
        either { steal } or { cut size(hand) + 1 }
        let reds = count(color(c) == red for c in hand)
        assert reds <= points(deck[1])
        test \"a faro\" { faro out; assert order reversed }";
    insta::assert_snapshot!(script(text).disassembly());
}

#[test]
fn only_the_library_routines_that_are_reached_are_compiled() {
    assert_eq!(script("cut 1").program().routines.len(), 1);
    assert!(script("duck(1)").program().routines.iter().any(|routine| routine.name == "duck"));
}

#[test]
fn the_code_of_a_claim_begins_with_the_claim() {
    for claim in ["assert 1 + 1 == 2", "assert order [1] + [2]", "reach true", "odds deck[1]"] {
        assert!(matches!(script(claim).program().code[0], Instruction::Claim(0)), "{claim}");
    }
}

/// Takes the entries one by one, and counts the instructions that the last compiles and runs.
#[cfg(feature = "cli")]
fn work_of_the_last(entries: &[String]) -> (usize, usize) {
    use std::sync::Arc;

    use super::{Entry, EntryPoint, Environment, Prelude};
    use crate::machine::{Event, Machine, Mode};

    let budget = &Budget::default();
    let environment = Environment { settings: &[], files: &NoFiles, budget };
    let mut source = Arc::new(Source::new("", Role::Script, ""));
    let (mut prelude, mut work) = (Prelude::default(), (0, 0));
    for text in entries {
        let start = source.text().len();
        Arc::get_mut(&mut source).unwrap().replace_from(start, &format!("{text}\n"));
        let entry = Entry::after(&prelude, &source, start, environment).unwrap().unwrap();
        assert!(!entry.needs_the_whole, "{text}");
        let executable = entry.script.executable();
        let mut machine = Machine::new(executable, EntryPoint::MAIN, &[], Mode::Plain, budget);
        entry.prepare(&mut machine);
        let mut steps = std::iter::repeat_with(|| machine.step()).enumerate();
        let (steps, event) = steps.find_map(|(step, event)| Some((step, event?))).unwrap();
        assert!(matches!(event, Event::End), "{text}");
        work = (executable.program.code.len(), steps);
        prelude = entry.outcome(&machine).unwrap();
    }
    work
}

#[test]
#[cfg(feature = "cli")]
fn the_work_of_an_entry_does_not_depend_on_those_before_it() {
    let work_after = |rounds: usize| {
        let round = |n| {
            let declarations = format!("const k = {n} mod 5; move step {{ cut k }}");
            [declarations, format!("let v{n} = deck[1]; let last = v{n}"), "step".to_owned()]
        };
        let probe = "step; assert position(last) > 0".to_owned();
        work_of_the_last(&Vec::from_iter((0..rounds).flat_map(round).chain([probe])))
    };
    assert_eq!(work_after(100), work_after(1));
}
