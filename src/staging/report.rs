//! What to tell a magician whose method needs knowledge that they won't have.

use indexmap::IndexMap;

use super::knowledge::{Cause, Secret};
use crate::diagnostic::{Code, Diagnostic, FileId, Label, Sources, Span};

/// What the performer would have to know.
#[derive(Clone, Copy)]
pub(super) enum Culprit {
    /// Whether the statement is due.
    Condition,
    Value(Span),
    /// A name within a value that is used.
    Variable {
        used: Span,
        name: Span,
        defined: Span,
    },
}

/// One for each statement, in the order in which they are found.
#[derive(Default)]
pub(super) struct Errors {
    by_statement: IndexMap<Span, Diagnostic>,
    given_up_at: Option<Span>,
}

impl Errors {
    pub(super) fn add(&mut self, statement: Span, error: impl FnOnce() -> Diagnostic) {
        const MOST: usize = 10;
        if self.by_statement.len() < MOST {
            self.by_statement.entry(statement).or_insert_with(error);
        }
    }

    pub(super) fn give_up(&mut self, at: Span) {
        self.given_up_at.get_or_insert(at);
    }

    pub(super) fn finish(self) -> Result<(), Vec<Diagnostic>> {
        if let Some(span) = self.given_up_at {
            let message = "this routine is too intricate to follow what the performer knows";
            let error = Diagnostic::error(Code::TooLarge, message).label(span, "it got this far");
            return Err(vec![error.help("use fewer loops and calls within one another")]);
        }
        let errors = Vec::from_iter(self.by_statement.into_values());
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }
}

/// `call` is the script's innermost call that is under way.
pub(super) fn not_known(
    culprit: Culprit,
    secret: Secret,
    statement: Span,
    call: Option<Span>,
    sources: &Sources,
) -> Diagnostic {
    let (at, used, is_the_secret_itself) = match culprit {
        Culprit::Condition => (statement, secret.condition, false),
        Culprit::Value(used) => (used, Some(used), false),
        Culprit::Variable { used, name, defined } => {
            (name, Some(used), secret.condition.is_none() && holds(secret.span, defined))
        }
    };
    let what = match culprit {
        Culprit::Condition => "whether to do this".to_owned(),
        _ => short(at, sources).map_or("this".to_owned(), |text| format!("`{text}` here")),
    };
    let place = match secret.span.file {
        _ if holds(statement, secret.span) => String::new(),
        FileId::SCRIPT => format!(" at line {}", sources.line(secret.span)),
        file => format!(" at line {} of {}", sources.line(secret.span), sources[file].name),
    };
    let message =
        format!("you can't know {what}: {}{place}", why(secret.cause, is_the_secret_itself));
    let mut error =
        Diagnostic::error(Code::NotKnown, message).label(at, "the performer needs this");
    let labels = [
        (secret.condition, "this depends on the secret"),
        (Some(secret.span), origin(secret.cause)),
        (call, "in this call"),
    ];
    for (span, text) in labels {
        let span = span.filter(|&span| error.labels.iter().all(|label| label.span != span));
        error.labels.extend(span.map(|span| Label { span, text: text.to_owned() }));
    }
    // A report's line is one of the script itself.
    let own = call.filter(|_| at.file != FileId::SCRIPT);
    if let Some(first) = error.labels.iter().position(|label| Some(label.span) == own) {
        error.labels[..=first].rotate_right(1);
    }
    let wanted = if matches!(secret.cause, Cause::Face | Cause::Place) && secret.condition.is_none()
    {
        used.filter(|&used| holds(used, secret.span)).or(Some(secret.span))
    } else {
        used
    };
    error.help(way_out(secret.cause, wanted.and_then(|span| short(span, sources)).unwrap_or("…")))
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.bytes().contains(&inner.bytes().start)
}

fn short(span: Span, sources: &Sources) -> Option<&str> {
    const LONGEST: usize = 50;
    Some(sources.text(span)).filter(|text| text.len() <= LONGEST && !text.contains('\n'))
}

fn why(cause: Cause, is_the_secret_itself: bool) -> &'static str {
    match cause {
        Cause::Chosen if is_the_secret_itself => "the spectator chose it in secret",
        Cause::Chosen => "it depends on what the spectator chose in secret",
        Cause::Noted if is_the_secret_itself => "only the spectator saw it",
        Cause::Noted => "it depends on what only the spectator saw",
        Cause::Face => "it depends on a face that you haven't looked at",
        Cause::Place => "it depends on where a card lies, and you haven't looked",
        Cause::Filled => "it depends on how many cards the spectator moved in secret",
        Cause::Unseen => "it depends on how the cards lay during the spectator's secret moves",
        Cause::Lost => "it depends on a card that you lost track of",
    }
}

fn origin(cause: Cause) -> &'static str {
    match cause {
        Cause::Chosen => "chosen in secret",
        Cause::Noted => "the spectator keeps this private",
        Cause::Face | Cause::Place => "read from the table, and nobody looks",
        Cause::Filled | Cause::Unseen => "the performer doesn't see this",
        Cause::Lost => "no card can be followed through this",
    }
}

fn way_out(cause: Cause, value: &str) -> String {
    let deduce = "`deduce` it from clues that you know";
    match cause {
        Cause::Chosen | Cause::Noted | Cause::Filled | Cause::Unseen => format!(
            "ask for it, as in `ask answer = {value}`; or let the `spectator` act on it; or \
             `note` what the cards give away, and {deduce}"
        ),
        Cause::Face | Cause::Place => format!(
            "look first: `note seen = {value}` does so openly, and `secretly note …` is a \
             glimpse; or `ask` the spectator; or {deduce}"
        ),
        Cause::Lost => format!(
            "`note` the card while you can still follow it; or `ask` the spectator to name it; \
             or {deduce}"
        ),
    }
}
