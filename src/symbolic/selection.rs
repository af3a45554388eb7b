//! Selecting cards by their faces commutes with mixing them.
//!
//! A shuffle of reds and blacks is a shuffle of the reds, riffled into a shuffle of the blacks. So
//! the red cards of a shuffled pack are one run of a riffle, and no card need be looked at. To lift
//! that run out leaves the other in its order, however the two were interleaved.

use std::ops::ControlFlow::{Break, Continue};

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::census::{Extreme, ForkPolicy};
use super::inquirer::Inquirer;
use super::pack::{Knowledge, Pack, Riffle, Urn, UrnEntry};
use super::plain::Plain;
use super::question::Lookup;
use super::reveal::{Groups, Reveal};
use super::sum::Term;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{CardId, Pile, PileId, Side, Slot, Table};

impl Inquirer<'_> {
    /// Whether [`Self::select`] may do better than to ask for this *truth*, a Boolean term.
    pub(crate) fn can_select(&self, pack: &Pack, truth: Term) -> bool {
        match pack.knowledge(truth.card()) {
            Knowledge::Drawn { urn } => pack.urns[urn as usize].loss.is_none(),
            Knowledge::Riffled { riffle, .. } => {
                self.selected_members(pack, riffle, truth).is_some()
            }
            _ => false,
        }
    }

    /// Settles some leading truths. Gives how many, and the cards of those that hold, in order.
    pub(crate) fn select(&self, pack: &Pack, truths: &[Term]) -> Lookup<(usize, Vec<CardId>)> {
        let first = self.followed(pack, truths[0]);
        let likeness = |it: &Term| (pack.knowledge(it.card()).pool(), it.slot.side(), it.attribute);
        let like = truths.iter().map(|&it| self.followed(pack, it));
        let like = like.take_while(|it| likeness(it) == likeness(&first)).collect_vec();
        let cards = like.iter().map(|it| it.card()).collect_vec();
        match pack.knowledge(first.card()) {
            _ if self.settled(pack, first)?.is_some() => {}
            Knowledge::Riffled { riffle, .. }
                if let Some(is_reversed) = pack.direction(riffle, &cards)
                    && let Some(mut run) = self.selected_members(pack, riffle, first) =>
            {
                is_reversed.then(|| run.reverse());
                self.uses(Mechanisms::SELECTIONS);
                return Continue((like.len(), run));
            }
            Knowledge::Drawn { urn } if like.len() > 1 && cards.iter().all_unique() => {
                let answers = self.ranges_in(pack, urn, first)?.into_iter().map(|it| it.only());
                let answers = answers.collect_vec();
                if like.len() < pack.urns[urn as usize].total() as usize {
                    let policy =
                        ForkPolicy { fewest: 2, ways: like.len() + 1, from: Extreme::Least };
                    return Break(self.fork_on_most(pack, &like, policy)?);
                } else if answers.iter().all(Option::is_some)
                    && pack.urns[urn as usize].loss.is_none()
                {
                    let groups = Groups::of(pack, urn, answers);
                    return Break(Reveal::Unmix { cards, groups }.into());
                }
            }
            _ => {}
        }
        let holds = *self.value(pack, first)? == Plain::Bool(true);
        Continue((1, Vec::from_iter(holds.then_some(first.card()))))
    }

    /// The members of which a truth holds, if they all lie in one run, whose order a riffle keeps.
    fn selected_members(&self, pack: &Pack, riffle: u32, truth: Term) -> Option<Vec<CardId>> {
        // An uncut riffle has all its cards in one run, whose order it doesn't keep.
        let Riffle { upper, lower, .. } =
            Some(&pack.riffles[riffle as usize]).filter(|it| !it.is_uncut())?;
        let holds = |member: &Slot| {
            let slot = Slot::new(member.card(), truth.slot.side().given(member.side()));
            let value = self.settled(pack, Term { slot, ..truth }).continue_value()??;
            Some(*value == Plain::Bool(true))
        };
        let selected = |run: &[Slot]| -> Option<Vec<_>> {
            let truths: Vec<bool> = run.iter().map(holds).collect::<Option<_>>()?;
            Some(run.iter().zip(truths).filter(|it| it.1).map(|it| it.0.card()).collect())
        };
        let (upper, lower) = (selected(upper)?, selected(lower)?);
        (upper.is_empty() || lower.is_empty()).then(|| [upper, lower].concat())
    }

    /// These cards are about to be lifted out. If they include a whole run of a riffle whose places
    /// lie together and alike, and no variable holds a place, then any interleaving will do.
    pub(crate) fn strip_out(
        &self,
        pack: &Pack,
        table: &Table,
        lifted: &FixedBitSet,
        held: &FixedBitSet,
    ) -> Lookup<()> {
        for (_, pile) in table.piles() {
            let key = |slot: &&Slot| match pack.knowledge(slot.card()) {
                Knowledge::Riffled { riffle, .. } if !held.contains(slot.card().index()) => {
                    Some((riffle, slot.side()))
                }
                _ => None,
            };
            for (key, places) in &pile.cards.iter().chunk_by(key) {
                let Some((id, _)) = key else { continue };
                let (riffle, places) = (&pack.riffles[id as usize], places.map(|it| it.card()));
                if riffle.is_uncut() || pack.direction(id, &places.collect_vec()).is_none() {
                    continue;
                }
                let are_lifted =
                    riffle.members().map(|it| lifted.contains(it.card().index())).collect_vec();
                let (upper, lower) = are_lifted.split_at(riffle.upper.len());
                let is_an_end =
                    |at: &usize| at + 1 != upper.len() && are_lifted[*at] != are_lifted[at + 1];
                let reveal = match (0..riffle.len() - 1).find(is_an_end) {
                    _ if !(upper.contains(&false) && lower.contains(&false)) => {
                        Reveal::Unriffle { riffle: id }
                    }
                    // Where only a part of a run is lifted, the riffle is split at the end of that.
                    Some(at) => Reveal::Split {
                        riffle: id,
                        splits: riffle.splits_of(at + usize::from(!are_lifted[at])),
                    },
                    None => continue,
                };
                if self.uses(Mechanisms::SELECTIONS) {
                    return Break(reveal.into());
                }
            }
        }
        Continue(())
    }
}

