//! `:follow`, which marks cards in every drawing.

use itertools::Itertools;

use super::command::bad_command;
use super::performance::perform;
use super::screen::Followed;
use super::state::{Done, Repl};
use crate::cards::Face;
use crate::compile::Instruction;
use crate::machine::{Machine, Plain};
use crate::outcome::Happening;
use crate::perform::Audience;

impl Repl<'_> {
    /// `cards` is any expression, such as `QH`, `deck[1]` or `hand`.
    pub(super) fn follow(&mut self, cards: &str) -> Done {
        if cards.is_empty() {
            self.screen.followed.clear();
            self.screen.remark("No card is marked now. `:follow QH` marks one.");
            return Ok(());
        }
        let no_card = |repl: &Self| {
            let error = bad_command(format!("`{cards}` is no card on the table"));
            repl.screen.refuse(error.help("name one, as in `:follow QH` or `:follow deck[1]`"))
        };
        let compiled = self.compile(&format!("show {cards}")).map_err(|_| no_card(self))?;
        let mut shown = LastShown::default();
        self.may_perform(&compiled)?;
        self.passed(perform(self.timeline.now(), &compiled, &mut shown).0, compiled.script())?;
        let table = self.timeline.now().table();
        let with_face =
            table.piles.iter().flat_map(|pile| &pile.cards).into_group_map_by(|it| it.face);
        let faces = shown.faces.filter(|faces| faces.iter().any(|it| with_face.contains_key(it)));
        for face in faces.ok_or_else(|| no_card(self))? {
            let twins = with_face.get(&face).filter(|cards| cards.len() > 1).into_iter().flatten();
            let homes = twins.map(|card| card.home).filter(|home| shown.homes.contains(home));
            self.screen.followed.push(Followed { face, homes: homes.collect() });
        }
        self.screen.draw(table);
        Ok(())
    }
}

/// The cards in the value of the last `show`.
#[derive(Default)]
struct LastShown {
    /// `None` if the value holds something that is no card.
    faces: Option<Vec<Face>>,
    /// Of those that were read from the table.
    homes: Vec<usize>,
}

impl Audience for LastShown {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, _: Happening) {}

    fn wants_instructions(&self) -> bool {
        true
    }

    fn has_seen_enough(&mut self, machine: &Machine) -> bool {
        if let &Instruction::Show(Some(shown)) = machine.instruction()
            && let Some(value) = machine.cards_of(machine.read(shown))
        {
            self.faces = machine.settled(&value).continue_value().as_ref().and_then(faces_in);
            self.homes = machine.homes_in(&value);
        }
        false
    }
}

fn faces_in(value: &Plain) -> Option<Vec<Face>> {
    Some(match value {
        &Plain::Face(face) => vec![face],
        &Plain::Number(number) => vec![Face::numbered(number)?],
        Plain::Text(word) => vec![Face::worded(word)?],
        Plain::List(entries) => entries.iter().map(faces_in).collect::<Option<Vec<_>>>()?.concat(),
        _ => return None,
    })
}
