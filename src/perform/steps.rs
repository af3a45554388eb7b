//! Makes the instructions of a performance into steps, each with who does it and who sees it.

use super::narration::{Narrator, Voice};
use super::sights::{self, Seen};
use super::snapshots::Snapshots;
use crate::cards::TableView;
use crate::cards::table::Table;
use crate::compile::{Cards, Instruction, Move, Operand};
use crate::diagnostic::Role;
use crate::machine::{Answer, Machine, Value};
use crate::manual;
use crate::outcome::{Staging, Step, Viewer};
use crate::script::Script;
use crate::syntax::tree::Pickup;

/// A step that is under way. It has no table yet.
#[derive(Clone)]
pub(super) struct Draft {
    step: Step,
    /// How many calls were under way when it began.
    depth: usize,
    /// For Peirce's pickup, the table before it and the piles to be moved.
    stacking: Option<(Table, Vec<(usize, usize)>)>,
}

impl Draft {
    /// For a script that lays no deck of its own.
    pub(super) fn of_new_deck() -> Self {
        let words = "Start with a new deck, face down".to_owned();
        let step = Step { public_words: words.clone(), words, new_deck: true, ..Step::default() };
        Self { step, depth: 0, stacking: None }
    }

    /// `None` if the instruction at hand is neither a move nor the call of one of the library's.
    /// `answer` is that of its own choice.
    pub(super) fn of_move(
        machine: &Machine,
        answer: Option<&Answer>,
        script: &Script,
        staging: Option<&Staging>,
        viewer: Viewer,
    ) -> Option<Self> {
        let (program, instruction) = (script.program(), machine.instruction());
        let topic = match *instruction {
            Instruction::Call { routine, .. } => {
                let callee = Some(program.routine(routine)).filter(|callee| {
                    callee.is_move && script.sources()[callee.span.file].role == Role::Library
                });
                manual::topic(&callee?.name)
            }
            Instruction::Move(_) | Instruction::Deck(_) | Instruction::FindStack(_) => None,
            _ => return None,
        };
        let actor = program.directions.actor(machine.state.call_stack());
        let words = |viewer| {
            let voice = Voice { actor, viewer };
            let narrator = Narrator { machine, answer, voice, is_staged: staging.is_some() };
            let phrase = match (topic, instruction) {
                (Some(topic), Instruction::Call { arguments, .. }) => {
                    narrator.library_move(topic, arguments)
                }
                _ => narrator.instruction()?,
            };
            Some(voice.sentence(&phrase))
        };
        let is_named = |&(place, list): &(usize, Operand)| {
            let statement = program.site(machine.state.pc).statement;
            staging.is_some_and(|staging| staging.named_cards.contains(&(statement, place)))
                && !matches!(machine.read(list), Value::Pile(_))
                && machine.handled(&Cards { list, positions: None }).iter().any(|it| !it.face_up)
        };
        let searches = !actor.is_spectator && cards_given(instruction, topic).iter().any(is_named);
        let how = if searches { ", looking through the faces" } else { "" };
        let action = if let Instruction::Move(it) = instruction { Some(&**it) } else { None };
        let step = Step {
            span: script.own_statement(machine.state.call_stack()),
            actor,
            words: words(None)? + how,
            public_words: words(Some(viewer))?,
            deals: matches!(
                action,
                Some(Move::DealPiles { .. } | Move::DealTo { .. } | Move::Layout { .. })
            ),
            is_a_false_deal: !actor.is_secret
                && topic
                    .is_some_and(|it| ["second_deal", "bottom_deal", "glide"].contains(&it.name)),
            is_untraceable: topic.is_none() && matches!(action, None | Some(Move::Shuffle { .. })),
            new_deck: matches!(instruction, Instruction::Deck(_)),
            ..Step::default()
        };
        let is_peirce = matches!(action, Some(Move::Pickup(Pickup::Peirce)));
        let moves = is_peirce.then(|| machine.table().peirce_steps().ok()).flatten();
        let stacking = moves.map(|moves| (machine.table().clone(), moves));
        Some(Self { step, depth: machine.state.call_stack().count(), stacking })
    }

    pub(super) fn of_sight(seen: Seen, table: &TableView, viewer: Viewer) -> Self {
        let [words, public_words] =
            [None, Some(viewer)].map(|it| sights::in_words(&seen, table, it));
        let Seen { span, actor, sight, .. } = seen;
        let sight = Some(sight.into());
        let step = Step { span, actor, sight, words, public_words, ..Step::default() };
        Self { step, depth: usize::MAX, stacking: None }
    }

    /// Whether the library move that it began with has not yet returned.
    pub(super) fn goes_on(&self, machine: &Machine) -> bool {
        machine.state.call_stack().count() > self.depth
    }

    /// For a library move that turns out to be a sleight.
    pub(super) fn make_secret(&mut self) {
        self.step.actor.is_secret = true;
    }

    /// For a library move that shows cards, or looks at one.
    pub(super) fn add(&mut self, Seen { sight, .. }: Seen) {
        self.step.words += &format!(": {}", sights::what(&sight));
        self.step.sight = Some(sight.into());
    }

    pub(super) fn finish<'a>(
        self,
        cover: Option<String>,
        machine: &'a Machine,
        snapshots: &'a mut Snapshots,
        viewer: Viewer,
    ) -> impl Iterator<Item = Step> + 'a {
        let Self { mut step, stacking, .. } = self;
        step.rounds = machine.rounds();
        if step.new_deck {
            *snapshots = Snapshots::default();
        }
        let (mut stacked, moves) = stacking.unwrap_or_default();
        let mut cover = cover.filter(|_| step.actor.is_secret);
        let stages = moves.into_iter().map(Some).chain([None]);
        stages.map(move |stage| {
            let mut step = Step { cover: cover.take(), ..step.clone() };
            if let Some((upper, lower)) = stage {
                stacked.stack(upper, lower);
                [step.words, step.public_words] = [None, Some(viewer)].map(|viewer| {
                    let voice = Voice { actor: step.actor, viewer };
                    let ending = voice.ending();
                    voice.sentence(&format!("move{ending} pile {upper} onto pile {lower}"))
                });
            }
            let table = if stage.is_some() { &stacked } else { machine.table() };
            (step.table, step.changed) = snapshots.take(table, machine);
            step
        })
    }
}

/// The operands that may name cards, each with its place as [`Staging::named_cards`] has it.
pub(super) fn cards_given(
    instruction: &Instruction,
    topic: Option<&manual::Topic>,
) -> Vec<(usize, Operand)> {
    let given = match instruction {
        Instruction::Call { arguments, .. } => {
            let parameters = topic.into_iter().flat_map(manual::Topic::parameters);
            let cards = parameters.zip(arguments.iter().copied().enumerate());
            let cards = cards.filter(|(name, _)| ["card", "cards", "a", "b"].contains(name));
            return cards.map(|(_, given)| given).collect();
        }
        Instruction::Move(action) => match **action {
            Move::Put { cards, .. } | Move::FlipEach(cards) | Move::Shuffle { cards, .. } => cards,
            Move::Rearrange { cards, .. } => cards,
            _ => return Vec::new(),
        },
        _ => return Vec::new(),
    };
    vec![(0, given.list)]
}
