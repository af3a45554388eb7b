//! The named stacks, read from `stacks.txt`.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::Face;

/// The symbols of Karl Zener's ESP pack, which has five of each.
pub(crate) const ZENER_WORDS: [&str; 5] = ["circle", "cross", "waves", "square", "star"];

static STACKS: LazyLock<IndexMap<&str, Vec<Face>>> = LazyLock::new(|| {
    include_str!("stacks.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(' '))
        .map(|(name, cards)| (name, cards.split_whitespace().filter_map(Face::parse).collect()))
        .collect()
});

/// Every built-in stack, top card first.
pub(crate) fn named_stacks() -> impl Iterator<Item = (&'static str, &'static [Face])> {
    STACKS.iter().map(|(name, faces)| (*name, faces.as_slice()))
}

pub(crate) fn named_stack(name: &str) -> Option<&'static [Face]> {
    STACKS.get(name).map(Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_stack_is_a_whole_pack() {
        assert_eq!(named_stacks().count(), 12);
        for (name, faces) in named_stacks() {
            let size = match name {
                "peirce" => 53,
                "piquet" => 32,
                _ => 52,
            };
            assert_eq!((faces.len(), BTreeSet::from_iter(faces).len()), (size, size), "{name}");
        }
    }
}
