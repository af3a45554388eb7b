//! The language server, as an editor meets it.

mod connection;
mod editor;
mod extension;
mod features;
mod names;
mod protocol;
