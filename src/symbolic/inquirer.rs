//! Asking something of one card, which may be unknown.
//!
//! The card's pool is asked member by member, through any inner pools. If all agree, that is the
//! answer. If not, the members that answer alike make one way of a fork.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attribute::{Attribute, AttributeId, Attributes};
use super::cases::CaseAnalysis;
use super::face_set::FaceSet;
use super::pack::{Knowledge, Member, NO_HOME, Pack, Pool, UrnEntry};
use super::plain::Plain;
use super::plan::{CaseSplit, PartialStack, Pick};
use super::question::{Lookup, Question};
use super::refinement::Refinement;
use super::reveal::{Groups, Reveal};
use super::sum::Term;
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::cards::Face;
use crate::cards::table::{CardId, Side, Slot};

/// Answers questions about the cards of a [`Pack`], which it never changes.
pub(crate) struct Inquirer<'a> {
    pub(crate) attributes: &'a Attributes,
    /// The answer to each `find`, of which a stack may be only partly decided.
    pub(crate) plan: Cow<'a, [Pick]>,
    pub(crate) tuning: &'a Tuning,
    /// Those of the tuning's mechanisms that suit what this machine is for.
    pub(crate) allowed: Mechanisms,
    /// A search stores a state before it forks there, so at first it needs only to know that there
    /// is a fork. While this is set, [`Question::Deferred`] may stand for one.
    pub(crate) defers: bool,
    pub(crate) fuel: Fuel<'a>,
    pub(crate) analysis: RefCell<Option<CaseAnalysis>>,
    pub(super) derived: RefCell<FxHashMap<Derivation, Option<AttributeId>>>,
}

/// How one attribute is made from others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Derivation {
    Scaled(AttributeId, i64),
    Modulo(AttributeId, i64),
    Added([(AttributeId, Side); 2]),
    /// The entries of one of the first attribute's lists, at the positions that the second gives.
    Row(AttributeId, usize, AttributeId),
}

/// What is asked of a card.
#[derive(Clone, Copy)]
enum Property<'a> {
    /// Answered by the index of a value.
    Attribute(&'a Attribute),
    HasFace(Face),
    /// Whether it will turn out to be this card.
    Is(CardId),
}

/// The least and the greatest answer that a card may give.
#[derive(Clone, Copy, Debug)]
pub(super) struct Answers {
    pub(super) low: u32,
    pub(super) high: u32,
}

impl Answers {
    fn just(answer: impl Into<u32>) -> Self {
        let answer = answer.into();
        Self { low: answer, high: answer }
    }

    pub(super) fn only(self) -> Option<u32> {
        (self.low == self.high).then_some(self.low)
    }
}

impl<'a> Inquirer<'a> {
    /// At first it uses no reduction.
    pub(crate) fn new(attributes: &'a Attributes, plan: &'a [Pick], budget: &'a Budget) -> Self {
        Self {
            attributes,
            plan: plan.into(),
            tuning: &Tuning::USUAL,
            allowed: Mechanisms::empty(),
            defers: false,
            fuel: Fuel::new(budget),
            analysis: RefCell::default(),
            derived: RefCell::default(),
        }
    }

    #[inline]
    pub(super) fn spend(&self, steps: usize) -> Lookup<()> {
        self.fuel.spend(steps).map_or(Break(Question::Exhausted), Continue)
    }

    #[inline]
    pub(crate) fn uses(&self, reduction: Mechanisms) -> bool {
        self.fuel.uses(reduction, self.allowed)
    }

    /// An attribute of a card as it lies.
    #[inline]
    pub(crate) fn term(&self, slot: Slot, attribute: AttributeId) -> Term {
        let side = if self.attributes.get(attribute).reads_side { slot.side() } else { Side::DOWN };
        Term { slot: Slot::new(slot.card(), side), attribute }
    }

    /// The same term, of the card that its own has turned out to be.
    #[inline]
    pub(crate) fn followed(&self, pack: &Pack, term: Term) -> Term {
        Term { slot: pack.follow(term.slot), ..term }
    }

