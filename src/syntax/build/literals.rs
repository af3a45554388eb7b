//! Numbers, cards and strings.

use super::{Builder, Built};
use crate::cards::Face;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::tree::{ExprKind, Quoted, TextPart};

impl Builder {
    /// A value that is written as one word.
    pub(super) fn word(&self, pair: &Pair) -> Built<ExprKind> {
        Ok(match pair.as_rule() {
            Rule::number => ExprKind::Number(self.number(pair)?),
            Rule::card => {
                ExprKind::Card(Face::parse(pair.as_str()).expect("the grammar allows only cards"))
            }
            Rule::TRUE => ExprKind::Bool(true),
            Rule::FALSE => ExprKind::Bool(false),
            Rule::DECK => ExprKind::Deck,
            Rule::ORDER => ExprKind::Order,
            Rule::PILES => ExprKind::Piles,
            _ => ExprKind::Name(self.name(pair)),
        })
    }

    fn number(&self, pair: &Pair) -> Built<i64> {
        pair.as_str().parse().map_err(|_| {
            Diagnostic::error(Code::TooLarge, "this number is too large")
                .label(self.span(pair), "it doesn't fit in 64 bits")
                .help(format!("whole numbers go from {} to {}", i64::MIN, i64::MAX))
                .into()
        })
    }

    pub(super) fn text(&mut self, pair: Pair) -> Built<Vec<TextPart>> {
        if pair.as_str().contains('\n') {
            let error =
                Diagnostic::error(Code::Unclosed, "a string must end on the line where it begins");
            return Err(error.label(self.span(&pair), "this goes on to another line").into());
        }
        let mut parts = Vec::new();
        for piece in pair.into_inner() {
            match (piece.as_rule(), parts.last_mut()) {
                (Rule::inserted, _) => parts.push(TextPart::Value(*self.inside(piece)?)),
                (_, Some(TextPart::Words(words))) => words.push_str(unescaped(&piece)),
                _ => parts.push(TextPart::Words(unescaped(&piece).to_owned())),
            }
        }
        Ok(parts)
    }

    pub(super) fn quoted(&self, pair: Pair) -> Built<Quoted> {
        let span = self.span(&pair);
        if let Some(inserted) =
            pair.clone().into_inner().find(|piece| piece.as_rule() == Rule::inserted)
        {
            return Err(Diagnostic::error(
                Code::Syntax,
                "the name of a file, a test or a trick can't hold a value",
            )
            .label(self.span(&inserted), "the name is needed before anything is worked out")
            .help("write the name out in full; for a real brace, write `\\{` or `\\}`")
            .into());
        }
        Ok(Quoted { text: pair.into_inner().map(|piece| unescaped(&piece)).collect(), span })
    }
}

fn unescaped<'a>(piece: &Pair<'a>) -> &'a str {
    match piece.as_str().strip_prefix('\\') {
        None => piece.as_str(),
        Some("n") => "\n",
        Some(sign @ ("\\" | "{" | "}")) => sign,
        Some(_) => "\"",
    }
}
