//! JSON: a list of cards or of objects, an object keyed by position or by card, or a table by its
//! columns, in any wrapper. JSON Lines is a list of objects without its brackets.

mod columns;
mod node;

use indexmap::IndexSet;
use itertools::Itertools;
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use self::node::{Fields, Node, Record, Shape};
use super::listing::CardList;
use super::names::{self, Named};
use super::piece::{ListedCard, Piece};
use super::prose::{Likeness, likeness};
use super::spelling::Meaning;
use super::table::{Cell, Heading, Row, Sheet, WIDEST, no_card_in};
use super::{list, suspects};
use crate::diagnostic::Diagnostic;

/// How many objects may be wrapped round the cards.
const WRAPPERS: usize = 8;

pub(super) fn is_json(whole: Piece) -> bool {
    let mut values = Deserializer::from_str(whole.text).into_iter::<IgnoredAny>();
    let node = Node::new(whole.trim());
    node.is_container()
        && matches!(values.next(), Some(Ok(_)))
        && (node.is_object() || values.next().is_none())
}

pub(super) fn read<'a>(whole: Piece<'a>, wanted: Option<&str>) -> Result<CardList<'a>, Diagnostic> {
    let mut all = Node::new(whole.trim());
    if let Err(error) = serde_json::from_str::<IgnoredAny>(whole.text) {
        let mut lines = Deserializer::from_str(whole.text).into_iter::<IgnoredAny>();
        let error = if all.is_object() { lines.find_map(Result::err) } else { Some(error) };
        error.map_or(Ok(()), |error| Err(malformed(whole, &error)))?;
        all.1 = Shape::List;
    }
    let nodes = names::choose(&stacks(all, wanted, 0), wanted, whole)?;
    let columns =
        nodes.get(1).map(|&wrapper| columns::led_by(nodes[0], wrapper)).unwrap_or_default();
    let mut listing =
        if columns.len() > 1 { table(nodes[1], columns::rows(columns)) } else { cards(nodes[0]) }?;
    let members = nodes[1..].iter().flat_map(|wrapper| wrapper.members());
    let mut remarks = members.filter(|(_, value)| !value.is_container());
    listing.warnings.extend(remarks.find_map(|(_, remark)| suspects::upside_down(remark.0)));
    Ok(listing)
}

fn cards<'a>(node: Node<'a>) -> Result<CardList<'a>, Diagnostic> {
    let is_record = |it: Node| it.is_container() && it.word_card().is_none();
    if !node.is_container() {
        list::read(node.0)
    } else if node.is_object() || node.children().next().is_some_and(is_record) {
        table(node, node.records().map(|record| (record.1, fields(record))))
    } else {
        let listed = |card: Node<'a>| {
            let face = card.word_card().map_or_else(|| card.meaning().face(card.0), Ok);
            face.map(|face| ListedCard::new(face, card.0))
        };
        Ok(CardList { entries: node.children().map(listed).try_collect()?, ..CardList::default() })
    }
}

fn malformed(whole: Piece, error: &serde_json::Error) -> Diagnostic {
    let line = whole.lines().nth(error.line().saturating_sub(1)).unwrap_or(whole.end());
    let start = line.text.floor_char_boundary(error.column().saturating_sub(1));
    let at = line.slice(start..line.text.ceil_char_boundary(start + 1));
    let help = r#"JSON looks like `["4C", "2H", "7D"]`; for a plain list, name the file `.txt`"#;
    at.error(format!("the stack file is not valid JSON: {error}"), "here", help)
}

/// The stacks in `node`: each one's value, and then those that wrap it.
fn stacks<'a>(node: Node<'a>, wanted: Option<&str>, depth: usize) -> Vec<Named<'a, Vec<Node<'a>>>> {
    let inner = wrapped(node, wanted).into_iter().filter(|_| depth < WRAPPERS);
    let (name, mut found) = (own_name(node), Vec::new());
    for (key, value) in inner {
        for (names, wrappers) in stacks(value, wanted, depth + 1) {
            let names = name.into_iter().chain(key.map(|key| key.0)).chain(names).collect();
            found.push((names, [wrappers, vec![node]].concat()));
        }
    }
    if found.is_empty() { vec![(Vec::new(), vec![node])] } else { found }
}

