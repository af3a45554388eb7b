//! What the performer knows of the value of an expression.

use super::checker::Checker;
use super::knowledge::{Cause, Knowledge, Pile, Secret};
use crate::diagnostic::Span;
use crate::resolve::{
    Builtin, Definition, Feature, Fold, Function, for_each_subexpression, starts_with_minus,
    written_number,
};
use crate::syntax::tree::{Arithmetic, Clause, Comparison, Expr, ExprKind, Name};

impl<'a> Checker<'a> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Knowledge {
        self.nested(|this| this.value_of_kind(expr))
    }

    /// Why the performer could not say this value aloud.
    pub(super) fn read(&mut self, expr: &'a Expr) -> Option<Secret> {
        faces(&self.value(expr), expr.span)
    }

    /// Why the performer could not say how many entries it has.
    pub(super) fn length(&self, list: &Knowledge) -> Option<Secret> {
        list.secret.or(list.uncounted).or_else(|| self.size_if_a_pile(list))
    }

    /// As a variable keeps it: each pile becomes the cards that it holds now.
    pub(super) fn snapshot(&self, value: Knowledge) -> Knowledge {
        let mut kept = Knowledge::default().tainted(value.secret);
        kept.has_cards = value.has_faces();
        kept.uncounted = value.uncounted.or_else(|| self.size_of_any_pile(&value));
        kept
    }

    fn size_if_a_pile(&self, value: &Knowledge) -> Option<Secret> {
        self.size_of_any_pile(value).filter(|_| value.may_be_a_pile())
    }

    fn size_of_any_pile(&self, value: &Knowledge) -> Option<Secret> {
        let unseen = self.unseen().filter(|_| !value.piles.is_empty());
        self.state.table.hidden_size(&value.piles).or(unseen)
    }

    /// The table is out of the performer's sight, and no longer as they left it.
    fn unseen(&self) -> Option<Secret> {
        self.state.table.unseen.filter(|_| self.frame.actor.is_hidden_from_the_performer())
    }

    /// A list of the same entries, or as many of them as its length allows.
    fn rearranged(&self, list: &Knowledge) -> Knowledge {
        let mut same = list.contents().listed();
        same.uncounted = list.uncounted.or_else(|| self.size_if_a_pile(list));
        same
    }

    fn value_of_kind(&mut self, expr: &'a Expr) -> Knowledge {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name),
            ExprKind::Deck => Knowledge::pile([Pile::DECK]),
            ExprKind::Order => Knowledge::default().tainted(Some(Cause::Place.at(expr.span))),
            ExprKind::Piles => {
                let mut piles = Knowledge::pile(Pile::numbered(None)).listed();
                piles.uncounted = self.state.table.pile_count;
                piles
            }
            ExprKind::NumberedPile(number) => {
                Knowledge::pile(Pile::numbered(written_number(number))).tainted(self.read(number))
            }
            ExprKind::List(entries) => {
                let entries = entries.iter().map(|entry| self.value(entry));
                entries.reduce(|all, entry| all.join(&entry)).unwrap_or_default().listed()
            }
            ExprKind::If { condition, then, otherwise } => {
                let secret = self.read(condition);
                self.value(then).join(&self.value(otherwise)).tainted(secret)
            }
            ExprKind::Arithmetic { first, rest } => {
                rest.iter().fold(self.value(first), |left, (how, right)| {
                    let right = self.value(right);
                    let both = self.rearranged(&left).join(&self.rearranged(&right));
                    // These two join and repeat lists without looking into them.
                    let is_blind = matches!(how, Arithmetic::Add | Arithmetic::Multiply);
                    let compared = faces(&both, expr.span).filter(|_| !is_blind);
                    both.tainted(compared)
                })
            }
            ExprKind::Compare { how: Comparison::Equal | Comparison::NotEqual, left, right }
                if matches!(&right.kind, ExprKind::List(entries) if entries.is_empty()) =>
            {
                let list = self.value(left);
                Knowledge::default().tainted(self.length(&list))
            }
            ExprKind::Index { list, index } => self.index(list, index),
            ExprKind::Call { name, arguments } => match self.definition(name) {
                Some(Definition::BuiltinFunction(builtin)) => {
                    self.builtin(expr.span, builtin, arguments)
                }
                Some(Definition::Function(id) | Definition::Move(id)) => {
                    self.call(expr.span, id, arguments)
                }
                _ => unreachable!("any other call is an error"),
            },
            ExprKind::Comprehension { item, clauses } => self.comprehension(item, clauses),
            _ => {
                let mut secret = None;
                for_each_subexpression(expr, |operand| secret = secret.or(self.read(operand)));
                Knowledge::default().tainted(secret)
            }
        }
    }

    fn name(&mut self, name: &Name) -> Knowledge {
        match self.definition(name) {
            Some(Definition::Variable(defined)) => self.variable(defined),
            Some(Definition::Pile(pile)) => Knowledge::pile([Pile::Named(pile)]),
            Some(Definition::Move(id)) => self.call(name.span, id, &[]),
            _ => Knowledge::default(),
        }
    }

    pub(super) fn variable(&self, defined: Span) -> Knowledge {
        self.state.variables.get(&defined).cloned().unwrap_or_default()
    }

    fn index(&mut self, list: &'a Expr, index: &'a Expr) -> Knowledge {
        let (list, places) = (self.value(list), self.read(index));
        let selected = match &index.kind {
            // `2..-1` has as many entries as the list allows.
            ExprKind::Range { from, to, .. }
                if starts_with_minus(from) != starts_with_minus(to) =>
            {
                self.rearranged(&list)
            }
            ExprKind::Range { .. } | ExprKind::List(_) => list.entry().listed(),
            ExprKind::Number(_) | ExprKind::Negate(_) => list.entry(),
            _ => list.entry().join(&list.entry().listed()),
        };
        selected.tainted(places)
    }

    fn comprehension(&mut self, item: &'a Expr, clauses: &'a [Clause]) -> Knowledge {
        let (outer, mut length) = (self.state.variables.len(), None);
        for clause in clauses {
            length = length.or(match clause {
                Clause::If(condition) => self.read(condition),
                Clause::For { name, list } => {
                    let list = self.value(list);
                    self.state.variables.insert(name.span, list.entry());
                    self.length(&list)
                }
            });
        }
        let list = self.value(item).listed().tainted(length);
        self.state.variables.truncate(outer);
        list
    }

    fn builtin(&mut self, span: Span, builtin: Builtin, arguments: &'a [Expr]) -> Knowledge {
        use Function::*;
        let first = self.value(&arguments[0]);
        let others = arguments[1..].iter().fold(None, |secret, other| secret.or(self.read(other)));
        let plain = |secret| Knowledge::default().tainted(secret);
        let read = faces(&first, span);
        let result = match builtin {
            Builtin::Function(Size) => plain(self.length(&first)),
            Builtin::Look(Feature::FaceUp | Feature::FaceDown) => {
                plain(self.length(&self.snapshot(first)).or(self.unseen()))
            }
            Builtin::Function(Reversed) => self.rearranged(&first),
            Builtin::Function(Flatten) => self.snapshot(first),
            Builtin::Function(
                Chunks | Combinations | Permutations | Rows | Columns | Diagonals,
            ) => self.rearranged(&first).listed(),
            Builtin::Fold(Fold::Sort) | Builtin::Function(Distinct | Backed) => {
                self.rearranged(&first).tainted(read)
            }
            Builtin::Function(Balance) => plain(read.or(self.unseen())),
            Builtin::Look(Feature::Back | Feature::Showing) => {
                plain(first.secret.or(Some(Cause::Face.at(span))))
            }
            Builtin::Function(Position | PileOf) if arguments.len() == 1 => {
                plain(first.secret.or(Some(Cause::Place.at(span))))
            }
            _ => plain(read),
        };
        result.tainted(others)
    }
}

/// Why the performer could not tell the faces in a value, which are read at this span.
fn faces(value: &Knowledge, span: Span) -> Option<Secret> {
    value.secret.or(value.has_faces().then(|| Cause::Face.at(span)))
}
