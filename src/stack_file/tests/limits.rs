//! Reading keeps to the budget, and to the size of a deck.

use itertools::Itertools;

use super::stack;
use crate::base::budget::{Budget, Reason};
use crate::base::limits::CARDS;
use crate::diagnostic::{Code, FileId, Role, Source};
use crate::stack_file::read_named;

#[test]
fn reading_may_be_halted_anywhere() {
    let files = [
        ("s.txt", "Mine\n#1 4C\n#2 AS"),
        ("s.txt", "A: 4C-7C\nB: AS"),
        ("s.txt", "1 2 3"),
        ("s.csv", "Stack,Pos,Card\nA,1,4C\nB,1,AS"),
        ("s.json", r#"{"a": {"pos": [2, 1], "card": ["4C", "AS"]}}"#),
        ("s.json", r#"[{"name": "a", "cards": [{"card": "4C"}]}]"#),
        ("s.svf", "1\n4C"),
    ];
    for ((name, text), wanted) in files.into_iter().cartesian_product([None, Some("a")]) {
        let source = Source::new(name, Role::Stack, text);
        let is_halted_with = |&left: &usize| {
            let budget = Budget::metered(|_| Some(Reason::Interrupted));
            budget.spend(4096 - left);
            let _ = read_named(&source, FileId::SCRIPT, wanted, &budget);
            budget.spend(0).is_some()
        };
        assert!((2..4000).contains(&(1..4096).take_while(is_halted_with).count()), "{text}");
    }
}

#[test]
fn too_many_cards_are_refused() {
    assert_eq!(stack("s.txt", &"1 ".repeat(CARDS + 1)).unwrap_err().code, Code::TooLarge);
}
