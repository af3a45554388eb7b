//! Warnings for what is allowed, but is probably not what was meant.

use indexmap::{IndexMap, IndexSet};

use super::piles::Mentions;
use super::visit::written_number;
use crate::base::wording::{closest, counted};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Arithmetic, Expr, ExprKind, Name};

pub(super) fn declared_twice(earlier: &Name, later: &Name) -> Diagnostic {
    Diagnostic::warning(Code::DeclaredTwice, format!("`{}` is declared twice", later.text))
        .label(later.span, "the lines from here on mean this one")
        .label(earlier.span, "the lines before mean this one")
        .help("rename one of them, or remove it")
}

/// `5..1`.
pub(super) fn backward_range(span: Span, first: &Expr, last: &Expr) -> Option<Diagnostic> {
    let end = Span::new(span.file, last.span.bytes().end..last.span.bytes().end);
    let (first, last) = (written_number(first)?, written_number(last)?);
    (first > last).then(|| {
        Diagnostic::warning(Code::BackwardRange, format!("`{first}..{last}` is empty"))
            .label(span, "a range counts upward")
            .help(format!("to count down, write `{first}..{last} by -1`"))
            .fix(end, [" by -1"])
    })
}

/// `deal 5 to north, south`.
pub(super) fn uneven_deal(count: &Expr, piles: usize) -> Option<Diagnostic> {
    let cards = written_number(count).filter(|&cards| cards > 0 && cards % piles as i64 != 0)?;
    let message = format!("{} can't be shared evenly among {piles} piles", counted(cards, "card"));
    Some(
        Diagnostic::warning(Code::UnevenDeal, message)
            .label(count.span, format!("this is {cards} in all"))
            .help(format!("for {cards} to every pile, write `deal {cards} each to …`"))
            .fix(count.span, [format!("{cards} each")]),
    )
}

/// `reverse 5`.
pub(super) fn count_as_card(cards: &Expr) -> Option<Diagnostic> {
    let count = written_number(cards)?;
    let message = format!("this moves nothing, since `{count}` is one card");
    let help = format!(
        "the top {count} cards are `deck[1..{count}]`, and `repeat {count} {{ … }}` does a move \
         {count} times"
    );
    let warning = Diagnostic::warning(Code::OneCard, message);
    let warning = warning.label(cards.span, "the card with this number").help(help);
    Some(warning.fix(cards.span, [format!("deck[1..{count}]")]))
}

/// `deck[1-5]`.
pub(super) fn dash_as_range(index: &Expr) -> Option<Diagnostic> {
    let ExprKind::Arithmetic { first, rest } = &index.kind else { return None };
    let [(Arithmetic::Subtract, last)] = &rest[..] else { return None };
    let (first, last) = (written_number(first)?, written_number(last)?);
    (1..last).contains(&first).then(|| {
        let message = format!("`{first}-{last}` is the one position {}", first - last);
        Diagnostic::warning(Code::OneCard, message)
            .label(index.span, "this subtracts")
            .help(format!("for the positions from {first} to {last}, write `{first}..{last}`"))
            .fix(index.span, [format!("{first}..{last}")])
    })
}

/// `3 / 2`, which in an `average` can only be meant as a fraction.
pub(super) fn uneven_division(expr: &Expr, is_in_an_average: bool) -> Option<Diagnostic> {
    let ExprKind::Arithmetic { first, rest } = &expr.kind else { return None };
    let [(Arithmetic::Divide, second), ..] = &rest[..] else { return None };
    let (top, bottom) = (written_number(first)?, written_number(second)?);
    top.checked_rem(bottom).filter(|&remainder| remainder != 0)?;
    let whole = top / bottom - i64::from((top < 0) != (bottom < 0));
    let severity = if is_in_an_average { Diagnostic::error } else { Diagnostic::warning };
    let parts = match bottom.unsigned_abs() {
        2 => "halves".to_owned(),
        other => format!("parts of 1/{other}"),
    };
    let help = format!(
        "work in {parts}: write {top} here, and multiply every other amount by {bottom}. \
         If {whole} is meant, write that"
    );
    let span = Span::new(expr.span.file, first.span.bytes().start..second.span.bytes().end);
    let message = format!("`{top} / {bottom}` comes to {whole}");
    Some(
        severity(Code::WholeDivision, message)
            .label(span, "numbers are whole, so this rounds down")
            .help(help),
    )
}

/// `put chosen on top`.
pub(super) fn ends_as_piles(mentions: &IndexMap<&str, Mentions>) -> Vec<Diagnostic> {
    let warning = |(end, spot)| {
        let pile = mentions.get(end).filter(|pile| pile.count == pile.as_destination)?;
        let message = format!("`{end}` is a pile of its own, and nothing reads it");
        let help = format!("for the {end} of the deck, write `put … {spot} deck`");
        Some(new_pile(pile, message).help(help))
    };
    [("top", "on"), ("bottom", "under")].into_iter().filter_map(warning).collect()
}

/// `take 5 to hand; take 1 to hnad`.
pub(super) fn similar_piles(
    piles: &IndexSet<&str>,
    mentions: &IndexMap<&str, Mentions>,
) -> Vec<Diagnostic> {
    const MOST_COMPARED: usize = 200;
    let compared = || piles.iter().take(MOST_COMPARED).copied();
    // Names that differ only in their digits, like `hand1` and `hand2`, are meant to differ.
    let stem = |name: &str| name.replace(char::is_numeric, "");
    let warning = |name: &str| {
        let pile = mentions.get(name).filter(|pile| pile.count == 1)?;
        let is_established = |other: &&str| {
            mentions.get(other).is_none_or(|other| other.count > 1 || other.first < pile.first)
        };
        let others = compared().filter(is_established).chain(pile.neighbours.iter().copied());
        let meant = closest(name, others).filter(|meant| stem(meant) != stem(name))?;
        let message = format!("the pile `{name}` is named only once");
        Some(
            new_pile(pile, message)
                .help(format!("did you mean `{meant}`?"))
                .fix(pile.first, [meant]),
        )
    };
    compared().filter_map(warning).collect()
}

fn new_pile(pile: &Mentions, message: String) -> Diagnostic {
    Diagnostic::warning(Code::SimilarPile, message).label(pile.first, "this makes a new pile")
}
