//! One step of a machine whose piles may hold stretches. See [`Stretches`].
//!
//! The ordinary instructions take a stretch for one card. That is right for whatever moves whole
//! piles, or handles only the cards at one end. So each instruction is either made ready to run
//! as usual, or has its counts worked out here, or is refused.

use std::mem;
use std::ops::ControlFlow::{Break, Continue};

use super::evaluate::compare_numbers;
use super::event::Event;
use super::moves::side;
use super::run::Machine;
use super::value::Value;
use crate::cards::table::{Pile, PileId};
use crate::compile::{Cards, Function, Instruction, Move, Operand, Positions, Test};
use crate::symbolic::{Attempt, Obstruction, Sizer, Stretches, Sum, required};
use crate::syntax::tree::{Comparison, Pickup, Rearrangement, Share, Side, Spot};

impl Machine<'_> {
    /// As [`Self::step`].
    pub(crate) fn step_with(&mut self, stretches: &mut Stretches) -> Attempt<Option<Event>> {
        let is_done = SizedStep { machine: self, stretches }.intercept()?;
        Continue(if is_done { None } else { self.step() })
    }

    /// The two facts of which one must hold: that the sum is not negative, and that it is.
    pub(crate) fn signs_of(&mut self, sum: Sum, stretches: &mut Stretches) -> Attempt<[Sum; 2]> {
        let opposite = SizedStep { machine: self, stretches }.sizer().opposite(&sum)?;
        Continue([sum, opposite])
    }
}

struct SizedStep<'m, 'a> {
    machine: &'m mut Machine<'a>,
    stretches: &'m mut Stretches,
}

impl SizedStep<'_, '_> {
    /// Gives whether the instruction has been carried out.
    fn intercept(&mut self) -> Attempt<bool> {
        use Instruction as I;
        let (instruction, next) = (self.machine.instruction(), self.machine.state.pc + 1);
        let value = match *instruction {
            I::Move(ref action) => {
                let is_done = self.make(action)?;
                self.machine.state.pc += u32::from(is_done);
                return Continue(is_done);
            }
            _ if self.stretches.has_no_stretch() => return Continue(false),
            I::Branch { test: Test::Compare { how, left, right }, when, target }
                if let Some(truth) = self.compare(how, left, right)? =>
            {
                self.machine.state.pc = if truth == when { target } else { next };
                return Continue(true);
            }
            I::Compare { how, left, right, .. }
                if let Some(truth) = self.compare(how, left, right)? =>
            {
                Value::Bool(truth)
            }
            I::Function { function: Function::Size, ref arguments, .. }
                if let Some(pile) = self.stretched(arguments[0]) =>
            {
                self.on_pile(pile, |sizer, pile| sizer.size(&pile.cards))?.into()
            }
            I::Index { list, index, .. } => {
                return self.expose(list, index).map_continue(|()| false);
            }
            // These only pass a pile on, without reading it.
            I::Copy { .. } | I::Call { .. } | I::Return(_) | I::List { .. } | I::Next { .. } => {
                return Continue(false);
            }
            I::Walk { list, .. } | I::Choose { list, .. } if self.stretched(list).is_none() => {
                return Continue(false);
            }
            // These count the places in a pile that they are not given.
            I::Function { function: Function::Position, ref arguments, .. }
                if arguments.len() == 1 =>
            {
                return Break(Obstruction::Unsupported);
            }
            I::Deck(_) => return Break(Obstruction::Unsupported),
            _ => return self.reads_no_stretch(instruction).map_continue(|()| false),
        };
        *self.machine.register(instruction.overwrites().expect("it has a result")) = value;
        self.machine.state.pc = next;
        Continue(true)
    }

    fn make(&mut self, action: &Move) -> Attempt<bool> {
        let is_lazy = |count| self.machine.read(count).is_lazy() && self.sum(count).is_some();
        match *action {
            Move::Take { count, from, to } if is_lazy(count) || self.stretched(from).is_some() => {
                return self.transfer(count, [from, to], None);
            }
            Move::DealTo {
                share: Share::InAll(count) | Share::Each(count),
                from,
                ref to,
                side,
            } if to.len() == 1 && (is_lazy(count) || self.stretched(from).is_some()) => {
                return self.transfer(count, [from, to[0]], Some(side));
            }
            _ if self.stretches.has_no_stretch() => {}
            // It doesn't matter what lies in a pile that only gets cards on top.
            Move::Take { .. } => {}
            Move::DealTo { share: Share::EveryCard, ref to, .. }
                if let [only] = to[..]
                    && let Value::Pile(_) = self.machine.read(only) => {}
            Move::DealTo { from, .. } => required(self.stretched(from).is_none())?,
            Move::Put { cards, spot: Spot::On | Spot::Under, .. }
            | Move::Rearrange { how: Rearrangement::Flip | Rearrangement::Reverse, cards }
            | Move::FlipEach(cards) => match cards.positions {
                Some(Positions::Listed(index)) => self.expose(cards.list, index)?,
                Some(_) => required(self.stretched(cards.list).is_none())?,
                None => {}
            },
            Move::Shuffle { cards: Cards { list, positions: None }, ref keeping }
                if let Some(pile) = self.stretched(list).filter(|_| keeping.is_empty()) =>
            {
                self.on_pile(pile, |sizer, pile| sizer.make_opaque(pile))?;
                self.machine.visited.insert(self.machine.state.pc as usize);
                return Continue(true);
            }
            // Which piles are turned over would depend on the sides of stretches that may be empty.
            Move::Pickup(ref how) => {
                let is_face_up = self.machine.state.table.deal.is_some_and(|deal| deal.face_up);
                required(!is_face_up && !matches!(how, Pickup::Peirce))?;
            }
            _ => self.reads_no_stretch(self.machine.instruction())?,
        }
        Continue(false)
    }

