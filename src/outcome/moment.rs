//! A performance as one person sees and hears it.

use std::sync::Arc;

use crate::cards::{Actor, TableView};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Viewer {
    /// Looks over the spectator's shoulder.
    #[default]
    Audience,
    /// Sees the same, and is called "you".
    Spectator,
    Performer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub(crate) kind: MomentKind,
    pub(crate) words: String,
    /// Only the side of each card that is in sight: a face-down card has a blank face, and a
    /// face-up one a plain back. Each `home` is an alias, which follows a card as far as eyes can.
    pub(crate) table: Arc<TableView>,
    /// The aliases of the cards that are pointed out.
    pub(crate) marked: Vec<usize>,
    /// Whether the cards were handled so that none could be followed.
    pub(crate) is_untraceable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MomentKind {
    /// The table as it is first seen. It has no words.
    Opening,
    Move,
    Patter,
    /// Of cards or a value, which a person needs time to take in.
    Sight,
    Choice,
    /// A secret choice, of which the words tell nothing.
    Thought,
    /// To an `ask`.
    Answer,
    Failure,
    /// In a rehearsal, what came of the performer's reply. A slip's words go on with the lines
    /// of the script that work the answer out.
    Right,
    Slip,
}

impl Viewer {
    pub(crate) fn misses(self, actor: Actor) -> bool {
        match self {
            Self::Performer => actor.is_hidden_from_the_performer(),
            Self::Audience | Self::Spectator => actor.is_hidden_from_the_audience(),
        }
    }

    /// Whether they look at what this actor notes.
    pub(crate) fn sides_with(self, actor: Actor) -> bool {
        actor.is_spectator != (self == Self::Performer)
    }
}
