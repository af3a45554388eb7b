//! What is remembered at one stage of a routine.

use fixedbitset::FixedBitSet;

use super::Need;
use crate::cards::Face;
use crate::machine::pack::{FaceSet, NO_HOME, Nature};
use crate::table::{PileId, Table};

#[derive(Clone, Debug)]
pub(super) struct Lens {
    /// For each playing face by its code, and then for the numbered ones, the faces that aren't told from it.
    classes: [FaceSet; Face::PLAYING as usize + 1],
    /// The first code in each of those classes.
    firsts: [u8; Face::PLAYING as usize + 1],
    numbers: bool,
    pub(super) homes: bool,
    /// `None` for all.
    piles: Option<FixedBitSet>,
    /// The keys of the piles of which every card is remembered, but not the order.
    pub(super) unordered: Vec<u32>,
}

impl Lens {
    pub(super) fn of<'a>(needs: impl IntoIterator<Item = &'a Need>) -> Self {
        let mut lens = Self {
            classes: [FaceSet::PLAYING; _],
            firsts: [0; _],
            numbers: false,
            homes: false,
            piles: Some(FixedBitSet::new()),
            unordered: Vec::new(),
        };
        lens.classes[Face::PLAYING as usize] = FaceSet::NUMBERED;
        let (mut ordered, mut all_ordered) = (Vec::new(), false);
        for need in needs {
            match need {
                Need::Apart(sets) => sets.iter().for_each(|&set| lens.tell_apart(set)),
                Need::Numbers => lens.numbers = true,
                Need::Homes => lens.homes = true,
                Need::Pile(lapse) => lens.piles.iter_mut().for_each(|piles| piles.grow_and_insert(lapse.pile as usize)),
                Need::Order(lapse) => ordered.push(lapse.pile),
                Need::EveryOrder => all_ordered = true,
                Need::Everything => {
                    FaceSet::playing_faces().for_each(|face| lens.tell_apart(FaceSet::of([face])));
                    (lens.numbers, lens.homes, lens.piles) = (true, true, None);
                }
            }
        }
        lens.firsts = lens.classes.map(|class| class.first() as u8);
        let kept = lens.piles.iter().flat_map(FixedBitSet::ones).map(|key| key as u32);
        let whole = kept.filter(|&key| key % KEYS_OF_A_PILE == 0 && lens.looks_back(key).is_none());
        lens.unordered = whole.filter(|key| !all_ordered && !ordered.contains(key)).collect();
        lens
    }

    /// The first code of a known card's class and its home, unless its very number is remembered.
    #[inline(always)]
    pub(super) fn class_of(&self, nature: Nature) -> Option<(u8, u32)> {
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

    pub(super) fn keeps(&self, pile: u32) -> bool {
        self.piles.as_ref().is_none_or(|piles| piles.contains(pile as usize))
    }

    /// For a pile that is kept, the key under which its leading known cards are forgotten, and how many stay.
    pub(super) fn looks_back(&self, pile: u32) -> Option<(u32, usize)> {
        (pile + 1..).zip(LOOKS_BACK).find(|&(key, _)| !self.keeps(key))
    }

    /// What is remembered of a known card.
    #[inline(always)]
    pub(super) fn blur(&self, nature: Nature) -> Nature {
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
    pub(super) fn of_class(&self, code: u8, home: u32) -> Nature {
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
pub(super) const KEYS_OF_A_PILE: u32 = 1 + LOOKS_BACK.len() as u32;

/// The key under which a whole pile is forgotten. The keys after it are those of the steps of [`LOOKS_BACK`].
///
/// Each named pile is remembered or forgotten by itself, the numbered ones together, and own piles by their name.
pub(super) fn pile_key(table: &Table, pile: PileId) -> u32 {
    let group = match pile {
        PileId::Named(index) => index,
        PileId::Numbered(_) => table.named.len() as u32,
        PileId::Own(index) => table.named.len() as u32 + 1 + table.own[index as usize].0,
    };
    group * KEYS_OF_A_PILE
}
