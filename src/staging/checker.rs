//! The state of the walk over one staged body or test, and what it demands of each act.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::knowledge::{Knowledge, Piles, Secret};
use super::report::{self, Culprit, Errors};
use super::state::{State, Table};
use crate::base::budget::Budget;
use crate::base::limits;
use crate::cards::Actor;
use crate::diagnostic::{FileId, Role, Sources, Span};
use crate::outcome::Staging;
use crate::resolve::{Definition, Resolution, RoutineId, for_each_subexpression};
use crate::syntax::tree::{Expr, ExprKind, Name};

/// Blocks, expressions and calls within one another.
const DEEPEST: usize = 5 * limits::NESTING;
/// Values worked out or copied, in all. A routine of a thousand lines takes a few ten thousand.
const MOST_WORK: usize = 30_000_000;

pub(super) struct Checker<'a> {
    pub(super) resolution: &'a Resolution<'a>,
    pub(super) sources: &'a Sources,
    budget: &'a Budget,
    errors: &'a mut Errors,
    pub(super) staging: Staging,
    pub(super) state: State,
    pub(super) frame: Frame,
    pub(super) summaries: FxHashMap<Context, Summary>,
    /// How often the entry has been walked, and whether recursion calls for another time.
    pub(super) pass: usize,
    pub(super) is_unsettled: bool,
    /// Those of the `pile` statements so far.
    pub(super) own_piles: Piles,
    depth: usize,
    work: usize,
}

/// Where the walk is, in one call of a routine.
pub(super) struct Frame {
    pub(super) routine: RoutineId,
    pub(super) statement: Span,
    /// The innermost call under way that stands in the script itself.
    pub(super) call: Option<Span>,
    pub(super) actor: Actor,
    /// It was called as one secret move of the performer's.
    pub(super) is_a_secret_move: bool,
    /// Whether the branches and loops around have led here.
    pub(super) condition: Option<Secret>,
    /// The states at the innermost loop's `break`s and at the `return`s, joined.
    pub(super) breaks: State,
    pub(super) returns: State,
    pub(super) result: Knowledge,
    /// How many loops are under way, and how a round of each loop within them begins.
    pub(super) loop_depth: usize,
    pub(super) loop_starts: FxHashMap<Span, State>,
    /// Those that are to be listed at the line of the call.
    pub(super) deeds: BTreeSet<Deed>,
}

/// What the verdict lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Deed {
    Look,
    Question,
    SecretMove,
}

/// All that the walk of a function or move depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub(super) routine: RoutineId,
    pub(super) arguments: Vec<Knowledge>,
    pub(super) table: Table,
    pub(super) actor: Actor,
    pub(super) condition: Option<Secret>,
}

/// What a call comes to, as far as is known yet.
#[derive(Clone)]
pub(super) struct Summary {
    pub(super) end: State,
    pub(super) result: Knowledge,
    pub(super) deeds: BTreeSet<Deed>,
    /// The last pass that began to walk it.
    pub(super) pass: usize,
    /// A call has relied on it since then.
    pub(super) is_used: bool,
}

impl Frame {
    pub(super) fn new(routine: RoutineId) -> Self {
        Self {
            routine,
            statement: Span::default(),
            call: None,
            actor: Actor::default(),
            is_a_secret_move: false,
            condition: None,
            breaks: State::unreachable(),
            returns: State::unreachable(),
            result: Knowledge::default(),
            loop_depth: 0,
            loop_starts: FxHashMap::default(),
            deeds: BTreeSet::new(),
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        resolution: &'a Resolution<'a>,
        sources: &'a Sources,
        budget: &'a Budget,
        errors: &'a mut Errors,
    ) -> Self {
        let (staging, state, summaries, own_piles) = Default::default();
        Self {
            resolution,
            sources,
            budget,
            errors,
            staging,
            state,
            frame: Frame::new(0),
            summaries,
            pass: 0,
            is_unsettled: false,
            own_piles,
            depth: 0,
            work: 0,
        }
    }

    /// Goes one level down, unless the routine has proved too much to follow.
    pub(super) fn nested<T: Default>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.work += 1;
        if self.depth > DEEPEST || self.work > MOST_WORK {
            self.work = MOST_WORK;
            self.errors.give_up(self.frame.call.unwrap_or(self.frame.statement));
            return T::default();
        } else if self.budget.spend(1).is_some() {
            return T::default();
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    /// A copy of the state, for another way to start from.
    pub(super) fn fork(&mut self) -> State {
        self.work += self.state.variables.len();
        self.state.clone()
    }

    pub(super) fn definition(&self, name: &Name) -> Option<Definition> {
        self.resolution.routines[self.frame.routine as usize].definition(name)
    }

    pub(super) fn is_in_the_library(&self, span: Span) -> bool {
        self.sources[span.file].role == Role::Library
    }

    /// Why it is a secret whether a performance gets here.
    pub(super) fn condition(&self) -> Option<Secret> {
        self.frame.condition.or(self.state.may_have_broken).or(self.state.may_have_returned)
    }

    pub(super) fn record(&mut self, deed: Deed) {
        let Frame { statement, is_a_secret_move, .. } = self.frame;
        if statement.file != FileId::SCRIPT || is_a_secret_move && deed == Deed::SecretMove {
            self.frame.deeds.insert(deed);
            return;
        }
        let lines = match deed {
            Deed::Look => &mut self.staging.looks,
            Deed::Question => &mut self.staging.questions,
            Deed::SecretMove => &mut self.staging.secret_moves,
        };
        lines.insert(self.sources.line(statement));
    }

    /// For a statement that the performer must know to be due.
    pub(super) fn require_known_condition(&mut self) {
        if let Some(secret) = self.condition() {
            self.refuse(Culprit::Condition, secret);
        }
    }

    /// For a value that the performer uses, and of which `secret` tells.
    pub(super) fn require(&mut self, used: &Expr, secret: Option<Secret>) {
        let Some(secret) = secret else { return };
        let (culprit, secret) = match self.secret_variable(used) {
            Some((name, defined, own)) => {
                (Culprit::Variable { used: used.span, name, defined }, own)
            }
            None => (Culprit::Value(used.span), secret),
        };
        self.refuse(culprit, secret);
    }

    /// The first in an expression, with the span of its definition.
    pub(super) fn secret_variable(&self, expr: &Expr) -> Option<(Span, Span, Secret)> {
        if let ExprKind::Name(name) = &expr.kind
            && let Some(Definition::Variable(defined)) = self.definition(name)
        {
            return Some((name.span, defined, self.state.variables.get(&defined)?.secret?));
        }
        let mut first = None;
        for_each_subexpression(expr, |inner| first = first.or_else(|| self.secret_variable(inner)));
        first
    }

    fn refuse(&mut self, culprit: Culprit, secret: Secret) {
        let Frame { statement, call, .. } = self.frame;
        let sources = self.sources;
        self.errors.add(statement, || report::not_known(culprit, secret, statement, call, sources));
    }
}
