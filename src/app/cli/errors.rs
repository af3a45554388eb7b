//! Making and printing the diagnostics of a call.

use crate::app::host::Stream;
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::render;

pub(super) fn bad_option(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadOption, message)
}

pub(super) fn complain<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &Sources,
) {
    Stream::Err.print(&render::diagnostics(diagnostics, sources, Stream::Err.style()));
}
