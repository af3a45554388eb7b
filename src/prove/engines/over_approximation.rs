//! Over-approximation: a search that allows all real performances and some impossible ones.
//!
//! If none of them fails, the routine is proved. A failure may be an impossible one and means
//! nothing, and neither do odds, cribs or witnesses. There are two such engines, which are the one
//! search with different abstractions.
//!
//! `any-order` keeps some cards as a bag, and reads that in every order. The bag may be the cards
//! that a loop has looked at, which suits routines that sort cards out. Or it is one that a loop's
//! rounds preserve, as `invariants` guesses.
//!
//! `lazy-sizes` lets a heap be counted by the value of an unseen card, without asking for it.

use super::engine::{Engine, Findings, Step, Turn};
use super::invariants::invariants;
use super::permutations::{Sides, Survey};
use crate::abstraction::{Abstraction, Bagging, call_stack_in};
use crate::base::tuning::Mechanisms;
use crate::compile::{ClaimKind, Instruction, Operand, Pc};
use crate::machine::Refinement;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::explore::{Exploration, Search, Termination};
use crate::prove::query::{Attempt, Goal, Query, Stop, require};

/// What an over-approximation has that the exact search has not.
const APPROXIMATIONS: Mechanisms =
    Mechanisms::PASSED_CARDS.union(Mechanisms::LOOP_INVARIANTS).union(Mechanisms::LAZY_SIZES);

pub(super) struct OverApproximation<'a> {
    query: Query<'a>,
    /// Of the loops, for their invariants, before any search.
    survey: Option<Survey<'a>>,
    /// The abstractions that are yet to be tried, the last one first.
    untried: Vec<Abstraction>,
    search: Option<Search<'a>>,
    /// Of the searches before this one.
    earlier: Stats,
}

pub(super) fn any_order(query: Query) -> Attempt<OverApproximation> {
    let Query { outline, tuning, .. } = query;
    let program = query.program();
    let is_in_a_loop = |pc| program.loops_around(pc).next().is_some();
    let mut all = outline.instructions.iter().map(|&(pc, _)| pc);
    require(all.clone().any(is_in_a_loop), "there is no loop")?;
    let may_recur = |pc: Pc| is_in_a_loop(pc) || program.site(pc).routine != query.entry.0;
    let stirs = all.any(|pc| program.instruction(pc).is_choice() && may_recur(pc));
    let mut engine = OverApproximation::new(query, Mechanisms::ANY_ORDER)?;
    if outline.mixes && tuning.allows(Mechanisms::PASSED_CARDS) {
        engine.add_bags(Bagging { passed_cards: true, invariants: Vec::new() });
    }
    if stirs && tuning.allows(Mechanisms::LOOP_INVARIANTS) {
        engine.survey = Some(Survey::new(query, Sides::Ignored, tuning.surveyed_ways));
    }
    Ok(engine)
}

pub(super) fn lazy_sizes(query: Query) -> Attempt<OverApproximation> {
    let varies = |it: &Instruction| match it {
        Instruction::Move(it) => matches!(it.transfer(), Some((Operand::Register(_), ..))),
        _ => false,
    };
    let suits = query.outline.shuffles && query.outline.find(query.program(), varies).is_some();
    require(suits, "no count can depend on a shuffled card")?;
    // The first two count slots, but a stretch is one slot for many draws. Joints have no bounds.
    let unsuited = Mechanisms::FIRST_TWINS | Mechanisms::PICKUP_BAGS | Mechanisms::JOINT_TABLES;
    let query = Query { reductions: query.reductions - unsuited, ..query };
    let mut engine = OverApproximation::new(query, Mechanisms::LAZY_SIZES)?;
    engine.untried.push(Abstraction::initial(query.tuning, &[Refinement::EveryPile]));
    Ok(engine)
}

impl<'a> OverApproximation<'a> {
    fn new(query: Query<'a>, own: Mechanisms) -> Attempt<Self> {
        require(query.claims_are(ClaimKind::is_of_one_performance), "it can judge only `assert`")?;
        // Bags and stretches are made for passes that look at one card after another.
        let reductions = (query.reductions | own) - Mechanisms::SELECTIONS;
        let query = Query { goal: Goal::Verdict, reductions, ..query };
        Ok(Self {
            query,
            survey: None,
            untried: Vec::new(),
            search: None,
            earlier: Stats::default(),
        })
    }

    fn add_bags(&mut self, bagging: Bagging) {
        self.untried.push(Abstraction::initial(self.query.tuning, &[]).with_bags(bagging));
    }
}

impl Engine for OverApproximation<'_> {
    fn advance(&mut self, turn: Turn) -> Attempt<Step> {
        if let Some(survey) = &mut self.survey {
            if !survey.advance(turn)? {
                return Ok(Step::Pending);
            }
            let (invariants, tries_passed_cards) =
                (invariants(survey, self.query.program()), !self.untried.is_empty());
            for passed_cards in [false, true] {
                if !invariants.is_empty() && (!passed_cards || tries_passed_cards) {
                    self.add_bags(Bagging { passed_cards, invariants: invariants.clone() });
                }
            }
            self.survey = None;
        }
        let search = match &mut self.search {
            Some(search) => search,
            none => {
                let next = self.untried.pop().ok_or(Stop::GaveUp("it finds no bags to make"))?;
                none.insert(Search::new(self.query, next))
            }
        };
        match search.advance(turn.until, turn.fuel, findings) {
            Err(Stop::GaveUp(_)) if !self.untried.is_empty() => {
                (self.earlier, self.search) = (self.stats(), None);
                Ok(Step::Pending)
            }
            found => Ok(found?.map_or(Step::Pending, Step::Decided)),
        }
    }

    fn stats(&self) -> Stats {
        self.earlier + self.search.as_ref().map(Search::stats).unwrap_or_default()
    }

    fn is_promising(&self) -> bool {
        self.search.as_ref().is_none_or(|it| it.stats().reductions.intersects(APPROXIMATIONS))
    }
}

fn findings(exploration: &Exploration) -> Attempt<Box<Findings>> {
    let Exploration { query, graph, termination, wanted, split, .. } = *exploration;
    require(exploration.failure.is_none(), "a performance fails, which may be an impossible one")?;
    require(wanted.is_none() && split.is_none(), "a `find` is still open")?;
    if termination != Termination::Complete {
        return Err(Stop::Exhausted);
    }
    // A way out of a `while` might need an order that the cards don't have. And an instruction that
    // needs several reveals may find the first forgotten again before the second, and so never be
    // done. Only a cycle through a `repeat any`, in a routine with no `while`, is harmless.
    let is_harmless = |pc| {
        !query.outline.has_while
            && matches!(query.program().instruction(pc), Instruction::Again { .. })
    };
    let may_trap =
        |key: &[u8]| !key.is_empty() && !call_stack_in(key).last().is_some_and(is_harmless);
    let others = graph.set_of(graph.nodes().filter(|&node| may_trap(graph.key(node))));
    require(!graph.has_a_cycle(&others), "a loop might never end")?;
    let claims = query.claims().map(|claim| query.verdict_on(claim, Verdict::Proved)).collect();
    let proof = Proof { claims, ..Proof::new(Verdict::Proved) };
    Ok(Findings { proof, visits: exploration.visits.clone(), is_approximate: true }.into())
}
