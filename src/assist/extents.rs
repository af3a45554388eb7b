//! Where each statement of a script begins and ends.
//!
//! The tree gives only the head of a statement that has blocks. What lies between heads is little
//! more than braces, comments and unread statements, so the braces are looked for there.

use std::ops::Range;

use super::help::Kind;
use crate::diagnostic::Span;
use crate::resolve::is_declaration;
use crate::syntax::tree::{Block, Quoted, Statement, StatementKind, Tree};

#[derive(Debug)]
pub(super) struct Extent {
    pub(super) head: Span,
    /// With its blocks.
    pub(super) whole: Range<usize>,
    /// Where the scope that it stands in ends.
    pub(super) block_end: usize,
    parent: Option<usize>,
    pub(super) part: Part,
}

/// The part that a statement plays.
#[derive(Debug)]
pub(super) enum Part {
    /// A statement that moves cards by itself.
    Move,
    /// A loop or a branch.
    Control,
    /// It declares this name for the rest of its block.
    Binding(Span, Kind),
    /// With its name.
    Test(String, Span),
    /// A `use` or a `deck from`, with the path that it names.
    File {
        path: Quoted,
        lays_a_deck: bool,
    },
    Declaration,
    Other,
}

/// In the order of the text.
#[derive(Debug, Default)]
pub(super) struct Extents(Vec<Extent>);

impl Extents {
    pub(super) fn of(tree: &Tree, text: &str) -> Self {
        let unread = tree.skipped.iter().map(|skipped| skipped.span);
        let mut passed: Vec<Span> = tree.comments.iter().copied().chain(unread).collect();
        passed.sort_unstable();
        let mut walk = Walk { text, passed: &passed, at: 0, extents: Vec::new() };
        tree.statements.iter().for_each(|statement| walk.statement(statement, None));
        Self(walk.extents)
    }

    /// The last one to begin at or before this byte.
    pub(super) fn latest(&self, byte: usize) -> Option<&Extent> {
        self.0[..self.0.partition_point(|extent| extent.whole.start <= byte)].last()
    }

    /// Those that hold this byte or end at it, the innermost first.
    pub(super) fn around(&self, byte: usize) -> impl Iterator<Item = &Extent> {
        std::iter::successors(self.latest(byte), |extent| Some(&self.0[extent.parent?]))
            .filter(move |extent| byte <= extent.whole.end)
    }

    pub(super) fn top_level(&self) -> impl Iterator<Item = &Extent> {
        self.0.iter().filter(|extent| extent.parent.is_none())
    }

    /// Where the declaration or test that holds this byte begins. Those see no variable outside.
    pub(super) fn routine_start(&self, byte: usize) -> usize {
        let outermost = self.around(byte).last();
        let routine = outermost.filter(|it| matches!(it.part, Part::Declaration | Part::Test(..)));
        routine.map_or(0, |routine| routine.whole.start)
    }
}

struct Walk<'a> {
    text: &'a str,
    /// The comments and unread statements that lie ahead.
    passed: &'a [Span],
    at: usize,
    extents: Vec<Extent>,
}

impl Walk<'_> {
    fn statement(&mut self, statement: &Statement, parent: Option<usize>) {
        let (index, head) = (self.extents.len(), statement.span);
        let statement = match &statement.kind {
            StatementKind::Staged { body, has_braces: false, .. } => &body[0],
            _ => statement,
        };
        let blocks = blocks(&statement.kind);
        let part = part(statement, !blocks.is_empty());
        let block_end = self.text.len();
        self.extents.push(Extent { head, whole: head.bytes(), block_end, parent, part });
        self.at = head.bytes().end;
        for (condition, block) in blocks {
            self.at = self.at.max(condition.bytes().end);
            let first = self.extents.len();
            block.iter().for_each(|inner| self.statement(inner, Some(index)));
            let end = self.closing_brace();
            if !matches!(statement.kind, StatementKind::Staged { .. }) {
                let own = self.extents[first..].iter_mut().filter(|it| it.block_end == block_end);
                own.for_each(|inner| inner.block_end = end);
            }
        }
        self.extents[index].whole.end = self.at;
    }

    /// Goes past the next `}`, and tells where it stands. An unclosed block ends with the text.
    fn closing_brace(&mut self) -> usize {
        loop {
            let rest = &self.text[self.at..];
            let Some(brace) = rest.find('}').map(|length| self.at + length) else {
                self.at = self.text.len();
                return self.at;
            };
            self.at = brace + 1;
            let begun = self.passed.partition_point(|span| span.bytes().start <= brace);
            let (behind, ahead) = self.passed.split_at(begun);
            self.passed = ahead;
            match behind.iter().map(|span| span.bytes().end).max() {
                Some(end) if end > brace => self.at = end,
                _ => return brace,
            }
        }
    }
}

fn part(statement: &Statement, has_block: bool) -> Part {
    use StatementKind as S;
    match &statement.kind {
        S::Test { name, .. } => Part::Test(name.text.clone(), name.span),
        S::Use(path) => Part::File { path: path.clone(), lays_a_deck: false },
        S::DeckFrom(file) => Part::File { path: file.path.clone(), lays_a_deck: true },
        _ if is_declaration(statement) => Part::Declaration,
        _ if has_block => Part::Control,
        S::Let { name, .. }
        | S::Learn { name, .. }
        | S::Choose { name, .. }
        | S::Find { name, .. }
        | S::Decide { name, .. } => Part::Binding(name.span, Kind::Variable),
        S::OwnPile(name) => Part::Binding(name.span, Kind::Pile),
        S::Call { otherwise: Some(kind), .. } if matches!(**kind, S::Move(_)) => Part::Move,
        S::Move(_) | S::Deck(_) | S::FindStack(_) => Part::Move,
        _ => Part::Other,
    }
}

/// Each with the condition that comes before it, if it has one of its own.
fn blocks(kind: &StatementKind) -> Vec<(Span, &Block)> {
    use StatementKind as S;
    let plain = |block| (Span::default(), block);
    match kind {
        S::If { branches, otherwise } => {
            let branches = branches.iter().map(|(condition, block)| (condition.span, block));
            branches.chain(otherwise.as_ref().map(plain)).collect()
        }
        S::Either(branches) => branches.iter().map(plain).collect(),
        S::MoveDeclaration { body, .. }
        | S::Test { body, .. }
        | S::Repeat { body, .. }
        | S::While { body, .. }
        | S::For { body, .. }
        | S::Staged { body, .. }
        | S::RepeatAny(body) => vec![plain(body)],
        _ => Vec::new(),
    }
}
