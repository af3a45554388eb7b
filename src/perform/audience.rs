//! The output of a performance.

use crate::machine::Machine;
use crate::outcome::{Happening, Viewer};

/// Whoever is told what happens.
pub(crate) trait Audience {
    /// Steps are costly, since each holds a picture of the table.
    fn wants_steps(&self) -> bool;

    /// Whom the steps' public words are for.
    fn viewer(&self) -> Viewer {
        Viewer::Audience
    }

    fn notice(&mut self, happening: Happening);

    /// Whether to ask [`Self::has_seen_enough`], which makes the performance slower.
    fn wants_instructions(&self) -> bool {
        false
    }

    /// Shows the machine before each instruction. `true` ends the performance there, as passed.
    fn has_seen_enough(&mut self, _: &Machine) -> bool {
        false
    }

    /// Shows the machine as the performance leaves it, however that ended.
    fn notice_the_end(&mut self, _: &Machine) {}
}

/// An audience that isn't looking.
pub(crate) struct Nobody;

impl Audience for Nobody {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, _: Happening) {}
}
