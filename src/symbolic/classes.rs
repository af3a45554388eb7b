//! Draws whose outcome a driver dictates, as one class of the urn's cards.

use super::pack::{Knowledge, Member, NO_HOME, Pack, UrnEntry};
use crate::cards::table::{CardId, Side, Table};

/// Cards of an urn of which the same is remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct UrnClass {
    knowledge: Knowledge,
    side: Side,
}

impl UrnClass {
    /// Whether `part`, of which more may be remembered, lies within this class.
    fn includes(self, part: Self) -> bool {
        let Knowledge::Seen { face, home: own_home } = part.knowledge else { return self == part };
        let (has_face, home) = match self.knowledge {
            Knowledge::Seen { face: only, home } => (face == only, home),
            Knowledge::Class { faces, home } => (faces.has(face), home),
            _ => return false,
        };
        has_face && (home == NO_HOME || home == own_home) && self.side == part.side
    }
}

impl Pack {
    /// The urn that a card is yet to be drawn from.
    pub(crate) fn urn_of(&self, card: CardId) -> Option<u32> {
        if let Knowledge::Drawn { urn } = *self.cards.get(card.index())? { Some(urn) } else { None }
    }

    /// Each class with its size. `None` unless the urn is a shuffle of known cards.
    pub(crate) fn classes_in(&self, urn: u32) -> Option<Vec<(UrnClass, u32)>> {
        let urn = Some(&self.urns[urn as usize]).filter(|urn| urn.loss.is_none())?;
        let sized = |entry: &UrnEntry| Some((self.class_of(entry)?, entry.count));
        let mut classes: Vec<_> = urn.entries.iter().map(sized).collect::<Option<_>>()?;
        classes.sort_unstable();
        classes.dedup_by(|(later, more), (earlier, size)| {
            *size += if later == earlier { *more } else { 0 };
            later == earlier
        });
        Some(classes)
    }

    /// Makes a draw a new card of a class, and leaves its urn as it was. The card then has a twin
    /// in the urn, so from now on cards are compared by their faces.
    pub(crate) fn draw_a_copy(&mut self, card: CardId, class: UrnClass, table: &mut Table) {
        self.has_twins = true;
        // No real order goes with a copy.
        self.trace.pending.clear();
        let copy =
            UrnEntry { member: Member::Anonymous(class.knowledge), side: class.side, count: 1 };
        if self.turn_out(card, copy) {
            self.follow_merges(table);
        }
    }

    /// Makes a draw one of its urn's own cards, of this class or else of any. Gives the entry's
    /// own class if it has one, and `None` if there is no such card.
    pub(crate) fn draw_one_of(
        &mut self,
        card: CardId,
        wanted: Option<UrnClass>,
        table: &mut Table,
    ) -> Option<Option<UrnClass>> {
        let urn = self.urn_of(card)?;
        let will_do = |entry: &UrnEntry| {
            wanted.is_none_or(|wanted| self.class_of(entry).is_some_and(|it| wanted.includes(it)))
        };
        let index = self.urns[urn as usize].entries.iter().position(will_do)?;
        let drawn = self.take(urn, index);
        if self.turn_out(card, drawn) {
            self.follow_merges(table);
        }
        Some(self.class_of(&drawn))
    }

    fn class_of(&self, entry: &UrnEntry) -> Option<UrnClass> {
        let knowledge = self.knowledge_of(entry.member);
        matches!(knowledge, Knowledge::Seen { .. } | Knowledge::Class { .. })
            .then_some(UrnClass { knowledge, side: entry.side })
    }
}
