//! A `reach` for one order of the pack, sought from the start and from that order at once.
//!
//! `permutations` reads the routine as a graph. Where several orders come to a choice, its ways are
//! run again on unknown cards, so that whatever happens without a look at them happens to every
//! order. A way to another choice must not look. A way to the end may: it must always end well, and
//! have found out the whole order wherever it meets the `reach`. Those orders are the goals.
//!
//! That covers every performance, so no failure lies beyond the witness.

use std::ops::ControlFlow::{Break, Continue};

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bidirectional::{Bidirectional, Configuration, Edges, Meeting, moved};
use super::engine::{Engine, Turn, TurnEnd};
use super::permutations::{ChoiceNode, Permutation, Sides, Survey, permutation, slots};
use crate::base::fuel::Fuel;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{CardId, Side, Slot};
use crate::compile::{ClaimId, ClaimKind};
use crate::machine::{Event, Machine, Mode, State};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::explore::readings;
use crate::prove::graphs::reachable;
use crate::prove::query::{Attempt, Goal, Query, Stop, require};
use crate::prove::witness::{Path, witness};
use crate::symbolic::{Knowledge, Member, Pack};

pub(super) struct BothEnds<'a> {
    query: Query<'a>,
    claim: ClaimId,
    survey: Survey<'a>,
    search: Option<Bidirectional>,
    /// Each with the first option that meets the `reach` from there.
    goals: FxHashMap<Configuration, u64>,
    stats: Stats,
}

impl<'a> BothEnds<'a> {
    pub(super) fn new(query: Query<'a>) -> Attempt<Self> {
        let claim = query.outline.claims.keys().copied().exactly_one().ok();
        let claim = claim.filter(|&claim| matches!(query.kind_of(claim), ClaimKind::Reach));
        let claim = claim.ok_or(Stop::GaveUp("it needs one `reach`, and no other claim"))?;
        require(!query.outline.mixes, "the cards are mixed")?;
        let (survey, goals) = (Survey::new(query, Sides::Kept, u64::MAX), FxHashMap::default());
        Ok(Self { query, claim, survey, search: None, goals, stats: Stats::default() })
    }

    fn begin(&mut self, fuel: &Fuel) -> Attempt<Bidirectional> {
        let nodes = self.survey.nodes.values().collect_vec();
        require(!nodes.is_empty() && self.survey.is_complete(), "its choices can't all be read")?;
        let is_in_a_while = |it: &&ChoiceNode| {
            it.state.call_stack().any(|pc| self.query.program().is_in_a_while(pc))
        };
        require(!nodes.iter().any(is_in_a_while), "a loop might never end")?;
        require(nodes[0].state.pack.laid <= 256, "there are too many cards")?;
        let edge = |(to, moved): &(usize, Option<Permutation>)| match moved {
            Some(moved) => Ok((*to, moved.iter().map(|&(from, _)| from as u8).collect())),
            None => Err(Stop::GaveUp("another pack is laid")),
        };
        let of_node = |it: &&ChoiceNode| -> Attempt<Vec<_>> {
            it.ways.iter().map(|way| way.to.as_ref().map(edge).transpose()).collect()
        };
        let edges: Edges = nodes.iter().map(of_node).try_collect()?;
        let firsts =
            nodes.iter().map(|it| slots(&it.state.table).map(|it| it.card().index() as u8));
        let firsts: Vec<Configuration> = firsts.map(Iterator::collect).enumerate().collect();

        let reductions = self.query.reductions - Mechanisms::LIKE_DRAWS - Mechanisms::FIRST_TWINS;
        let mut machine = Query { reductions, ..self.query }.machine(Mode::Lazy);
        let has_several = has_several_orders(&edges, &firsts);
        for (index, node) in nodes.iter().enumerate() {
            for (way, passage) in (0..).zip(&node.ways) {
                let orders = match has_several[index] {
                    true => goals_by(node, way, &mut machine, fuel)?,
                    false => {
                        Vec::from_iter(passage.passes_a_reach.then(|| firsts[index].1.clone()))
                    }
                };
                orders.into_iter().for_each(|it| _ = self.goals.entry((index, it)).or_insert(way));
            }
        }
        Ok(Bidirectional::new(edges, firsts[0].clone(), self.goals.keys().cloned().collect()))
    }

    fn proof(&self, mut options: Vec<u64>, end: &Configuration) -> Attempt<TurnEnd> {
        let (query, claim, mut proof) = (self.query, self.claim, Proof::new(Verdict::Proved));
        options.push(self.goals[end]);
        proof.claims.push(query.verdict_on(claim, Verdict::Proved));
        if query.goal != Goal::Verdict {
            let path = Path { options: options.into(), ..Path::default() };
            proof.witnesses.push(witness(query, claim, path)?);
        }
        // The survey ran the claim for one order only, so it can't say that an `all` is empty.
        let mut visits = self.survey.visits();
        query
            .program()
            .quantifiers
            .iter()
            .for_each(|it| visits.instructions.insert(it.test as usize));
        Ok(TurnEnd::decided(proof, visits))
    }
}

