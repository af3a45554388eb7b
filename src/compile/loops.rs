//! Loops: those of statements, and those behind a list made by `for`.

use super::compiler::{Compiler, LATER};
use super::frame::{Jumps, OpenLoop};
use super::instruction::{Instruction, Register, Walking};
use super::program::{Constant, Loop};
use crate::diagnostic::Span;
use crate::syntax::tree::{Block, Clause, Expr, Name};

impl<'a> Compiler<'a> {
    pub(super) fn repeat(&mut self, span: Span, count: &'a Expr, body: &'a Block) {
        let (walk, unread) = (self.frame.fresh(), self.frame.fresh());
        let count = self.operand(count);
        self.emit(span, Instruction::Rounds { to: walk, count });
        self.looping(span, walk, false, |this| {
            let exhausted = this.emit(span, Instruction::Next { to: unread, walk, target: LATER });
            [vec![exhausted], this.loop_body(body)].concat()
        });
    }

    /// A `while` or a `repeat any`. `head` is given the counter, and gives the jumps that leave.
    pub(super) fn open_ended_loop(
        &mut self,
        span: Span,
        body: &'a Block,
        head: impl FnOnce(&mut Self, Register) -> Jumps,
    ) {
        let counter = self.frame.fresh();
        self.set(span, counter, Constant::Number(0));
        self.looping(span, counter, true, |this| {
            [head(this, counter), this.loop_body(body)].concat()
        });
    }

    /// Emits a loop over a list. `body` gives the jumps that leave it early.
    pub(super) fn walk(
        &mut self,
        span: Span,
        name: &Name,
        list: &'a Expr,
        walking: Walking,
        body: impl FnOnce(&mut Self) -> Jumps,
    ) {
        let (walk, entry) = (self.frame.fresh(), self.frame.fresh());
        let from = self.scoped(|this| this.operand(list));
        self.emit(list.span, Instruction::Walk { to: walk, list: from, walking });
        self.frame.bind(name.span, entry);
        let outer = self.frame.walked.replace(name.span);
        self.looping(span, walk, false, |this| {
            let exhausted = this.emit(span, Instruction::Next { to: entry, walk, target: LATER });
            [body(this), vec![exhausted]].concat()
        });
        self.frame.walked = outer;
    }

    /// Emits `innermost` inside the loops and filters of `for … if … for …`, and gives its jumps,
    /// which leave them all. `walking` is for the outermost loop.
    pub(super) fn clauses(
        &mut self,
        clauses: &'a [Clause],
        walking: Walking,
        innermost: &mut dyn FnMut(&mut Self) -> Jumps,
    ) -> Jumps {
        self.scoped(|this| match clauses.split_first() {
            None => innermost(this),
            Some((Clause::If(condition), rest)) => {
                let skipped = this.branch(condition, false);
                let leaving = this.clauses(rest, Walking::InOrder, innermost);
                this.land(skipped);
                leaving
            }
            Some((Clause::For { name, list }, rest)) => {
                let mut leaving = Jumps::new();
                this.walk(name.span.through(list.span), name, list, walking, |this| {
                    leaving = this.clauses(rest, Walking::InOrder, innermost);
                    Jumps::new()
                });
                leaving
            }
        })
    }

    /// Gives the jumps of the body's `break`s.
    pub(super) fn loop_body(&mut self, body: &'a Block) -> Jumps {
        let own_piles = self.frame.own_piles.len();
        self.frame.loops.push(OpenLoop { breaks: Jumps::new(), own_piles });
        self.block(body);
        self.frame.loops.pop().map(|open| open.breaks).unwrap_or_default()
    }

    pub(super) fn leave_loop(&mut self, span: Span) {
        let mut open = self.frame.loops.pop().expect("a `break` outside a loop is an error");
        self.close_own_piles(open.own_piles);
        open.breaks.push(self.jump(span));
        self.frame.loops.push(open);
    }

    /// `round` emits one round, and gives the jumps that leave.
    fn looping(
        &mut self,
        span: Span,
        counter: Register,
        open_ended: bool,
        round: impl FnOnce(&mut Self) -> Jumps,
    ) {
        let (head, outer, index) = (self.here(), self.innermost_loop, self.program.loops.len());
        self.program.loops.push(Loop { span, end: LATER, counter, open_ended, outer });
        self.innermost_loop = Some(index as u32);
        let exits = round(self);
        self.program.loops[index].end = self.emit(span, Instruction::Jump { target: head });
        self.innermost_loop = outer;
        self.land(exits);
    }
}
