//! Pools in their simplest form, so that states which differ only in how they came about are equal.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Lapse, Lens};
use crate::machine::pack::{Entry, Member, Nature, Pack, Urn};
use crate::table::{CardId, Side, Slot};

/// What has been worked out about the pools of one state. Its buffers serve state after state.
#[derive(Default)]
pub(super) struct Tidy {
    /// For each card, its number from 1 among those that a variable holds, or else 0.
    pub(super) held: Vec<u32>,
    urns: Vec<Option<TidyUrn>>,
    /// Whether a riffle's members are all alike, and then like what.
    riffles: Vec<Option<Option<(Nature, Side)>>>,
    entries: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct TidyUrn {
    pub(super) entries: Range<usize>,
    total: u32,
    pub(super) depth: u32,
    pub(super) lapse: Option<Lapse>,
    /// What every card in it is, if they are all alike.
    uniform: Option<(Nature, Side)>,
}

impl Tidy {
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

    /// What is remembered of a card, and the side that it turns out to have had.
    #[inline]
    pub(super) fn reduce(&mut self, nature: Nature, pack: &Pack, lens: &Lens) -> (Nature, Side) {
        let uniform = match nature {
            Nature::Drawn { urn } => self.urn(urn, pack, lens).uniform,
            Nature::Riffled { riffle, .. } => self.uniform_riffle(riffle, pack, lens),
            known => return (lens.blur(known), Side::HIDDEN),
        };
        uniform.unwrap_or((nature, Side::HIDDEN))
    }

    pub(super) fn entry(&self, index: usize) -> Entry {
        self.entries[index]
    }

    /// A member that needs no reference of its own loses it. One that keeps it is reduced when it is written.
    fn reduce_member(&mut self, member: Member, side: Side, pack: &Pack, lens: &Lens) -> (Member, Side) {
        let (nature, found) = self.reduce(pack.nature_of(member), pack, lens);
        let is_referred_to = |card: CardId| self.held[card.index()] != 0 || matches!(nature, Nature::Riffled { .. });
        match member {
            Member::Card(card) if is_referred_to(card) => (member, side),
            _ => (Member::Like(nature), side.given(found)),
        }
    }

    #[inline]
    pub(super) fn urn(&mut self, urn: u32, pack: &Pack, lens: &Lens) -> &TidyUrn {
        if self.urns[urn as usize].is_none() {
            self.urns[urn as usize] = Some(self.tidy_urn(urn, pack, lens));
        }
        self.urns[urn as usize].as_ref().expect("it has just been tidied")
    }

    #[inline(never)]
    fn tidy_urn(&mut self, urn: u32, pack: &Pack, lens: &Lens) -> TidyUrn {
        let urn = &pack.urns[urn as usize];
        self.plain_urn(urn, lens).unwrap_or_else(|| self.nested_urn(urn, pack, lens))
    }

    /// The usual urn holds only classes of faces, all different and in order already.
    #[inline]
    fn plain_urn(&mut self, urn: &Urn, lens: &Lens) -> Option<TidyUrn> {
        let (mut last, mut total) = (None, 0);
        for entry in &urn.entries {
            let Member::Like(nature @ Nature::Blurred { faces, .. }) = entry.member else { return None };
            if last >= Some(faces) || lens.blur(nature) != nature {
                return None;
            }
            (last, total) = (Some(faces), total + entry.count);
        }
        let start = self.entries.len();
        self.entries.extend_from_slice(&urn.entries);
        Some(TidyUrn {
            entries: start..self.entries.len(),
            total,
            depth: urn.depth.min(1),
            lapse: urn.lapse,
            uniform: uniform(&urn.entries),
        })
    }

