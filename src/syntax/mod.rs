//! Text to a tree with spans, or to the mistakes in it.

mod build;
mod forms;
mod grammar;
mod layout;
mod lexer;
mod mistakes;
mod passage;
mod size;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod words;

pub(crate) use forms::{Form, forms};
pub(crate) use layout::{is_unfinished, tokens};
pub(crate) use lexer::TokenKind;
pub(crate) use words::fold_name;

use self::lexer::Lexer;
use self::passage::Passage;
use self::tree::{Block, Expr, Tree};
use crate::base::budget::Budget;
use crate::diagnostic::{Diagnostic, FileId, Source, Span};

/// Reads a script. One with mistakes still gives the statements around them, unless it is too
/// large. Once the budget is exhausted it gives the statements so far.
pub(crate) fn read(source: &Source, file: FileId, budget: &Budget) -> Tree {
    let script = match whole(source, file) {
        Ok(script) => script,
        Err(mistakes) => return Tree { mistakes, ..Tree::default() },
    };
    let mut tree = Tree { comments: comments(script), ..Tree::default() };
    if let Err(error) = script.statements(&mut tree.statements, budget) {
        mistakes::recover(script, error, &mut tree, budget);
    }
    tree
}

fn comments(script: Passage) -> Vec<Span> {
    let tokens = Lexer::new(script.text, 0).filter(|token| token.kind == TokenKind::Comment);
    tokens.map(|token| script.span(token.start..token.end())).collect()
}

/// Reads a script, or finds its mistakes: at least one, in the order of the text.
pub(crate) fn parse(source: &Source, file: FileId) -> Result<Block, Vec<Diagnostic>> {
    parse_until_halted(source, file, &Budget::default())
}

/// The same, but once halted it gives just the statements so far.
pub(crate) fn parse_until_halted(
    source: &Source,
    file: FileId,
    budget: &Budget,
) -> Result<Block, Vec<Diagnostic>> {
    let tree = read(source, file, budget);
    if tree.mistakes.is_empty() { Ok(tree.statements) } else { Err(tree.mistakes) }
}

/// Reads a text that is one expression.
pub(crate) fn parse_expression(source: &Source, file: FileId) -> Result<Expr, Vec<Diagnostic>> {
    let text = whole(source, file)?;
    text.expression().map_err(|error| vec![mistakes::in_expression(text, error)])
}

fn whole(source: &Source, file: FileId) -> Result<Passage<'_>, Vec<Diagnostic>> {
    size::check(source.text(), file).map_err(|error| vec![error])?;
    Ok(Passage { text: source.text(), file, offset: 0 })
}
