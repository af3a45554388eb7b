//! Making text of any origin and any size fit to show.

use std::borrow::Cow;

use itertools::Itertools;

/// Whether a terminal would obey this character instead of showing it.
pub(super) fn is_command(sign: char) -> bool {
    sign != '\n'
        && (sign.is_control() || matches!(sign, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
}

pub(super) fn visible(sign: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match sign {
        _ if !is_command(sign) => sign,
        '\t' => ' ',
        ..' ' => {
            char::from_u32(CONTROL_PICTURES + sign as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// The text with a stand-in for every control character but the line break.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_command) { text.chars().map(visible).collect() } else { text.into() }
}

/// Printable, and cut short after `most` characters.
pub(super) fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// A value of the language, fit to stand in a table.
pub(super) fn value(text: &str) -> String {
    clipped(text, 400)
}

/// A name or a piece of a script, fit to stand within a line.
pub(crate) fn one_line(text: &str) -> String {
    clipped(&text.lines().map(str::trim).join(" "), 200)
}

/// "2,598,960".
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "2,704 states".
pub(super) fn many(number: u64, noun: &str) -> String {
    crate::base::wording::counted(grouped(number), noun)
}

/// Every item if there are few. Of many, the first, the last and some that are `wanted`, with `gap`
/// for the others.
pub(super) fn abridged<T>(
    count: usize,
    wanted: impl Fn(usize) -> bool,
    item: impl Fn(usize) -> T,
    gap: impl Fn(std::ops::Range<usize>) -> T,
) -> Vec<T> {
    const FEW: usize = 30;
    const AT_EACH_END: usize = 6;
    if count <= FEW {
        return (0..count).map(item).collect();
    }
    let middle =
        (AT_EACH_END..count - AT_EACH_END).filter(|&index| wanted(index)).take(AT_EACH_END);
    let mut items = Vec::new();
    let mut next = 0;
    for index in (0..AT_EACH_END).chain(middle).chain(count - AT_EACH_END..count) {
        if index > next {
            items.push(gap(next..index));
        }
        items.push(item(index));
        next = index + 1;
    }
    items
}

/// "1, 2, 8 to 23", from numbers that rise.
pub(super) fn runs(numbers: &[i64]) -> String {
    numbers
        .chunk_by(|one, next| one.checked_add(1) == Some(*next))
        .map(|run| match run {
            [first, _, .., last] => format!("{first} to {last}"),
            _ => run.iter().join(", "),
        })
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_character_is_printable() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\r\t\u{202e}♠\n"), "a␛[2J�␍ �♠\n");
    }

    #[test]
    fn three_or_more_in_a_row_are_a_run() {
        assert_eq!(
            runs(&[1, 2, 4, 8, 9, 10, 11, i64::MAX]),
            format!("1, 2, 4, 8 to 11, {}", i64::MAX)
        );
    }

    #[test]
    fn abridging_keeps_both_ends_and_what_is_wanted() {
        let kept = abridged(
            100,
            |index| index == 50,
            |index| index.to_string(),
            |gap| format!("({})", gap.len()),
        );
        assert_eq!(kept.join(" "), "0 1 2 3 4 5 (44) 50 (43) 94 95 96 97 98 99");
    }
}
