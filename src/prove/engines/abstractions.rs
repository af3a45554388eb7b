//! The engines that are the one search under another abstraction. Each leaves failures to `exact`.
//!
//! Two of them over-approximate: they allow all real performances and some impossible ones. If none
//! of those fails, the routine is proved, but odds, cribs and witnesses mean nothing.
//!
//! `any-order` keeps some cards as a bag, and reads that in every order. The bag may be the cards
//! that a loop has looked at, which suits routines that sort cards out. Or it is one that a loop's
//! rounds preserve, as `invariants` guesses.
//!
//! `lazy-sizes` lets a heap be counted by the value of an unseen card, without asking for it.
//!
//! `tallies` is for loops that end by luck. It is exact, but a path through its graph doesn't say
//! how large a tally was.

use itertools::Itertools;

use super::engine::{Engine, Findings, Turn, TurnEnd};
use super::invariants::invariants;
use super::permutations::{Sides, Survey};
use crate::abstraction::{Abstraction, Bagging, call_stack_in};
use crate::base::tuning::Mechanisms;
use crate::compile::{ClaimKind, Instruction, Operand, Pc};
use crate::machine::{Counter, Refinement};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::claims::{Assessment, Violation};
use crate::prove::explore::{Exploration, Search, Termination};
use crate::prove::query::{Attempt, Goal, Query, Stop, require};
use crate::prove::witness::explain;

/// What an over-approximation has that the exact search has not.
const APPROXIMATIONS: Mechanisms =
    Mechanisms::PASSED_CARDS.union(Mechanisms::LOOP_INVARIANTS).union(Mechanisms::LAZY_SIZES);

pub(super) struct AbstractSearch<'a> {
    query: Query<'a>,
    /// Of the loops, for their invariants, before any search.
    survey: Option<Survey<'a>>,
    /// The abstractions that are yet to be tried, the last one first.
    untried: Vec<Abstraction>,
    search: Option<Search<'a>>,
    /// Of the searches before this one.
    earlier: Stats,
}

pub(super) fn any_order(query: Query) -> Attempt<AbstractSearch> {
    let Query { outline, tuning, .. } = query;
    let program = query.program();
    let is_in_a_loop = |pc| program.loops_around(pc).next().is_some();
    let mut all = outline.instructions.iter().map(|&(pc, _)| pc);
    require(all.clone().any(is_in_a_loop), "there is no loop")?;
    let may_recur = |pc: Pc| is_in_a_loop(pc) || program.site(pc).routine != query.entry.0;
    let stirs = all.any(|pc| program.instruction(pc).is_choice() && may_recur(pc));
    let mut engine = AbstractSearch::new(approximate(query, Mechanisms::ANY_ORDER)?, Vec::new());
    if outline.mixes && tuning.allows(Mechanisms::PASSED_CARDS) {
        engine.add_bags(Bagging { passed_cards: true, invariants: Vec::new() });
    }
    if stirs && tuning.allows(Mechanisms::LOOP_INVARIANTS) {
        engine.survey = Some(Survey::new(query, Sides::Ignored, tuning.surveyed_ways));
    }
    Ok(engine)
}

pub(super) fn lazy_sizes(query: Query) -> Attempt<AbstractSearch> {
    let varies = |it: &Instruction| match it {
        Instruction::Move(it) => matches!(it.transfer(), Some((Operand::Register(_), ..))),
        _ => false,
    };
    let suits = query.outline.shuffles && query.outline.find(query.program(), varies).is_some();
    require(suits, "no count can depend on a shuffled card")?;
    // The first two count slots, but a stretch is one slot for many draws. Joints have no bounds.
    let unsuited = Mechanisms::FIRST_TWINS | Mechanisms::PICKUP_BAGS | Mechanisms::JOINT_TABLES;
    let query = Query { reductions: query.reductions - unsuited, ..query };
    let abstraction =
        Abstraction::initial(&query.tuning.without(unsuited), &[Refinement::EveryPile]);
    Ok(AbstractSearch::new(approximate(query, Mechanisms::LAZY_SIZES)?, vec![abstraction]))
}

