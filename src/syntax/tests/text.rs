use itertools::Itertools;

use super::*;

#[test]
fn text_as_people_save_it_means_the_same() {
    for (saved, plain) in [
        ("#!/usr/bin/env patter\r\ncut 1\rcut 2\r\n", "cut 1\ncut 2"),
        ("\tcut\u{a0}1\u{2009}+\u{3000}2\u{200b}", "cut 1 + 2"),
        ("Deal 12 Piles FACE Up", "deal 12 piles face up"),
        ("cut −1 – 2 — 3", "cut -1 - 2 - 3"),
        ("say “a {f(“b”)}”; say „c“; say \"d”", "say \"a {f(\"b\")}\"; say \"c\"; say \"d\""),
        ("let E\u{301}TE\u{301} = КАРТА + ΟΔΟΣ + पत्ता", "let été = карта + οδος + पत्ता"),
        ("deck [A♠\u{fe0f} k♥\u{fe0e}t♢]", "deck [AS, KH, 10D]"),
    ] {
        assert_same(saved, plain);
        assert!(tokens(saved).iter().all(|(_, kind)| *kind != TokenKind::Stray), "{saved:?}");
    }
}

#[test]
fn curly_quotes_between_straight_ones_are_text() {
    assert!(shape("say \"a “b” c\"").contains("a “b” c"));
}

#[test]
fn a_line_goes_on_where_more_must_follow() {
    for broken in [
        "let x =\n1 + # note\n\n2",
        "say f(\n1\n, [AS\nKH,\n]\n)",
        "deal to a,\nb",
        "say if a then\n1\nelse\n2",
        "if a { }\n\nelse\n{ }",
        "either { }\nor { }",
        "say a not in\n1..\n9 by\n2",
    ] {
        assert_same(broken, &broken.replace("# note", "").replace('\n', " "));
    }
    assert_same("faro in\nhand\ncut xs[1]\nflip", "faro in; hand; cut xs[1]; flip");
}

#[test]
fn an_entry_is_unfinished_while_more_belongs_to_it() {
    for text in [
        "repeat 2 {",
        "if a {\n cut 1",
        "say [1,",
        "say f(1",
        "let x =",
        "say 1 + # more",
        "either { cut 1 }",
    ] {
        assert!(is_unfinished(text), "{text}");
    }
    for text in [
        "",
        "faro in",
        "say \"{\"",
        "say \"(",
        "cut 1 # {",
        "cut 1)",
        "}",
        "either { } or { }",
        "either = 1",
    ] {
        assert!(!is_unfinished(text), "{text}");
    }
    assert!(!EVERY_FORM.lines().any(is_unfinished));
}

#[test]
fn tokens_tell_keywords_from_names() {
    let text = "faro out up; cut = 10♥ @ \"a{1}\" # b";
    let kinds = tokens(text)
        .into_iter()
        .map(|(bytes, kind)| format!("{}:{kind:?}", &text[bytes]))
        .join(" ");
    let expected = "faro:Keyword out:Keyword up:Name ;:Symbol cut:Name =:Symbol 10♥:Card @:Stray \
        \":Text a:Text {:Symbol 1:Number }:Symbol \":Text # b:Comment";
    assert_eq!(kinds, expected);
}
