//! The library, the examples and the help that are built into the binary.

#[cfg(test)]
mod reference;
mod scripts;
mod topic;

pub(crate) use scripts::{examples, library_files};
pub(crate) use topic::{Topic, TopicKind, is_library_name, topic, topics};
