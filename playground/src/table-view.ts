import { clamp } from "../../src/render/page/script/layout.js";
import { Cards } from "./cards";
import { afterPause, button, element, html, onClick, parent, select, troubleInWords } from "./dom";
import type { Renumbering } from "./editor";
import { Engine, Halt } from "./engine";
import type { Counterexample, Entry, TableAfter, Trouble } from "./protocol";
import type { Workbench } from "./workbench";

const SECONDS = 5;

/** The table after the line under the cursor, and the moves that are tried on it. */
export class TableView {
  readonly #bench: Workbench;
  readonly #engine = new Engine();
  readonly #trials = new Engine();
  readonly #cards = new Cards(element("line-table"), () => clamp(innerHeight - 480, 250, 520));
  readonly #input = select("#entry", HTMLInputElement);
  readonly #typed: string[] = [];
  /** By the line that they were tried under. */
  #entriesByLine = new Map<number, Entry[]>();
  /** The table follows these performances, until another is asked for. */
  #counterexamples: Counterexample[] = [];
  #refreshes = 0;
  #recalled = 0;
  #shownLine = 1;

  constructor(bench: Workbench) {
    this.#bench = bench;
    const refreshSoon = afterPause(90, () => this.refresh());
    bench.on(["open"], () => (this.#entriesByLine.clear(), this.#cards.clear()));
    bench.onRenumber = (lines) => this.#renumber(lines);
    bench.on(["open", "judge"], () => this.#follow(bench.judgement?.counterexamples ?? []) && refreshSoon());
    bench.on(["open", "edit", "move"], refreshSoon);
    onClick("line-up", () => this.#step(-1));
    onClick("line-down", () => this.#step(1));
    onClick("reshuffle", () => (bench.reshuffle(), this.#follow([]), this.refresh()));
    onClick("take-back", () => (this.#entries.pop(), this.#input.focus(), this.refresh()));
    onClick("keep", () => this.#keep());
    element("try").addEventListener("submit", (event) => (event.preventDefault(), this.#try()));
    this.#input.addEventListener("keydown", (event) => this.#recall(event));
  }

  async refresh(): Promise<void> {
    if (element("table-view").hidden) return;
    const [refresh, entries] = [++this.#refreshes, [...this.#entries]];
    const reply = await this.#ask(this.#engine, movesOf(entries));
    if (!reply || refresh !== this.#refreshes) return;
    showTrouble("table-trouble", reply.trouble);
    showTrouble("try-trouble", null);
    for (const entry of entries) entry.output &&= "…";
    this.#show(reply);

    // Each is asked alone, so that a value that has no answer in this performance spoils no other.
    for (const [at, entry] of entries.entries()) {
      if (!entry.output || refresh !== this.#refreshes) continue;
      const answer = await this.#ask(this.#engine, [...movesOf(entries.slice(0, at)), entry.text]);
      if (!answer || refresh !== this.#refreshes) return;
      entry.output = outputOf(answer);
      this.#listEntries();
    }
  }

  /** Whether that is a change. */
  #follow(counterexamples: Counterexample[]): boolean {
    return JSON.stringify(this.#counterexamples) !== JSON.stringify((this.#counterexamples = counterexamples));
  }

  #renumber(lines: Renumbering): void {
    const before = [...this.#entriesByLine].sort(([one], [other]) => one - other);
    this.#entriesByLine = new Map();
    for (const [line, entries] of before.filter(([, entries]) => entries.length > 0)) {
      this.#entriesByLine.set(lines(line), [...(this.#entriesByLine.get(lines(line)) ?? []), ...entries]);
    }
  }

  get #entries(): Entry[] {
    const { number } = this.#bench.editor.line();
    const entries = this.#entriesByLine.get(number) ?? [];
    this.#entriesByLine.set(number, entries);
    return entries;
  }

  /** Gives nothing if the script or the cursor's line has changed meanwhile. */
  async #ask(engine: Engine, tried: string[]): Promise<TableAfter | { trouble: Trouble } | undefined> {
    const { routine, seed, editor } = this.#bench;
    const line = editor.line().number;
    const counterexamples = this.#counterexamples;
    const reply = await engine.ask("table", { routine, line, tried, seed, counterexamples, seconds: SECONDS });
    if (routine !== this.#bench.routine || line !== editor.line().number) return undefined;
    if (!(reply instanceof Halt)) return reply;
    return reply.reason ? { trouble: { message: reply.reason, notes: [] } } : undefined;
  }

  async #try(): Promise<void> {
    const text = this.#input.value.trim();
    if (!text) return;
    this.#recalled = this.#typed.push(text);
    const reply = await this.#ask(this.#trials, [...movesOf(this.#entries), text]);
    if (!reply) return;
    showTrouble("try-trouble", reply.trouble);
    if (reply.trouble || !("picture" in reply)) return;
    this.#entries.push(...reply.latest);
    if (this.#input.value.trim() === text) this.#input.value = "";
    this.#show(reply);
    element("tried-tools").scrollIntoView({ block: "nearest" });
  }

  #show(reply: TableAfter | { trouble: Trouble }): void {
    const table = "picture" in reply ? reply : undefined;
    const line = this.#bench.editor.line(table?.line);
    const moves = movesOf(this.#entries).length;
    const tried = moves > 0 ? `, and ${moves === 1 ? "your move" : `your ${moves} moves`}` : "";
    this.#shownLine = line.number;
    element("line-number").textContent = `${reply.trouble ? "At" : "After"} line ${line.number}${tried}`;
    element("line-text").textContent = line.text.trim();
    element("line-table").classList.toggle("outdated", !table);
    const which = table?.isCounterexample ? "the performance that goes wrong" : "this performance";
    element("line-choices").textContent = table?.choices ? `In ${which}: ${table.choices}.` : "";
    element("reshuffle").hidden = !table?.choices;
    if (table) this.#cards.show(table.picture);
    this.#listEntries();
  }

  #listEntries(): void {
    const row = ({ text, output }: Entry) => parent("li", "", html("code", "", text), html("pre", "", output));
    element("tried").replaceChildren(...this.#entries.map(row));
    element("tried").scrollTop = element("tried").scrollHeight;
    element("tried-tools").hidden = this.#entries.length === 0;
    element("keep").hidden = movesOf(this.#entries).length === 0;

    const { editor } = this.#bench;
    const others = [...this.#entriesByLine].filter(([line, all]) => line !== editor.line().number && movesOf(all)[0]);
    const wayBack = (line: number) => button("link", `Back to your moves under line ${line}`, () => editor.goTo(line));
    element("tried-elsewhere").replaceChildren(...others.map(([line]) => wayBack(line)));
  }

  /** To the nearest line that is neither blank nor a comment. */
  #step(direction: number): void {
    const { editor } = this.#bench;
    for (let number = editor.line().number + direction; number >= 1 && number <= editor.lines; number += direction) {
      if (/^\s*[^\s#]/.test(editor.line(number).text)) return editor.goTo(number);
    }
  }

  #keep(): void {
    const moves = movesOf(this.#entries.splice(0));
    this.#bench.editor.insertUnder(this.#shownLine, moves);
    this.#input.focus();
  }

  #recall(event: KeyboardEvent): void {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!offset) return;
    this.#recalled = clamp(this.#recalled + offset, 0, this.#typed.length);
    this.#input.value = this.#typed[this.#recalled] ?? "";
    event.preventDefault();
  }
}

function movesOf(entries: Entry[]): string[] {
  return entries.filter(({ onlyLooks }) => !onlyLooks).map(({ text }) => text);
}

function outputOf(reply: TableAfter | { trouble: Trouble }): string {
  if (reply.trouble || !("picture" in reply)) return `No answer now: ${reply.trouble?.message}`;
  return reply.latest[0].output;
}

function showTrouble(id: string, trouble: Trouble | null): void {
  element(id).replaceChildren(...(trouble ? troubleInWords(trouble) : []));
}
