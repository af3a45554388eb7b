//! `pickup`.

use smallvec::SmallVec;

use crate::base::tuning::Mechanisms;
use crate::base::wording::counted;
use crate::cards::table::{Obstacle, Packet, Pile, PileId, Table, flip};
use crate::compile::Operand;
use crate::machine::context::Mode;
use crate::machine::counting::{factorial, nth_order};
use crate::machine::evaluate::Evaluator;
use crate::machine::event::{Eval, Progress, done};
use crate::machine::fault::{Fallible, no_such_place};
use crate::machine::fork::{Answer, Ways};
use crate::machine::run::Machine;
use crate::machine::state::State;
use crate::machine::value::{Value, wrong_kind};
use crate::outcome::ChoiceKind;
use crate::symbolic::Loss;
use crate::syntax::tree::Pickup;

/// Numbers of piles, from the top down.
pub(crate) type PileOrder = SmallVec<[usize; 16]>;

impl Answer {
    /// The answer to a `pickup any order` that gathers in this order, from 0.
    pub(crate) fn gathering(order: &[usize]) -> Self {
        let rank = |at: usize| order[at..].iter().filter(|&&later| later < order[at]).count();
        match factorial(order.len()) {
            Some(_) => Self::Way(
                (0..order.len())
                    .fold(0, |way, at| way * (order.len() - at) as u64 + rank(at) as u64),
            ),
            None => Self::Order(order.iter().map(|&index| index as u32).collect()),
        }
    }

    /// As the answer to a `pickup any order`.
    pub(crate) fn order_of_piles(&self, piles: usize) -> PileOrder {
        match self {
            Self::Way(way) => nth_order(piles, *way).iter().map(|index| index + 1).collect(),
            Self::Order(order) => order.iter().map(|&index| index as usize + 1).collect(),
        }
    }
}

impl Machine<'_> {
    pub(super) fn pickup(&mut self, how: &Pickup<Operand>) -> Progress<()> {
        let piles = self.state.table.numbered.len();
        match how {
            Pickup::AnyOrder => {}
            _ if piles == 0 => return done(()),
            Pickup::Peirce => return done(self.on_table(Table::gather_by_peirce)?),
            _ => {}
        }
        let to_turn = ask!(self.eval().piles_to_turn_over()?);
        let ends = self.pickup_ends.filter(|_| matches!(how, Pickup::AnyOrder));
        let ends = ends.and_then(|ends| Some((ends, ends.ways(piles)?)));
        let order = match self.eval().order_of_pickup(how)? {
            Some(order) => order,
            None if let Some((ends, ways)) = ends => {
                self.context.inquirer.uses(Mechanisms::PICKUP_BAGS);
                for number in 1..=piles as u32 {
                    ask!(self.limit_nesting(&Packet::whole(PileId::Numbered(number)))?);
                }
                let way = ask!(self.one_of(ChoiceKind::Pickup, ways));
                ends.order(piles, way).into_iter().flatten().map(|index| index + 1).collect()
            }
            None => {
                let ways = factorial(piles).map_or(Ways::Orders(piles), Ways::Even);
                ask!(self.fork(ChoiceKind::Pickup, ways)).order_of_piles(piles)
            }
        };
        let sizes =
            Vec::from_iter(ends.iter().flat_map(|_| &self.state.table.numbered).map(Pile::len));
        self.on_table(|table| {
            table.can_gather(&order)?;
            to_turn.into_iter().try_for_each(|pile| table.rearrange(&Packet::whole(pile), flip))?;
            table.gather(&order);
            Ok(())
        })?;
        if let Some((ends, _)) = ends.filter(|_| self.context.mode == Mode::Lazy) {
            let depth = |piles| order[..piles].iter().map(|number| sizes[number - 1]).sum();
            let State { table, pack, .. } = &mut self.state;
            let cards = table.pile_mut(table.gathering_place()).cards.make_contiguous();
            if let between @ [_, _, ..] = &mut cards[depth(ends.top)..depth(piles - ends.bottom)] {
                pack.pool(between, None, Some(Loss::OF_A_PICKUP));
            }
        }
        done(())
    }
}

impl Evaluator<'_> {
    /// `None` where the order is not written in the statement.
    pub(crate) fn order_of_pickup(self, how: &Pickup<Operand>) -> Fallible<Option<PileOrder>> {
        let piles = self.state.table.numbered.len();
        Ok(Some(match *how {
            Pickup::InOrder => (1..=piles).collect(),
            Pickup::Reversed => (1..=piles).rev().collect(),
            Pickup::Listed(ref listed) => {
                let mut order = PileOrder::new();
                listed
                    .iter()
                    .try_for_each(|&piles| self.add_pile_numbers(self.read(piles), &mut order))?;
                order
            }
            Pickup::At { pile, place } => {
                let number = self.pile_number(self.read(pile))?;
                let place = self.read(place).number()?;
                let index = self.index_of(place, piles, &Value::Nothing).map_err(|_| {
                    no_such_place(place, piles, &format!("this gathers {}", counted(piles, "pile")))
                })?;
                let mut order: PileOrder = (1..=piles).filter(|&other| other != number).collect();
                order.insert(index, number);
                order
            }
            Pickup::Peirce | Pickup::AnyOrder => return Ok(None),
        }))
    }

    fn add_pile_numbers(self, piles: &Value, order: &mut PileOrder) -> Fallible<()> {
        match piles {
            Value::List(list) if list.is_built() => {
                for pile in list.underlying(0) {
                    order.push(self.pile_number(pile)?);
                }
            }
            Value::List(_) => {
                for entry in self.items(piles)?.bounded()?.iter() {
                    self.add_pile_numbers(&entry, order)?;
                }
            }
            single => order.push(self.pile_number(single)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn pile_number(self, pile: &Value) -> Fallible<usize> {
        let number = match *pile {
            Value::Number(number) => number,
            Value::Pile(PileId::Numbered(number)) => number.into(),
            ref other => return Err(wrong_kind("a numbered pile or its number", other)),
        };
        let piles = self.state.table.numbered.len();
        let found = usize::try_from(number).ok().filter(|number| (1..=piles).contains(number));
        found.ok_or_else(|| self.obstacle(Obstacle::NoSuchPile { number, piles }))
    }

    /// After a face-up deal, the piles that still lie all face up.
    fn piles_to_turn_over(self) -> Eval<Vec<PileId>> {
        let (table, mut to_turn) = (&self.state.table, Vec::new());
        if table.deal.is_some_and(|deal| deal.face_up) {
            'piles: for (pile, number) in table.numbered.iter().zip(1..) {
                for &slot in &pile.cards {
                    if !ask!(self.is_face_up(slot)?) {
                        continue 'piles;
                    }
                }
                to_turn.push(PileId::Numbered(number));
            }
        }
        done(to_turn)
    }
}