impl Pack {
    /// The riffle that a card is in, if the card can be turned over without being found: all the
    /// places are on the table, no variable holds one, and either all or none hide their sides.
    pub(crate) fn turnable_in(
        &self,
        card: CardId,
        table: &Table,
        held: &FixedBitSet,
    ) -> Option<u32> {
        let id =
            self.riffles.iter().position(|it| it.members().any(|it| it.card() == card))? as u32;
        // Turning a card over would also disturb a deal or a grid, if it lay in one.
        let is_plain = |&(id, pile): &(PileId, &Pile)| {
            pile.width.is_none() && !matches!(id, PileId::Numbered(_))
        };
        let places = table
            .piles()
            .filter(is_plain)
            .flat_map(|(_, pile)| &pile.cards)
            .filter(|it| self.knowledge(it.card()).riffle() == Some(id));
        let loose = places.filter(|it| !held.contains(it.card().index())).collect_vec();
        let is_whole = loose.len() == self.riffles[id as usize].len();
        (is_whole && loose.iter().map(|it| it.side().is_hidden()).all_equal()).then_some(id)
    }

    /// Turns a member over. From then on members carry the sides, and a place only its turns.
    pub(crate) fn turn_over_in(&mut self, id: u32, card: CardId, table: &mut Table) {
        let (places, mut side) = (table.piles_mut().flat_map(|pile| &mut pile.cards), None);
        for place in places
            .filter(|it| self.knowledge(it.card()).riffle() == Some(id) && !it.side().is_hidden())
        {
            let hidden = Slot::new(place.card(), Side::HIDDEN);
            (*place, side) = (
                if place.side().is_turned() { hidden.turned_over() } else { hidden },
                Some(Side::DOWN),
            );
        }
        let Riffle { upper, lower, .. } = &mut self.riffles[id as usize];
        for member in upper.iter_mut().chain(lower) {
            *member = if member.card() == card {
                member.laid(side).turned_over()
            } else {
                member.laid(side)
            };
        }
    }

    /// Undoes [`Self::unmix`]: a virtual riffle of two runs of like draws is a shuffle of them all.
    /// A real riffle stays, since a counterexample must tell how it fell.
    pub(crate) fn remix(&mut self, held: &FixedBitSet) {
        for id in 0..self.riffles.len() {
            let riffle = &self.riffles[id];
            let loose = |it: &Slot| {
                self.urn_of(it.card())
                    .filter(|_| !held.contains(it.card().index()))
                    .zip(Some(it.side()))
            };
            let is_alike = |run: &Vec<Slot>| {
                let like = run.iter().map(loose).all_equal_value().ok().flatten();
                like.is_some_and(|(urn, _)| self.urns[urn as usize].loss.is_none())
            };
            if riffle.is_virtual && is_alike(&riffle.upper) && is_alike(&riffle.lower) {
                let urn = Urn {
                    entries: riffle.members().map(UrnEntry::from).collect(),
                    depth: riffle.depth,
                    loss: None,
                };
                let urn = self.add_urn(urn);
                self.riffles[id] = Riffle::default();
                self.replace_places(id as u32, |_, _| Knowledge::Drawn { urn });
            }
        }
    }

    /// `Some` if these are all the places of a riffle in turn, and `true` if they run backwards.
    fn direction(&self, id: u32, cards: &[CardId]) -> Option<bool> {
        let size = self.riffles[id as usize].len() as u32;
        let all = (0..size).map(|place| Knowledge::Riffled { riffle: id, place });
        let own = cards.iter().map(|&card| self.knowledge(card));
        (own.clone().eq(all.clone()).then_some(false)).or_else(|| own.eq(all.rev()).then_some(true))
    }

    /// Makes all the draws of an urn the places of a riffle, whose runs are its groups, shuffled.
    pub(super) fn unmix(&mut self, cards: &[CardId], groups: &Groups) {
        let (depth, riffle) = (self.urns[groups.urn as usize].depth, self.riffles.len() as u32);
        let all = std::mem::take(&mut self.urns[groups.urn as usize].entries);
        let [upper, lower] = [0, 1].map(|group| {
            let own = all.iter().zip(&groups.group_of).filter(|&(_, &of)| of as usize == group);
            let urn = self.add_urn(Urn {
                entries: own.map(|(&entry, _)| entry).collect(),
                depth,
                loss: None,
            });
            let draw = |_| Slot::new(self.add(Knowledge::Drawn { urn }), Side::HIDDEN);
            (0..groups.sizes[group]).map(draw).collect()
        });
        self.riffles.push(Riffle { upper, lower, depth: depth + 1, is_virtual: true });
        for (card, place) in cards.iter().zip(0..) {
            self.cards[card.index()] = Knowledge::Riffled { riffle, place };
        }
    }
}
