//! How a move gets a free choice made.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::cards::table::{Obstacle, Table};
use crate::compile::Operand;
use crate::machine::event::{Progress, done};
use crate::machine::fault::{Fallible, impossible};
use crate::machine::fork::{Answer, Fork, Ways};
use crate::machine::run::Machine;
use crate::machine::value::Value;
use crate::outcome::ChoiceKind;

impl Machine<'_> {
    #[inline]
    pub(super) fn on_table<T>(
        &mut self,
        action: impl FnOnce(&mut Table) -> Result<T, Obstacle>,
    ) -> Fallible<T> {
        action(&mut self.state.table).map_err(|obstacle| self.eval().obstacle(obstacle))
    }

    /// Takes the driver's answer, or stops to ask for one. Nothing after this may stop the
    /// instruction again.
    #[inline]
    pub(super) fn fork(&mut self, kind: ChoiceKind, ways: Ways) -> ControlFlow<Fork, Answer> {
        let Some(answer) = self.answer.take() else { return Break(Fork { kind, ways }) };
        self.state.phase.has_chosen = true;
        Continue(answer)
    }

    #[inline]
    pub(super) fn way(&mut self, kind: ChoiceKind, ways: Ways) -> ControlFlow<Fork, u64> {
        match self.fork(kind, ways)? {
            Answer::Way(way) => Continue(way),
            Answer::Order(_) => {
                unreachable!("a driver answers a fork of numbered ways with a number")
            }
        }
    }

    #[inline]
    pub(in crate::machine) fn one_of(
        &mut self,
        kind: ChoiceKind,
        ways: usize,
    ) -> ControlFlow<Fork, usize> {
        self.way(kind, Ways::Even(ways as u64)).map_continue(|way| way as usize)
    }

    pub(in crate::machine) fn choose(
        &mut self,
        kind: ChoiceKind,
        list: Operand,
    ) -> Progress<Value> {
        let ways = self.eval().items(self.read(list))?.len();
        if ways == 0 {
            return Err(impossible(
                "there is nothing to choose from",
                "the list is empty; a range like `5..4` has no entries",
            ));
        }
        let way = ask!(match kind {
            ChoiceKind::Overhand =>
                self.way(kind, Ways::OverhandPacket(ways)).map_continue(|way| way as usize),
            _ => self.one_of(kind, ways),
        });
        done(self.eval().items(self.read(list))?.get(way))
    }
}
