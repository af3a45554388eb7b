//! `spectator`, `secretly`, `note`, `ask` and `display`, which fill in the program's directions.

use super::compiler::Compiler;
use super::directions::{Cue, Stage};
use super::instruction::{Instruction, Operand, Purpose};
use crate::cards::Actor;
use crate::resolve::{Definition, Function};
use crate::syntax::tree::{Block, Expr, ExprKind, Learning, Name};

impl<'a> Compiler<'a> {
    pub(super) fn staged(&mut self, actor: Actor, cover: Option<&'a Expr>, body: &'a Block) {
        // The cover is told by whoever was acting before.
        if let Some(cover) = cover {
            self.cue(|this| (Instruction::Say(this.operand(cover)), Cue::Cover));
        }
        let (start, directions) = (self.here(), &mut self.program.directions);
        let index = directions.stages.len();
        let outer = directions.open.replace(index);
        directions.stages.push(Stage { code: start..start, actor, outer });
        body.iter().for_each(|statement| self.statement(statement));
        self.program.directions.stages[index].code.end = self.here();
        self.program.directions.open = outer;
    }

    /// Follows the `let`. The instruction reads nothing, so the variable lives no longer for it.
    pub(super) fn learn(&mut self, how: Learning, name: &Name) {
        let value = Operand::Register(self.variable(name));
        self.cue(|_| (Instruction::Show(None), Cue::Learn { how, name: name.span, value }));
    }

    /// A name is read as after a `note`, which spares the proof a pass over the patter.
    pub(super) fn display(&mut self, cards: &'a Expr) {
        let is_at_hand = match &cards.kind {
            ExprKind::Name(name) => {
                matches!(self.definition(name), Some(Definition::Variable(_) | Definition::Pile(_)))
            }
            other => *other == ExprKind::Deck,
        };
        self.cue(|this| {
            let mut shown = this.operand(cards);
            if !is_at_hand {
                let (to, function) = (this.frame.fresh(), Function::OnTheTable);
                let arguments = [shown].into();
                this.emit(cards.span, Instruction::Function { to, function, arguments });
                shown = Operand::Register(to);
            }
            (Instruction::Show(None), Cue::Display(shown))
        });
    }

    fn cue(&mut self, prepare: impl FnOnce(&mut Self) -> (Instruction, Cue)) {
        self.aside(Purpose::Audience, |this| {
            let (instruction, cue) = this.scoped(prepare);
            let pc = this.emit(this.frame.statement, instruction);
            this.program.directions.cues.insert(pc, cue);
        });
    }
}
