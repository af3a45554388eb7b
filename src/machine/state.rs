//! A performance at one moment, as plain data. Weights and history belong to the drivers.

use smallvec::SmallVec;

use super::value::Value;
use crate::cards::named_stack;
use crate::cards::table::Table;
use crate::compile::{EntryPoint, Pc, Program, Register};
use crate::symbolic::{AttributeId, Pack, Reveal};
use fixedbitset::FixedBitSet;

#[derive(Debug, Default)]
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
    /// How many `find` statements have been passed.
    pub(crate) finds: usize,
    /// A free choice has been made, so it is too late for a `find`.
    pub(crate) has_chosen: bool,
    /// A `repeat any` has been entered, so there are no odds.
    pub(crate) is_past_odds: bool,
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

    pub(crate) fn pc(&self) -> Pc {
        self.pc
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

    /// Visits the index of each register that the rest of the program can still read.
    #[inline]
    pub(crate) fn each_live_register(
        callers: &[Caller],
        running: Caller,
        program: &Program,
        mut visit: impl FnMut(usize),
    ) {
        for &Caller { pc, base } in callers {
            let result = program.instruction(pc).overwrites();
            let live = program.live_before(pc + 1).filter(|&register| Some(register) != result);
            live.for_each(|register| visit(base + register as usize));
        }
        program
            .live_before(running.pc)
            .for_each(|register| visit(running.base + register as usize));
    }

    #[inline]
    pub(crate) fn each_live_value(&self, program: &Program, mut visit: impl FnMut(&Value)) {
        self.each_live_index(program, |index| visit(&self.registers[index]));
    }

    #[inline]
    pub(super) fn each_live_index(&self, program: &Program, visit: impl FnMut(usize)) {
        let running = Caller { pc: self.pc, base: self.base };
        Self::each_live_register(&self.callers, running, program, visit);
    }

    /// The cards that something refers to by more than where they lie. Only the others may be taken
    /// for one another, so every reduction that does so asks here.
    pub(crate) fn held_cards(&self, program: &Program) -> FixedBitSet {
        // Every field is named, so that a new one can't be left out unnoticed.
        let Self {
            pack,
            registers: _,
            pc: _,
            base: _,
            top: _,
            callers: _,
            table: _,
            finds: _,
            has_chosen: _,
            is_past_odds: _,
        } = self;
        let mut held = FixedBitSet::with_capacity(pack.references());
        let mut hold = |card| held.insert(pack.resolve(card).index());
        self.each_live_value(program, |value| value.each_card(&mut hold));
        pack.each_reference(&mut hold);
        held
    }

    /// The indexes of the live registers that hold a lazy value.
    pub(super) fn lazy_registers(&self, program: &Program) -> SmallVec<[usize; 8]> {
        let mut lazy = SmallVec::new();
        self.each_live_index(program, |index| {
            if self.registers[index].is_lazy() {
                lazy.push(index);
            }
        });
        lazy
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
        self.registers[outermost..].iter_mut().for_each(Value::clear);
    }

    /// As `clone_from`, but only good for a proof: a variable that no claim can still read is left
    /// out.
    pub(crate) fn copy_what_is_live(&mut self, source: &Self, program: &Program) {
        self.copy_all_but_registers(source);
        source
            .each_live_index(program, |index| self.registers[index].set(&source.registers[index]));
    }

    #[inline]
    fn copy_all_but_registers(&mut self, source: &Self) {
        let Self {
            pc,
            base,
            top,
            ref callers,
            registers: _,
            ref table,
            ref pack,
            finds,
            has_chosen,
            is_past_odds,
        } = *source;
        (self.pc, self.base, self.finds, self.has_chosen, self.is_past_odds) =
            (pc, base, finds, has_chosen, is_past_odds);
        self.top = 0;
        self.make_room(top as Register);
        self.callers.clone_from(callers);
        self.clear_inner_registers();
        self.table.clone_from(table);
        self.pack.clone_from(pack);
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Keeps its own buffers.
    fn clone_from(&mut self, source: &Self) {
        self.copy_all_but_registers(source);
        self.registers
            .iter_mut()
            .zip(&source.registers[..source.top])
            .for_each(|(register, value)| register.set(value));
    }
}
