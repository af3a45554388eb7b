//! The names in expressions, and the arguments of calls.

use std::ops::RangeInclusive;

use super::builtins::{self, Builtin};
use super::declarations::{Declaration, Namespace, Origin};
use super::lints;
use super::piles::{Mentions, Receiver};
use super::resolution::{Definition, Routine, RoutineId};
use super::resolver::{FreeName, Resolver};
use super::scope::VariableKind;
use super::visit::{for_each_subexpression, starts_with_minus};
use crate::base::wording::counted;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::manual;
use crate::syntax::tree::{Clause, Comparison, Expr, ExprKind, Name, StatementKind, Statistic};

impl<'a> Resolver<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr) {
        self.operand(expr, expr.span);
    }

    pub(super) fn expressions(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expression(expr));
    }

    /// `reader` is the code that uses the value: `deck[1]` is what reads the table, not `deck`.
    pub(super) fn operand(&mut self, expr: &'a Expr, reader: Span) {
        match &expr.kind {
            ExprKind::Name(name) => return self.value_name(name, reader, false),
            ExprKind::Call { name, arguments } => {
                return self.function_call(expr.span, name, arguments);
            }
            ExprKind::Comprehension { item, clauses } => return self.comprehension(item, clauses),
            ExprKind::Index { list, index } => {
                self.operand(list, expr.span);
                return self.positions(index, expr.span);
            }
            ExprKind::Deck => self.routine().note_table_read(reader),
            ExprKind::Order | ExprKind::Piles | ExprKind::NumberedPile(_) => {
                self.routine().note_table_read(expr.span);
            }
            ExprKind::Range { from, to, step: None } => {
                self.diagnostics.extend(lints::backward_range(expr.span, from, to));
            }
            ExprKind::Arithmetic { .. } => {
                let is_in_an_average = matches!(
                    self.cursor.statement_kind,
                    Some(StatementKind::Odds(question)) if question.statistic == Statistic::Mean
                );
                self.diagnostics.extend(lints::uneven_division(expr, is_in_an_average));
            }
            _ => {}
        }
        for_each_subexpression(expr, |inner| self.operand(inner, expr.span));
    }

    fn comprehension(&mut self, item: &'a Expr, clauses: &'a [Clause]) {
        self.scoped(|this| {
            for clause @ (Clause::For { list: expr, .. } | Clause::If(expr)) in clauses {
                this.expression(expr);
                if let Clause::For { name, .. } = clause {
                    this.declare(name, VariableKind::Local);
                }
            }
            this.expression(item);
        });
    }

    /// What stands between the brackets of an index, where `2..-2` is no backward range.
    pub(super) fn positions(&mut self, index: &'a Expr, reader: Span) {
        self.diagnostics.extend(lints::dash_as_range(index));
        match &index.kind {
            ExprKind::Range { from, to, .. }
                if starts_with_minus(from) != starts_with_minus(to) =>
            {
                for_each_subexpression(index, |end| self.operand(end, reader));
            }
            _ => self.operand(index, reader),
        }
    }

    /// With `may_call`, a name that is no value may be a move that needs no arguments.
    pub(super) fn value_name(&mut self, name: &'a Name, reader: Span, may_call: bool) {
        if let Some(variable) = self.variable(&name.text) {
            return self.record(name, Definition::Variable(variable.name.span));
        }
        let constant = self.declaration(Namespace::Values, name);
        let definition = constant.map(|constant| Definition::Constant(self.routine_of(constant)));
        if let Some(own) = definition.filter(|_| self.has_own_constant(name)) {
            return self.record(name, own);
        }
        let builtin = definition.or(builtins::value(&name.text).map(Definition::BuiltinValue));
        let otherwise = builtin.or_else(|| may_call.then(|| self.move_without_arguments(name))?);
        match otherwise {
            // A script's piles don't change what a name means in the library.
            Some(known) if self.cursor.origin == Origin::Library => self.record(name, known),
            _ => {
                self.free.push(FreeName { name, routine: self.cursor.routine, reader, otherwise });
                if !self.cursor.is_quiet {
                    self.count_mention(name);
                }
            }
        }
    }

    /// One of the library's gives way to a pile.
    fn has_own_constant(&self, name: &'a Name) -> bool {
        self.declaration(Namespace::Values, name).is_some_and(|it| it.origin != Origin::Library)
    }

    fn move_without_arguments(&mut self, name: &'a Name) -> Option<Definition> {
        let id = self.routine_of(self.declared_move(name)?);
        let parameters = self.resolution.routines[id as usize].parameters;
        parameters.iter().all(|it| it.default.is_some()).then_some(Definition::Move(id))
    }

    fn count_mention(&mut self, name: &'a Name) {
        const MOST_NEIGHBOURS: usize = 100;
        let cursor = &self.cursor;
        let is_last_word = cursor.statement.bytes().end == name.span.bytes().end;
        let ends = cursor.statement_kind.filter(|_| is_last_word);
        // As in `odds … for each n in 1..5`.
        let begins_a_walk = |key: &Expr| {
            matches!(&key.kind, ExprKind::Compare { how: Comparison::In, left, .. }
                if matches!(&left.kind, ExprKind::Name(own) if own.text == name.text))
        };
        let is_walked_by_a_key = matches!(cursor.statement_kind,
            Some(StatementKind::Odds(question)) if question.keys.iter().any(begins_a_walk));
        let mentions = self.mentions.entry(&name.text).or_insert_with(|| Mentions {
            first: name.span,
            ends,
            is_walked_by_a_key,
            count: 0,
            as_destination: 0,
            neighbours: cursor.scope.visible().take(MOST_NEIGHBOURS).map(|it| &*it.text).collect(),
        });
        if name.span < mentions.first {
            (mentions.first, mentions.ends) = (name.span, ends);
        }
        mentions.count += 1;
    }

    pub(super) fn declared_move(&self, name: &'a Name) -> Option<Declaration<'a>> {
        self.declaration(Namespace::Routines, name).filter(|callee| callee.is_move())
    }

    pub(super) fn function_call(&mut self, span: Span, name: &'a Name, arguments: &'a [Expr]) {
        let text = &name.text;
        if let Some(callee) = self.declaration(Namespace::Routines, name) {
            if callee.is_move() {
                let message = format!("the move `{text}` can't be part of an expression");
                self.diagnostics.push(
                    Diagnostic::error(Code::Misplaced, message)
                        .label(span, "this moves cards")
                        .help(format!(
                            "call it first and keep its value: `let result = {text}(…)`"
                        )),
                );
            }
            return self.call(span, name, callee, arguments);
        }
        let sees_private_names = self.declarations.sees_private_names(self.cursor.origin);
        let Some((builtin, arity)) = builtins::function(text, sees_private_names) else {
            self.unknown_function(name);
            return self.expressions(arguments);
        };
        self.record(name, Definition::BuiltinFunction(builtin));
        if let Some(error) = wrong_count(span, name, arguments.len(), arity, true) {
            self.diagnostics.push(error);
            return self.quietly(|this| this.expressions(arguments));
        }
        if builtin.reads_the_table(arguments.len()) {
            self.routine().note_table_read(span);
        }
        match builtin {
            Builtin::Look(_) | Builtin::Function(_) => {
                arguments.iter().for_each(|argument| self.operand(argument, span));
            }
            _ => self.expressions(arguments),
        }
    }

    /// The call of a declared function or move.
    pub(super) fn call(
        &mut self,
        span: Span,
        name: &Name,
        callee: Declaration<'a>,
        arguments: &'a [Expr],
    ) {
        let id = self.routine_of(callee);
        let kind = if callee.is_move() { Definition::Move } else { Definition::Function };
        self.record(name, kind(id));
        let Routine { name: declared, parameters, .. } = self.resolution.routines[id as usize];
        let last_needed = parameters.iter().rposition(|parameter| parameter.default.is_none());
        let arity = last_needed.map_or(0, |last| last + 1)..=parameters.len();
        let in_manual = callee.origin == Origin::Library;
        let name = declared.unwrap_or(name);
        self.diagnostics.extend(wrong_count(span, name, arguments.len(), arity, in_manual));
        for (position, argument) in arguments.iter().enumerate() {
            self.argument(id, position, argument, span);
        }
    }

    pub(super) fn argument(&mut self, callee: RoutineId, at: usize, value: &'a Expr, call: Span) {
        self.operand(value, call);
        if let Some(argument) = self.receiver(value) {
            self.pile_graph.add_argument(Receiver::Parameter(callee, at), argument);
        }
    }

    /// The parameter or free name that an expression is, if any.
    pub(super) fn receiver(&self, expr: &'a Expr) -> Option<Receiver<'a>> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        match self.variable(&name.text).map(|variable| variable.kind) {
            Some(VariableKind::Parameter(at)) => Some(Receiver::Parameter(self.cursor.routine, at)),
            Some(_) => None,
            None if self.has_own_constant(name) => None,
            None => Some(Receiver::Name(&name.text)),
        }
    }
}

/// The error for a call with too few or too many arguments. `name` is the declaration's.
fn wrong_count(
    call: Span,
    name: &Name,
    given: usize,
    arity: RangeInclusive<usize>,
    in_manual: bool,
) -> Option<Diagnostic> {
    if arity.contains(&given) {
        return None;
    }
    let most = counted(arity.end(), "value");
    let wanted = match arity.end() - arity.start() {
        0 => most,
        1 => format!("{} or {most}", arity.start()),
        _ => format!("{} to {most}", arity.start()),
    };
    let error = Diagnostic::error(Code::WrongArguments, format!("`{}` takes {wanted}", name.text))
        .label(call, format!("it is given {given} here"));
    Some(match manual::topic(&name.text).filter(|_| in_manual) {
        Some(topic) => error.help(format!("write `{}`", topic.forms.join("` or `"))),
        None => error
            .label(name.span, "declared here")
            .help("give a value for each parameter that has no default"),
    })
}
