// What is drawn over the script's text.

import type { Diagnostic } from "@codemirror/lint";
import { type EditorState, type Range, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

import { parent, troubleInWords } from "./dom";
import type { Analysis, Mistake } from "./protocol";

/** Decorations that are set all at once, and move with the text until they are set again. */
function layer<Item>(
  draw: (item: Item, state: EditorState) => Range<Decoration>[],
  outlasts: (edit: Transaction, at: number) => boolean = () => true,
) {
  const effect = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update(old, transaction) {
      const { effects, changes, docChanged } = transaction;
      const left = docChanged ? old.update({ filter: (at) => outlasts(transaction, at) }).map(changes) : old;
      return effects.find((one) => one.is(effect))?.value ?? left;
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  const set = (items: Item[], state: EditorState): StateEffect<unknown> => {
    const ranges = items.flatMap((item) => draw(item, state));
    return effect.of(Decoration.set(ranges, true));
  };
  return { field, set };
}

export const colours = layer(([[from, to], kind]: Analysis["tokens"][number]) =>
  from < to ? [Decoration.mark({ class: `token-${kind}` }).range(from, to)] : [],
);

/**
 * The style writes them from an attribute. Were they elements, a browser could copy their words into the script when
 * a selection is typed over. Those of a line go as soon as it is edited.
 */
export const remarks = layer(
  ([number, words]: [line: number, words: string[]], { doc }) => {
    const signs = words.map((remark) => remark[0]);
    const tone = signs.includes("✗") ? "bad" : signs.every((sign) => sign === "✓") ? "good" : "";
    const attributes = { "data-remark": words.join(" · "), "data-tone": tone };
    return [Decoration.line({ attributes }).range(doc.line(number).from)];
  },
  ({ changes, startState }, at) => !changes.touchesRange(at, startState.doc.lineAt(at).to),
);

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
