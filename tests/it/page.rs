//! What `--html` writes. tests/browser tries what the page then does.

use crate::support::Folder;

fn page(command: &str, script: &str, status: i32) -> String {
    let folder = Folder::new().with("my-routine.trick", script);
    let output = folder.patter(&[
        command,
        folder.path("my-routine.trick").to_str().unwrap(),
        "--html",
        "page.html",
    ]);
    assert_eq!(output.status, status, "{output:?}");
    folder.read("page.html")
}

/// The content of each element that opens so, up to the next tag.
fn texts<'a>(page: &'a str, opening: &str) -> Vec<&'a str> {
    page.split(opening).skip(1).map(|rest| rest.split('<').next().unwrap().trim()).collect()
}

fn steps(page: &str) -> Vec<&str> {
    texts(page, "<span class=\"words\">")
}

#[test]
fn the_steps_start_with_the_set_up_and_hold_the_patter() {
    let page = page(
        "run",
        "# A small miracle.\nsay \"Watch\"\ndeck 10\ndeal 3 piles face up\npickup\n",
        0,
    );
    assert!(page.contains(">My routine</h1>"));
    assert_eq!(texts(&page, "<p class=\"introduction\">"), ["A small miracle."]);
    assert_eq!(texts(&page, "<span class=\"number\">"), ["Set-up", "1", "2", "3"]);
    assert_eq!(steps(&page)[1..3], ["Watch", "Deal 3 piles face up"]);
    assert!(!page.contains("&#34;AS&#34;"), "the given deck is shown");
}

#[test]
fn the_notes_name_the_set_up_once() {
    let page = page("run", "secretly cut 3\nspectator cut 5\n", 0);
    assert_eq!(page.matches(">Set-up<").count(), 1);
    assert_eq!(texts(&page, "<span class=\"number\">"), ["Start", "1", "2"]);
}

