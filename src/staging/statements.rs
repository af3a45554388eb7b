//! Statements, but for the moves.

use std::mem::replace;

use super::checker::{Checker, Deed};
use super::knowledge::{Cause, Knowledge, Pile, Secret};
use super::state::State;
use crate::cards::Actor;
use crate::resolve::{Definition, for_each_subexpression, written_number};
use crate::syntax::tree::{Block, Expr, ExprKind, Learning, Name, Statement, StatementKind};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        let outer = self.state.variables.len();
        self.statements(block);
        self.state.variables.truncate(outer);
    }

    pub(super) fn statements(&mut self, block: &'a [Statement]) {
        let outer = self.frame.statement;
        for statement in block {
            if !self.state.is_unreachable {
                self.frame.statement = statement.span;
                self.nested(|this| this.statement(&statement.kind));
            }
        }
        self.frame.statement = outer;
    }

    fn statement(&mut self, statement: &'a StatementKind) {
        use StatementKind as S;
        match statement {
            S::Let { name, value } => {
                let value = self.kept(value);
                self.declare(name, value);
            }
            S::Assign { name, indexes, value } => self.assign(name, indexes, value),
            S::Learn { how, name, value } => self.learn(*how, name, value),
            S::Choose { name, list } => self.choose(name, list),
            S::Find { name, list } => {
                let mut found = self.value(list).entry();
                (found.secret, found.has_cards) = (None, false);
                self.declare(name, found);
            }
            S::Decide { name, list, clues } => self.decide(name, list, clues),
            S::Deduce { target, clues } => self.deduce(target, clues),
            S::OwnPile(name) => self.own_pile(name),

            S::Call { name, arguments, otherwise } => match (self.definition(name), otherwise) {
                (Some(Definition::Move(id)), _) => {
                    _ = self.call(self.frame.statement, id, arguments)
                }
                (_, built_in) => built_in.iter().for_each(|it| self.statement(it)),
            },
            S::Staged { actor, cover, body, .. } => self.staged(*actor, cover.as_ref(), body),
            S::If { branches, otherwise } => self.conditional(branches, otherwise.as_ref()),
            S::Either(branches) => self.either(branches),
            S::Repeat { count, body } => {
                let secret = self.test(count);
                self.looping(body, written_number(count) > Some(0), |_| secret);
            }
            S::While { condition, body } => {
                let is_entered = condition.kind == ExprKind::Bool(true);
                self.looping(body, is_entered, |this| this.test(condition));
            }
            S::RepeatAny(body) => self.looping(body, false, |this| this.free_choice()),
            S::For { name, list, body } => self.walk_over(name, list, body),
            S::Break => self.leave_loop(),
            S::Return(value) => self.leave_move(value.as_ref()),

            S::Move(action) => self.physical_move(action),
            S::Deck(cards) => self.new_deck(Some(cards)),
            S::DeckFrom(_) => self.new_deck(None),
            S::FindStack(cards) => self.find_stack(cards.as_ref()),
            S::Say(text) => self.tell(text),
            S::Display(cards) => {
                self.require_known_condition();
                self.operand(cards);
            }

            S::Assert { .. } | S::AssertOrder { .. } | S::Odds(_) | S::Reach(_) => {}
            S::Show(_) | S::Explain | S::Title(_) => {}
            S::Const { .. } | S::Function { .. } | S::MoveDeclaration { .. } => {}
            S::Use(_) | S::Test { .. } => {}
        }
    }

    fn declare(&mut self, name: &Name, value: Knowledge) {
        self.state.variables.insert(name.span, value);
    }

    fn kept(&mut self, value: &'a Expr) -> Knowledge {
        let value = self.value(value);
        self.snapshot(value)
    }

    fn assign(&mut self, name: &Name, indexes: &'a [Expr], value: &'a Expr) {
        let Some(Definition::Variable(defined)) = self.definition(name) else { return };
        let mut value = self.kept(value).tainted(self.condition());
        for index in indexes {
            value = value.join(&self.snapshot(self.variable(defined))).tainted(self.read(index));
        }
        self.state.variables.entry(defined).and_modify(|variable| *variable = value);
    }

    fn learn(&mut self, how: Learning, name: &Name, value: &'a Expr) {
        self.require_known_condition();
        let learnt = self.kept(value);
        let learnt = match how {
            Learning::Ask => {
                self.record(Deed::Question);
                Knowledge::default()
            }
            Learning::Note if self.frame.actor.is_spectator => self.noted_by_the_spectator(learnt),
            Learning::Note => {
                // A look reads the table. It reads no minds, and not what a move worked out before.
                let is_of_a_move = matches!(&value.kind, ExprKind::Name(name)
                    | ExprKind::Call { name, .. }
                    if matches!(self.definition(name), Some(Definition::Move(_))));
                let of_a_variable = || Some(self.secret_variable(value)?.2);
                self.require(value, if is_of_a_move { learnt.secret } else { of_a_variable() });
                self.record(Deed::Look);
                Knowledge::default()
            }
        };
        self.declare(name, learnt);
    }

    pub(super) fn noted_by_the_spectator(&self, mut value: Knowledge) -> Knowledge {
        value.secret = Some(Cause::Noted.at(self.frame.statement));
        value
    }

    /// Why the performer doesn't know the way that a free choice takes here.
    pub(super) fn free_choice(&self) -> Option<Secret> {
        let is_hidden = self.frame.actor.is_hidden_from_the_performer();
        is_hidden.then(|| Cause::Chosen.at(self.frame.statement))
    }

    fn choose(&mut self, name: &Name, list: &'a Expr) {
        let mut chosen = self.value(list).entry();
        // The spectator may choose from anything, and the performer sees or hears what it is.
        if self.frame.actor.is_spectator {
            chosen.secret = self.free_choice();
        }
        self.declare(name, chosen);
    }

    /// For what the performer must be able to say, or to reason from.
    fn tell(&mut self, value: &'a Expr) {
        self.require_known_condition();
        if let ExprKind::Text(_) = value.kind {
            return for_each_subexpression(value, |inserted| self.tell(inserted));
        }
        let secret = self.read(value);
        self.require(value, secret);
    }

    fn decide(&mut self, name: &Name, list: &'a Expr, clues: &'a [Expr]) {
        self.require_known_condition();
        clues.iter().for_each(|clue| self.tell(clue));
        let mut decided = self.value(list).entry();
        let face = std::mem::take(&mut decided.has_cards).then(|| Cause::Face.at(list.span));
        self.require(list, decided.secret.take().or(face));
        self.declare(name, decided);
    }

    fn deduce(&mut self, target: &Expr, clues: &'a [Expr]) {
        clues.iter().for_each(|clue| self.tell(clue));
        if let ExprKind::Name(name) = &target.kind
            && let Some(Definition::Variable(defined)) = self.definition(name)
            && let Some(known) = self.state.variables.get_mut(&defined)
        {
            (known.secret, known.has_cards, known.uncounted) = (None, false, None);
        }
    }

    fn own_pile(&mut self, name: &Name) {
        let (pile, routine) = (Pile::Own(name.span), self.frame.routine);
        self.own_piles.insert(pile);
        // In a move that calls itself, one statement makes many piles.
        if self.resolution.needed_by(routine).contains(&routine) {
            return self.declare(name, Knowledge::pile([pile, Pile::Other]));
        }
        self.state.table.hidden.remove(&pile);
        self.declare(name, Knowledge::pile([pile]));
    }

    fn staged(&mut self, inner: Actor, cover: Option<&'a Expr>, body: &'a Block) {
        cover.into_iter().for_each(|cover| self.tell(cover));
        let outer = self.frame.actor;
        if !outer.is_hidden_from_the_performer() {
            self.state.table.unseen = None;
        }
        self.frame.actor = outer.then(inner);
        self.statements(body);
        self.frame.actor = outer;
    }

    /// Why the performer can't tell how a condition or a count comes out.
    fn test(&mut self, condition: &'a Expr) -> Option<Secret> {
        self.read(condition).map(|secret| secret.as_condition(condition.span))
    }

    fn conditional(&mut self, branches: &'a [(Expr, Block)], otherwise: Option<&'a Block>) {
        let (outer, mut ends) = (self.frame.condition, State::unreachable());
        for (condition, body) in branches {
            self.frame.condition = self.frame.condition.or(self.test(condition));
            self.branch(body, &mut ends);
        }
        otherwise.into_iter().for_each(|body| self.block(body));
        self.state.join(&ends);
        self.frame.condition = outer;
    }

    fn either(&mut self, branches: &'a [Block]) {
        let (outer, mut ends) = (self.frame.condition, State::unreachable());
        self.frame.condition = outer.or(self.free_choice());
        branches.iter().for_each(|body| self.branch(body, &mut ends));
        (self.state, self.frame.condition) = (ends, outer);
    }

    /// Walks one way, adds its end to the others, and goes back to where it began.
    fn branch(&mut self, body: &'a Block, ends: &mut State) {
        let start = self.fork();
        self.block(body);
        ends.join(&replace(&mut self.state, start));
    }

    fn walk_over(&mut self, name: &Name, list: &'a Expr, body: &'a Block) {
        let is_entered = match &list.kind {
            ExprKind::List(entries) => !entries.is_empty(),
            ExprKind::Range { from, to, step: None } => {
                written_number(from).zip(written_number(to)).is_some_and(|(from, to)| from <= to)
            }
            _ => false,
        };
        let (outer, entries) = (self.state.variables.len(), self.value(list));
        let length = self.length(&entries).map(|secret| secret.as_condition(list.span));
        // As a variable, the cards that are still to come can be lost in an earlier round.
        self.state.variables.insert(list.span, entries.entry());
        self.looping(body, is_entered, |this| {
            this.declare(name, this.variable(list.span));
            length
        });
        self.state.variables.truncate(outer);
    }

    /// `head` begins a round, and says why it is a secret whether there is one.
    fn looping(
        &mut self,
        body: &'a Block,
        is_entered: bool,
        head: impl Fn(&mut Self) -> Option<Secret>,
    ) {
        let (condition, broken) = (self.frame.condition, self.state.may_have_broken.take());
        let outer_breaks = replace(&mut self.frame.breaks, State::unreachable());
        // A later round of an outer loop knows no more than an earlier one, so this loop goes on
        // from where it had got to. Starting afresh would double the work at each level.
        let statement = self.frame.statement;
        if let Some(earlier) = self.frame.loop_starts.get(&statement) {
            self.state.join(earlier);
        }
        self.frame.loop_depth += 1;
        let mut start = self.fork();
        loop {
            self.frame.condition = condition.or(broken).or(head(self));
            self.block(body);
            self.state.variables.truncate(start.variables.len());
            let end = replace(&mut self.state, start.clone());
            self.state.join(&end);
            if self.state == start {
                self.state = if is_entered { end } else { self.fork() };
                break;
            }
            start = self.fork();
        }
        self.frame.loop_depth -= 1;
        match self.frame.loop_depth {
            0 => self.frame.loop_starts.clear(),
            _ => _ = self.frame.loop_starts.insert(statement, start),
        }
        self.state.join(&replace(&mut self.frame.breaks, outer_breaks));
        (self.frame.condition, self.state.may_have_broken) = (condition, broken);
    }

    fn leave_loop(&mut self) {
        self.frame.breaks.join(&self.state);
        (self.state.may_have_broken, self.state.is_unreachable) = (self.condition(), true);
    }

    fn leave_move(&mut self, value: Option<&'a Expr>) {
        let value = value.map(|value| self.kept(value)).unwrap_or_default();
        self.frame.result = value.tainted(self.condition()).join(&self.frame.result);
        self.frame.returns.join(&self.state);
        (self.state.may_have_returned, self.state.is_unreachable) = (self.condition(), true);
    }
}
