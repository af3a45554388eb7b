// Opening and saving: the File dialog, files that are dropped on the page, and the list of those beside the script.

import { button, element, notify, onClick, parent, select, sentence } from "./dom";
import { Engine, Halt } from "./engine";
import { MOST_BYTES, toBase64 } from "./link";
import type { Navigation } from "./navigation";
import type { Reply, Report, Trouble } from "./protocol";
import type { ReportView } from "./report-view";
import type { Workbench } from "./workbench";

const SECONDS_TO_PERFORM = 60;
const NEW_SCRIPT = "# My routine.\n\nshuffle\ndeal 5 to hand face up\n";

export function offerFiles(bench: Workbench, reports: ReportView, navigation: Navigation): void {
  const picker = select("#picker", HTMLInputElement);
  const stem = () => bench.routine.name.replace(/\.trick$/i, "");
  const save = () => download(`${stem()}.trick`, bench.routine.text);
  // With an engine of their own, so that a check goes on meanwhile.
  const errands = new Engine();
  const performance = () => ({ routine: bench.routine, seed: bench.seed, seconds: SECONDS_TO_PERFORM });

  const saveDeck = async () => {
    const [name, deck] = [`${stem()}-deck`, await errands.ask("deck", performance())];
    if (deck instanceof Halt) return deck.reason && notify(deck.reason);
    if ("refusal" in deck) return notify(`The deck isn’t saved. ${inOneBreath(deck.refusal)}`);
    download(`${name}.${deck.ending}`, deck.text);
    if (deck.warning) notify(inOneBreath(deck.warning));
  };
  /** A page is of a test only while that test is in sight. */
  const savePage = (ending: string, ask: (test?: string) => Promise<Report | Halt>) => async () => {
    const test = reports.testInSight;
    const [name, report] = [test === undefined ? stem() : `${stem()}-test`, await ask(test)];
    if (!(report instanceof Halt)) download(name + ending, report.page);
    else if (report.reason) notify(report.reason);
  };
  const saveWalkthrough = savePage(".html", (test) => errands.ask("perform", { ...performance(), test }));
  const saveVerdict = savePage("-verdict.html", (test) => reports.report("check", test));

  onClick("open-file", () => select("#file", HTMLDialogElement).showModal());
  onClick("new", () =>
    navigation.open({ routine: { name: "my-routine.trick", text: NEW_SCRIPT, files: {} }, view: "script" }),
  );
  onClick("open", () => picker.click());
  onClick("save", save);
  onClick("save-deck", saveDeck);
  onClick("save-walkthrough", saveWalkthrough);
  onClick("save-verdict", saveVerdict);
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });

  picker.addEventListener("change", () => {
    void open([...(picker.files ?? [])], bench, navigation);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const drop = (event: DragEvent) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void open([...event.dataTransfer.files], bench, navigation);
  };
  addEventListener("drop", drop, { capture: true });
  bench.on(["open", "edit"], () => listFiles(bench, navigation));
}

async function open(files: File[], bench: Workbench, navigation: Navigation): Promise<void> {
  const [texts, warnings] = [new Map<string, string>(), new Array<string>()];
  for (const file of files) {
    const got = await read(file, bench).catch((error: Error) => notify(`${file.name} isn’t opened. ${error.message}`));
    if (!got) return;
    texts.set(file.name, got.text);
    if (got.warning) warnings.push(`${got.warning}.`);
  }
  place(texts, bench, navigation);
  if (warnings.length > 0)
    notify(`${warnings.join(" ")} If a letter is wrong, save the file as UTF-8 and open it again.`);
}

/** A script takes the editor, unless another one names it. Every other file is put beside the script. */
function place(texts: Map<string, string>, bench: Workbench, navigation: Navigation): void {
  const isNamed = (name: string, text: string) => [`"${name}"`, `/${name}"`].some((path) => text.includes(path));
  const isUsed = (name: string) =>
    [bench.routine.text, ...texts.values()].some((text) => text !== texts.get(name) && isNamed(name, text));
  const script = [...texts].find(([name]) => isScript(name) && !isUsed(name));
  if (script) {
    const [name, text] = script;
    texts.delete(name);
    const needed = Object.entries(bench.routine.files).filter(([file]) => isNamed(file, text));
    return navigation.adopt({ name, text, files: Object.fromEntries([...needed, ...texts]) });
  }
  const [name] = texts.keys();
  if (name === undefined) return;
  bench.change({ files: { ...bench.routine.files, ...Object.fromEntries(texts) } });
  if (isScript(name)) {
    const action = () => navigation.turnTo(name);
    return notify(`${name} lies beside the script that uses it now.`, { words: "Open it", action });
  }
  if (isUsed(name)) return;
  const statement = `deck from "${name.replace(/["\\{}]/g, "\\$&")}"`;
  const routine = {
    name: `${name.replace(/\.\w+$/, "")}.trick`,
    text: `${statement}\n`,
    files: Object.fromEntries(texts),
  };
  notify(`The file lies beside the script now, and \`${statement}\` reads it.`, {
    words: "Start a script with it",
    action: () => navigation.open({ routine }),
  });
}

function isScript(name: string): boolean {
  return /\.trick$/i.test(name);
}

/** In whichever encoding it was saved. */
async function read(file: File, { engine }: Workbench): Promise<Reply<"decode">> {
  if (file.size > MOST_BYTES) throw new Error(`The playground takes files of up to ${MOST_BYTES >> 20} MiB.`);
  const reply = await engine.ask("decode", {
    name: file.name,
    base64: toBase64(await file.arrayBuffer()),
    seconds: 10,
  });
  if (reply instanceof Halt) throw new Error(reply.reason);
  return reply;
}

function listFiles(bench: Workbench, navigation: Navigation): void {
  const { files } = bench.routine;
  const chip = ([name, text]: [string, string]) => {
    const use = button("", name, () => (isScript(name) ? navigation.turnTo(name) : download(name, text)));
    const remove = button("", "×", () => takeAway(name));
    [use.title, remove.ariaLabel] = [`${isScript(name) ? "Open" : "Save"} ${name}`, `Remove ${name}`];
    return parent("li", "", use, remove);
  };
  const takeAway = (name: string) => {
    bench.change({ files: Object.fromEntries(Object.entries(files).filter(([other]) => other !== name)) });
    const action = () => bench.change({ files: { ...bench.routine.files, [name]: files[name] } });
    notify(`${name} is removed.`, { words: "Bring it back", action });
  };
  element("beside").replaceChildren(...Object.entries(files).map(chip));
}

function inOneBreath({ message, notes }: Trouble): string {
  return [message, ...notes].map((part) => `${sentence(part)}.`).join(" ");
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
