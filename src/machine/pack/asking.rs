//! Asking something of a card that may be unknown.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::revealing::Answers;
use super::{FaceSet, Knowledge, Member, NO_HOME, Pack, Pool};
use crate::cards::Face;
use crate::cards::table::{CardId, Side};
use crate::compile::Feature;
use crate::machine::formula::Tabulated;
use crate::machine::{CaseSplit, Event, Interrupt, Machine, PartialStack, Pick, Refinement};

#[derive(Clone, Copy)]
pub(crate) enum Question<'a> {
    Feature(Feature),
    /// How something comes out that depends only on this feature.
    Test(Feature, &'a dyn Fn(Face) -> i64),
    Formula(&'a Tabulated),
    HasFace(Face),
    /// Whether it lay face up when it was mixed.
    Side,
    Home,
    /// Whether it will turn out to be this card.
    Is(CardId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reply {
    /// Equal for equal answers.
    pub(crate) code: i64,
    /// Of a question about the face: one that gives this answer.
    pub(crate) face: Face,
}

impl Reply {
    fn truth(truth: bool) -> Self {
        Self { code: truth.into(), face: Face::JOKER }
    }

    pub(crate) fn is_yes(self) -> bool {
        self.code == 1
    }
}

impl Machine<'_> {
    /// The answer if all that the card may be agree on it, or else the fork that tells them apart.
    pub(crate) fn ask(&self, card: CardId, question: Question) -> Result<Reply, Interrupt> {
        let pack = &self.state.pack;
        let card = pack.resolve(card);
        let mut inquiry = Inquiry { pack, plan: self.plan, question, pools: FxHashMap::default() };
        match pack.knowledge(card) {
            Knowledge::Drawn { urn } if !matches!(question, Question::Is(other) if other == card) => {
                inquiry.draw(card, urn, self.is_running)
            }
            Knowledge::Class { faces, .. } if matches!(question, Question::Formula(_)) => {
                Ok(inquiry.faces(faces)?)
            }
            knowledge => match (inquiry.card(card)?, knowledge) {
                (Some(reply), _) => Ok(reply),
                (None, Knowledge::Open { find, place }) => {
                    Err(Event::CaseSplit(inquiry.split(find, place)?.into()).into())
                }
                (None, _) => {
                    Err(pack.flattening(card, 0).expect("a card that gives no reply is in a pool"))
                }
            },
        }
    }
}

struct Inquiry<'a> {
    pack: &'a Pack,
    plan: &'a [Pick],
    question: Question<'a>,
    /// What each pool has replied. Pools share their members, so asking afresh could take exponential time.
    pools: FxHashMap<Pool, Option<Reply>>,
}

/// `None` where the cards in question don't agree.
type Replied = Result<Option<Reply>, Refinement>;

impl<'a> Inquiry<'a> {
    fn draw(&mut self, card: CardId, urn: u32, may_doubt: bool) -> Result<Reply, Interrupt> {
        let (mut answers, mut any) = (Answers::new(), None);
        for (entry, index) in self.pack.urns[urn as usize].entries.iter().zip(0..) {
            any = self.member(entry.member, entry.side)?;
            // An entry that can't answer yet is a way of its own.
            answers.push((any.map_or(i64::MIN + i64::from(index), |reply| reply.code), index));
            if may_doubt && answers[index as usize].0 != answers[0].0 {
                return Err(Event::Unknown.into());
            }
        }
        match any {
            Some(reply) if answers.iter().all(|&(code, _)| code == reply.code) => Ok(reply),
            _ => Err(self.pack.drawing(card, urn, answers)),
        }
    }

    fn split(&mut self, find: u32, place: u32) -> Result<CaseSplit, Refinement> {
        let (stack, place) = (self.stack(find), place as usize);
        let mut by_answer = IndexMap::<_, Vec<usize>>::new();
        for member in stack.candidates(place) {
            by_answer
                .entry(self.stacked(stack, member)?.map(|reply| reply.code))
                .or_default()
                .push(member);
        }
        Ok(CaseSplit {
            find: find as usize,
            branches: by_answer.into_values().map(|members| (place, members.into())).collect(),
        })
    }

    fn stack(&self, find: u32) -> &'a PartialStack {
        let Pick::Stack(stack) = &self.plan[find as usize] else {
            unreachable!("only `find stack` leaves places open")
        };
        stack
    }

    fn stacked(&mut self, stack: &PartialStack, member: usize) -> Replied {
        let card = stack.members[member];
        self.member(
            Member::Like(Knowledge::Seen { face: card.face, home: card.home as u32 }),
            Side::known(card.face_up),
        )
    }

    #[inline(always)]
    fn member(&mut self, member: Member, side: Side) -> Replied {
        if matches!(self.question, Question::Side) && !side.is_hidden() {
            return Ok(Some(Reply::truth(side.is_turned())));
        }
        let reply = match member {
            Member::Card(card) => self.card(self.pack.resolve(card))?,
            Member::Like(knowledge) => self.knowledge(knowledge)?,
        };
        Ok(match self.question {
            Question::Side => reply.map(|reply| Reply::truth(reply.is_yes() != side.is_turned())),
            _ => reply,
        })
    }

    #[inline(never)]
    fn card(&mut self, card: CardId) -> Replied {
        match (self.question, self.pack.knowledge(card)) {
            (Question::Is(other), knowledge)
                if other == card && !matches!(knowledge, Knowledge::Forgotten { .. }) =>
            {
                Ok(Some(Reply::truth(true)))
            }
            (_, knowledge) => self.knowledge(knowledge),
        }
    }

    #[inline(always)]
    fn knowledge(&mut self, knowledge: Knowledge) -> Replied {
        match (knowledge, self.question) {
            (Knowledge::Forgotten(loss), _) => Err(Refinement::Pile(loss)),
            (Knowledge::Drawn { .. } | Knowledge::Riffled { .. } | Knowledge::Open { .. }, _) => {
                self.pool(knowledge)
            }
            (_, Question::Is(_)) => Ok(Some(Reply::truth(false))),
            (Knowledge::Seen { home, .. } | Knowledge::Class { home, .. }, Question::Home) => {
                if home == NO_HOME {
                    Err(Refinement::Homes)
                } else {
                    Ok(Some(Reply { code: home.into(), face: Face::JOKER }))
                }
            }
            (Knowledge::Seen { face, .. }, _) => Ok(Some(self.face(face))),
            (Knowledge::Class { faces, .. }, _) => self.faces(faces).map(Some),
            (Knowledge::Same { .. }, _) => {
                unreachable!("references are resolved before they are asked")
            }
        }
    }

    #[inline(never)]
    fn pool(&mut self, knowledge: Knowledge) -> Replied {
        if let Knowledge::Open { find, place } = knowledge {
            let stack = self.stack(find);
            return agreed(
                stack.candidates(place as usize).map(|member| self.stacked(stack, member)),
            );
        }
        let (pack, pool) =
            (self.pack, knowledge.pool().expect("any other unknown card is in a pool"));
        if let Some(&reply) = self.pools.get(&pool) {
            return Ok(reply);
        }
        let reply =
            agreed(pack.members_of(pool).map(|(member, side, _)| self.member(member, side)))?;
        self.pools.insert(pool, reply);
        Ok(reply)
    }

    #[inline(always)]
    fn face(&self, face: Face) -> Reply {
        let code = match self.question {
            Question::Feature(Feature::Value) => face.value(),
            Question::Feature(Feature::Suit) => face.suit().map_or(-1, |suit| suit as i64),
            Question::Feature(Feature::Colour) => face.colour().map_or(-1, |colour| colour as i64),
            Question::Feature(Feature::Worth) if let Some(colour) = face.colour() => {
                -2 * face.value() - colour as i64
            }
            Question::Test(_, outcome) => outcome(face),
            Question::Formula(table) => table.result(face).unwrap_or(i64::MAX),
            Question::HasFace(wanted) => (face == wanted).into(),
            _ => face.code().into(),
        };
        Reply { code, face }
    }

    /// The reply that all these faces give, or what must be remembered for there to be one.
    #[inline(always)]
    fn faces(&self, faces: FaceSet) -> Result<Reply, Refinement> {
        let feature = match self.question {
            Question::HasFace(face) if !faces.contains(face) => return Ok(Reply::truth(false)),
            _ if faces == FaceSet::NUMBERED => return Err(Refinement::Numbers),
            Question::HasFace(face) => return Err(Refinement::Apart([FaceSet::of([face])].into())),
            Question::Formula(table) => {
                let first = Face::from_code(faces.first());
                return if faces.without(table.like(first)).is_empty() {
                    Ok(self.face(first))
                } else {
                    Err(self.refinement(faces))
                };
            }
            Question::Feature(feature) | Question::Test(feature, _) => feature,
            _ => unreachable!("a blurred card's side is never hidden"),
        };
        let first = self.face(Face::from_code(faces.first()));
        let mut unasked = faces.without(FaceSet::like(first.face, feature));
        while !unasked.is_empty() {
            let face = Face::from_code(unasked.first());
            if self.face(face).code != first.code {
                return Err(self.refinement(faces));
            }
            unasked = unasked.without(FaceSet::like(face, feature));
        }
        Ok(first)
    }

    #[cold]
    fn refinement(&self, faces: FaceSet) -> Refinement {
        let by_answer = FaceSet::playing_faces()
            .filter(|&face| faces.contains(face))
            .into_group_map_by(|&face| self.face(face).code);
        Refinement::Apart(by_answer.into_values().map(FaceSet::of).sorted().collect())
    }
}

fn agreed(replies: impl Iterator<Item = Replied>) -> Replied {
    let mut common: Option<Reply> = None;
    for reply in replies {
        match (reply?, common) {
            (Some(reply), None) => common = Some(reply),
            (Some(reply), Some(common)) if reply.code == common.code => {}
            _ => return Ok(None),
        }
    }
    Ok(common)
}
