//! Small files in every form, each with the cards that it must give or the words that must be
//! blamed.

mod spellings;

use itertools::Itertools;

use super::*;
use crate::base::budget::Reason;
use crate::base::limits::CARDS;
use crate::cards::Face;
use crate::cards::named_stack;
use crate::diagnostic::{Code, Role};

/// After a space, `name` has the name of the stack that is wanted.
fn stack(name: &str, text: &str) -> Result<Stack, Diagnostic> {
    let (name, wanted) = name.split_once(' ').map_or((name, None), |(a, b)| (a, Some(b)));
    read_named(&Source::new(name, Role::Stack, text), FileId::SCRIPT, wanted, &Budget::default())
}

fn mnemonica() -> &'static [Face] {
    named_stack("mnemonica").unwrap()
}

/// The cards, then each warning; or the error, and the text under its first label.
fn outcome(name: &str, text: &str) -> String {
    match stack(name, text) {
        Ok(stack) => {
            let cards = if stack.faces == mnemonica() {
                "mnemonica".to_owned()
            } else {
                stack.faces.iter().join(" ")
            };
            [cards]
                .into_iter()
                .chain(stack.warnings.into_iter().map(|warning| warning.message))
                .join(" ! ")
        }
        Err(error) => format!("{} @ {}", error.message, &text[error.span().unwrap().bytes()]),
    }
}

#[track_caller]
fn all_give(name: &str, expected: &str, texts: &[&str]) {
    each_gives(name, &texts.iter().map(|&text| (text, expected)).collect_vec());
}

#[track_caller]
fn each_gives(name: &str, cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(text, expected)| (text, outcome(name, text), expected));
    let wrong = outcomes.filter(|(_, actual, expected)| actual != *expected).collect_vec();
    assert!(wrong.is_empty(), "file, outcome and expectation: {wrong:#?}");
}

const THREE: &str = "4C 10H AS";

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
fn tables_are_read_by_name_or_by_content() {
    all_give(
        "s.csv",
        THREE,
        &[
            "Card\n\"4C\"\n10H\nAS",
            "4C,10H,AS",
            "4C;black\n10H;red\nAS;black",
            "4C,top card\n10H,\nAS,just before the 4C",
            "sep=;\nPosition;Card\n2,0;10H\n1,0;4C\n3,0;AS\n;",
            "My stack,,\n,,\nPos,Card,Note\n3.0,AS,KH\n1.0E+00,4C,\"a, \"\"b\"\"\nc\"\n\n2,10H,QH",
            "Top card,4C\nExported,2024-05-01\n\n#,Card\n1,4C\n# a remark, AS\n2,10H\n3,AS",
            "Note, Card, Position\nx, \"AS\", 3\ny, \"4C\", 1\nz, \"10H\", 2",
            "Position,Card,Remarks\n1,4C,\n2,10H,\n3,AS,\n,,checked twice",
            "Card,Next\n4C,10H\n10H,AS\nAS,4C",
            "Card,Value\n4C,4\n10H,10\nAS,1",
            "Card,Weight\n4C,30\n10H,20\nAS,15",
            ",Card,Position\n0,AS,3\n1,4C,1\n2,10H,2",
            "Code,Name\n4C,Four of Clubs\nTH,Ten of Hearts\nAS,Ace of Spades",
            "Suit,Rank\nClubs,4\nHearts,10\nSpades,1",
            "Card,Suit,No.\nAce,♠,3\n4,♣,1\n10,♥,2",
            "Rank,Value,Suit\n4,4,C\n10,10,H\nA,11,S",
            "3;A;Spade\n1;4;Club\n2;10;Heart",
            "2,Heart,10\n1,Club,4\n3,Spade,1",
            "Pos,Card,,Pos,Card\n1,4C,,3,AS\n2,10H,,,",
            "1,4,C,3,A,S\n2,10,H",
            "1,4C,key\n2,10H,after the 4C\n3,AS,",
            "Platz;Karte\n1;4C\n2;10H\n3;AS",
            "Tag,Card\n#FF0000,4C\n#key,10H\n,AS",
            "2,10H,Ten of Hearts\n1,4C,Four of Clubs\n3,AS,Ace of Spades",
            "No,Card,Stack #\n1,AS,No. 3\n2,4C,No. 1\n3,10H,No. 2",
            "Face,Suit\n4,C\n10,H\nA,S",
            "2,1,3\n10H,4C,AS",
        ],
    );
    all_give("s.tsv", "joker AS", &["Rank\tSuit\nJoker\t\nA\tS"]);
}

