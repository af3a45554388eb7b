//! Pools in their simplest form, so that states which differ only in how they came about are equal.

use std::ops::Range;

use smallvec::SmallVec;

use super::projection::Projection;
use crate::cards::table::{CardId, Side, Slot};
use crate::symbolic::{Knowledge, Loss, Member, Pack, Urn, UrnEntry};

/// What has been worked out about the pools of one state. Its buffers serve state after state.
#[derive(Default)]
pub(super) struct Canonical {
    /// For each card, its number from 1 among those that a variable holds, or else 0.
    pub(super) held: Vec<u32>,
    urns: Vec<Option<CanonicalUrn>>,
    /// Whether a riffle's members are all alike, and then like what.
    riffles: Vec<Option<Option<(Knowledge, Side)>>>,
    pub(super) entries: Vec<UrnEntry>,
}

#[derive(Clone)]
pub(super) struct CanonicalUrn {
    pub(super) entries: Range<usize>,
    total: u32,
    pub(super) depth: u32,
    pub(super) loss: Option<Loss>,
    /// What every card in it is, if they are all alike.
    uniform: Option<(Knowledge, Side)>,
}

impl Canonical {
    pub(super) fn begin(&mut self, pack: &Pack) {
        fn blank<T: Clone + Default>(buffer: &mut Vec<T>, size: usize) {
            buffer.clear();
            buffer.resize(size, T::default());
        }
        blank(&mut self.held, pack.cards.len());
        blank(&mut self.urns, pack.urns.len());
        blank(&mut self.riffles, pack.riffles.len());
        self.entries.clear();
    }

    /// What is remembered of a card. One from a pool of like cards is known, and has their side.
    #[inline]
    pub(super) fn reduce(
        &mut self,
        knowledge: Knowledge,
        pack: &Pack,
        projection: &Projection,
    ) -> (Knowledge, Side) {
        let uniform = match knowledge {
            Knowledge::Drawn { urn } => self.urn(urn, pack, projection).uniform,
            Knowledge::Riffled { riffle, .. } => self.uniform_riffle(riffle, pack, projection),
            known => return (projection.project(known), Side::HIDDEN),
        };
        uniform.unwrap_or((knowledge, Side::HIDDEN))
    }

    /// A member that needs no reference of its own loses it. One that keeps it is reduced when it
    /// is written.
    fn reduce_member(
        &mut self,
        member: Member,
        side: Side,
        pack: &Pack,
        projection: &Projection,
    ) -> (Member, Side) {
        let (knowledge, found) = self.reduce(pack.knowledge_of(member), pack, projection);
        let is_referred_to = |card: CardId| {
            self.held[card.index()] != 0 || matches!(knowledge, Knowledge::Riffled { .. })
        };
        match member {
            Member::Card(card) if is_referred_to(card) => (member, side),
            _ => (Member::Anonymous(knowledge), side.given(found)),
        }
    }

    #[inline]
    pub(super) fn urn(&mut self, urn: u32, pack: &Pack, projection: &Projection) -> &CanonicalUrn {
        if self.urns[urn as usize].is_none() {
            self.urns[urn as usize] = Some(self.canonical_urn(urn, pack, projection));
        }
        self.urns[urn as usize].as_ref().expect("it has just been worked out")
    }

    #[inline(never)]
    fn canonical_urn(&mut self, urn: u32, pack: &Pack, projection: &Projection) -> CanonicalUrn {
        let urn = &pack.urns[urn as usize];
        self.plain_urn(urn, projection).unwrap_or_else(|| self.nested_urn(urn, pack, projection))
    }

    /// The usual urn holds only known cards, all different and in order already.
    #[inline]
    fn plain_urn(&mut self, urn: &Urn, projection: &Projection) -> Option<CanonicalUrn> {
        let (mut last, mut total) = (None, 0);
        for entry in &urn.entries {
            let Member::Anonymous(knowledge) = &entry.member else { return None };
            if last >= Some(knowledge) || !projection.leaves_as_it_is(knowledge) {
                return None;
            }
            (last, total) = (Some(knowledge), total + entry.count);
        }
        let start = self.entries.len();
        self.entries.extend_from_slice(&urn.entries);
        Some(CanonicalUrn {
            entries: start..self.entries.len(),
            total,
            depth: urn.depth.min(1),
            loss: urn.loss,
            uniform: uniform(&urn.entries),
        })
    }

