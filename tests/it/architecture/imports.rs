//! Which file uses which, by a small name resolution over the crate's syntax trees.
//!
//! A file uses whatever it imports or names by a path, and that is traced through re-exports to the
//! file that defines it. `mod` lines and re-exports are not uses, and test code is left out. Method
//! calls are not seen, since that would take types.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Token, UseTree, Visibility};

/// The segments of a path. That of a module starts at the crate's root.
type Segments = Vec<String>;

/// Ends the search where imports lead to one another, as in `use smallvec::smallvec`.
const MOST_IMPORTS_FOLLOWED: usize = 8;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Dependency {
    user: Segments,
    used: Segments,
    item: String,
}

impl Dependency {
    /// The innermost folder that holds both files, and its entries that lead to the user and to the
    /// used.
    pub(super) fn as_siblings(&self) -> (&[String], &str, &str) {
        let depth = self.user.iter().zip(&self.used).take_while(|(a, b)| a == b).count();
        let [user, used] =
            [&self.user, &self.used].map(|file| file.get(depth).map_or("mod.rs", String::as_str));
        (&self.user[..depth], user, used)
    }
}

impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} uses {}::{}", self.user.join("::"), self.used.join("::"), self.item)
    }
}

/// Between the files of the library whose `lib.rs` is in this folder.
pub(super) fn dependencies(source: &Path) -> Vec<Dependency> {
    let mut library = Library::default();
    library.add(source, Vec::new(), Vec::new(), &parse(&source.join("lib.rs")));
    let mut found = BTreeSet::new();
    for (name, module) in &library.modules {
        for path in &module.paths {
            if let Some((home, Some(item))) = library.resolve(name, path, MOST_IMPORTS_FOLLOWED) {
                let (user, used) = (module.file.clone(), library.modules[&home].file.clone());
                found.extend((user != used).then_some(Dependency { user, used, item }));
            }
        }
    }
    found.into_iter().collect()
}

fn parse(file: &Path) -> Vec<Item> {
    syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items
}

#[derive(Default)]
struct Library {
    modules: BTreeMap<Segments, Module>,
}

/// A module, or an item and the module that defines it.
type Definition = (Segments, Option<String>);

impl Library {
    fn add(&mut self, source: &Path, name: Segments, file: Segments, items: &[Item]) {
        let mut module = Module { file, ..Module::default() };
        for item in items {
            let (attributes, defined) = header(item);
            if attributes.iter().any(is_for_tests) {
                continue;
            }
            let Item::Mod(declaration) = item else {
                module.items.extend(defined.map(ToString::to_string));
                module.visit_item(item);
                continue;
            };
            let child = [&name[..], &[declaration.ident.to_string()]].concat();
            if let Some((_, items)) = &declaration.content {
                self.add(source, child, module.file.clone(), items);
            } else {
                let stem = source.join(child.join("/"));
                let files = [stem.with_extension("rs"), stem.join("mod.rs")];
                let file = files.iter().find(|file| file.exists()).unwrap();
                self.add(source, child.clone(), child, &parse(file));
            }
        }
        self.modules.insert(name, module);
    }

    /// `None` for a local variable or a name from another crate.
    fn resolve(&self, from: &[String], path: &[String], fuel: usize) -> Option<Definition> {
        let Some((name, rest)) = path.split_first() else { return Some((from.to_vec(), None)) };
        let (module, child) = (&self.modules[from], [from, &path[..1]].concat());
        let is_child = self.modules.contains_key(&child);
        let follow = |import: &[String], rest: &[String]| {
            self.resolve(from, &[import, rest].concat(), fuel.checked_sub(1)?)
        };
        match name.as_str() {
            "crate" => self.resolve(&[], rest, fuel),
            "self" => self.resolve(from, rest, fuel),
            "super" => self.resolve(from.split_last()?.1, rest, fuel),
            // A module and a function may share a name. Only the module can have more after it, and
            // the crate's own files don't call the public functions at its root.
            _ if is_child && (!rest.is_empty() || from.is_empty()) => {
                self.resolve(&child, rest, fuel)
            }
            _ if module.items.contains(name) => Some((from.to_vec(), Some(name.clone()))),
            _ if module.imports.contains_key(name) => follow(&module.imports[name], rest),
            _ if is_child => Some((child, None)),
            _ => module.globs.iter().find_map(|glob| match follow(glob, &[])? {
                (home, None) => self.resolve(&home, path, fuel - 1),
                _ => None,
            }),
        }
    }
}

#[derive(Default)]
struct Module {
    /// The module whose file this is written in: itself, unless it is inline.
    file: Segments,
    items: BTreeSet<String>,
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// What it uses, as written.
    paths: BTreeSet<Segments>,
}

impl Module {
    fn import(&mut self, prefix: &[String], tree: &UseTree, is_used: bool) {
        let to = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => return self.import(&to(&path.ident), &path.tree, is_used),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(prefix, tree, is_used));
            }
            UseTree::Glob(_) => return self.globs.push(prefix.to_vec()),
            UseTree::Name(leaf) if leaf.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), to(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), to(&leaf.ident)),
        };
        self.paths.extend(is_used.then(|| path.clone()));
        self.imports.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&[], &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// Most macros take expressions, as `format!` does.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// An item's attributes, and the name that it defines.
fn header(item: &Item) -> (&[Attribute], Option<&syn::Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Macro(item) => (&item.attrs, None),
        Item::Mod(item) => (&item.attrs, None),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}
