//! Any text as tokens, however broken. `grammar/tokens.pest` says what a token is; this only
//! remembers which strings are open, so that it needs no recursion and holds one token at a time.

use pest::Parser;

use super::grammar::{Grammar, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Comment,
    Keyword,
    Name,
    Number,
    Card,
    /// A string's quotes and words, but not the values in it.
    Text,
    Symbol,
    /// Something that no script may hold.
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Block,
    Quote,
    /// The braces around a value in a string.
    Insert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Opens(Bracket),
    Closes(Bracket),
    /// A `;`, or a line break within a string.
    Ends,
    BreaksLine,
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) kind: TokenKind,
    pub(super) effect: Effect,
    /// Whether a value must follow, so that the line goes on.
    pub(super) is_joint: bool,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn is(&self, word: &str) -> bool {
        self.kind != TokenKind::Text && self.text.eq_ignore_ascii_case(word)
    }

    pub(super) fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }
}

/// Whether all of a text is one word that may be declared.
pub(crate) fn is_name(text: &str) -> bool {
    Lexer::new(text, 0).next().is_some_and(|it| it.kind == TokenKind::Name && it.text == text)
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// For each open string, and each open value within one, the rule for its tokens.
    open: Vec<Rule>,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, open: Vec::new() }
    }

    /// Passes over the words, numbers and commas of a list for at most this many bytes, and counts
    /// them. They open and close nothing, so a long list needs no call of the grammar for each.
    pub(super) fn skip_entries(&mut self, most: usize) -> usize {
        let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
        let rest = if self.open.is_empty() { &self.text.as_bytes()[self.at..] } else { &[] };
        let plain =
            rest.iter().take(most).take_while(|byte| is_gap(byte) || byte.is_ascii_alphanumeric());
        let length = rest[..plain.count()].iter().rposition(is_gap).map_or(0, |gap| gap + 1);
        self.at += length;
        let words = rest[..length].split(is_gap).filter(|word| !word.is_empty());
        words.count() + rest[..length].iter().filter(|&&byte| byte == b',').count()
    }

    /// What a token does to the nesting, if it was read by the rule `within`.
    fn effect(&mut self, within: Rule, rule: Rule, text: &str) -> Effect {
        let in_string = !self.open.is_empty();
        match (rule, text) {
            (Rule::loose_quote, _) if within != Rule::code_token => self.leave(Bracket::Quote),
            (Rule::loose_quote, _) => self.enter(Rule::loose_token, Bracket::Quote),
            (Rule::straight_quote, _) => self.enter(Rule::straight_token, Bracket::Quote),
            (Rule::sign, "{") if in_string => self.enter(Rule::code_token, Bracket::Insert),
            (Rule::sign, "}") if in_string => self.leave(Bracket::Insert),
            (Rule::sign, "\n") if in_string => {
                self.open.clear();
                Effect::Ends
            }
            (Rule::sign, "\n") => Effect::BreaksLine,
            (Rule::sign, ";") if !in_string => Effect::Ends,
            (Rule::sign, "(") => Effect::Opens(Bracket::Round),
            (Rule::sign, ")") => Effect::Closes(Bracket::Round),
            (Rule::sign, "[") => Effect::Opens(Bracket::Square),
            (Rule::sign, "]") => Effect::Closes(Bracket::Square),
            (Rule::sign, "{") => Effect::Opens(Bracket::Block),
            (Rule::sign, "}") => Effect::Closes(Bracket::Block),
            _ => Effect::Nothing,
        }
    }

    fn enter(&mut self, rule: Rule, bracket: Bracket) -> Effect {
        self.open.push(rule);
        Effect::Opens(bracket)
    }

    fn leave(&mut self, bracket: Bracket) -> Effect {
        self.open.pop();
        Effect::Closes(bracket)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let within = self.open.last().copied().unwrap_or(Rule::code_token);
        let pair =
            Grammar::parse(within, &self.text[self.at..]).ok()?.next()?.into_inner().next()?;
        let (rule, text, start) = (pair.as_rule(), pair.as_str(), self.at + pair.as_span().start());
        self.at = start + text.len();
        let kind = match rule {
            Rule::EOI => return None,
            Rule::remark => TokenKind::Comment,
            Rule::keyword => TokenKind::Keyword,
            Rule::joint if text.starts_with(char::is_alphabetic) => TokenKind::Keyword,
            Rule::joint | Rule::sign => TokenKind::Symbol,
            Rule::name => TokenKind::Name,
            Rule::number => TokenKind::Number,
            Rule::card => TokenKind::Card,
            Rule::straight_quote | Rule::loose_quote => TokenKind::Text,
            Rule::straight_words | Rule::words | Rule::escape => TokenKind::Text,
            _ => TokenKind::Stray,
        };
        let effect = self.effect(within, rule, text);
        Some(Token { text, start, kind, effect, is_joint: rule == Rule::joint })
    }
}
