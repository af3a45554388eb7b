//! Name resolution: what each name in a script means, and the errors and lints that take no more
//! than that to find.
//!
//! The tree is left as it is. The answer is a side table, the [`Resolution`], which maps the span
//! of each name to its [`Definition`]. It is made for scripts with mistakes too, as far as they
//! make sense. If there is no error, every name has an entry and the script can be compiled.
//!
//! A name is looked for among the variables, then the declarations of its file and of the files
//! that this uses, then the piles, and last the library and the built-in names. Piles are never
//! declared, so they are known only when the whole script has been walked: see [`piles`].

mod builtins;
mod constants;
mod declarations;
mod expressions;
mod input;
mod lints;
mod piles;
mod report;
mod resolution;
mod resolver;
mod routines;
mod scope;
mod statements;
#[cfg(test)]
mod tests;
mod unknown;
mod visit;

pub(crate) use builtins::{Builtin, BuiltinValue, Feature, Fold, Function};
pub(crate) use input::{Deferred, Input, Setting, Unit};
pub(crate) use resolution::{Body, Definition, GRID, Resolution, Routine, RoutineId};
pub(crate) use visit::{for_each_subexpression, is_declaration, starts_with_minus, written_number};

use crate::cards::Face;
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::StackFile;

/// Gives the errors before the warnings. `read_stack` reads the file of a `deck from`.
/// Once the budget is exhausted, the rest of the script is left out.
pub(crate) fn resolve<'a>(
    input: Input<'a>,
    mut read_stack: impl FnMut(&StackFile) -> Result<Vec<Face>, Diagnostic>,
) -> (Resolution<'a>, Vec<Diagnostic>) {
    let mut resolver = resolver::Resolver::new(input);
    resolver.routines();
    resolver.free_names();
    let resolver::Resolver { mut resolution, mut diagnostics, stack_files, .. } = resolver;
    for file in stack_files {
        match read_stack(file) {
            Ok(faces) => _ = resolution.stacks.insert(file.path.span, faces),
            Err(error) => diagnostics.push(error),
        }
    }
    resolution.constant_order = constants::order(&mut resolution.routines, &mut diagnostics);
    (resolution, report::arrange(diagnostics, input.units))
}
