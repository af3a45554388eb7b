//! The forks that bring unknown cards to light, with their exact chances.

use dashu_int::UBig;
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Entry, Member, Nature, Pack, Riffle, Urn};
use crate::cards::Face;
use crate::machine::{Need, State, Stop};
use crate::table::{CardId, Side, Slot, Table};

/// For each entry of an urn, the code of its answer and its index.
pub(super) type Answers = SmallVec<[(i64, u32); 10]>;

#[derive(Clone, Debug)]
pub(crate) struct Reveal(Box<Kind>);

#[derive(Clone, Debug)]
enum Kind {
    /// Which entries a draw is among. The answers are sorted, and each run of equal ones is a way.
    Draw {
        card: CardId,
        urn: u32,
        answers: Answers,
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

#[derive(Clone, Copy, Debug)]
enum Draw {
    Card(CardId),
    /// One of the like cards in another urn.
    Entry {
        urn: u32,
        index: usize,
    },
}

/// Above the place lie so many cards of each run, and the place holds the next of one of them.
#[derive(Clone, Copy, Debug)]
struct Split {
    upper: usize,
    lower: usize,
    takes_upper: bool,
}

/// A card that is wanted on the table.
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) enum Sought {
    Card(CardId),
    Entry { urn: u32, index: usize },
}

/// So many cases out of so many. It is left unreduced, so that chances which are added share a denominator.
#[derive(Clone, Debug)]
pub(crate) enum Chance {
    Small(u32, u32),
    Large(Box<(UBig, UBig)>),
}

impl Chance {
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
    pub(super) fn draw(card: CardId, urn: u32, mut answers: Answers) -> Self {
        answers.sort_unstable();
        Self(Box::new(Kind::Draw { card, urn, answers }))
    }

    pub(crate) fn ways(&self) -> usize {
        match &*self.0 {
            Kind::Draw { answers, .. } => groups(answers).count(),
            Kind::Seek { draws, .. } => draws.len(),
            Kind::Split { splits, .. } => splits.len(),
        }
    }
}

fn groups(answers: &Answers) -> impl Iterator<Item = &[(i64, u32)]> {
    answers.chunk_by(|a, b| a.0 == b.0)
}

impl State {
    pub(crate) fn chance_of(&self, Reveal(kind): &Reveal, way: usize) -> Chance {
        match &**kind {
            Kind::Draw { urn, answers, .. } => {
                let urn = &self.pack.urns[*urn as usize];
                let group = groups(answers).nth(way).unwrap_or_default();
                Chance::Small(group.iter().map(|&(_, index)| urn.entries[index as usize].count).sum(), urn.total())
            }
            Kind::Seek { urn, draws, .. } => Chance::Small(draws[way].1, self.pack.urns[*urn as usize].total()),
            Kind::Split { riffle, splits } => {
                let (Riffle { upper, lower, .. }, split) = (&self.pack.riffles[*riffle as usize], splits[way]);
                let (upper_used, lower_used) = split.used();
                let around = interleavings(split.upper, split.lower)
                    * interleavings(upper.len() - upper_used, lower.len() - lower_used);
                Chance::new(around, interleavings(upper.len(), lower.len()))
            }
        }
    }

