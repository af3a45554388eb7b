//! What is written reads back.

use std::path::Path;

use itertools::Itertools;

use super::{mnemonica, stack};
use crate::cards::Face;
use crate::diagnostic::Code;
use crate::stack_file::{Format, write};

#[test]
fn every_saved_deck_reads_back() {
    let numbered = |numbers: &[i64]| {
        numbers.iter().map(|&number| Face::numbered(number).unwrap()).collect_vec()
    };
    let ace = mnemonica()[6];
    let decks = [
        mnemonica().repeat(2),
        vec![ace],
        vec![Face::JOKER],
        vec![Face::JOKER, ace, ace, Face::JOKER],
        numbered(&[7]),
        numbered(&[3, 1, 2]),
        numbered(&[-5, 0, 2024, 2024, Face::LARGEST_NUMBER]),
    ];
    for (faces, name) in
        decks.iter().cartesian_product(["s.txt", "s.csv", "s.tsv", "s.json", "s.svf"])
    {
        let text = write(faces, Format::of(Path::new(name)).unwrap()).unwrap();
        assert_eq!(
            stack(name, &text).map(|stack| stack.faces).as_ref(),
            Ok(faces),
            "{name}: {text}"
        );
    }
    for faces in [vec![], [numbered(&[1]), vec![ace]].concat()] {
        assert_eq!(write(&faces, Format::Text).unwrap_err().code, Code::UnwritableFile);
    }
}

#[test]
fn cards_with_words_are_saved_as_json_alone() {
    let [star, odd] = ["star", "AS \"1\""].map(|word| Face::worded(word).unwrap());
    for faces in [vec![star], vec![odd, Face::JOKER, star], vec![Face::JOKER, star, star]] {
        let text = write(&faces, Format::Json).unwrap();
        assert_eq!(stack("s.json", &text).map(|stack| stack.faces).as_ref(), Ok(&faces), "{text}");
        assert_eq!(write(&faces, Format::Csv).unwrap_err().code, Code::UnwritableFile);
    }
}
