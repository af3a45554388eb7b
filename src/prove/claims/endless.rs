//! Endless loops: the strongly connected components of the graph that no edge leads out of.
//!
//! A loop that can always be left, however unlikely that is, ends with chance 1 and is no trap.

use crate::abstraction::call_stack_in;
use crate::compile::Pc;
use crate::machine::{Event, Machine, Mode};
use crate::prove::explore::{END, Exploration, NodeId, START, Stepper, Termination, Transition};
use crate::prove::graphs::traps;
use crate::prove::query::{Attempt, Stop};

/// The sets of states that no performance ever leaves.
pub(in crate::prove) struct Traps {
    components: Vec<Vec<NodeId>>,
    /// Those, and the states that lead nowhere else.
    doomed: Vec<NodeId>,
}

impl Traps {
    /// Of a graph in which nothing fails. Only a complete one shows any.
    pub(super) fn of(Exploration { graph, query, termination, .. }: &Exploration) -> Option<Self> {
        if !query.outline.has_while || *termination != Termination::Complete {
            return None;
        }
        let is_state = |node: NodeId| node == START || !graph.key(node).is_empty();
        let ending = graph.leading_to([END], |_, _| true);
        let doomed =
            Vec::from_iter(graph.nodes().filter(|&it| is_state(it) && !ending[it as usize]));
        let components =
            traps(&doomed, |it| graph.successors(it).iter().copied().filter(|&to| is_state(to)));
        (!components.is_empty()).then_some(Self { components, doomed })
    }

    pub(in crate::prove) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.components.iter().flatten().copied()
    }

    /// The doomed states within a loop, which is given as by [`Self::outermost_loop`].
    pub(in crate::prove) fn within(
        &self,
        call_stack: &[Pc],
        Exploration { graph, query, .. }: &Exploration,
    ) -> Vec<NodeId> {
        let (calls, head) = (&call_stack[..call_stack.len() - 1], call_stack[call_stack.len() - 1]);
        let body =
            head..=query.program().loops_around(head).next().map_or(head, |around| around.end);
        let is_within = |&node: &NodeId| {
            let mut own = call_stack_in(graph.key(node));
            own.by_ref().take(calls.len()).eq(calls.iter().copied())
                && own.next().is_some_and(|pc| body.contains(&pc))
        };
        self.doomed.iter().copied().filter(|&node| node != START).filter(is_within).collect()
    }

    /// The calls that lead to the loop that is to blame for a node's trap, and then its head.
    pub(in crate::prove) fn outermost_loop(
        &self,
        node: NodeId,
        exploration: &Exploration,
    ) -> Attempt<Vec<Pc>> {
        let Exploration { graph, query, abstraction, .. } = exploration;
        let mut stepper = Stepper::new(*query, abstraction, Mode::Lazy);
        for &member in
            self.components.iter().find(|component| component.contains(&node)).into_iter().flatten()
        {
            exploration.stand_at(member, &mut stepper.machine);
            stepper.each_way(|_| 0..u64::MAX, &mut |_: &Machine, _: &Transition, _: Event| {});
        }
        stepper.machine.fuel().check()?;
        let (depth, head) =
            stepper.machine.outermost_round.ok_or(Stop::Bug("a cycle passes no `while`"))?;
        Ok(query.program().outermost_endless_loop(
            call_stack_in(graph.key(node)).take(depth).chain([head]).collect(),
        ))
    }
}
