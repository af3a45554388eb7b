//! The output of a performance.

use crate::machine::Machine;
use crate::outcome::Happening;

/// Whoever is told what happens.
pub(crate) trait Audience {
    /// Steps are costly, since each holds a picture of the table.
    fn wants_steps(&self) -> bool;

    fn notice(&mut self, happening: Happening);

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
