//! The library, of which each declaration is parsed when a script first names it.

use std::sync::{Arc, LazyLock};

use crate::diagnostic::{FileId, Role, Source, Sources};
use crate::resolve::Deferred;
use crate::{manual, syntax};

pub(super) struct Library {
    texts: Vec<Arc<Source>>,
    pub(super) declarations: Vec<Deferred>,
}

/// Its texts always follow the script's among the sources, so its spans suit every script.
pub(super) static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let (mut texts, mut declarations, mut sources) = (Vec::new(), Vec::new(), Sources::default());
    sources.add(Source::new("", Role::Script, ""));
    for (name, text) in manual::library_files() {
        let source = Arc::new(Source::new(name, Role::Library, text));
        declarations.extend(declarations_in(&source, sources.add(source.clone())));
        texts.push(source);
    }
    Library { texts, declarations }
});

impl Library {
    pub(super) fn sources_with(&self, script: Arc<Source>) -> Sources {
        let mut sources = Sources::default();
        sources.add(script);
        self.texts.iter().for_each(|text| _ = sources.add(text.clone()));
        sources
    }

    pub(super) fn has_file(&self, source: &Source) -> bool {
        self.texts.iter().any(|own| own.text() == source.text())
    }
}

/// In the library, each declaration begins a line.
fn declarations_in(source: &Arc<Source>, file: FileId) -> impl Iterator<Item = Deferred> {
    let mut end = 0;
    source.text().split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        let mut words = line.split([' ', '(']);
        let word = words.next().filter(|word| ["const", "function", "move"].contains(word))?;
        let source = source.clone();
        let parse = move || {
            syntax::read_statement(&source, file, start).expect("the library is well formed")
        };
        Some(Deferred {
            name: words.next()?.to_owned(),
            is_constant: word == "const",
            statement: LazyLock::new(Box::new(parse)),
        })
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::base::budget::Budget;
    use crate::resolve::is_declaration;
    use crate::syntax::tree::StatementKind;

    #[test]
    fn the_deferred_declarations_are_those_of_the_whole_files() {
        let mut sources = Sources::default();
        sources.add(Source::new("", Role::Script, ""));
        let mut spans = Vec::new();
        for text in &LIBRARY.texts {
            let tree = syntax::read(text, sources.add(text.clone()), &Budget::default());
            assert!(tree.mistakes.is_empty());
            let declared = tree.statements.iter().filter(|it| is_declaration(it));
            let named = declared.filter(|it| !matches!(it.kind, StatementKind::Test { .. }));
            spans.extend(named.map(|it| it.span));
        }
        assert_eq!(LIBRARY.declarations.iter().map(|it| it.statement.span).collect_vec(), spans);
        assert!(LIBRARY.declarations.iter().map(|it| &it.name).all_unique());
    }
}
