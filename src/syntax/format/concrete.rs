//! A concrete syntax tree: every token and comment, nested only by blocks.

use std::borrow::Cow;

/// What parts a token from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Nothing,
    Space,
    Line,
    /// One empty line.
    Paragraph,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Comment,
    /// A card or a number.
    Literal,
    /// The sign of a negative number.
    Minus,
    /// The bracket of a list.
    OpenList,
    /// That of a group, a call or an index.
    Open,
    Close,
    Comma,
    /// The three words of `if … then … else …`.
    If,
    Then,
    Else,
    /// The `else` or `or` between two blocks.
    Link,
    Other,
}

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub(super) gap: Gap,
    pub(super) role: Role,
    pub(super) text: Cow<'a, str>,
}

#[derive(Debug)]
pub(super) enum Part<'a> {
    Token(Token<'a>),
    Block(Block<'a>),
}

#[derive(Debug)]
pub(super) struct Statement<'a> {
    /// Less than a line if a `;` comes before it.
    pub(super) gap: Gap,
    pub(super) parts: Vec<Part<'a>>,
}

#[derive(Debug)]
pub(super) enum Item<'a> {
    Statement(Statement<'a>),
    Comment(Token<'a>),
}

#[derive(Debug)]
pub(super) struct Block<'a> {
    pub(super) items: Vec<Item<'a>>,
    /// It is empty, or was written on one line.
    pub(super) is_flat: bool,
}

impl Gap {
    pub(super) fn breaks(self) -> bool {
        self >= Self::Line
    }
}

impl Role {
    pub(super) fn opens(self) -> bool {
        matches!(self, Self::Open | Self::OpenList)
    }
}

impl Statement<'_> {
    pub(super) fn blocks(&self) -> impl Iterator<Item = &Block<'_>> {
        self.parts.iter().filter_map(|part| match part {
            Part::Block(block) => Some(block),
            Part::Token(_) => None,
        })
    }
}

impl Item<'_> {
    pub(super) fn gap(&self) -> Gap {
        match self {
            Self::Statement(Statement { gap, .. }) | Self::Comment(Token { gap, .. }) => *gap,
        }
    }
}
