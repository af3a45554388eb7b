//! The solvers, tried from the cheapest to the costliest.

use dashu_ratio::RBig;

use super::arena::{Game, START, Strategy};
use super::beliefs::{Part, parts};
use super::branching::{branch_and_bound, unanimous_strategy};
use super::clauses::winning_strategy;
use super::counting::ceiling;
use super::effort::{Effort, Metered};
use super::goals::{Goals, Rewards, Solution};
use super::reducing::Reduced;
use super::values::Values;

/// The allowance for a step that may be abandoned is so many passes over the game, and a fixed
/// amount more.
const PASSES: usize = 16;
const LEAST_EFFORT: usize = 1_000_000;

/// A strategy that meets the goals, and of those the best. Gives up early where it is clear that
/// none is worth `least`.
pub(super) fn solve_for(
    game: &Game,
    goals: &Goals,
    least: Option<&RBig>,
    effort: &Effort,
) -> Metered<Option<Solution>> {
    effort.spend(game.size)?;
    let reduced = Reduced::of(game);
    let mut solution = solve_reduced(&reduced.game, goals, least, effort)?;
    solution.iter_mut().for_each(|solution| reduced.restore(&mut solution.strategy));
    Ok(solution)
}

fn solve_reduced(
    game: &Game,
    goals: &Goals,
    least: Option<&RBig>,
    effort: &Effort,
) -> Metered<Option<Solution>> {
    let bounds = goals.bounds(game, &game.open_strategy(), effort)?;
    let Some(bounds) = bounds.filter(|it| goals.best.is_none() || it.at(START) >= least) else {
        return Ok(None);
    };
    if let Some(strategy) = unanimous_strategy(game, &bounds)
        && let Some(solution) = goals.judge(game, &strategy, effort)?
        && (goals.best.is_none() || bounds.at(START) == Some(&solution.value))
    {
        return Ok(Some(solution));
    }
    if chance_of_ending(game, effort)?.is_some_and(|most| most < RBig::ONE) {
        return Ok(None);
    }
    let Some(safe) = winning_strategy(game, &bounds, &goals.reaches, effort)? else {
        return Ok(None);
    };
    // The best for one goal alone often meets the others too.
    if let Some(rewards) = &goals.best {
        if let Some(solution) =
            goals.judge(game, &optimum(game, rewards, &safe, effort)?, effort)?
        {
            return Ok(Some(solution));
        }
    } else if let Some(solution) = goals.judge(game, &safe, effort)? {
        return Ok(Some(solution));
    }
    for constraint in &goals.constraints {
        let rewards = &constraint.rewards;
        let attempt = |effort: &Effort| optimum(game, rewards, &safe, effort);
        let Some(most) = effort.attempt(8 * allowance(game), attempt)? else { continue };
        let values = Values::of(game, &most, rewards, effort)?;
        if !values.at(START).is_some_and(|value| constraint.allows(value)) {
            return Ok(None);
        }
        if let Some(solution) = goals.judge(game, &most, effort)?.filter(|_| goals.best.is_none()) {
            return Ok(Some(solution));
        }
    }
    branch_and_bound(game, goals, &safe, effort)
}

/// A bound on the chance that a performance gets to its end.
pub(super) fn chance_of_ending(game: &Game, effort: &Effort) -> Metered<Option<RBig>> {
    ceiling(game, &[RBig::ONE], effort)
}

pub(super) fn allowance(game: &Game) -> usize {
    LEAST_EFFORT + PASSES * game.size
}

/// Of the strategies that never lose and always end, as `safe` does, a complete one that expects
/// the most of these rewards.
fn optimum(game: &Game, rewards: &Rewards, safe: &Strategy, effort: &Effort) -> Metered<Strategy> {
    let best_of = |game: &Game, rewards: Rewards, safe: &Strategy| {
        let goals = Goals { best: Some(rewards), ..Goals::default() };
        let best = branch_and_bound(game, &goals, safe, effort)?;
        Ok(best.expect("the safe strategy is one").strategy)
    };
    let into_parts = |effort: &Effort| {
        parts(game, &Values::of(game, &game.open_strategy(), rewards, effort)?, effort)
    };
    let parts =
        if game.has_a_cycle { None } else { effort.attempt(allowance(game), into_parts)? };
    let Some(parts) = parts else { return best_of(game, rewards.clone(), safe) };
    let mut strategy = safe.clone();
    for Part { game, rows } in parts {
        let best = best_of(&game, Part::rewards(), &rows.iter().map(|&row| safe[row]).collect())?;
        rows.into_iter().zip(best).for_each(|(row, position)| strategy[row] = position);
    }
    Ok(strategy)
}
