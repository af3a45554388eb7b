//! A performance at one moment, as plain data. Weights and history belong to the drivers.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::value::Value;
use crate::cards::named_stack;
use crate::cards::table::Table;
use crate::compile::{EntryPoint, Pc, Program, Register};
use crate::symbolic::{AttributeId, Pack, Reveal};

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(crate) pc: Pc,
    /// Where the running routine's registers begin.
    pub(crate) base: usize,
    /// Where they end. Those beyond are left over from earlier calls.
    pub(crate) top: usize,
    pub(crate) callers: Vec<Caller>,
    pub(crate) registers: Vec<Value>,
    pub(crate) table: Table,
    pub(crate) pack: Pack,
    pub(crate) phase: Phase,
}

/// How far a performance has got, as far as that limits what may follow.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Phase {
    /// How many `find` statements have been passed.
    pub(super) finds: usize,
    /// A free choice has been made, so it is too late for a `find`.
    pub(super) has_chosen: bool,
    /// A `repeat any` has been entered, so there are no odds.
    pub(super) is_past_odds: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Caller {
    /// The call that is under way.
    pub(crate) pc: Pc,
    pub(crate) base: usize,
}

impl State {
    pub(crate) fn opening(
        program: &Program,
        EntryPoint(entry): EntryPoint,
        faces: AttributeId,
    ) -> Self {
        let routine = program.routine(entry);
        let standard = named_stack("standard").unwrap_or_default();
        let mut state = Self {
            pc: routine.code.start,
            table: Table::with_named_piles(program.named_piles.len()),
            ..Self::default()
        };
        state.make_room(routine.registers.max(1));
        state.table.lay(standard.len());
        state.pack.lay(standard, Some(faces));
        state
    }

    /// Gives one more routine its registers.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, registers: Register) {
        self.top += registers as usize;
        if self.registers.len() < self.top {
            self.registers.resize_with(self.top, Value::default);
        }
    }

    /// How many cards, known or not, it has to tell apart.
    pub(crate) fn references(&self) -> usize {
        self.pack.references()
    }

    /// Where each routine under way stands, the outermost first.
    pub(crate) fn call_stack(&self) -> impl DoubleEndedIterator<Item = Pc> {
        self.frames().map(|frame| frame.pc)
    }

    /// Where the outermost routine stands.
    pub(crate) fn outermost_pc(&self) -> Pc {
        self.callers.first().map_or(self.pc, |caller| caller.pc)
    }

    pub(crate) fn frames(&self) -> impl DoubleEndedIterator<Item = Caller> {
        self.callers.iter().copied().chain([Caller { pc: self.pc, base: self.base }])
    }

    /// The index of each register that the rest of the program can still read.
    #[inline]
    pub(crate) fn live_in(
        callers: &[Caller],
        running: Caller,
        program: &Program,
    ) -> impl Iterator<Item = usize> {
        let live = move |pc, base, result| {
            let own = program.live_before(pc).filter(move |&register| Some(register) != result);
            own.map(move |register| base + register as usize)
        };
        let of_caller =
            move |it: &Caller| live(it.pc + 1, it.base, program.instruction(it.pc).overwrites());
        callers.iter().flat_map(of_caller).chain(live(running.pc, running.base, None))
    }

    #[inline]
    pub(super) fn live_registers(&self, program: &Program) -> impl Iterator<Item = usize> {
        Self::live_in(&self.callers, Caller { pc: self.pc, base: self.base }, program)
    }

    #[inline]
    pub(crate) fn live_values(&self, program: &Program) -> impl Iterator<Item = &Value> {
        self.live_registers(program).map(|index| &self.registers[index])
    }

    /// The cards that something refers to by more than where they lie. Only the others may be taken
    /// for one another, so every reduction that does so asks here.
    pub(crate) fn held_cards(&self, program: &Program) -> FixedBitSet {
        // Every field is named, so that a new one can't be left out unnoticed.
        let Self { pack, registers: _, pc: _, base: _, top: _, callers: _, table: _, phase: _ } =
            self;
        let mut held = FixedBitSet::with_capacity(pack.references());
        let mut hold = |card| held.insert(pack.resolve(card).index());
        self.live_values(program).for_each(|value| value.each_card(&mut hold));
        pack.each_reference(&mut hold);
        held
    }

    /// The indexes of the live registers that hold a lazy value.
    #[inline]
    pub(super) fn lazy_registers(&self, program: &Program) -> SmallVec<[usize; 8]> {
        self.live_registers(program).filter(|&it| self.registers[it].is_lazy()).collect()
    }

    /// Takes one way of a reveal.
    pub(crate) fn reveal(&mut self, reveal: &Reveal, way: usize) {
        reveal.apply(way, &mut self.pack, &mut self.table);
    }

    /// Clears what another state has left behind, since a new call must find no cards that aren't
    /// there. The outermost routine may have very many registers, and needs no clearing because it
    /// is never called.
    #[inline]
    pub(crate) fn clear_inner_registers(&mut self) {
        let outermost = self
            .callers
            .get(1)
            .map_or(if self.callers.is_empty() { self.top } else { self.base }, |second| {
                second.base
            });
        self.registers[outermost..].iter_mut().for_each(|it| it.put(Value::Nothing));
    }

    /// Keeps its own buffers. It is only good for a check: a variable that no claim can still read
    /// is left out.
    pub(crate) fn copy_what_is_live(&mut self, source: &Self, program: &Program) {
        let Self { pc, base, top, ref callers, registers: _, ref table, ref pack, phase } = *source;
        (self.pc, self.base, self.top, self.phase) = (pc, base, 0, phase);
        self.make_room(top as Register);
        self.callers.clone_from(callers);
        self.clear_inner_registers();
        self.table.clone_from(table);
        self.pack.clone_from(pack);
        source.live_registers(program).for_each(|it| self.registers[it].set(&source.registers[it]));
    }
}
