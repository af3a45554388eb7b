//! Mistakes, their quick fixes, and the verdicts beside the claims.

use itertools::Itertools;
use lsp_types as lsp;

use super::client::{self, Client, Reply};
use super::document::Document;
use super::paths::path_of;
use super::unsaved::Locator;
use super::workspace::Workspace;
use crate::assist::{Paragraph, Remark};
use crate::diagnostic::{Code, Diagnostic, FileId, Label, Span};
use crate::render::one_line;

impl Workspace {
    pub(super) fn publish(&self, document: &Document) {
        let diagnostics = self.diagnostics(document).into_iter().map(|(_, it)| it).collect();
        client::notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams {
            uri: document.uri.clone(),
            version: self
                .client
                .supports("/publishDiagnostics/versionSupport")
                .then_some(document.version),
            diagnostics,
        });
    }

    /// Those of the analysis and of the check, each beside its form in the protocol.
    fn diagnostics<'a>(&self, document: &'a Document) -> Vec<(&'a Diagnostic, lsp::Diagnostic)> {
        let analysed = self.analysed(document);
        let found = (&analysed.analysis.diagnostics, &analysed.analysis.sources);
        let checked =
            document.check.iter().map(|check| (&check.verdicts.diagnostics, &check.sources));
        let each = [found].into_iter().chain(checked).flat_map(|(diagnostics, sources)| {
            let mut locator = analysed.files.locator(sources);
            diagnostics
                .iter()
                .map(move |it| (it, converted(it, document, &mut locator, &self.client)))
        });
        each.collect()
    }

    pub(super) fn quick_fixes(
        &self,
        params: lsp::CodeActionParams,
    ) -> Reply<Option<Vec<lsp::CodeActionResponse>>> {
        let document = self.document(&params.text_document.uri)?;
        let is_fix =
            |kind: &_| matches!(kind, lsp::CodeActionKind::QuickFix | lsp::CodeActionKind::Empty);
        if params.context.only.is_some_and(|kinds| !kinds.iter().any(is_fix))
            || !self.client.supports("/codeAction/codeActionLiteralSupport")
        {
            return Ok(Some(Vec::new()));
        }
        let (text, mut actions) = (&document.text, Vec::new());
        for (diagnostic, sent) in self.diagnostics(document) {
            let Some(fix) = diagnostic.fix.as_ref().filter(|it| it.span.file == FileId::SCRIPT)
            else {
                continue;
            };
            if sent.range.end.line < params.range.start.line
                || params.range.end.line < sent.range.start.line
            {
                continue;
            }
            for new in &fix.replacements {
                let edits = document.edits(fix.span.bytes(), new);
                let changes = Some([(document.uri.clone(), edits)].into());
                actions.push(lsp::CodeActionResponse::CodeAction(lsp::CodeAction {
                    title: title(&text.as_str()[fix.span.bytes()], new),
                    kind: Some(lsp::CodeActionKind::QuickFix),
                    diagnostics: Some(vec![sent.clone()]),
                    is_preferred: self
                        .client
                        .supports("/codeAction/isPreferredSupport")
                        .then_some(fix.replacements.len() == 1),
                    edit: Some(lsp::WorkspaceEdit { changes, ..Default::default() }),
                    ..Default::default()
                }));
            }
        }
        Ok(Some(actions))
    }

    /// The verdicts so far, each at the end of the line where its statement ends.
    pub(super) fn inlay_hints(&self, params: &lsp::InlayHintParams) -> Reply<Vec<lsp::InlayHint>> {
        let document = self.document(&params.text_document.uri)?;
        let hint = |(span, remark): (&Span, &Remark)| {
            let details = [Paragraph::Verbatim(remark.details.clone())];
            let tooltip = lsp::Tooltip::MarkupContent(self.client.hover_markup().of(&details));
            lsp::InlayHint {
                position: document.text.end_of_line(span.bytes().end),
                label: lsp::Label::String(remark.words.clone()),
                tooltip: (!remark.details.is_empty()).then_some(tooltip),
                padding_left: Some(true),
                padding_right: None,
                kind: None,
                text_edits: None,
                data: None,
            }
        };
        let hints = document.check.iter().flat_map(|check| &check.verdicts.remarks).map(hint);
        let lines = params.range.start.line..=params.range.end.line;
        Ok(hints.filter(|hint| lines.contains(&hint.position.line)).collect())
    }
}

fn title(old: &str, new: &str) -> String {
    match (one_line(old), one_line(new)) {
        (old, new) if new.is_empty() => format!("Leave out `{old}`"),
        (old, new) if old.is_empty() => format!("Add `{new}`"),
        (_, new) => format!("Write `{new}`"),
    }
}

fn converted(
    diagnostic: &Diagnostic,
    document: &Document,
    locator: &mut Locator,
    client: &Client,
) -> lsp::Diagnostic {
    let Diagnostic { code, message, labels, notes, help, .. } = diagnostic;
    let own = labels.iter().find(|label| label.span.file == FileId::SCRIPT);
    let headline = match own {
        Some(Label { text, .. }) if !text.is_empty() => format!("{message}: {text}"),
        _ => message.clone(),
    };
    let help = help.as_ref().map(|help| format!("help: {help}"));
    let others = labels.iter().filter(|&label| Some(label) != own).filter_map(|label| {
        let location = locator.locate(label.span)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: label.text.clone() })
    });
    let (related, spelled_out): (Vec<_>, _) =
        match client.supports("/publishDiagnostics/relatedInformation") {
            true => (others.collect(), Vec::new()),
            false => (Vec::new(), others.map(in_words).collect()),
        };
    let lines = [&headline].into_iter().chain(&spelled_out).chain(notes).chain(&help);
    lsp::Diagnostic {
        range: document.text.range(own.map_or(0..0, |label| label.span.bytes())),
        severity: Some(match code {
            Code::Undecided => lsp::DiagnosticSeverity::Information,
            _ if diagnostic.is_error() => lsp::DiagnosticSeverity::Error,
            _ => lsp::DiagnosticSeverity::Warning,
        }),
        code: Some(lsp::Code::String(code.name().to_owned())),
        source: Some("patter".to_owned()),
        message: lsp::Message::String(lines.format("\n").to_string()),
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..Default::default()
    }
}

fn in_words(related: lsp::DiagnosticRelatedInformation) -> String {
    let lsp::Location { uri, range } = related.location;
    let file = path_of(&uri).map_or_else(|| uri.to_string(), |path| path.display().to_string());
    format!("{file}:{}: {}", range.start.line + 1, related.message)
}
