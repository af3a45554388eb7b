//! Statements, apart from loops, physical moves and claims.

use super::compiler::{Compiler, LATER};
use super::expressions::may_hold_piles;
use super::frame::Jumps;
use super::instruction::{Decision, Instruction, Operand, Purpose, Register, Walking};
use super::program::Constant;
use crate::diagnostic::Span;
use crate::outcome::ChoiceKind;
use crate::resolve::{Definition, Function};
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Statement, StatementKind};

impl<'a> Compiler<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.scoped(|this| block.iter().for_each(|statement| this.statement(statement)));
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        if self.budget.spend(1).is_some() {
            return;
        }
        let outer = self.frame.begin_statement(statement.span);
        let span = statement.span;
        match &statement.kind {
            StatementKind::Let { name, value } => {
                self.declaring(name, |this, to| this.assign(value, to))
            }
            StatementKind::Learn { how, name, value } => {
                self.declaring(name, |this, to| this.assign(value, to));
                self.learn(*how, name);
            }
            StatementKind::Staged { actor, cover, body, .. } => {
                self.staged(*actor, cover.as_ref(), body)
            }
            StatementKind::Choose { name, list } => self.picking(name, list, |to, list| {
                Instruction::Choose { to, kind: ChoiceKind::Choose, list }
            }),
            StatementKind::Find { name, list } => {
                self.picking(name, list, |to, list| Instruction::Find { to, list })
            }
            StatementKind::Decide { name, list, clues } => self.declaring(name, |this, to| {
                let (list, words) = (this.operand(list), clues.iter().map(|it| it.span).collect());
                let decision = Decision { to, list, clues: this.operands(clues), words };
                this.emit_declaring(span, Some(name.span), Instruction::Decide(decision.into()));
            }),
            StatementKind::OwnPile(name) => {
                let own = self.own_pile_names.insert_full(&name.text).0 as u32;
                self.declaring(name, |this, to| {
                    this.emit(span, Instruction::OpenPile { to, name: own });
                });
                self.frame.own_piles.push(span);
            }
            other => {
                let past = self.scoped(|this| this.accelerate(other));
                self.scoped(|this| this.plain_statement(other, span));
                self.land(past);
            }
        }
        self.frame.statement = outer;
    }

    /// A statement that declares nothing for those after it.
    fn plain_statement(&mut self, statement: &'a StatementKind, span: Span) {
        match statement {
            StatementKind::Assign { name, indexes, value } => match &indexes[..] {
                [] => self.assign(value, self.variable(name)),
                _ => self.assign_entry(value, self.variable(name), indexes),
            },
            StatementKind::Call { name, arguments, otherwise } => match otherwise {
                Some(built_in) if self.definition(name).is_none() => {
                    self.plain_statement(built_in, span)
                }
                _ => {
                    let call = self.call(name, arguments, None);
                    self.emit(span, call);
                }
            },
            StatementKind::If { branches, otherwise } => {
                self.conditional(branches, otherwise.as_ref())
            }
            StatementKind::Repeat { count, body } => self.repeat(span, count, body),
            StatementKind::While { condition, body } => {
                self.open_ended_loop(span, body, |this, counter| {
                    this.emit(span, Instruction::Round { counter });
                    this.branch(condition, false)
                })
            }
            StatementKind::RepeatAny(body) => self.open_ended_loop(span, body, |this, counter| {
                vec![this.emit(span, Instruction::Again { counter, target: LATER })]
            }),
            StatementKind::For { name, list, body } => {
                self.walk(span, name, list, Walking::InOrder, |this| this.loop_body(body))
            }
            StatementKind::Break => self.leave_loop(span),
            StatementKind::Return(value) => self.leave_move(span, value.as_ref()),
            StatementKind::Either(branches) => self.either(span, branches),

            StatementKind::Deck(cards) => self.with_operand(cards, Instruction::Deck),
            StatementKind::DeckFrom(file) => {
                let cards =
                    self.constant(Constant::Faces(self.resolution.stacks[&file.path.span].clone()));
                self.emit(span, Instruction::Deck(cards));
            }
            StatementKind::Move(action) => {
                let action = self.physical_move(action);
                self.emit(span, Instruction::Move(Box::new(action)));
            }
            StatementKind::FindStack(cards) => {
                let cards = self.cards(cards.as_ref());
                self.emit(span, Instruction::FindStack(Box::new(cards)));
            }

            StatementKind::Assert { condition, message } => {
                self.assertion(condition, message.as_ref())
            }
            StatementKind::AssertOrder { order, message } => {
                self.order_assertion(order, message.as_ref())
            }
            StatementKind::Deduce { target, clues } => self.deduce(target, clues),
            StatementKind::Odds(question) => self.odds(question),
            StatementKind::Reach(condition) => self.reach(condition),

            StatementKind::Display(cards) => self.display(cards),
            StatementKind::Title(_) => {}
            StatementKind::Say(text) => {
                self.aside(Purpose::Audience, |this| this.with_operand(text, Instruction::Say))
            }
            StatementKind::Show(value) => self.aside(Purpose::Audience, |this| {
                let shown = this.optional(value.as_ref());
                this.emit(span, Instruction::Show(shown));
            }),
            StatementKind::Explain => {
                self.aside(Purpose::Audience, |this| _ = this.emit(span, Instruction::Explain))
            }

            _ => unreachable!("a declaration inside a block is an error"),
        }
    }

    fn with_operand(&mut self, expr: &'a Expr, instruction: impl FnOnce(Operand) -> Instruction) {
        let operand = self.operand(expr);
        self.emit(self.frame.statement, instruction(operand));
    }

    pub(super) fn aside(&mut self, purpose: Purpose, inside: impl FnOnce(&mut Self)) {
        let skip = self.emit(self.frame.statement, Instruction::Aside { purpose, target: LATER });
        inside(self);
        self.land([skip]);
    }

    fn declaring(&mut self, name: &Name, value: impl FnOnce(&mut Self, Register)) {
        let register = self.frame.fresh();
        self.scoped(|this| value(this, register));
        self.frame.bind(name.span, register);
    }

    /// A `choose` or a `find`.
    fn picking(&mut self, name: &Name, list: &'a Expr, pick: fn(Register, Operand) -> Instruction) {
        self.declaring(name, |this, to| {
            let list = this.operand(list);
            this.emit_declaring(this.frame.statement, Some(name.span), pick(to, list));
        });
    }

    /// A variable holds the cards that a pile has now, not the pile, so it gets a `Keep`.
    fn assign(&mut self, value: &'a Expr, to: Register) {
        match &value.kind {
            ExprKind::Name(name) if matches!(self.definition(name), Some(Definition::Move(_))) => {
                let call = self.call(name, &[], Some(to));
                self.emit(self.frame.statement, call);
            }
            ExprKind::Name(_) => self.with_operand(value, |from| Instruction::Keep { to, from }),
            _ => {
                self.evaluate(value, to);
                if may_hold_piles(value) && !self.is_call_without_piles(value) {
                    self.emit(value.span, Instruction::Keep { to, from: Operand::Register(to) });
                }
            }
        }
    }

    fn assign_entry(&mut self, value: &'a Expr, to: Register, indexes: &'a [Expr]) {
        let (indexes, entry) = (self.operands(indexes), self.frame.fresh());
        self.assign(value, entry);
        let arguments = [to, entry].map(Operand::Register).into_iter().chain(indexes).collect();
        let change = Instruction::Function { to, function: Function::WithEntry, arguments };
        self.emit(self.frame.statement, change);
    }

    fn conditional(&mut self, branches: &'a [(Expr, Block)], otherwise: Option<&'a Block>) {
        let mut done = Jumps::new();
        for (index, (condition, body)) in branches.iter().enumerate() {
            let is_false = self.branch(condition, false);
            self.block(body);
            if index + 1 < branches.len() || otherwise.is_some() {
                done.push(self.jump(condition.span));
            }
            self.land(is_false);
        }
        otherwise.into_iter().for_each(|body| self.block(body));
        self.land(done);
    }

    fn either(&mut self, span: Span, bodies: &'a [Block]) {
        let words = bodies.iter().map(|body| Some(body.first()?.span.through(body.last()?.span)));
        let branches = vec![LATER; bodies.len()].into();
        let fork = self.emit(span, Instruction::Either { branches, words: words.collect() });
        let mut done = Jumps::new();
        for (index, body) in bodies.iter().enumerate() {
            let here = self.here();
            if let Instruction::Either { branches, .. } = &mut self.program.code[fork as usize] {
                branches[index] = here;
            }
            self.block(body);
            done.push(self.jump(span));
        }
        self.land(done);
    }

    fn leave_move(&mut self, span: Span, value: Option<&'a Expr>) {
        // An own pile is gone after the return, so what is returned can't refer to it.
        let value = value.map(|value| {
            let (from, to) = (self.operand(value), self.frame.fresh());
            self.emit(value.span, Instruction::Keep { to, from });
            Operand::Register(to)
        });
        self.close_own_piles(0);
        self.emit(span, Instruction::Return(value));
    }
}