    pub(crate) fn reveal(&mut self, Reveal(kind): &Reveal, way: usize) {
        let pack = &mut self.pack;
        pack.trace.looks += 1;
        let has_merged = match **kind {
            Kind::Draw { card, urn, ref answers } => {
                let entry = pack.entry_for(urn, groups(answers).nth(way).unwrap_or_default());
                let drawn = pack.take(urn, entry);
                pack.turn_out(card, drawn)
            }
            Kind::Seek { urn, entry, ref draws } => match (pack.take(urn, entry), draws[way].0) {
                (found, Draw::Card(card)) => pack.turn_out(card, found),
                (found, Draw::Entry { urn, index }) => {
                    let side = pack.take(urn, index).side.given(found.side);
                    pack.urns[urn as usize].entries.push(Entry { side, ..found });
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

impl Split {
    /// Of each run, down to and including the place.
    fn used(self) -> (usize, usize) {
        (self.upper + usize::from(self.takes_upper), self.lower + usize::from(!self.takes_upper))
    }
}

impl Pack {
    /// The fork that says which member of its pool a card is, if the pool is deeper than allowed.
    pub(in crate::machine) fn flattening(&self, card: CardId, deepest: u32) -> Option<Reveal> {
        let card = self.resolve(card);
        match Some(self.nature(card)).filter(|&nature| self.depth(nature) > deepest)? {
            Nature::Drawn { urn } => {
                let each_apart = (0..self.urns[urn as usize].entries.len() as u32).map(|index| (index.into(), index));
                Some(Reveal::draw(card, urn, each_apart.collect()))
            }
            Nature::Riffled { riffle, place } => {
                let above = (0..=place as usize).map(|upper| (upper, place as usize - upper));
                let splits = above
                    .flat_map(|(upper, lower)| [true, false].map(|takes_upper| Split { upper, lower, takes_upper }));
                Some(self.splitting(riffle, splits))
            }
            _ => None,
        }
    }

    fn splitting(&self, riffle: u32, splits: impl Iterator<Item = Split>) -> Reveal {
        let Riffle { upper, lower, .. } = &self.riffles[riffle as usize];
        let fits = |split: &Split| split.used().0 <= upper.len() && split.used().1 <= lower.len();
        Reveal(Box::new(Kind::Split { riffle, splits: splits.filter(fits).collect() }))
    }

    /// The one card that has a face, if it is certain that there is just one.
    pub(in crate::machine) fn only_card_with(&self, face: Face) -> Option<Sought> {
        let cards = self.cards.iter().enumerate().map(|(card, &nature)| (nature, 1, Sought::Card(CardId::new(card))));
        let entries = self.entries().filter_map(|(urn, index, entry)| match entry.member {
            Member::Like(nature) => Some((nature, entry.count, Sought::Entry { urn, index })),
            Member::Card(_) => None,
        });
        let mut only = None;
        for (nature, count, sought) in cards.chain(entries) {
            match nature {
                Nature::Seen { face: seen, .. } if seen == face && !self.has_twins => return Some(sought),
                Nature::Seen { face: seen, .. } if seen == face && count == 1 && only.is_none() => only = Some(sought),
                Nature::Seen { face: seen, .. } if seen == face => return None,
                Nature::Blurred { faces, .. } if self.has_twins && faces.contains(face) => return None,
                Nature::Forgotten { .. } | Nature::Open { .. } if self.has_twins => return None,
                _ => {}
            }
        }
        only
    }

    fn entries(&self) -> impl Iterator<Item = (u32, usize, &Entry)> {
        self.urns
            .iter()
            .zip(0..)
            .flat_map(|(urn, id)| urn.entries.iter().enumerate().map(move |(index, entry)| (id, index, entry)))
    }

    /// The fork that says where in its pool a card is. With `held`, the card is about to be lifted out, and a
    /// run of like draws that no variable holds is one way.
    pub(in crate::machine) fn seek(&self, sought: Sought, table: &Table, held: Option<&FixedBitSet>) -> Stop {
        let reveal = match sought {
            Sought::Entry { urn, index } => self.seek_in_urn(urn, index, table, held),
            Sought::Card(card) => match self.entries().find(|(.., entry)| entry.member == Member::Card(card)) {
                Some((urn, index, _)) => self.seek_in_urn(urn, index, table, held),
                None => self.seek_in_riffles(card),
            },
        };
        reveal.map_or_else(|| self.something_forgotten().into(), Stop::from)
    }

    fn something_forgotten(&self) -> Need {
        let like = self.entries().map(|(.., entry)| self.nature_of(entry.member));
        let forgotten = |nature| if let Nature::Forgotten(lapse) = nature { Some(lapse) } else { None };
        self.cards.iter().copied().chain(like).filter_map(forgotten).min().map_or(Need::Everything, Need::Pile)
    }

    /// `None` if some of the urn's draws have been forgotten.
    fn seek_in_urn(&self, urn: u32, entry: usize, table: &Table, held: Option<&FixedBitSet>) -> Option<Reveal> {
        let is_draw = |slot: &Slot| self.nature(slot.card()) == Nature::Drawn { urn };
        let is_loose = |slot: &Slot| is_draw(slot) && held.is_some_and(|held| !held.contains(slot.card().index()));
        let mut draws: Vec<(Draw, u32)> = Vec::new();
        for (_, pile) in table.piles() {
            let mut above = None;
            for slot in &pile.cards {
                match (above.replace(slot), draws.last_mut()) {
                    (Some(above), Some((_, run)))
                        if is_loose(above) && is_loose(slot) && above.side() == slot.side() =>
                    {
                        *run += 1
                    }
                    _ if is_draw(slot) => draws.push((Draw::Card(slot.card()), 1)),
                    _ => {}
                }
            }
        }
        draws.extend(
            self.riffles.iter().flat_map(Riffle::members).filter(is_draw).map(|slot| (Draw::Card(slot.card()), 1)),
        );
        for (outer, index, entry) in
            self.entries().filter(|(.., entry)| self.nature_of(entry.member) == Nature::Drawn { urn })
        {
            draws.push(match entry.member {
                Member::Card(card) => (Draw::Card(card), 1),
                Member::Like(_) => (Draw::Entry { urn: outer, index }, entry.count),
            });
        }
        let is_complete = draws.iter().map(|(_, count)| count).sum::<u32>() == self.urns[urn as usize].total();
        is_complete.then(|| Reveal(Box::new(Kind::Seek { urn, entry, draws })))
    }

    fn seek_in_riffles(&self, card: CardId) -> Option<Reveal> {
        let find = |(riffle, id): (&Riffle, u32)| {
            riffle.members().position(|slot| slot.card() == card).map(|index| (id, index))
        };
        let (id, index) = self.riffles.iter().zip(0..).find_map(find)?;
        let Riffle { upper, lower, .. } = &self.riffles[id as usize];
        let places = self
            .cards
            .iter()
            .filter(|nature| matches!(nature, Nature::Riffled { riffle, .. } if *riffle == id))
            .count();
        let split = |others: usize| match index.checked_sub(upper.len()) {
            None => Split { upper: index, lower: others, takes_upper: true },
            Some(index) => Split { upper: others, lower: index, takes_upper: false },
        };
        (places == upper.len() + lower.len()).then(|| self.splitting(id, (0..=places).map(split)))
    }

    /// The index of one entry that stands for all of a group, which becomes an urn of its own if need be.
    fn entry_for(&mut self, urn: u32, group: &[(i64, u32)]) -> usize {
        if let [(_, only)] = group {
            return *only as usize;
        }
        let inner = Nature::Drawn { urn: self.urns.len() as u32 };
        let outer = &mut self.urns[urn as usize];
        let grouped = Urn {
            entries: group.iter().map(|&(_, index)| outer.entries[index as usize]).collect(),
            depth: outer.depth,
        };
        group.iter().for_each(|&(_, index)| outer.entries[index as usize].count = 0);
        outer.entries.retain(|entry| entry.count > 0);
        outer.entries.push(Entry { member: Member::Like(inner), side: Side::HIDDEN, count: grouped.total() });
        let index = outer.entries.len() - 1;
        self.urns.push(grouped);
        index
    }

    /// Takes one card out of an entry.
    pub(super) fn take(&mut self, urn: u32, index: usize) -> Entry {
        let entries = &mut self.urns[urn as usize].entries;
        let taken = Entry { count: 1, ..entries[index] };
        entries[index].count -= 1;
        if entries[index].count == 0 {
            entries.remove(index);
        }
        taken
    }

    /// Makes an unknown card the one that was drawn. Gives whether it has merged with another reference.
    pub(super) fn turn_out(&mut self, card: CardId, drawn: Entry) -> bool {
        let side = drawn.side;
        self.cards[card.index()] = match drawn.member {
            Member::Like(nature) if side == Side::HIDDEN => nature,
            Member::Like(nature) => Nature::Same { card: self.add(nature), side },
            Member::Card(card) => Nature::Same { card, side },
        };
        matches!(self.cards[card.index()], Nature::Same { .. })
    }

    /// Divides a riffle into the one above a place, the card there, and the one below.
    fn split(&mut self, id: u32, split: Split) {
        let below = &mut self.riffles[id as usize];
        let mut above = Riffle {
            upper: below.upper.drain(..split.used().0).collect(),
            lower: below.lower.drain(..split.used().1).collect(),
            depth: below.depth,
        };
        let there = if split.takes_upper { above.upper.pop() } else { above.lower.pop() };
        let (here, above_id) = ((split.upper + split.lower) as u32, self.riffles.len() as u32);
        self.riffles.push(above);
        for nature in &mut self.cards {
            *nature = match *nature {
                Nature::Riffled { riffle, place } if riffle == id && place < here => {
                    self.riffles[above_id as usize].place(above_id, place)
                }
                Nature::Riffled { riffle, place } if riffle == id && place > here => {
                    self.riffles[id as usize].place(id, place - here - 1)
                }
                Nature::Riffled { riffle, .. }
                    if riffle == id
                        && let Some(slot) = there =>
                {
                    Nature::Same { card: slot.card(), side: slot.side() }
                }
                other => other,
            };
        }
        [id, above_id].into_iter().for_each(|id| self.riffles[id as usize].drop_if_settled());
    }

    /// Replaces every reference that has turned out to be another.
    fn follow_merges(&mut self, table: &mut Table) {
        let cards = &self.cards;
        let follow = |slot: &mut Slot| {
            while let Nature::Same { card, side } = cards[slot.card().index()] {
                *slot = Slot::new(card, slot.side().given(side));
            }
        };
        table.piles_mut().flat_map(|pile| &mut pile.cards).for_each(follow);
        self.riffles.iter_mut().flat_map(|riffle| riffle.upper.iter_mut().chain(&mut riffle.lower)).for_each(follow);
        for entry in self.urns.iter_mut().flat_map(|urn| &mut urn.entries) {
            if let Member::Card(card) = entry.member {
                let mut slot = Slot::new(card, entry.side);
                follow(&mut slot);
                (entry.member, entry.side) = (Member::Card(slot.card()), slot.side());
            }
        }
    }
}

impl Riffle {
    /// What lies at a place. With one run empty, nothing is unknown.
    fn place(&self, id: u32, place: u32) -> Nature {
        let slot = match (self.upper.is_empty(), self.lower.is_empty()) {
            (false, false) => return Nature::Riffled { riffle: id, place },
            (true, _) => self.lower[place as usize],
            (false, true) => self.upper[place as usize],
        };
        Nature::Same { card: slot.card(), side: slot.side() }
    }

    fn drop_if_settled(&mut self) {
        if self.upper.is_empty() || self.lower.is_empty() {
            self.upper.clear();
            self.lower.clear();
        }
    }
}
