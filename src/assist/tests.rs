use std::io;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::budget::{Budget, Reason};
use crate::diagnostic::{Role, Source};
use crate::manual;
use crate::script::{self, File, Files, Script};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> io::Result<File> {
        Err(io::ErrorKind::NotFound.into())
    }
}

fn source(text: &str) -> Source {
    Source::new("test.trick", Role::Script, text)
}

fn analysis(text: &str) -> Analysis {
    Analysis::of(source(text).into(), &NoFiles, &Budget::default())
}

fn loaded(text: &str) -> Script {
    script::load(source(text), &[], &NoFiles, &Budget::default()).unwrap()
}

/// A `|` marks the cursor.
fn at_cursor(marked: &str) -> (Analysis, usize) {
    (analysis(&marked.replace('|', "")), marked.find('|').unwrap())
}

#[track_caller]
fn assert_offers(marked: &str, wanted: &str, unwanted: &str) {
    let (analysis, cursor) = at_cursor(marked);
    let candidates = analysis.completions(cursor).candidates;
    let is_offered = |name: &&str| candidates.iter().any(|help| help.name == *name);
    let missing = wanted.split_whitespace().filter(|name| !is_offered(name));
    let mut wrong = missing.chain(unwanted.split_whitespace().filter(is_offered));
    assert_eq!(wrong.join(" "), "", "{marked}");
}

#[test]
fn completion_fits_the_place_in_the_statement() {
    assert_offers("let x = 1\n|", "deal duck x", "size hearts");
    assert_offers("deal 3 |", "piles each face size deck", "shuffle duck");
    assert_offers("take 1 to hand\nif true { } else { put AS on ha|", "hand", "ha");
    assert_offers("best odds true |", "about", "odds");
    assert_offers("odds deck[1] for |", "each", "deck stack");
    assert_offers("odds sum(x for |", "", "each deck");
    assert_offers("let n = 1; average n for each |", "n about", "each");
    assert_offers("let c = |", "double_lift size", "deal");
    assert_offers("let n = 1; say \"Card {|", "n name", "");
    for nothing in ["say \"a |", "cut 1 # de|", "let |", "say [1 for |", "move m(a, |", "cut 1|"] {
        assert_offers(nothing, "", "deck deal size");
    }
}

#[test]
fn who_acts_is_followed_by_a_statement_and_opens_no_scope() {
    assert_offers("spectator |", "secretly shuffle duck", "size");
    assert_offers("secretly \"Deal\" deal 3 |", "piles each", "shuffle");
    assert_offers("spectator secretly note |", "", "deck deal");
    assert_offers("let spectator = 1; spectator = |", "size", "deal");
    assert_offers("spectator { note a = 1 }\nsecretly ask b = 2\nsay |", "a b", "");
    assert_offers("repeat 2 { spectator { note a = 1 } }\nsay |", "", "a");
    for (marked, name) in [("spec|tator cut 1", "spectator"), ("spectator secretly c|ut 1", "cut")]
    {
        let (analysis, cursor) = at_cursor(marked);
        let hover = analysis.hover(cursor).unwrap();
        assert_eq!((&*hover.help.unwrap().name, hover.action.is_some()), (name, true));
    }
    assert!(!analysis("spectator shuffle; say deck[1]").is_sound());
}

#[test]
fn completion_offers_the_variables_that_can_be_seen() {
    let script = "const top = 1\nlet a = 1\nmove m(p) {\n  let b = 2 # }\n  <1>\n}\n\
                  for c in deck { let d = \"\\}\"; <2> }\n\
                  if a == 1 { let e = 1 } else { <3> }\n<4>\nlet f = 1";
    let at = |place: &str| {
        let marked = script.replace(place, "say 1 + |");
        ["<1>", "<2>", "<3>", "<4>"].iter().fold(marked, |text, other| text.replace(other, ""))
    };
    assert_offers(&at("<1>"), "top p b", "a c f");
    assert_offers(&at("<2>"), "a c d", "p b f");
    assert_offers(&at("<3>"), "a", "c d e");
    assert_offers(&at("<4>"), "a", "b c d e f");
    assert_offers("function f(u, v) = u + |", "u v", "");
    assert_offers("use \"missing.trick\"\nlet mine = 1\nsay |", "mine", "");
}

fn forms(marked: &str) -> Option<(String, Option<usize>)> {
    let (analysis, cursor) = at_cursor(marked);
    analysis.signature(cursor).map(|it| (it.forms.join(" / "), it.argument))
}

