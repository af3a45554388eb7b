//! The prover's reductions by name, so that each can be switched off, counted and tested alone.

bitflags::bitflags! {
    /// A set of reductions. `docs/proofs.md` says why each is sound.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Reductions: u32 {
        /// A shuffle leaves draws from an urn.
        const URNS = 1 << 0;
        /// A riffle leaves places in an unknown interleaving.
        const RIFFLES = 1 << 1;
        /// Work that is blind to order runs over a pool's members, not its draws.
        const WHOLE_POOLS = 1 << 2;
        /// A pure function of one card is worked out once for each face.
        const FORMULAS = 1 << 3;
        /// A pile's order is forgotten.
        const BAGS = 1 << 4;
        /// Reading a feature of an unknown card asks nothing.
        const LAZY_VALUES = 1 << 6;
        /// A fork is on how many cards give an answer, not on which.
        const COUNT_FORKS = 1 << 7;
        /// A comparison that a sum's bounds settle needs no fork.
        const BOUNDS = 1 << 8;
        /// Performances merge at the heads of loops, and not only at forks.
        const LOOP_MERGING = 1 << 9;
        /// A bag is read in any order, which over-approximates.
        const ANY_ORDER = 1 << 10;
        /// A loop that looks at no card is searched with its pile as a bag.
        const LOOP_INVARIANTS = 1 << 11;
        /// A `reach` is sought from both ends.
        const BOTH_ENDS = 1 << 12;
        /// A riffle is one step on the few cards that are told apart.
        const RIFFLE_STEPS = 1 << 13;
        /// A pass through the pack is counted on a decision diagram.
        const DIAGRAMS = 1 << 14;
        /// A heap's size may be a lazy sum, which over-approximates.
        const LAZY_SIZES = 1 << 15;
        /// Of cards with one face, the first in a shuffled pile is assumed to be its top card when
        /// it is lifted out. This keeps the possible outcomes, but not their probabilities.
        const FIRST_TWINS = 1 << 16;
        /// Cards are drawn with replacement, which over-approximates.
        const REPLACEMENT = 1 << 5;
    }
}

impl Reductions {
    /// As `--stats` lists them: "whole-pools".
    pub(crate) fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"))
    }
}
