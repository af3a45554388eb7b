//! The commands, as people and programs use them.

mod calls;
mod check;
mod encodings;
mod fmt;
mod outputs;
mod run;
mod tables;
mod taking_part;
#[cfg(unix)]
mod terminal;
mod test;

/// Takes for ever, in little memory.
const ENDLESS: &str = "let n = 0; while true { n = n + 1 }";
/// Soon takes any amount of memory to check.
const GREEDY: &str = r#"
let word = "x"
repeat 16 { word = word + word }
repeat any { either { word = word + "a" } or { word = word + "b" } }
assert word != ""
"#;
