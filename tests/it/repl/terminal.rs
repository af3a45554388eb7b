//! Every key waits for the output that shows the REPL is ready for it, so no test depends on speed.

use rexpect::session::{PtySession, spawn_command};

use crate::support::{Folder, stored};

const PATIENCE_MS: u64 = 120_000;
/// The editor asks for bracketed paste just before it reads a key.
const READY: &str = "\x1b[?2004h";
const UP: &str = "\x1b[A";
/// Ctrl-P. `UP` would first climb the lines of a block.
const PREVIOUS_ENTRY: &str = "\x10";
const LEFT: &str = "\x1b[D";
const BACKSPACE: &str = "\x7f";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";

struct Terminal(PtySession);

impl Terminal {
    fn with(folder: &Folder, settings: &[(&str, &str)]) -> Self {
        let mut command = folder.command(&[]);
        command.env("TERM", "xterm").envs(settings.iter().copied());
        Self(spawn_command(command, Some(PATIENCE_MS)).unwrap())
    }

    fn open(folder: &Folder) -> Self {
        let mut terminal = Self::with(folder, &[]);
        assert!(terminal.until(READY).contains(":help"));
        terminal
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    fn until(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    /// Gives what is printed between Enter and the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(keys).press("\r").until("\x1b[?2004l");
        self.until(READY)
    }

    fn value(&mut self, keys: &str) -> String {
        self.enter(keys).trim().to_owned()
    }

    fn leave(mut self) {
        self.press(CTRL_D).0.exp_eof().unwrap();
        assert!(matches!(self.0.process().wait(), Ok(rexpect::process::WaitStatus::Exited(_, 0))));
    }
}

#[test]
fn a_line_can_be_edited_and_recalled() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    assert_eq!(terminal.value(&format!("19 + 2{}{BACKSPACE}00", LEFT.repeat(4))), "102");
    assert_eq!(terminal.value(&format!("{UP}0")), "120");
    terminal.enter("shufle");
    terminal.leave();
}

#[test]
fn tab_completes_every_kind_of_name() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.enter("take 3 to spectator; let secret = 7");
    assert_eq!(terminal.value("size(spec\t) + secr\t + digit_s\t(19)"), "20");
    assert!(terminal.enter("shuf\t spec\t kee\t 1..3; say 6 * 7").contains("42"));
    assert!(terminal.enter(":und\t").contains("Undone: shuffle spectator keeping"));
}

#[test]
fn a_statement_is_coloured_and_its_form_is_hinted() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.press("take").until("\x1b[36mtake");
    terminal.until(" to PILE");
    terminal.enter(" 1 to hand; move palm(n, p = hand) { }");
    terminal.press("palm(").until("palm(n, p = hand)");
}

#[test]
fn a_block_is_one_entry_and_stays_one_in_the_history_of_two_terminals() {
    let folder = Folder::new();
    let (mut one, mut other) = (Terminal::open(&folder), Terminal::open(&folder));
    assert_eq!(one.value("for n in 1..2 {\rsay n * 11\r}"), "11\r\n22");
    other.enter("7 * 7");
    one.enter("8 * 8");
    one.leave();
    other.leave();

    let mut later = Terminal::open(&folder);
    assert_eq!(later.value(&UP.repeat(3)), "11\r\n22");
    assert!(folder.read("history").contains("7 * 7\n8 * 8\n"));
}

#[test]
fn every_entry_of_a_stored_history_is_recalled() {
    const ENTRIES: usize = 6;
    let folder = Folder::new().with("history", stored("history"));
    let mut terminal = Terminal::open(&folder);
    // Each entry joins the history, so the same keys reach the next. The last is `:save`.
    for _ in 0..ENTRIES {
        terminal.enter(&PREVIOUS_ENTRY.repeat(ENTRIES));
    }
    terminal.leave();
    assert_eq!(folder.read("saved.trick").as_bytes(), stored("saved.trick"));
    assert!(folder.read("history").as_bytes().starts_with(&stored("history")));
}

