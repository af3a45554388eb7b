//! Spellings, runs, named stacks, and files that are no stack files.

use itertools::Itertools;

use super::{THREE, all_give, each_gives, mnemonica, outcome, stack};
use crate::cards::{Face, Tongue};

#[test]
fn the_suit_may_come_first_and_cards_may_run_together() {
    let texts = [
        "C4 H10 SA",
        "C4\nHT\nSA",
        "c-4, h_10, s-a",
        "club-four heart-10 spade-ace",
        "clubs_4\nHeartTen\nSPADES A",
        "♣4♥10♠A",
        "♣ 4 ♥ 10 ♠ A",
        "4cThAs",
        "4C10HAS",
        "FourOfClubs TenHearts AceOfSpades",
        "04_of_clubs 10_of_hearts ace_of_spades",
        "🃔🂺🂡",
        "2 ♥10\n1 ♣4\n3 ♠A",
        "2 H10\n1 C4\n3 SA",
        "2. Hearts 10\n1. Clubs 4\n3. Spades Ace",
        "2 heart-10\n1 club-4\n3 spade-ace",
        "2 Herz 10\n1 Kreuz 4\n3 Pik As",
        "4 Kreuz 10 Herz Ass Pik",
        "4 de treboles, DIEZ DE CORAZONES, As de Picas",
        "4 Trèfle 10 Coeur As Pique",
        "4 ♣, 10 ♥, As ♠",
        "As Pique 3\nQuatre Trèfle 1\nDix Coeur 2",
        "4 C\n10 H\n1 S",
        "4C 10H 1S",
        "C4 H10 S1",
        "04_of_clubs 10_of_hearts 01_of_spades",
        "3 1 S\n1 4 C\n2 10 H",
        "Quatre de Trèfle\nDix de Cœur\nAsDePique",
    ];
    all_give("s.txt", THREE, &texts);
    all_give("s.csv", THREE, &["Valor;Palo\n4;Tréboles\n10;Corazones\nAs;Picas"]);
    all_give("s.txt", "JC QH KD", &["11 C\n12 H\n13 D", "11♣12♥13♦", "11 of Clubs, H12, 13d"]);
    all_give("s.txt", "7H", &["1 Hearts 7", "1: H-7", "1,♥ 7"]);
    all_give(
        "s.txt",
        "AS 7H",
        &["AS Hearts 7", "AS ♥ 7", "As Herz 7", "1 Spades 7 Hearts", "1 S1\n2 H7"],
    );
    each_gives("s.txt", &[("SpadeSix 🃏🂮", "6S joker KS"), ("🂡 🂬", "`🂬` is not a card @ 🂬")]);
}

#[test]
fn every_name_in_every_tongue_reads_back() {
    let faces = (0..Face::PLAYING).map(Face::from_code).collect_vec();
    for tongue in Tongue::ALL {
        let names = faces.iter().map(|&face| tongue.name(face)).collect_vec();
        let numbered = (1..).zip(&names).map(|(place, name)| format!("{place} {name}")).join("\n");
        let texts = [&names.join("\n"), &names.join(" ").to_uppercase(), &numbered];
        all_give("s.txt", &faces.iter().join(" "), &texts.map(String::as_str));
    }
}

#[test]
fn words_that_could_be_cards_stay_titles() {
    for title in [
        "DJ",
        "S1",
        "13 Spades",
        "DJ Smith",
        "Sept 2024",
        "Jolly good",
        "Ace to King of Hearts",
        "Red",
    ] {
        all_give("s.txt", "mnemonica", &[&format!("{title}\n{}", mnemonica().iter().join("\n"))]);
    }
    each_gives(
        "s.txt",
        &[
            ("Bob's a genius\n4C AS", "4C AS"),
            ("Rey de Picsa\nAs de Picas", "AS ! `Rey de Picsa` was read as a title"),
            ("HK\nS9", "KH 9S"),
        ],
    );
}

#[test]
fn runs_are_written_out() {
    let texts = ["A-4H", "A–4♥", "AH to 4H", "Ace to Four of Hearts", "AH, 2-4 of Hearts"];
    all_give("s.txt", "AH 2H 3H 4H", &texts);
    each_gives(
        "s.txt",
        &[
            ("Mine\n2-4S, K-JD\njoker", "2S 3S 4S KD QD JD joker"),
            ("AH-3H KS - JS", "AH 2H 3H KS QS JS ! `AH-3H` was read as a run of 3 cards"),
            ("3 to AS", "3S 2S AS ! `3 to AS` was read as a run of 3 cards"),
            ("2-4S\n3-5H", "2S 3S 4S 3H 4H 5H ! `2-4S` was read as a run of 3 cards"),
            ("11-13H", "JH QH KH"),
            ("AH-3H-5H", "AH 3H 5H"),
            ("AH-3H, 4C-2D", "AH 3H 4C 2D"),
            ("- AH\n- 3H", "AH 3H"),
            ("2-5S\n1-4C", "4C 5S"),
            (
                "AH-3H, AC-3C, KD-AS",
                "AH 3H AC 3C KD AS ! `KD-AS` is no run, so no dash was read as one",
            ),
            ("4C - 5 - 9C", "`5` is a rank with no suit @ 5"),
            ("AH to KS", "`to` is not a card @ to"),
        ],
    );
}

