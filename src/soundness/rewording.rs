//! Saying the same thing in other words, mechanically. Each call of a built-in function may be
//! wrapped in a function, moved into a `let`, or, if it counts or adds up, written out as a loop.

use std::ops::Range;

use super::generator::Generator;

/// Each takes one argument.
const FUNCTIONS: &[&str] =
    &["value", "color", "suit", "face_up", "sum", "count", "size", "sort", "distinct", "same"];
/// A line that opens so evaluates its expressions once, before it does anything.
const STATEMENTS: &[&str] =
    &["assert ", "odds ", "reach ", "deduce ", "if ", "cut ", "n = ", "xs = "];
/// What stands beside one of these may be skipped, or may read a comprehension's variable.
const GUARDS: &[&str] = &[" and ", " or ", " then ", " given ", " for ", "\""];

pub(super) fn reworded(text: &str, generator: &mut Generator) -> String {
    let (mut lines, mut functions) = (Vec::new(), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        let mut calls = calls_in(line);
        // Comprehensions are rare among the calls, and have the most to gain.
        let has_a_loop = |(_, call): &(&str, Range<usize>)| line[call.clone()].contains(" for ");
        if calls.iter().any(has_a_loop) && generator.below(4) > 0 {
            calls.retain(has_a_loop);
        }
        if calls.is_empty() || line.starts_with("function ") {
            lines.push(line.to_owned());
            continue;
        }
        let (function, call) = calls[generator.below(calls.len())].clone();
        let (before, after, name) = (&line[..call.start], &line[call.end..], format!("w{number}"));
        let argument = &line[call.start + function.len() + 1..call.end - 1];
        let is_comprehension = find_outside_brackets(argument, " for ").is_some();
        let can_move = STATEMENTS.iter().any(|opening| line.starts_with(opening))
            && !GUARDS.iter().any(|guard| before.contains(guard) || after.contains(guard));
        if can_move && (is_comprehension || generator.below(2) == 0) {
            let as_a_let = || format!("let {name} = {function}({argument})");
            lines.push(as_a_loop(&name, function, argument).unwrap_or_else(as_a_let));
            lines.push(format!("{before}{name}{after}"));
        } else if is_comprehension {
            lines.push(line.to_owned());
        } else {
            functions.push(format!("function {name}(given_value) = {function}(given_value)"));
            lines.push(format!("{before}{name}({argument}){after}"));
        }
    }
    [lines, functions].concat().join("\n")
}

/// Each with its function, and its bytes up to the closing bracket.
fn calls_in(line: &str) -> Vec<(&'static str, Range<usize>)> {
    let mut calls = Vec::new();
    for &function in FUNCTIONS {
        for (start, opening) in line.match_indices(&format!("{function}(")) {
            let inside = start + opening.len();
            let is_a_word = !line[..start].ends_with(|it: char| it.is_alphabetic() || it == '_');
            let length = find_outside_brackets(&line[inside..], ")").filter(|_| is_a_word);
            calls.extend(length.map(|length| (function, start..inside + length + 1)));
        }
    }
    calls
}

fn as_a_loop(total: &str, function: &str, comprehension: &str) -> Option<String> {
    let split = |text: &str, word: &str| {
        let at = find_outside_brackets(text, word)?;
        Some((text[..at].to_owned(), text[at + word.len()..].to_owned()))
    };
    let (item, clauses) = split(comprehension, " for ")?;
    let (walk, filter) = split(&clauses, " if ").unwrap_or((clauses, "true".to_owned()));
    let step = match function {
        "sum" => format!("{total} = {total} + ({item})"),
        "count" => format!("if {item} {{\n{total} = {total} + 1\n}}"),
        _ => return None,
    };
    Some(format!("let {total} = 0\nfor {walk} {{\nif {filter} {{\n{step}\n}}\n}}"))
}

fn find_outside_brackets(text: &str, wanted: &str) -> Option<usize> {
    let mut depth = 0;
    text.char_indices().find_map(|(at, sign)| {
        let is_found = depth == 0 && text[at..].starts_with(wanted);
        depth += i32::from("([".contains(sign)) - i32::from(")]".contains(sign));
        is_found.then_some(at)
    })
}

#[test]
fn a_count_becomes_a_loop_and_a_guarded_call_a_function() {
    let text = "n = count(c == a for c in deck)\nassert n > 0 or face_up(a)";
    let wanted = "let w1 = 0; for c in deck {; if true {; if c == a {; w1 = w1 + 1; }; }; }; \
        n = w1; assert n > 0 or w2(a); function w2(given_value) = face_up(given_value)";
    assert_eq!(reworded(text, &mut Generator::seeded(0)), wanted.replace("; ", "\n"));
}
