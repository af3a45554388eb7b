//! `patter lsp`: what `assist` knows, in the Language Server Protocol.
//!
//! One thread owns the documents, and takes the client's messages in order. It analyses a document
//! when a request needs that, or when no message is waiting, so a burst of edits costs one
//! analysis. Whatever runs a script has a thread of its own and a time limit, and never holds up
//! typing.

mod background;
mod client;
mod diagnostics;
mod document;
mod features;
mod formatting;
mod hover;
mod navigation;
mod paths;
mod server;
mod text;
mod unsaved;
mod workspace;

pub(crate) use server::serve;
