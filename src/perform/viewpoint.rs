//! What one person sees and hears of a performance. Every view but the author's is derived here.

use itertools::Itertools;

use super::appearance::{Appearance, MOST_MARKED, cards};
use super::narration::{Voice, faces};
use super::speech::as_in_a_book;
use crate::cards::Actor;
use crate::outcome::{
    Choice, ChoiceKind, Happening, Moment, MomentKind, Sight, SightKind, Step, Viewer,
};

/// Turns happenings into moments. Its steps must be worded for the same viewer.
#[derive(Clone, Default)]
pub(crate) struct Viewpoint {
    viewer: Viewer,
    /// The script doesn't say who looks at what, so the viewer looks at each card that they choose.
    is_unstaged_play: bool,
    pub(super) appearance: Appearance,
    latest: Option<Moment>,
    is_looking_away: bool,
}

impl Viewpoint {
    pub(super) fn new(viewer: Viewer, is_staged: bool) -> Self {
        let is_unstaged_play = viewer == Viewer::Spectator && !is_staged;
        let appearance = Appearance::new(is_unstaged_play);
        Self { viewer, is_unstaged_play, appearance, ..Self::default() }
    }

    /// The first moment comes after one of the table as it lay until then.
    pub(crate) fn notice(
        &mut self,
        happening: &Happening,
    ) -> impl DoubleEndedIterator<Item = Moment> + use<> {
        let before = self.latest.is_none().then(|| self.moment(MomentKind::Opening, String::new()));
        let moment = match happening {
            Happening::Said { spoken, .. } => Some(self.moment(MomentKind::Patter, spoken.clone())),
            Happening::Step(step) => self.step(step),
            Happening::Chose(choice) => self.choice(choice),
            _ => None,
        };
        // A look at card after card is seen as one.
        let moment =
            moment.filter(|it| it.kind != MomentKind::Move || self.latest.as_ref() != Some(it));
        self.latest = moment.clone().or(self.latest.take());
        let is_news = |before: &Moment| match &moment {
            Some(first) => first.kind != MomentKind::Opening && !before.table.piles.is_empty(),
            None => false,
        };
        before.filter(is_news).into_iter().chain(moment)
    }

    /// With the table as it looks now.
    pub(crate) fn moment(&self, kind: MomentKind, words: String) -> Moment {
        let (table, marked) = (self.appearance.table(), self.appearance.marked());
        Moment { kind, words, table, marked, is_untraceable: false }
    }

    fn step(&mut self, step: &Step) -> Option<Moment> {
        let is_missed = self.viewer.misses(step.actor);
        let looking_away = self.look_away(step.actor);
        self.appearance.follow(step, is_missed);
        let sight = step.sight.as_deref();
        if is_missed && step.actor.is_spectator {
            return looking_away;
        } else if is_missed {
            return self.cover(step, sight.filter(|it| it.kind == SightKind::Displayed));
        }
        let words = step.public_words.clone();
        Some(match sight {
            Some(sight) => self.sight(sight, step.actor, words),
            // The deck that every script starts with may yet be replaced unseen.
            None if step.span.bytes().is_empty() => return None,
            None if step.new_deck && self.latest.is_none() && !step.actor.is_secret => {
                self.moment(MomentKind::Opening, String::new())
            }
            None => {
                let is_untraceable = step.is_untraceable;
                Moment { is_untraceable, ..self.moment(MomentKind::Move, words) }
            }
        })
    }

    /// All that the spectator does unseen at a stretch is one moment, so that none can be counted.
    fn look_away(&mut self, actor: Actor) -> Option<Moment> {
        let is_away = self.viewer == Viewer::Performer && self.viewer.misses(actor);
        let was_away = std::mem::replace(&mut self.is_looking_away, is_away);
        let words = "The spectator does something that you can’t see";
        (is_away && !was_away).then(|| self.moment(MomentKind::Move, words.to_owned()))
    }

    fn cover(&mut self, step: &Step, displayed: Option<&Sight>) -> Option<Moment> {
        let Some(Sight { cards: shown, .. }) = displayed else {
            let moment = self.moment(MomentKind::Move, step.cover.clone()?);
            return Some(Moment { is_untraceable: step.sight.is_none(), ..moment });
        };
        self.appearance.hold(&shown.cards);
        let table = self.appearance.table();
        let held = table.piles.iter().filter(|pile| pile.name.is_empty());
        let held = held.flat_map(|pile| &pile.cards).map(|card| card.home).collect_vec();
        let words = step.cover.clone().unwrap_or_else(|| "Show the cards".to_owned());
        Some(self.moment(MomentKind::Sight, self.with_faces(words, &held)))
    }

    fn sight(&mut self, sight: &Sight, actor: Actor, words: String) -> Moment {
        let homes = sight.cards.cards.iter().map(|card| card.home).collect_vec();
        let with_value =
            |words| format!("{words}: {}", as_in_a_book(&sight.value).replace('"', ""));
        let is_seen = match sight.kind {
            SightKind::Told => return self.moment(MomentKind::Answer, with_value(words)),
            SightKind::Noted => self.viewer.sides_with(actor),
            SightKind::Displayed => self.viewer != Viewer::Performer,
        };
        match sight.kind {
            _ if !is_seen => self.moment(MomentKind::Move, words),
            SightKind::Noted if homes.is_empty() => {
                self.moment(MomentKind::Sight, with_value(words))
            }
            _ => self.look_at(&homes, words),
        }
    }

    fn look_at(&mut self, homes: &[usize], words: String) -> Moment {
        self.appearance.show(homes);
        self.moment(MomentKind::Sight, self.with_faces(words, &self.appearance.marked()))
    }

    fn with_faces(&self, words: String, aliases: &[usize]) -> String {
        let table = self.appearance.table();
        let seen =
            |alias: &usize| cards(&table).find(|it| it.home == *alias && it.face_up).copied();
        let few = Some(aliases).filter(|it| (1..=MOST_MARKED).contains(&it.len()));
        match few.and_then(|few| few.iter().map(seen).collect::<Option<Vec<_>>>()) {
            Some(seen) => {
                match words.strip_suffix(" a card").or(words.strip_suffix(" the cards")) {
                    Some(verb) => format!("{verb} {}", faces(&seen).replace('"', "")),
                    None => format!("{words}: {}", faces(&seen).replace('"', "")),
                }
            }
            None => words,
        }
    }

    /// Any other choice shows in the move that it belongs to.
    fn choice(&mut self, Choice { kind, actor, value, homes, .. }: &Choice) -> Option<Moment> {
        let looking_away = self.look_away(*actor);
        if self.viewer.misses(*actor) || *kind != ChoiceKind::Choose {
            return looking_away;
        }
        let voice = Voice {
            actor: Actor { is_spectator: true, is_secret: false },
            viewer: Some(self.viewer),
        };
        let chooses = |what: &str| voice.sentence(&format!("choose{} {what}", voice.ending()));
        let some_cards = chooses(if homes.len() > 1 { "some cards" } else { "a card" });
        Some(match homes[..] {
            _ if actor.is_secret => self.moment(MomentKind::Thought, chooses("in secret")),
            [] => self.moment(MomentKind::Choice, chooses(&as_in_a_book(value).replace('"', ""))),
            _ if self.is_unstaged_play => self.look_at(homes, some_cards),
            _ => {
                self.appearance.mark(homes);
                self.moment(MomentKind::Choice, some_cards)
            }
        })
    }
}
