//! The order in which constants can be worked out: a topological sort of the graph of which routine
//! names which. A constant on a cycle, or one that reaches a read of the table, is an error.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::resolution::{Body, Definition, Routine, RoutineId};
use crate::diagnostic::{Code, Diagnostic};

/// Also passes each routine's `table_read` on to those that need it.
pub(super) fn order(routines: &mut [Routine], errors: &mut Vec<Diagnostic>) -> Vec<RoutineId> {
    let needs = dependencies(routines);
    let mut order = Vec::new();
    // Each component comes after those that it needs.
    for component in kosaraju_scc(&needs) {
        let needed = component.iter().flat_map(|&node| needs.neighbors(node).chain([node]));
        let table_read = needed.filter_map(|node| routines[node.index()].table_read).min();
        for &node in &component {
            let routine = &mut routines[node.index()];
            routine.table_read = table_read;
            if matches!(routine.body, Body::Constant(_) | Body::Words(_)) {
                order.push(node.index() as RoutineId);
                errors
                    .extend(error(routine, component.len() > 1 || needs.contains_edge(node, node)));
            }
        }
    }
    order
}

fn dependencies(routines: &[Routine]) -> DiGraph<(), ()> {
    use Definition::{Constant, Function, Move};
    let mut needs = DiGraph::new();
    let nodes: Vec<NodeIndex> = routines.iter().map(|_| needs.add_node(())).collect();
    for (routine, &node) in routines.iter().zip(&nodes) {
        for &definition in routine.references.values() {
            if let Constant(needed) | Function(needed) | Move(needed) = definition {
                needs.add_edge(node, nodes[needed as usize], ());
            }
        }
    }
    needs
}

fn error(constant: &Routine, is_circular: bool) -> Option<Diagnostic> {
    let name = &constant.name?.text;
    let error =
        |what| Diagnostic::error(Code::BadConstant, format!("the constant `{name}` {what}"));
    Some(if is_circular {
        error("needs its own value")
            .label(constant.span, "this goes round in a circle")
            .help("work it out from other constants")
    } else {
        let table_read = constant.table_read?;
        error("reads the table")
            .label(constant.span, "a constant is fixed before any card is laid")
            .label(table_read, "the table is read here")
            .help(format!("make it a variable: `let {name} = …`"))
    })
}