    pub(crate) fn value(&self, pack: &Pack, term: Term) -> Lookup<&'a Plain> {
        if self.is_analysing()
            && let Some(value) = self.settled(pack, term)?
        {
            return Continue(value);
        }
        let attribute = self.attributes.get(term.attribute);
        let index = self.ask(pack, term.slot, Property::Attribute(attribute))?;
        Continue(&attribute.values()[index as usize])
    }

    /// A term's value if it is settled already. This never forks, but it may ask for a refinement.
    #[inline]
    pub(crate) fn settled(&self, pack: &Pack, term: Term) -> Lookup<Option<&'a Plain>> {
        let attribute = self.attributes.get(term.attribute);
        let answers = self.inquiry(pack, Property::Attribute(attribute), false).card(term.slot)?;
        match answers.only() {
            None if self.is_analysing() => self.assumed(pack, term).map_continue(Some),
            only => Continue(only.map(|index| &attribute.values()[index as usize])),
        }
    }

    /// The value of a term whose card is in no pool, if enough is remembered of it.
    #[inline]
    pub(crate) fn at_a_glance(&self, pack: &Pack, term: Term) -> Option<&'a Plain> {
        let (attribute, slot) = (self.attributes.get(term.attribute), pack.follow(term.slot));
        let index = of_known(attribute, pack.knowledge(slot.card()), slot.side())?;
        Some(&attribute.values()[index as usize])
    }

    pub(crate) fn has_face(&self, pack: &Pack, card: CardId, face: Face) -> Lookup<bool> {
        Continue(self.ask(pack, Slot::new(card, Side::DOWN), Property::HasFace(face))? == 1)
    }

    /// For each entry of an urn, 1 if it has the face and 0 if not. `None` unless all can tell.
    pub(super) fn entries_with_face(&self, pack: &Pack, urn: u32, face: Face) -> Option<Vec<u32>> {
        let mut inquiry = self.inquiry(pack, Property::HasFace(face), false);
        let answer = |it: &UrnEntry| inquiry.member(it.member, Side::DOWN).continue_value()?.only();
        pack.urns[urn as usize].entries.iter().map(answer).collect()
    }

    /// Whether a draw will turn out to be the other card.
    pub(crate) fn is(&self, pack: &Pack, card: CardId, other: CardId) -> Lookup<bool> {
        Continue(self.ask(pack, Slot::new(card, Side::DOWN), Property::Is(other))? == 1)
    }

    /// The indexes of the least and the greatest value that a term may have.
    pub(super) fn range(&self, pack: &Pack, term: Term) -> Lookup<Answers> {
        let property = Property::Attribute(self.attributes.get(term.attribute));
        self.inquiry(pack, property, true).card(term.slot)
    }

    /// The same for each entry of the urn that the term's card is drawn from.
    pub(super) fn ranges_in(
        &self,
        pack: &Pack,
        urn: u32,
        term: Term,
    ) -> Lookup<SmallVec<[Answers; 16]>> {
        let property = Property::Attribute(self.attributes.get(term.attribute));
        let (mut inquiry, mut ranges) = (self.inquiry(pack, property, true), SmallVec::new());
        self.spend(4 * pack.urns[urn as usize].entries.len())?;
        for entry in &pack.urns[urn as usize].entries {
            ranges.push(inquiry.member(entry.member, term.slot.side().given(entry.side))?);
        }
        Continue(ranges)
    }

    /// The fork that says which member of its pool a card is, if more than `deepest` mixes lie
    /// within one another behind it.
    pub(crate) fn flatten(&self, pack: &Pack, card: CardId, deepest: u32) -> Lookup<()> {
        Reveal::of_member(pack, card, deepest).map_or(Continue(()), |it| Break(self.fork(pack, it)))
    }

    /// A bag's order is no matter of chance, so only `any-order` forks on it. Others must refine.
    pub(super) fn fork(&self, pack: &Pack, reveal: Reveal) -> Question {
        match reveal.urn().and_then(|urn| pack.urns[urn as usize].loss) {
            Some(loss) if reveal.ways() > 1 && !self.allowed.contains(Mechanisms::ANY_ORDER) => {
                Refinement::Order(loss).into()
            }
            _ => reveal.into(),
        }
    }

    fn ask(&self, pack: &Pack, slot: Slot, property: Property) -> Lookup<u32> {
        let (slot, mut inquiry) = (pack.follow(slot), self.inquiry(pack, property, false));
        let (card, side) = (slot.card(), slot.side());
        let knowledge = pack.knowledge(card);
        if let Knowledge::Drawn { urn } = knowledge
            && !matches!(property, Property::Is(other) if other == card)
        {
            let mut answers = SmallVec::<[Option<u32>; 16]>::new();
            for entry in &pack.urns[urn as usize].entries {
                answers.push(inquiry.member(entry.member, side.given(entry.side))?.only());
                if self.defers && answers[answers.len() - 1] != answers[0] {
                    return Break(Question::Deferred);
                }
            }
            return match answers[0] {
                Some(answer) if answers.iter().all(|&other| other == answers[0]) => {
                    Continue(answer)
                }
                _ => {
                    let groups = Groups::of(pack, urn, answers);
                    Break(self.fork(pack, Reveal::Draw { card, groups, first: 0 }))
                }
            };
        }
        match (inquiry.card(slot)?.only(), knowledge) {
            (Some(answer), _) => Continue(answer),
            (None, Knowledge::Open { find, place }) => {
                Break(inquiry.case_split(find, place as usize, side)?.into())
            }
            (None, _) => {
                self.flatten(pack, card, 0)?;
                unreachable!("a card that gives no answer is in a pool")
            }
        }
    }

    #[inline]
    fn inquiry<'p>(
        &'p self,
        pack: &'p Pack,
        property: Property<'p>,
        is_full: bool,
    ) -> Inquiry<'p, 'a> {
        Inquiry {
            inquirer: self,
            pack,
            property,
            is_full,
            pools: FxHashMap::default(),
            pools_asked: 0,
        }
    }
}

