//! The one scheduler: it shares the work among engines and slices until a query has an answer.
//!
//! A *job* is one engine on one part of the query. Jobs take turns by weighted fair queueing
//! (Demers, Keshav and Shenker, 1989): the next is the one whose work so far, divided by its
//! weight, would be the least after its turn. Turns grow with that work. The exact search of the
//! whole has the first, and most routines need no other.
//!
//! A failure that another job finds may not be the first in the order of counterexamples. The exact
//! search of the whole then gets a fixed amount of work in which to find that one.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::engines::{self, Engine, Findings, Turn, TurnEnd};
use super::explore::Visits;
use super::parts::{Parts, WHOLE};
use super::query::{Attempt, Goal, Need, Query, Stop};
use super::slices::{Slice, obligations};
use super::witness::Refutation;
use crate::abstraction::Abstraction;
use crate::base::fuel::{Fuel, Steps};
use crate::base::tuning::{Mechanisms, Share};
use crate::compile::Pc;
use crate::outcome::{Proof, Stats, Verdict};

/// The indexes of the whole query's jobs for these two engines.
const SAMPLING: usize = 0;
const EXACT: usize = 1;

/// What is kept from one query of a check to the next.
pub(super) struct Solver {
    /// What the exact searches have learned to remember, with which the next one begins.
    pub(super) abstraction: Abstraction,
    pub(super) stats: Stats,
}

/// A proof, and where the routine's body stood if a single performance fails.
type Ruling = (Proof, Option<Pc>);

impl Solver {
    pub(super) fn new(query: Query) -> Self {
        Self { abstraction: Abstraction::initial(query.tuning, &[]), stats: Stats::default() }
    }

    /// Decides a query, or says what must be settled first.
    pub(super) fn solve(&mut self, query: Query, fuel: &Fuel) -> Result<Ruling, Need> {
        let slices = OnceCell::new();
        let mut portfolio = Portfolio {
            query,
            abstraction: &self.abstraction,
            fuel,
            slices: &slices,
            parts: Parts::new(query),
            jobs: Vec::new(),
            refutation: None,
            decided_by: Mechanisms::empty(),
            deadline: Steps::MAX,
        };
        let ruling = match portfolio.run() {
            Ok(()) => Ok(portfolio.ruling()),
            Err(Stop::Needs(need)) => Err(need),
            Err(bug) => Ok((bug.proof(query), None)),
        };
        let learned = portfolio.jobs[EXACT].engine().and_then(|it| it.abstraction()).cloned();
        self.stats = portfolio.stats() + self.stats;
        drop(portfolio);
        if let Some(learned) = learned {
            self.abstraction = learned;
        }
        ruling
    }
}

struct Portfolio<'a> {
    query: Query<'a>,
    abstraction: &'a Abstraction,
    fuel: &'a Fuel<'a>,
    /// Room for the slices, which must outlive the engines that search them.
    slices: &'a OnceCell<Vec<Slice>>,
    parts: Parts<'a>,
    jobs: Vec<Job<'a>>,
    /// The first so far in the order of counterexamples.
    refutation: Option<Refutation>,
    decided_by: Mechanisms,
    /// When so much of the fuel is spent, it makes do with what it has.
    deadline: Steps,
}

#[derive(Default)]
struct Job<'a> {
    part: usize,
    kind: Mechanisms,
    started: Option<(Box<dyn Engine + 'a>, Share)>,
    is_over: bool,
    steps: Steps,
    /// Its steps, each turn's divided by its weight then.
    virtual_time: Steps,
    /// Why it gave up.
    reason: Option<&'static str>,
    /// Of an engine that has been dropped.
    stats: Stats,
}

impl<'a> Job<'a> {
    fn engine(&self) -> Option<&(dyn Engine + 'a)> {
        self.started.as_ref().map(|(engine, _)| &**engine)
    }

    /// One that has not begun counts as heavy, since it mostly gives up at once.
    fn weight(&self) -> u64 {
        match &self.started {
            None => 4096,
            Some((engine, share)) if !engine.is_promising() => share.least,
            Some((_, Share { weight, promising, least, .. })) => {
                (weight.saturating_mul(*promising) / self.steps.max(1)).clamp(*least, *weight)
            }
        }
    }
}

