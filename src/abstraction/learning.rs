//! What a proof remembers at each stage of a routine, and how that grows with each refinement.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bagging::Bagging;
use super::projection::Projection;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::compile::{Pc, Program};
use crate::machine::{Machine, PickupEnds};
use crate::symbolic::{Counter, FaceSet, Loss, Refinement};

/// What a proof remembers, at each stage of the routine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Abstraction {
    /// Each with its *horizon*: the last instruction of the routine's body from which it can arise.
    refinements: IndexMap<Refinement, Pc>,
    /// By rising horizon, what is remembered up to it.
    projections: Vec<(Pc, Projection)>,
    restarts: usize,
    /// By horizon, how many restarts have been for the sake of a single face.
    faces_singled_out: FxHashMap<Pc, usize>,
    /// `None` if every order of a `pickup` is told apart.
    pub(crate) pickup_ends: Option<PickupEnds>,
    /// States are stored in long loops too.
    pub(crate) merges: bool,
    /// The registers whose numbers become tallies.
    pub(crate) counters: Vec<Counter>,
    /// If set, some orders are forgotten for good, which allows performances that can't happen.
    pub(super) bagging: Option<Bagging>,
}

impl Abstraction {
    /// Remembers only what the tuning doesn't let it forget, and what is `given`.
    pub(crate) fn initial(tuning: &Tuning, given: &[Refinement]) -> Self {
        let unless = |mechanism, refinement| (!tuning.allows(mechanism)).then_some(refinement);
        let kept = (given.iter().cloned())
            .chain(unless(Mechanisms::FORGETTING, Refinement::Everything))
            .chain(unless(Mechanisms::BAGS, Refinement::EveryOrder));
        let refinements = kept.map(|it| (it, Pc::MAX)).collect();
        let mut initial =
            Self { refinements, pickup_ends: PickupEnds::first(tuning), ..Self::default() };
        initial.project();
        initial
    }

    pub(crate) fn with_bags(tuning: &Tuning, bagging: Bagging) -> Self {
        Self { bagging: Some(bagging), ..Self::initial(tuning, &[]) }
    }

    pub(crate) fn total() -> Self {
        Self::initial(&Tuning::USUAL, &[Refinement::Everything])
    }

    pub(crate) fn is_total(&self) -> bool {
        self.refinements.contains_key(&Refinement::Everything)
    }

