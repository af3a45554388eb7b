//! One diagnostic type for every error and warning, as plain data that is rendered last.

mod code;
mod source;

pub(crate) use code::Code;
pub(crate) use source::{FileId, Role, Source, Sources, Span};

use crate::base::encoding::NotUnicode;
use crate::cards::TableView;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The first gives the diagnostic's line and column. Labels may lie in several files.
    pub(crate) labels: Vec<Label>,
    /// Facts that explain the message, a line each: both sides of a comparison, a loop's round.
    pub(crate) notes: Vec<String>,
    /// The way out.
    pub(crate) help: Option<String>,
    /// The way out, where it is an edit that an editor can make.
    pub(crate) fix: Option<Box<Fix>>,
    /// The cards as they lay.
    pub(crate) scene: Option<Box<Scene>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub(crate) span: Span,
    pub(crate) text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    pub(crate) span: Span,
    /// The texts that may take its place, the likeliest first.
    pub(crate) replacements: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scene {
    pub(crate) table: TableView,
    /// The `home` of each card that the diagnostic is about.
    pub(crate) marked: Vec<usize>,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            scene: None,
        }
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub(crate) fn not_unicode(fact: NotUnicode, file: &str, line: usize) -> Self {
        Self::warning(Code::NotUnicode, fact.in_words(file, line)).help(
            "if the letters have come out right, save the file as UTF-8; if not, open it as UTF-8, \
             and delete that character or type it again",
        )
    }

    /// The warning for a source that was not Unicode.
    pub(crate) fn of_encoding(source: &Source, file: FileId) -> Option<Self> {
        let fact = source.not_unicode?;
        let span = Span::new(file, fact.at..source.text().ceil_char_boundary(fact.at + 1));
        let warning = Self::not_unicode(fact, &source.name, source.line(fact.at));
        Some(warning.label(span, "the first such byte"))
    }

    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn fix(
        mut self,
        span: Span,
        replacements: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let replacements: Vec<String> = replacements.into_iter().map(Into::into).collect();
        self.fix = (!replacements.is_empty()).then(|| Box::new(Fix { span, replacements }));
        self
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