#[test]
fn faults_in_a_table_are_blamed() {
    each_gives(
        "s.csv",
        &[
            ("Position,Card\n1,banana\n2,AS", "`banana` is not a card @ banana"),
            ("Card,Note\n\"é\",x\n\nAS,y", "`é` is not a card @ \"é\""),
            ("1,4X\n2,10H\n3,AS", "`4X` is not a card @ 4X"),
            ("0,4X\n1,10H\n2,AS", "`4X` is not a card @ 4X"),
            ("1,4C,3,7X\n2,2H", "`7X` is not a card @ 7X"),
            ("banana,C\n4,C\n2,H", "`banana` is not a rank @ banana"),
            ("4C,IOS\n10H\nAS", "`IOS` is not a card @ IOS"),
            ("Position,Card\n1,4C\n2,10\n3,AS", "`10` is a rank with no suit @ 10"),
            ("Position,Card\n1,4C\n2,", "position `2` has no card @ 2"),
            ("Position,Card\n1,4C\n,AS", "`AS` has no position, though other cards do @ AS"),
            ("Position,Card\n1,4C\n1.5,AS", "`1.5` is not a position @ 1.5"),
            ("Position,Card\n1,4C\n#REF!,AS", "`#REF!` is not a position @ #REF!"),
            ("Card,Note\n4C,\n,lost\nAS,", "a row of the stack has no card @ lost"),
            ("Rank,Suit\n4,C\n10,\nA,S", "`10` is a rank with no suit @ 10"),
            ("Rank,Suit\n4,C\n14,H\nA,S", "`14` is not a rank @ 14"),
            ("Rank,Suit\n4,C\n10,Harts", "`Harts` is not a suit @ Harts"),
            ("Card,Note\n4C,\"open\n10H,\nAS,", "a quotation mark takes in the rows below it @ \""),
            ("Card,Card\n4C,JS\n2H,KC", "the file has columns of cards side by side @ JS"),
            ("1,4C,JS\n2,2H,KC", "`1` is a rank with no suit @ 1"),
            ("Old,New,Card\n1,2,4C\n2,1,AS", "two columns number the cards differently @ 2"),
            (
                "No,Card,Mine\n1,4C,2\n2,AS,1",
                "4C AS ! these numbers were not taken for the cards' positions",
            ),
            ("Card,Luck\n4C,2\nAS,1", "AS 4C ! these numbers were taken for the cards' positions"),
            (
                "Order,Card,Mine\n1,4C,2\n2,AS,1",
                "4C AS ! these numbers were not taken for the cards' positions",
            ),
            (
                "Card,Value\n4C,28\nAS,27",
                "4C AS ! these numbers were not taken for the cards' positions",
            ),
            (
                "Card,Number\n3H,3\nAS,1\n2C,2",
                "3H AS 2C ! these numbers were not taken for the cards' positions",
            ),
            ("Card,Value\n3H,3\nAS,1\n2C,2", "3H AS 2C"),
            ("Card,Position\n3H,3\nAS,1\n2C,2", "AS 2C 3H"),
            ("Position,Card\n1,\n2,", "a row of the stack has no card @ 1"),
            ("Position,Card", "the stack file holds no cards @ Position,Card"),
        ],
    );
}

