// Completion and help, as CodeMirror asks for them.

import { type CompletionSource, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";

import { html, parent, prose } from "./dom";
import { type Engine, Halt } from "./engine";
import type { Paragraph, Routine } from "./protocol";

/** For what must keep up with typing. Only a script's constants can take that long. */
export const SECONDS_A_KEY = 2;
const WORD = /[\p{L}\p{N}_]*$/u;

export function assistance(engine: Engine, routine: () => Routine): Extension {
  const complete: CompletionSource = async (context) => {
    if (!context.explicit && !context.matchBefore(WORD)?.text) return null;
    const reply = await engine.ask("complete", { routine: routine(), cursor: context.pos, seconds: SECONDS_A_KEY });
    if (reply instanceof Halt) return null;
    const options = reply.options.map(({ name, kind, help }, rank) => ({
      label: name,
      detail: ["keyword", "function"].includes(kind) ? undefined : kind,
      info: help.length > 0 ? () => helpPage(help) : undefined,
      sortText: String(rank).padStart(5, "0"),
    }));
    return { from: reply.from, options, validFor: new RegExp(`^${WORD.source}`, "u") };
  };
  const hover = hoverTooltip(async (_, cursor) => {
    const reply = await engine.ask("hover", { routine: routine(), cursor, seconds: SECONDS_A_KEY });
    if (!reply || reply instanceof Halt || reply.help.length === 0) return null;
    return { pos: reply.range[0], end: reply.range[1], create: () => ({ dom: helpPage(reply.help) }) };
  });
  return [
    // Many statements are one word, so Enter must end the line unless a completion was picked.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    hover,
  ];
}

function helpPage(paragraphs: Paragraph[]): HTMLElement {
  const draw = ({ text, isCode }: Paragraph) => (isCode ? html("pre", "", text) : parent("p", "", ...prose(text)));
  return parent("div", "help-page", ...paragraphs.map(draw));
}
