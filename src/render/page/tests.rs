//! The bounds, tried on performances that would take too long to run for real.

use super::*;
use crate::cards::{CardView, Face, PileView, TableView};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Scene, Source, Span};
use crate::outcome::{Chance, Crib, CribAnswer, CribRow, Happening, Odds, Round, Step, Verdict};
use crate::perform::Audience;

const LIMIT: usize = 5_000_000;

fn script(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add(Source::new("routine.trick", Role::Script, text));
    sources
}

fn table(piles: usize, each: usize) -> TableView {
    let card = |home| CardView {
        back: None,
        face: Face::numbered(-Face::LARGEST_NUMBER).unwrap(),
        face_up: false,
        home,
    };
    let pile = |number: usize| PileView {
        name: "𝒫".repeat(100),
        number: Some(number),
        cards: (1..=each).map(|place| card((number - 1) * each + place)).collect(),
        width: None,
    };
    TableView { piles: (1..=piles).map(pile).collect() }
}

fn step(table: &TableView, rounds: &[u64]) -> Happening {
    let rounds = rounds.iter().map(|&number| Round { span: Span::default(), number }).collect();
    Happening::Step(Step {
        words: "Cut".into(),
        public_words: "Cut".into(),
        table: table.clone().into(),
        rounds,
        ..Step::default()
    })
}

fn failure(span: Span, table: TableView, marked: Vec<usize>) -> Performance {
    let mut error = Diagnostic::error(Code::FalseClaim, "the last straw").label(span, "here");
    error.scene = Some(Box::new(Scene { table: table.clone(), marked }));
    let (choices, replay, unjudged, solution, rules, variables) = Default::default();
    Performance {
        verdict: Verdict::Failed,
        diagnostics: vec![error],
        table,
        choices,
        replay,
        unjudged,
        solution,
        rules,
        variables,
        staging: None,
    }
}

/// The numbers of the steps that are kept, of a performance with one step in each of these rounds.
fn kept(rounds: impl Iterator<Item = Vec<u64>>) -> Vec<u64> {
    let mut recorder = Recorder::default();
    for rounds in std::iter::once(Vec::new()).chain(rounds) {
        recorder.notice(step(&TableView::default(), &rounds));
    }
    recorder.finish().iter().map(|recorded| recorded.number).collect()
}

#[test]
fn a_loop_that_fits_stays_whole() {
    assert_eq!(kept((1..=500).map(|round| vec![round])), Vec::from_iter(0..=500));
}

#[test]
fn a_long_loop_keeps_its_first_and_last_rounds_and_a_short_one_stays_whole() {
    let rounds = (1..=50_000).chain(1..=6).map(|round| vec![round]);
    assert_eq!(kept(rounds), [0, 1, 2].into_iter().chain(49_999..=50_006).collect::<Vec<_>>());
}

#[test]
fn loops_within_loops_fold() {
    let rounds = (1..=200).flat_map(|outer| (1..=200).map(move |inner| vec![outer, inner]));
    let ends = [1, 2, 199, 200];
    let expected = ends.iter().flat_map(|outer| ends.map(|inner| (outer - 1) * 200 + inner));
    assert_eq!(kept(rounds), std::iter::once(0).chain(expected).collect::<Vec<_>>());
}

#[test]
fn a_long_performance_without_loops_loses_its_middle() {
    let numbers = kept((0..5000).map(|_| Vec::new()));
    let gaps = numbers.windows(2).filter(|pair| pair[1] > pair[0] + 1).count();
    assert_eq!((numbers[0], gaps, numbers.last()), (0, 1, Some(&5000)));
}

#[test]
fn the_worst_of_everything_fits_and_keeps_the_failure() {
    let text = format!("{}\n", "<1\"".repeat(300)).repeat(4000) + "assert false";
    let last_line = Span::new(FileId::SCRIPT, text.len() - 12..text.len());
    let (full, mut recorder) = (table(110, 3), Recorder::default());
    for _ in 0..400 {
        recorder.notice(step(&full, &[]));
        let text = "\"".repeat(5000);
        recorder.notice(Happening::Said { span: Span::default(), spoken: text.clone(), text });
    }
    let page = walkthrough(
        &script(&text),
        recorder,
        &failure(last_line, table(1, 100_000), vec![54_321]),
        &[],
    )
    .to_string();

    assert!(page.len() < LIMIT, "{} bytes", page.len());
    for expected in
        ["steps left out", "lines left out", "3000 characters left out", "data-line=\"4001\""]
    {
        assert!(page.contains(expected), "{expected}");
    }
    let failing_step = page.split_once("class=\"step failure").unwrap().1;
    assert!(failing_step.contains("The last straw") && failing_step.contains("[54321,54321,"));
}

#[test]
fn the_worst_findings_fit() {
    let long = || "'".repeat(3000);
    let outcomes = vec![(long(), Chance::Sampled { hits: 1, passes: 1000, trials: 1000 }); 500];
    let rows = vec![CribRow { values: vec![long(); 50], answer: CribAnswer::Value(long()) }; 50];
    let proof = Proof {
        diagnostics: vec![Diagnostic::warning(Code::NeverReached, long()); 1000],
        odds: vec![Odds { outcomes, ..Odds::default() }; 10],
        cribs: vec![
            Crib {
                span: Span::default(),
                target: long(),
                clues: vec!["x".to_owned(); 50],
                rows
            };
            3
        ],
        ..Proof::new(Verdict::Sampled)
    };
    let page =
        verdict(&script(""), &proof, |_, _| unreachable!("no performance is named")).to_string();

    assert!(page.len() < LIMIT, "{} bytes", page.len());
    for expected in ["problems left out", "outcomes left out", "charts left out", "rows left out"] {
        assert!(page.contains(expected), "{expected}");
    }
}
