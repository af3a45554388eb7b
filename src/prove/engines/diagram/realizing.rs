//! From a path through the diagram to a real performance that fails.
//!
//! The machine follows the path with copies, as it did when the diagram was made, so that it looks
//! at the same draws in the same order. Beside it, a second state gives each draw a real card.

use std::vec;

use super::unfolding::{self, MOST_ROUNDS, Pick};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::{Answer, Event, Mode, State};
use crate::perform::{Prompt, Spectator};
use crate::prove::case::Case;
use crate::prove::witness::{Refutation, perform};

/// `None` unless the plain machine fails too.
pub(super) fn refutation(case: Case, picks: &[Pick]) -> Option<Refutation> {
    let way = |pick: &Pick| if let Pick::Way(way) = *pick { Some(way) } else { None };
    let options: Vec<u64> = picks.iter().filter_map(way).collect();
    let orders = mix_orders(case, picks)?.into_iter();
    let mut spectator = PathSpectator { options: options.clone().into_iter(), orders };
    Refutation::of(case, perform(case, &mut spectator, &|_, _| false), &options)
}

/// The order of each shuffle that comes before the first draw.
fn mix_orders(case: Case, picks: &[Pick]) -> Option<Vec<Vec<u32>>> {
    let mut machine = unfolding::machine(case, Mode::Traced);
    let (mut picks, mut real, mut rounds) = (picks, None::<State>, 0);
    while let [pick, rest @ ..] = picks {
        match (machine.step(), *pick) {
            (None | Some(Event::Odds(..)), _) => continue,
            (Some(Event::Round), _) if rounds < MOST_ROUNDS => {
                rounds += 1;
                continue;
            }
            (Some(Event::Fork(fork)), Pick::Way(way)) if fork.allows(&Answer::Way(way)) => {
                machine.answer(Answer::Way(way))
            }
            (Some(Event::Reveal(reveal)), pick) => {
                let (card, real) =
                    (reveal.draw()?, real.get_or_insert_with(|| machine.state.clone()));
                let State { pack, table, .. } = &mut machine.state;
                if pack.classes_in(pack.urn_of(card)?).is_none() {
                    // A shuffle of shuffled cards, which the diagram saw through.
                    pack.draw_one_of(card, None, table)?;
                    real.pack.draw_one_of(card, None, &mut real.table)?;
                    continue;
                }
                let Pick::Card(class) = pick else { return None };
                let drawn = real.pack.draw_one_of(card, Some(class), &mut real.table)??;
                pack.draw_a_copy(card, drawn, table);
            }
            _ => return None,
        }
        (picks, rounds) = (rest, 0);
    }
    Some(real.unwrap_or(machine.state).pack.into_mix_orders())
}

/// Takes the path's options and orders. Any later shuffle leaves the cards as they are.
struct PathSpectator {
    options: vec::IntoIter<u64>,
    orders: vec::IntoIter<Vec<u32>>,
}

impl Spectator for PathSpectator {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        let answer = match prompt.fork.is_choice() {
            true => self.options.next().map(Answer::Way),
            false => Some(self.orders.next().map_or_else(|| prompt.fork.way(0), Answer::Order)),
        };
        answer
            .filter(|answer| prompt.fork.allows(answer))
            .ok_or_else(|| Diagnostic::error(Code::Undecided, "the path ends here"))
    }
}