pub(super) fn tallies(query: Query) -> Attempt<AbstractSearch> {
    let Query { outline, tuning, reductions, .. } = query;
    require(
        query.claims_are(ClaimKind::is_countable),
        "it can judge only `assert`, `odds` and `average`",
    )?;
    let registers = outline.instructions.iter().filter_map(|&(pc, _)| query.program().tally_at(pc));
    let mut abstraction = Abstraction::initial(tuning, &[]);
    abstraction.counters =
        registers.unique().map(|register| Counter { register, cap: 0, modulus: 1 }).collect();
    require(!abstraction.counters.is_empty(), "no open-ended loop keeps a tally")?;
    Ok(AbstractSearch::new(
        Query { reductions: reductions - Mechanisms::LOOP_MERGING, ..query },
        vec![abstraction],
    ))
}

/// The query of an over-approximation, with that engine's own switch.
fn approximate(query: Query, own: Mechanisms) -> Attempt<Query> {
    require(query.claims_are(ClaimKind::is_of_one_performance), "it can judge only `assert`")?;
    // Bags and stretches are made for passes that look at one card after another.
    let reductions = (query.reductions | own) - Mechanisms::SELECTIONS;
    Ok(Query { goal: Goal::Verdict, reductions, ..query })
}

fn is_approximate(query: Query) -> bool {
    query.reductions.intersects(Mechanisms::ANY_ORDER | Mechanisms::LAZY_SIZES)
}

impl<'a> AbstractSearch<'a> {
    fn new(query: Query<'a>, untried: Vec<Abstraction>) -> Self {
        Self { query, survey: None, untried, search: None, earlier: Stats::default() }
    }

    fn add_bags(&mut self, bagging: Bagging) {
        self.untried.push(Abstraction::with_bags(self.query.tuning, bagging));
    }
}

impl Engine for AbstractSearch<'_> {
    fn advance(&mut self, turn: Turn) -> Attempt<TurnEnd> {
        if let Some(survey) = &mut self.survey {
            if !survey.advance(turn)? {
                return Ok(TurnEnd::Pending);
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
        match search.advance(turn.until, turn.fuel, conclude) {
            Err(Stop::GaveUp(_)) if !self.untried.is_empty() => {
                (self.earlier, self.search) = (self.stats(), None);
                Ok(TurnEnd::Pending)
            }
            found => Ok(found?.unwrap_or(TurnEnd::Pending)),
        }
    }

    fn stats(&self) -> Stats {
        self.earlier + self.search.as_ref().map(Search::stats).unwrap_or_default()
    }

    fn is_promising(&self) -> bool {
        let search = self.search.as_ref().filter(|_| is_approximate(self.query));
        search.is_none_or(|it| it.stats().reductions.intersects(APPROXIMATIONS))
    }
}

fn conclude(exploration: &Exploration) -> Attempt<TurnEnd> {
    let Exploration { query, graph, termination, split, .. } = *exploration;
    require(exploration.failure.is_none(), "a performance fails, which may be an impossible one")?;
    require(split.is_none(), "a `find` is still open")?;
    if termination != Termination::Complete {
        return Err(Stop::Exhausted);
    } else if !is_approximate(query) {
        require(graph.has_a_cycle(&graph.nodes().collect_vec()), "no count can grow for ever")?;
        let assessment = Assessment::of(exploration)?;
        require(!matches!(assessment.violation, Some(Violation::Endless(_))), "a loop never ends")?;
        return Ok(TurnEnd::decided(explain(exploration, assessment)?, exploration.visits.clone()));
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
    let others = graph.nodes().filter(|&node| may_trap(graph.key(node))).collect_vec();
    require(!graph.has_a_cycle(&others), "a loop might never end")?;
    let claims = query.claims().map(|claim| query.verdict_on(claim, Verdict::Proved)).collect();
    let proof = Proof { claims, ..Proof::new(Verdict::Proved) };
    Ok(TurnEnd::Decided(
        Findings { proof, visits: exploration.visits.clone(), is_approximate: true }.into(),
    ))
}
