//! The tree of a script with mistakes, put together from the segments that could be read.

use std::mem::{replace, take};
use std::ops::Range;

use crate::syntax::tree::{Block, Statement, StatementKind};

/// What stands before a block's `{`.
pub(super) enum Head {
    /// A statement whose block is still empty.
    Statement(Statement),
    /// An `else` or `or`, with the `if` that may follow it.
    Link(Option<Statement>),
    Unreadable,
}

#[derive(Default)]
pub(super) struct PartialTree {
    /// Those of the innermost open block.
    pub(super) statements: Block,
    pub(super) skipped: Vec<Range<usize>>,
    /// For each open block: its head, where that begins, and the statements before it.
    open: Vec<(Head, usize, Block)>,
    /// Whether the last thing read was a sound block, which an `else` or `or` may continue.
    may_link: bool,
    /// Where the top-level statement that holds the latest mistake begins.
    damaged_from: Option<usize>,
}

impl PartialTree {
    pub(super) fn push(&mut self, statement: Statement) {
        self.may_link = false;
        self.statements.push(statement);
    }

    pub(super) fn skip(&mut self, bytes: Range<usize>) {
        self.may_link = false;
        self.damaged_from = Some(self.open.first().map_or(bytes.start, |&(_, start, _)| start));
        self.skipped.truncate(self.skipped.partition_point(|inner| inner.start < bytes.start));
        self.skipped.push(bytes);
    }

    /// A `}` too many shows that the latest mistake lost a `{`, so all since is wrongly nested.
    pub(super) fn skip_stray(&mut self, brace: Range<usize>) {
        let start = self.damaged_from.unwrap_or(brace.start);
        let sound = self.statements.partition_point(|sound| sound.span.bytes().start < start);
        self.statements.truncate(sound);
        self.skip(start..brace.end);
        self.damaged_from = None;
    }

    pub(super) fn open(&mut self, head: Head, start: usize) {
        let is_loose = !take(&mut self.may_link) && matches!(head, Head::Link(_));
        let head = if is_loose { Head::Unreadable } else { head };
        self.open.push((head, start, take(&mut self.statements)));
    }

    /// Ends the innermost block at this byte. One with an unreadable head is skipped whole.
    pub(super) fn close(&mut self, end: usize) {
        let Some((head, start, outer)) = self.open.pop() else { return };
        let body = replace(&mut self.statements, outer);
        self.may_link = self.attach(head, body).is_some();
        if !self.may_link {
            self.skip(start..end);
        }
    }

    pub(super) fn close_all(&mut self, end: usize) {
        (0..self.open.len()).for_each(|_| self.close(end));
    }

    fn attach(&mut self, head: Head, block: Block) -> Option<()> {
        use StatementKind::*;
        match head {
            Head::Unreadable => return None,
            Head::Statement(mut statement) => {
                match &mut statement.kind {
                    If { branches, .. } => branches[0].1 = block,
                    Either(branches) => *branches = vec![block],
                    MoveDeclaration { body, .. }
                    | Test { body, .. }
                    | Repeat { body, .. }
                    | While { body, .. }
                    | For { body, .. }
                    | Staged { body, .. }
                    | RepeatAny(body) => *body = block,
                    _ => return None,
                }
                self.statements.push(statement);
            }
            Head::Link(next) => {
                match (&mut self.statements.last_mut()?.kind, next.map(|next| next.kind)) {
                    (Either(branches), None) => branches.push(block),
                    (If { otherwise: last @ None, .. }, None) => *last = Some(block),
                    (If { branches, otherwise: None }, Some(If { branches: mut next, .. })) => {
                        branches.push((next.pop()?.0, block));
                    }
                    _ => return None,
                }
            }
        }
        Some(())
    }
}
