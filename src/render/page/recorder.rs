//! Turns the happenings of a performance into the steps of a page.

use std::sync::Arc;

use super::fold::Folding;
use super::picture::Picture;
use super::step::{RecordedStep, StepKind};
use crate::cards::TableView;
use crate::cards::order;
use crate::diagnostic::Span;
use crate::outcome::{Choice, ChoiceKind, Happening, Round, Shown, Step};

/// Loops that lie deeper count as part of the one around them.
const DEEPEST_LOOP: usize = 6;

/// Takes down a performance of any length in bounded memory.
#[derive(Default)]
pub(crate) struct Recorder {
    steps: Folding,
    /// The table as it lies, which deck is on it, and the loops that are under way.
    picture: Arc<Picture>,
    deck: u64,
    rounds: Vec<Round>,
    is_set_up: bool,
    /// The steps after the set-up so far, and the choices.
    numbered: u64,
    choices: usize,
    cutoff: Option<Cutoff>,
}

/// Where the part of a performance that matters ends.
struct Cutoff {
    claim: Span,
    choices: usize,
    table: Option<TableView>,
    /// Whether the cards lie as in `table`.
    there: bool,
    passed: bool,
}

impl Recorder {
    pub(super) fn within(bytes: usize) -> Self {
        Self { steps: Folding::within(bytes), ..Self::default() }
    }

    /// Stops at a claim, once so many choices are made and the cards lie as on this table.
    pub(super) fn until(self, claim: Span, choices: usize, table: Option<TableView>) -> Self {
        Self { cutoff: Some(Cutoff { claim, choices, table, there: false, passed: false }), ..self }
    }

    pub(crate) fn notice(&mut self, happening: Happening) {
        self.choices += usize::from(matches!(happening, Happening::Chose(_)));
        if self.cutoff.as_mut().is_some_and(|cutoff| cutoff.comes_before(&happening, self.choices))
        {
            return;
        }
        match happening {
            Happening::Step(step) => self.step(step),
            Happening::Said { span, text } => {
                self.record(RecordedStep::new(StepKind::Patter, Some(span), &text))
            }
            Happening::Chose(choice) => self.choice(&choice),
            Happening::Reached(_) => {}
            Happening::Shown { span, shown } => {
                let aside = |words: &str| RecordedStep::new(StepKind::Aside, Some(span), words);
                self.record(match shown {
                    Shown::Table(_) => aside("Look at the table"),
                    Shown::Value(value) => aside("Look at this").detail(&value),
                    Shown::Pile(pile) if !pile.name.is_empty() => {
                        aside(&format!("Look at “{}”", pile.name))
                    }
                    Shown::Pile(pile) => aside("Look at this").detail(&itertools::join(
                        pile.cards.iter().map(|card| card.face.with_symbol()),
                        " ",
                    )),
                });
            }
            Happening::Explained { span, deck, laid } => {
                let lines = order::explain(&deck, laid).join("\n");
                self.record(
                    RecordedStep::new(StepKind::Aside, Some(span), "The order of the deck")
                        .detail(&lines),
                );
            }
        }
    }

    fn step(&mut self, mut step: Step) {
        step.rounds.truncate(DEEPEST_LOOP);
        self.rounds = step.rounds;
        self.picture = Arc::new(Picture::new(&step.table, &[]));
        self.deck += u64::from(step.new_deck);
        if std::mem::replace(&mut self.is_set_up, true) {
            self.record(RecordedStep::new(StepKind::Move, Some(step.span), &step.words));
        } else {
            let span = Some(step.span).filter(|span| !span.bytes().is_empty());
            self.steps.set_up(
                self.on_the_table(RecordedStep::new(StepKind::SetUp, span, &step.words), 0),
            );
        }
    }

    /// A choice that moves cards gets no step of its own, since the move has one.
    fn choice(&mut self, Choice { span, kind, name, value, .. }: &Choice) {
        let words = match kind {
            ChoiceKind::Choose => format!("A free choice: {name} is {value}"),
            ChoiceKind::Either => format!("A free choice: way {value}"),
            ChoiceKind::Repeat => format!("A free choice: {value}"),
            _ => return,
        };
        self.record(RecordedStep::new(StepKind::Choice, Some(*span), &words));
    }

    /// Adds a step that leaves the cards as they lie.
    pub(super) fn record(&mut self, recorded: RecordedStep) {
        self.numbered += 1;
        self.steps.push(self.on_the_table(recorded, self.numbered));
    }

    pub(super) fn end_with(&mut self, recorded: RecordedStep, table: &TableView, marked: &[usize]) {
        self.picture = Arc::new(Picture::new(table, marked));
        self.rounds.clear();
        self.record(recorded);
    }

    fn on_the_table(&self, recorded: RecordedStep, number: u64) -> RecordedStep {
        RecordedStep {
            number,
            picture: Arc::clone(&self.picture),
            deck: self.deck,
            rounds: self.rounds.clone(),
            ..recorded
        }
    }

    pub(super) fn finish(self) -> Vec<RecordedStep> {
        self.steps.finish()
    }
}

impl Cutoff {
    fn comes_before(&mut self, happening: &Happening, choices: usize) -> bool {
        self.passed |= choices > self.choices;
        match happening {
            Happening::Step(step) => {
                self.there = self.table.as_ref().is_none_or(|table| *table == step.table)
            }
            Happening::Reached(span) => {
                self.passed |= *span == self.claim && choices == self.choices && self.there
            }
            _ => {}
        }
        self.passed
    }
}
