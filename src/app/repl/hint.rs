//! The form of whatever is being typed, shown faintly after it.

use itertools::Itertools;
use rustyline::hint::Hint;
use textwrap::core::display_width;

use super::command::Usage;
use super::words::words;
use crate::manual::{self, TopicKind};
use crate::syntax;

/// A hint to read, which no key inserts.
pub(super) struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

/// It is cut to what is left of the line.
pub(super) fn reminder(typed: &str, width: usize) -> Option<Reminder> {
    const GAP: &str = "   ";
    const PROMPT: usize = "1000> ".len();
    const SHORTEST: usize = 12;
    let line = typed.rsplit('\n').next()?;
    let room = width
        .checked_sub(PROMPT + display_width(line) + GAP.len())
        .filter(|&room| room >= SHORTEST)?;
    let text = form_of(typed)?;
    let cut = || text.chars().take(room - 1).chain(['…']).collect();
    Some(Reminder(format!(
        "{GAP}{}",
        if text.chars().count() > room { cut() } else { text.clone() }
    )))
}

fn form_of(typed: &str) -> Option<String> {
    if let Some(command) = typed.trim_start().strip_prefix(':') {
        return Usage::of(command.trim_end())
            .map(|usage| format!("{}: {}", usage.form(), usage.summary));
    }
    let words = words(clause(typed)).collect_vec();
    if words.is_empty()
        && typed.trim_end_matches(' ').ends_with('\n')
        && syntax::is_unfinished(typed)
    {
        return Some("the entry goes on until it is complete; Ctrl-C drops it".to_owned());
    }
    let called = open_call(&words)
        .and_then(manual::topic)
        .filter(|topic| topic.kind != TopicKind::Statement);
    let topic = called.or_else(|| manual::topic(words.first()?))?;
    let fit = |form: &&&str| {
        fixed_words(form).filter(|fixed| words.iter().any(|word| word == fixed)).unique().count()
    };
    Some(topic.forms.iter().max_set_by_key(fit).into_iter().join("  ·  "))
}

/// The name before the innermost bracket that is still open.
fn open_call(words: &[String]) -> Option<&str> {
    let mut open = Vec::new();
    for (before, word) in words.iter().tuple_windows() {
        match word.as_str() {
            "(" => open.push(before.as_str()),
            ")" => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}

/// The statement that the text ends in.
pub(super) fn clause(typed: &str) -> &str {
    typed.rsplit(['\n', ';', '{', '}']).next().unwrap_or_default()
}

/// The words of a form that are typed as they stand.
pub(super) fn fixed_words(form: &str) -> impl Iterator<Item = &str> {
    form.split(|sign: char| !sign.is_alphabetic())
        .filter(|word| word.starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_typed_narrow_the_forms() {
        assert!(form_of("cut").unwrap().starts_with("cut N  ·  cut PILE at N  ·  cut ⟨PILE⟩ any"));
        assert_eq!(form_of("repeat 2 { CUT hand at").unwrap(), "cut PILE at N");
        assert_eq!(form_of("say wrap(size(deck), ").unwrap(), "wrap(i, n)");
        assert_eq!(form_of("hand"), None);
    }

    #[test]
    fn a_hint_never_wraps() {
        for width in 20..100 {
            let hint = reminder("deal 3", width).map_or(0, |hint| display_width(hint.display()));
            assert!("999> deal 3".len() + hint < width, "{width}");
        }
    }
}
