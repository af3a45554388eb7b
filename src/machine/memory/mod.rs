//! States as bytes, with everything left out that the rest of the script can't tell.
//!
//! What a script can tell is learned, not guessed. A proof begins by remembering nothing about any card. A card
//! that is asked for something it has forgotten stops the machine with a [`Need`], and the proof begins again,
//! remembering that too. So a proof that gets to its end has never relied on anything forgotten.

mod bytes;
mod decode;
mod encode;
mod jumble;
mod lens;
mod tidy;

use indexmap::IndexMap;
use itertools::Itertools;

pub(crate) use bytes::{Reader, Writer};
pub(crate) use decode::position_in;
pub(crate) use encode::Encoder;
use lens::{Lens, pile_key};

use super::pack::FaceSet;
use crate::compile::{Pc, Program};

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
    /// The order of a pile, from where it was forgotten on. A routine may need it only after it has sorted the cards.
    Order(Lapse),
    EveryOrder,
    Everything,
}

impl Need {
    /// The first instruction of the routine's body at which it must be heeded.
    fn start(&self) -> Pc {
        if let Self::Order(lapse) = self { lapse.at } else { 0 }
    }
}

/// The forgetting of a pile, or of its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lapse {
    /// Its [`pile_key`].
    pile: u32,
    /// Where the routine's body stood. The cards needn't be remembered beyond there, however much later they
    /// are asked about, since by then they may be held by something else.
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

/// After so many fresh starts, every face and order is remembered and no need expires.
/// After the second figure, everything is remembered.
const PATIENCE: [usize; 2] = [30, 80];

impl Memory {
    pub(crate) fn blank() -> Self {
        Self { needs: IndexMap::new(), lenses: vec![(Pc::MAX, Lens::of([]))], lessons: 0, puts_back: false }
    }

    pub(crate) fn total() -> Self {
        Self { lenses: vec![(Pc::MAX, Lens::of([&Need::Everything]))], ..Self::blank() }
    }

    /// Begins with every pile remembered but for its order. A check of so few cards as a test has seldom gets there.
    #[cfg(test)]
    pub(crate) fn without_orders(program: &Program) -> Self {
        let keys = (program.named_piles.len() + 1 + program.own_piles.len()) as u32 * lens::KEYS_OF_A_PILE;
        let needs: IndexMap<_, _> = (0..keys).map(|pile| (Need::Pile(Lapse { pile, at: 0 }), Pc::MAX)).collect();
        Self { lenses: vec![(Pc::MAX, Lens::of(needs.keys()))], needs, ..Self::blank() }
    }

    pub(crate) fn is_total(&self) -> bool {
        self.needs.contains_key(&Need::Everything)
    }

    pub(crate) fn forgets_an_order(&self) -> bool {
        self.lenses.iter().any(|(_, lens)| !lens.unordered.is_empty())
    }

    /// Takes in needs, each with where the routine's body stood when it arose.
    pub(crate) fn learn(&mut self, program: &Program, needs: impl IntoIterator<Item = (Need, Pc)>) {
        self.lessons += 1;
        let mut is_news = false;
        for (need, pc) in needs {
            let (need, horizon) = match need {
                Need::Pile(lapse) => (Need::Pile(Lapse { at: 0, ..lapse }), program.horizon(lapse.at)),
                Need::EveryOrder => (need, Pc::MAX),
                other => (other, program.horizon(pc)),
            };
            let horizon = if self.lessons > PATIENCE[0] { Pc::MAX } else { horizon };
            if self.needs.get(&need).is_none_or(|&known| known < horizon) {
                self.needs.insert(need, horizon);
                is_news = true;
            }
        }
        if self.lessons > PATIENCE[0] {
            self.needs.insert(Need::Apart(FaceSet::playing_faces().map(|face| FaceSet::of([face])).collect()), Pc::MAX);
            self.needs.insert(Need::EveryOrder, Pc::MAX);
        }
        if self.lessons > PATIENCE[1] || !is_news {
            self.needs.insert(Need::Everything, Pc::MAX);
        }
        let before_a_start = self.needs.keys().filter_map(|need| need.start().checked_sub(1));
        let horizons = self.needs.values().copied().chain(before_a_start).chain([Pc::MAX]).sorted().dedup();
        let lens_until = |horizon| {
            let arising = self.needs.iter().filter(|&(need, &until)| (need.start()..=until).contains(&horizon));
            Lens::of(arising.map(|(need, _)| need))
        };
        self.lenses = horizons.map(|horizon| (horizon, lens_until(horizon))).collect();
    }

    #[inline]
    fn lens_at(&self, outermost: Pc) -> &Lens {
        &self.lenses[self.lenses.partition_point(|&(horizon, _)| horizon < outermost)].1
    }
}
