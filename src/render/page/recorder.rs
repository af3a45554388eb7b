use std::sync::Arc;

use super::fold::Folding;
use super::moment::{Kind, Moment};
use super::picture::Picture;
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
    stop: Option<Stop>,
}

/// Where the part of a performance that matters ends.
struct Stop {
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
        Self { stop: Some(Stop { claim, choices, table, there: false, passed: false }), ..self }
    }

    pub(crate) fn notice(&mut self, happening: Happening) {
        self.choices += usize::from(matches!(happening, Happening::Chose(_)));
        if self.stop.as_mut().is_some_and(|stop| stop.comes_before(&happening, self.choices)) {
            return;
        }
        match happening {
            Happening::Step(step) => self.step(step),
            Happening::Said { span, text } => {
                self.record(Moment::new(Kind::Patter, Some(span), &text))
            }
            Happening::Chose(choice) => self.choice(&choice),
            Happening::Reached(_) => {}
            Happening::Shown { span, shown } => {
                let aside = |words: &str| Moment::new(Kind::Aside, Some(span), words);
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
                    Moment::new(Kind::Aside, Some(span), "The order of the deck").detail(&lines),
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
            self.record(Moment::new(Kind::Move, Some(step.span), &step.words));
        } else {
            let span = Some(step.span).filter(|span| !span.bytes().is_empty());
            self.steps.set_up(self.staged(Moment::new(Kind::SetUp, span, &step.words), 0));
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
        self.numbered += 1;
        self.steps.push(self.staged(moment, self.numbered));
    }

    pub(super) fn end_with(&mut self, moment: Moment, table: &TableView, marked: &[usize]) {
        self.picture = Arc::new(Picture::new(table, marked));
        self.rounds.clear();
        self.record(moment);
    }

    fn staged(&self, moment: Moment, number: u64) -> Moment {
        Moment {
            number,
            picture: Arc::clone(&self.picture),
            deck: self.deck,
            rounds: self.rounds.clone(),
            ..moment
        }
    }

    pub(super) fn finish(self) -> Vec<Moment> {
        self.steps.finish()
    }
}

impl Stop {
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