impl Engine for BothEnds<'_> {
    fn advance(&mut self, turn: Turn) -> Attempt<TurnEnd> {
        if self.search.is_none() && self.survey.advance(turn)? {
            let begun = turn.fuel.within(self.query.tuning.survey, |fuel| self.begin(fuel));
            require(!matches!(begun, Err(Stop::Exhausted)), "its goal is too hard to read")?;
            self.search = Some(begun?);
        }
        while let Some(search) = self.search.as_mut().filter(|_| turn.left() > 0) {
            self.stats.states = search.states() as u64;
            match search.expand() {
                Meeting::Searching(moves) => {
                    self.stats.ways += moves as u64;
                    turn.fuel.spend(1 + 96 * moves)?;
                }
                Meeting::Met(options, end) => return self.proof(options, &end),
                Meeting::OutOfReach => return Err(Stop::GaveUp("the goal is out of reach")),
            }
        }
        Ok(TurnEnd::Pending)
    }

    fn stats(&self) -> Stats {
        self.stats
    }
}

/// The nodes that some performance comes to with another order than the first did.
fn has_several_orders(edges: &Edges, firsts: &[Configuration]) -> FixedBitSet {
    let all = edges
        .iter()
        .zip(firsts)
        .flat_map(|(own, (_, order))| own.iter().flatten().map(move |edge| moved(order, edge)));
    let others = all.filter(|there| *there != firsts[there.0]).map(|(node, _)| node);
    reachable(others, |node| edges[node].iter().flatten().map(|&(to, _)| to))
}

/// The orders with which one way of a choice meets the `reach`. It gives up unless that way does to
/// every order what the survey found.
fn goals_by(
    node: &ChoiceNode,
    way: u64,
    machine: &mut Machine,
    fuel: &Fuel,
) -> Attempt<Vec<Box<[u8]>>> {
    machine.resume_from(&node.state);
    let State { table, pack, .. } = &mut machine.state;
    // Only the faces are shuffled, and each place keeps its side.
    let places = table.piles_mut().flat_map(|pile| &mut pile.cards).collect_vec();
    let mut draws = places.iter().map(|slot| slot.laid(Some(Side::DOWN))).collect_vec();
    pack.record_mix(&mut draws, false, |pack, draws| pack.pool(draws, None, None));
    places.into_iter().zip(draws).for_each(|(slot, draw)| *slot = draw.laid(Some(slot.side())));
    let (before, mut goals) = (slots(table).collect_vec(), Vec::new());
    machine.answer(node.fork.way(way));
    let run = |machine: &mut Machine| loop {
        let state = match machine.step() {
            None if fuel.spend(1).is_ok() => continue,
            Some(Event::Round) => continue,
            Some(Event::Reach(_)) => {
                let card = |it: &Slot| Some(drawn(it.card(), &machine.state.pack)?.index() as u8);
                let has_draws = machine.state.pack.has_pools();
                goals.push(has_draws.then(|| before.iter().map(card).collect()).flatten());
                continue;
            }
            Some(Event::End) => return Continue(None),
            Some(Event::Fork(_)) => &machine.state,
            other => return Break(other.unwrap_or(Event::Exhausted)),
        };
        let held = state.held_cards(machine.program());
        let is_blind = !held.ones().any(|card| state.pack.is_pooled(CardId::new(card)))
            && state.pack.reveals_since_mixing() == 0;
        return Continue(Some(permutation(&before, &state.table).filter(|_| is_blind)));
    };
    let surveyed = node.ways[way as usize].to.as_ref().map(|(_, moved)| moved.clone());
    for ending in readings(machine, fuel, run) {
        require(ending? == surveyed, "a round looks at the cards")?;
    }
    goals.into_iter().collect::<Option<_>>().ok_or(Stop::GaveUp("the goal is not a whole order"))
}

/// The card that a draw has turned out to be, or the only one that it still can.
fn drawn(draw: CardId, pack: &Pack) -> Option<CardId> {
    let (mut card, mut knowledge) = (Some(pack.resolve(draw)), pack.knowledge(draw));
    while let Knowledge::Drawn { urn } = knowledge {
        let member = pack.urns[urn as usize].entries.iter().exactly_one().ok()?.member;
        card = if let Member::Card(card) = member { Some(pack.resolve(card)) } else { None };
        knowledge = pack.knowledge_of(member);
    }
    card
}