#[inline(always)]
fn of_known(attribute: &Attribute, knowledge: Knowledge, side: Side) -> Option<u32> {
    match knowledge {
        Knowledge::Seen { home, .. } | Knowledge::Class { home, .. } if attribute.reads_homes() => {
            (home != NO_HOME).then(|| attribute.of_home(home, side))
        }
        Knowledge::Seen { face, .. } => Some(attribute.of_face(face, side)),
        Knowledge::Class { faces, .. } => attribute.of_class(faces, side),
        _ => None,
    }
}

/// One question on its way through the pools.
struct Inquiry<'a, 'i> {
    inquirer: &'a Inquirer<'i>,
    pack: &'a Pack,
    property: Property<'a>,
    /// The whole range of answers is wanted, and not only whether there is more than one.
    is_full: bool,
    /// Pools share their members, so asking each afresh could take exponential time.
    pools: FxHashMap<(Pool, Side), Answers>,
    pools_asked: usize,
}

impl<'a> Inquiry<'a, '_> {
    #[inline(always)]
    fn member(&mut self, member: Member, side: Side) -> Lookup<Answers> {
        match member {
            Member::Card(card) => self.card(Slot::new(card, side)),
            Member::Anonymous(knowledge) => self.knowledge(knowledge, side),
        }
    }

    #[inline(never)]
    fn card(&mut self, slot: Slot) -> Lookup<Answers> {
        let slot = self.pack.follow(slot);
        match self.property {
            Property::Is(other) if other == self.pack.identity(slot.card())? => {
                Continue(Answers::just(true))
            }
            _ => self.knowledge(self.pack.knowledge(slot.card()), slot.side()),
        }
    }

    #[inline(always)]
    fn knowledge(&mut self, knowledge: Knowledge, side: Side) -> Lookup<Answers> {
        let answer = match (knowledge, self.property) {
            (Knowledge::Forgotten(loss), _) => return Break(Refinement::Pile(loss).into()),
            (Knowledge::Drawn { .. } | Knowledge::Riffled { .. } | Knowledge::Open { .. }, _) => {
                return self.unknown(knowledge, side);
            }
            (_, Property::Attribute(attribute)) => of_known(attribute, knowledge, side),
            (Knowledge::Seen { face, .. }, Property::HasFace(wanted)) => {
                Some((face == wanted).into())
            }
            (Knowledge::Class { faces, .. }, Property::HasFace(wanted)) if faces.has(wanted) => {
                None
            }
            _ => Some(false.into()),
        };
        match answer {
            Some(answer) => Continue(Answers::just(answer)),
            None => Break(self.refinement(knowledge, side).into()),
        }
    }

    /// What would have to be remembered of a known card for it to answer.
    #[cold]
    fn refinement(&self, knowledge: Knowledge, side: Side) -> Refinement {
        match (knowledge, self.property) {
            (_, Property::Attribute(attribute)) if attribute.reads_homes() => Refinement::Homes,
            (Knowledge::Class { faces: FaceSet::NUMBERED, .. }, _) => Refinement::Numbers,
            (Knowledge::Class { faces, .. }, Property::Attribute(attribute)) => {
                Refinement::Apart(attribute.parts_of(faces, side))
            }
            (_, Property::HasFace(face)) => Refinement::Apart([FaceSet::of([face])].into()),
            _ => unreachable!("a card that has been seen answers for its face"),
        }
    }

    #[inline(never)]
    fn unknown(&mut self, knowledge: Knowledge, side: Side) -> Lookup<Answers> {
        if let Knowledge::Open { find, place } = knowledge {
            let stack = self.stack(find);
            return self.span(stack.candidates(place as usize).map(|at| stacked(stack, at)), side);
        }
        let pool = knowledge.pool().expect("any other unknown card is in a pool");
        if let Some(&answers) = self.pools.get(&(pool, side)) {
            self.pools_asked += 1;
            return Continue(answers);
        }
        let members = self.pack.members_of(pool).map(|(member, side, _)| (member, side));
        let before = self.pools_asked;
        self.pools_asked += 1;
        let answers = self.span(members, side)?;
        // A pool with no pool inside is as quick to ask again.
        if self.pools_asked > before + 1 {
            self.pools.insert((pool, side), answers);
        }
        Continue(answers)
    }

    fn span(
        &mut self,
        members: impl Iterator<Item = (Member, Side)>,
        side: Side,
    ) -> Lookup<Answers> {
        let mut all = Answers { low: u32::MAX, high: 0 };
        for (member, own_side) in members {
            self.inquirer.spend(1)?;
            let Answers { low, high } = self.member(member, side.given(own_side))?;
            all = Answers { low: all.low.min(low), high: all.high.max(high) };
            if !self.is_full && all.low != all.high {
                break;
            }
        }
        Continue(all)
    }

    fn case_split(&mut self, find: u32, place: usize, side: Side) -> Lookup<CaseSplit> {
        let (stack, mut by_answer) = (self.stack(find), IndexMap::<_, Vec<usize>>::new());
        for candidate in stack.candidates(place) {
            let (member, own_side) = stacked(stack, candidate);
            by_answer
                .entry(self.member(member, side.given(own_side))?.low)
                .or_default()
                .push(candidate);
        }
        let branches = by_answer.into_values().map(|members| (place, members.into())).collect();
        Continue(CaseSplit { find: find as usize, branches })
    }

    fn stack(&self, find: u32) -> &'a PartialStack {
        let Pick::Stack(stack) = &self.inquirer.plan[find as usize] else {
            unreachable!("only `find stack` leaves places open")
        };
        stack
    }
}

fn stacked(stack: &PartialStack, member: usize) -> (Member, Side) {
    let card = stack.members[member];
    let seen = Knowledge::Seen { face: card.face, home: card.home as u32 };
    (Member::Anonymous(seen), Side::known(card.face_up))
}
