use itertools::Itertools;
use serde_json::json;

use super::editor::{Editor, each};
use crate::support::Folder;

const MINE: &str = "my.trick";
/// No machine gets through this.
const ENDLESS: &str =
    "let n = 0; repeat 1000000000000 { n = (n * n + 1) mod 1000003; cut n mod 52 }";

#[test]
fn a_mistake_is_marked_in_its_place_and_its_fix_mends_it() {
    let mut editor = Editor::new();
    editor.open(MINE, "let total = 1\r\nsay \"🃏\"; say [A♠, total]\r\n");
    editor.diagnostics(MINE, &[]);
    editor.replace(MINE, "total]", "totl]");
    let mistake = editor.diagnostics(MINE, &["unknown-name"]).remove(0);
    assert_eq!(editor.covered(MINE, &mistake["range"]), "totl");
    assert!(mistake["message"].as_str().unwrap().contains("did you mean `total`?"));
    let fixes = editor.ask("codeAction", MINE, "to|tl");
    let edits = &fixes[0]["edit"]["changes"][editor.uri(MINE)];
    assert_eq!(editor.edited(MINE, edits), "let total = 1\r\nsay \"🃏\"; say [A♠, total]\r\n");

    editor.replace(MINE, "totl]", "5..1]");
    assert_eq!(editor.diagnostics(MINE, &["backward-range"])[0]["severity"], 2);
}

#[test]
fn a_half_typed_line_gets_completions_and_a_signature() {
    let mut editor = Editor::new();
    editor.open(MINE, "take 5 to hand\nsay \"🃏\"; duck(3, ha");
    let items = editor.ask("completion", MINE, ", ha|");
    let hand = items.as_array().unwrap().iter().find(|item| item["label"] == "hand").unwrap();
    assert!(editor.edited(MINE, &json!([hand["textEdit"]])).ends_with("duck(3, hand"));
    let help = editor.ask("signatureHelp", MINE, ", ha|");
    assert_eq!(help["signatures"][0]["label"], "duck(n, p = deck)");
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], json!([8, 16]));
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn hovering_over_a_move_shows_the_table_after_it() {
    let mut editor = Editor::new();
    editor.open(MINE, "deck [AS 2S 3S 4S]\ndeal 2 piles face up\npickup\n");
    let hover = editor.ask("hover", MINE, "de|al");
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(
        text.contains("   1   3♠    4♠\n   2   A♠    2♠\n") && text.contains("rotation"),
        "{text}"
    );
    assert_eq!(editor.covered(MINE, &hover["range"]), "deal");
    assert!(editor.ask("hover", MINE, "pickup\n|").is_null());

    editor.replace(MINE, "pickup\n", "cut (\nflip");
    let hover = editor.ask("hover", MINE, "de|al").to_string();
    assert!(hover.contains("3♠    4♠") && hover.contains("Line 3 has a mistake"), "{hover}");
    editor.replace(MINE, "cut (", "cut nothing");
    assert!(!editor.ask("hover", MINE, "flip").to_string().contains('♠'));
}

#[test]
fn the_words_of_a_script_stay_text_in_a_hover() {
    let mut editor = Editor::new();
    editor.open(MINE, "# ``` <b>\nconst n = 1");
    let hover = editor.ask("hover", MINE, "|n =");
    assert_eq!(hover["contents"]["value"], "````patter\n# ``` <b>\nconst n = 1\n````");
}

#[test]
fn the_outline_and_the_tokens_survive_a_mistake() {
    let mut editor = Editor::new();
    let text =
        "const n = 1\r\ncut (\r\nmove m(p) {\r\n  put A♠ on p # 🃏\r\n}\r\ntest \"🃏\" { m(deck) }";
    editor.open(MINE, text);
    let outline = editor.ask("documentSymbol", MINE, "");
    assert_eq!(each(&outline, "name"), ["n", "m", "🃏"]);
    assert!(editor.covered(MINE, &outline[1]["range"]).ends_with("🃏\r\n}"));

    let data = editor.ask("semanticTokens/full", MINE, "")["data"].take();
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let numbers = data.as_array().unwrap().iter().map(|number| number.as_u64().unwrap());
    let (mut line, mut start) = (0, 0);
    let tokens = numbers.tuples().map(|(down, along, length, kind, _)| {
        (line, start) = (line + down, if down == 0 { start + along } else { along });
        let [start, end] =
            [start, start + length].map(|at| json!({ "line": line, "character": at }));
        let token = editor.covered(MINE, &json!({ "start": start, "end": end }));
        format!("{token}:{}", legend[kind as usize].as_str().unwrap())
    });
    let tokens = tokens.format(" ").to_string();
    assert!(
        tokens.contains("put:keyword A♠:enumMember on:keyword p:parameter # 🃏:comment"),
        "{tokens}"
    );
    assert!(tokens.ends_with("m:method deck:keyword"), "{tokens}");
}

