//! From the grammar's matches to the concrete syntax tree, with the spaces within a line decided.
//!
//! Words, values and operators have rules of their own. Between those lie only spaces, comments
//! and punctuation, which are picked out of the text itself.

use std::borrow::Cow;
use std::mem::{replace, take};

use pest::Parser;

use super::concrete::{Block, Gap, Item, Part, Role, Statement, Token};
use super::squares;
use crate::base::budget::Budget;
use crate::syntax::forms::form_of;
use crate::syntax::grammar::{Grammar, Pair, Rule};

pub(super) fn read<'a>(text: &'a str, budget: &Budget) -> Vec<Item<'a>> {
    let mut reader = Reader { text, offset: 0, at: 0, breaks: 0, is_tight: false };
    let mut items = Vec::new();
    loop {
        if budget.exhausted().is_some() {
            return items;
        }
        let mut pairs = Grammar::parse(Rule::step, &text[reader.offset..])
            .expect("the text has been parsed before");
        let Some(pair) = pairs.find(|pair| pair.as_rule() != Rule::EOI) else { break };
        let length = pair.as_span().end();
        reader.statement(pair, &mut items);
        reader.offset += length;
    }
    reader.comments(text.len(), &mut items);
    items
}

struct Reader<'a> {
    text: &'a str,
    /// Where the text that pest saw begins.
    offset: usize,
    /// All before this has been read.
    at: usize,
    /// Line breaks since the last token.
    breaks: usize,
    /// No space follows the last token.
    is_tight: bool,
}

impl<'a> Reader<'a> {
    fn start(&self, pair: &Pair) -> usize {
        self.offset + pair.as_span().start()
    }

    fn end(&self, pair: &Pair) -> usize {
        self.offset + pair.as_span().end()
    }

    fn statement(&mut self, pair: Pair<'a>, items: &mut Vec<Item<'a>>) {
        self.comments(self.start(&pair), items);
        let (gap, mut parts) = (self.gap(false), Vec::new());
        self.children(pair, &mut parts);
        // Pest passes a comment in search of more, but it belongs to the line.
        let comment =
            parts.pop_if(|last| matches!(last, Part::Token(it) if it.role == Role::Comment));
        squares::align(&mut parts);
        items.push(Item::Statement(Statement { gap, parts }));
        if let Some(Part::Token(comment)) = comment {
            items.push(Item::Comment(comment));
        }
    }

    fn block(&mut self, pair: Pair<'a>) -> Block<'a> {
        let (written, end, mut items) = (pair.as_str(), self.end(&pair), Vec::new());
        self.breaks = 0;
        pair.into_inner().for_each(|statement| self.statement(statement, &mut items));
        self.comments(end, &mut items);
        self.breaks = 0;
        Block { is_flat: items.is_empty() || !written.contains('\n'), items }
    }

    /// Reads what lies between statements. The printer puts in the braces and each `;` by itself.
    fn comments(&mut self, end: usize, items: &mut Vec<Item<'a>>) {
        while let Some(text) = self.next_sign(end) {
            if text.starts_with('#') {
                items.push(Item::Comment(self.token(text.into(), Role::Comment, false)));
            }
        }
    }

    fn children(&mut self, pair: Pair<'a>, parts: &mut Vec<Part<'a>>) {
        let (parent, end) = (pair.as_rule(), self.end(&pair));
        for child in pair.into_inner() {
            self.punctuation(self.start(&child), parent, parts);
            match child.as_rule() {
                Rule::block => parts.push(Part::Block(self.block(child))),
                Rule::list | Rule::arguments | Rule::parameters => self.children(child, parts),
                Rule::string => self.leaf(&child, parent, parts),
                _ if child.clone().into_inner().is_empty() => self.leaf(&child, parent, parts),
                _ => self.children(child, parts),
            }
        }
        self.punctuation(end, parent, parts);
    }

    fn leaf(&mut self, pair: &Pair<'a>, parent: Rule, parts: &mut Vec<Part<'a>>) {
        let (rule, written) = (pair.as_rule(), pair.as_str());
        let text = match rule {
            Rule::negative | Rule::subtract => "-".into(),
            Rule::name if parent == Rule::call && form_of(written).is_some() => lowered(written),
            Rule::name if written.eq_ignore_ascii_case("any") => lowered(written),
            Rule::name | Rule::card | Rule::string => written.into(),
            _ => lowered(written),
        };
        let role = match (rule, parent) {
            (Rule::card | Rule::number, _) => Role::Literal,
            (Rule::negative, _) => Role::Minus,
            (Rule::IF, Rule::condition) => Role::If,
            (Rule::THEN, _) => Role::Then,
            (Rule::ELSE, Rule::condition) => Role::Else,
            (Rule::ELSE, _) | (Rule::OR, Rule::either) => Role::Link,
            _ => Role::Other,
        };
        parts.push(Part::Token(self.token(text, role, rule == Rule::through)));
        self.is_tight = matches!(rule, Rule::negative | Rule::through);
        self.at = self.end(pair);
    }

    fn punctuation(&mut self, end: usize, parent: Rule, parts: &mut Vec<Part<'a>>) {
        while let Some(text) = self.next_sign(end) {
            let (role, touches) = match text {
                "[" if parent == Rule::list => (Role::OpenList, false),
                "(" | "[" => (Role::Open, parent != Rule::group),
                ")" | "]" => (Role::Close, true),
                "," => (Role::Comma, true),
                _ if text.starts_with('#') => (Role::Comment, false),
                _ => (Role::Other, true),
            };
            parts.push(Part::Token(self.token(text.into(), role, touches)));
            self.is_tight = role.opens() || text == "/";
        }
    }

    /// The next comment or mark of punctuation before `end`.
    fn next_sign(&mut self, end: usize) -> Option<&'a str> {
        while self.at < end {
            let (start, byte) = (self.at, self.text.as_bytes()[self.at]);
            self.at += 1;
            match byte {
                b'\n' => self.breaks += 1,
                b'#' => {
                    let comment = self.text[start..].split('\n').next()?;
                    self.at = start + comment.len();
                    // Any other white space may be the end of a letter in another encoding.
                    return Some(comment.trim_end_matches([' ', '\t']));
                }
                _ if byte.is_ascii_punctuation() => return Some(&self.text[start..self.at]),
                _ => {}
            }
        }
        None
    }

    fn token(&mut self, text: Cow<'a, str>, role: Role, touches: bool) -> Token<'a> {
        Token { gap: self.gap(touches), role, text }
    }

    fn gap(&mut self, touches: bool) -> Gap {
        match (take(&mut self.breaks), replace(&mut self.is_tight, false) || touches) {
            (0, true) => Gap::Nothing,
            (0, false) => Gap::Space,
            (1, _) => Gap::Line,
            _ => Gap::Paragraph,
        }
    }
}

fn lowered(word: &str) -> Cow<'_, str> {
    if word.contains(char::is_uppercase) { word.to_lowercase().into() } else { word.into() }
}
