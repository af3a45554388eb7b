//! The cap that `ulimit -v` puts on the address space. An allocation past it would end the process
//! without a word.

/// In bytes.
#[cfg(unix)]
pub(super) fn address_space() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok().filter(|&cap| cap != rlimit::INFINITY)
}

#[cfg(not(unix))]
pub(super) fn address_space() -> Option<u64> {
    None
}
