//! What needs a real terminal, a signal or a special file.

use std::fs;
use std::process::Stdio;

use rexpect::session::{PtySession, spawn_command};

use super::ENDLESS;
use crate::support::Folder;

fn on_terminal(folder: &Folder, arguments: &[&str]) -> PtySession {
    let mut command = folder.command(arguments);
    command.env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

#[test]
fn red_cards_are_red_on_a_terminal_unless_colour_is_unwanted() {
    let folder = Folder::new();
    assert!(on_terminal(&folder, &["-e", "deck [AH]"]).exp_eof().unwrap().contains("\x1b[31m"));

    let mut command = folder.command(&["-e", "deck [AH]"]);
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    let shown = spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
    // A slow machine also draws the progress line, whose escapes only move and erase.
    let sets_a_style = |escape: &str| {
        escape.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
    };
    assert!(
        shown.contains("1 card") && !shown.split("\x1b[").skip(1).any(sets_a_style),
        "{shown:?}"
    );
}

#[test]
fn a_long_check_shows_progress_and_stops_on_ctrl_c() {
    let folder = Folder::new();
    let mut session = on_terminal(&folder, &["check", "-e", ENDLESS]);
    session.exp_string("MiB").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("Undecided").unwrap();
}

#[test]
fn ask_asks_again_after_a_typing_error() {
    let folder = Folder::new();
    let mut session = on_terminal(&folder, &["--ask", "-e", "choose n in 1..5; say \"got {n}\""]);
    for (answer, reply) in [("9", "Try again"), ("4", "got 4")] {
        session.exp_string("> ").unwrap();
        session.send_line(answer).unwrap();
        session.exp_string(reply).unwrap();
    }
}

#[test]
fn watching_follows_used_files_and_stack_files() {
    for (command, good, bad) in [
        (["check", "a/main.trick"], "Proved", "Refuted"),
        (["test", "a"], " 0 failed", " 1 failed"),
    ] {
        let folder = Folder::new()
            .with(
                "a/main.trick",
                "use \"../b/card.trick\"; deck from \"../c/stack.txt\"; assert deck[1] == top",
            )
            .with("b/card.trick", "const top = AS")
            .with("c/stack.txt", "AS KH");
        let mut session = on_terminal(&folder, &[&command[..], &["--watch"]].concat());
        session.exp_string(good).unwrap();
        for (file, text, verdict) in
            [("b/card.trick", "const top = KH", bad), ("c/stack.txt", "KH AS", good)]
        {
            session.exp_string("Watching").unwrap();
            fs::write(folder.path("draft"), text).unwrap();
            fs::rename(folder.path("draft"), folder.path(file)).unwrap();
            session.exp_string(verdict).unwrap();
        }
        session.send_control('c').unwrap();
        session.exp_eof().unwrap();
    }
}

#[test]
fn watching_outlasts_a_folder_and_sees_new_folders_and_links() {
    for (command, good, bad) in [
        (["check", "a/main.trick"], "Proved", "Refuted"),
        (["test", "a"], " 0 failed", " 1 failed"),
    ] {
        let folder = Folder::new().with("a/main.trick", "assert true").with("far", "assert false");
        let mut session = on_terminal(&folder, &[&command[..], &["--watch"]].concat());
        session.exp_string(good).unwrap();
        fs::remove_dir_all(folder.path("a")).unwrap();
        session.exp_string("can't be read").unwrap();
        fs::create_dir(folder.path("a")).unwrap();
        std::os::unix::fs::symlink("../far", folder.path("a/main.trick")).unwrap();
        session.exp_string(bad).unwrap();
        let folder = folder.with("far", "assert 1 + 1 == 2");
        session.exp_string(good).unwrap();
        if command[0] == "test" {
            let _folder = folder.with("a/new/deep/more.trick", "assert false");
            session.exp_string(bad).unwrap();
        }
    }
}

#[test]
fn a_save_cancels_the_check_that_is_running() {
    for (command, good) in [("check", "Proved"), ("test", " 0 failed")] {
        let folder = Folder::new().with("a.trick", ENDLESS);
        let mut session =
            on_terminal(&folder, &[command, "a.trick", "--watch", "--timeout", "9999"]);
        session.exp_string("MiB").unwrap();
        fs::write(folder.path("a.trick"), "assert true").unwrap();
        let before = session.exp_string(good).unwrap();
        assert!(!before.to_lowercase().contains("undecided"), "{before}");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let folder = Folder::new();
    let mut command = folder.command(&["-e", "let n = 0; while true { n = n + 1; say n }"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let output = Folder::new().command(&["-e", "say 1"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("no space left"));
}

#[test]
fn a_report_may_go_to_standard_output_even_where_that_is_a_file() {
    let folder = Folder::new().with("a.trick", "cut 1");
    let file = fs::File::create(folder.path("out")).unwrap();
    assert!(
        folder
            .command(&["test", "--junit", "/dev/stdout"])
            .stdout(file)
            .status()
            .unwrap()
            .success()
    );
    let text = folder.read("out");
    assert!(text.contains("a.trick\n<?xml") && text.ends_with("1 passed, 0 failed\n"), "{text}");
}