impl<'a> Portfolio<'a> {
    fn run(&mut self) -> Attempt<()> {
        let (tuning, began) = (self.query.tuning, self.fuel.spent());
        self.add_jobs(WHOLE);
        let mut opening = [(EXACT, tuning.shortest_turn), (SAMPLING, tuning.opening_sample)];
        opening.rotate_left(self.query.outline.mixes.into());
        for (job, steps) in opening {
            if !self.is_finished() {
                self.take_turn(job, steps)?;
            }
        }
        while !self.is_finished() && self.fuel.left() > 0 && self.fuel.check().is_ok() {
            self.slice_if_it_pays(self.fuel.spent() - began);
            let Some((job, turn)) = self.next_turn() else { break };
            self.take_turn(job, turn)?;
        }
        // A search that has run out of fuel may have a failure to tell.
        if !self.is_finished() {
            self.take_turn(EXACT, 0)?;
        }
        if self.refutation.is_none() {
            self.accept(Steps::MAX);
        }
        Ok(())
    }

    /// Only the whole is sampled, since that finds the failures of any slice.
    fn add_jobs(&mut self, part: usize) {
        let virtual_time = self.jobs.get(EXACT).map_or(0, |job| job.virtual_time);
        for &kind in &Mechanisms::ENGINES[if part == WHOLE { SAMPLING } else { EXACT }..] {
            let is_over = !self.query.tuning.allows(kind);
            let reason = is_over.then_some("it is switched off");
            self.jobs.push(Job { part, kind, is_over, virtual_time, reason, ..Job::default() });
        }
    }

    fn is_finished(&self) -> bool {
        self.parts.are_settled()
            || self.fuel.spent() >= self.deadline
            || self.refutation.is_some()
                && (self.query.goal != Goal::ShortestFailure || self.jobs[EXACT].is_over)
    }

    /// Slices are made once as much work has been done as that takes.
    fn slice_if_it_pays(&mut self, done: Steps) {
        let query @ Query { tuning, outline, goal, .. } = self.query;
        let size = query.program().code.len() * tuning.most_slices.min(1 + outline.claims.len());
        let is_due = done >= tuning.steps_to_slice * size as Steps || self.jobs[EXACT].is_over;
        if !is_due || self.parts.is_divided() || self.refutation.is_some() {
            return;
        }
        let (all, runs) = obligations(query);
        let slice = |run: &Range<usize>| {
            let own = &all[run.clone()];
            let end = own.iter().fold(0, |end, it| it.end.max(end));
            Slice::of_act(query, own[0].act.start..end, |claim| {
                own.iter().any(|it| it.claims.contains(&claim))
            })
        };
        let slices = self.slices.get_or_init(|| runs.iter().map(slice).collect());
        self.parts.divide(all);
        let goal = if goal == Goal::Verdict { goal } else { Goal::AnyFailure };
        for (slice, run) in slices.iter().zip(runs) {
            let part = self.parts.add(slice.query(query, goal), run);
            self.add_jobs(part);
        }
    }

    /// A job, and how long its turn is.
    fn next_turn(&self) -> Option<(usize, Steps)> {
        let may_run = |&(index, job): &(usize, &Job)| {
            let is_of_use = match self.refutation {
                Some(_) => index == EXACT,
                None => !self.parts.is_idle(job.part),
            };
            !job.is_over && (is_of_use || index == SAMPLING)
        };
        let tuning = self.query.tuning;
        let turn = |job: &Job| (job.steps / 2).clamp(tuning.shortest_turn, tuning.longest_turn);
        let finish = |&(_, job): &(usize, &Job)| job.virtual_time + self.weighted(job, turn(job));
        let (index, job) = self.jobs.iter().enumerate().filter(may_run).min_by_key(finish)?;
        // A sample alone could go on for ever.
        let is_alone = self.jobs.iter().enumerate().filter(may_run).count() == 1;
        let is_in_vain = index == SAMPLING && is_alone && job.steps > tuning.without_exact;
        (!is_in_vain).then(|| (index, turn(job)))
    }

    /// The slices that are at work have the weights of one part among them.
    fn weighted(&self, job: &Job, steps: Steps) -> Steps {
        let sharers = if job.part == WHOLE { 1 } else { self.parts.slices_at_work().max(1) };
        steps * 4096 / job.weight() * sharers as Steps
    }

