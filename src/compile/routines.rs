//! Each resolved routine to its code.

use super::compiler::{Compiler, LATER};
use super::frame::Frame;
use super::instruction::{Instruction, Operand};
use super::program::{Constant, EntryPoint, Program, RegionKind, Routine, TestBlock};
use crate::base::budget::Budget;
use crate::resolve::{self, Body, Resolution, RoutineId, is_declaration};
use crate::syntax::tree::{Block, Expr, ExprKind, Parameter};

/// The resolution must have had no error. Gives `None` if the budget runs out.
pub(crate) fn compile(resolution: &Resolution, budget: &Budget) -> Option<Program> {
    let mut compiler = Compiler::new(resolution, budget);
    for (routine, id) in resolution.routines.iter().zip(0..) {
        compiler.routine(id, routine);
        if budget.spend(1).is_some() {
            return None;
        }
    }
    let mut program = compiler.finish();
    mark_readers_of_the_table(&mut program);
    Some(program)
}

fn mark_readers_of_the_table(program: &mut Program) {
    let mut callers = vec![Vec::new(); program.routines.len()];
    let mut pending = Vec::new();
    for (instruction, pc) in program.code.iter().zip(0..) {
        let own = program.site(pc).routine;
        if let Instruction::Call { routine, .. } = *instruction {
            callers[routine as usize].push(own);
        }
        pending.extend(program.reads_the_table(pc).then_some(own));
    }
    while let Some(reader) = pending.pop() {
        program.routines[reader as usize].reads_the_table = true;
        pending.append(&mut callers[reader as usize]);
    }
}

impl<'a> Compiler<'a> {
    fn routine(&mut self, id: RoutineId, routine: &resolve::Routine<'a>) {
        let resolve::Routine { name, span, parameters, body, .. } = *routine;
        self.frame = Frame::new(id, span);
        let start = self.here();
        self.parameters(parameters);
        match body {
            Body::Script(statements) => self.script(statements),
            Body::Test { title, fails, block } => {
                let (name, entry) = (title.to_owned(), EntryPoint(id));
                self.program.tests.push(TestBlock { name, fails, span, entry });
                self.block(block);
                self.emit(span, Instruction::End);
            }
            Body::Constant(value) => {
                let value = self.operand(value);
                self.emit(span, Instruction::Return(Some(value)));
            }
            Body::Words(words) => {
                let value = self.constant(Constant::Text(words.to_owned()));
                self.emit(span, Instruction::Return(Some(value)));
            }
            Body::Function(value) => {
                let (body, to) = (self.here(), self.frame.fresh());
                self.result(value);
                // A table of the function's `if` is returned from here.
                if let ExprKind::If { .. } = value.kind {
                    self.mark_region(body, RegionKind::Conditional, to);
                    self.emit(span, Instruction::Return(Some(Operand::Register(to))));
                }
            }
            Body::Move(block) => {
                self.block(block);
                self.emit(span, Instruction::Return(None));
            }
        }
        self.program.routines.push(Routine {
            name: name.map(|name| name.text.clone()).unwrap_or_default(),
            span,
            code: start..self.here(),
            parameters: parameters.len() as u32,
            registers: self.frame.registers,
            reads_the_table: false,
            is_move: matches!(body, Body::Move(_)),
        });
    }

    fn script(&mut self, statements: &'a Block) {
        self.scoped(|this| {
            statements.iter().filter(|it| !is_declaration(it)).for_each(|it| this.statement(it));
        });
        self.emit(self.frame.statement, Instruction::End);
        // Some have no register if the budget has run out.
        let variables =
            self.resolution.final_variables.iter().filter_map(|name| {
                Some((name.text.clone(), *self.frame.variables.get(&name.span)?))
            });
        self.program.variables = variables.collect();
    }

    fn parameters(&mut self, parameters: &'a [Parameter]) {
        let registers: Vec<_> = parameters.iter().map(|_| self.frame.fresh()).collect();
        for (Parameter { name, default }, parameter) in parameters.iter().zip(registers) {
            if let Some(default) = default {
                let given =
                    self.emit(default.span, Instruction::Given { parameter, target: LATER });
                let from = self.scoped(|this| this.operand(default));
                self.emit(default.span, Instruction::Copy { to: parameter, from });
                self.land([given]);
            }
            self.frame.bind(name.span, parameter);
        }
    }

    /// Returns a function's value, from each branch of an `if` directly.
    fn result(&mut self, value: &'a Expr) {
        if let ExprKind::If { condition, then, otherwise } = &value.kind {
            return self.with_sides_of(condition, |this| {
                let is_false = this.branch(condition, false);
                this.result(then);
                this.land(is_false);
                this.result(otherwise);
            });
        }
        let operand = self.scoped(|this| this.operand(value));
        self.emit(value.span, Instruction::Return(Some(operand)));
    }
}