#[test]
fn json_has_many_shapes() {
    all_give(
        "s.json",
        THREE,
        &[
            r#"["4\u2663", "ten of hearts", " AS "]"#,
            r#"[{"card": "AS", "position": 3.0}, {"position": "1", "card": "4C", "note": "KH"},
                {"card": "TH", "position": 2}]"#,
            r#"[{"value": 4, "suit": "CLUBS"}, {"code": "0H", "value": "10", "suit": "H"},
                {"value": "ACE", "suit": "♠"}]"#,
            r#"[{"id": 70, "label": "4C", "tags": ["a"]}, {"id": 12, "label": "10H"},
                {"id": 31, "label": "AS"}]"#,
            r#"[{"card": {"rank": 4, "suit": "C"}}, {"card": {"rank": 10, "suit": "H"}},
                {"card": {"rank": 1, "suit": "S"}}]"#,
            r#"{"2": "10H", "1": "4C", "3": "AS"}"#,
            r#"{"AS": 3, "4C": 1, "10H": 2}"#,
            r#"{"0": {"card": "4C"}, "2": {"card": "AS"}, "1": {"card": "10H"}}"#,
            r#"[[1, "4C"], [2, "10H"], [3, "AS"]]"#,
            r#"[{"card": "AS", "at": {"pos": 3}}, {"card": "4C", "at": {"pos": 1}},
                {"card": "TH", "at": {"pos": 2}}]"#,
            r#"{"name": "AS", "tags": ["KH"], "data": 1, "Deck": {"list": ["4C", "10H", "AS"]}}"#,
            r#"[{"name": "mine", "cards": ["4C", "10H", "AS"]}]"#,
            r#"{"stack": "4C 10H AS"}"#,
        ],
    );
    all_give("s.txt", THREE, &[r#"{"cards": ["4C", "10H", "AS"]}"#]);
}

#[test]
fn json_may_be_in_columns_or_in_lines() {
    let columns = [
        r#"{"position": [3, 1, 2], "card": ["AS", "4C", "10H"]}"#,
        r#"{"cards": ["AS", "4C", "10H"], "order": [3, 1, 2], "tags": ["mine"]}"#,
        r#"{"name": "Mine", "ranks": [4, 10, "A"], "suits": ["C", "H", "S"]}"#,
        r#"{"deck": {"Valeur": ["4", "10", "As"], "Couleur": ["Trèfle", "Coeur", "Pique"]}}"#,
        r#"{"card": ["4C", "10H", "AS"], "name": ["4 of Clubs", "10 of Hearts", "A of Spades"]}"#,
        r#"{"card": ["4C", "10H", "AS"], "note": ["top", null, "key"]}"#,
        r#"{"card": {"0": "AS", "1": "4C", "2": "10H"}, "pos": {"2": 2, "0": 3, "1": 1}}"#,
    ];
    all_give("s.json", THREE, &columns);
    all_give("s.json card", THREE, &columns[..1]);
    all_give("s.json b", THREE, &[r#"{"a": ["KH"], "b": ["AS", "4C", "TH"], "pos": [3, 1, 2]}"#]);
    let lines = [
        r#"{"pos": 3, "card": "AS"}
           {"pos": 1, "card": "4C"}

           {"pos": 2, "card": "TH"}"#,
        r#"{"rank": 4, "suit": "C"} {"rank": 10, "suit": "H"} {"rank": 1, "suit": "S"}"#,
    ];
    ["s.jsonl", "s.json", "s.txt"].into_iter().for_each(|name| all_give(name, THREE, &lines));
    let stacks = r#"{"name": "a", "cards": ["KH"]} {"name": "b", "cards": "4C TH AS"}"#;
    all_give("s.jsonl b", THREE, &[stacks]);
}

#[test]
fn a_column_may_count_copies() {
    let files = [
        ("s.csv", "card,count\nAS,1\nKH,2"),
        ("s.csv", "Qty;Card\n1x;AS\n0x;4C\n2x;KH"),
        ("s.csv", "Rank,Suit,Copies\n1,S,\n13,H,2"),
        ("s.csv", "Position,Card,Quantity\n2,KH,2\n1,AS,1"),
        ("s.json", r#"[{"card": "AS"}, {"card": "KH", "count": 2}]"#),
        ("s.json", r#"{"cards": ["AS", "KH"], "counts": [1, 2]}"#),
    ];
    files.into_iter().for_each(|(name, text)| all_give(name, "AS KH KH", &[text]));
    let once = "AS KH ! each card was laid once, whatever these numbers say";
    all_give(
        "s.csv",
        once,
        &["AS,4\nKH,4", "Card,Stück\nAS,4\nKH,2", "Pos,Card,Count\n1,AS,4\n2,KH,2"],
    );
    each_gives(
        "s.csv",
        &[
            ("Card,Copies\nAS,1\nKH,2\n4C,3", "AS KH KH 4C 4C 4C"),
            (
                "Count,Card\n1,AS\n2,KH\n3,4C",
                "AS KH 4C ! these numbers were taken for the cards' positions",
            ),
            ("Card,Copies\nAS,-1", "`-1` is not a number of copies @ -1"),
            ("Card,Copies\nAS,0", "the stack file holds no cards @ Card,Copies"),
            ("Card,Copies\nAS,9\nKH,999999", "a deck holds 1000000 cards at most @ KH"),
        ],
    );
}

#[test]
fn a_bad_cell_is_not_taken_for_another_stack() {
    let texts = [
        "My stack\nCard,Note\n4C,x\nbanana,key\nAS,z",
        "My stack\nCard\n4C\nbanana\nAS",
        "Karte;Notiz\n4C;eins\nbanana;zwo\nAS;x",
        "My stack\n1 4C\nbanana\n2 AS",
        "Code,Name\n4C,Four of Clubs\nbanana,Ten of Hearts\nAS,Ace of Spades",
        "Code,Name\n4C,Four of Clubs\nTH,banana\nAS,Ace of Spades",
    ];
    all_give("s.csv", "`banana` is not a card @ banana", &texts);
    let text = "Code,Name\n4C,Four of Clubs\n9H,Ten of Hearts\nAS,Ace of Spades";
    all_give("s.csv", "`Ten of Hearts` doesn't fit `9H` @ Ten of Hearts", &[text]);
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
fn reading_may_be_halted_anywhere() {
    let files = [
        ("s.txt", "Mine\n#1 4C\n#2 AS"),
        ("s.txt", "A: 4C-7C\nB: AS"),
        ("s.txt", "1 2 3"),
        ("s.csv", "Stack,Pos,Card\nA,1,4C\nB,1,AS"),
        ("s.json", r#"{"a": {"pos": [2, 1], "card": ["4C", "AS"]}}"#),
        ("s.json", r#"[{"name": "a", "cards": [{"card": "4C"}]}]"#),
        ("s.svf", "1\n4C"),
    ];
    for ((name, text), wanted) in files.into_iter().cartesian_product([None, Some("a")]) {
        let source = Source::new(name, Role::Stack, text);
        let is_halted_with = |&left: &usize| {
            let budget = Budget::metered(|_| Some(Reason::Interrupted));
            budget.spend(4096 - left);
            let _ = read_named(&source, FileId::SCRIPT, wanted, &budget);
            budget.spend(0).is_some()
        };
        assert!((2..4000).contains(&(1..4096).take_while(is_halted_with).count()), "{text}");
    }
}

#[test]
fn faults_in_json_are_blamed() {
    each_gives(
        "s.json",
        &[
            (r#"["IOS", "AS"]"#, r#"`IOS` is not a card @ "IOS""#),
            (r#"["4C", null]"#, "`null` is not a card @ null"),
            (r#"["4C", 7]"#, "`7` is a rank with no suit @ 7"),
            (
                r#"["4C",]"#,
                "the stack file is not valid JSON: expected value at line 1 column 7 @ ]",
            ),
            (r#"{"1": "4C", "1": "AS"}"#, r#"position 1 is given twice @ "1""#),
            (r#"[{"card": "4C", "card": "AS"}]"#, r#"one key has two values @ "AS""#),
            (r#"[{"card": "4C"}, {}]"#, "a row of the stack has no card @ {}"),
            (
                r#"{"a": ["4C"], "b": ["AS"]}"#,
                r#"the file holds several stacks: it has "a" and "b" @ "b""#,
            ),
            (r#"[{"x": 1}]"#, "no cards were found in the JSON @ ["),
            (
                r#"{"cards": ["4C", "AS"], "positions": [1]}"#,
                r#"`AS` has no position, though other cards do @ "AS""#,
            ),
            (r#"{"card": ["4C", "4X", "AS"], "pos": [1, 2, 3]}"#, r#"`4X` is not a card @ "4X""#),
            (
                r#"{"card": ["4C", "AS"], "luck": [2, 1]}"#,
                "AS 4C ! these numbers were taken for the cards' positions",
            ),
            (
                "{\"card\": \"4C\"}\n{\"card\" \"AS\"}",
                r#"the stack file is not valid JSON: expected `:` at line 2 column 9 @ ""#,
            ),
            (
                r#"{"order": "bottom up", "cards": ["4C"]}"#,
                "4C ! the file's first card is laid on top, whatever its title says",
            ),
            ("[]", "the stack file holds no cards @ []"),
        ],
    );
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

#[test]
fn likely_misprints_are_warned_of() {
    let warnings = |edit: fn(&mut [Face])| {
        let mut faces = mnemonica().to_vec();
        edit(&mut faces);
        let warnings = stack("s.txt", &faces.iter().join(" ")).unwrap().warnings;
        warnings.into_iter().map(|warning| warning.message).collect_vec()
    };
    assert_eq!(
        warnings(|faces| faces[44] = faces[31]),
        [
            "the Jack of Diamonds appears more than once, and the pack lacks the Jack of Spades",
            "this is `mnemonica` except at place 45"
        ]
    );
    assert_eq!(
        warnings(|faces| faces[..6].reverse()),
        ["this is `mnemonica` except at places 1, 2, 3, 4, 5 and 6"]
    );
    assert!(warnings(|faces| faces[..7].rotate_left(1)).is_empty());
}

#[test]
fn unnumbered_columns_are_not_taken_for_lines_in_silence() {
    assert_eq!(outcome("s.txt", &mnemonica().iter().join(" ")), "mnemonica");
    let pairs = mnemonica()
        .iter()
        .zip(named_stack("aronson").unwrap())
        .map(|(a, b)| format!("{a} {b}"))
        .join("\n");
    assert_eq!(outcome("s.txt", &pairs), "the file has columns of cards side by side @ JS");
    let columns = (0..13).map(|row| mnemonica()[row..].iter().step_by(13).join(" ")).join("\n");
    assert!(outcome("s.txt", &columns).ends_with("down the columns they are `mnemonica`"));
}

#[test]
fn packs_that_stand_apart_are_warned_of() {
    let pack = mnemonica().iter().join(" ");
    assert!(
        outcome("s.md", &format!("## Mine\n{pack}\n## His\n{pack}"))
            .ends_with("2 packs were read as one deck")
    );
    assert!(!outcome("s.txt", &format!("{pack}\n{pack}")).contains('!'));
}

#[test]
fn every_saved_deck_reads_back() {
    let numbered = |numbers: &[i64]| {
        numbers.iter().map(|&number| Face::numbered(number).unwrap()).collect_vec()
    };
    let ace = mnemonica()[6];
    let decks = [
        mnemonica().repeat(2),
        vec![ace],
        vec![Face::JOKER],
        vec![Face::JOKER, ace, ace, Face::JOKER],
        numbered(&[7]),
        numbered(&[3, 1, 2]),
        numbered(&[-5, 0, 2024, 2024, Face::LARGEST_NUMBER]),
    ];
    for (faces, name) in
        decks.iter().cartesian_product(["s.txt", "s.csv", "s.tsv", "s.json", "s.svf"])
    {
        let text = write(faces, Format::of(Path::new(name)).unwrap()).unwrap();
        assert_eq!(
            stack(name, &text).map(|stack| stack.faces).as_ref(),
            Ok(faces),
            "{name}: {text}"
        );
    }
    for faces in [vec![], [numbered(&[1]), vec![ace]].concat()] {
        assert_eq!(write(&faces, Format::Text).unwrap_err().code, Code::UnwritableFile);
    }
}

#[test]
fn cards_with_words_are_saved_as_json_alone() {
    let [star, odd] = ["star", "AS \"1\""].map(|word| Face::worded(word).unwrap());
    for faces in [vec![star], vec![odd, Face::JOKER, star], vec![Face::JOKER, star, star]] {
        let text = write(&faces, Format::Json).unwrap();
        assert_eq!(stack("s.json", &text).map(|stack| stack.faces).as_ref(), Ok(&faces), "{text}");
        assert_eq!(write(&faces, Format::Csv).unwrap_err().code, Code::UnwritableFile);
    }
}

#[test]
fn too_many_cards_are_refused() {
    assert_eq!(stack("s.txt", &"1 ".repeat(CARDS + 1)).unwrap_err().code, Code::TooLarge);
}
