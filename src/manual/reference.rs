//! Keeps docs/library.md equal to the help.

use std::path::Path;
use std::{env, fs};

use itertools::Itertools;

use super::{Topic, TopicKind, is_library_name, topics};

const INTRODUCTION: &str = "\
<!-- Made from the ## comments in scripts/library and src/manual/catalogue.txt \
by `PATTER_REWRITE_DOCS=1 cargo test`. -->
# The library

Every script can use these names, unless a name or pile of its own hides one. \
`:help NAME` shows each in the REPL.

All before the [built-in functions](#built-in-functions) and [stacks](#stacks) \
is written in Patter, in
[scripts/library](../scripts/library). A move's `p = deck` means that it works on \
`deck` unless you give it another
pile: `milk`, or `milk(packet)`.
";

fn entry(topic: &Topic) -> String {
    let forms = topic.forms.iter().map(|form| format!("`{form}`")).join(", ");
    format!(
        "\n### {forms}\n\n{}\n\n```patter\n{}\n```\n",
        textwrap::fill(&topic.summary, 120),
        topic.example
    )
}

fn section(title: &str, kind: TopicKind, in_library: bool) -> String {
    let listed = topics()
        .iter()
        .filter(|topic| topic.kind == kind && is_library_name(topic.name) == in_library);
    format!("\n## {title}\n{}", listed.map(entry).join(""))
}

#[test]
fn the_reference_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/library.md");
    let page = [
        INTRODUCTION,
        &section("Moves", TopicKind::Move, true),
        &section("Library functions", TopicKind::Function, true),
        &section("Sets of cards", TopicKind::Constant, true),
        &section("Built-in functions", TopicKind::Function, false),
        &section("Stacks", TopicKind::Stack, false),
    ]
    .concat();
    if env::var_os("PATTER_REWRITE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap().lines().eq(page.lines()),
        "set PATTER_REWRITE_DOCS=1 to update it"
    );
}
