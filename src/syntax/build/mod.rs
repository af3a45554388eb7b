//! What the grammar matched, made into the tree.

mod claims;
mod literals;
mod moves;
mod operators;
mod parts;
mod statements;
mod terms;

use std::ops::Range;

use self::parts::Parts;
use super::grammar::{Pair, Rule};
use super::size::too_deep;
use super::tree::{Expr, ExprKind, Name};
use super::words::fold_name;
use crate::base::limits::NESTING;
use crate::diagnostic::{Diagnostic, FileId, Span};

/// Boxed, because the builder recurses and every frame holds several of these.
pub(super) type Built<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Builder {
    file: FileId,
    /// Where in the file the text that pest saw begins.
    offset: usize,
    /// How many expressions enclose the one being built.
    depth: usize,
    /// The greatest depth within the expression being built.
    deepest: usize,
}

impl Builder {
    pub(super) fn new(file: FileId, offset: usize) -> Self {
        Self { file, offset, depth: 0, deepest: 0 }
    }

    fn span(&self, pair: &Pair) -> Span {
        self.span_of(pair.as_span().start()..pair.as_span().end())
    }

    /// Without a statement's block, or the spaces and comment that pest passed in search of more.
    fn head_span(&self, pair: &Pair) -> Span {
        self.span_of(pair.as_span().start()..head_end(pair.clone()))
    }

    fn span_of(&self, bytes: Range<usize>) -> Span {
        Span::new(self.file, self.offset + bytes.start..self.offset + bytes.end)
    }

    fn name(&self, pair: &Pair) -> Name {
        Name { text: fold_name(pair.as_str()), span: self.span(pair) }
    }

    fn value(&mut self, parts: &mut Parts) -> Built<Expr> {
        let pair = parts.required();
        if pair.as_rule() != Rule::any_of {
            return self.expression(pair);
        }
        let span = self.head_span(&pair);
        let list = self.value(&mut Parts::after_word(pair))?;
        Ok(Expr { kind: ExprKind::Any(Box::new(list)), span })
    }

    fn optional_value(&mut self, parts: &mut Parts) -> Built<Option<Expr>> {
        let is_there = matches!(parts.upcoming(), Some(Rule::expression | Rule::any_of));
        is_there.then(|| self.value(parts)).transpose()
    }

    fn value_after(&mut self, word: Rule, parts: &mut Parts) -> Built<Option<Expr>> {
        parts.accept(word).then(|| self.value(parts)).transpose()
    }

    /// The value after a word that is always there.
    fn value_past_word(&mut self, parts: &mut Parts) -> Built<Expr> {
        parts.next();
        self.value(parts)
    }

    fn values(&mut self, parts: &mut Parts) -> Built<Vec<Expr>> {
        std::iter::from_fn(|| self.optional_value(parts).transpose()).collect()
    }

    /// `NAME = VALUE` and `NAME in LIST`.
    fn binding(&mut self, parts: &mut Parts) -> Built<(Name, Expr)> {
        Ok((self.name(&parts.required()), self.value_past_word(parts)?))
    }

    /// Builds what lies one level down from the expression at `span`.
    fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        self.depth += 1;
        self.reach(self.depth, span)?;
        let built = build(self);
        self.depth -= 1;
        built
    }

    /// Notes that all of the current expression so far becomes the left side of something larger.
    fn enclose(&mut self, span: Span) -> Built<()> {
        self.reach(self.deepest + 1, span)
    }

    fn reach(&mut self, depth: usize, span: Span) -> Built<()> {
        self.deepest = self.deepest.max(depth);
        if depth > NESTING { Err(too_deep(span).into()) } else { Ok(()) }
    }
}

fn head_end(pair: Pair) -> usize {
    let end = pair.as_span().end();
    if matches!(
        pair.as_rule(),
        Rule::term | Rule::call | Rule::string | Rule::parameters | Rule::percentage
    ) {
        return end;
    }
    pair.into_inner().take_while(|part| part.as_rule() != Rule::block).last().map_or(end, head_end)
}
