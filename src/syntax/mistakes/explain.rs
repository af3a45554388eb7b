//! The words for a failure: the most telling explanation that fits.

use unicode_width::UnicodeWidthChar;

use super::failure::{Failure, StartSymbol, quoted};
use super::repair::{Repair, Trial};
use crate::cards::{Face, Suit};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::forms::{Form, form_of};
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{Token, TokenKind};
use crate::syntax::passage::{ParseError, Passage};

impl Failure<'_> {
    pub(super) fn explained(
        passage: Passage,
        symbol: StartSymbol,
        error: ParseError,
    ) -> Diagnostic {
        match error {
            ParseError::Invalid(diagnostic) => *diagnostic,
            ParseError::Unexpected { at, expected } => {
                Failure::new(passage, symbol, at, expected).explain()
            }
        }
    }

    fn explain(&self) -> Diagnostic {
        let explanations = [
            Self::broken_string,
            Self::taken_name,
            Self::sure_slip,
            Self::stray,
            Self::unpaired_bracket,
            Self::lone_value,
            Self::sure_guess,
            Self::likely_slip,
            Self::no_statement,
        ];
        explanations
            .iter()
            .find_map(|explanation| explanation(self))
            .unwrap_or_else(|| self.misfit())
    }

    fn sure_slip(&self) -> Option<Diagnostic> {
        self.slips()
            .find(|slip| slip.fix.is_none() || self.mended(slip).is_some())
            .map(|slip| self.repaired(slip))
    }

    fn sure_guess(&self) -> Option<Diagnostic> {
        self.guesses().find(|guess| self.mended(guess).is_some()).map(|guess| self.repaired(guess))
    }

    /// A slip whose repair mends only a part, so long as the line is meant as a statement.
    fn likely_slip(&self) -> Option<Diagnostic> {
        let mut repairs = self.slips().chain(self.misspelt_statement());
        repairs
            .find(|slip| slip.is_of_statement || self.read > 1 || self.form().is_some())
            .map(|slip| self.repaired(slip))
    }

    fn repaired(&self, repair: Repair) -> Diagnostic {
        let whole = self.mended(&repair);
        let mended = whole.clone().and_then(suggestion);
        let written = self.passage.text[repair.bytes.clone()].trim_end();
        let (label, advice) = match repair.fix.as_deref().map(str::trim_end) {
            None => ("Patter can't read this".to_owned(), None),
            Some("") => {
                ("leave this out".to_owned(), Some(format!("leave out {}", quoted(written))))
            }
            Some(fix)
                if let Some(added) = fix
                    .strip_prefix(written)
                    .filter(|added| added.starts_with([' ', ',', ';'])) =>
            {
                let added = quoted(added.trim_start());
                (
                    format!("{added} belongs after this"),
                    Some(format!("add {added} after {}", quoted(written))),
                )
            }
            Some(fix) => {
                let advice = format!("write {} in place of {}", quoted(fix), quoted(written));
                (format!("this should be {}", quoted(fix)), Some(advice))
            }
        };
        let advice = mended.as_ref().map(|text| format!("write `{text}`")).or(advice);
        let span = self.passage.span(repair.bytes.start..repair.bytes.start + written.len());
        let error = Diagnostic::error(Code::Syntax, repair.message).label(span, label);
        let mut error = match whole {
            Some(_) => error.fix(self.passage.span(0..self.passage.text.len()), whole),
            None => error.fix(self.passage.span(repair.bytes), repair.fix),
        };
        error.help =
            advice.into_iter().chain(repair.help).reduce(|fix, more| format!("{fix}; {more}"));
        let meant = mended.and_then(|text| form_of(text.split(' ').next()?)).or(self.form());
        with_form(error, meant.filter(|_| repair.is_of_statement))
    }

    /// A card or a reserved word where something is being named.
    fn taken_name(&self) -> Option<Diagnostic> {
        let is_assigned = self.symbol == StartSymbol::Statement
            && self.tokens.get(1).is_some_and(|second| second.is("="));
        let is_declared = self.read > 0
            && self.expects(&[Rule::name, Rule::parameter])
            && self
                .tokens
                .get(self.read + 1)
                .is_none_or(|next| next.is_any(&["=", "in", "(", ")", ",", "{"]));
        let word = match self.tokens.first() {
            Some(first) if is_assigned && self.read <= 1 && !first.is("deck") => first,
            _ => self.found().filter(|_| is_declared)?,
        };
        let label = match word.kind {
            TokenKind::Card => format!("this is the {}", Face::parse(word.text)?.name()),
            TokenKind::Keyword => "this word is part of the language".to_owned(),
            _ => return None,
        };
        if self.slips().any(|slip| slip.is_of_statement && self.mended(&slip).is_some()) {
            return None;
        }
        let what = if word.kind == TokenKind::Card { "a card" } else { "a reserved word" };
        let example =
            if word.text.is_ascii() { word.text.to_lowercase() } else { "card".to_owned() };
        let error = Diagnostic::error(
            Code::ReservedName,
            format!("`{}` is {what}, so it can't be a name", word.text),
        );
        Some(
            error
                .label(self.span(word), label)
                .help(format!("choose another name, such as `my_{example}`")),
        )
    }

    fn stray(&self) -> Option<Diagnostic> {
        let found = self.found().filter(|found| found.kind == TokenKind::Stray)?;
        let (first, shown) = (found.text.chars().next()?, quoted(found.text));
        let (message, label, help) = if found.text.starts_with("//") || found.text.starts_with("/*")
        {
            let help =
                "write `# like this`, on every line of the comment; to divide, one `/` rounds down";
            (
                "a comment begins with `#`".to_owned(),
                "this is another language's comment",
                help.to_owned(),
            )
        } else if let Some(help) = card_help(found.text) {
            (format!("{shown} is not a card"), "no card is written this way", help)
        } else if first.is_ascii_digit() {
            let help = "put a space after a number, and begin a name with a letter".to_owned();
            (format!("{shown} is neither a number nor a name"), "letters follow these digits", help)
        } else if first.is_whitespace() || first.width().is_none_or(|width| width == 0) {
            let message =
                format!("an invisible character (U+{:04X}) stands here", u32::from(first));
            (message, "it may have been pasted in", "delete it, or type the line again".to_owned())
        } else {
            let help = "remove it; text goes between quotes, and a comment after `#`".to_owned();
            (format!("{shown} has no meaning in Patter"), "an unknown sign", help)
        };
        let comment = found.text.strip_prefix("//").map(|words| format!("#{words}"));
        let fix = comment.or_else(|| Some(meant_card(found.text)?.to_string()));
        Some(self.error(message, found, label).help(help).fix(self.span(found), fix))
    }

    fn lone_value(&self) -> Option<Diagnostic> {
        let first = self.tokens.first().filter(|first| self.form().is_none() && !first.is_joint)?;
        self.passage.expression().ok()?;
        let span = self.span(first).through(self.span(self.tokens.last()?));
        let error = Diagnostic::error(Code::Syntax, "a value on its own does nothing")
            .label(span, "this is no statement");
        Some(error.help(
            "put `say` before it to print it, `assert` to claim it, or `let NAME =` to keep it",
        ))
    }

    fn no_statement(&self) -> Option<Diagnostic> {
        let first = self
            .tokens
            .first()
            .filter(|_| self.symbol == StartSymbol::Statement && self.form().is_none())?;
        let shown = quoted(first.text);
        let (message, label, help) = match self.read {
            0 if first.is_joint => (
                format!("a line can't begin with {shown}"),
                "the statement above has ended",
                format!("move the {shown} to the end of the line above"),
            ),
            0 => (
                format!("a statement can't begin with {}", described(first)),
                "this starts a new statement",
                "begin with a word such as `deal`, `cut`, `let` or `say`; \
                 a comment begins with `#`"
                    .to_owned(),
            ),
            1 if first.kind == TokenKind::Name
                && !self.found().is_some_and(|found| found.is("=")) =>
            {
                (
                    format!("{shown} is not a statement"),
                    "no statement begins with this word",
                    self.call_help(first),
                )
            }
            _ => return None,
        };
        let call = self.as_call(first).filter(|_| self.read == 1);
        let whole = self.passage.span(0..self.passage.text.len());
        Some(self.error(message, first, label).help(help).fix(whole, call))
    }

    /// `duck 3` as `duck(3)`, if that parses.
    fn as_call(&self, name: &Token) -> Option<String> {
        let call = format!("{}({})", name.text, self.passage.text[name.end()..].trim());
        matches!(self.tried(&call), Trial::Works).then_some(call)
    }

    fn call_help(&self, name: &Token) -> String {
        if self.found().is_some_and(|found| found.is("{")) {
            format!("to declare a move, write {}", quoted(&format!("move {} {{ … }}", name.text)))
        } else if let Some(call) = self.as_call(name) {
            format!("if it is a move, what it works on goes in parentheses: {}", quoted(&call))
        } else {
            "a move is called as `NAME` or `NAME(…)`, and a comment begins with `#`".to_owned()
        }
    }

    pub(super) fn error(&self, message: String, token: &Token, label: &str) -> Diagnostic {
        Diagnostic::error(Code::Syntax, message).label(self.span(token), label)
    }
}

