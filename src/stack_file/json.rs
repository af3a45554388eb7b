//! JSON: a list of cards or of objects, or an object keyed by position or by card, in any wrapper.

use indexmap::IndexSet;
use itertools::Itertools;
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::listing::CardList;
use super::piece::Piece;
use super::prose::{Likeness, likeness};
use super::spelling::Meaning;
use super::table::{Cell, Heading, Row, Sheet, WIDEST, no_card_in};
use super::{list, suspects};
use crate::diagnostic::Diagnostic;

/// How many objects may be wrapped round the cards.
const WRAPPERS: usize = 8;

/// A well-formed value as it stands in the file. A parsed one would lose its place, and a key given
/// twice.
#[derive(Clone, Copy)]
struct Node<'a>(Piece<'a>);

impl<'a> Node<'a> {
    fn is_list(self) -> bool {
        self.0.text.starts_with('[')
    }

    fn is_object(self) -> bool {
        self.0.text.starts_with('{')
    }

    fn is_container(self) -> bool {
        self.is_list() || self.is_object()
    }

    /// A list's entries, or an object's keys and values by turns.
    fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = if self.is_container() { &self.0.text[1..] } else { "" };
        std::iter::from_fn(move || {
            let text = rest.trim_start_matches([',', ':', ' ', '\t', '\n']);
            let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
            values.next()?.ok()?;
            let child;
            (child, rest) = text.split_at(values.byte_offset());
            Some(Self(self.0.part(child)))
        })
    }

    fn members(self) -> impl Iterator<Item = (Self, Self)> {
        self.children().filter(move |_| self.is_object()).tuples()
    }

    fn string(self) -> Option<String> {
        serde_json::from_str(self.0.text).ok()
    }

    fn meaning(self) -> Meaning {
        if self.is_container() {
            Meaning::Other
        } else {
            Meaning::of(self.string().as_deref().unwrap_or(self.0.text))
        }
    }

    fn cell(self, column: usize) -> Option<Cell<'a>> {
        (!["null", "\"\""].contains(&self.0.text)).then(|| Cell {
            column,
            at: self.0,
            meaning: self.meaning(),
        })
    }
}

pub(super) fn is_json(whole: Piece) -> bool {
    Node(whole.trim()).is_container() && serde_json::from_str::<IgnoredAny>(whole.text).is_ok()
}

/// The value that a JSON object keeps under `name`.
pub(super) fn member<'a>(whole: Piece<'a>, name: &str) -> Result<Piece<'a>, Diagnostic> {
    let is_it = |key: Node| key.string().is_some_and(|key| key.eq_ignore_ascii_case(name));
    let found = Node(whole.trim()).members().find(|&(key, _)| is_it(key));
    let missing = || whole.slice(0..0).error("the file has no stack of that name", "this file");
    found.map(|(_, value)| value.0).ok_or_else(missing)
}

