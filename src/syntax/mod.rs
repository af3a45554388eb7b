//! Text to a tree with spans, or to the mistakes in it.

mod build;
mod forms;
mod grammar;
mod layout;
mod lexer;
mod mistakes;
mod read;
mod size;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod words;

pub(crate) use forms::{Form, forms};
pub(crate) use layout::{is_unfinished, tokens};
pub(crate) use lexer::TokenKind;
pub(crate) use words::fold_name;

use self::read::Passage;
use self::tree::{Block, Expr};
use crate::base::budget::Budget;
use crate::diagnostic::{Diagnostic, FileId, Source};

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
    let script = whole(source, file)?;
    let mut block = Block::new();
    match script.statements(&mut block, budget) {
        Ok(()) => Ok(block),
        Err(stop) => {
            let sound = block.last().map_or(0, |statement| statement.span.bytes().end);
            drop(block);
            Err(mistakes::in_script(script, sound, stop))
        }
    }
}

/// Reads a text that is one expression.
pub(crate) fn parse_expression(source: &Source, file: FileId) -> Result<Expr, Vec<Diagnostic>> {
    let text = whole(source, file)?;
    text.expression().map_err(|stop| vec![mistakes::in_expression(text, stop)])
}

fn whole(source: &Source, file: FileId) -> Result<Passage<'_>, Vec<Diagnostic>> {
    size::check(source.text(), file).map_err(|error| vec![error])?;
    Ok(Passage { text: source.text(), file, offset: 0 })
}
