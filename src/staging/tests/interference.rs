//! The check is held to its meaning. Scripts are grown at random, a statement at a time, for as
//! long as it accepts them. In their performances, what the performer does next must follow from
//! what they have seen and been told so far.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::load;
use crate::base::budget::{Budget, Reason};
use crate::cards::{PileView, TableView};
use crate::compile::{EntryPoint, Purpose};
use crate::diagnostic::Span;
use crate::outcome::{ChoiceKind, Happening, Shown, SightKind, Step, Verdict};
use crate::perform::{Audience, Nobody, Performer, Random};
use crate::script::Script;

const SCRIPTS: u64 = 300;
const ATTEMPTS: usize = 6;
const PERFORMANCES: u64 = 30;

const OPENING: &str = "\
function second(x, y = x) = y
function swapped(i, x, y) = if i == 0 then x else swapped(i - 1, y, x)
move sink(x, p = deck) { repeat x { cut p at 1 } }
move unless(x) { if x == 1 { return 1 }; cut 1; return 2 }
move told(x) { if x == 1 { return 1 }; return 2 }
move hide(p) { spectator secretly take any 0..1 to p }
move mix(i) { if i > 0 { mix(i - 1) } else { shuffle } }
deck 7; take 0 to left; take 0 to right
spectator shuffle deck[1..3]
spectator secretly choose k in 1..2
let m = 1; let n = 2; let c = deck[1]; let d = deck[2]; let xs = [1, 2]
";

/// Tried at the end, to bring out whatever the check takes for known or tracked.
const PROBES: [&str; 5] = ["say m", "say n", "say xs", "put c on deck", "put d on deck"];

/// Each word in capitals stands for one of its line's alternatives. A `show` marks a moment at
/// which the performer sees the table, unless the spectator is acting secretly.
const GRAMMAR: &str = "\
DO: ACT; show | ACT; show | SET | SET | SET | LEARN | LEARN | spectator MOVE; show | FLOW | FLOW \
  | spectator secretly { HIDDEN; HIDDEN }; show | hide(POCKET); show \
  | spectator secretly { take NUMBER to left; VAR = wrap(MEASURE, 2); put left on deck }; show
ACT: MOVE | MOVE | secretly MOVE | say NUMBER | say NUMBER | sink(NUMBER) | n = unless(NUMBER) \
  | display CARD
HIDDEN: MOVE | MOVE | SET | take NUMBER to POCKET | put POCKET on deck | sink(NUMBER) \
  | choose v in 1..2; VAR = v | either { SET } or { MOVE } | if TEST { HIDDEN } \
  | choose p in [left, right]; take 1 to p | note v = CARD; c = v
MOVE: cut NUMBER | cut NUMBER | put CARD on PILE | put CARD under deck | flip each CARD | shuffle \
  | take NUMBER to POCKET | put POCKET on deck | cut anywhere | riffle | mix(1) | overhand \
  | duck(NUMBER) | deal NUMBER piles of 1; pickup | reverse deck[1..NUMBER] | swap(CARD, deck[-1])
SET: VAR = NUMBER | VAR = NUMBER | c = CARD | d = CARD | xs[NUMBER] = NUMBER | xs = LIST \
  | VAR = told(NUMBER)
LEARN: ask v = NUMBER; VAR = v | note v = NUMBER; VAR = v | secretly note v = CARD; d = v \
  | spectator choose v in 1..2; VAR = v | spectator choose v in deck; c = v \
  | spectator note v = NUMBER; VAR = v
FLOW: if TEST { DO } | if TEST { DO } else { DO } | repeat NUMBER { DO; DO } \
  | for i in LIST { DO; if TEST { break }; DO } | repeat 2 { if TEST { break }; SET } \
  | for e in PILE { DO; c = e } \
  | either { DO } or { DO }
NUMBER: 1 | k | 2 | VAR | VAR | VAR | xs[NUMBER] | 3 - NUMBER | second(NUMBER) \
  | swapped(1, NUMBER, NUMBER) | (if TEST then 1 else 2) | wrap(MEASURE, 2) | wrap(MEASURE, 2)