/// A mended statement as help shows it, unless it is too unwieldy.
fn suggestion(text: String) -> Option<String> {
    const LONGEST: usize = 100;
    let is_fit = (1..=LONGEST).contains(&text.len()) && !text.contains(char::is_control);
    is_fit.then(|| if text.ends_with('{') { text + " … }" } else { text })
}

/// The forms are the help where there is no other.
pub(super) fn with_form(error: Diagnostic, form: Option<&Form>) -> Diagnostic {
    let Some(text) = form.map(Form::in_words) else { return error };
    if error.help.is_some() { error.note(text) } else { error.help(text) }
}

pub(super) fn described(token: &Token) -> String {
    if token.kind == TokenKind::Text { "a string".to_owned() } else { quoted(token.text) }
}

/// The rank and the suit of a word that ends in a suit, such as `1S` or `12♥`.
fn split_card(word: &str) -> Option<(&str, char, Suit)> {
    let mut rank = word.trim_end_matches(['\u{fe0e}', '\u{fe0f}']).chars();
    let sign = rank.next_back()?;
    Some((rank.as_str(), sign, Suit::from_char(sign)?))
}

fn meant_card(word: &str) -> Option<Face> {
    let (rank, _, suit) = split_card(word)?;
    Face::playing(rank.parse().ok()?, suit)
}

fn card_help(word: &str) -> Option<String> {
    let (rank, sign, _) = split_card(word)?;
    match meant_card(word) {
        Some(face) => Some(format!("the {} is written `{face}`", face.name())),
        None => (rank.parse::<i64>().is_ok() || !sign.is_ascii()).then(|| {
            "a card is a rank (A, 2 to 10, J, Q or K) and then its suit, \
             with no space: `10H`, `Q♠`"
                .to_owned()
        }),
    }
}
