//! Where the happenings of one performance go: the screen, the JSON's lines, the page.

use super::arguments::RunCall;
use crate::app::host::Stream;
use crate::diagnostic::Sources;
use crate::outcome::Happening;
use crate::perform::Audience;
use crate::render::page::Recorder;
use crate::render::{self, Style};

pub(super) struct RunOutput<'a> {
    call: &'a RunCall,
    sources: &'a Sources,
    screen: Option<(Stream, Style)>,
    is_staged: bool,
    /// Whether nothing has been said or shown.
    pub(super) silent: bool,
    /// Kept only for JSON.
    pub(super) said: Vec<String>,
    pub(super) recorder: Option<Recorder>,
}

impl<'a> RunOutput<'a> {
    pub(super) fn new(call: &'a RunCall, sources: &'a Sources, is_staged: bool) -> Self {
        let is_played = call.ask && is_staged;
        // The spectator of a staged routine is told only their own view. JSON has standard output
        // to itself, but someone who traces or answers still wants to watch.
        let stream = if is_played && !call.trace {
            None
        } else if call.json {
            (call.trace || call.ask).then_some(Stream::Err)
        } else {
            Some(Stream::Out)
        };
        let screen = stream.map(|stream| (stream, stream.style()));
        let recorder = call.html.as_ref().map(|_| Recorder::default());
        Self { call, sources, screen, is_staged, silent: !is_played, said: Vec::new(), recorder }
    }
}

impl Audience for RunOutput<'_> {
    fn wants_steps(&self) -> bool {
        self.call.trace || self.recorder.is_some()
    }

    fn notice(&mut self, mut happening: Happening) {
        if let Happening::Said { text, spoken, .. } = &mut happening {
            self.said.extend(self.call.json.then(|| text.clone()));
            if self.is_staged {
                text.clone_from(spoken);
            }
        }
        let is_trace_only = !matches!(
            happening,
            Happening::Said { .. } | Happening::Shown { .. } | Happening::Explained { .. }
        );
        let is_output = self.call.trace || !is_trace_only;
        // Someone who plays the spectator wants to see the performer's answer.
        let is_an_answer = self.call.ask && matches!(happening, Happening::Decided(_));
        if let Some((stream, style)) = self.screen.filter(|_| is_output || is_an_answer) {
            stream.print(&render::happening(&happening, self.sources, &[], style));
            self.silent &= !is_output;
        }
        // The page gets as a step what would otherwise have been shown.
        if let (Happening::Step(step), Some((stream, style))) = (&happening, self.screen)
            && let Some(shown) = step.sight.as_ref().and_then(|sight| sight.in_public(step.span))
            && !self.call.trace
        {
            stream.print(&render::happening(&shown, self.sources, &[], style));
            self.silent = false;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.notice(happening);
        }
    }
}