#[test]
fn the_signature_is_that_of_the_open_call_or_else_of_the_words_typed() {
    let is = |form: &str, argument| Some((form.to_owned(), argument));
    assert!(forms("cut|").unwrap().0.starts_with("cut N / cut PILE at N"));
    assert_eq!(forms("repeat 2 { CUT hand at|"), is("cut PILE at N", None));
    assert_eq!(forms("say wrap(size(deck), [1, (2|"), is("wrap(i, n)", Some(1)));
    assert_eq!(forms("duck(\"a, b\"|)"), is("duck(n, p = deck)", Some(0)));
    assert_eq!(
        forms("move duck(a, b = [1, 2]) { }\nduck(1,\n|"),
        is("duck(a, b = [1, 2])", Some(1))
    );
    assert_eq!(forms("hand|"), None);
    let form = "f(a, b = [1, 2])";
    let parameters = signature("wrap(", |_| None).unwrap().parameters(form);
    assert_eq!(parameters.into_iter().map(|bytes| &form[bytes]).collect_vec(), ["a", "b = [1, 2]"]);
}

#[test]
fn hovering_tells_of_the_word_in_its_place() {
    let told = |marked: &str| {
        let (analysis, cursor) = at_cursor(marked);
        format!("{:?}", analysis.hover(cursor).and_then(|hover| hover.help).unwrap().page())
    };
    assert!(told("deal 3 pi|les").contains("in rotation"));
    assert!(told("show pi|les").contains("numbered piles"));
    assert!(told("say |q♥").contains("Queen of Hearts"));
    assert!(told("let size = 1; say |size(deck)").contains("size(list)"));
    assert!(told("let size = 1; say |size").contains("let size = 1"));
    assert!(
        told("# Not this.\n\n# Halves.\nmove h(p) { }\n|h(deck)")
            .contains("\"# Halves.\\nmove h(p)\"")
    );
}

fn table(marked: &str) -> String {
    let (analysis, cursor) = at_cursor(marked);
    let action = analysis.hover(cursor).unwrap().action.unwrap();
    let budget = Budget::metered(|spent| (spent > 1_000_000).then_some(Reason::Interrupted));
    let mut texts =
        table_after(&loaded(analysis.text()), &action, &budget).into_iter().map(|it| match it {
            Paragraph::Prose(text) | Paragraph::Code(text) | Paragraph::Verbatim(text) => text,
        });
    texts.join(" ").replace(['[', ']'], " ").split_whitespace().join(" ")
}

#[test]
fn the_table_is_as_the_statement_first_leaves_it() {
    for (marked, wanted) in [
        ("deck 4; |cut 1; cut 1", "down) 1 2 3 4 1"),
        ("|deck 4; cut 1", "down) 1 1 2 3 4"),
        ("deck 4; repeat 3 { |cut 1 }", "down) 1 2 3 4 1"),
        ("deck 4; |repeat 3 { cut 1 }; cut 1", "down) 1 4 1 2 3"),
        ("deck 4; |duck(2); reverse", "down) 1 3 4 1 2"),
        ("move m(n) { cut 1; if n > 1 { m(n - 1) } }; deck 4; |m(3); reverse", "down) 1 4 1 2 3"),
        ("move m { |reverse }; test \"t\" { deck 3; m }", "down) 1 3 2 1"),
        ("deck 4; find k in 1..3; |cut k; assert value(deck[1]) == 3", "down) 1 3 4 1 2"),
        ("deck 9; choose n in 1..9; if n == 7 { |cut n }", "8 9 1 2 3 4 5 6 7 After n = 7"),
    ] {
        assert!(table(marked).ends_with(wanted), "{marked}: {}", table(marked));
    }
    let aside = table("deck 4; take 2 to hand; |reverse hand");
    assert!(aside.ends_with("down) 1 2 1 deck (2 cards, face down) 1 3 4"), "{aside}");
    assert!(table("deck 4; |cut 5").contains("goes wrong"));
    assert!(table("deck 4; cut 5\n|flip").contains("Line 1"));
    assert!(table("move m { |flip }").contains("No performance"));
    assert!(table("repeat 1000000000 { cut 1 }; |flip").contains("too long"));
}

/// Each line ends in the words that must stand beside it, if any.
#[track_caller]
fn assert_verdicts(text: &str) -> Verdicts {
    let (script, mut verdicts) = (loaded(text), Verdicts::default());
    for test in [None].into_iter().chain(script.tests().iter().map(Some)) {
        verdicts.merge(judge(&script, test, &Budget::default()));
    }
    let given =
        verdicts.remarks.iter().map(|(&span, it)| (script.sources().line(span), &*it.words));
    let wanted = (1..).zip(text.lines()).filter_map(|(at, it)| Some((at, it.split_once("# ")?.1)));
    assert_eq!(given.collect_vec(), wanted.collect_vec());
    verdicts
}

