//! These run on a test thread's small stack.

use pest::Parser;
use pest::error::ErrorVariant;

use super::*;
use crate::base::limits::{NESTING, STATEMENT_TOKENS};
use crate::syntax::grammar::{Grammar, Rule};

/// Ways to nest: what begins the script, opens a level, lies innermost, and closes a level.
const NESTS: &[[&str; 4]] = &[
    ["", "if a {", "", "}"],
    ["", "repeat any {", "", "}"],
    ["", "either {} or {", "", "}"],
    ["say ", "(", "1", ")"],
    ["say ", "[", "1", "]"],
    ["say ", "f(", "1", ")"],
    ["say ", "xs[", "1", "]"],
    ["say ", "(1 + ", "1", ")"],
    ["say ", "(", "1", " + 1)"],
    ["say ", "[x for x in ", "xs", "]"],
    ["say [1", " for x in xs", "]", ""],
    ["say ", "-", "1", ""],
    ["say ", "not ", "a", ""],
    ["say ", "2 ^ ", "2", ""],
    ["say ", "", "xs", "[1]"],
    ["say ", "if a then 1 else ", "2", ""],
    ["say ", "if a then ", "1", " else 2"],
    ["say ", "if ", "a", " then a else a"],
    ["say ", "\"{", "1", "}\""],
];

fn nested([start, open, middle, close]: [&str; 4], depth: usize) -> String {
    [start, &open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn nesting_is_allowed_up_to_the_limit() {
    for &nest in NESTS {
        assert!(parsed(&nested(nest, NESTING)).is_ok(), "{nest:?}");
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for &nest in NESTS {
        for depth in [NESTING + 1, 5000] {
            let codes: Vec<_> =
                mistakes_in(&nested(nest, depth)).iter().map(|mistake| mistake.code).collect();
            assert_eq!(codes, [Code::TooLarge], "{nest:?}");
        }
    }
}

/// Pest watches the native stack only on some targets. Given plenty, it must still stop early.
#[test]
fn the_grammar_bounds_its_own_recursion() {
    let try_all = || {
        let ifs = nested(["", "(if a then ", "1", " else 2)"], NESTING);
        assert!(parsed(&nested(["", "if a {", &format!("say {ifs}"), "}"], NESTING)).is_ok());
        for open in ["(", "[", "f(", "xs[", "if ", "if a then ", "\"{", "1; if a { say "] {
            let text = format!("say {}", open.repeat(1000));
            let error = Grammar::parse(Rule::block, &format!("{{{text}")).unwrap_err();
            let is_bounded = matches!(&error.variant, ErrorVariant::ParsingError { negatives, .. }
                if negatives.contains(&Rule::too_deep));
            assert!(is_bounded, "{open}");
        }
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(try_all).unwrap().join().unwrap();
}

#[test]
fn depth_adds_up_through_left_operands() {
    assert_eq!(
        mistakes_in(&nested(["say ", "(", "xs", "[1][1] * 2 + 3)"], NESTING / 3))[0].code,
        Code::TooLarge
    );
}

#[test]
fn a_mistake_deep_inside_is_found_without_endless_backtracking() {
    for &[start, open, _, close] in NESTS {
        assert_eq!(
            mistakes_in(&nested([start, open, "@", close], 60))[0].message,
            "`@` has no meaning in Patter"
        );
    }
}

#[test]
fn flat_chains_may_be_long() {
    for (start, link, end) in [
        ("say 1", " + 1", ""),
        ("say a", " and a", ""),
        ("deck [", "AS ", "]"),
        ("if a {}", " else if a {}", ""),
    ] {
        assert!(parsed(&[start, &link.repeat(2000), end].concat()).is_ok(), "{link}");
    }
}

#[test]
fn a_long_line_gets_a_short_diagnostic() {
    let text = format!("say {}1 % 2", "1 + ".repeat(2000));
    let [mistake] = &mistakes_in(&text)[..] else { panic!("one mistake") };
    assert_eq!(mistake.help.as_deref(), Some("write `mod` in place of `%`"));
}

#[test]
fn a_statement_too_long_to_hold_is_refused() {
    let mistakes = mistakes_in(&format!("deck [{}]", "1,".repeat(1_300_000)));
    assert_eq!(mistakes[0].message, "this statement has more than 2500000 words and signs");
    let first_too_many = "deck [".len() + STATEMENT_TOKENS - 2;
    assert_eq!(mistakes[0].labels[0].span.bytes(), first_too_many..first_too_many + 1);
}
