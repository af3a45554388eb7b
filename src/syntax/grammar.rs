//! The parser that pest derives from the grammar.

#[derive(pest_derive::Parser)]
#[grammar = "grammar/statements.pest"]
#[grammar = "grammar/expressions.pest"]
#[grammar = "grammar/words.pest"]
#[grammar = "grammar/tokens.pest"]
pub(super) struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;