MEASURE: size(PILE) | size(PILE) | value(CARD) | position(CARD) | count(face_up(PILE)) \
  | size(LIST) | size(PILE[1..-1] + [1]) | order[1]
TEST: NUMBER == 1 | NUMBER == 1 | face_up(deck[NUMBER]) | CARD == CARD | PILE == []
LIST: xs | [NUMBER, NUMBER] | 1..NUMBER | [1 for e in PILE] | [i for i in 1..2 if TEST]
CARD: c | c | d | deck[NUMBER] | top()
VAR: m | n
PILE: deck | POCKET
POCKET: left | right";

fn expand(text: &str, depth: usize, random: &mut ChaCha8Rng) -> String {
    let words = text.chars().chunk_by(char::is_ascii_uppercase);
    let words = words.into_iter().map(|(_, word)| String::from_iter(word));
    let expanded = words.map(|word| {
        let rule = GRAMMAR.lines().find_map(|rule| rule.strip_prefix(&format!("{word}: ")));
        let Some(ways) = rule.map(|ways| ways.split(" | ").collect_vec()) else { return word };
        // The first ways of each rule end soon.
        let choices = if depth > 5 { 2 } else { ways.len() };
        expand(ways[random.next_u32() as usize % choices].trim(), depth + 1, random)
    });
    expanded.collect()
}

fn perform(script: &Script, seed: u64, audience: &mut dyn Audience) -> Verdict {
    let budget = Budget::metered(|work| (work > 200_000).then_some(Reason::Interrupted));
    let mut performer = Performer::new(script, EntryPoint::MAIN, &[], Purpose::Audience, &budget);
    performer.perform(&mut Random::seeded(seed), audience).verdict
}

fn grow(seed: u64) -> String {
    let (mut random, mut text) = (ChaCha8Rng::seed_from_u64(seed), OPENING.to_owned());
    for line in ["DO"; ATTEMPTS].into_iter().chain(PROBES) {
        let longer = format!("{text}{}\n", expand(line, 0, &mut random));
        if load(&longer).is_ok_and(|script| perform(&script, 0, &mut Nobody) == Verdict::Passed) {
            text = longer;
        }
    }
    text
}

/// Follows one performance through the performer's eyes.
struct Eyes<'a> {
    script: &'a Script,
    /// What the performer did after each history, in any performance so far.
    acts: &'a mut FxHashMap<u64, String>,
    /// A hash of all that they have seen, been told and done.
    history: u64,
    /// How often an earlier performance had the same history, and where the two parted.
    compared: usize,
    conflict: Option<(String, String)>,
    table: TableView,
    last_sight: String,
    /// The piles that the spectator has filled secretly, and no open move has changed since.
    hidden: BTreeSet<String>,
}

