import { cutCribs } from "../../src/render/page/script/crib.js";
import { Player } from "../../src/render/page/script/player.js";
import { drawStills, prepareForPaper, readPerformances } from "../../src/render/page/script/sheet.js";
import { element, html, onClick, parent, select } from "./dom";
import { Halt } from "./engine";
import type { Report, Routine } from "./protocol";
import { work } from "./work";
import type { Workbench } from "./workbench";

const SAMPLES = 100_000;

export type Mode = "check" | "perform";

interface Order {
  routine: Routine;
  options: string;
  reply: Promise<Report | Halt>;
}

/** Check and Perform, which both show the body of a walkthrough page. */
export class ReportView {
  readonly #bench: Workbench;
  readonly #report = element("report");
  readonly #part = select("#part", HTMLSelectElement);
  readonly #time = select("#time", HTMLSelectElement);
  readonly #seed = select("#seed", HTMLInputElement);
  /** The latest of each mode, from when it is asked for. */
  readonly #orders = new Map<Mode, Order>();
  #mode: Mode = "check";
  /** The one that is in sight, or awaited. */
  #shown?: Order;
  /** The performance that the visitor took part in, until they ask for another. */
  #seen?: { routine: Routine; seed: number; replay?: string };
  #leaving = new AbortController();

  constructor(bench: Workbench) {
    this.#bench = bench;
    bench.on(["open", "judge"], () => this.#listTests());
    bench.on(["edit"], () => {
      element("outdated").hidden = false;
      this.#report.classList.add("outdated");
    });
    onClick("again", () => {
      if (this.#mode === "perform") bench.reshuffle();
      return this.redo(this.#mode);
    });
    onClick("sample", () => this.redo("check", SAMPLES));
    this.#part.addEventListener("change", () => this.show(this.#mode));
    this.#time.addEventListener("change", () => this.redo(this.#mode));
    this.#seed.addEventListener("change", () => {
      if (this.#seed.value && this.#seed.reportValidity()) bench.seed = this.#seed.valueAsNumber;
      return this.show(this.#mode);
    });
    addEventListener("resize", () => element("report-view").hidden || drawStills(this.#report));
    onClick("print", () => print());
    addEventListener("beforeprint", () => {
      drawStills(this.#report, true);
      prepareForPaper(readPerformances(this.#report).flat());
    });
    addEventListener("afterprint", () => drawStills(this.#report));
  }

  /** Makes this the performance of the routine that Perform shows. */
  giveAgain(replay?: string): void {
    this.pick();
    this.#seen = { routine: this.#bench.routine, seed: this.#bench.seed, replay };
  }

  get testInSight(): string | undefined {
    return element("report-view").hidden ? undefined : this.#test;
  }

  /** Picks a test in the menu, or else the routine. */
  pick(test?: string): void {
    this.#part.selectedIndex = [...this.#part.options].findLastIndex(({ value }, at) => at === 0 || value === test);
  }

  /** The report on the routine as it is, which is worked out unless it is at hand or under way. */
  report(mode: Mode, test?: string): Promise<Report | Halt> {
    return this.#order(mode, test).reply;
  }

  redo(mode: Mode, samples?: number): Promise<void> {
    this.#orders.delete(mode);
    return this.show(mode, samples);
  }

  async show(mode: Mode, samples?: number): Promise<void> {
    const { routine } = this.#bench;
    this.#mode = mode;
    element("again").textContent = mode === "check" ? "Check again" : "Another";
    element("seed-label").hidden = mode === "check" || this.#replay(this.#test) !== undefined;
    element("print").hidden = mode === "check";
    element("outdated").hidden = true;
    this.#time.hidden = mode === "perform";
    this.#seed.valueAsNumber = this.#bench.seed;
    this.#report.classList.remove("outdated");
    const order = this.#order(mode, this.#test, samples);
    if (order === this.#shown) return;

    this.#clear();
    this.#shown = order;
    const report = await order.reply;
    if (order !== this.#shown) return;
    if (element("report-view").hidden || (report instanceof Halt && !report.reason)) return this.#clear();
    element("sample").hidden = mode !== "check" || !(report instanceof Halt || report.verdict === "undecided");
    if (report instanceof Halt) {
      const verdict = [html("strong", "undecided", "Undecided"), " ", html("span", "", report.reason)];
      this.#report.append(parent("section", "outcome", parent("p", "verdict", ...verdict)));
    } else this.#draw(report, routine);
  }

  get #test(): string | undefined {
    return this.#part.selectedIndex > 0 ? this.#part.value : undefined;
  }

  #replay(test?: string): string | undefined {
    const { routine, seed, replay } = this.#seen ?? {};
    return test === undefined && routine === this.#bench.routine && seed === this.#bench.seed ? replay : undefined;
  }

  #order(mode: Mode, test?: string, samples?: number): Order {
    const { routine, seed } = this.#bench;
    const options = mode === "perform" ? { test, seed, replay: this.#replay(test) } : { test, seed: 0 };
    const known = this.#orders.get(mode);
    if (known?.routine === routine && known.options === JSON.stringify(options)) return known;

    const reply = work(mode, { ...options, routine, samples, seconds: Number(this.#time.value) });
    const order = { routine, options: JSON.stringify(options), reply };
    this.#orders.set(mode, order);
    void reply.then((end) => end instanceof Halt && this.#orders.get(mode) === order && this.#orders.delete(mode));
    return order;
  }

  #clear(): void {
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.#shown = undefined;
    this.#report.replaceChildren();
    this.#bench.editor.markStatement();
    element("sample").hidden = true;
  }

  #draw(report: Report, routine: Routine): void {
    this.#report.innerHTML = report.report;
    cutCribs(this.#report);
    drawStills(this.#report);
    const performances = readPerformances(this.#report);
    const onStep = ({ element }: Step) => {
      const [line, from, to] = (element.dataset.place ?? "").split(" ").map(Number);
      this.#bench.editor.markStatement(line && routine === this.#bench.routine ? [line, from, to] : undefined);
    };
    if (performances.length > 0) new Player(performances, { onStep, keys: document, signal: this.#leaving.signal });
  }

  #listTests(): void {
    const [tests, chosen] = [this.#bench.judgement?.tests ?? [], this.#test];
    const options = tests.map((name) => new Option(`Test: ${name}`, name, false, name === chosen));
    this.#part.replaceChildren(new Option("Routine"), ...options);
    this.#part.hidden = tests.length === 0;
  }
}
