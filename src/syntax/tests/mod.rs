mod formatting;
mod limits;
mod mistakes;
mod mutations;
mod recovery;
mod text;
mod tree;

use super::tree::Block;
use super::*;
use crate::diagnostic::{Code, Role};

/// One statement a line.
const EVERY_FORM: &str = include_str!("every_form.txt");

fn source(text: &str) -> Source {
    Source::new("test.trick", Role::Script, text)
}

fn parsed(text: &str) -> Result<Block, Vec<Diagnostic>> {
    let tree = tree_of(text);
    if tree.mistakes.is_empty() { Ok(tree.statements) } else { Err(tree.mistakes) }
}

fn tree_of(text: &str) -> Tree {
    read(&source(text), FileId::SCRIPT, &Budget::default())
}

fn mistakes_in(text: &str) -> Vec<Diagnostic> {
    parsed(text).expect_err(text)
}

/// The tree without its spans.
fn shape(text: &str) -> String {
    shape_of(&parsed(text).expect(text))
}

fn shape_of(statements: &Block) -> String {
    let tree = format!("{statements:?}");
    let mut pieces = tree.split(", span: Span {");
    let first = pieces.next().unwrap();
    std::iter::once(first).chain(pieces.map(|piece| piece.split_once('}').unwrap().1)).collect()
}

fn assert_same(text: &str, plain: &str) {
    assert_eq!(shape(text), shape(plain), "{text:?}");
}
