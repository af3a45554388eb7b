//! Following the ways of a batch without the graph, so that any thread can do it.

use std::mem;
use std::ops::Range;

use super::Case;
use super::graph::{END, KeyHash, Milestone, NodeId, START, TROUBLE};
use super::stepper::{Leg, Stepper, repeats_either};
use crate::compile::{ClaimId, Pc};
use crate::machine::{Chance, Decision, Encoder, Event, Machine, Memory, Mode, Need, Wanted};

/// Some ways of one state.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub(super) node: NodeId,
    pub(super) depth: u32,
    pub(super) ways: Range<u64>,
    /// The fewest choices that its other ways make, if any are left to follow.
    pub(super) left: Option<u8>,
}

#[derive(Default)]
pub(super) struct Batch {
    /// Each with where its state lies in `keys`.
    tasks: Vec<(Task, Range<usize>)>,
    keys: Vec<u8>,
    /// About how many the tasks have.
    pub(super) ways: u64,
    pub(super) findings: Findings,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.tasks.clear();
        self.keys.clear();
        self.ways = 0;
    }

    pub(super) fn push(&mut self, task: Task, key: &[u8]) {
        self.tasks.push((task, self.keys.len()..self.keys.len() + key.len()));
        self.keys.extend_from_slice(key);
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().map(|(task, _)| task)
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) edges: Vec<Edge>,
    pub(super) keys: Vec<u8>,
    pub(super) tally: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    Choice {
        ways: u64,
    },
    /// See [`repeats_either`].
    RepeatEither,
    Deduce(ClaimId),
    Other,
}

impl Pause {
    pub(super) fn fewest_choices(self) -> u8 {
        matches!(self, Self::Choice { .. } | Self::RepeatEither).into()
    }
}

pub(super) enum Target {
    Ending(NodeId),
    Milestone(Milestone),
    /// Its key is the next so many bytes of the findings'.
    State {
        length: usize,
        hash: KeyHash,
        pause: Pause,
    },
}

impl Target {
    pub(super) fn hash(&self) -> Option<KeyHash> {
        if let Self::State { hash, .. } = *self { Some(hash) } else { None }
    }
}

pub(super) struct Edge {
    pub(super) from: NodeId,
    pub(super) depth: u32,
    pub(super) target: Target,
    pub(super) chance: Option<Chance>,
}

/// What has been met, apart from states.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) needs: Vec<(Need, Pc)>,
    pub(super) wanted: Option<Wanted>,
    /// The question of the performance that is nearest to an answer, with how many open places it holds.
    pub(super) decision: Option<(usize, Decision)>,
    /// Whether the first trouble was an error, and where the routine's body stood.
    pub(super) trouble: Option<(bool, Pc)>,
    /// Where a performance stood when it was halted.
    pub(super) halted_at: Option<Vec<Pc>>,
}

impl Tally {
    /// Takes over what came after.
    pub(super) fn absorb(&mut self, later: &mut Self) {
        self.needs.append(&mut later.needs);
        self.wanted = self.wanted.take().or(later.wanted.take());
        self.trouble = self.trouble.or(later.trouble.take());
        self.halted_at = self.halted_at.take().or(later.halted_at.take());
        later.decision.take().into_iter().for_each(|(open, decision)| self.suspend(open, decision));
    }

    /// Going on would be in vain.
    pub(super) fn is_cut_short(&self) -> bool {
        !self.needs.is_empty() || self.halted_at.is_some()
    }

    fn suspend(&mut self, open: usize, decision: Decision) {
        if self.decision.as_ref().is_none_or(|&(fewest, _)| open < fewest) {
            self.decision = Some((open, decision));
        }
    }

    fn forgot(&mut self, need: Need, machine: &Machine) {
        let need = (need, machine.state.outermost_pc());
        if self.needs.last() != Some(&need) {
            self.needs.push(need);
        }
    }
}

pub(super) struct Worker<'a> {
    pub(super) stepper: Stepper<'a>,
    notebook: Notebook<'a>,
}

