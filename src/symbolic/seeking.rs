//! Finding a card that lies somewhere in a pool.

use fixedbitset::FixedBitSet;

use super::inquirer::Inquirer;
use super::pack::{Knowledge, Member, Pack, Riffle, UrnEntry};
use super::question::Question;
use super::refinement::Refinement;
use super::reveal::{Draw, Groups, Reveal};
use crate::base::tuning::Mechanisms;
use crate::cards::Face;
use crate::cards::table::{CardId, Slot, Table};

/// A card that is wanted on the table.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sought {
    Card(CardId),
    Entry { urn: u32, index: usize },
}

impl Inquirer<'_> {
    /// The fork that says where in its pool a card is. With `held`, the card is about to be lifted
    /// out, so a run of like draws that no variable holds is one way: the same run is left
    /// whichever of them it was.
    pub(crate) fn seek(
        &self,
        pack: &Pack,
        sought: Sought,
        table: &Table,
        held: Option<&FixedBitSet>,
    ) -> Question {
        let fork = match sought {
            Sought::Entry { urn, index } => pack.seek_in_urn(urn, index, table, held),
            Sought::Card(card) => {
                match pack.entries().find(|(.., it)| it.member == Member::Card(card)) {
                    Some((urn, index, _)) => pack.seek_in_urn(urn, index, table, held),
                    None => pack.seek_in_riffles(card),
                }
            }
        };
        fork.map_or_else(|| pack.something_forgotten().into(), |it| self.fork(pack, it))
    }

    /// The first of these slots to have a face is about to be lifted out. If they begin with all
    /// the draws of an urn, the others can be left in any order wherever it lay, so it is taken to
    /// be the first draw. That keeps what can happen, but not its probability.
    pub(crate) fn assume_first_twin(
        &self,
        pack: &Pack,
        mut slots: impl Iterator<Item = Slot> + Clone,
        face: Face,
        held: &FixedBitSet,
    ) -> Option<Question> {
        let first = slots.clone().next()?;
        let knowledge @ Knowledge::Drawn { urn } = pack.knowledge(first.card()) else {
            return None;
        };
        let is_loose = |slot: Slot| {
            (pack.knowledge(slot.card()), slot.side()) == (knowledge, first.side())
                && !held.contains(slot.card().index())
        };
        let is_whole = pack.loss_behind(knowledge).is_none()
            && (0..pack.urns[urn as usize].total()).all(|_| slots.next().is_some_and(is_loose));
        let answers = is_whole.then(|| self.entries_with_face(pack, urn, face))??;
        (answers.contains(&1) && self.uses(Mechanisms::FIRST_TWINS)).then(|| {
            let groups = Groups::of(pack, urn, answers.into_iter().map(Some));
            Reveal::Draw { card: first.card(), first: groups.sizes.len() - 1, groups }.into()
        })
    }
}

impl Pack {
    /// The one card that has a face, if it is certain that there is just one.
    pub(crate) fn only_card_with(&self, face: Face) -> Option<Sought> {
        let cards = self
            .cards
            .iter()
            .enumerate()
            .map(|(card, &knowledge)| (knowledge, 1, Sought::Card(CardId::new(card))));
        let entries = self.entries().filter_map(|(urn, index, entry)| {
            Some((entry.member.anonymous()?, entry.count, Sought::Entry { urn, index }))
        });
        let mut only = None;
        for (knowledge, count, sought) in cards.chain(entries) {
            match knowledge {
                Knowledge::Seen { face: seen, .. } if seen == face && !self.has_twins => {
                    return Some(sought);
                }
                Knowledge::Seen { face: seen, .. }
                    if seen == face && count == 1 && only.is_none() =>
                {
                    only = Some(sought)
                }
                Knowledge::Seen { face: seen, .. } if seen == face => return None,
                Knowledge::Class { faces, .. } if self.has_twins && faces.has(face) => {
                    return None;
                }
                Knowledge::Forgotten { .. } | Knowledge::Open { .. } if self.has_twins => {
                    return None;
                }
                _ => {}
            }
        }
        only
    }

    fn entries(&self) -> impl Iterator<Item = (u32, usize, &UrnEntry)> {
        self.urns.iter().zip(0..).flat_map(|(urn, id)| {
            urn.entries.iter().enumerate().map(move |(index, entry)| (id, index, entry))
        })
    }

    fn something_forgotten(&self) -> Refinement {
        let like = self.entries().map(|(.., entry)| self.knowledge_of(entry.member));
        let forgotten = |knowledge| {
            if let Knowledge::Forgotten(loss) = knowledge { Some(loss.whole()) } else { None }
        };
        self.cards
            .iter()
            .copied()
            .chain(like)
            .filter_map(forgotten)
            .min()
            .map_or(Refinement::Everything, Refinement::Pile)
    }

    /// `None` if some of the urn's draws have been forgotten.
    fn seek_in_urn(
        &self,
        urn: u32,
        entry: usize,
        table: &Table,
        held: Option<&FixedBitSet>,
    ) -> Option<Reveal> {
        let is_draw = |slot: &Slot| self.knowledge(slot.card()) == Knowledge::Drawn { urn };
        let is_loose = |slot: &Slot| {
            is_draw(slot) && held.is_some_and(|held| !held.contains(slot.card().index()))
        };
        let mut draws: Vec<(Draw, u32)> = Vec::new();
        for (_, pile) in table.piles() {
            let mut above = None;
            for slot in &pile.cards {
                match (above.replace(slot), draws.last_mut()) {
                    (Some(above), Some((_, run)))
                        if is_loose(above) && is_loose(slot) && above.side() == slot.side() =>
                    {
                        *run += 1
                    }
                    _ if is_draw(slot) => draws.push((Draw::Card(slot.card()), 1)),
                    _ => {}
                }
            }
        }
        draws.extend(
            self.riffles
                .iter()
                .flat_map(Riffle::members)
                .filter(is_draw)
                .map(|slot| (Draw::Card(slot.card()), 1)),
        );
        for (outer, index, entry) in self
            .entries()
            .filter(|(.., entry)| self.knowledge_of(entry.member) == Knowledge::Drawn { urn })
        {
            draws.push(match entry.member {
                Member::Card(card) => (Draw::Card(card), 1),
                Member::Anonymous(_) => (Draw::Entry { urn: outer, index }, entry.count),
            });
        }
        let is_complete =
            draws.iter().map(|(_, count)| count).sum::<u32>() == self.urns[urn as usize].total();
        is_complete.then_some(Reveal::Seek { urn, entry, draws })
    }

    fn seek_in_riffles(&self, card: CardId) -> Option<Reveal> {
        let find = |(riffle, id): (&Riffle, u32)| {
            riffle.members().position(|slot| slot.card() == card).map(|index| (id, index))
        };
        let (id, index) = self.riffles.iter().zip(0..).find_map(find)?;
        let riffle = &self.riffles[id as usize];
        let places = self.cards.iter().filter(|it| it.riffle() == Some(id)).count();
        (places == riffle.len()).then(|| Reveal::of_riffle(self, id, |it| it.splits_of(index)))
    }
}
