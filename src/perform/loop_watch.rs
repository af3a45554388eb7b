//! Cycle detection. A performance that returns to an earlier state, with no choice in between,
//! never ends.

use std::sync::LazyLock;

use crate::abstraction::{Abstraction, Encoder};
use crate::compile::{Pc, Program};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::{Machine, blame};
use crate::script::Script;

static FORGET_NOTHING: LazyLock<Abstraction> = LazyLock::new(Abstraction::total);

/// Brent's algorithm: each state is compared with one that is kept, and that one is replaced after
/// 1, 2, 4, … comparisons.
#[derive(Clone, Default)]
pub(crate) struct LoopWatch {
    remembered: Vec<u8>,
    looks: u64,
}

impl LoopWatch {
    /// If the state has been seen before, the calls that lead to the loop that never ends, and then
    /// its head.
    pub(crate) fn repeats(&mut self, machine: &mut Machine, program: &Program) -> Option<Vec<Pc>> {
        let mut state = Vec::new();
        Encoder::default().encode(&machine.state, program, &FORGET_NOTHING, &mut state);
        if state == self.remembered {
            let (depth, head) = machine.outermost_round?;
            return Some(program.outermost_endless_loop(
                machine.state.call_stack().take(depth).chain([head]).collect(),
            ));
        }
        self.looks += 1;
        if self.looks.is_power_of_two() {
            self.remembered = state;
            machine.outermost_round = None;
        }
        None
    }
}

pub(crate) fn endless_loop(position: &[Pc], script: &Script) -> Diagnostic {
    let error = Diagnostic::error(Code::EndlessLoop, "this loop never ends").help(
        "the cards only come round to where they were; change the condition, or leave with `break`",
    );
    blame(error, "no way leads out of it", position, script.program(), script.sources())
}
