//! What a check found, cut to fit a page: problems, look-alikes, odds, cribs, ways and solutions.

use super::picture::Picture;
use super::problem::Problem;
use super::room::{Excerpt, FINDING_BYTES, Room};
use crate::cards::{CardView, PileView, TableView};
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::{
    Chance, Choice, ChoiceKind, Crib, CribAnswer, LookAlikes, Odds, Performance, Proof, Solution,
    SoughtStack, Verdict, Witness,
};
use crate::render::{decimal, in_words, percentage};

/// A fraction that is longer tells a reader nothing.
const LONGEST_FRACTION: usize = 24;

pub(super) struct Findings {
    pub(super) problems: Excerpt<Problem>,
    /// Those that lead to the failure.
    pub(super) choices: Excerpt<String>,
    pub(super) twins: Option<Twins>,
    pub(super) charts: Excerpt<Chart>,
    pub(super) cribs: Excerpt<PocketCard>,
    pub(super) ways: Excerpt<Way>,
    pub(super) solutions: Excerpt<Answer>,
    /// Whether the search stopped before it had tried every candidate.
    pub(super) maybe_more: bool,
}

/// Two performances that the clues can't tell apart, each with its target and its table.
pub(super) struct Twins {
    pub(super) target: String,
    pub(super) pair: [(String, Picture); 2],
    pub(super) clues: Excerpt<(String, String)>,
}

pub(super) struct Chart {
    pub(super) statement: String,
    pub(super) bars: Excerpt<Bar>,
}

pub(super) struct Bar {
    pub(super) value: String,
    /// As a percentage of the chart's longest.
    pub(super) length: f64,
    pub(super) percentage: String,
    pub(super) exactly: String,
}

pub(super) struct PocketCard {
    pub(super) target: String,
    pub(super) clues: Vec<String>,
    pub(super) rows: Excerpt<(Vec<String>, String)>,
}

pub(super) struct Way {
    pub(super) statement: String,
    pub(super) choices: Excerpt<String>,
}

pub(super) struct Answer {
    pub(super) values: Excerpt<(String, String)>,
    pub(super) stacks: Excerpt<Stack>,
}

pub(super) struct Stack {
    /// The cards that may change places are marked.
    pub(super) picture: Picture,
    pub(super) has_free_cards: bool,
}

impl Findings {
    pub(super) fn of_performance(performance: &Performance, sources: &Sources) -> Self {
        Self {
            problems: problems(&performance.diagnostics, false, sources),
            solutions: Room(FINDING_BYTES).fit(performance.solution.as_slice(), Answer::new),
            ..Self::of_proof(&Proof::new(Verdict::Passed), sources)
        }
    }

    pub(super) fn of_proof(proof: &Proof, sources: &Sources) -> Self {
        let counterexample = proof.counterexample.as_ref();
        let look_alikes =
            counterexample.and_then(|counterexample| counterexample.look_alikes.as_deref());
        let has_steps =
            look_alikes.is_some() || counterexample.is_some_and(|one| one.replay.is_some());
        let found = proof.solutions.as_ref().map_or(&[][..], |solutions| &solutions.found);
        let choices =
            counterexample.filter(|_| look_alikes.is_none()).map_or(&[][..], |one| &one.choices);
        let mut performances = Room(FINDING_BYTES);
        Self {
            problems: problems(&proof.diagnostics, !has_steps, sources),
            choices: performances.fit(choices, choice),
            twins: look_alikes.map(|look_alikes| Twins::new(&mut performances, look_alikes)),
            ways: performances
                .fit(&proof.witnesses, |room, witness| Way::new(room, witness, sources)),
            charts: Room(FINDING_BYTES)
                .fit(&proof.odds, |room, odds| Chart::new(room, odds, sources)),
            cribs: Room(FINDING_BYTES).fit(&proof.cribs, PocketCard::new),
            solutions: Room(FINDING_BYTES).fit(found, Answer::new),
            maybe_more: proof.solutions.as_ref().is_some_and(|solutions| !solutions.complete),
        }
    }
}

fn problems(diagnostics: &[Diagnostic], pictured: bool, sources: &Sources) -> Excerpt<Problem> {
    Room(FINDING_BYTES)
        .fit(diagnostics, |room, diagnostic| Problem::new(diagnostic, pictured, sources, room))
}

/// The order that a shuffle gave is better seen on the table.
fn choice(room: &mut Room, choice: &Choice) -> String {
    match choice.kind {
        ChoiceKind::Shuffle | ChoiceKind::Riffle => room.text(&choice.name),
        _ => room.text(&in_words(choice)),
    }
}

fn named_value(room: &mut Room, (name, value): &(String, String)) -> (String, String) {
    (room.text(name), room.text(value))
}

impl Twins {
    fn new(room: &mut Room, LookAlikes { target, clues, pair }: &LookAlikes) -> Self {
        Self {
            target: room.text(target),
            pair: pair
                .each_ref()
                .map(|one| (room.text(&one.target), room.picture(&one.table, &[]))),
            clues: room.fit(clues, named_value),
        }
    }
}

impl Chart {
    fn new(room: &mut Room, odds: &Odds, sources: &Sources) -> Self {
        let greatest = odds
            .outcomes
            .iter()
            .map(|(_, chance)| decimal(chance))
            .fold(f64::MIN_POSITIVE, f64::max);
        let statement = room.text(sources.text(odds.span));
        let bars = room.fit(&odds.outcomes, |room, (value, chance)| Bar {
            value: room.text(value),
            length: 100.0 * decimal(chance) / greatest,
            percentage: percentage(chance),
            exactly: match chance {
                Chance::Exact(fraction) => Some(fraction.to_string())
                    .filter(|text| text.len() <= LONGEST_FRACTION)
                    .unwrap_or_default(),
                Chance::Sampled { hits, passes } => format!("{hits} of {passes}"),
            },
        });
        Self { statement, bars }
    }
}

impl PocketCard {
    fn new(room: &mut Room, crib: &Crib) -> Self {
        let target = room.text(&crib.target);
        let clues = room.fit(&crib.clues, |room, clue| room.text(clue)).kept;
        let rows = room.fit(&crib.rows, |room, row| {
            let (CribAnswer::Value(answer) | CribAnswer::Clue(answer)) = &row.answer;
            (
                row.values.iter().take(clues.len()).map(|value| room.text(value)).collect(),
                room.text(answer),
            )
        });
        Self { target, clues, rows }
    }
}

impl Way {
    fn new(room: &mut Room, witness: &Witness, sources: &Sources) -> Self {
        let statement = room.text(sources.text(witness.span));
        Self { statement, choices: room.fit(&witness.words, |room, words| room.text(words)) }
    }
}

impl Answer {
    fn new(room: &mut Room, solution: &Solution) -> Self {
        Self {
            stacks: room.fit(&solution.stacks, Stack::new),
            values: room.fit(&solution.values, named_value),
        }
    }
}

impl Stack {
    fn new(room: &mut Room, stack: &SoughtStack) -> Self {
        let cards = (1..)
            .zip(&stack.faces)
            .map(|(home, &face)| CardView { face, face_up: true, home })
            .collect();
        let table = TableView {
            piles: vec![PileView { name: stack.name.clone(), number: None, cards, width: None }],
        };
        let free = if stack.free.len() > 1 { &stack.free[..] } else { &[] };
        Self { picture: room.picture(&table, free), has_free_cards: !free.is_empty() }
    }
}
