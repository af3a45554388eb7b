//! The names in statements and physical moves, and the statements that are out of place.

use super::declarations::Namespace;
use super::piles::Receiver;
use super::resolution::{Body, Definition, GRID};
use super::resolver::Resolver;
use super::scope::VariableKind;
use super::{builtins, lints};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{
    Block, Expr, ExprKind, Move, Name, Order, Pickup, Question, Rearrangement, Share, Spot,
    Statement, StatementKind,
};

impl<'a> Resolver<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.cursor.blocks += 1;
        self.scoped(|this| block.iter().for_each(|statement| this.statement(statement)));
        self.cursor.blocks -= 1;
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        if self.input.budget.spend(1).is_some() {
            return;
        }
        let outer = (self.cursor.statement, self.cursor.statement_kind);
        self.cursor.statement = statement.span;
        self.statement_kind(&statement.kind);
        (self.cursor.statement, self.cursor.statement_kind) = outer;
    }

    fn statement_kind(&mut self, kind: &'a StatementKind) {
        use StatementKind as S;
        self.cursor.statement_kind = Some(kind);
        match kind {
            // A name is declared after its value, so `let size = size + 1` reads the old one.
            S::Let { name, value } | S::Learn { name, value, .. } => {
                self.assigned_value(value);
                self.declare(name, VariableKind::Local);
            }
            S::Choose { name, list } | S::Find { name, list } => {
                self.expression(list);
                self.declare(name, VariableKind::Local);
            }
            S::Decide { name, list, clues } => {
                self.expressions([list].into_iter().chain(clues));
                self.declare(name, VariableKind::Local);
            }
            S::OwnPile(name) => {
                self.resolution.own_piles.push(&name.text);
                self.declare(name, VariableKind::OwnPile);
            }
            S::Assign { name, indexes, value } => {
                self.expressions(indexes);
                self.assignment(name, value);
            }
            S::Call { name, arguments, otherwise } => {
                self.call_statement(name, arguments, otherwise.as_deref());
            }

            S::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expression(condition);
                    self.block(body);
                }
                otherwise.iter().for_each(|body| self.block(body));
            }
            S::Either(branches) => branches.iter().for_each(|body| self.block(body)),
            S::Repeat { count: head, body } | S::While { condition: head, body } => {
                self.expression(head);
                self.loop_body(body);
            }
            S::RepeatAny(body) => self.loop_body(body),
            S::For { name, list, body } => self.scoped(|this| {
                this.expression(list);
                this.declare(name, VariableKind::Local);
                this.loop_body(body);
            }),
            S::Break if self.cursor.in_loop => {}
            S::Break => self.misplaced(
                "there is no loop to leave",
                "`break` belongs inside `repeat`, `while` or `for`",
            ),
            S::Return(value) => self.return_statement(value.as_ref()),

            S::Move(action) => self.physical_move(action),
            S::DeckFrom(file) => self.stack_files.push(file),
            S::Deck(value) => {
                self.resolution.routines[self.cursor.routine as usize].decks.push(value);
                self.expression(value);
            }
            S::Reach(value) | S::Say(value) | S::Display(value) => self.expression(value),
            S::FindStack(value) | S::Show(value) => self.expressions(value),
            S::Explain => {}
            S::Title(_) if matches!(self.routine().body, Body::Test { .. }) => {}
            S::Title(title) => _ = self.resolution.title.get_or_insert(&title.text),
            S::Staged { actor, cover, body, .. } => {
                self.routine().has_spectator |= actor.is_spectator;
                self.expressions(cover);
                body.iter().for_each(|statement| self.statement(statement));
            }
            S::Odds(question) => {
                let Question { value, given, keys, .. } = &**question;
                self.expressions([value].into_iter().chain(given).chain(keys));
                if question.is_best {
                    self.best(question);
                }
            }
            S::Assert { condition, message } => {
                self.expressions([condition].into_iter().chain(message));
            }
            S::AssertOrder { order, message } => {
                match &**order {
                    Order::Identity | Order::Reversed => {}
                    Order::Times { factor, plus } => {
                        self.expressions([factor].into_iter().chain(plus));
                    }
                    Order::Listed(list) => self.expression(list),
                }
                self.expressions(message);
            }
            S::Deduce { target, clues } => self.expressions([target].into_iter().chain(clues)),

            S::Const { .. }
            | S::Function { .. }
            | S::MoveDeclaration { .. }
            | S::Use(_)
            | S::Test { .. } => self.misplaced(
                "this belongs at the top level of a script",
                "move it out of the `{ … }` around it",
            ),
        }
    }

    fn misplaced(&mut self, message: &str, help: &str) {
        let error = Diagnostic::error(Code::Misplaced, message);
        self.diagnostics.push(error.label(self.cursor.statement, "not allowed here").help(help));
    }

    /// Every performance must pass a `best` exactly once, so that it has one value there.
    fn best(&mut self, question: &Question) {
        let own_blocks = usize::from(matches!(self.routine().body, Body::Test { .. }));
        if self.cursor.blocks > own_blocks {
            self.misplaced(
                "`best` belongs outside any block",
                "keep the result in a variable, and ask for its `best` after the `}`",
            );
        } else if !question.keys.is_empty() {
            self.misplaced(
                "`best` has no rows",
                "ask for the `best` of all performances; a plain `odds … for each …` after it \
                 then tells of the same rule",
            );
        } else if question.given.is_some() {
            self.misplaced(
                "`best` takes no `given`",
                "ask for the `best` of all performances; a plain `odds … given …` after it then \
                 tells of the same rule",
            );
        } else if let Some(first) = self.cursor.best.replace(self.cursor.statement) {
            self.diagnostics.push(
                Diagnostic::error(Code::Misplaced, "a routine has at most one `best`")
                    .label(self.cursor.statement, "the second")
                    .label(first, "the first")
                    .help("leave `best` off one of them, or give each a `test` of its own"),
            );
        }
    }

    fn loop_body(&mut self, body: &'a Block) {
        let outer = std::mem::replace(&mut self.cursor.in_loop, true);
        self.block(body);
        self.cursor.in_loop = outer;
    }

    fn return_statement(&mut self, value: Option<&'a Expr>) {
        if matches!(self.routine().body, Body::Move(_)) {
            return self.expressions(value);
        }
        self.misplaced("there is no move to return from", "`return` belongs inside `move … { … }`");
        self.quietly(|this| this.expressions(value));
    }

    fn assignment(&mut self, name: &'a Name, value: &'a Expr) {
        match self.variable(&name.text).filter(|variable| variable.kind != VariableKind::OwnPile) {
            Some(variable) => {
                self.record(name, Definition::Variable(variable.name.span));
                self.assigned_value(value);
            }
            None => {
                self.cannot_assign(name);
                self.quietly(|this| this.assigned_value(value));
            }
        }
    }

    /// The whole right side of an `=` may be the call of a move, with or without brackets.
    fn assigned_value(&mut self, value: &'a Expr) {
        match &value.kind {
            ExprKind::Call { name, arguments } if let Some(callee) = self.declared_move(name) => {
                self.call(value.span, name, callee, arguments);
            }
            ExprKind::Name(name) => self.value_name(name, value.span, true),
            _ => self.expression(value),
        }
    }

    fn call_statement(
        &mut self,
        name: &'a Name,
        arguments: &'a [Expr],
        otherwise: Option<&'a StatementKind>,
    ) {
        if let Some(callee) = self.declared_move(name) {
            return self.call(self.cursor.statement, name, callee, arguments);
        } else if let Some(built_in) = otherwise {
            return self.statement_kind(built_in);
        } else if self.declaration(Namespace::Routines, name).is_some()
            || builtins::function(&name.text, false).is_some()
        {
            self.misplaced(
                &format!("`{}` is a function: it gives a value, and moves no card", name.text),
                "put `show` before it to see the value, or keep it with `let`",
            );
        } else {
            self.unknown_move(name);
        }
        self.quietly(|this| this.function_call(name.span, name, arguments));
    }

    fn physical_move(&mut self, action: &'a Move) {
        match action {
            Move::Cut { pile, count } => self.expressions(pile.iter().chain(count)),
            Move::CutPiles { pile, piles } => self.expressions(pile.iter().chain([piles])),
            Move::DealPiles { piles, each, from, .. } => {
                self.expressions([piles].into_iter().chain(each).chain(from));
            }
            Move::DealTo { share, from, to, .. } => {
                match share {
                    Share::InAll(count) => {
                        self.diagnostics.extend(lints::uneven_deal(count, to.len()));
                        self.count_off(count);
                    }
                    Share::Each(count) => self.expression(count),
                    Share::EveryCard => {}
                }
                self.expressions(from);
                to.iter().for_each(|pile| self.destination(pile));
            }
            Move::Pickup(Pickup::Listed(piles)) => self.expressions(piles),
            Move::Pickup(Pickup::At { pile, place }) => self.expressions([pile, place]),
            Move::Pickup(_) => {}
            Move::Take { count, from, to } => {
                self.count_off(count);
                self.expressions(from);
                self.destination(to);
            }
            Move::Put { cards, pile, spot } => {
                self.expression(cards);
                self.destination(pile);
                if let Spot::At(position) = spot {
                    self.expression(position);
                }
            }
            Move::Rearrange { how: Rearrangement::Flip, cards } | Move::Riffle(cards) => {
                self.expressions(cards);
            }
            Move::Rearrange { cards, .. } => self.packet(cards.as_ref()),
            Move::Shuffle { cards, keeping } => {
                self.packet(cards.as_ref());
                keeping.iter().for_each(|places| self.positions(places, places.span));
            }
            Move::FlipEach(cards) => self.expression(cards),
            Move::FaroInto { from, into, .. } | Move::RiffleInto { from, into } => {
                self.expression(from);
                self.destination(into);
            }
            Move::Layout { rows, columns, from, to, .. } => {
                self.expressions([rows, columns].into_iter().chain(from));
                match to {
                    Some(pile) => self.destination(pile),
                    None => self.implied_grid(self.cursor.statement),
                }
            }
        }
    }

    /// The count of a `take` or `deal`. A bare `any` is left to the spectator, and so has no
    /// definition, unless the script has a value of that name.
    fn count_off(&mut self, count: &'a Expr) {
        let is_free = matches!(&count.kind, ExprKind::Name(name) if name.text == "any"
            && self.variable(&name.text).is_none()
            && self.declaration(Namespace::Values, name).is_none());
        if !is_free {
            self.expression(count);
        }
    }

    /// The cards of a move that would leave a single card as it is.
    fn packet(&mut self, cards: Option<&'a Expr>) {
        self.diagnostics.extend(cards.and_then(lints::count_as_card));
        self.expressions(cards);
    }

    fn implied_grid(&mut self, layout: Span) {
        match self.variable(GRID) {
            Some(grid) => _ = self.resolution.grid_variables.insert(layout, grid.name.span),
            None => self.pile_graph.add_destination(Receiver::Name(GRID)),
        }
    }

    fn destination(&mut self, pile: &'a Expr) {
        self.expression(pile);
        if let Some(receiver) = self.receiver(pile) {
            self.pile_graph.add_destination(receiver);
            if let Receiver::Name(name) = receiver {
                self.mentions.entry(name).and_modify(|mentions| mentions.as_destination += 1);
            }
        } else if let ExprKind::Name(name) = &pile.kind
            && let Some(Definition::Constant(id)) = self.routine().definition(name)
        {
            let message = format!("`{}` is a constant, so no cards can go there", name.text);
            self.diagnostics.push(
                Diagnostic::error(Code::WrongKind, message)
                    .label(name.span, "a pile is needed here")
                    .label(self.resolution.routines[id as usize].span, "declared here")
                    .help("give the pile a name of its own"),
            );
        }
    }
}
