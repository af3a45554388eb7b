import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { SECONDS_A_KEY, assistance } from "./assistance";
import { afterPause, element, html, notify, onClick, parent, prose, select, sentence } from "./dom";
import { Editor, type Renumbering } from "./editor";
import { Engine, Halt } from "./engine";
import type { Judgement, Routine } from "./protocol";

/** For the check that follows every edit. */
const SECONDS_TO_JUDGE = 5;

type Happening = "open" | "edit" | "move" | "name" | "judge";

/** The routine that is open: its editor, and what Patter says of it while it is typed. */
export class Workbench {
  readonly editor: Editor;
  readonly engine = new Engine();
  /** A new object after every change. */
  routine: Routine = { name: "", text: "", files: {} };
  /** Table and Perform show the same performance. */
  seed = 1;
  /** The latest, which is of an earlier text until the typing has paused. */
  judgement?: Judgement;
  onRenumber: (lines: Renumbering) => void = () => {};

  readonly #judge = new Engine();
  readonly #name = select("#script-name", HTMLInputElement);
  readonly #events = new EventTarget();
  readonly #analyseSoon = afterPause(40, () => this.#analyse());
  readonly #judgeSoon = afterPause(400, () => this.#pronounce());
  readonly #helpSoon = afterPause(80, () => this.#help());

  constructor() {
    const keys = keymap.of([
      { key: "Shift-Alt-f", run: () => (void this.#format(), true) },
      // The page takes this key, to check.
      { key: "Mod-Enter", run: () => true },
    ]);
    this.editor = new Editor(element("editor"), [assistance(this.engine, () => this.routine), Prec.high(keys)], {
      onEdit: (lines) => (this.onRenumber(lines), this.change({ text: this.editor.text })),
      onMove: () => (this.#helpSoon(), this.#announce("move")),
    });
    this.#name.addEventListener("change", () => {
      const name = this.#name.value.trim().replace(/\.trick$/i, "") || "untitled";
      this.change({ name: (this.#name.value = `${name}.trick`) });
    });
    onClick("format", () => this.#format());
  }

  on(happenings: Happening[], listener: () => unknown): void {
    for (const happening of happenings) this.#events.addEventListener(happening, listener);
  }

  /** The cursor goes where the cards are worth a look: the first `show` or `assert`, or else the end. */
  open(routine: Routine): void {
    const lines = routine.text.trimEnd().split(/\r\n?|\n/);
    this.editor.open(routine.text, lines.findIndex((line) => /^\s*(show|assert)\b/.test(line)) + 1 || lines.length);
    this.routine = { ...routine, text: this.editor.text };
    this.#name.value = routine.name;
    this.judgement = undefined;
    void this.#analyse();
    void this.#pronounce();
    this.#announce("open");
  }

  change(change: Partial<Routine>): void {
    this.routine = { ...this.routine, ...change };
    this.#judge.stop();
    element("status").ariaBusy = "true";
    this.#analyseSoon();
    this.#judgeSoon();
    this.#announce("edit");
  }

  reshuffle(): void {
    this.seed = freshSeed();
  }

  #announce(happening: Happening): void {
    this.#events.dispatchEvent(new Event(happening));
  }

  async #analyse(): Promise<void> {
    const { routine } = this;
    const analysis = await this.engine.ask("analyse", { routine, seconds: SECONDS_A_KEY });
    if (analysis instanceof Halt || routine !== this.routine) return;
    this.editor.showAnalysis(analysis);
    for (const [part, text] of Object.entries(analysis.heading)) element(part).textContent = text;
    this.#announce("name");
    this.#helpSoon();
  }

  async #pronounce(): Promise<void> {
    const { routine } = this;
    this.#judge.stop();
    showStatus("checking", "", true);
    const judgement = await this.#judge.ask("judge", { routine, seconds: SECONDS_TO_JUDGE });
    if (routine !== this.routine) return;
    if (judgement instanceof Halt) {
      this.editor.showJudgement();
      if (judgement.reason) showStatus("undecided", judgement.reason);
      return;
    }
    this.judgement = judgement;
    this.editor.showJudgement(judgement);
    showStatus(judgement.verdict, judgement.meaning);
    this.#helpSoon();
    this.#announce("judge");
  }

  /** Under the editor, where a finger can get it too: the mistake on the cursor's line, or the statement's forms. */
  async #help(): Promise<void> {
    const [{ routine }, { cursor }] = [this, this.editor];
    const help = await this.engine.ask("signature", { routine, cursor, seconds: SECONDS_A_KEY });
    if (help instanceof Halt) return;
    const forms = help ? [html("code", "form", help.forms[0]), parent("span", "", ...prose(help.summary))] : [];
    const [strip, height] = [element("signature"), element("signature").offsetHeight];
    strip.replaceChildren(...(this.editor.mistakeOnTheLine() ?? forms));
    this.editor.uncoverCursor(strip.offsetHeight - height);
  }

  async #format(): Promise<void> {
    const { routine } = this;
    const text = await this.engine.ask("format", { routine, seconds: SECONDS_A_KEY });
    if (routine !== this.routine) return;
    if (typeof text !== "string") notify("The script can’t be formatted until its mistakes are mended.");
    else if (text !== routine.text) this.editor.replace(text);
  }
}

/** Short enough to type again. */
export function freshSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}

function showStatus(verdict: string, meaning: string, isBusy = false): void {
  const status = element("status");
  status.replaceChildren(html("strong", verdict, verdict), " ", parent("span", "", ...prose(sentence(meaning))));
  status.ariaBusy = String(isBusy);
}
