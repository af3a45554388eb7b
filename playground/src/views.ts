import { selectAll } from "../../src/render/page/script/dom.js";
import { element, onClick } from "./dom";
import { PlayView } from "./play-view";
import { ReportView } from "./report-view";
import { TableView } from "./table-view";
import { dropWork } from "./work";
import type { Workbench } from "./workbench";

export type View = "script" | "table" | "check" | "perform" | "play" | "rehearse";

/** As in layout.css. Here the script is always in sight, and so is no view of its own. */
const wide = matchMedia("(width >= 56rem)");

/** The tabs, and what each of them shows. */
export class Views {
  readonly reports: ReportView;
  current: View = "table";
  onChange = (): void => {};

  readonly #bench: Workbench;
  readonly #table: TableView;
  readonly #play: PlayView;
  readonly #tabs = selectAll("#tabs button");

  constructor(bench: Workbench) {
    this.#bench = bench;
    this.reports = new ReportView(bench);
    this.#table = new TableView(bench);
    this.#play = new PlayView(bench, (replay) => (this.reports.giveAgain(replay), this.show("perform")));
    for (const tab of this.#tabs) tab.addEventListener("click", () => this.show(tab.dataset.view as View));
    bench.on(["open"], dropWork);
    bench.on(["name"], () => this.#nameTheWindow());
    onClick("status", () => {
      if (bench.judgement?.test) this.reports.pick(bench.judgement.test);
      this.show("check");
    });
    addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.show("check");
    });
    wide.addEventListener("change", () => this.current === "script" && this.show("script"));
  }

  show(wanted: View): void {
    const view = wanted === "script" && wide.matches ? "table" : wanted;
    const isReport = view === "check" || view === "perform";
    const takesPart = view === "play" || view === "rehearse";
    // A check that is under way goes on, however often it is asked for.
    if (!isReport || !element("play-view").hidden) dropWork();
    document.body.dataset.view = this.current = view;
    for (const tab of this.#tabs) tab.ariaCurrent = String(tab.dataset.view === view);
    element("table-view").hidden = view !== "table";
    element("report-view").hidden = !isReport;
    element("play-view").hidden = !takesPart;
    document.body.classList.toggle("performing", takesPart);
    this.#nameTheWindow();
    element("stage").scrollTop = 0;

    this.#play.pause();
    if (isReport) void this.reports.show(view);
    else if (takesPart) void this.#play.open(view === "rehearse");
    else if (view === "table") {
      this.#bench.editor.markStatement();
      void this.#table.refresh();
    }
    this.onChange();
  }

  #nameTheWindow(): void {
    const name = element(this.current === "play" ? "billing" : "title").textContent;
    document.title = name ? `${name} · Patter` : "Patter";
  }
}
