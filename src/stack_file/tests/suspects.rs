//! Files that can be read, but are probably not what was meant.

use itertools::Itertools;

use super::{mnemonica, outcome, stack};
use crate::cards::{Face, named_stack};

#[test]
fn likely_misprints_are_warned_of() {
    let warnings = |edit: fn(&mut [Face])| {
        let mut faces = mnemonica().to_vec();
        edit(&mut faces);
        let warnings = stack("s.txt", &faces.iter().join(" ")).unwrap().warnings;
        warnings.into_iter().map(|warning| warning.message).collect_vec()
    };
    assert_eq!(
        warnings(|faces| faces[44] = faces[31]),
        [
            "the Jack of Diamonds appears more than once, and the pack lacks the Jack of Spades",
            "this is `mnemonica` except at place 45"
        ]
    );
    assert_eq!(
        warnings(|faces| faces[..6].reverse()),
        ["this is `mnemonica` except at places 1, 2, 3, 4, 5 and 6"]
    );
    assert!(warnings(|faces| faces[..7].rotate_left(1)).is_empty());
}

#[test]
fn unnumbered_columns_are_not_taken_for_lines_in_silence() {
    assert_eq!(outcome("s.txt", &mnemonica().iter().join(" ")), "mnemonica");
    let pairs = mnemonica()
        .iter()
        .zip(named_stack("aronson").unwrap())
        .map(|(a, b)| format!("{a} {b}"))
        .join("\n");
    assert_eq!(outcome("s.txt", &pairs), "the file has columns of cards side by side @ JS");
    let columns = (0..13).map(|row| mnemonica()[row..].iter().step_by(13).join(" ")).join("\n");
    assert!(outcome("s.txt", &columns).ends_with("down the columns they are `mnemonica`"));
}

#[test]
fn packs_that_stand_apart_are_warned_of() {
    let pack = mnemonica().iter().join(" ");
    assert!(
        outcome("s.md", &format!("## Mine\n{pack}\n## His\n{pack}"))
            .ends_with("2 packs were read as one deck")
    );
    assert!(!outcome("s.txt", &format!("{pack}\n{pack}")).contains('!'));
}
