//! What is remembered at one stage of a routine.

use fixedbitset::FixedBitSet;

use crate::cards::Face;
use crate::cards::table::{PileId, Table};
use crate::symbolic::{FaceSet, Knowledge, Loss, NO_HOME, Refinement};

#[derive(Clone, Debug)]
pub(super) struct Projection {
    /// For each playing face by its code, and then for the numbered ones, the faces that aren't
    /// told from it.
    classes: [FaceSet; Face::PLAYING as usize + 1],
    /// The first code in each of those classes.
    firsts: [u8; Face::PLAYING as usize + 1],
    numbers: bool,
    pub(super) homes: bool,
    /// `None` for all.
    piles: Option<FixedBitSet>,
    /// The keys of the piles of which every card is remembered, but not the order. The key after
    /// a pile's own stands for the order of only the cards that a pass has left behind.
    pub(super) unordered: Vec<u32>,
}

impl Projection {
    pub(super) fn of<'a>(refinements: impl IntoIterator<Item = &'a Refinement>) -> Self {
        let mut projection = Self {
            classes: [FaceSet::PLAYING; _],
            firsts: [0; _],
            numbers: false,
            homes: false,
            piles: Some(FixedBitSet::new()),
            unordered: Vec::new(),
        };
        projection.classes[Face::PLAYING as usize] = FaceSet::NUMBERED;
        let (mut ordered, mut all_ordered) = (Vec::new(), false);
        for refinement in refinements {
            match refinement {
                Refinement::Apart(sets) => sets.iter().for_each(|&set| projection.tell_apart(set)),
                Refinement::Numbers => projection.numbers = true,
                Refinement::Homes => projection.homes = true,
                Refinement::Pile(loss) => projection
                    .piles
                    .iter_mut()
                    .for_each(|piles| piles.grow_and_insert(loss.pile as usize)),
                Refinement::Order(loss) => ordered.push(loss.pile),
                Refinement::Counter(_) => {}
                Refinement::EveryOrder => all_ordered = true,
                Refinement::EveryPile => projection.piles = None,
                Refinement::Everything => {
                    FaceSet::playing_faces()
                        .for_each(|face| projection.tell_apart(FaceSet::of([face])));
                    (projection.numbers, projection.homes, projection.piles) = (true, true, None);
                }
            }
        }
        projection.firsts = projection.classes.map(|class| class.first() as u8);
        let kept = projection.piles.iter().flat_map(FixedBitSet::ones).map(|key| key as u32);
        let whole =
            kept.filter(|&key| key % Loss::KEYS == 0 && projection.looks_back(key).is_none());
        let bag = |key| [key, key + 1].into_iter().find(|it| !all_ordered && !ordered.contains(it));
        projection.unordered = whole.filter_map(bag).collect();
        projection
    }

    /// A known card's class, by its first code, and its home. `None` if its number or word is kept.
    #[inline(always)]
    pub(super) fn class_of(&self, knowledge: Knowledge) -> Option<(u8, u32)> {
        let (code, home) = match knowledge {
            Knowledge::Class { faces, home } => (faces.first(), home),
            Knowledge::Seen { face, home } if !self.numbers || face.is_playing() => {
                (face.code().min(Face::PLAYING), home)
            }
            _ => return None,
        };
        Some((self.firsts[code as usize], home))
    }

    fn tell_apart(&mut self, set: FaceSet) {
        for (class, face) in self.classes.iter_mut().zip(FaceSet::playing_faces()) {
            *class = if set.has(face) { *class & set } else { *class - set };
        }
    }

    pub(super) fn keeps(&self, pile: u32) -> bool {
        self.piles.as_ref().is_none_or(|piles| piles.contains(pile as usize))
    }

    /// How many cards are kept at the top of a pile, and how many others at the bottom.
    #[inline]
    pub(super) fn ends(&self, pile: u32, size: usize) -> (usize, usize) {
        if size == 0 || self.keeps(pile) {
            return (size, 0);
        }
        let [top, bottom] = [Loss::TOP, Loss::BOTTOM].map(|end| {
            let kept = (pile + end..).zip(Loss::DEPTHS).filter(|&(key, _)| self.keeps(key));
            kept.last().map_or(0, |(_, depth)| depth.min(size))
        });
        (top, bottom.min(size - top))
    }

    /// The key under which a pile's leading known cards are forgotten, and how many of them stay.
    pub(super) fn looks_back(&self, pile: u32) -> Option<(u32, usize)> {
        (pile + 1..).zip(LOOKS_BACK).find(|&(key, _)| !self.keeps(key))
    }

    /// What is remembered of a known card.
    #[inline(always)]
    pub(super) fn project(&self, knowledge: Knowledge) -> Knowledge {
        match (self.class_of(knowledge), knowledge) {
            (Some((class, home)), _) => self.of_class(class, self.home(home)),
            (None, Knowledge::Seen { face, home }) => {
                Knowledge::Seen { face, home: self.home(home) }
            }
            (None, unknown) => unknown,
        }
    }

    /// Whether it is a known card, of which no more is known than is remembered.
    #[inline(always)]
    pub(super) fn leaves_as_it_is(&self, knowledge: &Knowledge) -> bool {
        matches!(knowledge, Knowledge::Seen { .. } | Knowledge::Class { .. })
            && self.project(*knowledge) == *knowledge
    }

    #[inline]
    fn home(&self, home: u32) -> u32 {
        if self.homes { home } else { NO_HOME }
    }

    #[inline]
    pub(super) fn of_class(&self, code: u8, home: u32) -> Knowledge {
        let faces = self.classes[usize::from(code)];
        if faces.is_single() && faces != FaceSet::NUMBERED {
            Knowledge::Seen { face: Face::from_code(code.into()), home }
        } else {
            Knowledge::Class { faces, home }
        }
    }
}

