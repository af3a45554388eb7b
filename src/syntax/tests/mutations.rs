use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

const PIECES: &[&str] = &[
    "", " ", "\n", "{", "}", "(", ")", "[", "]", "\"", "“", "\\", ",", ";", "=", "#", "-", ".",
    "é", "♠", "\u{0}", "1", " the ", " else ", " or ", " in ", "/*",
];

fn mutated() -> impl Strategy<Value = String> {
    let lines = prop::collection::vec(select(EVERY_FORM.lines().collect::<Vec<_>>()), 1..4);
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 1..4);
    (lines, edits).prop_map(|(lines, edits)| {
        let mut signs: Vec<char> = lines.join("\n").chars().collect();
        for (place, length, piece) in edits {
            let start = place.index(signs.len() + 1);
            signs.splice(start..(start + length).min(signs.len()), piece.chars());
        }
        signs.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_script_is_read_or_explained(text in mutated()) {
        match parsed(&text) {
            Ok(_) => {
                prop_assert!(!is_unfinished(&text));
                prop_assert!(tokens(&text).iter().all(|(_, kind)| *kind != TokenKind::Stray));
            }
            Err(mistakes) => {
                prop_assert!(!mistakes.is_empty());
                for mistake in mistakes {
                    prop_assert!(mistake.help.is_some() && !mistake.labels.is_empty());
                    for label in mistake.labels {
                        prop_assert!(text.get(label.span.bytes()).is_some());
                    }
                }
            }
        }
    }
}
