//! The `deck` statement.

use crate::base::limits;
use crate::cards::{Face, Printing};
use crate::compile::Operand;
use crate::diagnostic::Code;
use crate::machine::context::Mode;
use crate::machine::evaluate::{Evaluator, numbered_face};
use crate::machine::event::{Eval, Progress, done};
use crate::machine::fault::{Fallible, fault, too_large};
use crate::machine::run::Machine;
use crate::machine::state::{Caller, State};
use crate::machine::value::Value;

impl Machine<'_> {
    pub(in crate::machine) fn lay_deck(&mut self, cards: Operand) -> Progress<()> {
        let cards = ask!(cards_to_lay(self.eval(), self.read(cards))?);
        let faces: Vec<Face> = cards.iter().map(|card| card.face).collect();
        self.context.spend(faces.len())?;
        let is_in_a_check =
            self.context.mode != Mode::Plain || !self.context.inquirer.allowed.is_empty();
        let kept = ask!(self.variables_without_the_table(is_in_a_check)?);
        let State { registers, table, pack, pc, .. } = &mut self.state;
        registers.iter_mut().filter(|value| value.holds_cards()).for_each(Value::clear);
        kept.into_iter().for_each(|(index, value)| registers[index] = value);
        // Outside a check, the attribute of the pack's faces is needed only for backs.
        let needs_faces = is_in_a_check || cards.iter().any(|card| card.back.is_some());
        table.lay(faces.len());
        pack.lay(&faces, needs_faces.then(|| self.context.attribute_of_faces(&cards)).flatten());
        self.visited.insert(*pc as usize);
        done(())
    }

    /// A card that is kept past the clearing of the table is from then on looked up like a literal.
    fn variables_without_the_table(&self, only_live: bool) -> Eval<Vec<(usize, Value)>> {
        let State { ref registers, ref callers, pc, base, .. } = self.state;
        let live = || State::live_in(callers, Caller { pc: pc + 1, base }, self.context.program);
        let mut needed: Vec<_> =
            if only_live { live().collect() } else { (0..registers.len()).collect() };
        needed.retain(|&index| registers[index].holds_cards());
        let eval = self.eval();
        let as_literal = &mut |card: &Value| done(ask!(eval.printing(card)?).into());
        eval.each_of(needed, |at| {
            done((at, ask!(registers[at].map_parts(Value::holds_cards, as_literal)?)))
        })
    }
}

fn cards_to_lay(eval: Evaluator, cards: &Value) -> Eval<Vec<Printing>> {
    let within_limit = |size| match size {
        ..=limits::CARDS => Ok(size),
        _ => Err(too_large("this deck", limits::CARDS, "cards")),
    };
    if let Value::Number(_) = cards {
        let numbers = 1..=within_limit(cards.as_count()?)? as i64;
        return done(numbers.map(|it| Ok(numbered_face(it)?.into())).collect::<Fallible<_>>()?);
    } else if let Value::Text(_) = cards {
        let help = "a file is read with `deck from \"FILE\"`; cards with words go in a list";
        return Err(fault(Code::WrongKind, "a card is needed here, but this is a string", help));
    }
    let mut laid = Vec::new();
    ask!(eval.each_leaf(cards, &mut |card| {
        laid.push(ask!(eval.printing(&card)?));
        within_limit(laid.len()).and(done(()))
    })?);
    done(laid)
}
