//! States from which no performance can end.

use fixedbitset::FixedBitSet;

use super::Setback;
use super::graph::{END, NodeId, START};
use super::search::Exploration;
use super::stepper::{Leg, Stepper};
use crate::abstraction::position_in;
use crate::compile::Pc;
use crate::machine::{Event, Machine, Mode};

/// The sets of states that no performance ever leaves.
pub(super) struct Traps {
    pub(super) nodes: FixedBitSet,
    components: Vec<Vec<NodeId>>,
    /// Those, and the states that lead nowhere else.
    doomed: FixedBitSet,
}

impl Traps {
    /// Of a complete graph in which nothing fails.
    pub(super) fn of(Exploration { graph, case, .. }: &Exploration) -> Option<Self> {
        if !case.outline.has_while {
            return None;
        }
        let is_state = |node: NodeId| node == START || !graph.key(node).is_empty();
        let ending = graph.leading_to([END], |_, _| true);
        let doomed = graph.set_of(
            graph.nodes().filter(|&node| is_state(node) && !ending.contains(node as usize)),
        );
        let mut components = graph.components(&doomed);
        components.retain_mut(|component| {
            component.sort_unstable();
            let mut onward = component
                .iter()
                .flat_map(|&node| graph.successors(node))
                .filter(|&&to| is_state(to));
            onward.all(|to| component.binary_search(to).is_ok())
        });
        (!components.is_empty()).then(|| Self {
            nodes: graph.set_of(components.iter().flatten().copied()),
            components,
            doomed,
        })
    }

    /// The doomed states within a loop, which is given as by [`Self::outermost_loop`].
    pub(super) fn within(
        &self,
        position: &[Pc],
        Exploration { graph, case, .. }: &Exploration,
    ) -> FixedBitSet {
        let (calls, head) = (&position[..position.len() - 1], position[position.len() - 1]);
        let body =
            head..=case.program().loops_around(head).next().map_or(head, |around| around.end);
        let is_within = |&node: &NodeId| {
            let mut own = position_in(graph.key(node));
            own.by_ref().take(calls.len()).eq(calls.iter().copied())
                && own.next().is_some_and(|pc| body.contains(&pc))
        };
        graph.set_of(
            self.doomed
                .ones()
                .map(|node| node as NodeId)
                .filter(|&node| node != START)
                .filter(is_within),
        )
    }

    /// The calls that lead to the loop that is to blame for a node's trap, and then its head.
    pub(super) fn outermost_loop(
        &self,
        node: NodeId,
        exploration: &Exploration,
    ) -> Result<Vec<Pc>, Setback> {
        let Exploration { graph, case, abstraction, .. } = exploration;
        let mut stepper = Stepper::new(case.machine(Mode::Lazy), case.budget);
        for &member in
            self.components.iter().find(|component| component.contains(&node)).into_iter().flatten()
        {
            stepper.machine.decode(graph.key(member), abstraction);
            stepper.each_way(0..u64::MAX, &mut |_: &Machine, _: &Leg, _: Event| {});
        }
        let (depth, head) = stepper.machine.outermost_round.ok_or(Setback::Halted)?;
        Ok(case.program().outermost_endless_loop(
            position_in(graph.key(node)).take(depth).chain([head]).collect(),
        ))
    }
}