    fn nested_urn(&mut self, urn: &Urn, pack: &Pack, lens: &Lens) -> TidyUrn {
        let mut entries = SmallVec::<[Entry; 16]>::new();
        for entry in &urn.entries {
            let (member, side) = self.reduce_member(entry.member, entry.side, pack, lens);
            entries.push(Entry { member, side, count: entry.count });
        }
        self.gather_like_entries(&mut entries);
        // An entry that holds all the draws of an inner urn holds just that urn's cards. But within a forgotten
        // order, a real shuffle is worth keeping: its draws may be all that is left.
        let mut lapse = urn.lapse;
        let may_open = |inner: &TidyUrn| urn.lapse.is_none() || inner.lapse.is_some();
        while let Some((index, inner)) = entries
            .iter()
            .enumerate()
            .find_map(|(index, entry)| Some((index, self.wholly_drawn(entry).filter(may_open)?)))
        {
            let side = entries.remove(index).side;
            entries.extend(
                self.entries[inner.entries].iter().map(|&entry| Entry { side: side.given(entry.side), ..entry }),
            );
            self.gather_like_entries(&mut entries);
            lapse = lapse.zip(inner.lapse).map(|(outer, inner)| Lapse { at: outer.at.min(inner.at), ..outer });
        }
        let deepest = entries.iter().map(|entry| self.depth(pack.nature_of(entry.member), pack)).max().unwrap_or(0);
        let uniform = uniform(&entries);
        let start = self.entries.len();
        self.entries.extend_from_slice(&entries);
        TidyUrn {
            entries: start..self.entries.len(),
            total: urn.total(),
            depth: urn.depth.min(deepest + 1),
            lapse,
            uniform,
        }
    }

    fn tidied(&self, nature: Nature) -> Option<&TidyUrn> {
        if let Nature::Drawn { urn } = nature { self.urns[urn as usize].as_ref() } else { None }
    }

    fn depth(&self, nature: Nature, pack: &Pack) -> u32 {
        self.tidied(nature).map_or_else(|| pack.depth(nature), |urn| urn.depth)
    }

    fn wholly_drawn(&self, entry: &Entry) -> Option<TidyUrn> {
        let Member::Like(nature) = entry.member else { return None };
        self.tidied(nature).filter(|inner| inner.total == entry.count).cloned()
    }

    fn gather_like_entries(&self, entries: &mut SmallVec<[Entry; 16]>) {
        // Inner urns are ranked by what they hold, since their indexes depend on the order in which they were made.
        let rank = |entry: &Entry| match entry.member {
            Member::Like(nature) => {
                let first_inside = self.tidied(nature).and_then(|inner| self.entries[inner.entries.clone()].first());
                (None, first_inside.and_then(|entry| entry.member.like()), Some(nature), entry.side)
            }
            Member::Card(card) => (Some((self.held[card.index()], card)), None, None, entry.side),
        };
        let is_plainly_before = |a: &Entry, b: &Entry| match (a.member, b.member) {
            (Member::Like(a), Member::Like(b)) => a < b && !matches!(b, Nature::Drawn { .. }),
            _ => false,
        };
        if entries.is_sorted_by(is_plainly_before) {
            return;
        }
        entries.sort_unstable_by_key(rank);
        entries.dedup_by(|later, earlier| {
            let is_alike =
                later.member.like().is_some() && (later.member, later.side) == (earlier.member, earlier.side);
            earlier.count += if is_alike { later.count } else { 0 };
            is_alike
        });
    }

    fn uniform_riffle(&mut self, riffle: u32, pack: &Pack, lens: &Lens) -> Option<(Nature, Side)> {
        if let Some(known) = self.riffles[riffle as usize] {
            return known;
        }
        let mut members = pack.riffles[riffle as usize].members();
        let mut like = |slot: Slot| {
            let (member, side) = self.reduce_member(Member::Card(slot.card()), slot.side(), pack, lens);
            Some((member.like()?, side))
        };
        let uniform = members.next().and_then(&mut like).filter(|&first| members.all(|slot| like(slot) == Some(first)));
        self.riffles[riffle as usize] = Some(uniform);
        uniform
    }
}

fn uniform(entries: &[Entry]) -> Option<(Nature, Side)> {
    if let [only] = entries { Some((only.member.like()?, only.side)) } else { None }
}
