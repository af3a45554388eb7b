import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { forEachDiagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Line, MapMode, type StateCommand } from "@codemirror/state";
import { EditorView, type ViewUpdate, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { colours, diagnostic, remarks, statement } from "./decorations";
import { button } from "./dom";
import type { Analysis, Judgement, Mistake } from "./protocol";

const INDENT = "  ";

/** A new line is indented as the one before, and further after an opening brace. */
const newLine: StateCommand = ({ state, dispatch }) => {
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const indent = indentOf(before) + (before.trimEnd().endsWith("{") ? INDENT : "");
  dispatch(state.update(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: "input" }));
  return true;
};

const closingBrace = EditorView.inputHandler.of((view, from, to, text) => {
  const before = view.state.sliceDoc(view.state.doc.lineAt(from).from, from);
  if (text !== "}" || before.trim() !== "" || !before.endsWith(INDENT)) return false;
  const start = from - INDENT.length;
  view.dispatch({ changes: { from: start, to, insert: text }, selection: { anchor: start + 1 }, userEvent: "input" });
  return true;
});

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/** Gives the number that a line has after an edit. */
export type Renumbering = (line: number) => number;

/** A line that is replaced with all around it, as by Format, keeps its number. */
function renumbering({ changes, startState, state }: ViewUpdate): Renumbering {
  return (line) => {
    const { from } = startState.doc.line(line);
    const { number } = state.doc.lineAt(changes.mapPos(from, 1));
    return changes.mapPos(from, 1, MapMode.TrackAfter) === null ? Math.min(line, number) : number;
  };
}

/** The script's text, and the marks on it. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  #mistakes: Mistake[] = [];

  constructor(
    parent: HTMLElement,
    extension: Extension,
    listener: { onEdit(lines: Renumbering): void; onMove(): void },
  ) {
    this.#extensions = [
      extension,
      [lineNumbers(), highlightActiveLine(), history(), closingBrace, EditorView.lineWrapping],
      [colours.field, remarks.field, statement.field],
      placeholder("Write a routine here, or look at the examples."),
      keymap.of([{ key: "Enter", run: newLine }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.contentAttributes.of({ "aria-label": "The script" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) listener.onEdit(renumbering(update));
        if (update.docChanged || update.selectionSet) listener.onMove();
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  get cursor(): number {
    return this.#view.state.selection.main.head;
  }

  get lines(): number {
    return this.#view.state.doc.lines;
  }

  /** By default, the one under the cursor. */
  line(number?: number): Line {
    const { doc } = this.#view.state;
    return number === undefined ? doc.lineAt(this.cursor) : doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  /** With nothing to undo, and the cursor at the end of a line. */
  open(text: string, line: number): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    this.#view.dispatch({ selection: { anchor: this.line(line).to } });
  }

  focus(): void {
    this.#view.focus();
  }

  goTo(line: number): void {
    this.#view.dispatch({ selection: { anchor: this.line(line).to }, scrollIntoView: true });
  }

  /** Keeps the cursor's line. */
  replace(text: string): void {
    const { number } = this.line();
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
    this.goTo(number);
  }

  insertUnder(number: number, lines: string[]): void {
    const { text, to } = this.line(number);
    const indent = indentOf(text) + (text.trimEnd().endsWith("{") ? INDENT : "");
    this.#view.dispatch({ changes: { from: to, insert: lines.map((line) => `\n${indent}${line}`).join("") } });
    this.goTo(number + lines.length);
  }

  showAnalysis({ tokens, mistakes }: Analysis): void {
    this.#mistakes = mistakes;
    this.#view.dispatch({ effects: colours.set(tokens, this.#view.state) }, this.#underline(mistakes));
  }

  /** Without a judgement, takes the last one's remarks away. */
  showJudgement(judgement?: Judgement): void {
    const isNew = (found: Mistake) => !this.#mistakes.some(({ message }) => message === found.message);
    const underlines = judgement && this.#underline([...this.#mistakes, ...judgement.mistakes.filter(isNew)]);
    this.#view.dispatch({ effects: remarks.set(judgement?.remarks ?? [], this.#view.state) }, underlines ?? {});
  }

  /** The first on the cursor's line, in words, with a button for each of its fixes. */
  mistakeOnTheLine(): Node[] | undefined {
    const [view, line] = [this.#view, this.line()];
    let nodes: Node[] | undefined;
    forEachDiagnostic(view.state, ({ renderMessage, actions = [] }, from, to) => {
      if (nodes || !renderMessage || from > line.to || to < line.from) return;
      const { doc } = view.state;
      const offer = ({ name, apply }: (typeof actions)[number]) =>
        button("pill strong", name, () => view.state.doc === doc && (apply(view, from, to), view.focus()));
      nodes = [...actions.map(offer), renderMessage(view)];
    });
    return nodes;
  }

  /** For when so many pixels at the editor's foot have just been taken away. */
  uncoverCursor(pixels: number): void {
    const [cursor, { bottom }] = [this.#view.coordsAtPos(this.cursor), this.#view.dom.getBoundingClientRect()];
    if (cursor && cursor.bottom > bottom && cursor.top < bottom + pixels) this.#view.dispatch({ scrollIntoView: true });
  }

  /** Marks the statement that a performance has come to, or none. */
  markStatement(place?: [line: number, from: number, to: number]): void {
    const effects = [statement.set(place ? [place] : [], this.#view.state)];
    const scroll = place ? [EditorView.scrollIntoView(this.line(place[0]).from, { yMargin: 60 })] : [];
    this.#view.dispatch({ effects: [...effects, ...scroll] });
  }

  #underline(mistakes: Mistake[]) {
    const { state } = this.#view;
    const fitting = mistakes.filter(({ range: [, to] }) => to <= state.doc.length);
    return setDiagnostics(state, fitting.map(diagnostic));
  }
}
