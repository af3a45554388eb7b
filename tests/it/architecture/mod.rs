//! Imports run one way, as `docs/architecture.md` says.

use std::collections::HashMap;
use std::fs;

use walkdir::WalkDir;

use crate::support::project;

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let page = fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with("| modules"))
        .take_while(|line| line.starts_with('|'));
    let modules_of = |(row, line): (usize, &'_ str)| {
        line.split('|')
            .nth(1)
            .unwrap()
            .split('`')
            .skip(1)
            .step_by(2)
            .map(|name| (name.to_owned(), row))
            .collect::<Vec<_>>()
    };
    let rows: HashMap<String, usize> = table.enumerate().flat_map(modules_of).collect();
    let source = project().join("src");
    let mut upward = Vec::new();
    for file in WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        let module = file
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap_or_default()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if file.extension().is_none_or(|ending| ending != "rs") || ["lib", "main"].contains(&module)
        {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        for path in text.split("crate::").skip(1) {
            let names = path.strip_prefix('{').map_or_else(
                || path.split(|sign: char| !sign.is_alphabetic() && sign != '_').next(),
                |list| list.split('}').next(),
            );
            let used = names
                .unwrap()
                .split(',')
                .map(str::trim)
                .filter(|used| rows.contains_key(*used) && *used != module);
            upward.extend(
                used.filter(|used| rows[*used] >= rows[module])
                    .map(|used| format!("{} uses {used}", file.display())),
            );
        }
    }
    assert_eq!(upward, [""; 0]);
}

/// `cargo install --git` looks in every folder that is not hidden, and won't choose between two packages.
#[test]
fn there_is_one_package_to_install() {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let files =
        walkdir::WalkDir::new(project()).into_iter().filter_entry(is_searched).map(Result::unwrap);
    assert_eq!(files.filter(|file| file.file_name() == "Cargo.toml").count(), 1);
}
