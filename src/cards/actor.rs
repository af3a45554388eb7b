//! Who handles the cards, and whether the other side sees it.

/// By default the performer, in the open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Actor {
    pub(crate) is_spectator: bool,
    /// The performer's secrets are kept from the audience, and the spectator's from the performer.
    pub(crate) is_secret: bool,
}

impl Actor {
    /// Who acts where a statement names `inner` while this actor is at work. The spectator keeps
    /// the cards through a `secretly`, and has no part in the performer's secrets.
    pub(crate) fn then(self, inner: Self) -> Self {
        let changes_hands = inner.is_spectator && !self.is_spectator;
        Self {
            is_spectator: self.is_spectator || inner.is_spectator,
            is_secret: inner.is_secret || self.is_secret && !changes_hands,
        }
    }

    pub(crate) fn is_hidden_from_the_performer(self) -> bool {
        self.is_spectator && self.is_secret
    }

    pub(crate) fn is_hidden_from_the_audience(self) -> bool {
        !self.is_spectator && self.is_secret
    }
}
