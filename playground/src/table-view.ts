import { clamp } from "../../src/render/page/script/layout.js";
import { Cards } from "./cards";
import { afterPause, element, html, onClick, parent, select, troubleInWords } from "./dom";
import { Engine, Halt } from "./engine";
import type { TableAfter, Trouble } from "./protocol";
import type { Workbench } from "./workbench";

const SECONDS = 5;

interface Entry {
  text: string;
  /** It asked for a value, and so is no part of the routine. */
  onlyLooks: boolean;
  output: string;
}

/** The table after the line under the cursor, and the moves that are tried on it. */
export class TableView {
  readonly #bench: Workbench;
  readonly #engine = new Engine();
  readonly #trials = new Engine();
  readonly #cards = new Cards(element("line-table"), () => clamp(innerHeight - 480, 250, 520));
  readonly #input = select("#entry", HTMLInputElement);
  /** By the line that they were tried under, until the script changes. */
  readonly #entriesByLine = new Map<number, Entry[]>();
  readonly #typed: string[] = [];
  #recalled = 0;
  #shownLine = 1;

  constructor(bench: Workbench) {
    this.#bench = bench;
    const refreshSoon = afterPause(90, () => this.refresh());
    bench.on(["open", "edit"], () => this.#entriesByLine.clear());
    bench.on(["open", "edit", "move"], refreshSoon);
    onClick("line-up", () => this.#step(-1));
    onClick("line-down", () => this.#step(1));
    onClick("reshuffle", () => (bench.reshuffle(), this.refresh()));
    onClick("take-back", () => (this.#entries.pop(), this.#input.focus(), this.refresh()));
    onClick("keep", () => this.#keep());
    element("try").addEventListener("submit", (event) => (event.preventDefault(), this.#try()));
    this.#input.addEventListener("keydown", (event) => this.#recall(event));
  }

  async refresh(): Promise<void> {
    if (element("table-view").hidden) return;
    const reply = await this.#ask(this.#engine, this.#moves);
    if (!reply) return;
    showTrouble("table-trouble", reply.trouble);
    showTrouble("try-trouble", null);
    this.#show(reply);
  }

  get #entries(): Entry[] {
    const { number } = this.#bench.editor.line();
    const entries = this.#entriesByLine.get(number) ?? [];
    this.#entriesByLine.set(number, entries);
    return entries;
  }

  get #moves(): string[] {
    return this.#entries.filter(({ onlyLooks }) => !onlyLooks).map(({ text }) => text);
  }

  /** Gives nothing if the script or the cursor's line has changed meanwhile. */
  async #ask(engine: Engine, tried: string[]): Promise<TableAfter | { trouble: Trouble } | undefined> {
    const { routine, seed, editor } = this.#bench;
    const line = editor.line().number;
    const reply = await engine.ask("table", { routine, line, tried, seed, seconds: SECONDS });
    if (routine !== this.#bench.routine || line !== editor.line().number) return undefined;
    if (!(reply instanceof Halt)) return reply;
    return reply.reason ? { trouble: { message: reply.reason, notes: [] } } : undefined;
  }

  async #try(): Promise<void> {
    const text = this.#input.value.trim();
    if (!text) return;
    this.#recalled = this.#typed.push(text);
    const reply = await this.#ask(this.#trials, [...this.#moves, text]);
    if (!reply) return;
    showTrouble("try-trouble", reply.trouble);
    if (reply.trouble || !("picture" in reply)) return;
    const output = reply.needsCheck ? "This asks about every performance. Keep it, and Check answers." : reply.output;
    this.#entries.push({ text, onlyLooks: reply.statements.at(-1) !== text, output });
    if (this.#input.value.trim() === text) this.#input.value = "";
    this.#show(reply);
    element("tried-tools").scrollIntoView({ block: "nearest" });
  }

  #show(reply: TableAfter | { trouble: Trouble }): void {
    const table = "picture" in reply ? reply : undefined;
    const line = this.#bench.editor.line(table?.line);
    const moves = this.#moves.length;
    const tried = moves > 0 ? `, and ${moves === 1 ? "your move" : `your ${moves} moves`}` : "";
    this.#shownLine = line.number;
    element("line-number").textContent = `${reply.trouble ? "At" : "After"} line ${line.number}${tried}`;
    element("line-text").textContent = line.text.trim();
    element("line-table").classList.toggle("outdated", !table);
    element("line-choices").textContent = table?.choices ? `In this performance: ${table.choices}.` : "";
    element("reshuffle").hidden = !table?.choices;
    if (table) this.#cards.show(table.picture);

    const row = ({ text, output }: Entry) => parent("li", "", html("code", "", text), html("pre", "", output));
    element("tried").replaceChildren(...this.#entries.map(row));
    element("tried").scrollTop = element("tried").scrollHeight;
    element("tried-tools").hidden = this.#entries.length === 0;
    element("keep").hidden = moves === 0;
  }

  /** To the nearest line that is neither blank nor a comment. */
  #step(direction: number): void {
    const { editor } = this.#bench;
    for (let number = editor.line().number + direction; number >= 1 && number <= editor.lines; number += direction) {
      if (/^\s*[^\s#]/.test(editor.line(number).text)) return editor.goTo(number);
    }
  }

  #keep(): void {
    const moves = this.#moves;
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

function showTrouble(id: string, trouble: Trouble | null): void {
  element(id).replaceChildren(...(trouble ? troubleInWords(trouble) : []));
}
