//! A formula of one card is as good as a feature: an unknown card is asked for the result and no more.

use super::pack::{FaceSet, Question};
use super::{Event, Interrupt, Machine, Mode, Value};
use crate::base::budget::Budget;
use crate::cards::Face;
use crate::cards::table::CardId;
use crate::compile::{EntryPoint, RoutineId};

/// What a formula gives for each playing card, where that is a number.
#[derive(Debug)]
pub(crate) struct Tabulated {
    results: [Option<i32>; Face::PLAYING as usize],
    /// For each face, those with the same result.
    alike: [FaceSet; Face::PLAYING as usize],
}

impl Tabulated {
    #[inline(always)]
    pub(super) fn result(&self, face: Face) -> Option<i64> {
        self.results.get(face.code() as usize).copied().flatten().map(i64::from)
    }

    #[inline]
    pub(super) fn like(&self, playing: Face) -> FaceSet {
        self.alike[playing.code() as usize]
    }
}

impl Machine<'_> {
    /// `None` if the formula must be run after all.
    #[inline(always)]
    pub(super) fn look_up(
        &self,
        formula: RoutineId,
        card: CardId,
    ) -> Result<Option<i64>, Interrupt> {
        let table =
            self.executable.formulas[formula as usize].get_or_init(|| self.tabulate(formula));
        let Some(table) = table else { return Ok(None) };
        Ok(table.result(match self.state.pack.seen(card) {
            Some(face) => face,
            None => self.ask(card, Question::Formula(table))?.face,
        }))
    }

    #[cold]
    fn tabulate(&self, formula: RoutineId) -> Option<Box<Tabulated>> {
        let budget = Budget::default();
        let mut machine =
            Machine::new(self.executable, EntryPoint(formula), &[], Mode::Plain, &budget);
        let opening = machine.state.clone();
        let results = std::array::from_fn(|code| {
            machine.resume_from(&opening);
            machine.state.registers[0] = Value::Face(Face::from_code(code as u32));
            matches!(machine.run(), Event::End)
                .then(|| machine.state.registers[0].number().ok()?.try_into().ok())?
        });
        let giving = |result| {
            FaceSet::of(
                FaceSet::playing_faces().filter(|face| results[face.code() as usize] == result),
            )
        };
        results
            .iter()
            .any(Option::is_some)
            .then(|| Box::new(Tabulated { results, alike: results.map(giving) }))
    }
}
