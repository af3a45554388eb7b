//! A table that was saved column by column: `{"position": [2, 1], "card": ["2H", "4C"]}`.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::node::{Fields, Node};
use crate::diagnostic::Span;
use crate::stack_file::spelling::Meaning;
use crate::stack_file::table::Heading;

/// If `lead` is a column of cards or suits, it and the object's columns that tell more of its rows.
pub(super) fn led_by<'a>(lead: Node<'a>, object: Node<'a>) -> Fields<'a> {
    if !lead.holds(Meaning::is_card_or_suit) {
        return Vec::new();
    }
    let (has_cards, length) = (lead.holds(Meaning::is_card), lead.records().count());
    let column = |(key, value): (Node, Node<'a>)| {
        let is_lead = value.0.span() == lead.0.span();
        let key = if is_lead && has_cards { "card".to_owned() } else { key.string() };
        let name = if Heading::of(&key).is_some() { &key } else { key.trim_end_matches('s') };
        // A column that the stack depends on must not be passed over for being short.
        let fits = match Heading::of(name) {
            Some(Heading::Position | Heading::Copies) => true,
            Some(Heading::Rank) if !has_cards => true,
            _ => value.records().count() == length,
        };
        let is_column = value.1 == lead.1 && fits && value.holds(|_| true);
        let is_another_stack = || has_cards && value.holds(Meaning::is_card);
        (is_lead || is_column && !is_another_stack()).then(|| (name.to_owned(), value))
    };
    object.members().filter_map(column).collect()
}

/// The values of an object that are no stacks, but other columns of its cards.
pub(super) fn beside_the_cards(object: Node) -> FxHashSet<Span> {
    let holding = |test| object.members().map(|(_, value)| value).find(|it| it.holds(test));
    let Some(lead) = holding(Meaning::is_card).or_else(|| holding(Meaning::is_card_or_suit)) else {
        return FxHashSet::default();
    };
    let columns = led_by(lead, object).into_iter().map(|(_, column)| column.0.span());
    columns.filter(|&column| column != lead.0.span()).collect()
}

/// Each with its first value, to point at.
pub(super) fn rows(columns: Fields<'_>) -> impl Iterator<Item = (Node<'_>, Fields<'_>)> {
    let mut rows = IndexMap::<_, Fields>::new();
    for (name, column) in columns {
        for (index, (key, value)) in column.records().enumerate() {
            let row = rows.entry(key.map_or_else(|| index.to_string(), Node::string));
            let row = row
                .or_insert_with(|| Vec::from_iter(key.map(|key| ("row number".to_owned(), key))));
            row.push((name.clone(), value));
        }
    }
    rows.into_values().map(|fields| (fields[0].1, fields))
}
