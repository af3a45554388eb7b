// What is drawn over the script's text.

import type { Diagnostic } from "@codemirror/lint";
import { type EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

import { html, parent, troubleInWords } from "./dom";
import type { Analysis, Judgement, Mistake } from "./protocol";

/** Decorations that are set all at once, and move with the text until they are set again. */
function layer<Item>(draw: (item: Item, state: EditorState) => Range<Decoration>[]) {
  const effect = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.find((one) => one.is(effect))?.value ?? old.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  const set = (items: Item[], state: EditorState): StateEffect<unknown> => {
    const ranges = items.flatMap((item) => draw(item, state));
    return effect.of(Decoration.set(ranges, true));
  };
  return { field, set };
}

class Remark extends WidgetType {
  constructor(readonly words: string) {
    super();
  }

  override eq(other: Remark): boolean {
    return other.words === this.words;
  }

  toDOM(): HTMLElement {
    return html("span", `remark ${{ "✓": "good", "✗": "bad" }[this.words[0]] ?? ""}`, this.words);
  }
}

export const colours = layer(([[from, to], kind]: Analysis["tokens"][number]) =>
  from < to ? [Decoration.mark({ class: `token-${kind}` }).range(from, to)] : [],
);

export const remarks = layer(([at, words]: Judgement["remarks"][number], { doc }) => [
  Decoration.widget({ widget: new Remark(words), side: 1 }).range(doc.lineAt(at).to),
]);

export const statement = layer(([number, start, end]: [line: number, from: number, to: number], { doc }) => {
  const line = doc.line(Math.min(number, doc.lines));
  const [from, to] = [start, end].map((column) => Math.min(line.from + column, line.to));
  return from < to ? [Decoration.mark({ class: "statement" }).range(from, to)] : [];
});

export function diagnostic(mistake: Mistake): Diagnostic {
  const { range, severity, message, fix } = mistake;
  const actions = fix?.texts.map((insert) => ({
    name: insert.trim() ? `Write ${insert.trim()}` : "Remove it",
    apply(view: EditorView, from: number) {
      // The mistake may have moved since it was found.
      const [start, end] = fix.range.map((place) => place + from - range[0]);
      view.dispatch({ changes: { from: start, to: end, insert } });
    },
  }));
  const renderMessage = () => parent("span", "explanation", ...troubleInWords(mistake));
  return { from: range[0], to: range[1], severity, message, actions, renderMessage };
}