struct Notebook<'a> {
    found: Findings,
    case: Case<'a>,
    memory: &'a Memory,
    encoder: Encoder,
}

impl<'a> Worker<'a> {
    pub(super) fn new(case: Case<'a>, memory: &'a Memory) -> Self {
        let mut stepper = Stepper::new(case.machine(Mode::Lazy), case.halt);
        (stepper.weighs, stepper.runs_on, stepper.puts_back) = (case.outline.asks_odds, true, memory.puts_back);
        Self { stepper, notebook: Notebook { found: Findings::default(), case, memory, encoder: Encoder::default() } }
    }

    pub(super) fn work(&mut self, Batch { tasks, keys, findings, .. }: &mut Batch) {
        let memory = self.notebook.memory;
        for (task, key) in &*tasks {
            let visit = &mut |machine: &Machine, leg: &Leg, event| self.notebook.note(task, machine, leg, event);
            if task.node == START {
                self.stepper.begin(visit);
            } else {
                self.stepper.machine.decode(&keys[key.clone()], memory);
                self.stepper.each_way(task.ways.clone(), visit);
            }
        }
        mem::swap(&mut self.notebook.found, findings);
    }
}

impl Notebook<'_> {
    #[inline]
    fn note(&mut self, task: &Task, machine: &Machine, leg: &Leg, event: Event) {
        if let Some(target) = self.target(machine, event) {
            let (from, depth, chance) = (task.node, task.depth + leg.choices, leg.chance.clone());
            self.found.edges.push(Edge { from, depth, target, chance });
        }
    }

    #[inline]
    fn target(&mut self, machine: &Machine, event: Event) -> Option<Target> {
        // Only the search for endless loops cares who gets to the end.
        let end = self.case.outline.has_while.then_some(Target::Ending(END));
        let mut trouble = |is_error| {
            self.found.tally.trouble.get_or_insert((is_error, machine.state.outermost_pc()));
            Some(Target::Ending(TROUBLE))
        };
        match event {
            Event::End => return end,
            Event::Fault(fault) => return trouble(fault.is_error()),
            Event::Refuted => return trouble(false),
            Event::Odds(claim, value) => return Some(Target::Milestone(Milestone::Odds(claim, value))),
            Event::Reach(claim) => return Some(Target::Milestone(Milestone::Reach(claim))),
            Event::Fork(_) if repeats_either(machine) => return Some(self.state(machine, Pause::RepeatEither)),
            Event::Fork(fork) if fork.is_choice() => {
                return Some(self.state(machine, Pause::Choice { ways: fork.listed_ways() }));
            }
            Event::Fork(_) | Event::Doubt | Event::Reveal(_) | Event::Round => {
                return Some(self.state(machine, Pause::Other));
            }
            Event::Deduce(claim) => {
                // What the claim will need is better learned now than after the whole search.
                for value in machine.deduced_values() {
                    if let Err(Event::Forgot(need)) = machine.settled(value) {
                        self.found.tally.forgot(need, machine);
                    }
                }
                return Some(self.state(machine, Pause::Deduce(claim)));
            }
            Event::Undecided(decision) => {
                self.found.tally.suspend(machine.open_places_held(), *decision);
                return end;
            }
            Event::Forgot(need) => self.found.tally.forgot(need, machine),
            Event::Find(wanted) => self.found.tally.wanted = Some(*wanted),
            Event::Halted => _ = self.found.tally.halted_at.get_or_insert_with(|| machine.state.position().collect()),
            Event::Say(_) | Event::Show(_) | Event::Explain => {
                unreachable!("a proof jumps over what is for the audience")
            }
        }
        None
    }

    fn state(&mut self, machine: &Machine, pause: Pause) -> Target {
        let start = self.found.keys.len();
        self.encoder.encode(&machine.state, self.case.program(), self.memory, &mut self.found.keys);
        let key = &self.found.keys[start..];
        Target::State { length: key.len(), hash: KeyHash::of(key), pause }
    }
}
