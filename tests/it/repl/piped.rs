use super::piped;
use crate::support::Folder;

#[test]
fn a_value_is_printed_with_no_prompt_and_no_greeting() {
    let output = piped("deck[1]\n1 + 2\nsize(deck)\nlet n = 4\nn\nDECK[-1] == AS\nsize(deck)\n");
    assert_eq!(
        (output.status, &*output.stdout, &*output.stderr),
        (0, "AH\n3\n52\n4\ntrue\n52\n", "")
    );
}

#[test]
fn a_look_into_the_deck_among_moves_lays_no_new_one() {
    let output = piped("deck 7\ncut 5; deck[1]\nrepeat 2 { deck[1]; cut 1 }\nsize(deck)\n");
    assert!(output.stdout.ends_with("\n7\n") && !output.stdout.contains("1 card"), "{output:?}");
}

#[test]
fn the_table_is_drawn_only_when_it_changes() {
    let output = piped("deck 3\nlet n = 1\ncut 0\ncut n\ncut 1; show\n");
    assert_eq!(output.stdout.matches("deck (3 cards").count(), 3, "{output:?}");
}

#[test]
fn peirces_piles_fit_the_width() {
    let folder = Folder::new();
    for width in [40, 80] {
        let mut command = assert_cmd::Command::from_std(folder.command(&[]));
        let output = command
            .env("COLUMNS", width.to_string())
            .write_stdin("deck 53\ndeal 31 piles\n")
            .output()
            .unwrap();
        let drawing = String::from_utf8(output.stdout).unwrap();
        assert!(
            drawing.contains("31 piles")
                && drawing.lines().all(|line| line.chars().count() <= width),
            "{drawing}"
        );
    }
}

#[test]
fn a_failed_entry_changes_nothing_and_sets_the_status() {
    let output = piped("deck 5\nlet n = 1\nn = 2; cut 2; cut 9\nsay \"= {n} {deck}\"\n");
    assert_eq!((output.status, output.said()), (1, vec!["1 [1, 2, 3, 4, 5]"]));
    assert_eq!(piped("cut 99\nshufle\ncut 1\n").status, 2);
}

#[test]
fn an_open_block_at_the_end_is_an_error() {
    let output = piped("repeat 2 {\n  say \"= in\"\n");
    assert_eq!((output.status, output.said()), (2, vec![]));
    assert!(output.stderr.contains("never closed"), "{output:?}");
}

#[test]
fn choices_are_told_once_and_kept() {
    let output = piped(
        "shuffle\nchoose n in 1..1000000\nsay \"= {n} {deck}\"\n:undo\n:undo\n:redo\n\
         say \"= {n} {deck}\"\n",
    );
    let [first, second] = output.said()[..] else { panic!("{output:?}") };
    assert_eq!(first, second);
    let told: Vec<_> =
        output.stdout.lines().filter_map(|line| line.strip_prefix("? n = ")).collect();
    assert_eq!(told, [first.split(' ').next().unwrap()]);
}

#[test]
fn each_call_of_an_earlier_move_speaks_once() {
    assert_eq!(
        piped("move greet(n) { say \"= {n}\" }\ngreet(1)\ncut 1\ngreet(2)\n").said(),
        ["1", "2"]
    );
}

#[test]
fn patter_that_cannot_be_evaluated_fails_after_a_choice_too() {
    assert_eq!(piped("shuffle\nsay deck[99]\n").status, 1);
}

#[test]
fn a_value_cannot_carry_a_move_along() {
    let output = piped("1; cut 2\n");
    assert_eq!((output.status, &*output.stdout), (2, ""));
}

#[test]
fn a_warning_is_given_once() {
    assert_eq!(
        piped("let down = 10..1\ncut 1\nshufle\ncut 1\n").stderr.matches("warning[").count(),
        1
    );
}

#[test]
fn a_redefinition_binds_later_entries_only() {
    let output = piped(
        "deck 5\nmove step { cut 1 }\nstep\nmove step { cut 2 }\nstep\nsay \"= {deck[1]}\"\n",
    );
    assert_eq!((output.said(), &*output.stderr), (vec!["4"], ""));
}

#[test]
fn a_library_name_that_was_used_cannot_be_taken_over() {
    let output = piped(
        "deck 5\nduck(size([1]))\nconst size = 2\nmove duck(n) { cut size }\n\
         say \"= {deck[size]}\"\n",
    );
    assert_eq!(
        (output.said(), output.stderr.matches("error[").count()),
        (vec!["3"], 1),
        "{output:?}"
    );
}

#[test]
fn a_later_pile_cannot_change_what_a_name_meant() {
    let output =
        piped("let wanted = red\ntake 1 to red\ntake 1 to black\nsay \"= {wanted} {black}\"\n");
    assert_eq!((output.status, output.said()), (2, vec!["red [AH]"]), "{output:?}");
}

