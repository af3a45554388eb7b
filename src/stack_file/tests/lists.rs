//! Lists of cards, with their numbers and titles.

use itertools::Itertools;

use super::{THREE, all_give, each_gives, mnemonica, outcome, stack};

#[test]
fn cards_are_spelled_in_many_ways() {
    all_give(
        "s.txt",
        THREE,
        &[
            "4c th as",
            "4♣\u{fe0f} 10❤\u{fe0f} A♠\u{fe0e}",
            "4♧10♡A♤",
            "♣4 ♥10 ♠A",
            "4:clubs, 10:hearts, A:spades",
            "Four of Clubs - ten of hearts – ACE OF SPADES.",
            "4 of clubs 10 of Hearts ace_of_spades",
            "4 C\n10 H\nA S",
            "4-C 10-H A-S",
            "FourOfClubs 10hearts ASpade",
            "// mine\n4C // 10H // AS",
            "4C-10H-AS",
            "４Ｃ\u{a0}10H\u{200b} AS\u{1a}",
            "['4C', '10H', 'AS']",
            "- 4C\n- 10H\n- AS # the key, not the KH",
            "```text\n4C 10H AS\n```",
            "4C,\n10H, AS",
            "Four of Clubs,\nTen of\nHearts, Ace\nof Spades",
            "4C Four of Clubs\n10H Ten of Hearts\nAS Ace of Spades",
        ],
    );
}

#[test]
fn numbers_give_the_order() {
    all_give(
        "s.txt",
        THREE,
        &[
            "3. AS\n1. 4C\n2. 10H",
            "1) 4 of Clubs   3) A of Spades\n2) 10 of Hearts",
            "1 4 C 2 10 H 3 A S",
            "AS 3\n4C 1\n10H 2",
            "AS (3), 4C (1), 10H (2)",
            "0: 4C\n2: AS\n1: 10H",
            "#2 10H\n#1 4C\n#3 AS # last",
            "1st 4C, 3rd AS, 2nd 10H",
            "1.0 4C\n2.0 10H\n3.0 AS",
            "1.4C\n2.10H\n03....AS",
            "Card 2: 10H\nCard 1: 4C\nCard 3: AS",
            "2 1 3\n10H 4C AS",
            "2. The Ten of Hearts (10H)\n1. The Four of Clubs (4C)\n3. The Ace of Spades (AS)",
            "2\n10H\n1\n4C\n3\nAS",
            "1\t4C\t\t3\tAS\n2\t\t10H",
            "| # | Card | Note |\n|---|:--|---|\n| 2 | 10H | |\n| 1 | 4C | top |\n| 3 | AS | |",
        ],
    );
}

#[test]
fn titles_are_passed_over() {
    for title in [
        "My stack",
        "3 cards",
        "Four Aces",
        "Poker",
        "Eight Kings\n=====",
        "#3 cards",
        "Saved 2024-05-01",
    ] {
        all_give(
            "s.txt",
            THREE,
            &[&format!("{title}\n4C\n10H\nAS"), &format!("{title}\n4C, 10H, AS")],
        );
    }
    all_give(
        "s.txt",
        THREE,
        &["Opener: 4C 10H AS", "As I learnt it\n1 4C\n2 10H\n3 AS", "Cards, top first\n4C,10H,AS"],
    );
    for title in
        ["As I learnt it", "52 cards", "Top card: 4C", "Ace of Spades at seven", "MD", "2024-05-01"]
    {
        all_give("s.txt", "mnemonica", &[&format!("{title}\n{}", mnemonica().iter().join("\n"))]);
    }
}

