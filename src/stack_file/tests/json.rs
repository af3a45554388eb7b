//! JSON, in its many shapes.

use super::{THREE, all_give, each_gives};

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
