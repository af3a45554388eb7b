//! Help on each name, read from the `##` comments in the library and in the catalogue of what is
//! built in.

use std::sync::LazyLock;

use itertools::Itertools;

use super::library_files;
use crate::syntax;

const CATALOGUE: &str = include_str!("catalogue.txt");
const DOC_MARK: &str = "## ";
const STEP_MARK: &str = "> ";
const EXAMPLE_INDENT: &str = "    ";

static LIBRARY: LazyLock<Vec<Topic>> =
    LazyLock::new(|| library_files().flat_map(|(_, text)| read(text)).collect());
static TOPICS: LazyLock<Vec<Topic>> =
    LazyLock::new(|| read(CATALOGUE).chain(LIBRARY.iter().cloned()).collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TopicKind {
    Statement,
    Function,
    Move,
    Stack,
    Constant,
}

#[derive(Clone, Debug)]
pub(crate) struct Topic {
    pub(crate) name: &'static str,
    pub(crate) kind: TopicKind,
    /// The ways to write it, such as `duck(n, p = deck)`.
    pub(crate) forms: Vec<&'static str>,
    /// One paragraph, with code between backticks.
    pub(crate) summary: String,
    /// A whole script that `check` proves.
    pub(crate) example: String,
    /// Of a move: the words of its step, with a field in braces for each argument.
    pub(crate) step: &'static str,
}

impl Topic {
    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'static str> {
        let declared = self.forms[0].split(['(', ',', ')']).skip(1);
        declared.filter_map(|parameter| parameter.split_whitespace().next())
    }
}

/// Every statement, function, named stack and library move.
pub(crate) fn topics() -> &'static [Topic] {
    &TOPICS
}

/// The topic with this name, in any letter case and by either spelling.
pub(crate) fn topic(name: &str) -> Option<&'static Topic> {
    let is_sought = |word: &str| word.eq_ignore_ascii_case(name);
    topics().iter().find(|topic| {
        is_sought(topic.name) || topic.forms.iter().any(|form| is_sought(name_in(form)))
    })
}

/// Whether scripts can see this lower-case name of the library. The names without help are its
/// private helpers.
pub(crate) fn is_library_name(name: &str) -> bool {
    LIBRARY.iter().any(|topic| topic.name == name)
}

fn read(text: &'static str) -> impl Iterator<Item = Topic> {
    text.lines().peekable().batching(|lines| {
        lines.peeking_take_while(|line| !line.starts_with(DOC_MARK)).for_each(drop);
        let comment = lines.peeking_take_while(|line| line.starts_with(DOC_MARK));
        let comment = comment.map(|line| &line[DOC_MARK.len()..]).collect_vec();
        let headings = lines
            .peeking_take_while(|line| heading(line).is_some())
            .filter_map(heading)
            .collect_vec();
        let is_prose =
            |line: &str| !line.starts_with(EXAMPLE_INDENT) && !line.starts_with(STEP_MARK);
        let &(kind, first) = headings.first()?;
        Some(Topic {
            name: name_in(first),
            kind,
            forms: match kind {
                TopicKind::Statement => statement_forms(first),
                _ => headings.iter().map(|&(_, form)| form).collect(),
            },
            summary: comment.iter().filter(|line| is_prose(line)).join(" "),
            step: comment.iter().find_map(|line| line.strip_prefix(STEP_MARK)).unwrap_or_default(),
            example: comment.iter().filter_map(|line| line.strip_prefix(EXAMPLE_INDENT)).join("\n"),
        })
    })
}

/// What a line such as `move duck(n, p = deck) {` declares, and its form.
fn heading(line: &'static str) -> Option<(TopicKind, &'static str)> {
    let (word, rest) = line.split_once(' ')?;
    let kind = match word {
        "statement" => TopicKind::Statement,
        "function" => TopicKind::Function,
        "move" => TopicKind::Move,
        "stack" => TopicKind::Stack,
        "const" => return Some((TopicKind::Constant, rest.split(' ').next()?)),
        _ => return None,
    };
    Some((kind, rest.split_inclusive(')').next()?))
}

fn statement_forms(word: &str) -> Vec<&'static str> {
    syntax::forms()
        .iter()
        .filter(|form| form.word == word)
        .flat_map(|form| form.forms)
        .copied()
        .collect()
}

fn name_in(form: &str) -> &str {
    form.split_once('(').map_or(form, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::named_stacks;

    fn names(kind: TopicKind) -> Vec<&'static str> {
        topics()
            .iter()
            .filter(|topic| topic.kind == kind)
            .map(|topic| topic.name)
            .sorted()
            .collect()
    }

    #[test]
    fn every_topic_is_complete_and_found_by_its_name() {
        for listed in topics() {
            assert!(
                !listed.summary.is_empty()
                    && !listed.example.is_empty()
                    && !listed.forms.is_empty()
                    && listed.step.contains("{s}") == (listed.kind == TopicKind::Move),
                "{listed:?}"
            );
            assert!(
                topic(listed.name).is_some_and(|found| std::ptr::eq(found, listed)),
                "{listed:?}"
            );
        }
    }

    #[test]
    fn every_statement_and_stack_has_a_topic() {
        assert_eq!(
            names(TopicKind::Statement),
            syntax::forms().iter().map(|form| form.word).sorted().collect_vec()
        );
        assert_eq!(
            names(TopicKind::Stack),
            named_stacks().map(|(name, _)| name).chain(["zener"]).sorted().collect_vec()
        );
    }

    #[test]
    fn a_topic_is_found_by_any_spelling() {
        assert_eq!(topic("Colour").unwrap().name, "color");
        assert_eq!(topic("DUCK").unwrap().forms, ["duck(n, p = deck)"]);
    }

    #[test]
    fn helpers_and_built_in_functions_are_no_library_names() {
        assert!(is_library_name("forcing_square"));
        assert!(!is_library_name("run_starts") && !is_library_name("size"));
    }
}
