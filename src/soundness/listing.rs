//! Every performance of a script, with real cards and every order of every mix written out.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dashu_int::UBig;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::oracle::Allowance;
use crate::base::budget::Budget;
use crate::compile::{ClaimId, EntryPoint, Instruction};
use crate::machine::{
    Answer, Event, Fork, Machine, Mode, Otherwise, Pick, Plain, Rule, Situation, State, Wanted,
    Ways,
};
use crate::outcome::{ChoiceKind, Verdict};
use crate::script::Script;

/// The forks of a script, each with its ways. The first is the start, which has one.
pub(super) struct Listing {
    pub(super) forks: Vec<Vec<Way>>,
    /// The lines of the `while` loops around each fork.
    pub(super) loops: Vec<Vec<usize>>,
    pub(super) claims_reached: FxHashSet<ClaimId>,
    /// All that each row of the rule comes to stand for.
    pub(super) entries: BTreeMap<Situation, BTreeSet<String>>,
}

pub(super) struct Way {
    pub(super) answer: Option<Answer>,
    /// The number of the option, unless this is a mix.
    pub(super) option: Option<u64>,
    /// How likely it is, compared with the fork's other ways.
    pub(super) weight: UBig,
    pub(super) passes: Vec<Pass>,
    pub(super) end: End,
}

#[derive(PartialEq, Eq)]
pub(super) enum Pass {
    Odds(ClaimId, Plain),
    Reach(ClaimId),
    /// The target, and then the clues.
    Deduce(ClaimId, Vec<Plain>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Fork(usize),
    Well,
    /// With its line.
    Badly(Verdict, usize),
}

pub(super) enum Unlisted {
    TooLarge,
    /// A `find` has these answers, each with its text.
    Wants(Vec<(Pick, String)>),
    /// The rule has no row for this, where the list has so many entries.
    Decides(Situation, u64),
}

struct Lister<'a> {
    script: &'a Script,
    machine: Machine<'a>,
    allowance: &'a mut Allowance,
    known: IndexSet<(Vec<u8>, bool), FxBuildHasher>,
    waiting: VecDeque<(State, Option<Fork>)>,
    loops: Vec<Vec<usize>>,
    rule: &'a Rule,
    entries: BTreeMap<Situation, BTreeSet<String>>,
}

impl Listing {
    pub(super) fn of(
        script: &Script,
        plan: &[Pick],
        rule: &Rule,
        allowance: &mut Allowance,
    ) -> Result<Self, Unlisted> {
        let (budget, rule) = (Budget::default(), &rule.with(Otherwise::Fork));
        let mut machine =
            Machine::new(script.executable(), EntryPoint::MAIN, plan, Mode::Plain, &budget);
        machine.follow(rule);
        let (known, waiting) =
            ([(Vec::new(), false)].into_iter().collect(), [(machine.state.clone(), None)].into());
        let mut lister = Lister {
            script,
            machine,
            allowance,
            known,
            waiting,
            loops: vec![Vec::new()],
            rule,
            entries: BTreeMap::new(),
        };
        let mut forks = Vec::new();
        while let Some((state, fork)) = lister.waiting.pop_front() {
            let answers =
                fork.map_or(vec![None], |fork| answers(fork.ways).into_iter().map(Some).collect());
            let is_choice = fork
                .is_some_and(|fork| !matches!(fork.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle));
            let way = |(answer, option): (Option<Answer>, u64)| {
                lister.machine.resume_by_taking(&mut state.clone());
                answer.iter().for_each(|answer| lister.machine.answer(answer.clone()));
                let (passes, end) = lister.go_on()?;
                let weight = fork.map_or(UBig::ONE, |fork| weight(fork.ways, option as usize));
                Ok(Way { answer, option: is_choice.then_some(option), weight, passes, end })
            };
            forks.push(answers.into_iter().zip(0..).map(way).collect::<Result<_, _>>()?);
        }
        let claims = script.outline(EntryPoint::MAIN).claims.into_iter();
        let reached = claims.filter(|&(_, (pc, _))| lister.machine.visited.contains(pc as usize));
        Ok(Self {
            forks,
            claims_reached: reached.map(|(claim, _)| claim).collect(),
            loops: lister.loops,
            entries: lister.entries,
        })
    }

    pub(super) fn ways(&self) -> impl Iterator<Item = &Way> {
        self.forks.iter().flatten()
    }

    /// The options among some answers, and the ways from the last answer to the next real fork.
    pub(super) fn follow(&self, answers: &[Answer]) -> Option<(Vec<u64>, Vec<&Way>)> {
        let (mut options, mut last) = (Vec::new(), self.unasked(&self.forks[0][0]));
        for answer in answers {
            let End::Fork(fork) = last.last()?.end else { return None };
            let way = self.forks[fork].iter().find(|way| way.answer.as_ref() == Some(answer))?;
            options.extend(way.option);
            last = self.unasked(way);
        }
        Some((options, last))
    }

    fn unasked<'a>(&'a self, first: &'a Way) -> Vec<&'a Way> {
        let next = |way: &&Way| match way.end {
            End::Fork(fork) => self.forks[fork].first().filter(|way| way.answer.is_none()),
            _ => None,
        };
        std::iter::successors(Some(first), next).take(self.forks.len()).collect()
    }
}