    /// `take`, or with the side that it names if any, `deal`.
    fn transfer(
        &mut self,
        count: Operand,
        piles: [Operand; 2],
        deal: Option<Option<Side>>,
    ) -> Attempt<bool> {
        let (Some(count), [Ok(from), Ok(to)]) =
            (self.sum(count), piles.map(|it| self.machine.read(it).pile()))
        else {
            return Break(Obstruction::Unsupported);
        };
        let held = self.machine.eval().held_cards();
        let slots = self.on_pile(from, |sizer, pile| sizer.divide(pile, &count, held))?;
        let table = &mut self.machine.state.table;
        let moved = match deal {
            Some(written) => table.deal(slots, from, &[to], side(written)),
            None => table.take(slots, from, to),
        };
        required(moved.is_ok()).map_continue(|()| true)
    }

    /// `None` unless one side is a sum and the other a number of some kind.
    fn compare(&mut self, how: Comparison, left: Operand, right: Operand) -> Attempt<Option<bool>> {
        let has_a_sum =
            [left, right].iter().any(|&it| matches!(self.machine.read(it), Value::Sum(_)));
        let outcomes = [-1, 0, 1].map(|sign| compare_numbers(how, sign, 0));
        let (true, Some(left), Some(right), [Some(less), Some(equal), Some(greater)]) =
            (has_a_sum, self.sum(left), self.sum(right), outcomes)
        else {
            return Continue(None);
        };
        let sizer = self.sizer();
        Continue(Some(if less != equal && !sizer.is_at_least(&left, &right)? {
            less
        } else if greater != equal && !sizer.is_at_least(&right, &left)? {
            greater
        } else {
            equal
        }))
    }

    /// Makes `list[index]` fit to be run as usual.
    fn expose(&mut self, list: Operand, index: Operand) -> Attempt<()> {
        match (self.stretched(list), self.machine.read(index)) {
            (None, _) => Continue(()),
            (Some(pile), &Value::Number(cards)) => {
                self.on_pile(pile, |sizer, pile| sizer.expose(pile, cards))
            }
            _ => Break(Obstruction::Unsupported),
        }
    }

    fn reads_no_stretch(&self, instruction: &Instruction) -> Attempt<()> {
        required(
            !instruction.reads().into_iter().any(|it| self.holds_a_stretch(self.machine.read(it))),
        )
    }

    fn holds_a_stretch(&self, value: &Value) -> bool {
        match value {
            &Value::Pile(pile) => {
                self.machine.table().pile(pile).is_ok_and(|it| self.stretches.are_in(it))
            }
            Value::List(list) | Value::Walk(list, _) if list.holds_piles() => {
                list.underlying(0).iter().any(|entry| self.holds_a_stretch(entry))
            }
            _ => false,
        }
    }

    /// The pile that an operand is, if that holds a stretch.
    fn stretched(&self, operand: Operand) -> Option<PileId> {
        match *self.machine.read(operand) {
            ref value @ Value::Pile(pile) if self.holds_a_stretch(value) => Some(pile),
            _ => None,
        }
    }

    fn sum(&self, operand: Operand) -> Option<Sum> {
        let sum = self.machine.eval().as_sum(self.machine.read(operand))?;
        sum.residue.is_none().then(|| sum.into_owned())
    }

    fn sizer(&mut self) -> Sizer<'_> {
        let Machine { state, context, .. } = &mut *self.machine;
        Sizer { stretches: self.stretches, inquirer: &context.inquirer, pack: &mut state.pack }
    }

    fn on_pile<T>(
        &mut self,
        id: PileId,
        action: impl FnOnce(&mut Sizer, &mut Pile) -> Attempt<T>,
    ) -> Attempt<T> {
        required(self.machine.table().pile(id).is_ok())?;
        let mut pile = mem::take(self.machine.state.table.pile_mut(id));
        let result = action(&mut self.sizer(), &mut pile);
        *self.machine.state.table.pile_mut(id) = pile;
        result
    }
}
