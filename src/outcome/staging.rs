use std::collections::BTreeSet;

use crate::diagnostic::Span;

/// What a staged routine asks of the performer, by the lines of the script itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Staging {
    pub(crate) looks: BTreeSet<usize>,
    pub(crate) questions: BTreeSet<usize>,
    pub(crate) secret_moves: BTreeSet<usize>,
    /// Where a move has a known value that may be a card, which must then be looked for: the
    /// statement, and which argument of a library move it is, or 0.
    pub(crate) named_cards: BTreeSet<(Span, usize)>,
}
