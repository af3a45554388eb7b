//! The operands of an expression: atoms, lists, calls and indexes.

use super::{Builder, Built, Parts};
use crate::diagnostic::Span;
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::tree::{Clause, Expr, ExprKind};

impl Builder {
    pub(super) fn term(&mut self, pair: Pair) -> Built<Expr> {
        let mut parts = Parts::of(pair);
        let mut term = self.atom(&mut parts)?;
        for index in parts {
            term = self.indexed(term, index)?;
        }
        Ok(term)
    }

    fn indexed(&mut self, list: Expr, index: Pair) -> Built<Expr> {
        let span = list.span.through(self.span(&index));
        self.enclose(self.span(&index))?;
        self.inside(index)
            .map(|index| Expr { kind: ExprKind::Index { list: Box::new(list), index }, span })
    }

    /// The one expression between a pair of brackets.
    pub(super) fn inside(&mut self, brackets: Pair) -> Built<Box<Expr>> {
        self.nested(self.span(&brackets), |builder| builder.value(&mut Parts::of(brackets)))
            .map(Box::new)
    }

    fn atom(&mut self, parts: &mut Parts) -> Built<Expr> {
        let pair = parts.required();
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::group => self.value(&mut Parts::of(pair)).map(|inner| inner.kind),
            Rule::list => self.nested(span, |builder| builder.list(pair)),
            Rule::string => self.text(pair).map(ExprKind::Text),
            Rule::name if parts.upcoming() == Some(Rule::arguments) => {
                self.call_of(&pair, parts.required(), &mut span)
            }
            Rule::PILE => {
                let number = parts.required();
                span = span.through(self.span(&number));
                self.inside(number).map(ExprKind::NumberedPile)
            }
            _ => self.word(&pair),
        };
        kind.map(|kind| Expr { kind, span })
    }

    fn call_of(&mut self, name: &Pair, arguments: Pair, span: &mut Span) -> Built<ExprKind> {
        *span = span.through(self.span(&arguments));
        let arguments = self.nested(*span, |builder| builder.arguments(arguments))?;
        Ok(ExprKind::Call { name: self.name(name), arguments })
    }

    pub(super) fn arguments(&mut self, pair: Pair) -> Built<Vec<Expr>> {
        if !has_clauses(&pair) {
            return self.entries(pair);
        }
        let start = self.span(&Parts::of(pair.clone()).required());
        let span = start.through(self.head_span(&pair));
        self.nested(span, |builder| builder.comprehension(pair))
            .map(|kind| vec![Expr { kind, span }])
    }

    fn list(&mut self, pair: Pair) -> Built<ExprKind> {
        if has_clauses(&pair) {
            self.comprehension(pair)
        } else {
            self.entries(pair).map(ExprKind::List)
        }
    }

    fn entries(&mut self, pair: Pair) -> Built<Vec<Expr>> {
        let parts = pair.into_inner();
        let mut entries = Vec::with_capacity(parts.len());
        for part in parts {
            let span = self.span(&part);
            let entry = match part.as_rule() {
                Rule::card => self.word(&part).map(|kind| Expr { kind, span }),
                _ => self.expression(part),
            };
            entries.push(entry?);
        }
        Ok(entries)
    }

    fn comprehension(&mut self, pair: Pair) -> Built<ExprKind> {
        let mut parts = Parts::of(pair);
        let item = Box::new(self.value(&mut parts)?);
        self.clauses(Parts::of(parts.required()))
            .map(|clauses| ExprKind::Comprehension { item, clauses })
    }

    fn clauses(&mut self, mut parts: Parts) -> Built<Vec<Clause>> {
        let mut clauses = Vec::new();
        while let Some(word) = parts.next() {
            // Each clause lies within the one before it.
            self.reach(self.depth + clauses.len(), self.span(&word))?;
            let clause = match word.as_rule() {
                Rule::FOR => {
                    self.binding(&mut parts).map(|(name, list)| Clause::For { name, list })
                }
                _ => self.value(&mut parts).map(Clause::If),
            };
            clauses.push(clause?);
        }
        Ok(clauses)
    }
}

fn has_clauses(brackets: &Pair) -> bool {
    brackets.clone().into_inner().next_back().is_some_and(|last| last.as_rule() == Rule::clauses)
}