    /// A machine that stops where states are stored, and forks as they do.
    pub(crate) fn configured<'a>(&self, mut machine: Machine<'a>) -> Machine<'a> {
        (machine.merges, machine.pickup_ends) = (self.merges, self.pickup_ends);
        machine.counters.clone_from(&self.counters);
        machine
    }

    pub(crate) fn forgets_an_order(&self) -> bool {
        self.projections.iter().any(|(_, projection)| !projection.unordered.is_empty())
    }

    /// Takes in refinements, each with where the routine's body stood when it arose.
    pub(crate) fn learn(
        &mut self,
        program: &Program,
        tuning: &Tuning,
        refinements: impl IntoIterator<Item = (Refinement, Pc)>,
    ) {
        self.restarts += 1;
        let mut is_news = false;
        let keeps_whole_piles = self.bagging.as_ref().is_some_and(|it| it.passed_cards);
        let refinements = refinements.into_iter().flat_map(|(refinement, pc)| match refinement {
            // A bag of a pile's passed cards costs less than a few of them in order.
            Refinement::Pile(loss) if keeps_whole_piles => {
                let first = loss.pile - loss.pile % Loss::KEYS;
                let keys = first..first + Loss::KEYS;
                keys.map(|pile| (Refinement::Pile(Loss { pile, ..loss }), pc)).collect()
            }
            Refinement::Pile(loss) if !tuning.allows(Mechanisms::PILE_ENDS) => {
                vec![(Refinement::Pile(loss.whole()), pc)]
            }
            other => vec![(other, pc)],
        });
        let (mut asks_of_a_pickup, mut singling_out) = (false, FxHashSet::default());
        for (refinement, pc) in refinements {
            asks_of_a_pickup |= refinement == Refinement::Order(Loss::OF_A_PICKUP);
            let (refinement, horizon) = match refinement {
                Refinement::Pile(loss) => {
                    (Refinement::Pile(Loss { at: 0, ..loss }), program.horizon(loss.at))
                }
                Refinement::EveryOrder | Refinement::EveryPile => (refinement, Pc::MAX),
                other => (other, program.horizon(pc)),
            };
            let horizon =
                if self.restarts > tuning.restarts_before_all_faces { Pc::MAX } else { horizon };
            if let Refinement::Apart(sets) = &refinement
                && sets.len() <= 2
                && sets.iter().any(|set| set.is_single())
                && singling_out.insert(horizon)
            {
                let faces = self.faces_singled_out.entry(horizon).or_default();
                *faces += 1;
                if *faces > tuning.most_faces_singled_out {
                    is_news |= self.remember(every_face(), horizon);
                }
            }
            is_news |= self.remember(refinement, horizon);
        }
        if asks_of_a_pickup {
            self.pickup_ends = self.pickup_ends.and_then(PickupEnds::refined);
        }
        if self.restarts > tuning.restarts_before_all_faces {
            self.refinements.insert(every_face(), Pc::MAX);
            self.refinements.insert(Refinement::EveryOrder, Pc::MAX);
        }
        if self.restarts > tuning.restarts_before_everything || !(is_news || asks_of_a_pickup) {
            self.refinements.insert(Refinement::Everything, Pc::MAX);
        }
        self.project();
    }

    fn project(&mut self) {
        if self.is_total() || self.refinements.contains_key(&Refinement::EveryOrder) {
            self.pickup_ends = None;
        }
        let before_a_start =
            self.refinements.keys().filter_map(|refinement| start(refinement).checked_sub(1));
        let horizons = self
            .refinements
            .values()
            .copied()
            .chain(before_a_start)
            .chain([Pc::MAX])
            .sorted()
            .dedup();
        let projection_until = |horizon| {
            let arising = self
                .refinements
                .iter()
                .filter(|&(refinement, &until)| (start(refinement)..=until).contains(&horizon));
            Projection::of(arising.map(|(refinement, _)| refinement))
        };
        self.projections = horizons.map(|horizon| (horizon, projection_until(horizon))).collect();
    }

    /// Takes in what is wanted of a counter. `false` if no state should keep so much.
    pub(crate) fn learn_of(&mut self, wanted: Refinement, tuning: &Tuning) -> bool {
        let Refinement::Counter(wanted) = wanted else { return true };
        let mut own = self.counters.iter_mut().filter(|it| it.register == wanted.register);
        own.all(|own| {
            (own.cap, own.modulus) = (own.cap.max(wanted.cap), own.modulus.max(wanted.modulus));
            own.cap.max(own.modulus) <= tuning.highest_cap
        })
    }

    /// Gives whether that is news.
    fn remember(&mut self, refinement: Refinement, horizon: Pc) -> bool {
        let is_news = self.refinements.get(&refinement).is_none_or(|&known| known < horizon);
        if is_news {
            self.refinements.insert(refinement, horizon);
        }
        is_news
    }

    #[inline]
    pub(super) fn projection_at(&self, outermost: Pc) -> &Projection {
        &self.projections[self.projections.partition_point(|&(horizon, _)| horizon < outermost)].1
    }
}

fn every_face() -> Refinement {
    Refinement::Apart(FaceSet::playing_faces().map(|face| FaceSet::of([face])).collect())
}

/// The first instruction of the routine's body at which a refinement applies.
fn start(refinement: &Refinement) -> Pc {
    if let Refinement::Order(loss) = refinement { loss.at } else { 0 }
}
