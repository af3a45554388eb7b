//! `pickup`.

use smallvec::SmallVec;

use crate::base::wording::counted;
use crate::cards::table::{Packet, PileId, Table, flip};
use crate::compile::Operand;
use crate::diagnostic::Code;
use crate::machine::fault::{fault, no_such_place, wrong_kind};
use crate::machine::value::{Contents, factorial, nth_order};
use crate::machine::{Answer, Interrupt, Machine, Value, Ways};
use crate::outcome::ChoiceKind;
use crate::syntax::tree::Pickup;

/// Numbers of piles, from the top down.
pub(in crate::machine) type Order = SmallVec<[usize; 16]>;

impl Answer {
    /// As the answer to a `pickup any order`.
    pub(crate) fn order_of_piles(&self, piles: usize) -> Order {
        match self {
            Self::Way(way) => nth_order(piles, *way).iter().map(|index| index + 1).collect(),
            Self::Order(order) => order.iter().map(|&index| index as usize + 1).collect(),
        }
    }
}

impl Machine<'_> {
    pub(super) fn pickup(&mut self, how: &Pickup<Operand>) -> Result<(), Interrupt> {
        let piles = self.state.table.numbered.len();
        match how {
            Pickup::AnyOrder => {}
            _ if piles == 0 => return Ok(()),
            Pickup::Peirce => return self.on_table(Table::gather_by_peirce),
            _ => {}
        }
        let to_turn = self.piles_to_turn_over()?;
        let order = match self.order_of_pickup(how)? {
            Some(order) => order,
            None => {
                let ways =
                    factorial(piles).map_or(Ways::Orders(piles), |ways| Ways::Even(ways as u64));
                self.fork(ChoiceKind::Pickup, ways)?.order_of_piles(piles)
            }
        };
        self.on_table(|table| {
            table.can_gather(&order)?;
            to_turn.into_iter().try_for_each(|pile| table.rearrange(&Packet::whole(pile), flip))?;
            table.gather(&order);
            Ok(())
        })
    }

    /// `None` where the order is not written in the statement.
    pub(in crate::machine) fn order_of_pickup(
        &self,
        how: &Pickup<Operand>,
    ) -> Result<Option<Order>, Interrupt> {
        let piles = self.state.table.numbered.len();
        Ok(Some(match *how {
            Pickup::InOrder => (1..=piles).collect(),
            Pickup::Reversed => (1..=piles).rev().collect(),
            Pickup::Listed(ref listed) => {
                let mut order = Order::new();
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
                let mut order: Order = (1..=piles).filter(|&other| other != number).collect();
                order.insert(index, number);
                order
            }
            Pickup::Peirce | Pickup::AnyOrder => return Ok(None),
        }))
    }

    fn add_pile_numbers(&self, piles: &Value, order: &mut Order) -> Result<(), Interrupt> {
        let listed;
        let piles = match piles {
            Value::List(list) if let Contents::Built(piles) = list.contents() => piles,
            Value::List(_) => {
                listed = self.flattened(piles)?;
                listed.underlying(0)
            }
            single => std::slice::from_ref(single),
        };
        for pile in piles {
            order.push(self.pile_number(pile)?);
        }
        Ok(())
    }

    #[inline]
    fn pile_number(&self, pile: &Value) -> Result<usize, Interrupt> {
        let number = match *pile {
            Value::Number(number) => number,
            Value::Pile(PileId::Numbered(number)) => number.into(),
            ref other => return Err(wrong_kind("a numbered pile or its number", other)),
        };
        let piles = self.state.table.numbered.len();
        usize::try_from(number).ok().filter(|number| (1..=piles).contains(number)).ok_or_else(
            || {
                let message = format!(
                    "there is no pile {number}: the table has {}",
                    counted(piles, "numbered pile")
                );
                fault(Code::NoSuchPosition, message, "piles are numbered from 1")
            },
        )
    }

    /// After a face-up deal, the piles that still lie all face up.
    fn piles_to_turn_over(&self) -> Result<Vec<PileId>, Interrupt> {
        let table = &self.state.table;
        let mut to_turn = Vec::new();
        if table.deal.is_some_and(|deal| deal.face_up) {
            for (pile, number) in table.numbered.iter().zip(1..) {
                let mut sides = pile.cards.iter().map(|&slot| self.is_face_up(slot));
                if sides.find(|side| !matches!(side, Ok(true))).transpose()?.is_none() {
                    to_turn.push(PileId::Numbered(number));
                }
            }
        }
        Ok(to_turn)
    }
}
