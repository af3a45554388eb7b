//! The library, parsed once for all scripts.

use std::sync::{Arc, LazyLock};

use crate::base::budget::Budget;
use crate::diagnostic::{Role, Source, Sources};
use crate::resolve::Unit;
use crate::{manual, syntax};

pub(super) struct Library {
    texts: Vec<Arc<Source>>,
    pub(super) units: Vec<Unit>,
}

/// Its texts always follow the script's among the sources, so its spans suit every script.
pub(super) static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let texts: Vec<Arc<Source>> = manual::library_files()
        .map(|(name, text)| Source::new(name, Role::Library, text).into())
        .collect();
    let mut sources = Sources::default();
    sources.add(Source::new("", Role::Script, ""));
    let parse = |text: &Arc<Source>| {
        let tree = syntax::read(text, sources.add(text.clone()), &Budget::default());
        assert!(tree.mistakes.is_empty(), "the library is well formed");
        Unit { tree, uses: Vec::new(), in_library: true }
    };
    Library { units: texts.iter().map(parse).collect(), texts }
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
