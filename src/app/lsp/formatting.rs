//! Formatting a document, or some of its statements.
//!
//! A script with a mistake is left as it is, with no error: the mistake is marked already, and
//! editors that format on saving would show the error each time.

use std::ops::Range;

use lsp_types as lsp;

use super::client::{Refusal, Reply};
use super::document::Document;
use super::workspace::Workspace;
use crate::app::host::{self, Allowance};
use crate::base::limits::FILE_BYTES;
use crate::diagnostic::{Role, Source};
use crate::syntax;

type Edits = Option<Vec<lsp::TextEdit>>;

impl Workspace {
    pub(super) fn formatting(&self, params: lsp::DocumentFormattingParams) -> Reply<Edits> {
        let document = self.document(&params.text_document.uri)?;
        if document.text.as_str().len() > FILE_BYTES {
            return Err(Refusal::because("this is larger than a script may be"));
        }
        Ok(edits(document, 0..document.text.as_str().len()))
    }

    /// Without this, Neovim's `gq` would fill the lines as if they were prose.
    pub(super) fn range_formatting(
        &self,
        params: lsp::DocumentRangeFormattingParams,
    ) -> Reply<Edits> {
        let document = self.document(&params.text_document.uri)?;
        let lines = self.analysed(document).analysis.passage(document.text.bytes(params.range));
        Ok(lines.and_then(|lines| edits(document, lines)))
    }
}

/// For lines that are a script by themselves.
fn edits(document: &Document, lines: Range<usize>) -> Edits {
    let old = &document.text.as_str()[lines.clone()];
    let source = Source::new("", Role::Script, old);
    let new = host::within(Allowance::UNLIMITED, |it| syntax::format_within(&source, it)).ok()?;
    // The lines before the first change and after the last keep their marks and cursors.
    let start = shared(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let [old_rest, new_rest] = [old, &new].map(|it| it[start..].split_inclusive('\n').rev());
    let end = shared(old_rest, new_rest);
    Some(document.edits(lines.start + start..lines.end - end, &new[start..new.len() - end]))
}

/// The bytes of the lines that both begin with.
fn shared<'a>(one: impl Iterator<Item = &'a str>, other: impl Iterator<Item = &'a str>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(line, _)| line.len()).sum()
}
