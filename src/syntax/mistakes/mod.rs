//! Error recovery: from "the grammar stopped here" to what is wrong, and how to mend it.
//!
//! Around a mistake the script is cut into segments (simple statements and the heads of blocks),
//! and each is parsed alone, so that one mistake never hides another. Those that parse go into the
//! tree. One that fails is reworded in the ways that `slips` lists and the grammar suggests, and a
//! rewording is offered only if it reads further: `deal into 3 piles` stops at `into`, and parses
//! without it, so the help is "write `deal 3 piles`". A whole line is offered only if it parses and
//! makes `sense`.

mod blocks;
mod enclosures;
mod explain;
mod failure;
mod misfit;
mod partial;
mod repair;
mod segment;
mod sense;
mod slips;

use std::mem::take;

use itertools::Itertools;

use self::blocks::Blocks;
use self::failure::{Failure, StartSymbol};
use self::segment::Segment;
#[cfg(test)]
pub(super) use self::slips::slip_texts;
use super::lexer::{Lexer, TokenKind};
use super::passage::{ParseError, Passage};
use super::size;
use super::tree::{Block, Skipped, Tree};
use super::words::fold_name;
use crate::base::budget::Budget;
use crate::base::limits::NESTING;
use crate::diagnostic::Diagnostic;

/// More than this are most likely not a script at all.
const MOST_MISTAKES: usize = 20;

/// Completes a tree that holds the statements before `error`, unless the script is nested too deep.
pub(super) fn recover(
    script: Passage,
    error: ParseError,
    tree: &mut Tree,
    budget: &Budget,
) -> Result<(), Diagnostic> {
    let mut at = step_back(&mut tree.statements, 0);
    let (end, mistakes) = (script.text.len(), &mut tree.mistakes);
    let mut blocks = Blocks::new(script);
    let (mut openers, mut has_passed_a_mistake) = (0, false);
    while at < end && mistakes.len() < MOST_MISTAKES && budget.spend(1).is_none() {
        // Whole statements are read much faster than segments, and most of the rest is sound.
        if blocks.is_at_rest(at) && take(&mut has_passed_a_mistake) {
            let mut sound = Block::new();
            let is_whole = script.part(at..end).statements(&mut sound, budget).is_ok();
            at = if is_whole { end } else { step_back(&mut sound, at) };
            sound.into_iter().for_each(|statement| blocks.tree.push(statement));
            continue;
        }
        let mut segment = Segment::read(script, at);
        // The grammar bounds the nesting of a statement, but not of what is put together here.
        let were_few = openers <= NESTING;
        openers += script.text[at..segment.next].matches(['(', '[', '{']).count();
        if were_few && openers > NESTING {
            size::check(script.text, script.file, budget)?;
        }
        let parsed = if blocks.is_quiet(&segment) { Ok(None) } else { segment.parse() };
        let found = blocks.follow(&segment, parsed);
        has_passed_a_mistake |= !found.is_empty();
        mistakes.extend(found);
        at = segment.next;
    }
    if at < end {
        let last = mistakes.pop();
        mistakes.extend(last.map(|last| last.note("there may be more mistakes after this one")));
        blocks.tree.skip(at..end);
    } else {
        mistakes.extend(blocks.unfinished());
        if mistakes.is_empty() {
            mistakes.push(Failure::explained(script, StartSymbol::Statement, error));
        }
    }
    mistakes.sort_by_key(Diagnostic::span);
    blocks.tree.close_all(end);
    tree.statements.append(&mut blocks.tree.statements);
    let skip = |bytes| skipped(script.part(bytes), budget);
    tree.skipped = blocks.tree.skipped.into_iter().map(skip).collect();
    Ok(())
}

/// Where to go on from, after the statements that began at `start`. The last of them is read again,
/// since a broken `else` may belong to it.
fn step_back(statements: &mut Block, start: usize) -> usize {
    statements.pop().map_or(start, |last| last.span.bytes().start)
}

fn skipped(passage: Passage, budget: &Budget) -> Skipped {
    let words = Lexer::new(passage.text, 0)
        .take_while(|_| budget.spend(1).is_none())
        .filter(|token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword))
        .map(|token| fold_name(token.text));
    Skipped { span: passage.span(0..passage.text.len()), words: words.unique().collect() }
}

pub(super) fn in_expression(text: Passage, error: ParseError) -> Diagnostic {
    Failure::explained(text, StartSymbol::Value, error)
}
