use std::sync::Arc;

use super::{RuleTable, Solution, Staging, Verdict};
use crate::cards::{Actor, PileView, TableView};
use crate::diagnostic::{Diagnostic, Span};

/// The end of one performance.
#[derive(Clone, Debug)]
pub(crate) struct Performance {
    pub(crate) verdict: Verdict,
    /// The error, if there was one.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) table: TableView,
    pub(crate) choices: Vec<Choice>,
    /// The token that gives this performance again.
    pub(crate) replay: String,
    /// Each `deduce`, `odds` and `reach` that was passed, which only `check` can judge.
    pub(crate) unjudged: Vec<Span>,
    /// What the script's `find` statements stood for.
    pub(crate) solution: Option<Solution>,
    /// What its `decide` statements followed.
    pub(crate) rules: Vec<RuleTable>,
    /// The variables of the script's top level, each with its last value as text.
    pub(crate) variables: Vec<(String, String)>,
    pub(crate) staging: Option<Staging>,
}

/// A free choice, as it was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    /// In the script itself: for a choice inside a library move or a used file, the call.
    pub(crate) span: Span,
    pub(crate) kind: ChoiceKind,
    pub(crate) actor: Actor,
    /// `choose`'s variable, or else the statement's first word.
    pub(crate) name: String,
    pub(crate) value: String,
    /// How many cards a riffle of one pile cut off its top. 0 if no card changed its place.
    pub(crate) cut: Option<u32>,
    /// The `home` of each card on the table that a `choose` picked.
    pub(crate) homes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ChoiceKind {
    Choose,
    Either,
    Repeat,
    Cut,
    Take,
    Deal,
    Put,
    Pickup,
    Shuffle,
    Riffle,
    /// The size of one packet of an overhand shuffle.
    Overhand,
    /// The performer's own, which is left open only while a rule is sought.
    Decide,
}

/// What an audience can notice while a performance goes on. Every span is in the script itself.
#[derive(Clone, Debug)]
pub(crate) enum Happening {
    Said {
        span: Span,
        text: String,
        /// The same with its cards and lists in words, in a staged routine or among steps.
        spoken: String,
    },
    Shown {
        span: Span,
        shown: Shown,
    },
    /// `explain`, with the cards of `deck` and the number laid at the last `deck` statement.
    Explained {
        span: Span,
        deck: PileView,
        laid: usize,
    },
    Chose(Choice),
    Decided(Decided),
    /// A `deduce`, or a `reach` that is true, was passed. Only for an audience that asks for steps.
    Reached(Span),
    /// The loops around the words or the choice that come next, the outermost first. Only for an
    /// audience that asks for steps.
    Within(Vec<Round>),
    /// Only for an audience that asks for steps.
    Step(Step),
}

/// A decision, as the rule made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decided {
    pub(crate) span: Span,
    pub(crate) name: String,
    pub(crate) value: String,
    /// Each clue's source text and value.
    pub(crate) clues: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Shown {
    Table(TableView),
    /// A pile, or a list of cards from the table, which has an empty name.
    Pile(PileView),
    Value(String),
}

/// One thing done, told so that a reader can follow it with real cards.
///
/// The first step of a performance is the opening table. Peirce's pickup is a step for each pile
/// moved. A library move is one step, and so is a `note`, an `ask` or a `display`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    /// The statement, or the script's call of the library move or used file that holds it.
    pub(crate) span: Span,
    /// A sleight is secret, whoever calls it.
    pub(crate) actor: Actor,
    /// What the audience is told of a secret. Of several steps under one cover, the first has it.
    pub(crate) cover: Option<String>,
    pub(crate) sight: Option<Box<Sight>>,
    /// "Deal 12 piles face up", "The spectator shuffles the deck".
    pub(crate) words: String,
    /// The same for the audience's [`Viewer`](super::Viewer), if they see it. It names no face.
    pub(crate) public_words: String,
    /// Whether even those who watch lose track of the cards, as in a shuffle.
    pub(crate) is_untraceable: bool,
    /// Whether the cards are handled one by one.
    pub(crate) deals: bool,
    /// A sleight that seems to deal a card, which then lies for all to see.
    pub(crate) is_a_false_deal: bool,
    /// The table afterwards, and the indexes of the piles there that the step changed.
    pub(crate) table: Arc<TableView>,
    pub(crate) changed: Vec<usize>,
    /// Whether this step laid a new deck, so that its cards are not those of the step before.
    pub(crate) new_deck: bool,
    /// The loops that it lies in, the outermost first.
    pub(crate) rounds: Vec<Round>,
}

/// What somebody comes to know in a step.
#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub(crate) kind: SightKind,
    pub(crate) value: String,
    /// Those of the table that the value holds, as they lie. A whole pile keeps its name and width.
    pub(crate) cards: PileView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SightKind {
    /// By the step's actor alone.
    Noted,
    /// By the spectator, aloud.
    Told,
    /// To the audience.
    Displayed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Round {
    /// The loop's head, in whichever file it stands.
    pub(crate) span: Span,
    /// From 1.
    pub(crate) number: u64,
}

impl Choice {
    /// Whether it counts when counterexamples are compared, as a mix does not.
    pub(crate) fn is_free(&self) -> bool {
        !matches!(self.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle)
    }
}

impl Sight {
    /// What it adds to the patter, for an audience that isn't told the steps.
    pub(crate) fn in_public(&self, span: Span) -> Option<Happening> {
        let shown = match self.kind {
            SightKind::Noted => return None,
            SightKind::Told => Shown::Value(format!("The spectator answers: {}", self.value)),
            SightKind::Displayed => {
                let mut pile = self.cards.clone();
                pile.cards.iter_mut().for_each(|card| card.face_up = true);
                Shown::Pile(pile)
            }
        };
        Some(Happening::Shown { span, shown })
    }
}

impl Performance {
    pub(crate) fn never_begun(verdict: Verdict, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            verdict,
            diagnostics,
            table: TableView::default(),
            choices: Vec::new(),
            replay: String::new(),
            unjudged: Vec::new(),
            solution: None,
            rules: Vec::new(),
            variables: Vec::new(),
            staging: None,
        }
    }
}
