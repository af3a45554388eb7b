//! Hovering: help on a word, a claim's verdict in full, and the table after a move.

use std::time::Duration;

use lsp_server::RequestId;
use lsp_types as lsp;

use super::background::Job;
use super::client::{self, Refusal, Reply};
use super::document::Document;
use super::unsaved::Unsaved;
use super::workspace::Workspace;
use crate::assist::{self, Help, Hover, Paragraph};

/// Even where the checks are turned off, a performance gets this long.
const LEAST_TIME: Duration = Duration::from_secs(2);
const MEND_FIRST: &str = "The table after this is shown once the script has no mistake.";

impl Workspace {
    /// Replies at once, unless a performance is needed. Then the job does.
    pub(super) fn hover(&self, id: RequestId, params: lsp::HoverParams) -> Reply<Option<Job>> {
        let (document, analysed, byte) = self.cursor(&params.text_document_position_params)?;
        let Some(Hover { bytes, help, action }) = analysed.analysis.hover(byte) else {
            client::reply(id, Ok(()));
            return Ok(None);
        };
        let (markup, range) = (self.client.hover_markup(), Some(document.text.range(bytes)));
        let answer = move |paragraphs: Vec<Paragraph>| lsp::Hover {
            contents: markup.of(&paragraphs).into(),
            range,
        };
        // Beside a table or a verdict, an example would only be in the way.
        let verdict = verdict_at(document, byte);
        let is_alone = action.is_none() && verdict.is_none();
        let help =
            help.map(|help| if is_alone { help } else { Help { example: String::new(), ..help } });
        let mut page: Vec<_> =
            verdict.into_iter().chain(help.iter().flat_map(Help::page)).collect();
        // The line that is being typed should not hide the table after those above it.
        let (sound, is_whole) = (analysed.analysis.sound_lines(), analysed.analysis.is_sound());
        let Some(action) = action.clone().filter(|action| action.end <= sound.len()) else {
            page.extend(action.map(|_| Paragraph::prose(MEND_FIRST)));
            client::reply(id, Ok(answer(page)));
            return Ok(None);
        };
        let left_out = (!is_whole).then(|| {
            let line = sound.lines().count() + 1;
            Paragraph::prose(format!(
                "Line {line} has a mistake, so only the lines above it were read."
            ))
        });
        let (time, files) = (self.client.check_time.max(LEAST_TIME), Unsaved::new(self.snapshot()));
        let job = Job::spawn(document.text.replaced(sound), files.into(), move |task| {
            let table = task.within(time, |budget| match task.load(budget) {
                Ok(script) => {
                    let table = assist::table_after(&script, &action, budget);
                    table.into_iter().chain(left_out).collect()
                }
                Err(_) if is_whole => vec![Paragraph::prose("A constant could not be worked out.")],
                Err(_) => vec![Paragraph::prose(MEND_FIRST)],
            });
            let whole = answer([table, page].concat());
            client::reply(
                id,
                if task.is_cancelled() { Err(Refusal::cancelled()) } else { Ok(whole) },
            );
        });
        job.map(Some).ok_or_else(|| Refusal::because("the system won't start a thread"))
    }
}

/// On the first word of a statement that has one.
fn verdict_at(document: &Document, byte: usize) -> Option<Paragraph> {
    let mut remarks = document.check.iter().flat_map(|check| &check.verdicts.remarks);
    let (_, remark) = remarks.find(|(span, _)| {
        let before = document.text.as_str().get(span.bytes().start..byte);
        span.bytes().contains(&byte) && before.is_some_and(|it| it.chars().all(char::is_alphabetic))
    })?;
    let text = if remark.details.is_empty() { &remark.words } else { &remark.details };
    Some(Paragraph::Verbatim(text.clone()))
}
