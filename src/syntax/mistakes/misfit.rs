//! The explanation of last resort: what is missing, or what is too much.

use super::explain::{described, with_form};
use super::failure::Failure;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{Token, TokenKind};

const ANY_VALUE: &str = "a value is written like `3`, `AS`, `\"text\"`, `deck[1]` or `n + 1`";

impl Failure<'_> {
    pub(super) fn misfit(&self) -> Diagnostic {
        let error = match (self.found(), self.previous(), self.wanted()) {
            (Some(found), _, Some(wanted)) => self.missing(wanted, found),
            (Some(found), previous, None) => self.surplus(found, previous),
            (None, Some(last), wanted) => self.unfinished(last, wanted.unwrap_or("more")),
            (None, None, _) => Diagnostic::error(Code::Syntax, "a value is missing")
                .label(self.passage.span(0..0), "nothing is here"),
        };
        if self.form().is_some() { with_form(error, self.form()) } else { error.help(ANY_VALUE) }
    }

    fn unfinished(&self, last: &Token, wanted: &str) -> Diagnostic {
        let subject = self.form().map_or("this".to_owned(), |form| format!("this `{}`", form.word));
        let place = if last.is_joint { "this" } else { "on this line" };
        self.error(
            format!("{subject} is unfinished"),
            last,
            &format!("{wanted} must follow {place}"),
        )
    }

    fn missing(&self, wanted: &str, found: &Token) -> Diagnostic {
        let has_a_part = self.read + 1 < self.tokens.len()
            && self.form().is_some_and(|form| form.lists(found.text));
        let may_be_name = found.kind == TokenKind::Keyword && !found.is_joint && !has_a_part;
        let label = if may_be_name {
            "a reserved word, which can't be a name"
        } else {
            "it belongs before this"
        };
        self.error(format!("{wanted} is missing before {}", described(found)), found, label)
    }

    fn surplus(&self, found: &Token, previous: Option<&Token>) -> Diagnostic {
        let is_value = matches!(
            found.kind,
            TokenKind::Name | TokenKind::Number | TokenKind::Card | TokenKind::Text
        );
        let label = match previous.map(described) {
            Some(last) if is_value && self.expects(&[Rule::AND]) => {
                format!("nothing joins it to {last}")
            }
            Some(last) => format!("it can't follow {last}"),
            None => "no value begins this way".to_owned(),
        };
        self.error(format!("{} doesn't fit here", described(found)), found, &label)
    }

    /// What has to come next, in a card player's words.
    fn wanted(&self) -> Option<&'static str> {
        let wanted: [(&[Rule], _); 10] = [
            (&[Rule::SHUFFLE], "a statement"),
            (&[Rule::expression, Rule::term, Rule::row_count], "a value"),
            (&[Rule::name, Rule::parameter], "a name"),
            (&[Rule::string], "a name in quotes"),
            (
                &[Rule::percentage, Rule::decimal, Rule::number],
                "a chance, such as `1/13` or `85%`,",
            ),
            (&[Rule::block], "`{`"),
            (&[Rule::THEN], "`then`"),
            (&[Rule::ELSE], "`else`"),
            (&[Rule::parameters], "a list of parameters in `( )`"),
            (&[Rule::becomes], "`=`"),
        ];
        let comes_later = |words: &str| {
            self.tokens[self.read..].iter().any(|token| token.is(words.trim_matches('`')))
        };
        wanted
            .into_iter()
            .find(|(rules, _)| self.expects(rules))
            .map(|(_, words)| words)
            .filter(|words| !comes_later(words))
    }
}
