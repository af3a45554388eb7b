//! Every switch and heuristic number of the prover.
//!
//! None of them may change an answer, only whether and how soon there is one. The property test
//! varies them all, as CaDiCaL's fuzzer does its options.

use super::fuel::Steps;

bitflags::bitflags! {
    /// A set of engines and reductions. `docs/proofs.md` says why each is sound.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Mechanisms: u64 {
        /// The search through every state.
        const EXACT = 1 << 0;
        /// Random performances.
        const SAMPLING = 1 << 1;
        /// A `reach` is sought from the start and from its goal at once.
        const BOTH_ENDS = 1 << 2;
        /// A search in which some cards are read in any order, which over-approximates.
        const ANY_ORDER = 1 << 3;
        /// A search in which a heap's size may be a lazy sum, which over-approximates.
        const LAZY_SIZES = 1 << 4;
        /// A pass through the pack is counted on a decision diagram.
        const DIAGRAM = 1 << 5;
        /// A search in which a count that has grown large is a reward on the edges.
        const TALLIES = 1 << 6;

        /// Claims are checked apart from one another.
        const CLAIM_SLICES = 1 << 7;
        /// Tricks that each lay their own deck are checked apart.
        const DECK_SLICES = 1 << 8;
        /// A state leaves out the faces and piles that the script has not been seen to read.
        const FORGETTING = 1 << 9;
        /// A state leaves out the order of a pile that is only counted.
        const BAGS = 1 << 10;
        /// Performances merge at the heads of loops, and not only at forks.
        const LOOP_MERGING = 1 << 11;
        /// `any-order` makes bags of the cards that a loop has looked at.
        const PASSED_CARDS = 1 << 12;
        /// `any-order` makes the bags that a loop's rounds preserve.
        const LOOP_INVARIANTS = 1 << 13;

        /// A shuffle leaves draws from an urn.
        const URNS = 1 << 14;
        /// A riffle leaves places in an unknown interleaving.
        const RIFFLES = 1 << 15;
        /// A riffle is lumped: one fork on the few cards that are told apart.
        const RIFFLE_STEPS = 1 << 16;
        /// A card that is lifted out of a run of like draws leaves the same run wherever it lay.
        const LIKE_DRAWS = 1 << 17;
        /// Of cards with one face, the first in a shuffled pile is taken to be its top card when it
        /// is lifted out. This keeps the possible outcomes, but not their probabilities.
        const FIRST_TWINS = 1 << 18;
        /// Reading a feature of an unknown card asks nothing.
        const LAZY_VALUES = 1 << 19;
        /// A pure function of one card is worked out once for each face.
        const FORMULAS = 1 << 20;
        /// Work that is blind to order runs over a pool's members, not its draws.
        const WHOLE_POOLS = 1 << 21;
        /// A fork is on how many cards give an answer, not on which.
        const COUNT_FORKS = 1 << 22;
        /// A comparison that a sum's bounds settle needs no fork.
        const BOUNDS = 1 << 23;
        /// A pure expression of one unknown card is tabulated, by case analysis.
        const TABLES = 1 << 24;
        /// So is a summand that depends on two or three.
        const JOINT_TABLES = 1 << 25;
        /// Selecting by a face splits a shuffle into two that are riffled together.
        const SELECTIONS = 1 << 26;
        /// A block of a riffle is found by how many cards of each run lie above its ends.
        const RIFFLE_BLOCKS = 1 << 27;
        /// A state may keep only the few cards at the ends of a pile.
        const PILE_ENDS = 1 << 28;
        /// A `pickup any order` is one way that leaves a bag, until the order is asked for.
        const PICKUP_BAGS = 1 << 29;
        /// `lazy-sizes` does a loop that deals one card a round as one deal.
        const COUNTED_DEALS = 1 << 30;

        /// `find stack` takes each visit of an `assert` as a constraint, in any order.
        const CONSTRAINTS = 1 << 31;
        /// A SAT solver learns from what those constraints have shown.
        const CLAUSES = 1 << 32;

        /// Samples share their set-up, and `--sample` performs an optimised program.
        const OPTIMISING = 1 << 33;

        /// A game is solved on beliefs, in independent parts.
        const BELIEFS = 1 << 34;
        /// A game's nodes that have the same outcome are one.
        const HASH_CONSING = 1 << 35;
        /// A game's value is bounded by how few cases the clues tell apart.
        const PIGEONHOLE = 1 << 36;
        /// Branch and bound begins with a strategy from local search.
        const LOCAL_SEARCH = 1 << 37;
    }
}

impl Mechanisms {
    /// In the order of their first turns.
    pub(crate) const ENGINES: [Self; 7] = [
        Self::SAMPLING,
        Self::EXACT,
        Self::BOTH_ENDS,
        Self::ANY_ORDER,
        Self::LAZY_SIZES,
        Self::DIAGRAM,
        Self::TALLIES,
    ];