#[test]
fn one_of_several_stacks_is_taken_by_its_name() {
    let files = [
        ("s.json", r#"{"Opener": ["4S", "JD"], "Closer": ["4C", "10H", "AS"]}"#),
        ("s.json", r#"{"Opener": "4S JD", "Closer": "4C 10H AS"}"#),
        ("s.json", r#"{"stacks": {"Opener": {"cards": ["4S"]}, "Closer": {"cards": "4C TH AS"}}}"#),
        (
            "s.json",
            r#"[{"name": "Opener", "cards": ["4S"]}, {"name": "Closer", "deck": "4CTHAS"}]"#,
        ),
        ("s.txt", "Opener: 4S JD\nCloser: 4C, 10H,\nAS"),
        ("s.txt", "My stacks\n\nOpener\n4S\nJD\n\nCloser\n======\n4C\n# a remark\n10H\nAS"),
        ("s.txt", "Opener:\n1 4S\n2 JD\nCloser:\n2 10H\n1 4C\n3 AS"),
        ("s.txt", "[Opener]\n4S JD\n[Closer]\n4C 10H AS"),
        ("s.csv", "Opener,Closer\n4S,4C\nJD,10H\n,AS"),
        ("s.csv", "Pos,Opener,Closer\n1,4S,4C\n2,JD,10H\n3,,AS"),
        ("s.csv", "Stack,Card\nOpener,4S\nCloser,4C\nCloser,10H\nCloser,AS"),
        ("s.csv", "Stack,Pos,Card\nOpener,1,4S\nCloser,2,10H\nCloser,1,4C\nCloser,3,AS"),
        ("s.csv", "Opener,4S,JD,2C\nCloser,4C,10H,AS"),
        ("s.csv", "Opener,\nPos,Card\n1,4S\n\nCloser,\nPos,Card\n1,4C\n2,10H\n3,AS"),
    ];
    for (file, text) in files {
        assert_eq!(outcome(&format!("{file} CLOSER"), text), THREE, "{text}");
        assert!(outcome(&format!("{file} opener"), text).starts_with("4S"), "{text}");
        for unknown in [file, &format!("{file} encore")] {
            let error = outcome(unknown, text);
            assert!(error.contains(r#"it has "Opener" and "Closer""#), "{text}: {error}");
        }
    }
    each_gives(
        "s.txt stack 2",
        &[
            ("# Mine\n## Stack 2\n4C\n### Rest\n10H AS\n## Stack 3\nKH", THREE),
            ("Stack 1: KH\nStack 2: 4C 10H AS", THREE),
            ("Stack 2\n4C\nIOS\nAS", "`IOS` is not a card @ IOS"),
            ("4C 10H AS", r#"the file has no stack named "stack 2" @ "#),
        ],
    );
    assert!(outcome("s.txt a", "a1: 4C").starts_with("the file has no stack named"));
    assert!(outcome("s.txt mine", "Mine: 4C\nMINE: AS").starts_with("the file has several"));
}

#[test]
fn a_row_number_gives_way_to_the_position() {
    each_gives(
        "s.csv",
        &[
            ("id,stack_id,Card\n1,2,AS\n2,1,4C", "4C AS"),
            ("No,Stack,Card\n1,2,AS\n2,1,4C", "4C AS"),
            ("id,stack_id,Card\n1,1,AS\n2,1,4C", "AS 4C"),
            (
                "Row,Mine,Card\n1,2,AS\n2,1,4C",
                "4C AS ! these numbers were taken for the cards' positions",
            ),
        ],
    );
}

#[test]
fn spreadsheets_are_not_misread() {
    all_give("s.csv", THREE, &["sep=,\nCard\n4C\n10H\nAS", "\"sep=,\"\n4C\n10H\nAS"]);
    all_give(
        "s.csv",
        "1000 7",
        &["Card\n\"1,000\"\n7", "\"1,000\"\n7", "1,000, 7", "Pos,Card\n1,\"1,000\"\n2,7"],
    );
    each_gives(
        "s.csv",
        &[
            ("100,200", "100 200"),
            ("Pos;Card\n2,000;AS\n1,000;4C", "4C AS"),
            (
                "Card,Rank\n4C,4\nAS,14\nKH,Queen",
                "4C AS KH ! `Queen` doesn't fit the King of Hearts",
            ),
            ("Card,Rank,Suit\n4C,4,C\nAS,A,H", "4C AS ! `H` doesn't fit the Ace of Spades"),
        ],
    );
}

#[test]
fn numbers_that_look_like_suits_and_ranks_are_warned_of() {
    let pairs = (1..=4).cartesian_product(1..=13).map(|(suit, rank)| format!("{suit}\n{rank}\n"));
    assert!(outcome("s.txt", &pairs.collect::<String>()).contains("look like suits and ranks"));
    assert!(!outcome("s.txt", &(1..=104).join(" ")).contains('!'));
}

#[test]
fn other_kinds_of_file_are_named() {
    for (file, text, kind) in [
        ("s.txt", "stack = [\"9S\", \"3H\"]\nprint(stack)", "source code"),
        ("s.java", "class Stack {}", "source code"),
        ("s.txt", "[Event \"\"]\n[Deal \"N:.63.AKQ987.A9732 A8654.KQ5.T.QJT6\"]", "PBN"),
        ("s.svs", "OutFaro\nOutFaro", "StackView session"),
        ("s.xlsx", "PK\u{3}\u{4}", "document"),
    ] {
        assert!(outcome(file, text).contains(kind), "{text}");
    }
    for text in ["4 Lightning Bolt\n20x Mountain", "name,count\nLightning Bolt,4\nMountain,20"] {
        let help = stack("s.txt", text).unwrap_err().help.unwrap();
        assert!(help.ends_with(r#"`deck ["Lightning Bolt"] * 4 + ["Mountain"] * 20`"#), "{help}");
    }
    all_give("s.js", THREE, &["const stack = [\n'4C',\n'10H',\n'AS'\n];"]);
}