#[test]
fn a_whole_script_may_be_piped_in() {
    let script = r#"
        # Names are used above the lines that make them.
        deck 6
        say "= {size(hand)}"
        grab(n)
        if size(hand) == 9 { say "= nine" }

        else { say "= {hand}" }
        let word = if n == 2 then "two"
          else "other"
        either { say "= {word}" }
        or { say "= {word}" }
        or { say "= {word}" }
        move grab(count) {
          take count to hand
        }
        const n = 2
        pile aside
        take 1 to aside
        put aside under deck
        say "= {deck}"
    "#;
    let output = piped(script);
    assert_eq!(
        (output.status, output.said()),
        (0, vec!["0", "[1, 2]", "two", "[4, 5, 6, 3]"]),
        "{output:?}"
    );
}

#[test]
fn a_slip_is_explained_as_what_it_resembles() {
    for (slip, help) in [
        ("hnad", "`hand`?"),
        ("shufle", "`shuffle`?"),
        ("size(dekc)", "`deck`?"),
        ("undo", "`:undo`"),
    ] {
        let output = piped(&format!("take 1 to hand\n{slip}\n"));
        assert!(output.stderr.contains(help) && output.stderr.contains(":2:"), "{output:?}");
    }
}

#[test]
fn undo_brings_back_what_reset_cleared() {
    let output = piped(
        ":undo\ndeck 3\n# a note\n:reset\nsay \"= {size(deck)}\"\n:undo\n:undo\n\
         say \"= {size(deck)}\"\n:redo\n",
    );
    assert_eq!((output.status, output.said()), (0, vec!["52", "3"]));
    assert!(output.stdout.contains("nothing to undo") && output.stdout.contains("nothing to redo"));
}

#[test]
fn questions_are_answered_at_once_and_once_only() {
    let output = piped(
        "shuffle\nodds value(deck[1]) == 1\nlet key = deck[1]\ncut 1\ndeduce deck[-1] from key\n",
    );
    assert_eq!((output.status, output.stdout.matches(" 1/13").count()), (0, 1), "{output:?}");
    assert!(output.stdout.contains("is always key"), "{output:?}");

    let output = piped(
        "deck 8\nrepeat any { either { faro in } or { faro out } }\nreach value(deck[6]) == 1\n",
    );
    assert!(output.stdout.contains("faro in, faro out, faro in"), "{output:?}");
}

#[test]
fn a_table_is_answered_at_once_even_in_a_loop() {
    let output = piped("deck 6\nfor m in 1..2 { riffle; odds value(deck[1]) == 1 for each m }\n");
    assert!(output.stdout.contains("2  325/1024"), "{output:?}");
}

#[test]
fn a_false_deduction_does_not_stand() {
    let output = piped("deck 4\nshuffle\ndeduce deck[1] from deck[2]\n:check\n");
    assert_eq!(output.status, 1);
    assert!(
        output.stdout.lines().last().unwrap().contains("No claim")
            && output.stdout.contains("Refuted")
    );
}

#[test]
fn check_covers_the_choices_that_were_not_made() {
    let output = piped("choose n in 1..500\nassert n != 7\n:check\n");
    // Once in 500 times the performance itself meets the failure.
    assert!(output.status == 1 && output.stdout.contains("n = 7\n"), "{output:?}");
}

#[test]
fn find_is_solved_again_as_claims_are_added() {
    let output = piped(
        "deck 8\nfind k in 1..7\nchoose j in k..7\ncut k\nassert value(deck[1]) > 4\n\
         say \"= {k}\"\nassert k < 0\n",
    );
    assert!(
        output.stdout.contains("k = 1 to 7") && output.stdout.contains("k = 4 to 7"),
        "{output:?}"
    );
    assert_eq!((output.status, output.said()), (1, vec!["4"]));
}

#[test]
fn a_followed_card_is_marked_until_told_otherwise() {
    let output = piped("deck 3\n:follow deck[2]\ncut 1\n:follow\ncut 1\n:follow QH\n");
    assert_eq!((output.status, output.stdout.matches('*').count()), (2, 2), "{output:?}");
}

#[test]
fn a_followed_card_may_have_a_word_or_a_twin() {
    for (cards, marked) in [("deck[2]", "[star] [star]*[  A♠]\n"), ("\"star\"", "[star]*[star]*")]
    {
        let output = piped(&format!("deck [\"star\", \"star\", AS]\n:follow {cards}\n"));
        assert!(output.stdout.contains(marked), "{output:?}");
    }
}

