//! Mistakes with quotes and brackets.

use super::failure::{Failure, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::lexer::{Bracket, Effect, Token, TokenKind};

impl Failure<'_> {
    /// A broken string garbles all that follows it, so it outranks every other explanation.
    pub(super) fn broken_string(&self) -> Option<Diagnostic> {
        let mut open = Vec::new();
        let mut stray = None;
        for token in &self.tokens {
            match token.effect {
                Effect::Opens(Bracket::Quote | Bracket::Insert) => open.push(token),
                Effect::Closes(Bracket::Quote | Bracket::Insert) => drop(open.pop()),
                _ if token.kind == TokenKind::Stray
                    && open.last().is_some_and(|last| last.kind == TokenKind::Text) =>
                {
                    stray = stray.or(Some(token));
                }
                _ => {}
            }
        }
        match open[..] {
            [_, brace, ..] => Some(self.unclosed_insert(brace)),
            [quote] => Some(self.unclosed_quote(quote)),
            [] => stray.map(|token| self.stray_in_string(token)),
        }
    }

    fn unclosed_quote(&self, quote: &Token) -> Diagnostic {
        Diagnostic::error(Code::Unclosed, "this string is never closed")
            .label(self.span(quote), "this quote has no partner on its line")
            .help(
                "end the string with `\"`; \
                 within one, write `\\\"` for a quote and `\\n` for a new line",
            )
    }

    fn unclosed_insert(&self, brace: &Token) -> Diagnostic {
        Diagnostic::error(Code::Unclosed, "this `{` in a string is never closed")
            .label(self.span(brace), "it begins a value")
            .help("end the value with `}`, as in `\"Card {n}\"`, or write `\\{` for a real brace")
    }

    fn stray_in_string(&self, token: &Token) -> Diagnostic {
        let (label, help) = match token.text {
            "}" => (
                "no `{` comes before it",
                "a value is written `{n}`; for a real brace, write `\\}`",
            ),
            _ => (
                "an unknown escape",
                "write `\\\\` for a backslash; the others are `\\\"`, `\\n`, `\\{` and `\\}`",
            ),
        };
        let message = format!("{} has no meaning in a string", quoted(token.text));
        Diagnostic::error(Code::Syntax, message).label(self.span(token), label).help(help)
    }

    pub(super) fn unpaired_bracket(&self) -> Option<Diagnostic> {
        let mut open: Vec<&Token> = Vec::new();
        for token in &self.tokens {
            match token.effect {
                Effect::Opens(Bracket::Block) => break,
                Effect::Opens(_) => open.push(token),
                Effect::Closes(bracket) => match open.pop() {
                    Some(opener) if opener.effect == Effect::Opens(bracket) => {}
                    Some(opener) if opener.is_any(&["(", "["]) => {
                        return Some(self.unclosed_bracket(opener, Some(token)));
                    }
                    _ => return Some(self.unopened_bracket(token)),
                },
                _ => {}
            }
        }
        open.pop().map(|opener| self.unclosed_bracket(opener, None))
    }

    fn unclosed_bracket(&self, opener: &Token, instead: Option<&Token>) -> Diagnostic {
        let closer = if opener.is("(") { "`)`" } else { "`]`" };
        let error =
            Diagnostic::error(Code::Unclosed, format!("this `{}` is never closed", opener.text))
                .label(self.span(opener), format!("it has no {closer}"));
        match instead {
            Some(other) => error.label(self.span(other), "this is another kind of bracket").help(
                format!("close it with {closer}, before the `{}` or in its place", other.text),
            ),
            None => error.help(format!("add the {closer} where what it holds ends")),
        }
    }

    fn unopened_bracket(&self, closer: &Token) -> Diagnostic {
        Diagnostic::error(Code::Syntax, format!("this `{}` closes nothing", closer.text))
            .label(self.span(closer), "no such bracket is open here")
            .help("remove it, or add the bracket that it belongs to")
    }
}
