import { afterPause, notify } from "./dom";
import { type Draft, drafts, keepDraft, readDraft } from "./drafts";
import { readLink, routineOf } from "./link";
import type { Example, Routine } from "./protocol";
import type { View, Views } from "./views";
import type { Workbench } from "./workbench";

const OPENING_EXAMPLE = "twenty-one";

/**
 * What an entry of the browser's history holds. `draft` is the key under which the routine is kept, once edited, and
 * `routine` then serves only if that draft is gone.
 */
interface Visit {
  routine: Routine;
  draft?: string;
  view?: View;
}

/** Which routine is open. Each that is opened gets an entry in the history, so Back and a reload both find it again. */
export class Navigation {
  readonly #bench: Workbench;
  readonly #views: Views;
  readonly #examples: Example[];
  /** Browsers ration changes to the history, so there is none for each key. */
  readonly #noteSoon = afterPause(500, () => this.#note(location.href));
  #draft?: Draft;
  #isUnkept = false;

  constructor(bench: Workbench, views: Views, examples: Example[]) {
    [this.#bench, this.#views, this.#examples] = [bench, views, examples];
    bench.on(["edit"], () => this.#keep());
    views.onChange = () => this.#note(location.href);
    addEventListener("popstate", () => this.arrive());
    addEventListener("beforeunload", (event) => this.#isUnkept && event.preventDefault());
  }

  /** Opens what the history or the address names, or else the latest draft, or else a working trick. */
  async arrive(): Promise<void> {
    const entry: Visit | null = history.state;
    if (entry) return this.#enter(entry);
    const link = await readLink(this.#examples).catch(() => {
      history.replaceState(null, "", bareAddress());
      notify("This link holds no routine that can be read. It may have been cut short on its way.");
    });
    if (link) return this.#enter({ routine: link.routine, view: link.playing ? "play" : "table" });
    const [latest] = drafts();
    const example = this.#examples.find(({ name }) => name === OPENING_EXAMPLE) ?? this.#examples[0];
    this.#enter({ routine: latest?.routine ?? routineOf(example), draft: latest?.key });
  }

  open(entry: Visit): void {
    this.#note(location.href);
    history.pushState(null, "", bareAddress());
    this.#enter(entry);
  }

  /** Opens a routine that is the visitor's own from the start. */
  adopt(routine: Routine): void {
    const same = drafts().find((draft) => JSON.stringify(draft.routine) === JSON.stringify(routine));
    this.open({ routine, draft: same?.key, view: "script" });
    this.#keep();
  }

  /** Opens a script that lies beside the open one, which takes its place there. Both stay in the one draft. */
  turnTo(name: string): void {
    const { routine } = this.#bench;
    const files = new Map(Object.entries(routine.files));
    const text = files.get(name);
    if (text === undefined) return;
    files.delete(name);
    let own = routine.name;
    while (files.has(own)) own = `my-${own}`;
    this.#bench.open({ name, text, files: Object.fromEntries(files.set(own, routine.text)) });
    if (this.#draft) this.#keep();
    this.#views.show("script");
  }

  #enter({ routine, draft, view = "table" }: Visit): void {
    this.#draft = draft === undefined ? undefined : readDraft(draft);
    this.#isUnkept = false;
    this.#bench.open(this.#draft?.routine ?? routine);
    this.#views.show(view);
  }

  #keep(): void {
    const key = this.#draft?.key;
    try {
      this.#draft = keepDraft(this.#bench.routine, this.#draft);
      this.#isUnkept = false;
    } catch {
      if (!this.#isUnkept) notify("This browser can’t keep your script. Save it from the File menu before you leave.");
      [this.#draft, this.#isUnkept] = [undefined, true];
    }
    if (this.#draft?.key === key) this.#noteSoon();
    else this.#note(bareAddress());
  }

  #note(address: string): void {
    const entry: Visit = { routine: this.#bench.routine, draft: this.#draft?.key, view: this.#views.current };
    history.replaceState(entry, "", address);
  }
}

function bareAddress(): string {
  return location.href.split("#")[0];
}
