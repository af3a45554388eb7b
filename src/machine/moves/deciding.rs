//! `decide`: the rule is shown the clues, and nothing else.

use crate::compile::Decision;
use crate::machine::evaluate::Evaluator;
use crate::machine::event::{Eval, Event, Progress, done, stop};
use crate::machine::fault::impossible;
use crate::machine::fork::{Answer, Fork, Ways};
use crate::machine::rule::{Otherwise, Situation};
use crate::machine::run::Machine;
use crate::machine::value::Value;
use crate::outcome::ChoiceKind;

impl Evaluator<'_> {
    pub(in crate::machine) fn situation(self, decision: &Decision) -> Eval<Situation> {
        let clues = ask!(self.each_of(&decision.clues, |&clue| self.plain(self.read(clue)))?);
        done(Situation { decide: self.state.pc, clues: clues.into() })
    }
}

impl Machine<'_> {
    pub(in crate::machine) fn decide(&mut self, decision: &Decision) -> Progress<Value> {
        let (rule, entries) =
            (self.context.rule, self.eval().items(self.read(decision.list))?.len());
        let situation = ask!(self.eval().situation(decision)?);
        if entries == 0 {
            return Err(impossible(
                "there is nothing to decide on",
                "the list is empty; a range like `5..4` has no entries",
            ));
        }
        // A decision is no free choice, so a `find` may still follow it.
        let way = match self.answer.take() {
            Some(Answer::Way(way)) => way as usize,
            _ if rule.otherwise == Otherwise::Stop && !rule.rows.contains_key(&situation) => {
                return stop(Event::MissingRow);
            }
            _ if rule.is_open() => {
                let ways = if rule.rows.contains_key(&situation) { 1 } else { entries as u64 };
                return stop(Event::Fork(Fork {
                    kind: ChoiceKind::Decide,
                    ways: Ways::Even(ways),
                }));
            }
            _ => 0,
        };
        let (eval, list) = (self.eval(), self.read(decision.list));
        let index = eval.index_of(rule.index(&situation, way) as i64 + 1, entries, list)?;
        done(eval.items(list)?.get(index))
    }
}
