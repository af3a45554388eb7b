//! An entry goes on from where the last one stopped, and gets where the saved script does.

use super::piped;
use crate::support::Folder;

/// Each holds entries, between `|`, that hand something on to later ones.
const SESSIONS: &[&str] = &[
    "let a = deck[1]|let b = [a, [deck[2]]]|deck [KH 2H AH]|say \"= {position(a)} {b}\"",
    "let top = deck[1]|move fresh { deck [KH AH] }|fresh|say \"= {position(top)}\"",
    "deck [AS AS KH]|let twin = deck[2]|cut 1|say \"= {position(twin)}\"",
    "take 2 to zebra|choose p in [zebra]|choose q in [[zebra]]|take 1 to ant|say \"= {p} {q}\"",
    "take 4 to zebra|deal 2 piles from zebra|take 1 to ant|pickup|say \"= {zebra} {ant}\"",
    "pile b|pile a|take 1 to a|cut 1|take 2 to b|say \"= {a} {b}\"|put a on deck|put b on deck",
    "deck 10|deal 3 piles face up|let n = 1|pickup peirce|say \"= {deck}\"",
    "deck 6|layout 2 by 3|let n = 1|say \"= {columns(grid)}\"",
    "pile grid|deck 4|layout 2 by 2|say \"= {grid}\"|put grid on deck",
    r#"deck [backed(AS, "red"), KH]|cut 1|let c = deck[2]|say "= {back(c)} {back(deck[1])}""#,
    "let xs = [1, 2]|let ys = xs|xs[1] = 9|say \"= {xs} {ys}\"",
    "let n = 1|let n = n + 1|n = n * 5|if true { let n = 0 }|say \"= {n}\"",
    "const k = 1|function f(x) = x + k|const k = k + 9|say \"= {f(0)} {k}\"|say \"= {f(k)}\"",
    "const k = 1|say k|:undo|:undo|const k = 2|say \"= {k}\"",
    "cut 1|cut 2|:undo|deck[1]|:redo|# note|:reset|cut 5|:undo|:undo|say \"= {deck[1]}\"",
    "move steal(where) { take 1 to where }|steal(pocket)|steal(pocket)|say \"= {pocket}\"",
    "use \"moves.trick\"|step|move step { cut 7 }|say \"= {deck[1]}\"",
    "duck(1)|use \"moves.trick\"|say \"= {deck[1]}\"",
    "deck 8|find k in 1..7|cut k|assert value(deck[1]) > 4|say \"= {k} {deck}\"",
];

#[test]
fn the_saved_script_says_what_the_entries_said() {
    for session in SESSIONS {
        let folder =
            Folder::new().with("moves.trick", "move step { cut 3 }; move duck(n) { flip }");
        let input = session.replace('|', "\n") + "\n:save my.trick\n";
        let typed = folder.patter_with_input(&[], &input);
        let performed = folder.patter(&["run", "my.trick"]);
        assert_eq!((typed.status, performed.status), (0, 0), "{session}: {typed:?} {performed:?}");
        assert!(
            !typed.said().is_empty() && typed.said() == performed.said(),
            "{session}: {typed:?}"
        );
    }
}

#[test]
fn choices_stay_as_they_fell_when_all_is_performed_again() {
    let look = "say \"= {n} {deck}\"";
    let input = format!("shuffle\nchoose n in 1..999999\n{look}\nmove flip {{ }}\n{look}\n");
    let output = piped(&input);
    let [first, second] = output.said()[..] else { panic!("{output:?}") };
    assert_eq!(first, second);
}

#[test]
fn what_the_performer_knows_is_handed_on() {
    for (session, is_honest) in [
        ("spectator secretly choose n in 1..3|let m = n|cut 1|cut m", false),
        ("spectator secretly choose n in 1..3|ask m = n|cut 1|cut m", true),
        ("let c = deck[1]|spectator cut 1|put c on deck", true),
        ("let c = deck[1]|spectator cut 1|if true { shuffle }|cut 1|put c on deck", false),
        ("spectator cut 1|let c = deck[1]|shuffle|:undo|put c on deck", true),
        ("take 1 to b|spectator secretly take any to b|let n = 1|say size(b)", false),
        ("take 1 to b|spectator secretly take any to b|take 0 to a|say size(a)", true),
        ("take 1 to b|spectator secretly take any to b|take 0 to a|say size(b)", false),
        ("spectator secretly choose n in 1..1|let k = 0|deduce n from k|say n", true),
    ] {
        let text = session.replace('|', "\n");
        let typed = piped(&text);
        assert_eq!(typed.status == 0, is_honest, "{session}: {typed:?}");
        assert_eq!(typed.stderr.contains("not-known"), !is_honest, "{session}: {typed:?}");
    }
}

#[test]
fn an_undo_draws_the_table_as_it_was() {
    let input = "deck backed([AS KH 4C], \"red\")\npile own\ntake 1 to own\nflip\n:undo\n";
    let output = piped(input);
    let (before, undone) = output.stdout.split_once("Undone: flip\n").unwrap();
    assert!(undone.contains("own") && before.contains(undone), "{output:?}");
}

#[test]
fn lints_know_of_the_earlier_entries() {
    for (input, warnings) in [
        ("shuffle\nlet key = deck[1]\ndeduce deck[1] from key", 0),
        ("let key = deck[1]\ndeduce deck[1] from key", 1),
        ("take 1 to hand\ntake 1 to hnad\ntake 1 to hnad\ntake 1 to hand", 1),
    ] {
        let output = piped(input);
        assert_eq!(output.stderr.matches("warning[").count(), warnings, "{output:?}");
    }
}

#[test]
fn a_failure_in_an_earlier_move_is_shown_at_its_line() {
    let output = piped("cut 1\nmove deep {\n  repeat 2 { take 30 to hand }\n}\ncut 1\ndeep\n");
    for part in ["<entries>:3:14", " 6 │ deep", "round 2 of the loop at line 3"] {
        assert!(output.stderr.contains(part), "{output:?}");
    }
}
