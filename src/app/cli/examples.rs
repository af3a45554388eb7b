//! `patter examples`.

use std::path::Path;

use itertools::Itertools;

use super::errors::bad_option;
use crate::app::host::Stream;
use crate::base::wording::{closest, listed};
use crate::diagnostic::Diagnostic;
use crate::manual;
use crate::render::{Ink, Style};

pub(super) fn examples(name: Option<&str>) -> Result<String, Diagnostic> {
    name.map_or_else(|| Ok(list(Stream::Out.style())), text_of)
}

fn list(style: Style) -> String {
    let width = manual::examples().map(|example| example.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (folder, examples) in &manual::examples().chunk_by(|example| example.folder) {
        text += &format!("{}\n", style.paint(Ink::Strong, folder));
        for example in examples {
            let name = style.paint(Ink::Accent, format_args!("  {:width$}  ", example.name));
            text += &style.hang(&name, example.summary);
        }
    }
    text + "\n"
        + &style.hang(
            "",
            "To start from one: `patter examples NAME > my.trick`, then `patter check my.trick`.",
        )
}

fn text_of(name: &str) -> Result<String, Diagnostic> {
    let wanted = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if let Some(example) = manual::examples().find(|example| example.name == wanted) {
        return Ok(example.text.to_owned());
    }
    let names = || manual::examples().map(|example| example.name);
    let about = manual::examples()
        .filter(|example| example.folder == wanted || example.name.contains(&wanted));
    let near = closest(&wanted, names())
        .map_or_else(|| about.map(|example| example.name).collect(), |near| vec![near]);
    let help = match near[..] {
        [] => "`patter examples` lists them all".to_owned(),
        _ => format!(
            "did you mean {}? `patter examples` lists them all",
            listed(near.iter().map(|name| format!("`{name}`")), "or")
        ),
    };
    Err(bad_option(format!("there is no example called `{name}`")).help(help))
}
