//! The library's moves. A performer has learnt each as a whole, so the check goes by its
//! parameters and does not follow it inside, where it may well ask where a card lies.

use super::checker::{Checker, Deed};
use super::knowledge::{Knowledge, Pile};
use super::moves::Handling;
use crate::resolve::{Body, Routine, RoutineId};
use crate::syntax::tree::{Expr, StatementKind};

impl<'a> Checker<'a> {
    /// Gives what the move returns, which is always cards.
    pub(super) fn library_move(&mut self, id: RoutineId, arguments: &'a [Expr]) -> Knowledge {
        let Routine { name: Some(name), parameters, body: Body::Move(body), .. } =
            self.resolution.routines[id as usize]
        else {
            unreachable!("a move has a name and a body")
        };
        let name = name.text.as_str();
        let mut handling =
            Handling { mixes: matches!(name, "overhand" | "hindu"), ..<_>::default() };
        let mut secret = None;
        for (place, parameter) in parameters.iter().enumerate() {
            let (value, touched) = self.handled(arguments.get(place), place);
            secret = secret.or(value.secret);
            handling.touched.extend(touched);
            match (name, parameter.name.text.as_str()) {
                (_, "onto") | ("control", "p") => handling.filled.extend(value.piles),
                ("put_before" | "put_after", _) => handling.filled.extend(self.every_pile()),
                // To spell a card takes its face.
                (_, "word") if !self.frame.actor.is_spectator => {
                    let face = self.read(&arguments[place]);
                    self.require(&arguments[place], face);
                }
                _ => {}
            }
        }
        let cards = Knowledge::tracked().tainted(secret);
        if name == "glimpse" {
            self.require_known_condition();
            if self.frame.actor.is_spectator {
                return self.noted_by_the_spectator(cards);
            }
            self.record(Deed::Look);
            return Knowledge::default();
        }
        let outer = self.frame.actor;
        self.frame.actor.is_secret |=
            body.iter().any(|statement| matches!(statement.kind, StatementKind::Staged { .. }));
        self.handle(handling);
        self.frame.actor = outer;
        cards
    }

    fn every_pile(&self) -> impl Iterator<Item = Pile> {
        let named = (0..self.resolution.piles.len() as u32).map(Pile::Named);
        named.chain(Pile::numbered(None)).chain(self.own_piles.iter().copied())
    }
}
