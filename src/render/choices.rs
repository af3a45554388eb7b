//! The choices that lead to a refutation.

use itertools::Itertools;

use super::text::{abridged, clipped, many};
use super::{Ink, Style, columns, one_line};
use crate::base::wording::listed;
use crate::diagnostic::Sources;
use crate::outcome::{Choice, ChoiceKind, Decided, LookAlikes};

/// "n = 16", "cut 12", "shuffle to [3S, AH]".
pub(crate) fn in_words(choice: &Choice) -> String {
    let (name, value) = (one_line(&choice.name), clipped(&choice.value, 400));
    match choice.kind {
        ChoiceKind::Choose => format!("{name} = {value}"),
        ChoiceKind::Decide => format!("suppose you decide {name} = {value}"),
        ChoiceKind::Either => format!("either: branch {value}"),
        ChoiceKind::Repeat => format!("repeat: {value}"),
        ChoiceKind::Cut | ChoiceKind::Take | ChoiceKind::Deal | ChoiceKind::Pickup => {
            format!("{name} {value}")
        }
        ChoiceKind::Overhand => format!("overhand: a packet of {value}"),
        ChoiceKind::Put => format!("put in at {value}"),
        ChoiceKind::Shuffle | ChoiceKind::Riffle => format!("{} to {value}", mix_in_words(choice)),
    }
}

/// "The spectator secretly chooses", for a choice of theirs that has no move to tell of it.
pub(super) fn chooser(Choice { kind, actor, .. }: &Choice) -> Option<&'static str> {
    let is_told = matches!(kind, ChoiceKind::Choose | ChoiceKind::Either | ChoiceKind::Repeat);
    let who = ["The spectator chooses", "The spectator secretly chooses"];
    (is_told && actor.is_spectator).then_some(who[usize::from(actor.is_secret)])
}

/// ", since n is 5 and round is 1", or nothing if the decision had no clue.
pub(super) fn grounds(Decided { clues, .. }: &Decided) -> String {
    let clues =
        clues.iter().map(|(clue, value)| format!("{} is {}", one_line(clue), one_line(value)));
    Some(listed(clues, "and"))
        .filter(|it| !it.is_empty())
        .map_or_else(String::new, |it| format!(", since {it}"))
}

/// A shuffle or a riffle, without the order that it gave: "cut off 24 cards and riffle".
pub(super) fn mix_in_words(choice: &Choice) -> String {
    match choice.cut {
        None => one_line(&choice.name),
        Some(0) => "cut off no card and riffle".to_owned(),
        Some(cut) => format!("cut off {} and riffle", many(cut.into(), "card")),
    }
}

fn line(choice: &Choice, sources: &Sources, style: Style) -> String {
    style.paint(Ink::Faint, format_args!("line {}", sources.line(choice.span)))
}

fn gap(left_out: usize, style: Style) -> Vec<String> {
    vec![
        style.paint(Ink::Faint, '⋮'),
        style.paint(Ink::Faint, many(left_out as u64, "more choice")),
    ]
}

pub(super) fn choices(choices: &[Choice], sources: &Sources, style: Style) -> String {
    let row = |at: usize| vec![line(&choices[at], sources, style), in_words(&choices[at])];
    columns(&abridged(choices.len(), |_| false, row, |left_out| gap(left_out.len(), style)), style)
}

pub(super) fn look_alikes(alike: &LookAlikes, sources: &Sources, style: Style) -> String {
    let [one, other] = &alike.pair;
    let pairs = one
        .choices
        .iter()
        .zip_longest(&other.choices)
        .map(|pair| pair.left_and_right())
        .collect_vec();
    let row = |at: usize| {
        let pair = <[_; 2]>::from(pairs[at]);
        let lines = pair.iter().flatten().map(|choice| sources.line(choice.span)).dedup();
        let place = style.paint(Ink::Faint, format_args!("line {}", listed(lines, "or")));
        std::iter::once(place)
            .chain(pair.map(|choice| choice.map(in_words).unwrap_or_default()))
            .collect()
    };
    let mut rows = vec![
        ["", "one performance", "another"].map(|title| style.paint(Ink::Accent, title)).to_vec(),
    ];
    rows.extend(abridged(
        pairs.len(),
        |at| pairs[at].0 != pairs[at].1,
        row,
        |left_out| gap(left_out.len(), style),
    ));
    rows.extend(
        alike
            .clues
            .iter()
            .map(|(clue, value)| vec![one_line(clue), clipped(value, 400), clipped(value, 400)]),
    );
    let targets = [&alike.target, &one.target, &other.target];
    rows.push(targets.map(|text| style.paint(Ink::Strong, one_line(text))).to_vec());
    columns(&rows, style)
}
