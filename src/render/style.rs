//! Colour and width of text for a terminal.

use std::fmt::Display;

use anstyle::AnsiColor;
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::outcome::Verdict;

/// How text is to be laid out for one terminal, file or pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub(crate) colour: bool,
    /// In columns.
    pub(crate) width: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Strong,
    Faint,
    Accent,
    Good,
    Bad,
    Doubtful,
    RedCard,
    Marked,
}

impl Ink {
    pub(super) fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Proved | Verdict::Passed => Self::Good,
            Verdict::Sampled | Verdict::Undecided => Self::Doubtful,
            Verdict::Refuted | Verdict::Failed | Verdict::Error => Self::Bad,
        }
    }

    fn ansi(self) -> anstyle::Style {
        match self {
            Self::Strong => anstyle::Style::new().bold(),
            Self::Faint => anstyle::Style::new().dimmed(),
            Self::Accent => AnsiColor::Cyan.on_default(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Doubtful => AnsiColor::Yellow.on_default().bold(),
            Self::RedCard => AnsiColor::Red.on_default(),
            Self::Marked => anstyle::Style::new().invert().bold(),
        }
    }
}

impl Style {
    /// For a file or a pipe.
    pub(crate) const PLAIN: Self = Self { colour: false, width: 100 };

    pub(crate) fn paint(self, ink: Ink, text: impl Display) -> String {
        let ansi = if self.colour { ink.ansi() } else { anstyle::Style::new() };
        format!("{ansi}{text}{ansi:#}")
    }

    /// What is left once some columns are taken.
    pub(super) fn narrowed(self, taken: usize) -> Self {
        Self { width: self.width.saturating_sub(taken), ..self }
    }

    /// `lead`, then `text` in wrapped lines that all start where the first does.
    pub(crate) fn hang(self, lead: &str, text: &str) -> String {
        let indent = " ".repeat(textwrap::core::display_width(lead));
        textwrap::fill(text, self.wrapping().initial_indent(lead).subsequent_indent(&indent)) + "\n"
    }

    pub(super) fn wrapping<'a>(self) -> Options<'a> {
        Options::new(self.width)
            .word_separator(WordSeparator::Custom(words))
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .break_words(false)
    }
}

/// Splits at spaces, but not within a short piece of `code`, which people will want to copy whole.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    const SHORT: usize = 50;
    let mut code_since = None;
    let mut start = 0;
    let mut words = Vec::new();
    for (at, sign) in line.char_indices() {
        let in_short_code = code_since.is_some_and(|since| at - since < SHORT);
        if sign != ' ' && line[..at].ends_with(' ') && !in_short_code {
            words.push(Word::from(&line[start..at]));
            start = at;
        }
        if sign == '`' {
            code_since = code_since.xor(Some(at));
        }
    }
    words.push(Word::from(&line[start..]));
    Box::new(words.into_iter())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_not_broken_across_lines() {
        let text = Style { colour: false, width: 30 }
            .hang("help: ", "then `deal 31 piles` and `pickup peirce` do");
        assert_eq!(text, "help: then `deal 31 piles` and\n      `pickup peirce` do\n");
    }
}
