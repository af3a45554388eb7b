//! What version 0.1.0 stored still opens whole. The files are never written anew: a later format
//! gets a folder of its own. The history is opened in `repl::terminal`.

use serde_json::json;

use crate::support::{Folder, stored};

#[test]
fn a_saved_deck_opens_in_each_form() {
    let saved = "deck mnemonica + [joker]; cut 5; flip deck[1..2]; let saved = deck";
    for name in ["deck.txt", "deck.csv", "deck.tsv", "deck.json", "deck.svf"] {
        let script = format!("{saved}; deck from \"{name}\"; assert deck == saved");
        let folder = Folder::new().with(name, stored(name));
        let report = folder.patter(&["check", "-e", &script, "--json"]).json();
        assert_eq!(report["verdict"], "proved", "{name}: {report}");
        assert_eq!(report["diagnostics"], json!([]), "{name}");
    }
}

#[test]
fn a_routine_saved_from_the_repl_is_performed_and_loaded() {
    let folder = Folder::new().with("saved.trick", stored("saved.trick"));
    let report = folder.patter(&["run", "saved.trick", "--json"]).json();
    assert_eq!(report["output"], json!(["Voilà ♠ \\ 3C"]));
    assert_eq!(report["piles"], json!({ "deck": ["3C", "4D", "5S", "AS", "2H"] }));

    folder.patter_with_input(&[], ":load saved.trick\n:save again.trick\n");
    assert_eq!(folder.read("again.trick"), folder.read("saved.trick"));
}

#[test]
fn a_script_saved_as_windows_1252_keeps_every_character() {
    let bytes = stored("windows-1252.trick");
    assert!(str::from_utf8(&bytes).is_err() && bytes.ends_with(b"\r\n"));
    let report = Folder::new().with("my.trick", bytes).patter(&["run", "my.trick", "--json"]);
    assert_eq!(report.json()["output"], json!(["“Voilà” – déjà vu, 5 €"]));
}