    fn nested_urn(&mut self, urn: &Urn, pack: &Pack, projection: &Projection) -> CanonicalUrn {
        let mut entries = SmallVec::<[UrnEntry; 16]>::new();
        for entry in &urn.entries {
            let (member, side) = self.reduce_member(entry.member, entry.side, pack, projection);
            entries.push(UrnEntry { member, side, count: entry.count });
        }
        self.gather_like_entries(&mut entries);
        // An entry that holds all the draws of an inner urn is replaced by that urn's cards. But a
        // bag keeps a real shuffle within it, whose draws may later be all that is left and so need
        // no refinement, unless it is a bag of the cards that a pass has left behind.
        let mut loss = urn.loss;
        let is_passed =
            urn.loss.is_some_and(|it| it.pile > Loss::KEYS && it.pile % Loss::KEYS == 1);
        let may_open =
            |inner: &CanonicalUrn| urn.loss.is_none() || inner.loss.is_some() || is_passed;
        while let Some((index, inner)) = entries
            .iter()
            .enumerate()
            .find_map(|(index, entry)| Some((index, self.wholly_drawn(entry).filter(may_open)?)))
        {
            let side = entries.remove(index).side;
            entries.extend(
                self.entries[inner.entries]
                    .iter()
                    .map(|&entry| UrnEntry { side: side.given(entry.side), ..entry }),
            );
            self.gather_like_entries(&mut entries);
            loss = loss.map(|it| Loss { at: it.at.min(inner.loss.unwrap_or(it).at), ..it });
        }
        let deepest = entries
            .iter()
            .map(|entry| self.depth(pack.knowledge_of(entry.member), pack))
            .max()
            .unwrap_or(0);
        let uniform = uniform(&entries);
        let start = self.entries.len();
        self.entries.extend_from_slice(&entries);
        CanonicalUrn {
            entries: start..self.entries.len(),
            total: urn.total(),
            depth: urn.depth.min(deepest + 1),
            loss,
            uniform,
        }
    }

    fn canonical_of(&self, knowledge: Knowledge) -> Option<&CanonicalUrn> {
        if let Knowledge::Drawn { urn } = knowledge {
            self.urns[urn as usize].as_ref()
        } else {
            None
        }
    }

    fn depth(&self, knowledge: Knowledge, pack: &Pack) -> u32 {
        self.canonical_of(knowledge).map_or_else(|| pack.depth(knowledge), |urn| urn.depth)
    }

    fn wholly_drawn(&self, entry: &UrnEntry) -> Option<CanonicalUrn> {
        self.canonical_of(entry.member.anonymous()?)
            .filter(|inner| inner.total == entry.count)
            .cloned()
    }

    fn gather_like_entries(&self, entries: &mut SmallVec<[UrnEntry; 16]>) {
        // Inner urns are ranked by what they hold, since their indexes depend on the order in which
        // they were made.
        let rank = |entry: &UrnEntry| match entry.member {
            Member::Anonymous(knowledge) => {
                let inner = self.canonical_of(knowledge);
                let first = inner.and_then(|it| self.entries[it.entries.clone()].first());
                (None, first.and_then(|it| it.member.anonymous()), Some(knowledge), entry.side)
            }
            Member::Card(card) => (Some((self.held[card.index()], card)), None, None, entry.side),
        };
        entries.sort_unstable_by_key(rank);
        entries.dedup_by(|later, earlier| {
            let is_alike = later.member.anonymous().is_some()
                && (later.member, later.side) == (earlier.member, earlier.side);
            earlier.count += if is_alike { later.count } else { 0 };
            is_alike
        });
    }

    fn uniform_riffle(
        &mut self,
        riffle: u32,
        pack: &Pack,
        projection: &Projection,
    ) -> Option<(Knowledge, Side)> {
        if let Some(known) = self.riffles[riffle as usize] {
            return known;
        }
        let mut members = pack.riffles[riffle as usize].members();
        let mut like = |slot: Slot| {
            let (member, side) =
                self.reduce_member(Member::Card(slot.card()), slot.side(), pack, projection);
            Some((member.anonymous()?, side))
        };
        let uniform = members
            .next()
            .and_then(&mut like)
            .filter(|&first| members.all(|slot| like(slot) == Some(first)));
        self.riffles[riffle as usize] = Some(uniform);
        uniform
    }
}

fn uniform(entries: &[UrnEntry]) -> Option<(Knowledge, Side)> {
    if let [only] = entries { Some((only.member.anonymous()?, only.side)) } else { None }
}
