//! `:help`.

use itertools::Itertools;

use super::assistant::highlighted;
use super::command::{USAGES, Usage, bad_command};
use super::draft::Draft;
use super::screen::Screen;
use super::state::Done;
use super::vocabulary::Vocabulary;
use crate::assist::{Help, Kind};
use crate::base::wording::closest;
use crate::manual::{self, TopicKind};
use crate::render::{self, Ink, Style};

pub(super) const GREETING: &str = concat!(
    "Patter ",
    env!("CARGO_PKG_VERSION"),
    ". A new deck is on the table: try `shuffle`, then `deal 4 piles`.\n",
    "`:help` lists what you can do, `:undo` takes an entry back, and Ctrl-D leaves."
);

pub(super) fn help(argument: &str, draft: &Draft, screen: &Screen) -> Done {
    let name = argument.trim_start_matches(':').split([' ', '(']).next().unwrap_or_default();
    let own = Vocabulary::of(draft).help_on(name, |_| true);
    // A variable or a pile may be called `deal`, and should not hide the help on that.
    let topic = own.as_ref().filter(|own| own.kind.is_called());
    let related = related(&name.to_lowercase());
    match (topic.or(Help::on(name, |_| true)).or(own.as_ref()), Usage::of(name)) {
        _ if name.is_empty() => screen.print(overview),
        (Some(topic), _) => screen.print(|style| page(topic, style)),
        (None, Some(usage)) => screen.print(|style| render::columns(&[row(usage, style)], style)),
        (None, None) if !related.is_empty() => {
            screen.print(|style| render::columns(&related, style))
        }
        (None, None) => {
            let help = match closest(
                &name.to_lowercase(),
                Help::built_in().iter().map(|topic| &*topic.name),
            ) {
                Some(meant) => format!("did you mean `:help {meant}`?"),
                None => "`:help` alone lists every name".to_owned(),
            };
            return Err(
                screen.refuse(bad_command(format!("there is no help on `{name}`")).help(help))
            );
        }
    }
    Ok(())
}

/// The names and the examples that have to do with a word, each with a line about it.
fn related(word: &str) -> Vec<Vec<String>> {
    let begins_a_word = |text: &str| {
        let mut words = text.split(|sign: char| !sign.is_alphanumeric());
        word.len() > 2 && words.any(|it| it.to_lowercase().starts_with(word.trim_end_matches('e')))
    };
    let topics = manual::topics().iter().filter(|topic| {
        let kind = if topic.kind == TopicKind::Stack { "stack" } else { "" };
        [topic.name, &topic.summary, kind].into_iter().any(begins_a_word)
    });
    let topics = topics.map(|topic| {
        let first_sentence = topic.summary.split_inclusive(". ").next().unwrap_or_default();
        vec![format!(":help {}", topic.name), first_sentence.trim_end().to_owned()]
    });
    let examples = manual::examples()
        .filter(|it| [it.name, it.folder, it.summary].into_iter().any(begins_a_word))
        .map(|it| vec![format!("patter examples {}", it.name), it.summary.to_owned()]);
    topics.chain(examples).collect()
}

fn overview(style: Style) -> String {
    let list = |(title, kind)| {
        let names = Help::built_in()
            .iter()
            .filter(|topic| topic.kind == kind)
            .map(|topic| &topic.name)
            .join(" ");
        format!("{}\n{}", style.paint(Ink::Strong, title), style.hang("  ", &names))
    };
    let kinds = [
        ("Statements", Kind::Statement),
        ("Moves", Kind::Move),
        ("Functions", Kind::Function),
        ("Stacks", Kind::Stack),
        ("Values", Kind::Constant),
    ];
    let commands =
        render::columns(&USAGES.iter().map(|usage| row(usage, style)).collect_vec(), style);
    let closing = "Type a statement to do it, or a value such as `deck[1]` to see it. \
                   Tab completes a name, and `:help deal` shows how one is used.";
    format!(
        "{}{}\n{commands}\n{}",
        kinds.map(list).concat(),
        style.paint(Ink::Strong, "Commands"),
        style.hang("", closing)
    )
}

fn row(usage: &Usage, style: Style) -> Vec<String> {
    vec![style.paint(Ink::Accent, usage.form()), usage.summary.to_owned()]
}

fn page(topic: &Help, style: Style) -> String {
    if !topic.declaration.is_empty() {
        let lines = topic.declaration.lines().map(render::printable).join("\n");
        return highlighted(&lines, style) + "\n";
    }
    let forms =
        topic.forms.iter().map(|form| style.hang("", &style.paint(Ink::Strong, form))).join("");
    let page = forms + &style.hang("  ", &topic.summary);
    let example = textwrap::indent(&highlighted(&topic.example, style), "    ");
    if example.is_empty() { page } else { format!("{page}\n  For example:\n{example}\n") }
}