    fn take_turn(&mut self, index: usize, steps: Steps) -> Attempt<()> {
        let (before, job) = (self.fuel.spent(), &mut self.jobs[index]);
        let is_aided = job.kind != Mechanisms::EXACT || job.steps >= self.query.tuning.unaided;
        let known = self.refutation.as_ref().filter(|_| is_aided);
        let turn = Turn { fuel: self.fuel, until: before + steps, known };
        let end = match &mut job.started {
            _ if job.is_over => return Ok(()),
            Some((_, share)) if job.steps > share.limit => {
                Err(Stop::GaveUp("it has had its share"))
            }
            Some((engine, _)) => engine.advance(turn),
            none => {
                let query = self.parts.query(job.part);
                let learned = (job.part == WHOLE).then_some(self.abstraction);
                engines::start(job.kind, query, learned)
                    .and_then(|it| none.insert(it).0.advance(turn))
            }
        };
        let steps = self.fuel.spent() - before;
        job.steps += steps;
        self.jobs[index].virtual_time += self.weighted(&self.jobs[index], steps.max(1));
        match end {
            Ok(TurnEnd::Pending) => {}
            Ok(TurnEnd::Decided(findings)) => self.note_findings(index, findings)?,
            Ok(TurnEnd::Fails(refutation)) => self.note_refutation(index, *refutation),
            Err(Stop::GaveUp(reason)) => self.end(index, Some(reason)),
            Err(Stop::Exhausted) => self.end(index, None),
            // Only the exact search can tell that a performance which needs more is a real one.
            Err(Stop::Needs(_)) if self.jobs[index].kind != Mechanisms::EXACT => {
                self.end(index, Some("something is still open"))
            }
            Err(stop) => return Err(stop),
        }
        if self.refutation.is_none() {
            self.accept(self.fuel.spent());
        }
        Ok(())
    }

    /// The engines that follow real performances stay, for what they can add to the report.
    fn end(&mut self, index: usize, reason: Option<&'static str>) {
        let job = &mut self.jobs[index];
        (job.is_over, job.reason) = (true, reason);
        if !(Mechanisms::EXACT | Mechanisms::SAMPLING).contains(job.kind) {
            job.stats = job.started.take().map(|(engine, _)| engine.stats()).unwrap_or_default();
        } else if index == EXACT && reason.is_some() {
            self.allow(self.query.tuning.without_exact);
        }
    }

    fn allow(&mut self, steps: Steps) {
        self.deadline = self.deadline.min(self.fuel.spent() + steps);
    }

    fn note_findings(&mut self, index: usize, findings: Box<Findings>) -> Attempt<()> {
        let Job { part, kind, .. } = self.jobs[index];
        let Proof { verdict, ref coverage, .. } = findings.proof;
        if !coverage.stopped_at_witnesses {
            self.end(index, None);
            // The whole story, of which a slice or a sample may have told a piece.
            if self.refutation.take().is_some() && verdict == Verdict::Proved {
                return Err(Stop::Bug("one engine proves what another has refuted"));
            }
        }
        if verdict != Verdict::Proved && part != WHOLE {
            self.note_refutation(index, findings.proof.into());
        } else if self.refutation.is_none() {
            self.parts.note(part, findings, self.fuel.spent());
            self.decided_by = kind;
        }
        Ok(())
    }

    fn note_refutation(&mut self, index: usize, refutation: Refutation) {
        if index != SAMPLING {
            self.end(index, None);
        }
        let is_own = index == EXACT && self.jobs[EXACT].steps < self.query.tuning.unaided;
        let is_better = |known: &Refutation| {
            refutation.comes_before(known) || is_own && !known.comes_before(&refutation)
        };
        if self.refutation.as_ref().is_none_or(is_better) {
            (self.refutation, self.decided_by) = (Some(refutation), self.jobs[index].kind);
            self.allow(self.query.shortening());
        }
    }

    fn accept(&mut self, now: Steps) {
        self.parts.accept(now, || confirmed(&self.jobs));
    }

    fn ruling(&mut self) -> Ruling {
        if self.parts.are_settled() {
            return (self.parts.proof(|| confirmed(&self.jobs)), None);
        }
        let Refutation { mut proof, failed_at, .. } = self.refutation.take().unwrap_or_else(|| {
            self.decided_by = Mechanisms::empty();
            Stop::Exhausted.proof(self.query).into()
        });
        let busiest_first = self.jobs.iter().sorted_by_key(|job| Reverse(job.steps));
        busiest_first.filter_map(Job::engine).for_each(|engine| engine.annotate(&mut proof));
        self.parts.add_partial_results(&mut proof);
        (proof, failed_at)
    }

    fn stats(&self) -> Stats {
        let reductions = self.parts.reductions_used();
        let mut stats = Stats { engine: self.decided_by, reductions, ..Stats::default() };
        for job in &self.jobs {
            stats += job.engine().map_or(job.stats, Engine::stats);
            let own = stats.of_engine(job.kind);
            (own.steps, own.reason) = (own.steps + job.steps, own.reason.or(job.reason));
        }
        stats
    }
}

fn confirmed(jobs: &[Job]) -> Visits {
    let mut confirmed = Visits::default();
    jobs.iter().filter_map(Job::engine).for_each(|engine| confirmed.absorb(&engine.confirmed()));
    confirmed
}
