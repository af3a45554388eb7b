//! Seeing through a pool when all its draws are at hand and their order can't matter.
//!
//! The values of a shuffled pack add up to 364 without a fork: the 52 draws of the urn are, in
//! some order, its 52 members.

use std::ops::ControlFlow::{Break, Continue};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::inquirer::Inquirer;
use super::pack::{Member, Pack, Pool};
use super::question::Lookup;
use super::reveal::Reveal;
use super::sum::Term;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{CardId, Slot};

/// Terms with one attribute and one side, on different draws of one pool.
pub(super) struct LikeTerms {
    /// `None` for a single term whose card is in no pool.
    pub(super) pool: Option<Pool>,
    pub(super) terms: Vec<Term>,
}

/// The terms must have been [`Inquirer::followed`]. Groups come in the order in which they appear.
pub(super) fn like_terms(pack: &Pack, terms: &[Term]) -> Vec<LikeTerms> {
    let pool_of = |term: &Term| pack.knowledge(term.card()).pool();
    // Mostly they are one attribute of a hand, whose cards are numbered in order.
    let are_like = |a: &Term, b: &Term| {
        a.card() < b.card()
            && (pool_of(a), a.slot.side(), a.attribute) == (pool_of(b), b.slot.side(), b.attribute)
    };
    if let Some(pool @ Some(_)) = terms.first().map(pool_of)
        && terms.is_sorted_by(are_like)
    {
        return vec![LikeTerms { pool, terms: terms.to_vec() }];
    }
    let mut groups = IndexMap::<_, Vec<Term>, FxBuildHasher>::default();
    let mut repeats = FxHashMap::<_, usize>::with_capacity_and_hasher(terms.len(), FxBuildHasher);
    for (index, &term) in terms.iter().enumerate() {
        let pool = pool_of(&term);
        let (side, attribute) = (term.slot.side(), term.attribute);
        // A term's second copy goes into a second group, so that no group has a card twice.
        let copy = repeats.entry((term.card(), side, attribute)).and_modify(|it| *it += 1);
        let copy = if pool.is_some() { *copy.or_default() } else { index };
        groups.entry((pool, side, attribute, copy)).or_default().push(term);
    }
    groups.into_iter().map(|((pool, ..), terms)| LikeTerms { pool, terms }).collect()
}

impl Inquirer<'_> {
    /// The same multiset of values, with like terms on all the draws of a pool moved to its
    /// members. The pool of the `spared` card stays as it is.
    pub(crate) fn through_pools(
        &self,
        pack: &Pack,
        terms: &[Term],
        spared: Option<CardId>,
    ) -> Lookup<Vec<Term>> {
        let mut terms = terms.iter().map(|&term| self.followed(pack, term)).collect_vec();
        let spared = spared.and_then(|card| pack.knowledge(card).pool());
        let is_whole = |group: &LikeTerms| {
            group
                .pool
                .filter(|&pool| pack.size_of(pool) == group.terms.len() && Some(pool) != spared)
        };
        let may_be_whole = |terms: &[Term]| {
            let pools = terms.iter().filter_map(|term| pack.knowledge(term.card()).pool());
            terms.len() > 1 && pools.dedup().any(|pool| pack.size_of(pool) <= terms.len())
        };
        while may_be_whole(&terms) {
            let groups = like_terms(pack, &terms);
            if !(groups.iter().any(|it| is_whole(it).is_some())
                && self.uses(Mechanisms::WHOLE_POOLS))
            {
                break;
            }
            terms.clear();
            for group in groups {
                let (Some(pool), Term { slot, attribute }) = (is_whole(&group), group.terms[0])
                else {
                    terms.extend(group.terms);
                    continue;
                };
                for (member, own_side, _) in pack.members_of(pool) {
                    let Member::Card(card) = member else {
                        return Break(Reveal::Name(pool).into());
                    };
                    terms.push(Term {
                        slot: Slot::new(card, slot.side().given(own_side)),
                        attribute,
                    });
                }
            }
        }
        Continue(terms)
    }
}
