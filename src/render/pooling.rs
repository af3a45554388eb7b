//! The remark on an answer that pools several visits of one performance.

use itertools::Itertools;

use super::text::one_line;
use crate::diagnostic::Sources;
use crate::outcome::Pooling;

/// The advice, and the line that it leads up to.
pub(super) fn how_to_part(pooling: &Pooling, sources: &Sources) -> (String, String) {
    let heads = pooling.loops.iter().rev().map(|&head| sources.text(head)).collect_vec();
    let keys = heads.iter().filter_map(|head| variable_of(head)).join(", ");
    let how = match heads.last() {
        _ if !keys.is_empty() => "write",
        Some(_) => "count them in a variable, say `visit`, and write",
        None => "give the move a parameter that tells them apart, say `visit`, and write",
    };
    let advice =
        format!("This pools several visits of one performance. To part them into rows, {how}");
    let keys = if keys.is_empty() { "visit" } else { &keys };
    let question = sources.text(pooling.question).trim_end();
    (advice, format!("{} for each {}", one_line(question), one_line(keys)))
}

/// Of a `for`.
fn variable_of(head: &str) -> Option<&str> {
    let (word, name) = head.split_whitespace().next_tuple()?;
    word.eq_ignore_ascii_case("for").then_some(name)
}
