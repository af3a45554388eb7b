//! Small rewordings of a passage, kept only if the grammar then reads further.

use std::ops::Range;

use itertools::Itertools;

use super::failure::{Failure, StartSymbol, quoted};
use super::slips::{SlipMatch, matching_slips};
use crate::base::wording::closest;
use crate::syntax::forms::{form_of, forms};
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{Token, TokenKind};
use crate::syntax::passage::{ParseError, Passage};

/// Each trial reads the passage again, so a longer one gets no guesses, and its slips are not
/// tried before they are offered.
const LONGEST_TRIED: usize = 500;
const MOST_EDITS: usize = 60;

pub(super) struct Repair {
    pub(super) message: String,
    pub(super) bytes: Range<usize>,
    /// What should stand in place of those bytes.
    pub(super) fix: Option<String>,
    pub(super) help: Option<String>,
    pub(super) is_of_statement: bool,
}

/// How a rewording fares.
pub(super) enum Trial<'a> {
    Works,
    /// It parses, but it could not be done.
    Senseless,
    /// The grammar takes it, but it has another mistake, such as `1 < x < 5`.
    Invalid,
    Stops(Failure<'a>),
}

impl Repair {
    fn new(message: String, bytes: Range<usize>, fix: String) -> Self {
        Self { message, bytes, fix: Some(fix), help: None, is_of_statement: true }
    }

    fn respelling<'a>(token: &Token, words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let word = closest(&token.text.to_lowercase(), words)?;
        let message = format!("{} doesn't fit here; did you mean `{word}`?", quoted(token.text));
        Some(Self::new(message, token.start..token.end(), word.to_owned()))
    }

    fn applied_to(&self, text: &str) -> Option<String> {
        let (before, fix, after) =
            (&text[..self.bytes.start], self.fix.as_deref()?, &text[self.bytes.end..]);
        if fix.is_empty() {
            let before =
                if after.starts_with(' ') || after.is_empty() { before.trim_end() } else { before };
            return Some(format!("{before}{after}").trim_start().to_owned());
        }
        let gap = |left: &str, right: &str| {
            let ends_value =
                left.ends_with(|sign: char| sign.is_alphanumeric() || ")]".contains(sign));
            if ends_value && right.starts_with(char::is_alphanumeric) { " " } else { "" }
        };
        Some([before, gap(before, fix), fix, gap(fix, after), after].concat())
    }
}

