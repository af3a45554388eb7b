//! States from which no performance can end.

use fixedbitset::FixedBitSet;

use super::Setback;
use super::graph::{END, NodeId, START};
use super::search::Exploration;
use super::stepper::{Leg, Stepper};
use crate::compile::Pc;
use crate::machine::{Event, Machine, Mode, position_in};

/// The sets of states that no performance ever leaves.
pub(super) struct Traps {
    pub(super) nodes: FixedBitSet,
    components: Vec<Vec<NodeId>>,
}

impl Traps {
    /// Of a complete graph in which nothing fails.
    pub(super) fn of(Exploration { graph, case, .. }: &Exploration) -> Option<Self> {
        if !case.outline.has_while {
            return None;
        }
        let is_state = |node: NodeId| node == START || !graph.key(node).is_empty();
        let ending = graph.leading_to([END], |_, _| true);
        let doomed = graph.set_of(graph.nodes().filter(|&node| is_state(node) && !ending.contains(node as usize)));
        let mut components = graph.components(&doomed);
        components.retain_mut(|component| {
            component.sort_unstable();
            let mut onward = component.iter().flat_map(|&node| graph.successors(node)).filter(|&&to| is_state(to));
            onward.all(|to| component.binary_search(to).is_ok())
        });
        (!components.is_empty()).then(|| Self { nodes: graph.set_of(components.iter().flatten().copied()), components })
    }

    /// The calls that lead to the outermost loop that goes round in a node's trap, and then its head.
    pub(super) fn outermost_loop(&self, node: NodeId, exploration: &Exploration) -> Result<Vec<Pc>, Setback> {
        let Exploration { graph, case, memory, .. } = exploration;
        let mut stepper = Stepper::new(case.machine(Mode::Lazy), case.halt);
        for &member in self.components.iter().find(|component| component.contains(&node)).into_iter().flatten() {
            stepper.machine.decode(graph.key(member), memory);
            stepper.each_way(0..u64::MAX, &mut |_: &Machine, _: &Leg, _: Event| {});
        }
        let (depth, head) = stepper.machine.outermost_round.ok_or(Setback::Halted)?;
        Ok(position_in(graph.key(node)).take(depth).chain([head]).collect())
    }
}
