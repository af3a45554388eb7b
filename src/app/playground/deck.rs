//! The deck that the routine leaves, as a stack file.

use itertools::Itertools;
use serde_json::{Value, json};

use super::routine::{Routine, trouble};
use crate::base::budget::Budget;
use crate::cards::CardView;
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::Verdict;
use crate::perform::{Nobody, Random};
use crate::prove;
use crate::script::EntryPoint;
use crate::stack_file::{self, Format, lost_backs};

pub(super) fn save(routine: &Routine, seed: u64, budget: &Budget) -> Value {
    let saved = final_deck(routine, seed, budget).and_then(|deck| {
        let faces = deck.iter().map(|card| card.face).collect_vec();
        let (format, ending) = match faces.iter().any(|face| face.is_word()) {
            true => (Format::Json, "json"),
            false => (Format::Text, "txt"),
        };
        let text = stack_file::write(&faces, format)?;
        Ok(json!({ "text": text, "ending": ending, "warning": lost_backs(&deck).map(trouble) }))
    });
    saved.unwrap_or_else(|error| json!({ "refusal": trouble(error) }))
}

fn final_deck(routine: &Routine, seed: u64, budget: &Budget) -> Result<Vec<CardView>, Diagnostic> {
    let refusal = |why| Diagnostic::error(Code::UnwritableFile, why);
    let script = routine.load(budget).map_err(|_| refusal("the script has a mistake"))?;
    let performance = prove::run(
        &script,
        EntryPoint::MAIN.into(),
        &mut Random::seeded(seed),
        &mut Nobody,
        budget,
    );
    match performance.verdict {
        Verdict::Passed => Ok(performance.table.deck().to_vec()),
        _ => Err(refusal("the performance doesn't get to its end")),
    }
}