    pub(crate) const REDUCTIONS: Self = Self::from_bits_truncate(u64::MAX << Self::ENGINES.len());

    #[cfg(test)]
    pub(crate) const OF_GAMES: Self = Self::from_bits_truncate(!(Self::BELIEFS.bits() - 1));

    /// As `--stats` and `--without` write them: "whole-pools".
    pub(crate) fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::from_name(&name.to_uppercase().replace('-', "_"))
    }
}

/// How much of the work an engine gets beside the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    /// Its weight until it has had `promising` steps. The weight then falls in proportion to its
    /// work, as far as `least`.
    pub(crate) weight: u64,
    pub(crate) promising: Steps,
    pub(crate) least: u64,
    /// It gives up after so much, which leaves the memory to the others.
    pub(crate) limit: Steps,
}

const fn share(weight: u64, promising: Steps, least: u64, limit: Steps) -> Share {
    Share { weight, promising, least, limit }
}

const MILLION: u64 = 1_000_000;

/// Each line gives a number's usual value, and after `or` one that makes a script of a few cards
/// take the paths of a large one.
macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $usual:expr $(, or $small:expr)?;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            pub(crate) mechanisms: Mechanisms,
            $($(#[$doc])* pub(crate) $name: $type,)*
        }

        impl Tuning {
            pub(crate) const USUAL: Self =
                Self { mechanisms: Mechanisms::all(), $($name: $usual,)* };

            /// With the small value of each number that `is_varied` picks by its name.
            #[cfg(test)]
            pub(crate) fn varied(mut is_varied: impl FnMut(&'static str) -> bool) -> Self {
                let mut tuning = Self::USUAL;
                $($(if is_varied(stringify!($name)) { tuning.$name = $small })?)*
                tuning
            }
        }
    };
}