impl Failure<'_> {
    /// The known slips that fit here, likeliest first.
    pub(super) fn slips(&self) -> impl Iterator<Item = Repair> {
        matching_slips(self).filter_map(|SlipMatch { slip, bytes, fix, help, is_at_fault }| {
            let written = &self.passage.text[bytes.clone()];
            let message = slip.message.replace("$0", &quoted(written));
            let repair =
                Repair { message, bytes, fix, help, is_of_statement: slip.is_of_statement() };
            let fits = match &repair.fix {
                Some(_) if !self.is_long() => self.is_helped_by(&repair),
                fix => is_at_fault && fix.as_deref() != Some(written),
            };
            fits.then_some(repair)
        })
    }

    pub(super) fn guesses(&self) -> impl Iterator<Item = Repair> {
        let guesses = [
            Self::doubled,
            Self::misspelt_statement,
            Self::misspelt_word,
            Self::word_taken_for_a_name,
            Self::second_statement,
            Self::missing_word,
        ];
        let guesses =
            guesses.into_iter().filter(|_| !self.is_long()).filter_map(|guess| guess(self));
        guesses.filter(|repair| self.is_helped_by(repair))
    }

    /// The whole passage as it should be, if this repair and the likeliest ones after it get there.
    pub(super) fn mended(&self, repair: &Repair) -> Option<String> {
        let mut text = repair.applied_to(self.passage.text).filter(|_| !self.is_long())?;
        for _ in 0..MOST_EDITS {
            let failure = match self.tried(&text) {
                Trial::Works => return Some(text),
                Trial::Senseless | Trial::Invalid => return None,
                Trial::Stops(failure) => failure,
            };
            let next = failure.slips().chain(failure.guesses()).next()?;
            text = next.applied_to(&text)?;
        }
        None
    }

    fn is_long(&self) -> bool {
        self.passage.text.len() > LONGEST_TRIED
    }

    pub(super) fn tried<'a>(&self, text: &'a str) -> Trial<'a> {
        let passage = Passage { text, file: self.passage.file, offset: 0 };
        match self.symbol.trial(passage) {
            Ok(true) => Trial::Works,
            Ok(false) => Trial::Senseless,
            Err(ParseError::Invalid(_)) => Trial::Invalid,
            Err(ParseError::Unexpected { at, expected }) => {
                Trial::Stops(Failure::new(passage, self.symbol, at, expected))
            }
        }
    }

    fn is_helped_by(&self, repair: &Repair) -> bool {
        let untouched = self.passage.text.len() - repair.bytes.end;
        repair.applied_to(self.passage.text).is_some_and(|text| match self.tried(&text) {
            Trial::Works | Trial::Invalid => true,
            Trial::Senseless => false,
            Trial::Stops(retry) => retry.unread() <= untouched && retry.unread() < self.unread(),
        })
    }

    fn doubled(&self) -> Option<Repair> {
        let mut pairs = self
            .tokens
            .iter()
            .tuple_windows()
            .take(self.read + 1)
            .skip(self.read.saturating_sub(2));
        let is_word = |token: &Token| {
            token.is_joint || matches!(token.kind, TokenKind::Name | TokenKind::Keyword)
        };
        let (first, second) =
            pairs.find(|(first, second)| is_word(first) && second.is(first.text))?;
        Some(Repair::new(
            format!("{} stands twice", quoted(first.text)),
            second.start..second.end(),
            String::new(),
        ))
    }

    pub(super) fn misspelt_statement(&self) -> Option<Repair> {
        let first = self
            .tokens
            .first()
            .filter(|_| self.symbol == StartSymbol::Statement && self.form().is_none())?;
        let word = closest(&first.text.to_lowercase(), forms().iter().map(|form| form.word))?;
        let message = format!("{} is not a statement; did you mean `{word}`?", quoted(first.text));
        (self.read <= 1).then(|| Repair::new(message, first.start..first.end(), word.to_owned()))
    }

    fn misspelt_word(&self) -> Option<Repair> {
        let found = self.found().filter(|found| found.kind != TokenKind::Keyword)?;
        let words = self.expected_words();
        Repair::respelling(found, words.iter().map(String::as_str))
    }

    /// The `ordr` of `assert ordr identity` reads as a name, so the grammar stops only after it.
    fn word_taken_for_a_name(&self) -> Option<Repair> {
        let name = self.previous().filter(|name| self.read > 1 && name.kind == TokenKind::Name)?;
        Repair::respelling(name, self.form()?.words())
    }

    /// The grammar stops at the second statement's word, or just after it if that could be a name.
    fn second_statement(&self) -> Option<Repair> {
        self.form()?;
        [self.read, self.read.checked_sub(1)?].into_iter().filter(|&index| index > 0).find_map(
            |index| {
                let word = self.tokens.get(index).filter(|word| word.kind == TokenKind::Name)?;
                let message = format!(
                    "`{}` begins a second statement on this line",
                    form_of(word.text)?.word
                );
                Some(Repair {
                    help: Some("a line break does as well as a `;`".to_owned()),
                    ..self.joined(index, ";", message)
                })
            },
        )
    }

    /// Only where one word alone would do.
    fn missing_word(&self) -> Option<Repair> {
        let found = self.found().filter(|_| self.read > 0)?;
        let is_message = found.kind == TokenKind::Text
            || !self.tokens[0].is("assert")
            || self.is_within_brackets();
        let comma = self.joined(self.read, ",", "a comma is missing here".to_owned());
        let equals =
            (self.read > 1 && self.expects(&[Rule::becomes]) && !self.is_within_brackets())
                .then(|| "=".to_owned());
        let words = self
            .expected_words()
            .into_iter()
            .filter(|word| self.may_be_missing(word))
            .chain(equals);
        let repairs = words
            .map(|word| {
                self.joined(self.read, &format!(" {word}"), format!("`{word}` is missing here"))
            })
            .chain(
                is_message
                    .then_some(Repair { is_of_statement: !self.is_within_brackets(), ..comma }),
            );
        let (whole, partial): (Vec<_>, _) =
            repairs.filter(|repair| self.is_helped_by(repair)).partition(|repair| {
                repair
                    .applied_to(self.passage.text)
                    .is_some_and(|text| matches!(self.tried(&text), Trial::Works))
            });
        if whole.is_empty() { partial } else { whole }.into_iter().exactly_one().ok()
    }

    /// An operator fits between any two values, so it counts only where the form has it.
    fn may_be_missing(&self, word: &str) -> bool {
        match word {
            "and" | "or" | "mod" | "not" | "if" | "for" | "order" => false,
            "in" | "by" => {
                !self.expects(&[Rule::AND]) && !self.previous().is_some_and(|last| last.is("not"))
            }
            _ => true,
        }
    }

    fn is_within_brackets(&self) -> bool {
        let count =
            |signs| self.tokens[..self.read].iter().filter(|token| token.is_any(signs)).count();
        count(&["(", "["]) > count(&[")", "]"])
    }

    /// Puts `joint` before the token at `index`.
    fn joined(&self, index: usize, joint: &str, message: String) -> Repair {
        let (before, after) = (self.tokens[index - 1], self.tokens[index]);
        Repair::new(message, before.start..after.start, format!("{}{joint} ", before.text))
    }

    /// The grammar names each word's rule by the word in capitals.
    fn expected_words(&self) -> Vec<String> {
        let rules = self.expected.iter().filter(|rule| !matches!(rule, Rule::EOI | Rule::ANY_WORD));
        let names = rules
            .map(|rule| format!("{rule:?}"))
            .filter(|name| name.starts_with(char::is_uppercase));
        names.map(|name| name.to_lowercase()).collect()
    }
}
