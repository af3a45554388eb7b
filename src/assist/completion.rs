//! The words that may come next.

use std::borrow::Cow;

use itertools::Itertools;

use super::clause::{Clause, last_word};
use super::help::{Help, Kind};
use crate::syntax;

/// Where a text is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Script,
    /// Here a value may stand in place of a statement.
    Prompt,
}

pub(crate) struct Completions<'a> {
    /// As much of the word as has been typed.
    pub(crate) begun: &'a str,
    /// All that may stand there, however they begin. The likeliest come first.
    pub(crate) candidates: Vec<Cow<'static, Help>>,
}

/// `own` are the script's names that can be seen from the end of `typed`, the nearest first.
pub(crate) fn completions(
    typed: &str,
    own: impl IntoIterator<Item = Help>,
    setting: Setting,
) -> Completions<'_> {
    let begun = last_word(typed);
    let clause = Clause::ending(&typed[..typed.len() - begun.len()]);
    if clause.ending.is_prose || begun.starts_with(|sign: char| sign.is_ascii_digit()) {
        return Completions { begun, candidates: Vec::new() };
    }
    let options = clause.statement().into_iter().flat_map(|statement| {
        let option =
            |word: &str| Help { name: word.into(), kind: Kind::Keyword, ..statement.clone() };
        statement.options().filter(|word| !clause.words.iter().any(|it| it == word)).map(option)
    });
    let known = own.into_iter().chain(declared_in(&clause)).map(Cow::Owned);
    let known = known.chain(Help::built_in().iter().map(Cow::Borrowed));
    let candidates = (options.map(Cow::Owned))
        .chain(known.filter(|help| fits(help, &clause, setting)))
        .unique_by(|help| (syntax::fold_name(&help.name), help.kind.is_called()));
    // Nobody can guess a new name, but a form may have a word of its own in that place.
    let instead = is_naming(&clause).then(|| if begins_keys(&clause) { "each" } else { "stack" });
    let candidates = candidates.filter(|help| instead.is_none_or(|word| word == help.name));
    Completions { begun, candidates: candidates.collect() }
}

fn fits(help: &Help, clause: &Clause, setting: Setting) -> bool {
    match (clause.words.last(), help.kind) {
        (None, Kind::Statement | Kind::Move) => true,
        (None, _) if setting == Setting::Prompt => true,
        (None, Kind::Variable | Kind::Parameter) => help.name != "order",
        (None, Kind::Keyword) => ["else", "or"].contains(&&*help.name),
        (None, _) | (Some(_), Kind::Statement) => false,
        (Some(last), Kind::Move) => last == "=",
        (Some(_), _) => true,
    }
}

/// Whether it ends in the `for` of a table. That of a list stands within brackets.
fn begins_keys(clause: &Clause) -> bool {
    let count = |signs: [&str; 2]| clause.words.iter().filter(|it| signs.contains(&&***it)).count();
    clause.words.last().is_some_and(|last| last == "for") && count(["(", "["]) == count([")", "]"])
}

/// Whether the next word is a new name.
fn is_naming(clause: &Clause) -> bool {
    let form = clause.statement().and_then(|statement| statement.forms.first());
    let is_second = |form: &String| form.split(' ').nth(1).is_some_and(|it| it.starts_with("NAME"));
    match &clause.words.iter().map(String::as_str).collect_vec()[..] {
        [.., "for"] => true,
        [_] => form.is_some_and(is_second),
        ["function" | "move", _, "(", rest @ ..] => {
            matches!(rest, [] | [.., ","]) && !rest.contains(&"=")
        }
        _ => false,
    }
}

/// The parameters and `for` variables of a statement, which is in no tree while it is half typed.
fn declared_in(clause: &Clause) -> impl Iterator<Item = Help> {
    let is_function = clause.words.first().is_some_and(|first| first == "function");
    let head = clause.words.iter().position(|word| word == ")").filter(|_| is_function);
    let pairs = clause.words.iter().tuple_windows().enumerate();
    pairs.filter_map(move |(at, (before, word))| {
        let kind = match before.as_str() {
            "for" if at > 0 => Kind::Variable,
            "(" | "," if head.is_some_and(|end| at < end) => Kind::Parameter,
            _ => return None,
        };
        syntax::is_name(word).then(|| Help::bare(word, kind))
    })
}
