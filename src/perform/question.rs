//! What is asked of a person who takes part in a performance, in words and cards but never in code.

use itertools::Itertools;

use super::Prompt;
use super::appearance::cards;
use super::speech::{gist, label, playing_card};
use crate::base::wording::ordinal;
use crate::cards::{Colour, Face, Suit, TableView, rank_name};
use crate::diagnostic::{Diagnostic, Span};
use crate::machine::Plain;
use crate::outcome::Moment;

/// A person who plays the spectator, or rehearses as the performer.
pub(crate) trait Participant {
    fn see(&mut self, moment: Moment);

    /// An error ends the performance.
    fn reply(&mut self, question: &Question) -> Result<Reply, Diagnostic>;

    /// Whether to put a choice to them, of those that a hand controls.
    fn makes(&self, prompt: &Prompt) -> bool {
        prompt.ways() != Some(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Reply {
    /// By its index.
    Way(usize),
    Typed(String),
    /// Leaves it to chance, or to Patter.
    Pass,
}

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) span: Span,
    /// Its words, and the table that it is about. Its kind is `Answer` if it has a true one.
    pub(crate) moment: Moment,
    pub(crate) form: Form,
    /// All of them for [`Form::Ways`], and else a few as examples, or none.
    pub(crate) ways: Vec<Way>,
    /// Why the last reply would not do.
    pub(crate) complaint: Option<Complaint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Ways,
    Number,
    Text,
    /// Of so many piles, by their numbers.
    Order(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Complaint {
    NoSuchWay,
    /// No performance gives this answer together with the earlier ones.
    FitsNone,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Way {
    pub(crate) words: String,
    /// What else may be typed for it.
    pub(crate) value: String,
    /// The words that pick it out together, in any order: "7" and "♥". None if only cards do.
    pub(crate) parts: Vec<String>,
    /// The aliases of the cards that may be touched for it.
    pub(crate) cards: Vec<usize>,
}

impl Complaint {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::NoSuchWay => "That isn’t one of the ways.",
            Self::FitsNone => "Are you sure? Have another look.",
        }
    }
}

impl Way {
    pub(super) fn worded(words: String) -> Self {
        Self { parts: vec![words.clone()], value: words.clone(), words, cards: Vec::new() }
    }

    /// A playing card is picked by its value and its suit.
    pub(super) fn of_card(card: Face) -> Self {
        let way = Self::worded(card.with_symbol());
        match card.rank_sign().zip(card.suit()) {
            Some((rank, suit)) => Self { parts: vec![rank.into(), suit.symbol().into()], ..way },
            None => way,
        }
    }
}

impl Question {
    pub(super) fn among(ways: Vec<Way>, moment: Moment, span: Span) -> Self {
        Self { span, moment, form: Form::Ways, ways, complaint: None }
    }

    /// It offers all that is of the answer's kind, and so gives nothing of the answer away.
    pub(super) fn about(answer: &Plain, moment: Moment, span: Span) -> Self {
        let ways = ways_like(answer, &moment.table);
        let form = match answer {
            _ if !ways.is_empty() => Form::Ways,
            Plain::Number(_) => Form::Number,
            &Plain::Face(face) if face.is_numbered() => Form::Number,
            _ => Form::Text,
        };
        Self { form, ..Self::among(ways, moment, span) }
    }

    /// An exact spelling wins, and the beginning of a way's words will do.
    pub(crate) fn way_meant(&self, reply: &Reply) -> Option<&Way> {
        let ways = || self.ways.iter().filter(|_| self.form == Form::Ways);
        let text = match reply {
            Reply::Way(index) => return ways().nth(*index),
            Reply::Typed(text) => text,
            Reply::Pass => return None,
        };
        let wanted = Some(gist(text)).filter(|it| !it.is_empty());
        let has = |text: &str| wanted.as_ref() == Some(&gist(text));
        let begins = |way: &&Way| {
            text.starts_with(char::is_alphabetic)
                && way.words.to_lowercase().starts_with(&text.to_lowercase())
        };
        let sorted = |text: &str| gist(text).into_iter().sorted();
        (ways().find(|way| way.value == *text))
            .or_else(|| ways().find(|way| has(&way.value) || has(&way.words)))
            .or_else(|| {
                ways().find(|way| way.cards.len() > 1 && sorted(&way.value).eq(sorted(text)))
            })
            .or_else(|| ways().filter(begins).exactly_one().ok())
    }

    /// The gist of a reply to a factual question, if it is of the right kind.
    pub(super) fn answer_meant(&self, reply: &Reply) -> Option<Vec<String>> {
        match (self.form, reply) {
            (Form::Ways, _) => self.way_meant(reply).map(|way| gist(&way.words)),
            (Form::Number, Reply::Typed(text)) => {
                gist(text).join(" ").parse::<i64>().ok().map(|number| vec![number.to_string()])
            }
            (_, Reply::Typed(text)) => Some(gist(text)),
            _ => None,
        }
    }
}

/// Empty if they are too many, or not known.
fn ways_like(answer: &Plain, table: &TableView) -> Vec<Way> {
    const LONGEST_LIST: usize = 256;
    let worded = |values: Vec<Plain>| values.iter().map(label).map(Way::worded).collect();
    let ranks = || (1..=13).filter_map(rank_name);
    match answer {
        _ if let Some(card) = playing_card(answer) => {
            let is_joker = |face| face == Face::JOKER;
            let has_joker = is_joker(card) || cards(table).any(|it| is_joker(it.face));
            (u32::from(!has_joker)..Face::PLAYING).map(Face::from_code).map(Way::of_card).collect()
        }
        Plain::Text(text) if ranks().any(|rank| rank == **text) => {
            ranks().map(|rank| Way::worded(rank.to_owned())).collect()
        }
        Plain::List(entries) if !entries.is_empty() => {
            let choices = entries.iter().map(few_like).multi_cartesian_product();
            let lists = choices.take(LONGEST_LIST + 1).collect_vec();
            let way = |list: &Vec<Plain>| {
                let part = |(place, entry)| format!("{}: {}", ordinal(place), label(entry));
                let parts = (1..).zip(list).map(part).collect();
                Way { parts, ..Way::worded(label(&Plain::List(list[..].into()))) }
            };
            lists.iter().filter(|_| lists.len() <= LONGEST_LIST).map(way).collect()
        }
        _ => worded(few_like(answer)),
    }
}

fn few_like(value: &Plain) -> Vec<Plain> {
    match value {
        Plain::Bool(_) => [true, false].map(Plain::Bool).into(),
        Plain::Suit(_) => Suit::ALL.map(Plain::Suit).into(),
        Plain::Colour(_) => Colour::ALL.map(Plain::Colour).into(),
        _ => Vec::new(),
    }
}
