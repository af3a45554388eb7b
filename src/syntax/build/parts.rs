//! A cursor over the children of a match.

use pest::iterators::Pairs;

use crate::syntax::grammar::{Pair, Rule};

/// What a rule matched, taken from left to right.
#[derive(Clone)]
pub(super) struct Parts<'a>(Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    pub(super) fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner())
    }

    /// The parts that follow a statement's first word.
    pub(super) fn after_word(pair: Pair<'a>) -> Self {
        let mut parts = Self::of(pair);
        parts.next();
        parts
    }

    pub(super) fn upcoming(&self) -> Option<Rule> {
        self.0.peek().map(|pair| pair.as_rule())
    }

    /// The next part, where the grammar always has one.
    pub(super) fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    pub(super) fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        (self.upcoming() == Some(rule)).then(|| self.required())
    }

    /// Passes over this word, if it comes next.
    pub(super) fn accept(&mut self, word: Rule) -> bool {
        self.optional(word).is_some()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