impl Lister<'_> {
    fn go_on(&mut self) -> Result<(Vec<Pass>, End), Unlisted> {
        let mut passes = Vec::new();
        let end = loop {
            match self.machine.run() {
                Event::Odds(claim, value) => passes.push(Pass::Odds(claim, value)),
                Event::Reach(claim) => passes.push(Pass::Reach(claim)),
                Event::Deduce(claim) => {
                    let values = self
                        .machine
                        .deduced_values()
                        .map(|value| self.machine.settled(value).continue_value().unwrap());
                    passes.push(Pass::Deduce(claim, values.collect()));
                    self.machine.pass();
                }
                Event::Fork(fork) if fork.kind == ChoiceKind::Decide => break self.decide(fork)?,
                Event::Fork(fork) => break self.pause(Some(fork))?,
                Event::Round => {
                    self.allowance.spend(20).ok_or(Unlisted::TooLarge)?;
                    break self.pause(None)?;
                }
                Event::End => break End::Well,
                Event::Fault(fault) if fault.is_error() => break self.badly(Verdict::Error),
                Event::Fault(_) | Event::Refuted => break self.badly(Verdict::Refuted),
                Event::Find(wanted) => return Err(Unlisted::Wants(self.picks(*wanted))),
                other => panic!("a plain performance met {other:?}"),
            }
        };
        Ok((passes, end))
    }

    fn decide(&mut self, fork: Fork) -> Result<End, Unlisted> {
        let situation = self.machine.situation().unwrap();
        if !self.rule.rows.contains_key(&situation) {
            return Err(Unlisted::Decides(situation, fork.listed_ways()));
        }
        let entry = self.machine.decided(0).map(|entry| self.machine.describe(&entry));
        self.entries.entry(situation).or_default().extend(entry);
        self.machine.answer(Answer::Way(0));
        // A loop that decides in each round pauses nowhere else.
        match self.machine.step() {
            None => self.pause(None),
            Some(_) => Ok(self.badly(Verdict::Refuted)),
        }
    }

    fn pause(&mut self, fork: Option<Fork>) -> Result<End, Unlisted> {
        let (index, is_new) = self.known.insert_full((self.machine.portrait(), fork.is_some()));
        if is_new {
            self.allowance
                .spend(fork.map_or(1, |fork| count(fork.ways)))
                .ok_or(Unlisted::TooLarge)?;
            self.waiting.push_back((self.machine.state.clone(), fork));
            self.loops.push(self.loops_around());
        }
        Ok(End::Fork(index))
    }

    fn loops_around(&self) -> Vec<usize> {
        let around =
            self.machine.state.call_stack().flat_map(|pc| self.script.program().loops_around(pc));
        around
            .filter(|around| around.open_ended)
            .map(|around| self.script.sources().line(around.span))
            .collect()
    }

    fn badly(&self, verdict: Verdict) -> End {
        End::Badly(
            verdict,
            self.script.sources().line(self.script.own_statement(self.machine.state.call_stack())),
        )
    }

    fn picks(&self, wanted: Wanted) -> Vec<(Pick, String)> {
        match (wanted, self.machine.instruction()) {
            (Wanted::Entry { ways }, &Instruction::Find { list, .. }) => {
                let entry = |index| self.machine.entry(self.machine.read(list), index).unwrap();
                (0..ways)
                    .map(|index| (Pick::Entry(index), self.machine.describe(&entry(index))))
                    .collect()
            }
            (Wanted::Stack(stack), _) => {
                let text = |order: &[usize]| {
                    format!("[{}]", order.iter().map(|&at| stack.members[at].face).join(", "))
                };
                let orders = (0..stack.members.len()).permutations(stack.members.len());
                let fixed = |order: &[usize]| {
                    let mut stack = stack.clone();
                    order.iter().zip(0..).for_each(|(&it, at)| stack.restrict(at, &[it]));
                    Pick::Stack(stack)
                };
                orders.map(|order| (fixed(&order), text(&order))).collect()
            }
            _ => panic!("only a `find` wants an entry"),
        }
    }
}

fn count(ways: Ways) -> usize {
    match ways {
        Ways::Even(ways) => ways as usize,
        Ways::OverhandPacket(cards) => cards,
        Ways::Orders(cards) => (1..=cards).product(),
        Ways::Interleavings { upper, lower } => (0..upper + lower).combinations(upper).count(),
        Ways::Riffles(cards) => 1 << cards,
    }
}

fn answers(ways: Ways) -> Vec<Answer> {
    match ways {
        Ways::Even(ways) => (0..ways).map(Answer::Way).collect(),
        Ways::OverhandPacket(cards) => (0..cards as u64).map(Answer::Way).collect(),
        Ways::Orders(cards) => (0..cards as u32).permutations(cards).map(Answer::Order).collect(),
        Ways::Interleavings { upper, lower } => interleavings(upper, upper + lower).collect(),
        // By Gilbert, Shannon and Reeds, each pair of a cut and an interleaving is as likely.
        Ways::Riffles(cards) => (0..=cards).flat_map(|upper| interleavings(upper, cards)).collect(),
    }
}

/// For an overhand packet, a die of five sides is thrown at each gap, and one side means a break.
fn weight(ways: Ways, way: usize) -> UBig {
    let Ways::OverhandPacket(cards) = ways else { return UBig::ONE };
    let fitting_sides = |gap: usize| match gap.cmp(&way) {
        Ordering::Less => 4_u8,
        Ordering::Equal => 1,
        Ordering::Greater => 5,
    };
    (0..cards - 1).map(fitting_sides).map(UBig::from).product()
}

fn interleavings(upper: usize, cards: usize) -> impl Iterator<Item = Answer> {
    (0..cards).combinations(upper).map(move |places| {
        let (mut above, mut below) = (0..upper as u32, upper as u32..);
        let next = |place| if places.contains(&place) { above.next() } else { below.next() };
        Answer::Order((0..cards).filter_map(next).collect())
    })
}
