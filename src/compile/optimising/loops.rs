//! Loop-invariant code motion, and the copy propagation that tidies up after it.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::splicing::{Optimised, Splice};
use crate::compile::instruction::{Instruction, Operand, Pc, Register};
use crate::resolve::Function;

impl Optimised {
    /// Works out before a loop what is the same in every round, and leaves a copy in its place.
    pub(super) fn hoist_invariants(&mut self) {
        let backward = self.jumps().filter(|(from, to)| to <= from);
        // A loop ends with the last jump to its head. Inner loops have the later heads.
        let loops = BTreeMap::from_iter(backward.map(|(end, head)| (head, end)));
        let mut preheaders = FxHashMap::<Pc, Vec<Instruction>>::default();
        for (head, end) in loops.into_iter().rev() {
            let Some(changed) = self.changed_by(head, end) else { continue };
            for pc in head..=end {
                let is_fixed =
                    |it: &Operand| !matches!(it, Operand::Register(it) if changed.contains(it));
                let mut hoisted = self.program.instruction(pc).clone();
                if is_cheap(&hoisted)
                    && hoisted.reads().iter().all(is_fixed)
                    && let Some((Some(to), _)) = hoisted.simple_parts()
                {
                    let fresh = self.fresh_registers(pc, 1);
                    let to = std::mem::replace(to, fresh);
                    self.program.code[pc as usize] =
                        Instruction::Copy { to, from: Operand::Register(fresh) };
                    preheaders.entry(head).or_default().push(hoisted);
                }
            }
        }
        self.splice(|this, pc| {
            let mut code = preheaders.remove(&pc)?;
            code.push(this.program.instruction(pc).clone());
            Some(Splice { preheader: code.len() - 1, code })
        });
    }

    /// The registers that a loop writes. `None` if it may change the table.
    fn changed_by(&self, head: Pc, end: Pc) -> Option<FxHashSet<Register>> {
        let mut changed = FxHashSet::default();
        for instruction in &self.program.code[head as usize..=end as usize] {
            match *instruction {
                Instruction::Call { routine, .. } if self.program.routine(routine).is_move => {
                    return None;
                }
                Instruction::Move(_)
                | Instruction::Deck(_)
                | Instruction::FindStack(_)
                | Instruction::OpenPile { .. }
                | Instruction::ClosePile => return None,
                Instruction::Feed { total, .. } => _ = changed.insert(total),
                _ => changed.extend(instruction.overwrites()),
            }
        }
        Some(changed)
    }

    /// Where only the next instruction reads a copy, it reads the original instead.
    pub(super) fn propagate_copies(&mut self) {
        let entered = FixedBitSet::from_iter(self.jumps().map(|(_, to)| to as usize));
        let mut changed = None;
        self.splice(|Self { program, .. }, pc| {
            if let Some(next) = changed.take() {
                return Some(vec![next].into());
            }
            let Instruction::Copy { to: copy, from } = *program.instruction(pc) else {
                return None;
            };
            let mut next = program.instruction(pc + 1).clone();
            let is_live_at = |pc: Pc| program.live_before(pc).any(|it| it == copy);
            // A look-up that fails leaves its result's register as it was.
            let is_overwritten = next.overwrites() == Some(copy) && next.targets_mut().is_empty();
            let is_read_later =
                !is_overwritten && next.successors(pc + 1).into_iter().any(is_live_at);
            let (_, operands) = next
                .simple_parts()
                .filter(|_| !is_read_later && !entered.contains(pc as usize + 1))?;
            operands
                .into_iter()
                .filter(|it| **it == Operand::Register(copy))
                .for_each(|it| *it = from);
            changed = Some(next);
            Some(Vec::new().into())
        });
    }

    /// Each instruction that may jump, with where to.
    fn jumps(&self) -> impl Iterator<Item = (Pc, Pc)> {
        (0..).zip(&self.program.code).flat_map(|(pc, it)| {
            it.clone().targets_mut().to_vec().into_iter().map(move |target| (pc, target))
        })
    }
}

/// Whether little is lost if it is worked out in vain.
fn is_cheap(instruction: &Instruction) -> bool {
    matches!(
        instruction,
        Instruction::Arithmetic { .. }
            | Instruction::Index { .. }
            | Instruction::Look { .. }
            | Instruction::Function {
                function: Function::Size | Function::Min | Function::Max,
                ..
            }
    )
}
