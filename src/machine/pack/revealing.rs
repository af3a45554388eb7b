//! The forks that bring unknown cards to light, with their exact chances.

use std::ops::Range;

use dashu_int::UBig;
use smallvec::SmallVec;

use super::splitting::Split;
use super::{Knowledge, Member, Pack, Riffle, Urn, UrnEntry};
use crate::cards::table::{CardId, Side, Slot, Table};
use crate::machine::{Event, Interrupt, Refinement, State};

/// For each entry of an urn, the code of its answer and its index.
pub(super) type Answers = SmallVec<[(i64, u32); 10]>;

#[derive(Clone, Debug)]
pub(crate) struct Reveal(Box<Kind>);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    /// Which entries a draw is among. The answers are sorted, and each run of equal ones is a way.
    Draw {
        card: CardId,
        urn: u32,
        answers: Answers,
        ways: Vec<Run>,
        total: u32,
    },
    /// Which draw an entry is. Each way stands for so many draws.
    Seek {
        urn: u32,
        entry: usize,
        draws: Vec<(Draw, u32)>,
    },
    Split {
        riffle: u32,
        splits: Vec<Split>,
    },
}

/// Some answers, and how many cards give them.
#[derive(Clone, Debug)]
pub(super) struct Run {
    answers: Range<usize>,
    cards: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Draw {
    Card(CardId),
    /// One of the like cards in another urn.
    Entry {
        urn: u32,
        index: usize,
    },
}

/// So many cases out of so many. It is left unreduced, so that chances which are added share a denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Probability {
    Small(u32, u32),
    Large(Box<(UBig, UBig)>),
}

impl Probability {
    pub(crate) const CERTAIN: Self = Self::Small(1, 1);

    pub(crate) fn new(cases: UBig, all: UBig) -> Self {
        match (u32::try_from(&cases), u32::try_from(&all)) {
            (Ok(cases), Ok(all)) => Self::Small(cases, all),
            _ => Self::Large(Box::new((cases, all))),
        }
    }

    /// That a binomial cut of `cards` takes `taken`.
    pub(crate) fn of_cut(cards: usize, taken: usize) -> Self {
        Self::new(interleavings(taken, cards - taken), UBig::ONE << cards)
    }
}

fn interleavings(upper: usize, lower: usize) -> UBig {
    (1..=upper.min(lower)).fold(UBig::ONE, |ways, taken| ways * (upper.max(lower) + taken) / taken)
}

impl Reveal {
    pub(crate) fn ways(&self) -> usize {
        match &*self.0 {
            Kind::Draw { ways, .. } => ways.len(),
            Kind::Seek { draws, .. } => draws.len(),
            Kind::Split { splits, .. } => splits.len(),
        }
    }
}

impl State {
    pub(crate) fn chance_of(&self, Reveal(kind): &Reveal, way: usize) -> Probability {
        match &**kind {
            Kind::Draw { ways, total, .. } => Probability::Small(ways[way].cards, *total),
            Kind::Seek { urn, draws, .. } => {
                Probability::Small(draws[way].1, self.pack.urns[*urn as usize].total())
            }
            Kind::Split { riffle, splits } => {
                let (Riffle { upper, lower, .. }, split) =
                    (&self.pack.riffles[*riffle as usize], splits[way]);
                let (upper_used, lower_used) = split.used();
                let around = interleavings(split.upper, split.lower)
                    * interleavings(upper.len() - upper_used, lower.len() - lower_used);
                Probability::new(around, interleavings(upper.len(), lower.len()))
            }
        }
    }

    /// As [`Self::reveal`], but an urn of known cards keeps the one that is drawn, so any face may now come twice.
    pub(crate) fn reveal_and_put_back(&mut self, reveal: &Reveal, way: usize) {
        let pack = &mut self.pack;
        let is_known = |entry: &UrnEntry| {
            matches!(entry.member, Member::Like(Knowledge::Seen { .. } | Knowledge::Class { .. }))
        };
        let Kind::Draw { card, urn, ref answers, ref ways, .. } = *reveal.0 else {
            return self.reveal(reveal, way);
        };
        let Urn { ref entries, depth, loss } = pack.urns[urn as usize];
        if !entries.iter().all(is_known) {
            return self.reveal(reveal, way);
        }
        let entries = answers[ways[way].answers.clone()]
            .iter()
            .map(|&(_, index)| entries[index as usize])
            .collect();
        pack.cards[card.index()] = Knowledge::Drawn { urn: pack.urns.len() as u32 };
        pack.urns.push(Urn { entries, depth, loss });
        pack.has_twins = true;
    }

    pub(crate) fn reveal(&mut self, Reveal(kind): &Reveal, way: usize) {
        let pack = &mut self.pack;
        pack.trace.looks += 1;
        let has_merged = match **kind {
            Kind::Draw { card, urn, ref answers, ref ways, .. } => {
                let entry = pack.entry_for(urn, &answers[ways[way].answers.clone()]);
                let drawn = pack.take(urn, entry);
                pack.turn_out(card, drawn)
            }
            Kind::Seek { urn, entry, ref draws } => match (pack.take(urn, entry), draws[way].0) {
                (found, Draw::Card(card)) => pack.turn_out(card, found),
                (found, Draw::Entry { urn, index }) => {
                    let side = pack.take(urn, index).side.given(found.side);
                    pack.urns[urn as usize].entries.push(UrnEntry { side, ..found });
                    false
                }
            },
            Kind::Split { riffle, ref splits } => {
                pack.split(riffle, splits[way]);
                true
            }
        };
        if has_merged {
            self.pack.follow_merges(&mut self.table);
        }
    }
}

