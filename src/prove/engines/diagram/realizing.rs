//! From a path through the diagram to a real performance that fails.
//!
//! The machine follows the path with copies, as it did when the diagram was made, so that it looks
//! at the same draws in the same order. Beside it, a second state gives each draw a real card.

use super::unfolding::{self, Drawn};
use crate::compile::Instruction;
use crate::machine::{Answer, Event, Mode, State};
use crate::outcome::ClaimVerdict;
use crate::prove::explore::run_to_a_fork;
use crate::prove::query::{Attempt, Goal, Query, Stop};
use crate::prove::witness::{Path, Refutation};

/// It gives up if real cards can't be given to the path.
pub(super) fn refutation(query: Query, picks: &[Drawn]) -> Attempt<Refutation> {
    let way = |pick: &Drawn| if let Drawn::Way(way) = *pick { Some(way) } else { None };
    let (options, mut has_guessed) = (picks.iter().filter_map(way).collect(), false);
    let hidden = || Stop::GaveUp("a failure lies behind a later shuffle");
    let orders = mix_orders(query, picks, &mut has_guessed).ok_or_else(hidden)?.into();
    let is_left_out = |it: &ClaimVerdict| !query.outline.claims.contains_key(&it.claim);
    match Refutation::of(query, Path { options, orders, ..Path::default() }) {
        Err(Stop::Bug(_)) if has_guessed => Err(hidden()),
        // A verdict is wanted on the slice's own claims, but the whole script is what is performed.
        Ok(it) if query.goal == Goal::Verdict && it.proof.claims.iter().any(is_left_out) => {
            Err(Stop::GaveUp("another claim fails first"))
        }
        replayed => replayed,
    }
}

/// The order of each shuffle that comes before the first draw.
fn mix_orders(query: Query, picks: &[Drawn], has_guessed: &mut bool) -> Option<Vec<Vec<u32>>> {
    let mut machine = unfolding::machine(query, Mode::Traced);
    let (mut picks, mut real) = (picks, None::<State>);
    while let [pick, rest @ ..] = picks {
        run_to_a_fork(&mut machine, |_, _| {});
        match (machine.step(), *pick) {
            (Some(Event::Fork(fork)), Drawn::Way(way)) if fork.allows(&Answer::Way(way)) => {
                machine.answer(Answer::Way(way))
            }
            (Some(Event::Reveal(reveal)), pick) => {
                let is_a_deck = |pc| matches!(query.program().code[pc], Instruction::Deck(_));
                let has_new_deck = real.is_some() && machine.visited.ones().any(is_a_deck);
                machine.visited.clear();
                let (card, real) =
                    (reveal.draw()?, real.get_or_insert_with(|| machine.state.clone()));
                let State { pack, table, .. } = &mut machine.state;
                // The real state knows no shuffle that came after it.
                if has_new_deck || card.index() >= real.references() {
                    return None;
                }
                if pack.classes_in(pack.urn_of(card)?).is_none() {
                    // A shuffle of shuffled cards, which the diagram saw through. Any card may do.
                    *has_guessed = true;
                    pack.draw_one_of(card, None, table)?;
                    real.pack.draw_one_of(card, None, &mut real.table)?;
                    continue;
                }
                let Drawn::Card(class) = pick else { return None };
                let drawn = real.pack.draw_one_of(card, Some(class), &mut real.table)??;
                pack.draw_a_copy(card, drawn, table);
            }
            _ => return None,
        }
        picks = rest;
    }
    Some(real.unwrap_or(machine.state).pack.into_mix_orders())
}
