//! Small pieces of English that messages share.

use std::fmt::Display;

/// "1 card", "3 cards".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// "a", "a and b", "a, b and c", with the given conjunction.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>, joint: &str) -> String {
    let mut words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} {joint} {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "1st", "12th", "23rd".
pub(crate) fn ordinal(number: usize) -> String {
    let ending = match (number % 10, number % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    let length = word.chars().count();
    let slips = (length + 1) / 4;
    candidates
        .into_iter()
        .filter(|candidate| {
            length <= LONGEST_WORD && candidate.chars().count().abs_diff(length) <= slips
        })
        .map(|candidate| (strsim::osa_distance(word, candidate), candidate))
        .filter(|(distance, _)| (1..=slips).contains(distance))
        .min()
        .map(|(_, candidate)| candidate)
}

/// A string as a script writes it, with its quotes and escapes.
pub(crate) fn quoted(text: &str) -> String {
    let mut written = String::from('"');
    for sign in text.chars() {
        match sign {
            '"' | '\\' | '{' | '}' => written.extend(['\\', sign]),
            '\n' => written.push_str("\\n"),
            _ => written.push(sign),
        }
    }
    written + "\""
}
