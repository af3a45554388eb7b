//! The order in which constants can be worked out, and those that can't be.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Compiler;
use super::instruction::{Function, Instruction, Operand, Test};
use super::program::{Constant, Program};
use crate::diagnostic::{Code, Diagnostic, Span};

impl Compiler<'_> {
    pub(super) fn order_constants(&mut self) {
        let program = &mut self.emitter.program;
        let constants = program.constants.len();
        let (needs, mut table_read) = dependencies(program);
        for (routine, read) in program.routines.iter_mut().zip(&table_read[constants..]) {
            let mut code =
                program.code[routine.code.start as usize..routine.code.end as usize].iter();
            routine.is_formula = !routine.is_move
                && routine.parameters == 1
                && read.is_none()
                && code.all(is_simple);
        }
        for group in kosaraju_scc(&needs) {
            let needed = group.iter().flat_map(|&node| needs.neighbors(node).chain([node]));
            let read = needed.filter_map(|node| table_read[node.index()]).min();
            for index in group.iter().map(|node| node.index()) {
                table_read[index] = read;
                if index < constants {
                    program.constant_order.push(index as u32);
                } else if let Some(routine) =
                    program.routines.get(index - constants).filter(|routine| routine.is_constant)
                {
                    let is_circular = group.iter().any(|node| node.index() < constants);
                    self.diagnostics.extend(fault(&routine.name, routine.span, is_circular, read));
                }
            }
        }
    }
}

fn fault(
    name: &str,
    span: Span,
    is_circular: bool,
    table_read: Option<Span>,
) -> Option<Diagnostic> {
    if is_circular {
        let error = Diagnostic::error(
            Code::BadConstant,
            format!("the constant `{name}` needs its own value"),
        );
        return Some(
            error
                .label(span, "this goes round in a circle")
                .help("work it out from other constants"),
        );
    }
    let error =
        Diagnostic::error(Code::BadConstant, format!("the constant `{name}` reads the table"))
            .label(span, "a constant is fixed before any card is laid")
            .label(table_read?, "the table is read here");
    Some(error.help(format!("make it a variable: `let {name} = …`")))
}

/// A graph of the constants followed by the routines, and where each reads the table itself.
fn dependencies(program: &Program) -> (DiGraph<(), ()>, Vec<Option<Span>>) {
    let constants = program.constants.len();
    let mut needs = DiGraph::new();
    let mut table_read = vec![None; constants + program.routines.len()];
    table_read.iter().for_each(|_| _ = needs.add_node(()));
    let mut need =
        |from: usize, to: usize| _ = needs.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    for (index, constant) in program.constants.iter().enumerate() {
        match constant {
            Constant::List(items) => items.iter().for_each(|&item| need(index, item as usize)),
            Constant::Computed(routine) => need(index, constants + *routine as usize),
            _ => {}
        }
    }
    for (instruction, site) in program.code.iter().zip(&program.sites) {
        let node = constants + site.routine as usize;
        let mut reads_table = looks_at_the_table(instruction);
        if let Instruction::Call { routine, .. } = instruction {
            need(node, constants + *routine as usize);
        }
        for operand in instruction.reads() {
            if let Operand::Constant(index) = operand {
                reads_table |= holds_a_pile(program, index);
                need(node, index as usize);
            }
        }
        table_read[node] = table_read[node].or(reads_table.then_some(site.span));
    }
    (needs, table_read)
}

fn is_simple(instruction: &Instruction) -> bool {
    use Instruction::{Arithmetic, Branch, Copy, Index, Jump, Look, Negate, Return};
    match *instruction {
        Instruction::Function { function, .. } => {
            matches!(function, Function::Min | Function::Max | Function::Abs)
        }
        Jump { .. } | Branch { .. } | Return(_) => true,
        Copy { .. } | Arithmetic { .. } | Negate { .. } | Index { .. } | Look { .. } => true,
        _ => false,
    }
}

fn holds_a_pile(program: &Program, constant: u32) -> bool {
    match &program.constants[constant as usize] {
        Constant::List(items) => items.iter().any(|&item| holds_a_pile(program, item)),
        other => matches!(other, Constant::Pile(_)),
    }
}

fn looks_at_the_table(instruction: &Instruction) -> bool {
    match *instruction {
        Instruction::NumberedPile { .. } => true,
        Instruction::Function { function: Function::Position, ref arguments, .. } => {
            arguments.len() == 1
        }
        Instruction::Function { function, .. } => {
            matches!(function, Function::PileOf | Function::Piles)
        }
        Instruction::Look { feature, .. }
        | Instruction::Fold { feature: Some(feature), .. }
        | Instruction::Branch { test: Test::Compare { feature: Some(feature), .. }, .. } => {
            !feature.is_of_the_face()
        }
        _ => false,
    }
}
