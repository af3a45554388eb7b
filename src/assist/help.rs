//! What there is to say about a name.

use std::sync::LazyLock;

use crate::manual::{self, Topic, TopicKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Statement,
    /// Any other word of the language.
    Keyword,
    Move,
    Function,
    Stack,
    Constant,
    Variable,
    Parameter,
    Pile,
}

#[derive(Clone, Debug)]
pub(crate) struct Help {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// The ways to write it, such as `duck(n, p = deck)`.
    pub(crate) forms: Vec<String>,
    /// Patter's own words, with code between backticks.
    pub(crate) summary: String,
    pub(crate) example: String,
    /// Of a script's own name: its declaration, under the comment on that.
    pub(crate) declaration: String,
}

/// A piece of an answer. Only prose is marked up, and it never holds words of the user's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Paragraph {
    Prose(String),
    Code(String),
    /// Laid out in columns.
    Verbatim(String),
}

/// The words that have no topic in the manual.
const GLOSSARY: &[(&str, Kind, &str)] = &[
    ("deck", Kind::Pile, "The pile that a move works on when it names none."),
    ("pile", Kind::Pile, "`pile[2]` is the second of the numbered piles."),
    ("piles", Kind::Pile, "The numbered piles, as a list."),
    ("order", Kind::Variable, "The places that the cards of `deck` had when it was laid."),
    ("clubs", Kind::Constant, "A suit."),
    ("diamonds", Kind::Constant, "A suit."),
    ("hearts", Kind::Constant, "A suit."),
    ("spades", Kind::Constant, "A suit."),
    ("red", Kind::Constant, "The colour of hearts and diamonds."),
    ("black", Kind::Constant, "The colour of clubs and spades."),
    ("joker", Kind::Constant, "The joker. Its value is 0, and it has no suit."),
    ("true", Kind::Constant, "What a condition is when it holds."),
    ("false", Kind::Constant, "What a condition is when it doesn't hold."),
    ("and", Kind::Keyword, "`A and B` holds if both do."),
    ("or", Kind::Keyword, "`A or B` holds if either does."),
    ("not", Kind::Keyword, "`not A` holds if A doesn't."),
    ("in", Kind::Keyword, "`X in LIST` holds if the list has such an entry."),
    ("mod", Kind::Keyword, "`A mod B` is what is left over when A is divided by B."),
    ("by", Kind::Keyword, "`1..9 by 2` counts in twos."),
    ("if", Kind::Keyword, "`if CONDITION then A else B` is one of two values."),
    ("then", Kind::Keyword, "`if CONDITION then A else B` is A where the condition holds."),
    ("else", Kind::Keyword, "What follows is for when the condition of `if` doesn't hold."),
    ("for", Kind::Keyword, "`[VALUE for NAME in LIST]` makes one entry for each of the list's."),
];

static BUILT_IN: LazyLock<Vec<Help>> = LazyLock::new(|| {
    let word = |&(name, kind, summary): &(&str, Kind, &str)| Help {
        summary: summary.to_owned(),
        ..Help::bare(name, kind)
    };
    manual::topics().iter().map(Help::of_topic).chain(GLOSSARY.iter().map(word)).collect()
});

impl Paragraph {
    pub(crate) fn prose(text: impl Into<String>) -> Self {
        Self::Prose(text.into())
    }
}

impl Kind {
    /// Functions and moves have one set of names, and values another.
    pub(crate) fn is_called(self) -> bool {
        matches!(self, Self::Move | Self::Function)
    }

    pub(crate) fn is_value(self) -> bool {
        !self.is_called() && !matches!(self, Self::Statement | Self::Keyword)
    }
}

impl Help {
    /// For a name of which no more is known.
    pub(crate) fn bare(name: &str, kind: Kind) -> Self {
        let (forms, summary, example, declaration) = Default::default();
        Self { name: name.to_owned(), kind, forms, summary, example, declaration }
    }

    /// All that every script knows.
    pub(crate) fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// On a built-in name of a wanted kind, in any letter case and by either spelling.
    pub(crate) fn on(name: &str, wanted: impl Fn(Kind) -> bool) -> Option<&'static Self> {
        let name = manual::topic(name).map_or(name, |topic| topic.name);
        BUILT_IN.iter().find(|help| wanted(help.kind) && help.name.eq_ignore_ascii_case(name))
    }

    fn of_topic(topic: &Topic) -> Self {
        let kind = match topic.kind {
            TopicKind::Statement => Kind::Statement,
            TopicKind::Function => Kind::Function,
            TopicKind::Move => Kind::Move,
            TopicKind::Stack => Kind::Stack,
            TopicKind::Constant => Kind::Constant,
        };
        Self {
            forms: topic.forms.iter().map(|&form| form.to_owned()).collect(),
            summary: topic.summary.clone(),
            example: topic.example.clone(),
            ..Self::bare(topic.name, kind)
        }
    }

    /// The words of its forms that are typed as they stand, apart from the first.
    pub(super) fn options(&self) -> impl Iterator<Item = &str> {
        self.forms.iter().flat_map(|form| fixed_words(form).skip(1))
    }

    /// What it is, but for its forms.
    pub(crate) fn description(&self) -> Vec<Paragraph> {
        let declaration = Some(&self.declaration).filter(|text| !text.is_empty());
        let summary = Some(&self.summary).filter(|text| !text.is_empty());
        let declaration = declaration.cloned().map(Paragraph::Code);
        declaration.into_iter().chain(summary.cloned().map(Paragraph::Prose)).collect()
    }

    pub(crate) fn page(&self) -> Vec<Paragraph> {
        let mut page = self.description();
        if self.declaration.is_empty() && !self.forms.is_empty() {
            page.insert(0, Paragraph::Code(self.forms.join("\n")));
        }
        if !self.example.is_empty() {
            page.push(Paragraph::prose("For example:"));
            page.push(Paragraph::Code(self.example.clone()));
        }
        page
    }
}

pub(super) fn fixed_words(form: &str) -> impl Iterator<Item = &str> {
    form.split(|sign: char| !sign.is_alphabetic())
        .filter(|word| word.starts_with(char::is_lowercase))
}
