//! Calls of the script's own moves, and of functions. Each context is walked once in a pass, and
//! a call that recurs takes what the last pass found, until no pass finds more.

use std::mem::{replace, take};

use super::checker::{Checker, Context, Frame, Summary};
use super::knowledge::{Knowledge, Secret};
use super::state::State;
use crate::diagnostic::{FileId, Span};
use crate::resolve::{Body, Routine, RoutineId};
use crate::syntax::tree::{Expr, Statement};

impl<'a> Checker<'a> {
    /// Walks statements of a body or a test.
    pub(super) fn entry(&mut self, id: RoutineId, start: &State, statements: &'a [Statement]) {
        loop {
            (self.state, self.frame, self.pass) = (start.clone(), Frame::new(id), self.pass + 1);
            self.statements(statements);
            if !take(&mut self.is_unsettled) {
                return;
            }
        }
    }

    pub(super) fn call(&mut self, span: Span, id: RoutineId, arguments: &'a [Expr]) -> Knowledge {
        let Routine { body, span: declaration, .. } = self.resolution.routines[id as usize];
        let is_move = matches!(body, Body::Move(_));
        if is_move && self.is_in_the_library(declaration) {
            return self.library_move(id, arguments);
        }
        let context = Context {
            routine: id,
            arguments: arguments.iter().map(|argument| self.value(argument)).collect(),
            table: self.state.table.clone(),
            actor: self.frame.actor,
            condition: self.condition().filter(|_| is_move),
        };
        let Summary { end, mut result, deeds, .. } = self.summary(span, context);
        if is_move {
            self.state.is_unreachable = end.is_unreachable;
            self.state.table = end.table;
            end.lost.into_iter().for_each(|why| self.state.lose_tracked_cards(why));
            deeds.into_iter().for_each(|deed| self.record(deed));
        }
        // The library's insides are of no use to a reader.
        result.secret = result.secret.map(|secret| match secret.condition {
            _ if self.is_in_the_library(secret.span) => secret.cause.at(span),
            Some(it) if self.is_in_the_library(it) => Secret { condition: None, ..secret },
            _ => secret,
        });
        result
    }

    fn summary(&mut self, call: Span, context: Context) -> Summary {
        let known = self.summaries.entry(context.clone()).or_insert_with(|| {
            let (result, deeds, pass, is_used) = Default::default();
            Summary { end: State::unreachable(), result, deeds, pass, is_used }
        });
        known.is_used = replace(&mut known.pass, self.pass) == self.pass;
        if known.is_used {
            return known.clone();
        }
        let mut summary = known.clone();
        let (end, Frame { result, deeds, .. }) = self.walk(call, context.clone());
        summary.end.join(&end);
        summary.result = summary.result.join(&result);
        summary.deeds.extend(deeds);
        if let Some(old) = self.summaries.insert(context, summary.clone()) {
            let has_grown = (old.end, old.result, old.deeds)
                != (summary.end.clone(), summary.result.clone(), summary.deeds.clone());
            self.is_unsettled |= old.is_used && has_grown;
        }
        summary
    }

    /// Gives the state in which the routine ends, and its frame.
    fn walk(&mut self, call: Span, context: Context) -> (State, Frame) {
        let Context { routine, arguments, table, actor, condition } = context;
        let Routine { parameters, body, .. } = self.resolution.routines[routine as usize];
        let frame = Frame {
            statement: self.frame.statement,
            call: Some(call).filter(|call| call.file == FileId::SCRIPT).or(self.frame.call),
            actor,
            is_a_secret_move: actor.is_hidden_from_the_audience(),
            condition,
            ..Frame::new(routine)
        };
        let outer_frame = replace(&mut self.frame, frame);
        let outer_state = replace(&mut self.state, State { table, ..State::default() });
        let mut arguments = arguments.into_iter();
        for parameter in parameters {
            let value = arguments.next().or_else(|| Some(self.value(parameter.default.as_ref()?)));
            self.state.variables.insert(parameter.name.span, value.unwrap_or_default());
        }
        match body {
            Body::Move(block) => self.block(block),
            Body::Function(value) => self.frame.result = self.value(value),
            _ => unreachable!("nothing else is called"),
        }
        let (mut end, frame) =
            (replace(&mut self.state, outer_state), replace(&mut self.frame, outer_frame));
        end.join(&frame.returns);
        let State { is_unreachable, table, lost, .. } = end;
        (State { is_unreachable, table, lost, ..State::default() }, frame)
    }
}
