//! States as bytes, with everything left out that the rest of the script can't tell.
//!
//! What a script can tell is learned, not guessed. A proof begins by remembering nothing about any card. A card
//! that is asked for something it has forgotten stops the machine with a [`Need`], and the proof begins again,
//! remembering that too. So a proof that gets to its end has never relied on anything forgotten.

mod bytes;
mod decode;
mod encode;
mod tidy;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

pub(crate) use bytes::{Reader, Writer};
pub(crate) use decode::position_in;
pub(crate) use encode::Encoder;

use super::pack::{FaceSet, NO_HOME, Nature};
use crate::cards::Face;
use crate::compile::{Pc, Program};
use crate::table::{PileId, Table};

/// Something about cards that a script turns out to ask.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Whether a playing card is in each of these sets.
    Apart(Box<[FaceSet]>),
    Numbers,
    /// Where cards were at the last `deck` statement.
    Homes,
    /// The cards of a pile.
    Pile(Lapse),
    Everything,
}

/// The forgetting of a pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lapse {
    /// Its [`pile_key`].
    pile: u32,
    /// Where the routine's body stood. The pile needn't be remembered beyond there, however much later its
    /// cards are asked about, since by then they may be held by something else.
    at: Pc,
}

/// What a proof remembers, at each stage of the routine.
#[derive(Clone, Debug)]
pub(crate) struct Memory {
    /// Each need, and the last instruction of the routine's body from which it can arise.
    needs: IndexMap<Need, Pc>,
    /// By rising horizon, what is remembered up to it.
    lenses: Vec<(Pc, Lens)>,
    lessons: usize,
    /// It doesn't remember which cards have been drawn, and so allows performances that can't happen.
    pub(crate) puts_back: bool,
}

/// After so many fresh starts, every face is remembered and no need expires; after the second figure, everything is.
const PATIENCE: [usize; 2] = [24, 64];

impl Memory {
    pub(crate) fn blank() -> Self {
        Self { needs: IndexMap::new(), lenses: vec![(Pc::MAX, Lens::of([]))], lessons: 0, puts_back: false }
    }

    pub(crate) fn total() -> Self {
        Self { lenses: vec![(Pc::MAX, Lens::of([&Need::Everything]))], ..Self::blank() }
    }

    pub(crate) fn is_total(&self) -> bool {
        self.needs.contains_key(&Need::Everything)
    }

    /// Takes in needs, each with where the routine's body stood when it arose.
    pub(crate) fn learn(&mut self, program: &Program, needs: impl IntoIterator<Item = (Need, Pc)>) {
        self.lessons += 1;
        let mut is_news = false;
        for (need, pc) in needs {
            let (need, pc) = match need {
                Need::Pile(lapse) => (Need::Pile(Lapse { at: 0, ..lapse }), lapse.at),
                other => (other, pc),
            };
            let horizon = if self.lessons > PATIENCE[0] { Pc::MAX } else { program.horizon(pc) };
            if self.needs.get(&need).is_none_or(|&known| known < horizon) {
                self.needs.insert(need, horizon);
                is_news = true;
            }
        }
        if self.lessons > PATIENCE[0] {
            self.needs.insert(Need::Apart(FaceSet::playing_faces().map(|face| FaceSet::of([face])).collect()), Pc::MAX);
        }
        if self.lessons > PATIENCE[1] || !is_news {
            self.needs.insert(Need::Everything, Pc::MAX);
        }
        let mut horizons: Vec<Pc> = self.needs.values().copied().chain([Pc::MAX]).collect();
        horizons.sort_unstable();
        horizons.dedup();
        let lens_until =
            |horizon| Lens::of(self.needs.iter().filter(|&(_, &until)| until >= horizon).map(|(need, _)| need));
        self.lenses = horizons.into_iter().map(|horizon| (horizon, lens_until(horizon))).collect();
    }

    #[inline]
    fn lens_at(&self, outermost: Pc) -> &Lens {
        &self.lenses[self.lenses.partition_point(|&(horizon, _)| horizon < outermost)].1
    }
}

