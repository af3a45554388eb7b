//! The shape of the source: imports run one way, as `docs/architecture.md` says.

mod imports;

use std::collections::{BTreeMap, HashMap};
use std::fs;

use itertools::Itertools;
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use walkdir::WalkDir;

use self::imports::{Dependency, dependencies};
use crate::support::{Folder, project};

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let page = fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| modules"));
    let mut rows = HashMap::new();
    for (row, line) in table.take_while(|line| line.starts_with('|')).enumerate() {
        let modules = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        rows.extend(modules.map(|module| (module, row)));
    }
    let row = |module: &str| rows.get(module).unwrap_or_else(|| panic!("`{module}` has no row"));
    let all = dependencies(&project().join("src"));
    let upward = all.iter().filter(|dependency| {
        let (folder, user, used) = dependency.as_siblings();
        folder.is_empty() && row(used) >= row(user)
    });
    assert_none(upward.map(Dependency::to_string));
}

#[test]
fn the_files_of_a_folder_make_no_circle() {
    assert_none(circles(&dependencies(&project().join("src"))));
}

#[test]
fn a_circle_is_found_through_re_exports_and_subfolders_but_not_through_tests() {
    let circles_with = |leaf: &str| {
        let folder = Folder::new()
            .with("lib.rs", "mod top;")
            .with("top/mod.rs", "mod a; mod b; pub use a::A; pub use b::*;")
            .with("top/a.rs", "pub struct A(super::B);")
            .with("top/b/mod.rs", "mod leaf; pub struct B;")
            .with("top/b/leaf.rs", leaf);
        circles(&dependencies(&folder.path(""))).len()
    };
    assert_eq!(circles_with("use crate::top::A;"), 1);
    assert_eq!(circles_with("use crate::top; fn f() { vec![top::A::new()]; }"), 1);
    assert_eq!(circles_with("use super::B;"), 0);
    assert_eq!(circles_with("#[cfg(test)] mod tests { use crate::top::A; }"), 0);
}

/// Each set of siblings that depend on one another, told by one dependency for each of its edges.
fn circles(dependencies: &[Dependency]) -> Vec<String> {
    let mut graph = DiGraph::new();
    let mut nodes = BTreeMap::new();
    for dependency in dependencies {
        let (folder, user, used) = dependency.as_siblings();
        let [user, used] = [user, used]
            .map(|name| *nodes.entry((folder, name)).or_insert_with(|| graph.add_node(())));
        graph.update_edge(user, used, dependency);
    }
    let components = tarjan_scc(&graph).into_iter().filter(|component| component.len() > 1);
    components
        .map(|component| {
            let pairs = component.iter().cartesian_product(&component);
            let edges = pairs.filter_map(|(&user, &used)| graph.find_edge(user, used));
            format!("a circle:\n  {}", edges.map(|edge| graph[edge]).join("\n  "))
        })
        .collect()
}

/// `rustfmt` leaves comments and strings as they are.
#[test]
fn rust_sources_keep_to_100_columns() {
    let folders = ["src", "tests/it", "benches"].map(|folder| WalkDir::new(project().join(folder)));
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let mut long = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().positions(|line| line.chars().count() > 100);
        long.extend(lines.map(|line| format!("{}:{}", file.display(), line + 1)));
    }
    assert_none(long);
}

/// `cargo install --git` looks in every folder that is not hidden, and won't choose between two
/// packages that have binaries.
#[test]
fn there_is_one_package_to_install() {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let files = WalkDir::new(project()).into_iter().filter_entry(is_searched).map(Result::unwrap);
    let has_binary = |manifest: &walkdir::DirEntry| {
        fs::read_to_string(manifest.path()).unwrap().contains("[[bin]]")
            || ["src/main.rs", "src/bin"]
                .iter()
                .any(|it| manifest.path().with_file_name(it).exists())
    };
    assert_eq!(files.filter(|file| file.file_name() == "Cargo.toml").filter(has_binary).count(), 1);
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults = faults.into_iter().join("\n");
    assert!(faults.is_empty(), "\n{faults}");
}
