use super::Compiler;
use super::declarations::Namespace;
use super::emitter::{Jumps, LATER};
use super::expressions::may_hold_piles;
use super::instruction::{Instruction, Operand, Purpose, Register};
use super::program::Constant;
use super::scope::OpenLoop;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Quoted, Statement, StatementKind};

impl<'a> Compiler<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.scoped(|this| block.iter().for_each(|statement| this.statement(statement)));
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        if self.is_halted() {
            return;
        }
        let outer = self.scope.begin_statement(statement.span);
        let span = statement.span;
        match &statement.kind {
            StatementKind::Let { name, value } => {
                self.declaring(name, |this, to| this.assign(value, to))
            }
            StatementKind::Choose { name, list } => {
                self.picking(name, list, |to, list| Instruction::Choose { to, list })
            }
            StatementKind::Find { name, list } => {
                self.picking(name, list, |to, list| Instruction::Find { to, list })
            }
            StatementKind::OwnPile(name) => {
                let own = self.piles.own_name(&name.text);
                self.declaring(name, |this, to| {
                    _ = this.emit(span, Instruction::OpenPile { to, name: own })
                });
                self.scope
                    .own_piles
                    .extend(self.scope.variable(&name.text).map(|register| (span, register)));
            }
            other => self.scoped(|this| this.plain_statement(other, span)),
        }
        self.scope.statement = outer;
    }

    /// A statement that declares nothing for those after it.
    fn plain_statement(&mut self, statement: &'a StatementKind, span: Span) {
        match statement {
            StatementKind::Assign { name, value } => self.reassign(name, value),
            StatementKind::Call { name, arguments, otherwise } => {
                self.call_statement(span, name, arguments, otherwise.as_deref())
            }
            StatementKind::If { branches, otherwise } => {
                self.conditional(branches, otherwise.as_ref())
            }
            StatementKind::Repeat { count, body } => self.repeat(span, count, body),
            StatementKind::While { condition, body } => {
                self.open_loop(span, body, |this, counter| {
                    this.emit(span, Instruction::Round { counter });
                    this.branch(condition, false)
                })
            }
            StatementKind::RepeatAny(body) => self.open_loop(span, body, |this, counter| {
                vec![this.emit(span, Instruction::Again { counter, target: LATER })]
            }),
            StatementKind::For { name, list, body } => {
                self.walk(span, name, list, |this| this.loop_body(body))
            }
            StatementKind::Break => self.leave_loop(span),
            StatementKind::Return(value) => self.leave_move(span, value.as_ref()),
            StatementKind::Either(branches) => self.either(span, branches),

            StatementKind::Deck(cards) => self.with_operand(cards, Instruction::Deck),
            StatementKind::DeckFrom(path) => self.deck_from(span, path),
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
            StatementKind::Odds { value, given, claim } => {
                self.odds(value, given.as_ref(), claim.as_deref())
            }
            StatementKind::Reach(condition) => self.reach(condition),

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

            _ => self.misplaced(
                span,
                "this belongs at the top level of a script",
                "move it out of the `{ … }` around it",
            ),
        }
    }

    fn misplaced(&mut self, span: Span, message: &str, help: &str) {
        self.diagnostics.push(
            Diagnostic::error(Code::Misplaced, message).label(span, "not allowed here").help(help),
        );
    }

    fn with_operand(&mut self, expr: &'a Expr, instruction: impl FnOnce(Operand) -> Instruction) {
        let operand = self.operand(expr);
        self.emit(self.scope.statement, instruction(operand));
    }

    pub(super) fn aside(&mut self, purpose: Purpose, inside: impl FnOnce(&mut Self)) {
        let skip = self.emit(self.scope.statement, Instruction::Aside { purpose, target: LATER });
        inside(self);
        self.land([skip]);
    }

    pub(super) fn declare(&mut self, name: &'a Name, register: Register) {
        self.scope.declare(&name.text, register);
        self.declarations.variables.insert(&name.text);
    }

    /// The new name can't be seen while its value is worked out, so `let size = size + 1` reads the old one.
    fn declaring(&mut self, name: &'a Name, value: impl FnOnce(&mut Self, Register)) {
        let register = self.scope.fresh();
        self.scoped(|this| value(this, register));
        self.declare(name, register);
    }

    fn picking(
        &mut self,
        name: &'a Name,
        list: &'a Expr,
        pick: fn(Register, Operand) -> Instruction,
    ) {
        self.declaring(name, |this, to| this.with_operand(list, |list| pick(to, list)));
        if let Some(site) = self.emitter.program.sites.last_mut() {
            site.declares = Some(name.span);
        }
    }

    fn assign(&mut self, value: &'a Expr, to: Register) {
        if let Some(call) = self.move_with_value(value, to) {
            self.emit(value.span, call);
        } else if let ExprKind::Name(name) = &value.kind {
            self.with_operand(value, |from| Instruction::Keep { to, from });
            return self.note_bare_call(name);
        } else {
            self.evaluate(value, to);
        }
        let last = self
            .emitter
            .program
            .code
            .last()
            .filter(|_| matches!(value.kind, ExprKind::Call { .. }));
        if may_hold_piles(value) && !last.is_some_and(Instruction::gives_no_pile) {
            self.emit(value.span, Instruction::Keep { to, from: Operand::Register(to) });
        }
    }

    fn move_with_value(&mut self, value: &'a Expr, to: Register) -> Option<Instruction> {
        let ExprKind::Call { name, arguments } = &value.kind else { return None };
        self.call(value.span, self.declared_move(name)?, arguments, Some(to))
    }

    fn reassign(&mut self, name: &'a Name, value: &'a Expr) {
        let variable = self.scope.variable(&name.text);
        match variable
            .filter(|register| self.scope.own_piles.iter().all(|(_, pile)| pile != register))
        {
            Some(register) => self.assign(value, register),
            None => self.cannot_assign(name),
        }
    }

    fn call_statement(
        &mut self,
        span: Span,
        name: &'a Name,
        arguments: &'a [Expr],
        otherwise: Option<&'a StatementKind>,
    ) {
        let is_function = self.declared(Namespace::Routines, &name.text).is_some()
            || super::builtins::function(&name.text, false).is_some();
        match (self.declared_move(name), otherwise) {
            (Some(declared), _) => {
                if let Some(call) = self.call(span, declared, arguments, None) {
                    self.emit(span, call);
                }
            }
            (None, Some(built_in)) => self.plain_statement(built_in, span),
            (None, None) if is_function => {
                let message =
                    format!("`{}` is a function: it gives a value, and moves no card", name.text);
                self.misplaced(
                    span,
                    &message,
                    "put `show` before it to see the value, or keep it with `let`",
                );
            }
            (None, None) => self.unknown_move(name),
        }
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

    fn either(&mut self, span: Span, branches: &'a [Block]) {
        let fork = self.emit(span, Instruction::End);
        let (mut starts, mut done) = (Vec::new(), Jumps::new());
        for body in branches {
            starts.push(self.here());
            self.block(body);
            done.push(self.jump(span));
        }
        self.land(done);
        let words = branches.iter().map(|body| Some(body.first()?.span.through(body.last()?.span)));
        self.emitter.program.code[fork as usize] =
            Instruction::Either { branches: starts.into(), words: words.collect() };
    }

    fn repeat(&mut self, span: Span, count: &'a Expr, body: &'a Block) {
        let (walk, unread) = (self.scope.fresh(), self.scope.fresh());
        self.with_operand(count, |count| Instruction::Rounds { to: walk, count });
        self.looping(span, walk, false, |this| {
            let exhausted = this.emit(span, Instruction::Next { to: unread, walk, target: LATER });
            [vec![exhausted], this.loop_body(body)].concat()
        });
    }

    fn open_loop(
        &mut self,
        span: Span,
        body: &'a Block,
        head: impl FnOnce(&mut Self, Register) -> Jumps,
    ) {
        let counter = self.scope.fresh();
        self.set(span, counter, Constant::Number(0));
        self.looping(span, counter, true, |this| {
            [head(this, counter), this.loop_body(body)].concat()
        });
    }

    /// Gives the jumps of the body's `break`s.
    fn loop_body(&mut self, body: &'a Block) -> Jumps {
        self.scope
            .loops
            .push(OpenLoop { breaks: Jumps::new(), own_piles: self.scope.own_piles.len() });
        self.block(body);
        self.scope.loops.pop().map(|open| open.breaks).unwrap_or_default()
    }

    fn leave_loop(&mut self, span: Span) {
        let Some(mut open) = self.scope.loops.pop() else {
            return self.misplaced(
                span,
                "there is no loop to leave",
                "`break` belongs inside `repeat`, `while` or `for`",
            );
        };
        self.close_own_piles(open.own_piles);
        open.breaks.push(self.jump(span));
        self.scope.loops.push(open);
    }

    fn leave_move(&mut self, span: Span, value: Option<&'a Expr>) {
        if !self.scope.is_move {
            return self.misplaced(
                span,
                "there is no move to return from",
                "`return` belongs inside `move … { … }`",
            );
        }
        // An own pile is gone after the return, so what is returned can't refer to it.
        let value = value.map(|value| {
            let (from, to) = (self.operand(value), self.scope.fresh());
            self.emit(value.span, Instruction::Keep { to, from });
            Operand::Register(to)
        });
        self.close_own_piles(0);
        self.emit(span, Instruction::Return(value));
    }

    fn deck_from(&mut self, span: Span, path: &Quoted) {
        match (self.input.read_stack)(path) {
            Ok(faces) => {
                let cards = self.constant(Constant::Faces(faces));
                self.emit(span, Instruction::Deck(cards));
            }
            Err(error) => self.diagnostics.push(error),
        }
    }
}