impl Pack {
    /// An order that has been forgotten is not a matter of chance, so a fork on it is a need to remember it.
    pub(super) fn fork(&self, kind: Kind) -> Interrupt {
        let loss = match kind {
            Kind::Draw { urn, .. } | Kind::Seek { urn, .. } => self.urns[urn as usize].loss,
            Kind::Split { .. } => None,
        };
        let reveal = Reveal(Box::new(kind));
        match loss {
            Some(loss) if reveal.ways() > 1 => Refinement::Order(loss).into(),
            _ => Box::new(Event::Reveal(reveal)),
        }
    }

    pub(super) fn drawing(&self, card: CardId, urn: u32, mut answers: Answers) -> Interrupt {
        answers.sort_unstable();
        let (drawn_from, mut end) = (&self.urns[urn as usize], 0);
        let ways = answers.chunk_by(|a, b| a.0 == b.0).map(|run| {
            end += run.len();
            let cards =
                run.iter().map(|&(_, index)| drawn_from.entries[index as usize].count).sum();
            Run { answers: end - run.len()..end, cards }
        });
        self.fork(Kind::Draw {
            card,
            urn,
            ways: ways.collect(),
            answers,
            total: drawn_from.total(),
        })
    }

    /// The fork that says which member of its pool a card is, if the pool is deeper than allowed.
    pub(crate) fn flattening(&self, card: CardId, deepest: u32) -> Option<Interrupt> {
        let card = self.resolve(card);
        match Some(self.knowledge(card)).filter(|&knowledge| self.depth(knowledge) > deepest)? {
            Knowledge::Drawn { urn } => {
                let each_apart = (0..self.urns[urn as usize].entries.len() as u32)
                    .map(|index| (index.into(), index));
                Some(self.drawing(card, urn, each_apart.collect()))
            }
            Knowledge::Riffled { riffle, place } => {
                let above = (0..=place as usize).map(|upper| (upper, place as usize - upper));
                let splits = above.flat_map(|(upper, lower)| {
                    [true, false].map(|takes_upper| Split { upper, lower, takes_upper })
                });
                Some(self.splitting(riffle, splits))
            }
            _ => None,
        }
    }

    /// The index of one entry that stands for all of a group, which becomes an urn of its own if need be.
    fn entry_for(&mut self, urn: u32, group: &[(i64, u32)]) -> usize {
        if let [(_, only)] = group {
            return *only as usize;
        }
        let inner = Knowledge::Drawn { urn: self.urns.len() as u32 };
        let outer = &mut self.urns[urn as usize];
        let grouped = Urn {
            entries: group.iter().map(|&(_, index)| outer.entries[index as usize]).collect(),
            depth: outer.depth,
            loss: outer.loss,
        };
        group.iter().for_each(|&(_, index)| outer.entries[index as usize].count = 0);
        outer.entries.retain(|entry| entry.count > 0);
        outer.entries.push(UrnEntry {
            member: Member::Like(inner),
            side: Side::HIDDEN,
            count: grouped.total(),
        });
        let index = outer.entries.len() - 1;
        self.urns.push(grouped);
        index
    }

    /// Takes one card out of an entry.
    pub(super) fn take(&mut self, urn: u32, index: usize) -> UrnEntry {
        let entries = &mut self.urns[urn as usize].entries;
        let taken = UrnEntry { count: 1, ..entries[index] };
        entries[index].count -= 1;
        if entries[index].count == 0 {
            entries.remove(index);
        }
        taken
    }

    /// Makes an unknown card the one that was drawn. Gives whether it has merged with another reference.
    pub(super) fn turn_out(&mut self, card: CardId, drawn: UrnEntry) -> bool {
        let side = drawn.side;
        self.cards[card.index()] = match drawn.member {
            Member::Like(knowledge) if side == Side::HIDDEN => knowledge,
            Member::Like(knowledge) => Knowledge::Same { card: self.add(knowledge), side },
            Member::Card(card) => Knowledge::Same { card, side },
        };
        matches!(self.cards[card.index()], Knowledge::Same { .. })
    }

    /// Replaces every reference that has turned out to be another.
    pub(super) fn follow_merges(&mut self, table: &mut Table) {
        let cards = &self.cards;
        let follow = |slot: &mut Slot| {
            while let Knowledge::Same { card, side } = cards[slot.card().index()] {
                *slot = Slot::new(card, slot.side().given(side));
            }
        };
        table.piles_mut().flat_map(|pile| &mut pile.cards).for_each(follow);
        self.riffles
            .iter_mut()
            .flat_map(|riffle| riffle.upper.iter_mut().chain(&mut riffle.lower))
            .for_each(follow);
        for entry in self.urns.iter_mut().flat_map(|urn| &mut urn.entries) {
            if let Member::Card(card) = entry.member {
                let mut slot = Slot::new(card, entry.side);
                follow(&mut slot);
                (entry.member, entry.side) = (Member::Card(slot.card()), slot.side());
            }
        }
    }
}