pub(super) fn read(whole: Piece<'_>) -> Result<CardList<'_>, Diagnostic> {
    serde_json::from_str::<IgnoredAny>(whole.text).map_err(|error| malformed(whole, &error))?;
    let (mut node, mut upside_down) = (Node(whole.trim()), None);
    for _ in 0..WRAPPERS {
        let Some(inner) = wrapped(node)? else { break };
        let mut remarks = node.members().filter(|(_, value)| !value.is_container());
        upside_down =
            upside_down.or_else(|| remarks.find_map(|(_, remark)| suspects::upside_down(remark.0)));
        node = inner;
    }
    let mut listing = cards(node)?;
    listing.warnings.extend(upside_down);
    Ok(listing)
}

fn cards(node: Node<'_>) -> Result<CardList<'_>, Diagnostic> {
    if node.is_object() {
        records(node, node.members().map(|(key, value)| (Some(key), value)))
    } else if !node.is_list() {
        list::read(node.0)
    } else if node.children().next().is_some_and(Node::is_container) {
        records(node, node.children().map(|value| (None, value)))
    } else {
        CardList::of(node.children().map(|card| (card.0, card.meaning())))
    }
}

fn malformed(whole: Piece, error: &serde_json::Error) -> Diagnostic {
    let line = whole
        .lines()
        .nth(error.line().saturating_sub(1))
        .unwrap_or(whole.part(&whole.text[whole.text.len()..]));
    let start = line.text.floor_char_boundary(error.column().saturating_sub(1));
    let at = line.slice(start..line.text.ceil_char_boundary(start + 1));
    at.error(format!("the stack file is not valid JSON: {error}"), "here").help(concat!(
        r#"a stack in JSON looks like `["4C", "2H", "7D"]`; "#,
        "for a plain list, name the file `.txt`"
    ))
}

/// The value that holds the cards, if `node` is only a wrapper.
fn wrapped(node: Node<'_>) -> Result<Option<Node<'_>>, Diagnostic> {
    let names_stack = |&(key, value): &(Node, Node)| {
        let key = key.string().unwrap_or_default().to_lowercase();
        let lists_cards = value.is_container() || likeness(value.0.text) == Likeness::Cards;
        ["cards", "stack", "deck", "order", "positions"].contains(&key.as_str()) && lists_cards
    };
    if node.is_list() {
        return Ok(node
            .children()
            .exactly_one()
            .ok()
            .filter(|only| only.members().any(|member| names_stack(&member))));
    }
    if node.members().all(|(key, _)| key.meaning() != Meaning::Other) {
        return Ok(None);
    }
    let mut candidates = node.members().filter(names_stack).collect_vec();
    if candidates.is_empty() {
        candidates = node.members().filter(|(_, value)| value.is_container()).collect();
    }
    match candidates[..] {
        [] => Ok(None),
        [(_, only)] => Ok(Some(only)),
        [(first, _), (second, _), ..] => {
            let error = second
                .0
                .error("the file has more than one list that could be the stack", "or this?");
            Err(error
                .label(first.0.span(), "is it this?")
                .help("keep one stack in a file, or give it the key `cards`"))
        }
    }
}

/// Reads values, each with its key if it has one, as the rows of a table.
fn records<'a>(
    all: Node<'a>,
    records: impl Iterator<Item = (Option<Node<'a>>, Node<'a>)>,
) -> Result<CardList<'a>, Diagnostic> {
    let mut names = IndexSet::new();
    let rows =
        records.map(|(key, value)| row(key, value, &mut names)).collect::<Result<Vec<_>, _>>()?;
    if rows.is_empty() {
        return Ok(CardList::default());
    }
    let table = Sheet::new(names.iter().map(|name| name.heading()).enumerate(), rows);
    let layout = table.layout().unwrap_or_else(|| {
        let error = all.0.slice(0..1).error("no cards were found in the JSON", "in this");
        Err(error.help("give each card the key `card`, or the keys `rank` and `suit`"))
    })?;
    table.read(&layout)
}

/// What sets a value's column.
#[derive(PartialEq, Eq, Hash)]
enum Name {
    Key(String),
    Index(usize),
    /// The key of the whole record, where that is not the card.
    Position,
}

impl Name {
    fn heading(&self) -> Option<Heading> {
        match self {
            Self::Key(key) => Heading::of(key),
            Self::Index(_) => None,
            Self::Position => Some(Heading::Position),
        }
    }
}

fn row<'a>(
    key: Option<Node<'a>>,
    value: Node<'a>,
    names: &mut IndexSet<Name>,
) -> Result<Row<'a>, Diagnostic> {
    let mut row = Row::new();
    for (name, node) in fields(key, value) {
        let (column, _) = names.insert_full(name);
        if column >= WIDEST {
            return Err(node
                .0
                .error("a card has too many fields", "this one")
                .help("list the cards in one flat list"));
        }
        row.extend(node.cell(column));
    }
    row.sort_by_key(|cell| cell.column);
    match row.array_windows().find(|[a, b]| a.column == b.column) {
        Some([first, second]) => {
            let error = second
                .at
                .error("one key has two values", "and this")
                .label(first.at.span(), "this");
            Err(error.help("keep one of them"))
        }
        None if row.is_empty() => Err(no_card_in(value.0)),
        None => Ok(row),
    }
}

fn fields<'a>(key: Option<Node<'a>>, value: Node<'a>) -> Vec<(Name, Node<'a>)> {
    let named =
        |(key, value): (Node, Node<'a>)| (Name::Key(key.string().unwrap_or_default()), value);
    let card = || Name::Key("card".to_owned());
    let keyed_by_card = key.is_some_and(|key| key.meaning().is_card());
    let mut fields =
        Vec::from_iter(key.map(|key| (if keyed_by_card { card() } else { Name::Position }, key)));
    if value.is_list() {
        fields.extend((0..).map(Name::Index).zip(value.children()));
    } else if !value.is_object() {
        fields.push((if keyed_by_card { Name::Position } else { card() }, value));
    }
    for (name, field) in value.members().map(named) {
        if field.is_object() && name.heading() == Some(Heading::Card) {
            fields.extend(field.members().map(named));
        } else {
            fields.push((name, field));
        }
    }
    let is_position = |(name, _): &(Name, Node)| name.heading() == Some(Heading::Position);
    if !fields.iter().any(is_position) {
        let spare = fields.iter().filter(|(name, _)| name.heading().is_none());
        let nested = spare
            .flat_map(|(_, field)| field.members().map(named))
            .filter(is_position)
            .collect_vec();
        fields.extend(nested);
    }
    fields
}