#[derive(Clone, Debug)]
struct Lens {
    /// For each playing face by its code, and then for the numbered ones, the faces that aren't told from it.
    classes: [FaceSet; Face::PLAYING as usize + 1],
    /// The first code in each of those classes.
    firsts: [u8; Face::PLAYING as usize + 1],
    numbers: bool,
    homes: bool,
    /// `None` for all.
    piles: Option<FixedBitSet>,
}

impl Lens {
    fn of<'a>(needs: impl IntoIterator<Item = &'a Need>) -> Self {
        let mut lens = Self {
            classes: [FaceSet::PLAYING; _],
            firsts: [0; _],
            numbers: false,
            homes: false,
            piles: Some(FixedBitSet::new()),
        };
        lens.classes[Face::PLAYING as usize] = FaceSet::NUMBERED;
        for need in needs {
            match need {
                Need::Apart(sets) => sets.iter().for_each(|&set| lens.tell_apart(set)),
                Need::Numbers => lens.numbers = true,
                Need::Homes => lens.homes = true,
                Need::Pile(lapse) => lens.piles.iter_mut().for_each(|piles| piles.grow_and_insert(lapse.pile as usize)),
                Need::Everything => {
                    FaceSet::playing_faces().for_each(|face| lens.tell_apart(FaceSet::of([face])));
                    (lens.numbers, lens.homes, lens.piles) = (true, true, None);
                }
            }
        }
        lens.firsts = lens.classes.map(|class| class.first() as u8);
        lens
    }

    /// The first code of a known card's class and its home, unless its very number is remembered.
    #[inline(always)]
    fn class_of(&self, nature: Nature) -> Option<(u8, u32)> {
        let (code, home) = match nature {
            Nature::Blurred { faces, home } => (faces.first(), home),
            Nature::Seen { face, home } if !(self.numbers && face.is_numbered()) => {
                (face.code().min(Face::PLAYING), home)
            }
            _ => return None,
        };
        Some((self.firsts[code as usize], home))
    }

    fn tell_apart(&mut self, set: FaceSet) {
        for (class, face) in self.classes.iter_mut().zip(FaceSet::playing_faces()) {
            *class = if set.contains(face) { class.and(set) } else { class.without(set) };
        }
    }

    fn keeps(&self, pile: u32) -> bool {
        self.piles.as_ref().is_none_or(|piles| piles.contains(pile as usize))
    }

    /// For a pile that is kept, the key under which its leading known cards are forgotten, and how many stay.
    fn looks_back(&self, pile: u32) -> Option<(u32, usize)> {
        (pile + 1..).zip(LOOKS_BACK).find(|&(key, _)| !self.keeps(key))
    }

    /// What is remembered of a known card.
    #[inline(always)]
    fn blur(&self, nature: Nature) -> Nature {
        match (self.class_of(nature), nature) {
            (Some((class, home)), _) => self.of_class(class, self.home(home)),
            (None, Nature::Seen { face, home }) => Nature::Seen { face, home: self.home(home) },
            (None, unknown) => unknown,
        }
    }

    #[inline]
    fn home(&self, home: u32) -> u32 {
        if self.homes { home } else { NO_HOME }
    }

    #[inline]
    fn of_class(&self, code: u8, home: u32) -> Nature {
        let faces = self.classes[usize::from(code)];
        if faces.is_single() && faces != FaceSet::NUMBERED {
            Nature::Seen { face: Face::from_code(code.into()), home }
        } else {
            Nature::Blurred { faces, home }
        }
    }
}

/// A script that works down a shuffled pile by index seldom looks far back. Of the cards above the first
/// unseen one, so many are remembered: at first none, then more each time that proves too few, and at last all.
const LOOKS_BACK: [usize; 3] = [0, 1, 4];

/// The key under which a whole pile is forgotten. The keys after it are those of the steps of [`LOOKS_BACK`].
///
/// Each named pile is remembered or forgotten by itself, the numbered ones together, and own piles by their name.
fn pile_key(table: &Table, pile: PileId) -> u32 {
    let group = match pile {
        PileId::Named(index) => index,
        PileId::Numbered(_) => table.named.len() as u32,
        PileId::Own(index) => table.named.len() as u32 + 1 + table.own[index as usize].0,
    };
    group * (1 + LOOKS_BACK.len() as u32)
}
