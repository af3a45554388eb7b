//! The whole of a plain state, dead variables and all, for the enumeration that proofs are tested
//! against.

use itertools::Itertools;

use super::run::Machine;
use super::state::State;

impl Machine<'_> {
    /// Leaves out only the count of an open loop's rounds, which no script can read.
    pub(crate) fn portrait(&self) -> Vec<u8> {
        let State { table, pack, phase, top, .. } = &self.state;
        let mut registers = self.state.registers[..*top].to_vec();
        for frame in self.state.frames() {
            let open = self.program().loops_around(frame.pc).filter(|around| around.open_ended);
            open.for_each(|around| registers[frame.base + around.counter as usize].clear());
        }
        let control = (phase, pack.faces, self.state.call_stack().collect_vec());
        let piles = table.piles().map(|(id, pile)| (id, pile.width, &pile.cards)).collect_vec();
        postcard::to_stdvec(&(control, registers, &pack.cards, table.deal, piles)).unwrap()
    }
}
