//! `--html` for a script that doesn't load.

use std::fs;
use std::path::Path;

use crate::app::host;
use crate::outcome::{Performance, Proof};
use crate::render::page;
use crate::script::Rejected;

/// Puts the script's mistakes in place of an earlier page, which would pass for its verdict. Any
/// other file is left alone, since the script may have been about to read it.
pub(super) fn replace(path: Option<&Path>, rejected: &mut Rejected) {
    let is_a_page = |path: &&Path| {
        path.is_file() && fs::read_to_string(path).is_ok_and(|it| it.contains(page::SIGNATURE))
    };
    let Rejected { verdict, sources, diagnostics } = rejected;
    let was_read = diagnostics.iter().any(|mistake| mistake.span().is_some());
    if let Some(path) = path.filter(|_| was_read).filter(is_a_page) {
        let proof = Proof { diagnostics: diagnostics.clone(), ..Proof::new(*verdict) };
        let page =
            page::verdict(sources, &proof, |_, _| Performance::never_begun(*verdict, vec![]));
        diagnostics.extend(host::write_file(path, &page.to_string()).err());
    }
}
