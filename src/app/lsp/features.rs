//! The requests that one document's analysis answers.

use itertools::Itertools;
use lsp_types as lsp;
use serde_json::{Value, json};

use super::client::{Client, Reply};
use super::text::units;
use super::workspace::Workspace;
use crate::assist::{Completions, Heading, Help, Highlight, Kind, Signature};

const TOKEN_TYPES: [&str; 10] = [
    "comment",
    "keyword",
    "number",
    "enumMember",
    "string",
    "method",
    "function",
    "variable",
    "parameter",
    "property",
];
const TOKEN_MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];

pub(super) fn capabilities(client: &Client) -> Value {
    let if_supported = |pointer, options, otherwise| {
        if client.supports(pointer) { options } else { Value::Bool(otherwise) }
    };
    let fixes = json!({ "codeActionKinds": ["quickfix"] });
    let fixes = if_supported("/codeAction/codeActionLiteralSupport", fixes, false);
    let rename = if_supported("/rename/prepareSupport", json!({ "prepareProvider": true }), true);
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Incremental },
        "codeActionProvider": fixes,
        "completionProvider": {},
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentHighlightProvider": true,
        "documentRangeFormattingProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": rename,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
            "full": true,
        },
        "signatureHelpProvider": { "triggerCharacters": ["(", ",", " "] },
    })
}

