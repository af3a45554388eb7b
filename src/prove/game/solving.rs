//! The solvers, tried from the cheapest to the costliest.

use dashu_ratio::RBig;

use super::arena::{Game, START, Strategy};
use super::beliefs::parts;
use super::branch_and_bound::{branch_and_bound, unanimous_strategy};
use super::goals::{Goals, RatedStrategy, Rewards};
use super::hash_consing::{reduced, restore};
use super::mdp::Values;
use super::pigeonhole::ceiling;
use super::sat::winning_strategy;
use crate::base::fuel::{Fuel, Steps};
use crate::base::tuning::Mechanisms;
use crate::prove::query::Attempt;

/// A strategy that meets the goals, and of those the best. Gives up early where it is clear that
/// none is worth `least`.
pub(super) fn solve_for(
    game: &Game,
    goals: &Goals,
    least: Option<&RBig>,
    fuel: &Fuel,
) -> Attempt<Option<RatedStrategy>> {
    fuel.spend(game.size)?;
    if !fuel.uses(Mechanisms::HASH_CONSING, game.tuning.mechanisms) {
        return solve_reduced(game, goals, least, fuel);
    }
    let mut solution = solve_reduced(&reduced(game), goals, least, fuel)?;
    if let Some(solution) = &mut solution {
        restore(game, &mut solution.strategy);
    }
    Ok(solution)
}

fn solve_reduced(
    game: &Game,
    goals: &Goals,
    least: Option<&RBig>,
    fuel: &Fuel,
) -> Attempt<Option<RatedStrategy>> {
    let bounds = goals.bounds(game, &game.open_strategy(), fuel)?;
    let Some(bounds) = bounds.filter(|it| goals.best.is_none() || it.at(START) >= least) else {
        return Ok(None);
    };
    if let Some(strategy) = unanimous_strategy(game, &bounds)
        && let Some(solution) = goals.judge(game, &strategy, fuel)?
        && (goals.best.is_none() || bounds.at(START) == Some(&solution.value))
    {
        return Ok(Some(solution));
    }
    // With a reward for the end alone, that bounds the chance of getting there.
    if ceiling(game, &[RBig::ONE], fuel)?.is_some_and(|most| most < RBig::ONE) {
        return Ok(None);
    }
    let Some(safe) = winning_strategy(game, &bounds, &goals.reaches, fuel)? else {
        return Ok(None);
    };
    // The best for one goal alone often meets the others too.
    if let Some(rewards) = &goals.best {
        if let Some(solution) = goals.judge(game, &optimum(game, rewards, &safe, fuel)?, fuel)? {
            return Ok(Some(solution));
        }
    } else if let Some(solution) = goals.judge(game, &safe, fuel)? {
        return Ok(Some(solution));
    }
    for constraint in &goals.constraints {
        let rewards = &constraint.rewards;
        let Some(most) =
            attempt(8 * game.allowance(), fuel, |fuel| optimum(game, rewards, &safe, fuel))?
        else {
            continue;
        };
        let values = Values::of(game, &most, rewards, fuel)?;
        if !values.at(START).is_some_and(|value| constraint.allows(value)) {
            return Ok(None);
        }
        if let Some(solution) = goals.judge(game, &most, fuel)?.filter(|_| goals.best.is_none()) {
            return Ok(Some(solution));
        }
    }
    branch_and_bound(game, goals, &safe, fuel)
}

/// `None` if the work takes more than so many steps. Running out of time is an `Err` instead, since
/// an answer must not depend on the clock.
fn attempt<T>(steps: Steps, fuel: &Fuel, work: impl Fn(&Fuel) -> Attempt<T>) -> Attempt<Option<T>> {
    let result = fuel.within(steps, work);
    fuel.check()?;
    Ok(result.ok())
}

/// Of the strategies that never lose and always end, as `safe` does, a complete one that expects
/// the most of these rewards.
fn optimum(game: &Game, rewards: &Rewards, safe: &Strategy, fuel: &Fuel) -> Attempt<Strategy> {
    let best_of = |game: &Game, rewards: Rewards, safe: &Strategy| {
        let goals = Goals { best: Some(rewards), ..Goals::default() };
        let best = branch_and_bound(game, &goals, safe, fuel)?;
        Ok(best.expect("the safe strategy is one").strategy)
    };
    let into_parts =
        |fuel: &Fuel| parts(game, &Values::of(game, &game.open_strategy(), rewards, fuel)?, fuel);
    let may_divide = !game.has_a_cycle && fuel.uses(Mechanisms::BELIEFS, game.tuning.mechanisms);
    let parts = if may_divide { attempt(game.allowance(), fuel, into_parts)? } else { None };
    let Some(parts) = parts else { return best_of(game, rewards.clone(), safe) };
    let mut strategy = safe.clone();
    for (game, rows) in parts {
        let best = best_of(&game, vec![RBig::ONE], &rows.iter().map(|&row| safe[row]).collect())?;
        rows.into_iter().zip(best).for_each(|(row, position)| strategy[row] = position);
    }
    Ok(strategy)
}
