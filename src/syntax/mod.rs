//! Text to a tree with spans, comments and mistakes.
//!
//! The grammar in `grammar/` is the one definition of the language. Pest matches a statement at a
//! time (`passage`), and `build` makes each match into a piece of the [`tree`]. Only where that
//! fails does `mistakes` go through the text token by token, to explain what is wrong and to
//! recover the statements around it.

mod build;
mod ending;
mod format;
mod forms;
mod grammar;
mod lexer;
mod mistakes;
mod passage;
mod segmenter;
mod size;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod words;

pub(crate) use ending::{Ending, ending};
pub(crate) use forms::{Form, forms};
pub(crate) use lexer::{TokenKind, is_name};
pub(crate) use segmenter::{Continuation, is_unfinished, tokens};
pub(crate) use words::fold_name;

use self::passage::{ParseError, Passage};
use self::tree::{Expr, Statement, Tree};
use crate::base::budget::Budget;
use crate::diagnostic::{Diagnostic, FileId, Source};

/// Reads a script. One with mistakes still gives the statements around them, unless it is too
/// large. Once the budget is exhausted it gives the statements so far.
pub(crate) fn read(source: &Source, file: FileId, budget: &Budget) -> Tree {
    let script = Passage { text: source.text(), file, offset: 0 };
    let mut tree = Tree { comments: script.comments(), ..Tree::default() };
    let mut read_into_tree = || {
        if size::may_be_too_long(script.text) {
            size::check(script.text, file, budget)?;
        }
        let parsed = script.statements(&mut tree.statements, budget);
        parsed.or_else(|error| mistakes::recover(script, error, &mut tree, budget))
    };
    match read_into_tree() {
        Ok(()) => tree,
        Err(too_large) => Tree { mistakes: vec![too_large], ..Tree::default() },
    }
}

/// The script in the one style, or else its mistakes.
#[cfg(any(test, feature = "playground"))]
pub(crate) fn format(source: &Source) -> Result<String, Vec<Diagnostic>> {
    format_within(source, &Budget::default())
}

/// The same, but there is neither a text nor a mistake if the budget runs out.
pub(crate) fn format_within(source: &Source, budget: &Budget) -> Result<String, Vec<Diagnostic>> {
    let Tree { mistakes, .. } = read(source, FileId::SCRIPT, budget);
    let text = mistakes.is_empty().then(|| format::format(source.text(), budget));
    if budget.exhausted().is_some() { Err(Vec::new()) } else { text.ok_or(mistakes) }
}

/// Reads a script from the start of one of its lines on, unless that part has a mistake.
pub(crate) fn read_from(source: &Source, file: FileId, offset: usize) -> Option<Vec<Statement>> {
    let (rest, budget) =
        (Passage { text: &source.text()[offset..], file, offset }, Budget::default());
    let mut block = Vec::new();
    within_limits(rest, &budget, || rest.statements(&mut block, &budget)).ok()?.ok()?;
    Some(block)
}

/// Reads the one statement that begins at an offset, unless it has a mistake.
pub(crate) fn read_statement(source: &Source, file: FileId, offset: usize) -> Option<Statement> {
    Passage { text: &source.text()[offset..], file, offset }.next_statement().ok()?
}

/// Reads a text that is one expression.
pub(crate) fn parse_expression(source: &Source, file: FileId) -> Result<Expr, Vec<Diagnostic>> {
    let text = Passage { text: source.text(), file, offset: 0 };
    within_limits(text, &Budget::default(), || text.expression())?
        .map_err(|error| vec![mistakes::in_expression(text, error)])
}

/// What `parse` gives, unless the text is too large. That outranks any other mistake in it.
fn within_limits<T>(
    whole: Passage,
    budget: &Budget,
    parse: impl FnOnce() -> Result<T, ParseError>,
) -> Result<Result<T, ParseError>, Vec<Diagnostic>> {
    let check = || size::check(whole.text, whole.file, budget).map_err(|error| vec![error]);
    if size::may_be_too_long(whole.text) {
        return check().map(|()| parse());
    }
    let parsed = parse();
    if parsed.is_err() {
        check()?;
    }
    Ok(parsed)
}
