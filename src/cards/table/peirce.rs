//! C. S. Peirce's rule for gathering a deal, which multiplies the order by the number of piles.

use dashu_base::Gcd;

use super::{Obstacle, Packet, Pile, PileId, Table, flip};

/// Which pile goes onto which, in order, after `cards` have been dealt into `piles`. The two must
/// be coprime.
///
/// The pile that got the last card is the ultima. The piles from the left up to the ultima go, in
/// rotation, onto those to its right, and the one that gets the last of them is the next ultima.
fn peirce_steps(cards: usize, piles: usize) -> Vec<(usize, usize)> {
    let mut steps = Vec::with_capacity(piles);
    let (mut leftmost, mut ultima) = (1, (cards + piles - 1) % piles + 1);
    while ultima < piles {
        steps.extend((leftmost..=ultima).zip((ultima + 1..=piles).cycle()));
        leftmost = ultima + 1;
        ultima = steps[steps.len() - 1].1;
    }
    steps
}

impl Table {
    /// The steps of Peirce's rule for the piles as they lie.
    pub(crate) fn peirce_steps(&self) -> Result<Vec<(usize, usize)>, Obstacle> {
        if !self.deal.is_some_and(|deal| deal.intact) {
            return Err(Obstacle::DealDisturbed);
        }
        let (cards, piles) =
            (self.numbered.iter().map(Pile::len).sum::<usize>(), self.numbered.len());
        if cards.gcd(piles) != 1 {
            return Err(Obstacle::SharedFactor { cards, piles });
        }
        Ok(peirce_steps(cards, piles))
    }

    /// Moves one numbered pile onto another to its right.
    pub(crate) fn stack(&mut self, upper: usize, lower: usize) {
        let (left, right) = self.numbered.split_at_mut(lower - 1);
        right[0].cover_with(&mut left[upper - 1]);
    }

    pub(crate) fn gather_by_peirce(&mut self) -> Result<(), Obstacle> {
        for (upper, lower) in self.peirce_steps()? {
            self.stack(upper, lower);
        }
        // Turning a face-up pile over undoes the deal's reversal; a face-down one must be counted
        // through.
        let last = self.numbered.len();
        let undo_reversal =
            if self.deal.is_some_and(|deal| deal.face_up) { flip } else { <[_]>::reverse };
        self.rearrange(&Packet::whole(PileId::Numbered(last as u32)), undo_reversal)?;
        self.gather(&[last]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::table::Side;

    #[test]
    fn fifty_three_cards_in_twelve_piles_are_gathered_as_peirce_tells_it() {
        let told = [
            (1, 6),
            (2, 7),
            (3, 8),
            (4, 9),
            (5, 10),
            (6, 11),
            (7, 12),
            (8, 11),
            (9, 12),
            (10, 11),
            (11, 12),
        ];
        assert_eq!(peirce_steps(53, 12), told);
    }

    #[test]
    fn the_rule_multiplies_for_every_coprime_pair_and_refuses_the_others() {
        for (cards, piles) in
            (1..=120usize).flat_map(|cards| (1..=2 * cards + 1).map(move |piles| (cards, piles)))
        {
            for side in [None, Some(Side::UP)] {
                let mut table = Table::with_named_piles(1);
                table.lay(cards);
                table.deal_piles(piles, cards, PileId::DECK, side).unwrap();
                if cards.gcd(piles) != 1 {
                    assert_eq!(
                        table.gather_by_peirce(),
                        Err(Obstacle::SharedFactor { cards, piles })
                    );
                    continue;
                }
                table.gather_by_peirce().unwrap();
                let found =
                    table.named[0].cards.iter().map(|slot| (slot.card().index(), slot.side()));
                let product = (1..=cards).map(|place| ((piles * place - 1) % cards, Side::DOWN));
                assert!(found.eq(product), "{cards} cards in {piles} piles");
            }
        }
    }
}
