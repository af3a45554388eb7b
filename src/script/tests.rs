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
