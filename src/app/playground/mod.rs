//! What the page in `playground/` asks of Patter, as JSON in and JSON out. A request carries the
//! whole routine, so nothing is lost when the page stops the work by ending its worker.
//!
//! `playground/src/protocol.ts` has the same requests and their replies as types.

mod counterexample;
mod deck;
mod editing;
mod insertion;
mod judgement;
mod offsets;
mod play;
mod report;
mod routine;
mod table;
mod tried;

use std::sync::{Arc, Weak};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use routine::Routine;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::budget::{Budget, Reason};
use crate::base::encoding::Decoded;
use crate::diagnostic::{Role, Source};
use crate::manual;
use crate::render::page;

/// Half of what a browser may give a module, so that the largest table can double once more.
const MEBIBYTES: u64 = 1024;

/// Is told the progress so far, and gives the time that the request has taken and the bytes in use.
type Gauge = fn(usize) -> (Duration, u64);

#[derive(Deserialize)]
struct Request {
    #[serde(default)]
    routine: Routine,
    seconds: f64,
    #[serde(flatten)]
    task: Task,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
enum Task {
    Catalogue,
    Decode { name: String, base64: String },
    Analyse,
    Complete { cursor: usize },
    Signature { cursor: usize },
    Hover { cursor: usize },
    Format,
    Files,
    Judge,
    Table(table::Order),
    Check(report::Check),
    Perform(report::Perform),
    Deck { seed: u64 },
    Play(play::Order),
}

/// The reply to a request of the playground. Neither is part of the API.
pub fn reply(request: &str, gauge: Gauge) -> String {
    let reply = serde_json::from_str(request).map(|request| answer(request, gauge));
    reply.unwrap_or_else(|error| json!({ "refused": error.to_string() })).to_string()
}

fn answer(Request { routine, seconds, task }: Request, gauge: Gauge) -> Value {
    let time = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let allow = |time| budget(time, gauge);
    let new_budget = || allow(time);
    let budget = &new_budget();
    match task {
        Task::Catalogue => {
            let examples = manual::examples().map(|it| {
                json!({
                    "name": it.name, "kind": it.folder, "summary": it.summary, "text": it.text,
                })
            });
            json!({ "artwork": page::artwork(), "examples": examples.collect_vec() })
        }
        Task::Decode { name, base64 } => {
            let Decoded { text, not_unicode } =
                Decoded::of(&BASE64_STANDARD.decode(base64).unwrap_or_default());
            let line = |at| Source::new("", Role::Script, &text[..at]).line(at);
            let warning = not_unicode.map(|it| it.in_words(&name, line(it.at)));
            json!({ "text": text, "warning": warning })
        }
        Task::Analyse => editing::analyse(&routine, budget),
        Task::Complete { cursor } => editing::complete(&routine, cursor, budget),
        Task::Signature { cursor } => editing::signature(&routine, cursor, budget),
        Task::Hover { cursor } => editing::hover(&routine, cursor, budget),
        Task::Format => editing::format(&routine),
        Task::Files => json!(routine.files_in_use(budget)),
        Task::Judge => judgement::judge(&routine, budget),
        Task::Table(order) => table::table(&routine, &order, budget),
        Task::Check(order) => report::check(&routine, &order, budget, &new_budget),
        Task::Perform(order) => report::perform(&routine, &order, budget, &allow),
        Task::Deck { seed } => deck::save(&routine, seed, budget),
        Task::Play(order) => play::play(&routine, &order, budget),
    }
}

/// Allows so much time from now on.
fn budget(time: Duration, gauge: Gauge) -> Arc<Budget> {
    let (start, _) = gauge(0);
    Arc::new_cyclic(|this: &Weak<Budget>| {
        let this = this.clone();
        Budget::metered(move |_| match gauge(this.upgrade()?.progress()) {
            (now, _) if now.saturating_sub(start) >= time => Some(Reason::OutOfTime(time)),
            (_, bytes) if bytes >= MEBIBYTES << 20 => {
                Some(Reason::OutOfMemory { mebibytes: MEBIBYTES })
            }
            _ => None,
        })
    })
}
