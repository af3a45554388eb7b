use std::sync::Arc;

use super::fold::Folding;
use super::moment::{Kind, Moment};
use super::picture::Picture;
use super::room::STEP_BYTES;
use crate::cards::TableView;
use crate::order;
use crate::outcome::{Choice, ChoiceKind, Happening, Shown, Step};

/// Loops that lie deeper count as part of the one around them.
const DEEPEST_LOOP: usize = 6;

/// Takes down a performance of any length in bounded memory.
pub(crate) struct Recorder {
    steps: Folding,
    /// The table as it lies, and the loops that are under way.
    present: Moment,
    choices: usize,
    stop: Option<Stop>,
}

/// Where the part of a performance that matters ends.
struct Stop {
    choices: usize,
    table: Option<TableView>,
    /// Whether the cards lie as in `table`.
    there: bool,
    passed: bool,
}

impl Default for Recorder {
    fn default() -> Self {
        Self::within(STEP_BYTES)
    }
}

impl Recorder {
    pub(super) fn within(bytes: usize) -> Self {
        Self { steps: Folding::within(bytes), present: Moment::new(Kind::SetUp, None, ""), choices: 0, stop: None }
    }

    /// Stops before the choice after so many, or once they are made and the cards lie as on this table.
    pub(super) fn as_far_as(self, choices: usize, table: Option<TableView>) -> Self {
        Self { stop: Some(Stop { choices, table, there: false, passed: false }), ..self }
    }

    pub(crate) fn notice(&mut self, happening: Happening) {
        self.choices += usize::from(matches!(happening, Happening::Chose(_)));
        if self.stop.as_mut().is_some_and(|stop| stop.comes_before(&happening, self.choices)) {
            return;
        }
        match happening {
            Happening::Step(step) => self.step(step),
            Happening::Said { span, text } => self.record(Moment::new(Kind::Patter, Some(span), &text)),
            Happening::Chose(choice) => self.choice(&choice),
            Happening::Shown { span, shown } => {
                let aside = |words: &str| Moment::new(Kind::Aside, Some(span), words);
                self.record(match shown {
                    Shown::Table(_) => aside("Look at the table"),
                    Shown::Value(value) => aside("Look").detail(&value),
                    Shown::Pile(pile) => aside("Look")
                        .detail(&itertools::join(pile.cards.iter().map(|card| card.face.with_symbol()), " ")),
                });
            }
            Happening::Explained { span, deck, laid } => {
                let lines = order::explain(&deck, laid).join("\n");
                self.record(Moment::new(Kind::Aside, Some(span), "The order of the deck").detail(&lines));
            }
        }
    }

    fn step(&mut self, mut step: Step) {
        step.rounds.truncate(DEEPEST_LOOP);
        self.present.rounds = step.rounds;
        self.present.picture = Arc::new(Picture::new(&step.table, &[]));
        self.present.deck += u64::from(step.new_deck);
        let opening = self.present.number == 0;
        if opening || step.new_deck && self.present.kind == Kind::SetUp {
            // The deck that every script is given is no part of a routine that lays its own before any move.
            let set_up = Moment::new(Kind::SetUp, (!opening).then_some(step.span), &step.words);
            self.steps.set_up(self.staged(set_up));
            self.present.number = self.present.number.max(1);
            self.present.kind = if opening { Kind::SetUp } else { Kind::Move };
        } else {
            self.present.kind = Kind::Move;
            self.record(Moment::new(Kind::Move, Some(step.span), &step.words));
        }
    }

    /// A choice that moves cards is told by its move.
    fn choice(&mut self, Choice { span, kind, name, value }: &Choice) {
        let words = match kind {
            ChoiceKind::Choose => format!("A free choice: {name} is {value}"),
            ChoiceKind::Either => format!("A free choice: way {value}"),
            ChoiceKind::Repeat => format!("A free choice: {value}"),
            _ => return,
        };
        self.record(Moment::new(Kind::Choice, Some(*span), &words));
    }

    /// Adds a step that leaves the cards as they lie.
    pub(super) fn record(&mut self, moment: Moment) {
        self.steps.push(self.staged(moment));
        self.present.number += 1;
    }

    pub(super) fn end_with(&mut self, moment: Moment, table: &TableView, marked: &[usize]) {
        self.present.picture = Arc::new(Picture::new(table, marked));
        self.present.rounds.clear();
        self.record(moment);
    }

    fn staged(&self, moment: Moment) -> Moment {
        let Moment { number, picture, deck, rounds, .. } = &self.present;
        Moment { number: *number, picture: Arc::clone(picture), deck: *deck, rounds: rounds.clone(), ..moment }
    }

    pub(super) fn finish(self) -> Vec<Moment> {
        self.steps.finish()
    }
}

impl Stop {
    fn comes_before(&mut self, happening: &Happening, choices: usize) -> bool {
        self.passed |= choices > self.choices;
        if let Happening::Step(step) = happening {
            self.passed |= self.there && choices == self.choices;
            self.there = self.table.as_ref() == Some(&step.table);
        }
        self.passed
    }
}
