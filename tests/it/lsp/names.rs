//! Names across files.

use std::fs;

use serde_json::json;

use super::editor::{Editor, each};
use crate::support::Folder;

const MOVES: &str = "my moves/moves.trick";
const STEAL: &str = "# ♠\r\nmove steal(n) { take n to pocket }\r\ntest \"t\" { STEAL(1) }\r\n";
const MINE: &str = "my.trick";
const OTHER: &str = "more/other.trick";

fn with_three_scripts() -> Editor {
    let folder = Folder::new()
        .with(MOVES, STEAL)
        .with(OTHER, "use \"../my moves/moves.trick\"\nsteal(2); show pocket\n")
        .with("unrelated.trick", "move steal { take 1 to pocket }\nsteal\n");
    let mut editor = Editor::within(folder, Editor::modern());
    editor.open(
        MINE,
        "use \"my moves/moves.trick\"\nlet steal = 1; say \"🃏{steal}\"; steal(steal)\n",
    );
    editor
}

#[test]
fn a_definition_is_found_in_a_used_file() {
    let mut editor = with_three_scripts();
    let found = editor.ask("definition", MINE, "|steal(steal)");
    assert_eq!(found["uri"], *editor.uri(MOVES));
    assert_eq!(found["range"]["start"], json!({ "line": 1, "character": 5 }));
    let found = editor.ask("definition", MINE, "steal(steal|)");
    assert_eq!(found["range"]["start"], json!({ "line": 1, "character": 4 }));
    assert_eq!(editor.ask("definition", MINE, "my m|oves")["uri"], *editor.uri(MOVES));
    assert_eq!(editor.ask("documentHighlight", MINE, "let |steal").as_array().unwrap().len(), 3);
}

#[test]
fn references_and_renaming_reach_every_script_that_shares_the_name() {
    let mut editor = with_three_scripts();
    let found = editor.ask("references", MINE, "|steal(steal)");
    assert_eq!(each(&found, "uri"), [OTHER, MOVES, MOVES, MINE].map(|name| editor.uri(name)));

    let changes = editor.rename(MINE, "|steal(steal)", "palm").unwrap()["changes"].take();
    let edited = |name| editor.edited(name, &changes[editor.uri(name)]);
    assert_eq!(changes.as_object().unwrap().len(), 3);
    assert!(edited(MINE).ends_with("let steal = 1; say \"🃏{steal}\"; palm(steal)\n"));
    assert_eq!(edited(MOVES), STEAL.replace("steal", "palm").replace("STEAL", "palm"));
    assert!(edited(OTHER).contains("palm(2)"));

    editor.open(MOVES, STEAL);
    let changes = editor.rename(MOVES, "pocket", "sleeve").unwrap()["changes"].take();
    assert!(editor.edited(OTHER, &changes[editor.uri(OTHER)]).contains("show sleeve"));
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new();
    let text = "let a = 1; let b = 2; take a to hand; layout b by 2; pickup a; say size(grid)\n";
    editor.open(MINE, text);
    for (marked, new) in [
        ("let |a", "b"),
        ("let |a", "peirce"),
        ("let |a", "as"),
        ("let |a", "deck"),
        ("let |a", "two words"),
        ("hand", "grid"),
        ("grid", "square"),
        ("size", "length"),
    ] {
        assert!(editor.rename(MINE, marked, new).is_err(), "{marked} to {new}");
    }
    assert!(editor.rename(MINE, "let |a", "señal").is_ok());
    editor.replace(MINE, "\n", "\ncut a +");
    assert!(editor.rename(MINE, "let |a", "c").unwrap_err().message.contains("mistake"));
    assert!(editor.rename(MINE, "let |b", "c").is_ok());
}

#[test]
fn a_pile_keeps_its_place_in_the_alphabet_where_a_card_has_a_twin() {
    let mut editor = Editor::new();
    for hand in ["", "pile hand"] {
        let moves = format!("{hand}\ntake 1 to hand; take 1 to pocket; put AS on deck");
        editor.open(MINE, &format!("deck [AS AS]\n{moves}"));
        assert!(editor.rename(MINE, "to |hand", "sleeve").unwrap_err().message.contains("twice"));
        assert!(editor.rename(MINE, "to |pocket", "box").is_err());
        assert!(editor.rename(MINE, "to |hand", "left").is_ok());
        for deck in ["", "deck mnemonica", "deck [AS KH]"] {
            editor.open(MINE, &format!("{deck}\n{moves}"));
            assert!(editor.rename(MINE, "to |hand", "sleeve").is_ok(), "{deck}");
        }
    }
}

#[test]
fn unsaved_text_wins_over_the_disk_until_it_is_closed() {
    let mut editor = with_three_scripts();
    editor.diagnostics(MINE, &[]);
    editor.open(MOVES, &STEAL.replace("(n)", "(n, m)"));
    editor.diagnostics(MINE, &["wrong-arguments"]);
    editor.replace(MOVES, "{ take", "{ take take");
    let mistake = editor.diagnostics(MINE, &["syntax"]).remove(0);
    assert_eq!(mistake["relatedInformation"][0]["location"]["uri"], *editor.uri(MOVES));
    editor.close(MOVES);
    editor.diagnostics(MINE, &[]);
    fs::remove_file(editor.folder.path(MOVES)).unwrap();
    editor.diagnostics(MINE, &["unreadable-file"]);
}
