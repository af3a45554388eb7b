//! The paths that people type, and those that a script holds.

use std::path::{Component, Path, PathBuf};

use directories::BaseDirs;
use itertools::Itertools;
use rustyline::completion::unescape;

use crate::app::classify::statements;
use crate::syntax::tree::{Block, Quoted, StackFile, StatementKind};

/// No shell stands between the prompt and the file, so quotes, escapes and `~` are understood here.
/// Tab leaves a quote open, and outside single quotes it escapes signs such as `(`.
pub(super) fn typed(argument: &str) -> PathBuf {
    const ESCAPE: Option<char> = if cfg!(windows) { None } else { Some('\\') };
    let within = |quotes: &[char]| {
        let rest = argument.strip_prefix(quotes)?;
        let is_escaped = |inside: &&str| unescape(&format!("{inside}\\"), ESCAPE).ends_with('\\');
        let inside = rest.strip_suffix(quotes);
        Some(inside.filter(|inside| ESCAPE.is_none() || !is_escaped(inside)).unwrap_or(rest))
    };
    let name = match within(&['\'']) {
        Some(literal) => literal.to_owned(),
        None => unescape(within(&['"', '“', '”']).unwrap_or(argument), ESCAPE).into_owned(),
    };
    let at_home = || Some(BaseDirs::new()?.home_dir().join(name.strip_prefix("~/")?));
    at_home().unwrap_or_else(|| name.into())
}

/// The script as it must read in another folder for `use` and `deck from` to find the same files.
pub(super) fn rebased(script: &str, from: &Path, to: &Path) -> String {
    let mut text = script.to_owned();
    let Some(way) = way(to, from).filter(|way| !way.as_os_str().is_empty()) else { return text };
    for path in named_in(&statements(script).unwrap_or_default()).into_iter().rev() {
        let longer = way.join(&path.text);
        let shortest = straightened(to, &longer).unwrap_or(longer);
        text.replace_range(path.span.bytes(), &quoted(&shortest));
    }
    text
}

/// Without the detour of going out of a folder and into it again. The file's own name stays, link
/// or not.
fn straightened(folder: &Path, path: &Path) -> Option<PathBuf> {
    let holder = folder.join(path.parent().filter(|_| path.is_relative())?);
    Some(way(folder, &holder)?.join(path.file_name()?))
}

/// From one folder to another.
fn way(from: &Path, to: &Path) -> Option<PathBuf> {
    let (from, to) = (from.canonicalize().ok()?, to.canonicalize().ok()?);
    let Some((steps_up, shared)) = from.ancestors().find_position(|folder| to.starts_with(folder))
    else {
        return Some(to);
    };
    Some(
        std::iter::repeat_n(Component::ParentDir, steps_up)
            .chain(to.strip_prefix(shared).ok()?.components())
            .collect(),
    )
}

fn quoted(path: &Path) -> String {
    let escape = |text: String, sign| text.replace(sign, &format!("\\{sign}"));
    format!(
        "\"{}\"",
        ['\\', '"', '{', '}'].into_iter().fold(path.to_string_lossy().into_owned(), escape)
    )
}

/// In the order of the text.
fn named_in(block: &Block) -> Vec<&Quoted> {
    use StatementKind::*;
    let mut paths = Vec::new();
    for statement in block {
        match &statement.kind {
            Use(path) | DeckFrom(StackFile { path, .. }) => paths.push(path),
            MoveDeclaration { body, .. }
            | Test { body, .. }
            | Repeat { body, .. }
            | While { body, .. }
            | For { body, .. }
            | Staged { body, .. }
            | RepeatAny(body) => paths.extend(named_in(body)),
            If { branches, otherwise } => {
                paths.extend(
                    branches.iter().map(|(_, body)| body).chain(otherwise).flat_map(named_in),
                );
            }
            Either(branches) => paths.extend(branches.iter().flat_map(named_in)),
            _ => {}
        }
    }
    paths
}

#[cfg(all(test, unix))]
mod tests {
    use rustyline::completion::FilenameCompleter;

    use super::*;

    #[test]
    fn whatever_tab_completes_names_the_file() {
        for name in ["a (1).trick", "ann's & bo's", "a$b=c;{d}", "a\\b", "a \"b\"", "aces'"] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join(name);
            std::fs::write(&file, "").unwrap();
            for (open, close) in [("", ""), ("\"", ""), ("\"", "\""), ("'", "'")] {
                let begun = format!("{open}{}/a", folder.path().display());
                let completer = FilenameCompleter::new();
                let (start, found) = completer.complete_path(&begun, begun.len()).unwrap();
                let line = format!("{}{}{close}", &begun[..start], found[0].replacement);
                assert_eq!(typed(&line), file, "{line}");
            }
        }
    }
}
