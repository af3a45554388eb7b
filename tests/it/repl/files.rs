use crate::support::Folder;

#[test]
fn only_the_entries_that_stand_are_saved() {
    let folder = Folder::new();
    folder.patter_with_input(
        &[],
        "# mine\ndeck 4\ncut 9\ndeck[1]\nflip\n:undo\nrepeat 2 {\n  cut 1\n}\n:save a b.trick\n",
    );
    assert_eq!(folder.read("a b.trick"), "# mine\ndeck 4\nrepeat 2 {\n  cut 1\n}\n");
}

#[test]
fn a_file_is_replaced_only_after_a_yes() {
    for (answer, kept, status) in
        [("", "old", 2), ("n", "old", 2), ("say \"= entry\"", "old", 2), ("y", "cut 1\n", 0)]
    {
        let folder = Folder::new().with("my.trick", "old");
        let output = folder.patter_with_input(&[], &format!("cut 1\n:save my.trick\n{answer}\n"));
        assert_eq!((&*folder.read("my.trick"), output.status), (kept, status), "{output:?}");
        assert_eq!(output.said().len(), usize::from(answer.starts_with("say")));
    }
}

#[test]
fn a_save_that_fails_loses_nothing() {
    let folder = Folder::new();
    let output = folder.patter_with_input(&[], "cut 1\n:save nowhere/my.trick\n:save my.trick\n");
    assert_eq!((output.status, &*folder.read("my.trick")), (2, "cut 1\n"));
}

#[test]
fn named_files_are_found_from_wherever_a_script_is_loaded_or_saved() {
    let script =
        "use \"moves.trick\"\nif true { deck from \"stacks/my.txt\" }\nstep\nsay \"= {deck[1]}\"\n";
    let folder = Folder::new()
        .with("act {1}/main.trick", script)
        .with("act {1}/moves.trick", "move step { cut 1 }")
        .with("act {1}/stacks/my.txt", "AS\nKH\n4C\n")
        .with("far/away/other", "");
    let input =
        ":load act {1}/main.trick\n:save far/away/copy.trick\n:save \"act {1}/copy.trick\"\n";
    let output = folder.patter_with_input(&[], input);
    assert_eq!((output.status, output.said()), (0, vec!["KH"]), "{output:?}");
    assert_eq!(folder.patter(&["run", "far/away/copy.trick"]).said(), ["KH"]);
    assert_eq!(folder.read("act {1}/copy.trick"), script);
}

#[test]
fn a_mistake_in_a_loaded_file_is_shown_at_its_own_line() {
    let folder = Folder::new().with("bad.trick", "deck 3\nshufle\n");
    let output =
        folder.patter_with_input(&[], "cut 1\ncut 1\n:load bad.trick\nsay \"= {size(deck)}\"\n");
    assert!(output.stderr.contains("bad.trick:2:1"), "{output:?}");
    assert_eq!(output.said(), ["52"]);
}

#[test]
fn a_script_on_the_command_line_is_performed_first() {
    let folder = Folder::new().with("my.trick", "const n = 3\ndeck n\nlet top = deck[1]\ncut 1");
    let output = folder
        .patter_with_input(&["repl", "my.trick", "--set", "n=5"], "say \"= {position(top)}\"\n");
    assert_eq!((output.status, output.said()), (0, vec!["5"]));
    assert!(folder.patter(&["repl", "my.trick", "--set", "m=5"]).stderr.contains("`m`"));
    assert_eq!(folder.patter(&["repl", "absent.trick"]).status, 2);
}

#[test]
fn a_script_that_fails_leaves_the_table_at_the_failing_step() {
    let script = "deck 5\nlet n = 0\nrepeat 9 { take 2 to hand; n = n + 1 }\nlet late = 1\n";
    let folder = Folder::new().with("bad.trick", script).with("good.trick", "say \"= {deck[1]}\"");
    let look = "say \"= {n} {hand} {deck}\"";
    let input = format!(
        "cut 1\n:load bad.trick\n{look}\nflip\nlate\n:save stuck.trick\n:undo\n\
         say \"= {{size(deck)}}\"\n:load bad.trick\n:load good.trick\n"
    );
    let output = folder.patter_with_input(&[], &input);
    assert_eq!(output.said(), ["2 [3, 4, 1, 2] [5]", "52", "2H"], "{output:?}");
    assert!(output.stdout.contains("its line 3, which is line 4 here"), "{output:?}");
    assert_eq!(output.stderr.matches("nothing after that can happen").count(), 2, "{output:?}");
    let saved = folder.patter(&["run", "stuck.trick", "--json"]).json();
    assert_eq!(saved["piles"]["deck"], serde_json::json!(["5"]));
    assert_eq!(folder.patter(&["repl", "bad.trick"]).status, 1);
}

#[test]
fn saving_never_replaces_a_file_that_the_entries_read() {
    let folder = Folder::new().with("st.txt", "AS KH");
    let output = folder.patter_with_input(&[], "deck from \"st.txt\"\n:save st.txt\ny\n");
    assert_eq!((output.status, &*folder.read("st.txt")), (2, "AS KH"));
}