#[test]
fn a_bad_byte_in_the_history_costs_no_entry() {
    let damaged = b"#V2\n6 * 7\nsay \"\xff\"\nsay \"\xc3\xa9\"\n";
    let folder = Folder::new().with("history", damaged);
    let mut terminal = Terminal::open(&folder);
    terminal.enter(UP);
    assert_eq!(terminal.value(&UP.repeat(3)), "42");
    terminal.leave();
    assert_eq!(folder.read("history"), "#V2\n6 * 7\nsay \"\u{fffd}\"\nsay \"é\"\n6 * 7\n");
    assert_eq!(std::fs::read(folder.path("history.damaged")).unwrap(), damaged);
}

#[test]
fn history_that_cannot_be_written_is_no_error() {
    let folder = Folder::new().with("file", "");
    let mut terminal = Terminal::with(&folder, &[("PATTER_HISTORY", "file/history")]);
    assert!(!terminal.until(READY).contains("error"));
    assert_eq!(terminal.value("1 + 1"), "2");
    terminal.leave();
}

#[test]
fn ctrl_c_drops_a_line_or_stops_an_entry_and_changes_nothing() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.enter("let n = 0");
    terminal.press("repeat 2 {\rn = 5").press(CTRL_C).until(READY);
    for _ in 0..2 {
        terminal.press("cut 1; say 111 * 3; while true { n = n + 1 }\r").until("333");
        assert!(terminal.press(CTRL_C).until(READY).contains("interrupted"));
    }
    assert_eq!(terminal.value("[n, deck[1]]"), "[0, AH]");
    terminal.leave();
}

#[test]
fn a_pasted_script_is_one_entry_and_pasted_values_are_shown() {
    let paste = |text: &str| format!("\x1b[200~{text}\x1b[201~");
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.enter(&paste("deck 5\rstep\r\rmove step {\r  cut 2\r}\r"));
    assert_eq!(terminal.value(&paste("let top = deck[1]\rtop\rsize(deck)")), "3\r\n5");
    terminal.enter(&paste(":undo\r:undo"));
    assert_eq!(terminal.value("size(deck)"), "52");
}

#[test]
fn what_stands_after_undo_is_saved_and_runs() {
    let folder = Folder::new().with("my.trick", "old");
    let mut terminal = Terminal::open(&folder);
    for entry in ["deck 5", "if true {\rcut 1\r}", "reverse", ":undo", "say \"= {deck}\""] {
        terminal.enter(entry);
    }
    for (answer, outcome) in [("", "left as it is"), ("y", "Saved 5 lines")] {
        assert_eq!(folder.read("my.trick"), "old");
        terminal.enter(":save my.\t");
        terminal.until("Replace it?");
        assert!(terminal.enter(answer).contains(outcome));
    }
    terminal.leave();
    assert!(folder.read("my.trick").contains("{\n  cut 1\n}"));
    assert_eq!(folder.patter(&["run", "my.trick"]).said(), ["[2, 3, 4, 5, 1]"]);
}

#[test]
fn a_file_that_has_changed_is_read_again() {
    let folder = Folder::new().with("st.txt", "AS KH");
    let mut terminal = Terminal::open(&folder);
    terminal.enter("deck from \"st.txt\"");
    std::fs::write(folder.path("st.txt"), "4C 2H 7D").unwrap();
    assert!(terminal.enter("say size(deck) * 111").contains("333"));
}

#[test]
fn a_dumb_terminal_gets_prompts_and_no_escape_codes() {
    let folder = Folder::new();
    let mut terminal = Terminal::with(&folder, &[("TERM", "dumb")]);
    let greeting = terminal.until("1> ");
    let answer = terminal.press("repeat 1 {\nsay 6 * 7\n}\n").until("4> ");
    assert!(answer.contains("42"), "{answer:?}");
    let shown = greeting + &answer;
    assert!(!shown.contains('\x1b'), "{shown:?}");
    terminal.leave();
}

#[test]
fn lines_typed_ahead_are_kept() {
    let folder = Folder::new();
    Terminal::open(&folder).press("let n = 111\rn = n * 3\rn\r").until("333");
}
