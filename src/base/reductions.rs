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
