//! Asks for memory ahead of work that can't be halted half way. Under a cap on the address space,
//! an allocation that is refused would end the process.

/// Whether so many more bytes could be had now. None of them is touched.
pub(crate) fn has_room(bytes: usize) -> bool {
    // Elsewhere there is no such cap, and what is only reserved may count as used.
    if !cfg!(unix) {
        return true;
    }
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(trial);
    is_granted
}
