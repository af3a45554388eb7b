//! The cap that `ulimit -v` puts on the address space. An allocation past it would end the process
//! without a word.

use std::fs;
use std::sync::LazyLock;

/// In bytes. Only Linux tells; elsewhere the file is missing, and there is taken to be no cap.
pub(super) fn address_space() -> Option<u64> {
    static CAP: LazyLock<Option<u64>> = LazyLock::new(|| {
        let limits = fs::read_to_string("/proc/self/limits").ok()?;
        let row = limits.lines().find_map(|row| row.strip_prefix("Max address space"))?;
        row.split_whitespace().next()?.parse().ok()
    });
    *CAP
}