impl Workspace {
    pub(super) fn completion(
        &self,
        params: lsp::CompletionParams,
    ) -> Reply<Option<lsp::CompletionResponse>> {
        let (document, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        let Completions { begun, candidates } = analysed.analysis.completions(cursor);
        let range = document.text.range(cursor - begun.len()..cursor);
        // Every client knows the protocol's first kinds, and one that lists any can bear the rest.
        let has_constants = self.client.supports("/completion/completionItemKind/valueSet");
        let item = |(rank, help): (usize, &Help)| lsp::CompletionItem {
            label: help.name.clone(),
            kind: Some(match help.kind {
                Kind::Statement | Kind::Keyword => lsp::CompletionItemKind::Keyword,
                Kind::Move => lsp::CompletionItemKind::Method,
                Kind::Function => lsp::CompletionItemKind::Function,
                Kind::Stack | Kind::Constant if has_constants => lsp::CompletionItemKind::Constant,
                Kind::Stack | Kind::Constant => lsp::CompletionItemKind::Value,
                Kind::Variable | Kind::Parameter => lsp::CompletionItemKind::Variable,
                Kind::Pile => lsp::CompletionItemKind::Field,
            }),
            detail: help.forms.first().cloned(),
            documentation: self.documentation(help, "/completion/completionItem"),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(lsp::TextEdit { range, new_text: help.name.clone() }.into()),
            ..Default::default()
        };
        let items = candidates.iter().map(AsRef::as_ref).enumerate().map(item);
        Ok(Some(items.collect_vec().into()))
    }

    pub(super) fn signature(
        &self,
        params: lsp::SignatureHelpParams,
    ) -> Reply<Option<lsp::SignatureHelp>> {
        let (_, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        let Some(signature) = analysed.analysis.signature(cursor) else { return Ok(None) };
        let Signature { help, forms, argument, is_timely } = &signature;
        // A space opens the help only where it is wanted, so that it stays shut once dismissed.
        let is_unasked = |it: lsp::SignatureHelpContext| {
            !it.is_retrigger && it.trigger_character.is_some_and(|sign| sign == " ")
        };
        if !is_timely && params.context.is_some_and(is_unasked) {
            return Ok(None);
        }
        let has_offsets = self.client.supports(
            "/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
        );
        let information = |form: &String| {
            let parameters = signature.parameters(form).into_iter().map(|bytes| {
                let ends = (units(&form[..bytes.start]), units(&form[..bytes.end]));
                let label = if has_offsets { ends.into() } else { form[bytes].into() };
                lsp::ParameterInformation { label, documentation: None }
            });
            lsp::SignatureInformation {
                label: form.clone(),
                documentation: self.documentation(help, "/signatureHelp/signatureInformation"),
                parameters: Some(parameters.collect()),
                active_parameter: None,
            }
        };
        let has_room = |form: &String| *argument < Some(signature.parameters(form).len());
        Ok(Some(lsp::SignatureHelp {
            signatures: forms.iter().map(information).collect(),
            active_signature: Some(forms.iter().position(has_room).unwrap_or(0) as u32),
            active_parameter: argument.map(|argument| lsp::ActiveParameter::Int(argument as u32)),
        }))
    }

    fn documentation(&self, help: &Help, capability: &str) -> Option<lsp::Documentation> {
        let description = Some(help.description()).filter(|it| !it.is_empty())?;
        let formats = format!("{capability}/documentationFormat");
        let content = self.client.markup(&formats).of(&description);
        Some(if self.client.supports(&formats) { content.into() } else { content.value.into() })
    }

    pub(super) fn outline(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Reply<Option<lsp::DocumentSymbolResponse>> {
        let document = self.document(&params.text_document.uri)?;
        let has_events = self.client.supports("/documentSymbol/symbolKind/valueSet");
        #[expect(deprecated, reason = "the field must be given")]
        let symbol = |Heading { title, kind, form, name, whole }| lsp::DocumentSymbol {
            // Editors refuse an empty name.
            name: if title.trim().is_empty() { format!("\"{title}\"") } else { title },
            detail: form.or_else(|| kind.is_none().then(|| "test".to_owned())),
            kind: match kind {
                None if has_events => lsp::SymbolKind::Event,
                None => lsp::SymbolKind::Function,
                Some(Kind::Move) => lsp::SymbolKind::Method,
                Some(Kind::Function) => lsp::SymbolKind::Function,
                Some(Kind::Constant) => lsp::SymbolKind::Constant,
                Some(Kind::Pile) => lsp::SymbolKind::Field,
                Some(_) => lsp::SymbolKind::Variable,
            },
            range: document.text.range(whole),
            selection_range: document.text.range(name),
            children: None,
            tags: None,
            deprecated: None,
        };
        let flat = |lsp::DocumentSymbol { name, kind, range, .. }| {
            let location = lsp::Location { uri: document.uri.clone(), range };
            let base = lsp::BaseSymbolInformation::new(name, kind, None, None);
            lsp::SymbolInformation::new(None, location, base)
        };
        let symbols = self.analysed(document).analysis.outline().map(symbol);
        Ok(Some(if self.client.supports("/documentSymbol/hierarchicalDocumentSymbolSupport") {
            symbols.collect_vec().into()
        } else {
            symbols.map(flat).collect_vec().into()
        }))
    }

    pub(super) fn semantic_tokens(
        &self,
        params: lsp::SemanticTokensParams,
    ) -> Reply<Option<lsp::SemanticTokens>> {
        let analysis = &self.analysed(self.document(&params.text_document.uri)?).analysis;
        let (text, mut previous) = (analysis.text(), 0);
        let is_known = |list, name| self.client.lists(list, name) != Some(false);
        let types = TOKEN_TYPES.map(|name| is_known("/semanticTokens/tokenTypes", name));
        let known =
            bits(TOKEN_MODIFIERS.map(|name| is_known("/semanticTokens/tokenModifiers", name)));
        let tokens = analysis.highlights().filter_map(|(bytes, highlight)| {
            let (token_type, modifiers) = encoded(highlight).filter(|it| types[it.0 as usize])?;
            let between = &text[std::mem::replace(&mut previous, bytes.start)..bytes.start];
            Some(lsp::SemanticToken {
                delta_line: between.matches('\n').count() as u32,
                delta_start: units(between.rsplit('\n').next()?),
                length: units(&text[bytes]),
                token_type,
                token_modifiers_bitset: modifiers & known,
            })
        });
        Ok(Some(lsp::SemanticTokens { result_id: None, data: tokens.collect() }))
    }
}

/// A token's type and modifiers, by their places in the legend.
fn encoded(highlight: Highlight) -> Option<(u32, u32)> {
    let (name, modifiers) = match highlight {
        Highlight::Comment => ("comment", 0),
        Highlight::Keyword => ("keyword", 0),
        Highlight::Number => ("number", 0),
        Highlight::Card(_) => ("enumMember", 0),
        Highlight::Text => ("string", 0),
        Highlight::Stray => return None,
        Highlight::Name { kind, is_built_in, is_declared_here } => {
            let name = match kind {
                Kind::Statement | Kind::Keyword => "keyword",
                Kind::Move => "method",
                Kind::Function => "function",
                Kind::Stack | Kind::Constant | Kind::Variable => "variable",
                Kind::Parameter => "parameter",
                Kind::Pile => "property",
            };
            let modifiers =
                [is_declared_here, matches!(kind, Kind::Stack | Kind::Constant), is_built_in];
            (name, bits(modifiers))
        }
    };
    Some((TOKEN_TYPES.iter().position(|&known| known == name)? as u32, modifiers))
}

fn bits(modifiers: [bool; TOKEN_MODIFIERS.len()]) -> u32 {
    modifiers.into_iter().rfold(0, |bits, is_set| bits << 1 | u32::from(is_set))
}