#[test]
fn formatting_keeps_the_line_ends_and_leaves_a_mistake_alone() {
    let mut editor = Editor::new();
    editor.open(MINE, "cut 1\r\nput  A♠ on deck;cut 2\r\ncut 3");
    let edits = editor.ask("formatting", MINE, "");
    assert_eq!(editor.edited(MINE, &edits), "cut 1\r\nput A♠ on deck; cut 2\r\ncut 3\r\n");
    editor.replace(MINE, "cut 3", "cut (");
    assert!(editor.ask("formatting", MINE, "").is_null());
}

#[test]
fn formatting_a_selection_takes_in_whole_statements_and_no_more() {
    let mut editor = Editor::new();
    let text = "cut  1\n\nrepeat 2 {\ncut  2\n};if true {\nflip }\n\ncut  3\n";
    editor.open(MINE, text);
    let mut formatted = |from: &str, to: &str| {
        let mut params = editor.at(MINE, from);
        params["range"]["end"] = editor.at(MINE, to)["position"].take();
        let edits = editor.connection.request("textDocument/rangeFormatting", params).unwrap();
        if edits.is_null() { text.to_owned() } else { editor.edited(MINE, &edits) }
    };
    let middle = "cut  1\n\nrepeat 2 {\n  cut 2\n}\nif true {\n  flip\n}\n\ncut  3\n";
    assert_eq!(formatted("cut  2", "cut  2|"), middle);
    assert_eq!(formatted("fl|ip", "fl|ip"), middle);
    assert_eq!(formatted("1\n|", "cut  3"), middle);
    assert_eq!(formatted("", "3\n|"), middle.replace("cut  ", "cut "));
    assert_eq!(formatted("1\n|", "1\n|"), text);
    editor.replace(MINE, "repeat 2", "repeat 2 +");
    assert!(editor.ask("rangeFormatting", MINE, "cut  2").is_null());
}

#[test]
fn a_space_brings_up_the_forms_only_after_the_first_word() {
    let mut editor = Editor::new();
    editor.open(MINE, "deal 3 \nsay ");
    let mut after_space = |marked| {
        let mut params = editor.at(MINE, marked);
        params["context"]["triggerCharacter"] = " ".into();
        editor.connection.request("textDocument/signatureHelp", params).unwrap()
    };
    assert!(after_space("deal |")["signatures"][0]["label"].as_str().unwrap().contains("piles"));
    assert!(after_space("deal 3 |").is_null() && after_space("say |").is_null());
}

#[test]
fn verdicts_stand_beside_the_claims_and_follow_the_edits() {
    let refreshing = json!({ "workspace": { "inlayHint": { "refreshSupport": true } } });
    let mut editor = Editor::new();
    editor.open(MINE, "choose n in 1..4\nassert n < 5 # ♠\nodds n == 1\ntest \"t\" {\n}");
    let hints = editor.ask("inlayHint", MINE, "");
    assert_eq!(each(&hints, "label"), ["✓ proved", "→ 1/4 (25.00%)", "✓ proved"]);
    assert_eq!(hints[0]["position"], json!({ "line": 1, "character": 16 }));
    editor.replace(MINE, "1..4", "1..6");
    assert_eq!(editor.ask("inlayHint", MINE, "")[0]["label"], "✗ refuted: n = 5");
    editor.diagnostics(MINE, &["false-claim"]);

    let mut editor = Editor::within(Folder::new(), refreshing);
    editor.open(MINE, "assert true");
    while editor.ask("inlayHint", MINE, "") == json!([]) {
        editor.connection.told("workspace/inlayHint/refresh", |_| true);
    }
    assert_eq!(editor.ask("inlayHint", MINE, "")[0]["label"], "✓ proved");
}

#[test]
fn a_table_is_summed_up_beside_its_line_and_whole_on_hover() {
    let mut editor = Editor::new();
    editor.open(MINE, "for n in 1..2 {\nchoose k in 1..n\nodds k == 1 for each n\naverage n\n}");
    assert_eq!(
        each(&editor.ask("inlayHint", MINE, ""), "label"),
        ["→ 1: 100%; 2: 50.00%", "→ 3/2 = 1.5, pooling several visits"]
    );
    assert!(editor.ask("hover", MINE, "odds").to_string().contains("2  1/2"));
}

#[test]
fn endless_work_holds_nothing_up_and_is_cancelled() {
    let mut editor = Editor::new();
    editor.open(MINE, &format!("{ENDLESS}\nflip\nassert size(deck) == 52"));
    editor.diagnostics(MINE, &[]);
    let hints = editor.connection.begin("textDocument/inlayHint", editor.at(MINE, ""));
    let hover = editor.connection.begin("textDocument/hover", editor.at(MINE, "flip"));
    assert!(each(&editor.ask("completion", MINE, "fl|ip"), "label").contains(&"flip"));
    editor.connection.notify("$/cancelRequest", json!({ "id": hover }));
    assert_eq!(editor.connection.response(hover).unwrap_err().code, -32800);
    editor.replace(MINE, ENDLESS, "");
    assert_eq!(each(&editor.connection.response(hints).unwrap(), "label"), ["✓ proved"]);
}
