//! The forks that bring unknown cards to light, with their exact probabilities.

use std::mem;

use itertools::Itertools;
use smallvec::SmallVec;

use super::count_fork::Counts;
use super::pack::{Knowledge, Member, Pack, Pool, Riffle, Urn, UrnEntry};
use super::probability::Probability;
use super::riffle::{Order, Split};
use super::sum::Sum;
use crate::cards::table::{CardId, Side, Table};

/// A fork of one pack. It is good only for as long as that pack stays as it is.
#[derive(Clone, Debug)]
pub(crate) enum Reveal {
    /// Which group a draw is from. It is assumed to be from none before the `first`.
    Draw { card: CardId, groups: Groups, first: usize },
    /// How many of some draws are from each group.
    Count { cards: Vec<CardId>, groups: Groups, counts: Counts },
    /// Which draw an entry is. Each way stands for so many draws.
    Seek { urn: u32, entry: usize, draws: Vec<(Draw, u32)> },
    /// What lies at one place of a riffle, or above one gap.
    Split { riffle: u32, splits: Vec<Split> },
    /// Where an uncut riffle was cut, from no cards to all.
    Cut { riffle: u32, cards: usize },
    /// What lies at every place of the only riffle.
    Lumping { riffle: u32, ways: Vec<(Order, Probability)> },
    /// No fork at all: all the draws of an urn become a riffle of its two groups.
    Unmix { cards: Vec<CardId>, groups: Groups },
    /// No fork at all: a riffle whose interleaving is about to be undone is given one.
    Unriffle { riffle: u32 },
    /// No fork at all: each card of the pool gets a reference, so that values can speak of it.
    Name(Pool),
    /// Which of two sums is not negative. Its ways have no chances, and one may be impossible.
    Fact([Sum; 2]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Draw {
    Card(CardId),
    /// One of the like cards in another urn.
    Entry {
        urn: u32,
        index: usize,
    },
}

/// The entries of an urn, grouped by their answer to a question.
#[derive(Clone, Debug)]
pub(crate) struct Groups {
    pub(super) urn: u32,
    /// For each entry, the index of its group.
    pub(super) group_of: SmallVec<[u32; 16]>,
    /// How many cards each group has.
    pub(super) sizes: SmallVec<[u32; 16]>,
}

impl Groups {
    /// The entries that can't answer yet come first, each by itself. The rest follow by answer.
    pub(super) fn of(
        pack: &Pack,
        urn: u32,
        answers: impl IntoIterator<Item = Option<u32>>,
    ) -> Self {
        let entries = &pack.urns[urn as usize].entries;
        let mut sorted: SmallVec<[(Option<u32>, u32); 16]> = answers.into_iter().zip(0..).collect();
        sorted.sort_unstable();
        let (mut group_of, mut sizes) = (SmallVec::from_elem(0, entries.len()), SmallVec::new());
        for group in sorted.chunk_by(|a, b| a.0.is_some() && a.0 == b.0) {
            group.iter().for_each(|&(_, index)| group_of[index as usize] = sizes.len() as u32);
            sizes.push(group.iter().map(|&(_, index)| entries[index as usize].count).sum());
        }
        Self { urn, group_of, sizes }
    }

    /// The first group, and all the others as one.
    pub(super) fn first_and_rest(mut self) -> Self {
        self.group_of.iter_mut().for_each(|group| *group = 1.min(*group));
        let rest = self.sizes.drain(1..).sum1();
        self.sizes.extend(rest);
        self
    }
}

impl Reveal {
    /// A split of a riffle, or the cut that must come first.
    pub(super) fn of_riffle(
        pack: &Pack,
        id: u32,
        splits: impl FnOnce(&Riffle) -> Vec<Split>,
    ) -> Self {
        match &pack.riffles[id as usize] {
            riffle if riffle.is_uncut() => Self::Cut { riffle: id, cards: riffle.len() },
            riffle => Self::Split { riffle: id, splits: splits(riffle) },
        }
    }

    /// Which member of its pool a card is, if the pool is deeper than allowed.
    pub(super) fn of_member(pack: &Pack, card: CardId, deepest: u32) -> Option<Self> {
        let card = pack.resolve(card);
        match Some(pack.knowledge(card)).filter(|&it| pack.depth(it) > deepest)? {
            Knowledge::Drawn { urn } => {
                let each_apart = pack.urns[urn as usize].entries.iter().map(|_| None);
                Some(Self::Draw { card, groups: Groups::of(pack, urn, each_apart), first: 0 })
            }
            Knowledge::Riffled { riffle, place } => {
                Some(Self::of_riffle(pack, riffle, |it| it.splits_at(place as usize)))
            }
            _ => None,
        }
    }

    pub(crate) fn ways(&self) -> usize {
        match self {
            Self::Draw { groups, first, .. } => groups.sizes.len() - first,
            Self::Count { counts, .. } => counts.ways(),
            Self::Seek { draws, .. } => draws.len(),
            Self::Split { splits, .. } => splits.len(),
            Self::Cut { cards, .. } => cards + 1,
            Self::Lumping { ways, .. } => ways.len(),
            Self::Fact(facts) => facts.len(),
            _ => 1,
        }
    }

    /// The card that it asks about, if that is a single draw.
    pub(crate) fn draw(&self) -> Option<CardId> {
        if let Self::Draw { card, .. } = *self { Some(card) } else { None }
    }

    /// The urn whose draws it tells apart.
    pub(super) fn urn(&self) -> Option<u32> {
        match self {
            Self::Draw { groups, .. } | Self::Count { groups, .. } => Some(groups.urn),
            Self::Seek { urn, .. } => Some(*urn),
            _ => None,
        }
    }

    pub(crate) fn probability(&self, way: usize, pack: &Pack) -> Probability {
        let out_of =
            |cases: u32, urn: u32| Probability::new(cases, pack.urns[urn as usize].total());
        match self {
            Self::Draw { groups, .. } => out_of(groups.sizes[way], groups.urn),
            Self::Count { counts, .. } => counts.probability(way),
            Self::Seek { urn, draws, .. } => out_of(draws[way].1, *urn),
            Self::Split { riffle, splits } => {
                pack.riffles[*riffle as usize].probability(splits[way])
            }
            Self::Cut { cards, .. } => Probability::of_cut(*cards, way),
            Self::Lumping { ways, .. } => ways[way].1.clone(),
            Self::Fact(_) => unreachable!("an over-approximation weighs nothing"),
            _ => Probability::CERTAIN,
        }
    }

    /// Takes one way.
    pub(crate) fn apply(&self, way: usize, pack: &mut Pack, table: &mut Table) {
        pack.trace.reveals += 1;
        let mut has_merged = true;
        match self {
            Self::Draw { card, groups, first } => {
                has_merged = pack.draw_from_group(*card, groups, first + way)
            }
            Self::Count { cards, groups, counts } => {
                pack.deal_hand(cards, groups, counts.taken(way));
                has_merged = false;
            }
            &Self::Seek { urn, entry, ref draws } => match (pack.take(urn, entry), draws[way].0) {
                (found, Draw::Card(card)) => has_merged = pack.turn_out(card, found),
                (found, Draw::Entry { urn, index }) => {
                    let side = pack.take(urn, index).side.given(found.side);
                    pack.urns[urn as usize].entries.push(UrnEntry { side, ..found });
                }
            },
            Self::Split { riffle, splits } => pack.split(*riffle, splits[way]),
            Self::Cut { riffle, .. } => pack.cut(*riffle, way),
            Self::Lumping { riffle, ways } => pack.settle_riffles(*riffle, &ways[way].0),
            Self::Unmix { cards, groups } => pack.unmix(cards, groups),
            Self::Unriffle { riffle } => pack.unriffle(*riffle),
            Self::Name(Pool::Urn(urn)) => pack.name_members(*urn),
            Self::Name(Pool::Riffle(_)) => unreachable!("each card of a riffle has a reference"),
            Self::Fact(facts) => pack.facts.push(facts[way].clone()),
        }
        if has_merged {
            pack.follow_merges(table);
        }
        debug_assert_eq!(pack.broken_invariant(table), None);
    }
}

impl Pack {
    /// Gives whether two references have merged.
    fn draw_from_group(&mut self, card: CardId, groups: &Groups, group: usize) -> bool {
        let drawn = match groups.group_of.iter().positions(|&of| of as usize == group).exactly_one()
        {
            Ok(only) => self.take(groups.urn, only),
            Err(_) => {
                let taken = (0..groups.sizes.len()).map(|other| u32::from(other == group));
                self.take_from_groups(groups, &taken.collect::<SmallVec<[u32; 16]>>())[0]
            }
        };
        self.turn_out(card, drawn)
    }

    /// Makes these draws those of a new urn, which holds so many cards of each group.
    fn deal_hand(&mut self, cards: &[CardId], groups: &Groups, taken: &[u32]) {
        let entries = self.take_from_groups(groups, taken);
        let Urn { depth, loss, .. } = self.urns[groups.urn as usize];
        let hand = self.add_urn(Urn { entries, depth, loss });
        cards.iter().for_each(|card| self.cards[card.index()] = Knowledge::Drawn { urn: hand });
        // The question will be asked again, of its members.
        self.name_members(hand);
    }

    /// A group of several entries that is taken only in part first becomes an inner urn.
    fn take_from_groups(&mut self, groups: &Groups, taken: &[u32]) -> Vec<UrnEntry> {
        let urn = groups.urn;
        let Urn { ref mut entries, depth, loss } = self.urns[urn as usize];
        let (all, mut hand) = (mem::take(entries), Vec::with_capacity(taken.len()));
        let grouped = || all.iter().zip(&groups.group_of[..]);
        let mut left = Vec::with_capacity(all.len());
        left.extend(grouped().filter(|&(_, &of)| taken[of as usize] == 0).map(|it| *it.0));
        for (group, &count) in (0..).zip(taken).filter(|&(_, &count)| count > 0) {
            let size = groups.sizes[group as usize];
            let members = || grouped().filter(|&(_, &of)| of == group).map(|it| *it.0);
            if count == size {
                hand.extend(members());
                continue;
            }
            let entry = members().next().filter(|only| only.count == size).unwrap_or_else(|| {
                let urn = self.add_urn(Urn { entries: members().collect(), depth, loss });
                let member = Member::Anonymous(Knowledge::Drawn { urn });
                UrnEntry { member, side: Side::HIDDEN, count }
            });
            hand.push(UrnEntry { count, ..entry });
            left.push(UrnEntry { count: size - count, ..entry });
        }
        self.urns[urn as usize].entries = left;
        hand
    }

    fn name_members(&mut self, urn: u32) {
        let named = Vec::with_capacity(self.urns[urn as usize].total() as usize);
        for entry in mem::replace(&mut self.urns[urn as usize].entries, named) {
            for _ in 0..entry.count {
                let member =
                    entry.member.anonymous().map_or(entry.member, |it| Member::Card(self.add(it)));
                self.urns[urn as usize].entries.push(UrnEntry { member, count: 1, ..entry });
            }
        }
    }
}