#[test]
fn a_first_card_is_never_lost_as_a_title() {
    each_gives(
        "s.txt",
        &[
            ("IOS\n4C\nAS", "`IOS` is not a card @ IOS"),
            ("Title\n\n4X\n10H", "`4X` is not a card @ 4X"),
            ("Fuor of Clubs\nAce of Spades", "`Fuor` is not a card @ Fuor"),
            ("Queen\nAce of Spades", "`Queen` is a rank with no suit @ Queen"),
            ("0. 4X\n1. 10H\n2. AS", "`4X` is not a card @ 4X"),
            ("4C key card\n10H", "`key` is not a card @ key"),
            ("banana 4C\n10H AS", "`banana` is not a card @ banana"),
            ("0. banana\n1. 10H", "`banana` is not a card @ banana"),
            ("3. 4X\n2. 10H\n1. AS", "`4X` is not a card @ 4X"),
            ("3. banana\n2. 10H\n1. AS", "AS 10H ! `3. banana` was read as a title"),
            ("Jokr\n1 4C\n2 AS", "`Jokr` is not a card @ Jokr"),
            ("JK\n1 4C\n2 AS", "`JK` is not a card @ JK"),
            ("Jkr\n4C\nAS", "joker 4C AS"),
            (
                "Bottom: 10H AS",
                "10H AS ! the file's first card is laid on top, whatever its title says",
            ),
            ("Start with the 4C\n10H AS", "10H AS ! `Start with the 4C` was read as a title"),
            (
                "Bottom to top\n10H AS",
                "10H AS ! the file's first card is laid on top, whatever its title says",
            ),
        ],
    );
    let text = format!("Unknown\n{}", mnemonica()[1..].iter().join("\n"));
    assert!(outcome("s.txt", &text).ends_with("`Unknown` was read as a title"));
}

#[test]
fn faults_in_a_list_are_blamed() {
    each_gives(
        "s.txt",
        &[
            ("4C 10 AS", "`10` is a rank with no suit @ 10"),
            ("4C K AS", "`K` is a rank with no suit @ K"),
            ("4C ♥ AS", "`♥` is a suit with no rank @ ♥"),
            ("4C\n#N/A\nAS", "`N` is not a card @ N"),
            ("4C AS\nThe end", "`The` is not a card @ The"),
            ("AH..KH", "the list leaves cards out @ .."),
            (
                "Top half  Bottom half\n4C AS\n2H KH",
                "the file has columns of cards side by side @ AS",
            ),
            ("1 4C\n3 AS", "no card has position 2 @ 3"),
            ("2 4C\n3 AS", "no card has position 1 @ 2"),
            ("1 4C\n1 AS", "position 1 is given twice @ 1"),
            ("1 4C\n10H\n3 AS", "`10H` has no position, though other cards do @ 10H"),
            ("1 4C\n2\n3 AS", "position `2` has no card @ 2"),
            ("1. 4C\n2. 10\n3. AS", "`10` is a rank with no suit @ 10"),
            ("#1 4C\n#2 AX", "`AX` is not a card @ AX"),
            ("1. 4\n2. 10", "`1` is a rank with no suit @ 1"),
            ("# nothing", "the stack file holds no cards @ # nothing"),
            ("", "the stack file holds no cards @ "),
            ("4\0C\0", "`4�C�` is not a card @ 4\0C\0"),
            ("AH…KH", "the list leaves cards out @ …"),
        ],
    );
}

#[test]
fn a_long_line_reads_as_short_ones_do() {
    let faces = mnemonica().repeat(100);
    let names = faces.iter().map(|face| face.name()).join(" ");
    let apart = faces.iter().join(" ").replacen(' ', &" ".repeat(20_000), 1);
    for text in [names, faces.iter().join(""), apart] {
        assert_eq!(stack("s.txt", &text).unwrap().faces, faces);
    }
}

#[test]
fn in_stackview_the_lines_give_the_order() {
    all_give("s.SVF", THREE, &["3\n4C\n1\n10H\n9\nAS\n"]);
    all_give("s.txt", THREE, &["3\n4C\n1\n10H\n2\nAS\nBackDesign=BackBicycleBlue"]);
    each_gives(
        "s.svf",
        &[("1\n4C\nAS", "`AS` is not a number @ AS"), ("1\n4C\n2", "position `2` has no card @ 2")],
    );
}