numbers! {
    // Sharing the work.

    /// A search that has grown large is less likely to finish than an engine that suits.
    exact: Share = share(256, 3 * MILLION, 48, Steps::MAX);
    /// Most false claims fail within a few thousand performances, or else very seldom.
    sampling: Share = share(24, 8 * MILLION, 3, Steps::MAX);
    both_ends: Share = share(2048, Steps::MAX, 2048, 600 * MILLION);
    /// Bags leave few states if they help at all.
    any_order: Share = share(256, 8 * MILLION, 4, 200 * MILLION);
    lazy_sizes: Share = share(512, Steps::MAX, 2, 400 * MILLION);
    /// It has limits of its own, since a count that is under way should not be dropped.
    diagram: Share = share(512, MILLION, 256, Steps::MAX);
    /// It does better than the exact search only if a count grows, and then far better.
    tallies: Share = share(256, 8 * MILLION, 48, Steps::MAX);
    /// An engine's shortest turn. The exact search decides most routines in its first.
    shortest_turn: Steps = 131_072, or 64;
    longest_turn: Steps = 32 * MILLION;
    /// Sampling's first turn. With a mix, whose fork may be too much to search, it opens the check.
    opening_sample: Steps = 4096, or 1;
    /// A script with more claims has several in each slice.
    most_slices: usize = 32, or 2;
    /// What it takes to copy one instruction into a slice.
    steps_to_slice: Steps = 4, or 0;

    // Work whose result is welcome, but not needed for a verdict.

    /// For a failure beyond the witnesses of a search.
    beyond_witnesses: Steps = 4 * MILLION;
    /// For a real performance that gets to a claim which an over-approximation has proved.
    confirming: Steps = 32 * MILLION;
    /// For the other claims of a refuted routine, or for the patter of a proved one. Each also
    /// gets a quarter of what the verdict took.
    afterwards: Steps = 4 * MILLION;
    /// For an earlier failure than one that is known. Work on unknown cards is the slower.
    shortening: Steps = 1300 * MILLION;
    shortening_with_mixes: Steps = 64 * MILLION;
    /// Until then the exact search ignores a failure that another engine has found. Its own
    /// counterexample is easier to follow, since it disturbs the pack no more than it must.
    unaided: Steps = 4 * MILLION, or 0;
    /// For what the other engines may still do once the exact search has given up.
    without_exact: Steps = 128 * MILLION;
    /// For real cards that fit a path, which are sought even when the budget is spent.
    overdraft: Steps = 10 * MILLION;
    /// How many states off a path are tried in the search for those cards.
    most_detours: usize = 200_000;
    /// How many observations may be read in trying every set of a crib's clues.
    crib_observations: usize = 2_000_000, or 0;
    /// For a performance that passes an `odds` twice.
    pooling: Steps = 500_000;
    /// How many different values a sample on the side may record.
    sampled_values: usize = 50_000;

    // The search.

    /// Of one state, for one thread at a time.
    ways_in_a_task: u64 = 256, or 2;
    /// Among more ways than `hopeless_ways`, only so many are searched for a failure.
    ways_before_giving_up: u64 = 10 * MILLION;
    hopeless_ways: u64 = 1 << 40;
    /// A *long run* is so many rounds of `for` or `repeat N` with no fork, in a loop that has
    /// `rounds_of_a_long_loop` still to go.
    rounds_of_a_long_run: usize = 32, or 1;
    rounds_of_a_long_loop: usize = 16, or 1;
    /// Merging in loops is tried once one way in so many has a long run, and so many ways wait.
    ways_to_a_long_run: u64 = 8, or 1000;
    ways_before_merging: u64 = 512, or 1;
    /// It is dropped if so many states have been stored for it, and few were met again.
    states_before_dropping: u64 = 400_000, or 20;
    /// After so many restarts every face and order is remembered, and later everything.
    restarts_before_all_faces: usize = 30, or 3;
    restarts_before_everything: usize = 80;
    /// A loop that has asked for so many faces, one at a time, will likely ask for them all.
    most_faces_singled_out: usize = 5, or 1;
    /// Of a counter, and of its modulus.
    highest_cap: i64 = 1 << 16;

    // Unknown cards.

    /// How many mixes may lie within one another before the inner ones are looked at.
    deepest_mix: u32 = 32, or 1;
    /// The same in a `while` or `repeat any`, whose states must not go on growing.
    deepest_mix_in_a_loop: u32 = 2, or 1;
    /// So few cards have fewer orders than a loop can make riffles within riffles of them.
    few_cards: usize = 8, or 0;
    /// Of a fork on every value of a hand. Six cards have 18,395 sets of values.
    ways_of_a_census: usize = 32_768, or 2;
    /// The same for a sum. Two cards have 91 pairs of values, which are better taken at once.
    ways_of_a_sum: usize = 128, or 0;
    /// A larger riffle is never lumped, since a round costs the cube of its size.
    cards_lumped: usize = 256;
    /// Every order of so few cards is listed for lumping. Among more, it follows only one card.
    cards_listed_to_lump: usize = 10, or 2;
    /// The ways that all the states of one round of lumping may have, or else the riffles nest.
    lumped_ways_uncut: u64 = 1 << 20, or 64;
    /// Where the cut is known there are no cuts to multiply, so nesting stays cheaper for longer.
    lumped_ways_cut: u64 = 1 << 18, or 64;
    /// The values that a function is tabulated for, and the entries of a list that it may read.
    largest_domain: usize = 256, or 3;
    /// Of a function of two or three cards. Three suits have 64, and two values 169.
    most_joint_cases: usize = 64, or 4;
    /// Every order of so few piles is listed for a `pickup any order`.
    piles_listed: usize = 5, or 1;

    // Loops that only move cards about.

    /// For reading their permutations.
    survey: Steps = 2 * MILLION;
    /// The ways of one fork that the survey takes.
    surveyed_ways: u64 = 256;
    /// Finding an invariant takes time that is cubic in the number of cards.
    surveyed_cards: usize = 512;

    // The diagram.

    /// For making it.
    unfolding: Steps = 640 * MILLION;
    /// The nodes of one layer. This is enough for every subset of 13 values.
    widest_layer: usize = 20_000;
    /// In all urns and choices together. This also ends a loop that goes on choosing.
    most_classes: usize = 400;
    /// The weights that a count may keep for one layer.
    most_weights: usize = 6_000_000;
    /// For one attempt to count, or to find a failure. It doubles from the first to the last.
    first_attempt: Steps = 16_384, or 64;
    last_attempt: Steps = 64 * MILLION;

    // Stacks.

    /// The dead ends of the first search for a stack. Each restart allows half as many again.
    first_dead_ends: u64 = 200, or 1;
    /// The ways of the spectator's choices that become constraints. The others are left to a check.
    constrained_ways: u64 = 100_000, or 3;
    /// For the claims that conflict, beyond ten times what the verdict took.
    conflict: Steps = 256 * MILLION;

    // Games.

    /// For the search of a game, before anything else is tried.
    first_game_search: Steps = 2 * MILLION, or 64;
    /// So few rules are tried one by one if their game is large.
    few_rules: usize = 16;
    /// For a step of solving that may be abandoned, beyond a few passes over the game.
    game_attempt: Steps = MILLION;
    /// The edges that local search may pass.
    local_search: usize = 10_000_000;
    /// For one try at a rule that is easier to learn. All tries get three times as much.
    simplifying: Steps = 500_000;
    /// For branch and bound, once it has a good strategy. It is 0 when the time is up.
    branching: Steps = Steps::MAX;
    /// For telling why there is no rule, or what the entries of a rule stand for.
    explaining: Steps = 16 * MILLION;
    /// The ways in which the unknown cards at one `deduce` may become part of a game.
    most_observations: usize = 256, or 2;
}

impl Tuning {
    pub(crate) fn without(self, mechanisms: Mechanisms) -> Self {
        Self { mechanisms: self.mechanisms - mechanisms, ..self }
    }

    pub(crate) fn allows(&self, mechanisms: Mechanisms) -> bool {
        self.mechanisms.contains(mechanisms)
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::USUAL
    }
}