impl Eyes<'_> {
    fn learn(&mut self, fact: &str) {
        self.history = FxBuildHasher.hash_one((self.history, fact));
    }

    /// `besides` is what else the act may depend on.
    fn act(&mut self, act: String, besides: &str) {
        match self.acts.entry(FxBuildHasher.hash_one((self.history, besides))) {
            Entry::Occupied(earlier) if *earlier.get() == act => self.compared += 1,
            Entry::Occupied(earlier) => self.conflict = Some((earlier.get().clone(), act.clone())),
            Entry::Vacant(first) => _ = first.insert(act.clone()),
        }
        self.learn(&act);
    }

    /// The sizes and the sides, if they have changed.
    fn look_at_the_table(&mut self, when: Span) {
        let piles = self.table.piles.iter().filter(|pile| !self.hidden.contains(&pile.name));
        let sides = |pile: &PileView| pile.cards.iter().map(|card| card.face_up).collect_vec();
        let sight = piles.map(|pile| format!("{} {:?}", pile.name, sides(pile))).join(" ");
        if sight != self.last_sight {
            self.learn(&format!("{when:?} {sight}"));
            self.last_sight = sight;
        }
    }

    /// Where a card lies, as far as the performer can tell.
    fn place(&self, home: usize) -> String {
        let place = self.table.piles.iter().find_map(|pile| {
            let index = pile.cards.iter().position(|card| card.home == home)?;
            Some(format!("{} {index}", pile.name))
        });
        place.unwrap_or_default()
    }

    fn step(&mut self, step: Step) {
        let text = self.script.sources().text(step.span);
        let here = format!("{:?} {text}", step.span.bytes());
        let size = |table: &TableView, name: &str| {
            table.piles.iter().find(|pile| pile.name == name).map_or(0, |pile| pile.cards.len())
        };
        if let Some(sight) = &step.sight {
            if !step.actor.is_spectator || sight.kind != SightKind::Noted {
                self.act(here, "");
            }
            match sight.kind {
                SightKind::Told => self.learn(&sight.value),
                // Given the cards, a look leaves nothing open.
                _ if !step.actor.is_spectator => {
                    let (history, table) = (self.history, format!("{:?}", self.table));
                    self.act(sight.value.clone(), &table);
                    self.history =
                        if sight.kind == SightKind::Noted { self.history } else { history };
                }
                _ => {}
            }
        } else if step.actor.is_hidden_from_the_performer() {
            let filled = step.table.piles.iter().map(|pile| &pile.name);
            let filled = filled.filter(|name| size(&step.table, name) > size(&self.table, name));
            self.hidden.extend(filled.cloned().collect_vec());
        } else {
            let is_mixing = ["shuffle", "riffle", "overhand"].iter().any(|it| text.contains(it));
            let cards = step.table.piles.iter().flat_map(|pile| &pile.cards);
            let handling = cards.map(|card| self.place(card.home)).filter(|_| !is_mixing).join(",");
            if !step.actor.is_spectator {
                // The words have the move's counts and places, but may also tell of faces or luck.
                let words =
                    if is_mixing || step.words.contains("numbered") { "" } else { &step.words };
                self.act(format!("{here} {words}"), "");
            }
            let (table, was_hidden) = (&self.table, !self.hidden.is_empty());
            self.hidden.retain(|name| {
                let is_meant = text.contains(name) || !["left", "right"].contains(&&**name);
                !is_meant && size(&step.table, name) == size(table, name)
            });
            let is_sought = step.words.contains("looking through") || text.contains(" d ");
            if !step.actor.is_spectator && !is_sought && !was_hidden {
                self.act(handling, "the cards that it moves");
            } else {
                let visible = handling
                    .split(',')
                    .filter(|place| self.hidden.iter().all(|name| !place.starts_with(name)));
                self.learn(&visible.collect::<String>());
            }
        }
        self.table = TableView::clone(&step.table);
    }
}

impl Audience for Eyes<'_> {
    fn wants_steps(&self) -> bool {
        true
    }

    fn notice(&mut self, happening: Happening) {
        match happening {
            Happening::Step(step) => self.step(step),
            Happening::Said { span, text, .. } => {
                self.act(format!("{:?} {text}", span.bytes()), "")
            }
            Happening::Shown { span, shown: Shown::Table(_) } => self.look_at_the_table(span),
            Happening::Chose(choice) if !choice.actor.is_hidden_from_the_performer() => {
                match (choice.kind, &choice.homes[..]) {
                    (ChoiceKind::Shuffle | ChoiceKind::Riffle | ChoiceKind::Overhand, _) => {}
                    (_, &[home]) => self.learn(&self.place(home)),
                    _ => self.learn(&choice.value),
                }
            }
            _ => {}
        }
    }
}

#[test]
fn performances_that_look_alike_to_the_performer_call_for_the_same_acts() {
    let mut comparisons = 0;
    for seed in 0..SCRIPTS {
        let (text, mut acts) = (grow(seed), FxHashMap::default());
        let script = load(&text).unwrap();
        for performance in 0..PERFORMANCES {
            let (history, compared, conflict, table, last_sight, hidden) = Default::default();
            let (script, acts) = (&script, &mut acts);
            let mut eyes =
                Eyes { script, acts, history, compared, conflict, table, last_sight, hidden };
            if perform(script, performance, &mut eyes) == Verdict::Passed {
                eyes.act("the end".to_owned(), "");
            }
            assert_eq!(eyes.conflict, None, "seed {seed}:\n{text}");
            comparisons += eyes.compared;
        }
    }
    assert!(comparisons as u64 > 3 * SCRIPTS * PERFORMANCES, "{comparisons}");
}