#[test]
fn the_page_refers_to_nothing_outside_itself() {
    let page = page("run", "faro out", 0);
    assert!(
        page.split("href=\"")
            .skip(1)
            .all(|target| target.starts_with('#') || target.starts_with("data:"))
    );
    for outside in ["src=", "url(", "@import", "my-routine.trick"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn a_scripts_text_stays_text() {
    let hostile = "</script><img src=x onerror=alert(1)><!--\u{1b}";
    let script =
        format!("# {hostile}\nsay \"{hostile}\"\nodds \"{hostile}\"\nassert false, \"{hostile}\"");
    for command in ["run", "check"] {
        let page = page(command, &script, 1);
        assert_eq!(page.matches("</script>").count(), 1);
        assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains('\u{1b}'));
        assert!(steps(&page).iter().any(|words| words.starts_with("&#60;/script&#62;")));
    }
}

#[test]
fn a_long_loop_is_folded_and_the_failure_after_it_is_kept() {
    let page = page("run", "deck 5\nrepeat 5000 { cut 1 }\ncut 6", 1);
    assert_eq!(texts(&page, "<summary>"), ["A loop at line 2: 5,000 rounds"]);
    assert_eq!(
        texts(&page, "<span class=\"number\">"),
        ["Set-up", "1", "2", "4999", "5000", "5001"]
    );
    assert!(page.contains("4,996 steps left out") && page.contains("class=\"step failure"));
}

#[test]
fn a_refutation_is_the_performance_that_fails() {
    let page = page("check", "deck 5\nchoose n in 1..4\ncut n\nassert value(deck[1]) != 4", 1);
    assert_eq!(texts(&page, "<strong class=\"refuted\">"), ["Refuted"]);
    assert!(steps(&page).iter().any(|words| words.ends_with("n is 3")), "{:?}", steps(&page));
    assert_eq!(page.matches("class=\"step failure").count(), 1);
}

#[test]
fn a_false_deduce_has_two_walkthroughs_that_end_at_it() {
    let page =
        page("check", "deck 4\ncut anywhere\ndeduce deck[1] from size(deck)\ndeal 2 piles", 1);
    assert_eq!(page.matches("class=\"step failure").count(), 2);
    assert!(!steps(&page).iter().any(|words| words.starts_with("Deal")), "{:?}", steps(&page));
}

#[test]
fn a_witness_has_a_walkthrough() {
    let page = page(
        "check",
        "deck 8\nrepeat any { either { faro in } or { faro out } }\nreach value(deck[3]) == 1",
        0,
    );
    assert_eq!(steps(&page).last(), Some(&"Reached with 5 choices"));
}

#[test]
fn odds_are_bars_and_cribs_are_cards() {
    let page = page(
        "check",
        "deck 4\ncut anywhere\nodds value(deck[1]) == 2\ndeduce deck[1] from deck[-1]",
        0,
    );
    assert_eq!(texts(&page, "<td class=\"rounded\">"), ["66.67%", "33.33%"]);
    assert!(page.contains("width: 100.00%") && page.contains("width: 50.00%"));
    assert_eq!(texts(&page, "<td class=\"answer\">"), ["2", "3", "4"]);
}

#[test]
fn a_table_over_a_number_is_a_curve_through_its_figures() {
    let page = page("check", "choose n in [1, 2, 5]; choose k in 1..n; odds k == 1 for each n", 0);
    assert!(page.contains("d=\"M2.38 0.00L26.19 50.00L97.62 80.00\""), "{page}");
    assert_eq!(texts(&page, "<p class=\"axis-title\">"), ["chance"]);
    assert_eq!(texts(&page, "<p class=\"axis-title across\">"), ["n"]);
    assert_eq!(texts(&page, "<td class=\"rounded\">"), ["100%", "50.00%", "20.00%"]);
}

#[test]
fn an_average_has_its_own_heading_and_its_answer_first() {
    let page = page("check", "choose n in 1..49; odds n == 1; average n", 0);
    let parts = ["<h2>Averages", "\"mean\">25<", "about 14.1421", "class=\"plot", "<h2>Odds"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}

#[test]
fn a_table_of_words_stays_text_and_a_huge_one_stays_small() {
    let script = "choose w in [\"<i>\", \"b\"]; choose n in 1..2; odds n == 1 for each n, w\n\
        odds n for each w; for k in 1..6000 { average k for each k }";
    let page = page("check", script, 0);
    assert!(!page.contains("<i>") && page.len() < 1_000_000, "{} bytes", page.len());
    assert!(page.contains("5,600 outcomes left out") && page.contains("too large for this page"));
}

#[test]
fn a_found_stack_is_pictured() {
    let page = page("check", "deck [AS 2S]\nfind stack\nassert deck[1] == 2S", 0);
    let picture = page.split_once("class=\"still stack\"").unwrap().1;
    assert!(picture.find("2S").unwrap() < picture.find("AS").unwrap());
}

#[test]
fn a_witness_ends_at_its_goal() {
    let page = page("check", "deck 5\nrepeat 4 { cut 1; reach value(deck[1]) == 3 }", 0);
    assert_eq!(steps(&page).iter().filter(|words| words.starts_with("Cut")).count(), 2);
}

#[test]
fn words_and_choices_belong_to_the_round_in_which_they_come() {
    let script = "repeat 2 { say \"in\"; cut 1 }\nsay \"out\"\nchoose n in 1..1\nrepeat 2 { show }";
    let page = page("run", script, 0);
    let rounds = ["Round 1 of 2", "Round 2 of 2"];
    let expected = [rounds[0], rounds[0], rounds[1], rounds[1], rounds[0], rounds[1]];
    assert_eq!(texts(&page, "<span class=\"round\">"), expected);
}

#[test]
fn a_deck_that_a_move_lays_first_is_the_set_up() {
    let page = page("run", "move prepare { deck 3; cut 1 }\nsay \"Hello\"\nprepare", 0);
    assert_eq!(steps(&page)[..2], ["Set up the deck, face down", "Hello"]);
    assert_eq!(steps(&page).len(), 3);
}

#[test]
fn the_words_say_which_of_two_like_cards_is_meant() {
    let script = "deck [AS QH 2C QH]\nchoose c in [deck[4]]\nput [c, 2C] on hand\nput AS on hand";
    let expected = [
        "A free choice: c is Q♥ (card 4 of the deck)",
        "Put the Q♥ and 2♣ (cards 4 and 3 of the deck) on “hand”",
        "Put the A♠ on “hand”",
    ];
    assert_eq!(steps(&page("run", script, 0))[1..], expected);
}

#[test]
fn a_long_fraction_is_given_in_full() {
    let page = page("check", "deck standard[1..25]\nshuffle\nodds deck == standard[1..25]", 0);
    assert!(texts(&page, "class=\"in-full\">").contains(&"1/15511210043330985984000000"));
}
