//! Of the strategies that are as good, one that is easier to learn. Its allowance is small.

use indexmap::IndexSet;
use itertools::Itertools;

use super::arena::Game;
use super::goals::RatedStrategy;
use super::reading::Reading;
use super::solving::solve_for;
use crate::base::fuel::Fuel;
use crate::compile::Pc;
use crate::machine::Plain;
use crate::prove::query::Attempt;

/// A clue, by its statement and its place among that statement's clues.
type ClueId = (Pc, usize);

/// First does without as many clues as it can, and then makes rows agree where it can.
pub(super) fn simplified(
    reading: &Reading,
    solution: &RatedStrategy,
    fuel: &Fuel,
) -> Attempt<RatedStrategy> {
    let mut simplest = Coarsening::new(reading, Vec::new());
    let mut best = solution.clone();
    let clues = reading.used_rows(solution).into_iter().flat_map(|row| {
        let situation = &reading.situations[row];
        (0..situation.clues.len()).map(|clue| (situation.decide, clue))
    });
    let clues = clues.unique().sorted_by_cached_key(|&clue| rows_without(reading, &[clue]).1);
    let one_try = reading.game.tuning.simplifying;
    _ = fuel.within(3 * one_try, |fuel| -> Attempt<()> {
        for clue in clues {
            fuel.spend(reading.game.size)?;
            let coarser = Coarsening::new(reading, [&simplest.ignored[..], &[clue]].concat());
            let solve =
                |fuel: &Fuel| solve_for(&coarser.game, &reading.goals, Some(&solution.value), fuel);
            let found = fuel.within(one_try, solve).ok().flatten();
            if let Some(found) = found.filter(|found| found.value == solution.value) {
                (simplest, best) = (coarser, found);
            }
        }
        Ok(())
    });
    _ = fuel.within(one_try, |fuel| simplest.even_out(reading, &mut best, fuel));
    // How far it got must not depend on the clock.
    fuel.check()?;
    let strategy = simplest.rows.iter().map(|&row| best.strategy[row]).collect();
    Ok(RatedStrategy { strategy, value: best.value })
}

/// The game of a performer who ignores some clues.
struct Coarsening {
    ignored: Vec<ClueId>,
    game: Game,
    /// For each row of the whole game, its row here.
    rows: Vec<usize>,
}

impl Coarsening {
    fn new(reading: &Reading, ignored: Vec<ClueId>) -> Self {
        let ((rows, count), mut game) = (rows_without(reading, &ignored), reading.game.clone());
        game.regroup(count, |row| rows[row]);
        Self { ignored, game, rows }
    }

    /// Gives each row the position of the one before it, wherever that is as good.
    fn even_out(&self, reading: &Reading, best: &mut RatedStrategy, fuel: &Fuel) -> Attempt<()> {
        let strategy = self.rows.iter().map(|&row| best.strategy[row]).collect();
        let used = reading.used_rows(&RatedStrategy { strategy, value: best.value.clone() });
        let in_order = used.into_iter().sorted_by_key(|&row| &reading.situations[row]);
        for (before, row) in in_order.unique_by(|&row| self.rows[row]).tuple_windows() {
            let position = best.strategy[self.rows[before]];
            if reading.situations[before].decide == reading.situations[row].decide
                && position != best.strategy[self.rows[row]]
            {
                let mut strategy = best.strategy.clone();
                strategy[self.rows[row]] = position;
                let changed = reading.goals.judge(&self.game, &strategy, fuel)?;
                if let Some(changed) = changed.filter(|changed| changed.value == best.value) {
                    *best = changed;
                }
            }
        }
        Ok(())
    }
}

/// For each row, its number among those that the other clues tell apart, and how many those are.
fn rows_without(reading: &Reading, ignored: &[ClueId]) -> (Vec<usize>, usize) {
    let mut distinct = IndexSet::<(Pc, Vec<&Plain>)>::new();
    let rows = reading.situations.iter().map(|situation| {
        let clues = situation.clues.iter().enumerate();
        let heeded = clues.filter(|&(clue, _)| !ignored.contains(&(situation.decide, clue)));
        distinct.insert_full((situation.decide, heeded.map(|(_, value)| value).collect())).0
    });
    (rows.collect(), distinct.len())
}
