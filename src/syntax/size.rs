//! Refuses, before the grammar sees it, a text that would exhaust the stack or the memory.

use super::layout::Layout;
use super::lexer::Lexer;
use crate::base::limits::{NESTING, STATEMENT_TOKENS, STATEMENTS};
use crate::diagnostic::{Code, Diagnostic, FileId, Span};

pub(super) fn check(text: &str, file: FileId) -> Result<(), Diagnostic> {
    let mut layout = Layout::default();
    let (mut statements, mut tokens) = (0, 0);
    for token in Lexer::new(text, 0) {
        let is_begun = layout.first.is_some();
        let ends = layout.ends_at(token);
        statements += usize::from(ends && is_begun);
        tokens =
            if ends && layout.blocks == 0 { 0 } else { tokens + usize::from(token.text != "\n") };
        let span = Span::new(file, token.start..token.end());
        if layout.blocks.max(layout.brackets) > NESTING {
            return Err(too_deep(span));
        } else if tokens > STATEMENT_TOKENS {
            let message =
                format!("this statement has more than {STATEMENT_TOKENS} words and signs");
            return Err(too_large(message, span)
                .help("split it up, or keep the cards in a file for `deck from`"));
        } else if statements > STATEMENTS {
            let message = format!("this script has more than {STATEMENTS} statements");
            return Err(
                too_large(message, span).help("use `repeat` or `for` for what is done many times")
            );
        }
    }
    Ok(())
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    too_large(format!("this is nested more than {NESTING} deep"), span)
        .help("give the inner parts names of their own, with `let`, `function` or `move`")
}

fn too_large(message: String, span: Span) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, message).label(span, "the limit is passed here")
}
