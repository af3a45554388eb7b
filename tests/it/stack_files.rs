//! Stack files through the real binary: their bytes, their diagnostics, and `--save-deck`.

use serde_json::json;

use crate::support::Folder;

#[test]
fn every_encoding_and_line_end_gives_the_same_deck() {
    let text = "Répertoire\r\n\r\n2 – Two of Hearts\r1 – Four of Clubs\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let files: [Vec<u8>; 5] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        b"R\xe9pertoire\r\n2 \x96 Two of Hearts\r\n1 \x96 Four of Clubs".into(),
    ];
    for bytes in files {
        let folder = Folder::new()
            .with("act/stack.txt", bytes)
            .with("act/open.trick", "deck from \"stack.txt\"");
        let output = folder.patter(&["run", "act/open.trick", "--json"]);
        assert_eq!(output.json()["piles"]["deck"], json!(["4C", "2H"]), "{output:?}");
    }
}

#[test]
fn a_misprint_is_shown_in_its_own_file() {
    let folder = Folder::new().with("stack.csv", "Position,Card\n1,4C\n2,IOS\n");
    let output = folder.patter(&["run", "-e", "deck from \"stack.csv\""]);
    assert_eq!(output.status, 2);
    for part in ["`IOS` is not a card", "stack.csv:3:3", "2,IOS", "did you mean `10S`?"] {
        assert!(output.stderr.contains(part), "{part}: {output:?}");
    }
}

#[test]
fn a_suspect_stack_loads_with_a_warning() {
    let folder = Folder::new();
    folder.patter(&["run", "-e", "deck mnemonica; reverse deck[3..4]", "--save-deck", "stack.txt"]);
    let report = folder
        .patter(&["check", "-e", "deck from \"stack.txt\"; assert deck[3] == 3C", "--json"])
        .json();
    assert_eq!(report["verdict"], "proved");
    assert_eq!(report["diagnostics"][0]["message"], "this is `mnemonica` except at places 3 and 4");
}

#[test]
fn a_saved_deck_reads_back_in_every_format() {
    let folder = Folder::new();
    for cards in ["peirce + [AS, joker]", "[3, 1, 2]"] {
        for name in ["deck.txt", "deck.csv", "deck.tsv", "deck.json", "deck.svf"] {
            assert_eq!(
                folder.patter(&["run", "-e", &format!("deck {cards}"), "--save-deck", name]).status,
                0
            );
            let output = folder.patter(&[
                "check",
                "-e",
                &format!(
                    "deck from \"{name}\"; let read = deck; deck {cards}; assert deck == read"
                ),
            ]);
            assert_eq!(output.status, 0, "{name}: {output:?}");
        }
    }
}
