//! `sort(hand) == wanted` is false as soon as one card is not among those wanted, whatever the others are.

use crate::cards::Face;
use crate::compile::{Feature, Operand, Register};
use crate::machine::pack::Question;
use crate::machine::value::{Contents, List};
use crate::machine::{Interrupt, Machine, Mode, Value};

/// Longer lists are sorted as they are.
const MOST_WANTED: usize = 64;

impl Machine<'_> {
    /// Empties a walk of cards that can't sort into `wanted`, so that the sort needn't look at them. It does so only
    /// where neither the sort nor the comparison could fail, and never in a performance, which may show both sides.
    pub(in crate::machine) fn sift(
        &mut self,
        walk: Register,
        feature: Option<Feature>,
        wanted: Operand,
    ) -> Result<(), Interrupt> {
        if self.mode != Mode::Plain
            && self.has_a_stranger(
                self.read(Operand::Register(walk)),
                feature,
                self.read(wanted),
            )?
        {
            *self.register(walk) = Value::Walk(List::of([])?, 0);
        }
        Ok(())
    }

    fn has_a_stranger(
        &self,
        walk: &Value,
        feature: Option<Feature>,
        wanted: &Value,
    ) -> Result<bool, Interrupt> {
        let (Value::Walk(list, _), Some(keys)) = (walk, self.keys(wanted, feature)) else {
            return Ok(false);
        };
        let Contents::Built(entries) = list.contents() else { return Ok(false) };
        let card = |entry: &Value| if let Value::Card(card) = *entry { Some(card) } else { None };
        let Some(cards) = entries.iter().map(card).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        let is_wanted = |face: Face| {
            keys.contains(&if feature.is_some() { face.value() } else { face.code().into() }).into()
        };
        for card in cards {
            if !self
                .ask(card, Question::Test(feature.unwrap_or(Feature::Name), &is_wanted))?
                .is_yes()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The numbers of a list that is compared with values, or else the codes of its faces if all are known.
    fn keys(&self, wanted: &Value, feature: Option<Feature>) -> Option<Vec<i64>> {
        let entries =
            self.items(wanted).ok().filter(|entries| (1..=MOST_WANTED).contains(&entries.len()))?;
        let key = |entry| match (entry, feature) {
            (Value::Number(number), Some(Feature::Value)) => Some(number),
            (Value::Face(face), None) => Some(face.code().into()),
            (Value::Card(card), None) => self.state.pack.seen(card).map(|face| face.code().into()),
            _ => None,
        };
        entries.iter().map(key).collect()
    }
}
