//! A few performances after a proof, for what a proof doesn't see.
//!
//! A proof jumps over `say` and `show`, so `say deck[53]` stops every performance and refutes
//! nothing. Nor does a proof care whether an `all` had any entry. Both get a warning here.

use crate::compile::{Instruction, Purpose};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::machine::{Event, Mode};
use crate::perform::{Nobody, Performer, Random};
use crate::prove::case::Case;
use crate::prove::claims::{Quantifier, vacuous};
use crate::prove::explore::InstructionLog;

const PERFORMANCES: u64 = 8;
/// What the first performance may cost, and what they may all have cost before another begins.
/// The unit is one instruction that is watched, or one card at an event.
const MOST_STEPS: usize = 2_000_000;
const FEW_STEPS: usize = 50_000;

/// The warnings for a case that is proved. One that stopped at its witnesses `is_a_search`.
pub(in crate::prove) fn rehearse(case: Case, is_a_search: bool) -> Vec<Diagnostic> {
    let is_patter = |it: &_| matches!(it, Instruction::Aside { purpose: Purpose::Audience, .. });
    let has_patter = case.outline.find(case.program(), is_patter).is_some();
    let suspects = if is_a_search { Vec::new() } else { Quantifier::all_of(case) };
    let mut rehearsal = Rehearsal { case, is_a_search, suspects, steps: 0 };
    let mut warnings = Vec::new();
    for seed in 1..=PERFORMANCES {
        if rehearsal.steps > FEW_STEPS || !has_patter && rehearsal.suspects.is_empty() {
            break;
        }
        if rehearsal.fails_in_the_patter(seed) {
            warnings.extend(failing_patter(case, seed));
            break;
        }
    }
    warnings.extend(vacuous(case, &rehearsal.suspects));
    warnings
}

struct Rehearsal<'a> {
    case: Case<'a>,
    /// Nothing is known of what lies past the witnesses, so every instruction is counted.
    is_a_search: bool,
    /// Each `all` that has had no entry yet.
    suspects: Vec<Quantifier>,
    steps: usize,
}

impl Rehearsal<'_> {
    fn fails_in_the_patter(&mut self, seed: u64) -> bool {
        let (mut machine, mut random) = (self.case.machine(Mode::Plain), Random::seeded(seed));
        machine.evaluates = Purpose::Audience;
        let mut log = InstructionLog::default();
        while self.steps < MOST_STEPS {
            self.steps += 1;
            let event = if self.is_a_search || !self.suspects.is_empty() && self.steps < FEW_STEPS {
                log.note(&machine);
                machine.step()
            } else {
                Some(machine.run())
            };
            self.steps += if event.is_some() { machine.laid() } else { 0 };
            match event {
                Some(Event::Fork(fork)) => machine.answer(random.pick(fork.ways)),
                Some(Event::Deduce(_)) => machine.pass(),
                Some(Event::Fault(_)) => {
                    return machine.abandon_aside(|purpose| purpose == Purpose::Audience);
                }
                Some(Event::End | Event::Refuted | Event::Exhausted | Event::Find(_)) => break,
                _ => {}
            }
        }
        self.suspects.retain(|suspect| !suspect.is_cleared_by(&log));
        false
    }
}

/// What `run` would say with this seed, as a warning.
fn failing_patter(case: Case, seed: u64) -> Option<Diagnostic> {
    let mut performer =
        Performer::new(case.script, case.entry, case.plan, Purpose::Audience, case.budget);
    performer.machine_mut().follow(case.rule);
    let error = performer.perform(&mut Random::seeded(seed), &mut Nobody).diagnostics.pop();
    let error = error.filter(|error| error.code != Code::Undecided)?;
    let warning = Diagnostic {
        severity: Severity::Warning,
        code: Code::FailingPatter,
        message: format!("the patter stops a performance: {}", error.message),
        scene: None,
        ..error
    };
    Some(warning.note(format!("a proof skips `say` and `show`; `run --seed {seed}` stops here")))
}
