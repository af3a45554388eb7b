//! Turns the happenings of a performance into the steps of a page.

use std::sync::Arc;

use super::fold::Folding;
use super::picture::Picture;
use super::public::PublicStep;
use super::step::{RecordedStep, StepKind};
use crate::cards::{TableView, order};
use crate::diagnostic::Span;
use crate::outcome::{Choice, ChoiceKind, Decided, Happening, MomentKind, Round, Shown, Step};
use crate::perform::{Audience, Viewpoint, as_in_a_book, which_of_like_cards};
use crate::render::choices::{chooser, grounds};

/// Loops that lie deeper count as part of the one around them.
const DEEPEST_LOOP: usize = 6;

/// Takes down a performance of any length in bounded memory.
#[derive(Default)]
pub(crate) struct Recorder {
    steps: Folding,
    /// The table as it lies, which deck is on it, and the loops that are under way.
    table: Arc<TableView>,
    picture: Arc<Picture>,
    deck: u64,
    rounds: Vec<Round>,
    is_set_up: bool,
    /// The set-up is the new deck of every script and nothing has used it, so `deck` replaces it.
    is_provisional: bool,
    /// The steps after the set-up so far, and the choices.
    numbered: u64,
    choices: usize,
    cutoff: Option<Cutoff>,
    viewpoint: Viewpoint,
    /// What the audience sees of the happening at hand.
    public: Option<PublicStep>,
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

    fn step(&mut self, step: Step) {
        self.enter(step.rounds);
        let seen = step.sight.iter().flat_map(|sight| &sight.cards.cards).map(|card| card.home);
        self.picture = Arc::new(Picture::of_choice(&step.table, &Vec::from_iter(seen)));
        self.table = step.table;
        self.deck += u64::from(step.new_deck);
        let span = Some(step.span).filter(|span| !span.bytes().is_empty());
        let told = |kind| match (RecordedStep::new(kind, span, &step.words), &step.cover) {
            (told, Some(cover)) => told.detail(&format!("The audience is told: {cover}")),
            (told, None) => told,
        };
        if self.is_set_up && !(self.is_provisional && step.new_deck) {
            self.record(told(StepKind::Move));
        } else {
            let set_up = self.on_the_table(told(StepKind::SetUp), 0);
            self.steps.set_up(RecordedStep { rounds: Vec::new(), ..set_up });
        }
        (self.is_set_up, self.is_provisional) = (true, span.is_none());
    }

    fn enter(&mut self, rounds: Vec<Round>) {
        self.rounds = rounds;
        self.rounds.truncate(DEEPEST_LOOP);
    }

    /// A choice that moves cards gets no step of its own, since the move has one.
    fn choice(&mut self, choice @ Choice { span, kind, name, value, homes, .. }: &Choice) {
        let who = chooser(choice).unwrap_or("A free choice");
        let words = match kind {
            ChoiceKind::Choose if homes.is_empty() => {
                format!("{who}: {name} is {}", as_in_a_book(value))
            }
            ChoiceKind::Choose => {
                let which = which_of_like_cards(&self.table, homes);
                format!("{who}: {name} is {}{which}", as_in_a_book(value))
            }
            ChoiceKind::Either => format!("{who}: way {value}"),
            ChoiceKind::Repeat => format!("{who}: {value}"),
            _ => return,
        };
        if !homes.is_empty() {
            self.is_provisional = false;
            self.picture = Arc::new(Picture::of_choice(&self.table, homes));
        }
        self.record(RecordedStep::new(StepKind::Choice, Some(*span), &words));
    }

    fn aside(&mut self, span: Span, words: &str, detail: Option<&str>) {
        self.is_provisional = false;
        let step = RecordedStep::new(StepKind::Aside, Some(span), words);
        self.record(match detail {
            Some(detail) => step.detail(detail),
            None => step,
        });
    }

    /// Adds a step that leaves the cards as they lie.
    fn record(&mut self, recorded: RecordedStep) {
        self.numbered += 1;
        let recorded = self.on_the_table(recorded, self.numbered);
        self.steps.push(recorded);
    }

    /// Adds the last step, outside any loop so that it is never folded or skipped.
    pub(super) fn end(&mut self, recorded: RecordedStep) {
        self.rounds.clear();
        self.record(recorded);
    }

    /// The audience is not told what has gone wrong.
    pub(super) fn fail(&mut self, recorded: RecordedStep, table: &TableView, marked: &[usize]) {
        let words = "Here the routine goes wrong".to_owned();
        self.public = Some(PublicStep::of(&self.viewpoint.moment(MomentKind::Failure, words)));
        self.picture = Arc::new(Picture::new(table, marked));
        self.end(recorded);
    }

    fn on_the_table(&mut self, recorded: RecordedStep, number: u64) -> RecordedStep {
        RecordedStep {
            number,
            public: self.public.take(),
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

impl Audience for Recorder {
    fn wants_steps(&self) -> bool {
        true
    }

    fn notice(&mut self, happening: Happening) {
        self.choices += usize::from(matches!(happening, Happening::Chose(_)));
        if self.cutoff.as_mut().is_some_and(|cutoff| cutoff.comes_before(&happening, self.choices))
        {
            return;
        }
        let mut moments = self.viewpoint.notice(&happening).map(|moment| PublicStep::of(&moment));
        self.public = moments.next_back();
        moments.for_each(|opening| self.steps.open(opening));
        match happening {
            Happening::Step(step) => self.step(step),
            Happening::Within(rounds) => self.enter(rounds),
            Happening::Said { span, spoken, .. } => {
                self.record(RecordedStep::new(StepKind::Patter, Some(span), &spoken))
            }
            Happening::Chose(choice) => self.choice(&choice),
            Happening::Decided(decided) => {
                let Decided { span, name, value, .. } = &decided;
                let words =
                    format!("By the rule, {name} is {}{}", as_in_a_book(value), grounds(&decided));
                self.is_provisional = false;
                self.record(RecordedStep::new(StepKind::Aside, Some(*span), &words));
            }
            Happening::Reached(_) => {}
            Happening::Shown { span, shown } => match shown {
                Shown::Table(_) => self.aside(span, "Look at the table", None),
                Shown::Value(value) => self.aside(span, "Look at this", Some(&value)),
                Shown::Pile(pile) if pile.name.is_empty() => {
                    let faces = pile.cards.iter().map(|card| card.face.with_symbol());
                    self.aside(span, "Look at this", Some(&itertools::join(faces, " ")));
                }
                Shown::Pile(pile) => self.aside(span, &format!("Look at “{}”", pile.name), None),
            },
            Happening::Explained { span, deck, laid } => {
                let lines = order::explain(&deck, laid).join("\n");
                self.aside(span, "The order of the deck", Some(&lines));
            }
        }
    }
}

impl Cutoff {
    fn comes_before(&mut self, happening: &Happening, choices: usize) -> bool {
        self.passed |= choices > self.choices;
        match happening {
            Happening::Step(step) => {
                self.there = self.table.as_ref().is_none_or(|table| *table == *step.table)
            }
            Happening::Reached(span) => {
                self.passed |= *span == self.claim && choices == self.choices && self.there
            }
            _ => {}
        }
        self.passed
    }
}