/// A script that works down a shuffled pile by index seldom looks far back. Of the cards above the
/// first unseen one, so many are remembered: at first none, then more each time that proves too
/// few, and at last all.
const LOOKS_BACK: [usize; 3] = [0, 1, 4];

/// The entries at the start of a row are forgotten as the cards at the top of a pile are, under the
/// keys after this one. See [`List::is_a_row`](crate::machine::List::is_a_row).
pub(super) const KEY_OF_ROWS: u32 = 0;

/// The key under which a whole pile is forgotten.
///
/// Each named pile is remembered or forgotten by itself, the numbered ones together, and own piles
/// by their name.
pub(super) fn pile_key(table: &Table, pile: PileId) -> u32 {
    let group = match pile {
        PileId::Named(index) => index,
        PileId::Numbered(_) => table.named.len() as u32,
        PileId::Own(index) => table.named.len() as u32 + 1 + table.own[index as usize].0,
    };
    (1 + group) * Loss::KEYS
}

/// The key under which one card of a pile that is not kept is forgotten. It is that of the nearer
/// end, with a bias to the top, from which a pile that grows is mostly read.
pub(super) fn key_of_place(pile: u32, index: usize, size: usize) -> u32 {
    let (end, depth) = match size - 1 - index {
        height if 2 * height + 2 < index => (Loss::BOTTOM, height),
        _ => (Loss::TOP, index),
    };
    let step = Loss::DEPTHS.iter().position(|&kept| depth < kept);
    pile + step.map_or(0, |step| end + step as u32)
}

/// How many cards come before the first that has not been looked at, or 0 if there is none. As a
/// guess, only draws from the last card's urn and places of the last riffle count as unseen.
#[inline]
pub(super) fn leading_known(
    mut cards: impl DoubleEndedIterator<Item = Knowledge> + Clone,
    has_riffles: bool,
) -> usize {
    let (last, mut later) = (cards.clone().next_back(), cards.clone().rev());
    let last_draw = last.filter(|last| matches!(last, Knowledge::Drawn { .. }));
    let last_riffle = if has_riffles { later.find_map(Knowledge::riffle) } else { None };
    let is_unknown = |knowledge| match knowledge {
        Knowledge::Drawn { .. } => last_draw.is_none_or(|last| last == knowledge),
        other => last_riffle.is_some() && other.riffle() == last_riffle,
    };
    cards.position(is_unknown).unwrap_or(0)
}
