//! One thread's share of a batch: following ways, without changing the graph.

use std::ops::Range;

use super::Case;
use super::graph::{END, Graph, KeyHash, Milestone, NodeId, START, TROUBLE};
use super::stepper::{Leg, Stepper};
use crate::compile::{ClaimId, Pc};
use crate::machine::{Chance, Decision, Encoder, Event, Machine, Memory, Mode, Need, Wanted};

/// Some ways of one state.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub(super) node: NodeId,
    pub(super) depth: u32,
    pub(super) ways: Range<u64>,
    pub(super) is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    Choice { ways: u64 },
    Deduce(ClaimId),
    Other,
}

pub(super) enum Target {
    /// It is in the graph already, at least as near to the start.
    Settled(NodeId),
    Ending(NodeId),
    Milestone(Box<Milestone>),
    /// Its key is the next so many bytes of the worker's.
    State {
        length: usize,
        hash: KeyHash,
        pause: Pause,
    },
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

/// Aligned so that two threads never write to one cache line.
#[repr(align(128))]
pub(super) struct Worker<'a> {
    pub(super) stepper: Stepper<'a>,
    pub(super) found: Found<'a>,
}

pub(super) struct Found<'a> {
    pub(super) edges: Vec<Edge>,
    pub(super) keys: Vec<u8>,
    pub(super) tally: Tally,
    case: Case<'a>,
    memory: &'a Memory,
    encoder: Encoder,
    /// Only the search for endless loops cares who gets to the end.
    notes_ends: bool,
}

impl<'a> Worker<'a> {
    pub(super) fn new(case: Case<'a>, memory: &'a Memory) -> Self {
        let mut stepper = Stepper::new(case.machine(Mode::Lazy), case.halt);
        (stepper.weighs, stepper.runs_on) = (case.outline.asks_odds, true);
        let notes_ends = case.outline.has_while;
        let found = Found {
            edges: Vec::new(),
            keys: Vec::new(),
            tally: Tally::default(),
            case,
            memory,
            encoder: Encoder::default(),
            notes_ends,
        };
        Self { stepper, found }
    }

    pub(super) fn work(&mut self, tasks: &[Task], graph: &Graph) {
        for task in tasks {
            let memory = self.found.memory;
            let visit = &mut |machine: &Machine, leg: &Leg, event| self.found.note(task, machine, leg, event);
            if task.node == START {
                self.stepper.begin(visit);
            } else {
                self.stepper.machine.decode(graph.key(task.node), memory);
                self.stepper.each_way(task.ways.clone(), visit);
            }
        }
        self.found.drop_known_states(graph);
    }
}

impl Found<'_> {
    #[inline]
    fn note(&mut self, task: &Task, machine: &Machine, leg: &Leg, event: Event) {
        if let Some(target) =
            self.target(machine, event).filter(|target| self.notes_ends || !matches!(target, Target::Ending(END)))
        {
            self.edges.push(Edge {
                from: task.node,
                depth: task.depth + leg.choices,
                target,
                chance: leg.chance.clone(),
            });
        }
    }

    #[inline]
    fn target(&mut self, machine: &Machine, event: Event) -> Option<Target> {
        let mut trouble = |is_error| {
            self.tally.trouble.get_or_insert((is_error, machine.state.outermost_pc()));
            Some(Target::Ending(TROUBLE))
        };
        match event {
            Event::End => return Some(Target::Ending(END)),
            Event::Fault(fault) => return trouble(fault.is_error()),
            Event::Refuted => return trouble(false),
            Event::Odds(claim, value) => return Some(Target::Milestone(Milestone::Odds(claim, value).into())),
            Event::Reach(claim) => return Some(Target::Milestone(Milestone::Reach(claim).into())),
            Event::Fork(fork) if fork.is_choice() => {
                return Some(self.state(machine, Pause::Choice { ways: fork.listed_ways() }));
            }
            Event::Fork(_) | Event::Reveal(_) | Event::Round => return Some(self.state(machine, Pause::Other)),
            Event::Deduce(claim) => {
                // What the claim will need is better learned now than after the whole search.
                for value in machine.deduced_values() {
                    if let Err(Event::Forgot(need)) = machine.settled(value) {
                        self.tally.forgot(need, machine);
                    }
                }
                return Some(self.state(machine, Pause::Deduce(claim)));
            }
            Event::Undecided(decision) => {
                self.tally.suspend(machine.open_places_held(), *decision);
                return Some(Target::Ending(END));
            }
            Event::Forgot(need) => self.tally.forgot(need, machine),
            Event::Find(wanted) => self.tally.wanted = Some(*wanted),
            Event::Halted => _ = self.tally.halted_at.get_or_insert_with(|| machine.state.position().collect()),
            Event::Say(_) | Event::Show(_) | Event::Explain => {
                unreachable!("a proof jumps over what is for the audience")
            }
        }
        None
    }

    fn state(&mut self, machine: &Machine, pause: Pause) -> Target {
        let start = self.keys.len();
        self.encoder.encode(&machine.state, self.case.program(), self.memory, &mut self.keys);
        Target::State { length: self.keys.len() - start, hash: KeyHash::of(&self.keys[start..]), pause }
    }

    fn drop_known_states(&mut self, graph: &Graph) {
        let (mut read, mut kept) = (0, 0);
        for edges in self.edges.chunks_mut(64) {
            graph.warm(
                edges
                    .iter()
                    .filter_map(|edge| if let Target::State { hash, .. } = edge.target { Some(hash) } else { None }),
            );
            for edge in edges {
                let Target::State { length, hash, .. } = edge.target else { continue };
                let key = read..read + length;
                read += length;
                match graph
                    .find(&self.keys[key.clone()], hash)
                    .filter(|&node| graph.depth(node).is_some_and(|depth| depth <= edge.depth))
                {
                    Some(node) => edge.target = Target::Settled(node),
                    None => {
                        self.keys.copy_within(key, kept);
                        kept += length;
                    }
                }
            }
        }
        self.keys.truncate(kept);
    }
}