#[test]
fn each_claim_and_question_gets_its_verdict() {
    assert_verdicts(
        "deck 3; cut anywhere
         assert size(deck) == 3           # ✓ proved
         odds value(deck[1]) == 2         # → 1/2 (50.00%)
         odds value(deck[1]) == 2 is 1/2  # ✓ proved: 1/2 (50.00%)
         odds deck[1]                     # → 2: 1/2 (50.00%), 3: 1/2 (50.00%)
         average value(deck[1])           # → 5/2 = 2.5
         deduce deck[1] from deck[2]      # ✓ proved: a crib of 2 rows
         if false { assert false }        # ? never reached",
    );
    assert_verdicts("find k in 1..9 # → k = 7 to 9\nassert k > 6 # ✓ proved");
    assert_verdicts("choose n in 1..3\nreach n == 2 # ✓ proved: n = 2");
    assert_verdicts("choose n in 1..3\nodds n == 2 is 1/2 # ✗ refuted: 1/3 (33.33%)");
    assert_verdicts("choose n in 50..60\ncut n # ✗ fails: n = 53\nassert true # ? not judged");
    let refuted = assert_verdicts("choose n in 1..9\nassert n < 7 # ✗ refuted: n = 7");
    assert!(refuted.diagnostics[0].notes.contains(&"after n = 7".to_owned()));
}

#[test]
fn a_test_that_should_fail_blames_no_claim() {
    let verdicts = assert_verdicts(
        "move few(most) {
           choose n in 1..most
           assert n < 4                   # ✓ proved
         }
         test \"a\" fails { few(4) }      # ✓ fails, as it should: n = 4
         test \"b\" { few(3) }            # ✓ proved
         test \"c\" fails { few(2) }      # ✗ proved, but meant to fail",
    );
    assert_eq!(verdicts.diagnostics.len(), 1);
    assert_verdicts(
        "test \"a\" fails {  # ✓ fails, as it should
           cut 53           # ✓ fails, as a test expects
         }",
    );
    assert_verdicts(
        "test \"a\" fails {  # ✓ fails, as it should: n = 1
           choose n in 1..2
           assert n != 1    # ✓ fails, as a test expects: n = 1
           assert n != 2    # ✓ fails, as a test expects
         }",
    );
}

#[test]
fn a_fix_mends_the_mistake() {
    for (wrong, right) in [
        ("if true { deal into 3 piles }", "if true { deal 3 piles }"),
        ("  shufle  # now", "  shuffle  # now"),
        ("repeat 3 times {\ncut 1 }", "repeat 3 {\ncut 1 }"),
        ("let total = 1; say totl + 1", "let total = 1; say total + 1"),
        ("say len(deck)", "say size(deck)"),
        ("duck 3", "duck(3)"),
        ("say 12H", "say QH"),
        ("cut 1 // one", "cut 1 # one"),
        ("say deck[1-5]", "say deck[1..5]"),
        ("say 5..1", "say 5..1 by -1"),
        ("deal 5 to a, b", "deal 5 each to a, b"),
    ] {
        let fix = analysis(wrong).diagnostics.remove(0).fix.expect(wrong);
        let mut mended = wrong.to_owned();
        mended.replace_range(fix.span.bytes(), &fix.replacements[0]);
        assert_eq!(mended, right);
    }
}

fn half_typed() -> impl Strategy<Value = (String, usize)> {
    let texts = manual::examples().map(|example| example.text).filter(|text| text.len() < 1800);
    let signs = select(&["", "{", "}", "(", "\"", "♠", "🃏", "\n", " else ", "#", "="][..]);
    (select(texts.collect_vec()), any::<Index>(), 0..30_usize, signs).prop_map(
        |(text, place, cut, sign)| {
            let start = text.floor_char_boundary(text.len() - place.index(text.len() / 2));
            let rest = &text[text.floor_char_boundary(start + cut)..];
            ([&text[..start], sign, rest].concat(), start + sign.len())
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_answer_about_a_half_typed_script_lies_within_it((text, cursor) in half_typed()) {
        let analysis = analysis(&text);
        prop_assert!(text[..cursor].ends_with(analysis.completions(cursor).begun));
        prop_assert!(analysis.signature(cursor).is_none_or(|it| !it.forms.is_empty()));
        prop_assert!(analysis.hover(cursor).is_none_or(|it| text.get(it.bytes).is_some()));
        for Heading { name, whole, .. } in analysis.outline() {
            prop_assert!([whole.start, name.start, name.end, whole.end, text.len()].is_sorted());
        }
        let tokens = analysis.highlights().map(|(bytes, _)| bytes).collect_vec();
        prop_assert!(tokens.iter().tuple_windows().all(|(one, next)| one.end <= next.start));
    }
}