fn own_name(node: Node<'_>) -> Option<Piece<'_>> {
    let (_, name) = node.members().find(|(key, _)| key.is_among(&["name", "title"]))?;
    (!name.is_container() && !name.meaning().is_card()).then_some(name.0)
}

/// The values that hold the cards, if `node` is only a wrapper.
fn wrapped<'a>(node: Node<'a>, wanted: Option<&str>) -> Vec<Record<'a>> {
    let lists_cards = |node: Node| node.is_container() || likeness(node.0) == Likeness::Cards;
    let is_stack = |(key, value): (Node, Node)| {
        key.is_among(&["cards", "stack", "deck", "order", "positions"]) && lists_cards(value)
    };
    if node.is_list() {
        let is_alone = node.children().nth(1).is_none();
        let is_named = |child| is_alone || own_name(child).is_some();
        let all_wrap = node.children().all(|one| is_named(one) && one.members().any(is_stack));
        return node.children().take_while(|_| all_wrap).map(|child| (None, child)).collect();
    }
    if node.members().all(|(key, _)| key.meaning() != Meaning::Other) {
        return Vec::new();
    }
    let is_wanted = |key: Node| wanted.is_some_and(|wanted| names::is_called(key.0, wanted));
    let beside = columns::beside_the_cards(node);
    let is_candidate = |&(key, value): &(Node, Node)| {
        !beside.contains(&value.0.span()) || is_wanted(key) && Heading::of(key.0.text).is_none()
    };
    let members = node.members().filter(is_candidate).collect_vec();
    let tests: [&dyn Fn(_) -> bool; 4] = [
        &|(key, value): (Node, Node)| is_wanted(key) && lists_cards(value),
        &|(key, value)| is_stack((key, value)) || key.is_among(&["card"]) && value.is_list(),
        &|(_, value)| value.is_container(),
        &|(_, value)| lists_cards(value) && value.meaning() == Meaning::Other,
    ];
    let test = tests.into_iter().find(|test| members.iter().copied().any(test));
    let members = members.into_iter().filter(|&member| test.is_some_and(|test| test(member)));
    members.map(|(key, value)| (Some(key), value)).collect()
}

fn table<'a>(
    all: Node<'a>,
    records: impl Iterator<Item = (Node<'a>, Fields<'a>)>,
) -> Result<CardList<'a>, Diagnostic> {
    let mut names = IndexSet::new();
    let rows: Vec<_> =
        all.0.budgeted(records).map(|(at, fields)| row(at, fields, &mut names)).try_collect()?;
    if rows.is_empty() {
        return Ok(CardList::default());
    }
    let headings = names.iter().map(|name| Heading::of(name)).enumerate().collect_vec();
    let table = Sheet::new(&headings, rows);
    let help = "give each card the key `card`, or the keys `rank` and `suit`";
    let none = || Err(all.0.slice(0..1).error("no cards were found in the JSON", "in this", help));
    table.read(&table.layout().unwrap_or_else(none)?)
}

fn row<'a>(
    at: Node,
    fields: Fields<'a>,
    names: &mut IndexSet<String>,
) -> Result<Row<'a>, Diagnostic> {
    let mut row = Row::new();
    for (name, node) in fields {
        let (column, _) = names.insert_full(name);
        if column >= WIDEST {
            let help = "list the cards in one flat list";
            return Err(node.0.error("a card has too many fields", "this one", help));
        }
        if !["null", "\"\""].contains(&node.0.text) {
            row.push(Cell { column, at: node.0, meaning: node.meaning() });
        }
    }
    row.sort_by_key(|cell| cell.column);
    if let Some([first, second]) = row.array_windows().find(|[a, b]| a.column == b.column) {
        let error = second.at.error("one key has two values", "and this", "keep one of them");
        return Err(error.label(first.at.span(), "this"));
    }
    if row.is_empty() { Err(no_card_in(at.0)) } else { Ok(row) }
}

fn fields<'a>((key, value): Record<'a>) -> Fields<'a> {
    let named = |(key, value): (Node, Node<'a>)| (key.string(), value);
    let is_card = key.is_some_and(|key| key.meaning().is_card());
    let [of_key, of_value] = if is_card { ["card", "Stack #"] } else { ["Stack #", "card"] };
    let mut fields = Vec::from_iter(key.map(|key| (of_key.to_owned(), key)));
    if value.is_list() {
        fields.extend((0..).map(|index| format!("{index}")).zip(value.children()));
    } else if !value.is_object() {
        fields.push((of_value.to_owned(), value));
    }
    for (name, field) in value.members().map(named) {
        if field.is_object() && Heading::of(&name) == Some(Heading::Card) {
            fields.extend(field.members().map(named));
        } else {
            fields.push((name, field));
        }
    }
    let is_position = |(name, _): &(String, Node)| Heading::of(name) == Some(Heading::Position);
    if !fields.iter().any(is_position) {
        let spare = fields.iter().filter(|(name, _)| Heading::of(name).is_none());
        let nested = spare.flat_map(|(_, field)| field.members().map(named));
        fields.extend(nested.filter(is_position).collect_vec());
    }
    fields
}
