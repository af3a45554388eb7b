//! Tables: which columns hold the cards, their positions and their copies.

use super::{THREE, all_give, each_gives};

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
