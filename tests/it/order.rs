//! The moves that `explain` offers must really restore the order.

use crate::support::patter;

#[test]
fn the_way_back_restores_the_order() {
    let routines = [
        "deck 10; cut 3",
        "deck 10; reverse",
        "deck 9; reverse; cut 2",
        "deck peirce; deal 12 piles; pickup peirce",
        "deck 10; cut 4; deal 3 piles face up; pickup peirce",
        "deck 52; repeat 3 { faro out }",
        "deck 52; repeat 3 { faro in }",
        "deck 52; repeat 51 { faro in }",
        "deck 53; repeat 2 { faro out }",
        "deck 11; faro in",
        "deck 20; take 9 to hand; cut 5",
    ];
    for routine in routines {
        let explained = patter(&["run", "-e", &format!("{routine}; explain")]).stdout;
        let moves = explained.split('`').nth(1).unwrap_or_else(|| panic!("{routine}: {explained}"));
        let moves = moves.split_whitespace().collect::<Vec<_>>().join(" ");
        let output =
            patter(&["check", "-e", &format!("{routine}; {moves}; assert order sort(order)")]);
        assert_eq!(output.status, 0, "{routine}; {moves}: {output:?}");
    }
}
