//! Following the ways of a batch without the graph, so that any thread can do it.

use std::mem;

use super::Case;
use super::batch::{Batch, Edge, Findings, Pause, Target, Task};
use super::graph::{END, KeyHash, Milestone, START, TROUBLE};
use super::stepper::{Leg, Stepper, repeats_either};
use crate::abstraction::{Abstraction, Encoder};
use crate::machine::{Event, Machine, Mode};

pub(super) struct Worker<'a> {
    pub(super) stepper: Stepper<'a>,
    notebook: Notebook<'a>,
}

struct Notebook<'a> {
    found: Findings,
    case: Case<'a>,
    abstraction: &'a Abstraction,
    encoder: Encoder,
}

impl<'a> Worker<'a> {
    pub(super) fn new(case: Case<'a>, abstraction: &'a Abstraction) -> Self {
        let mut stepper = Stepper::new(case.machine(Mode::Lazy), case.budget);
        (stepper.weighs, stepper.runs_on, stepper.puts_back) =
            (case.outline.asks_odds, true, abstraction.puts_back);
        Self {
            stepper,
            notebook: Notebook {
                found: Findings::default(),
                case,
                abstraction,
                encoder: Encoder::default(),
            },
        }
    }

    pub(super) fn work(&mut self, Batch { tasks, keys, findings, .. }: &mut Batch) {
        let abstraction = self.notebook.abstraction;
        for (task, key) in &*tasks {
            let visit = &mut |machine: &Machine, leg: &Leg, event| {
                self.notebook.note(task, machine, leg, event)
            };
            if task.node == START {
                self.stepper.begin(visit);
            } else {
                self.stepper.machine.decode(&keys[key.clone()], abstraction);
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
            Event::Odds(claim, value) => {
                return Some(Target::Milestone(Milestone::Odds(claim, value)));
            }
            Event::Reach(claim) => return Some(Target::Milestone(Milestone::Reach(claim))),
            Event::Fork(_) if repeats_either(machine) => {
                return Some(self.state(machine, Pause::RepeatEither));
            }
            Event::Fork(fork) if fork.is_choice() => {
                return Some(self.state(machine, Pause::Choice { ways: fork.listed_ways() }));
            }
            Event::Fork(_) | Event::Unknown | Event::Reveal(_) | Event::Round => {
                return Some(self.state(machine, Pause::Other));
            }
            Event::Deduce(claim) => {
                // What the claim will need is better learned now than after the whole search.
                for value in machine.deduced_values() {
                    if let Err(Event::Refine(refinement)) = machine.settled(value) {
                        self.found.tally.forgot(refinement, machine);
                    }
                }
                return Some(self.state(machine, Pause::Deduce(claim)));
            }
            Event::CaseSplit(split) => {
                self.found.tally.suspend(machine.open_places_held(), *split);
                return end;
            }
            Event::Refine(refinement) => self.found.tally.forgot(refinement, machine),
            Event::Find(wanted) => self.found.tally.wanted = Some(*wanted),
            Event::Exhausted => {
                _ = self
                    .found
                    .tally
                    .halted_at
                    .get_or_insert_with(|| machine.state.position().collect())
            }
            Event::Say(_) | Event::Show(_) | Event::Explain => {
                unreachable!("a proof jumps over what is for the audience")
            }
        }
        None
    }

    fn state(&mut self, machine: &Machine, pause: Pause) -> Target {
        let start = self.found.keys.len();
        self.encoder.encode(
            &machine.state,
            self.case.program(),
            self.abstraction,
            &mut self.found.keys,
        );
        let key = &self.found.keys[start..];
        Target::State { length: key.len(), hash: KeyHash::of(key), pause }
    }
}
