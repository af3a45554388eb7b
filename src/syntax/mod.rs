//! Text to a tree with spans.

mod build;
mod grammar;
pub(crate) mod tree;
mod words;

use pest::Parser;
pub(crate) use words::{RESERVED, fold_name};

use self::build::Builder;
use self::grammar::{Grammar, Rule};
use self::tree::{Block, Expr};
use crate::diagnostic::{Code, Diagnostic, FileId, Source, Span};

pub(crate) fn parse(source: &Source, file: FileId) -> Result<Block, Vec<Diagnostic>> {
    let mut block = Block::new();
    let mut offset = 0;
    loop {
        let mut pairs =
            Grammar::parse(Rule::step, &source.text()[offset..]).map_err(|e| unreadable(e, file, offset))?;
        let Some(pair) = pairs.find(|pair| pair.as_rule() != Rule::EOI) else { return Ok(block) };
        let length = pair.as_span().end();
        block.push(Builder::new(file, offset).statement(pair).map_err(|error| vec![*error])?);
        offset += length;
    }
}

/// Reads a text that is one expression.
pub(crate) fn parse_expression(source: &Source, file: FileId) -> Result<Expr, Vec<Diagnostic>> {
    let mut pairs = Grammar::parse(Rule::lone_expression, source.text()).map_err(|e| unreadable(e, file, 0))?;
    Builder::new(file, 0).expression(pairs.next().expect("one expression")).map_err(|error| vec![*error])
}

fn unreadable(error: pest::error::Error<Rule>, file: FileId, offset: usize) -> Vec<Diagnostic> {
    let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) = error.location;
    let span = Span::new(file, offset + at..offset + at);
    vec![Diagnostic::error(Code::Syntax, "this statement can't be read").label(span, "from here on")]
}