#[test]
fn explain_and_help_answer_and_quit_needs_no_colon() {
    let output = piped("faro out\n:explain\n:help deal\nhelp duck\n:help\nquit\nsay \"= late\"\n");
    for expected in ["Period: 8", "deal N piles", "duck(n, p = deck)", ":save FILE"] {
        assert!(output.stdout.contains(expected), "{expected}: {output:?}");
    }
    assert_eq!((output.status, output.said()), (0, vec![]));
    assert_eq!(piped("move exit { say \"= mine\" }\nexit\n").said(), ["mine"]);
}

#[test]
fn help_on_a_move_of_ones_own_shows_its_latest_declaration() {
    let output = piped("move m(a) { }\n# Halves.\nmove m(b, c = 2) { }\nlet deal = 1\n:help m\n");
    assert!(output.stdout.ends_with("# Halves.\nmove m(b, c = 2)\n"), "{output:?}");
    assert!(piped("let deal = 1\n:help deal\n").stdout.contains("deal N piles"));
}

#[test]
fn a_mistyped_command_says_what_to_type() {
    for (slip, help) in [
        (":udno", "`:undo`"),
        (":save", "`:save FILE`"),
        (":undo 2", "`:undo`"),
        (":help dael", "deal"),
    ] {
        let output = piped(slip);
        assert!(output.status == 2 && output.stderr.contains(help), "{output:?}");
    }
}

#[test]
fn what_the_repl_does_not_do_is_said() {
    assert!(piped(":check\n").stdout.contains("no entries to check"));
    assert!(piped("test \"t\" { assert false }\n").stdout.contains("Only `patter test` runs it"));
    assert!(piped(":follow queen of hearts\n").stderr.contains("is no card on the table"));
    assert!(piped("?\n").stdout.contains(":undo"));
}

#[test]
fn a_script_in_utf16_can_be_piped_in() {
    let folder = Folder::new();
    let bytes: Vec<u8> = "\u{feff}let n = 2\r\nsay \"{n} ♠\"\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let output =
        assert_cmd::Command::from_std(folder.command(&[])).write_stdin(bytes).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "2 ♠\n");
}

#[test]
fn a_script_in_windows_1251_reads_the_same_from_a_file_and_a_pipe() {
    let bytes = encoding_rs::WINDOWS_1251.encode("say \"Выберите карту\"\nsay \"я\"").0;
    let folder = Folder::new().with("my.trick", &bytes);
    for call in [&["run", "my.trick"][..], &["run", "-"], &[]] {
        let mut command = assert_cmd::Command::from_std(folder.command(call));
        let output = command.write_stdin(&*bytes).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "Выберите карту\nя\n");
    }
}

#[test]
fn a_secret_is_kept_from_one_entry_to_the_next() {
    let output = piped(
        "deck 5\nlet c = deck[1]\nspectator secretly choose k in [2]\nlet n = k\ncut n\n\
         say \"= {n}\"\nn\n:follow c\nspectator secretly take n to pocket\nput c on deck\n\
         say size(pocket)\nask told = n\nsay \"= {told}\"\n",
    );
    assert_eq!(output.stderr.matches("error[").count(), 4, "{output:?}");
    assert_eq!(output.stderr.matches("error[not-known]").count(), 4, "{output:?}");
    assert_eq!(output.said(), ["2"]);
}

#[test]
fn help_on_a_word_lists_what_has_to_do_with_it() {
    for (word, found) in [
        ("spell", "spell_to"),
        ("stack", "mnemonica"),
        ("force", "ten-twenty"),
        ("control", "Seems"),
    ] {
        let output = piped(&format!(":help {word}\n"));
        assert!(output.status == 0 && output.stdout.contains(found), "{output:?}");
    }
}

#[test]
fn a_question_is_answered_without_the_earlier_ones() {
    let earlier = "deck 4\nfor m in 1..2 { riffle; odds value(deck[1]) > 0 for each m is 1 }
        reach value(deck[1]) == 2\ndeduce value(deck[1]) from deck\n";
    let output = piped(&format!("{earlier}say \"= new\"\naverage value(deck[1])\n"));
    let (_, new) = output.stdout.split_once("= new").unwrap();
    assert!(new.contains("average") && !new.contains("claim") && !new.contains("goal"), "{new}");
    let output = piped(&format!("{earlier}say \"= new\"\n:check\n"));
    let (_, all) = output.stdout.split_once("= new").unwrap();
    assert!(all.contains("as claimed") && all.contains("goal"), "{all}");
}

#[test]
fn a_question_keeps_the_earlier_ones_that_bear_on_it() {
    let deduced = "spectator secretly choose n in 1..3\nask twice = 2 * n\ndeduce n from twice
        cut n\nodds deck[1] == 2H is 1/3\n";
    let sought = "find k in 1..4\nchoose n in 1..4\nodds n <= k is 3/4\naverage k is 3\n";
    for entries in [deduced, sought] {
        let output = piped(entries);
        assert_eq!(output.status, 0, "{output:?}");
    }
}
