import { cardName, drawCard } from "../../src/render/page/script/card.js";
import { cardKey } from "../../src/render/page/script/felt.js";
import { clamp } from "../../src/render/page/script/layout.js";
import { Cards } from "./cards";
import { button, element, html, onClick, parent } from "./dom";
import { Halt } from "./engine";
import type { Answer, Progress, PublicStep, Question } from "./protocol";
import { controls, picksACard } from "./question";
import { work } from "./work";
import { type Workbench, freshSeed } from "./workbench";

const SECONDS = 30;
/** In milliseconds: how long a move is left to be seen, and a whole run of moves. */
const PACE = { slowest: 1300, fastest: 150, run: 9000 };
const ENDINGS: Partial<Record<Progress["verdict"], string>> = {
  passed: "And that’s the trick.",
  failed: "Here the routine goes wrong.",
  undecided: "This takes longer than a performance may.",
};

/** The visitor is the spectator. Moves play by themselves, and the performance waits at patter and at choices. */
export class PlayView {
  readonly #bench: Workbench;
  readonly #reveal: () => void;
  readonly #cards = new Cards(element("play-table"), () => clamp(innerHeight - 450, 230, 480));
  #seed = 0;
  #answers: Answer[] = [];
  #progress: Progress = { steps: [], verdict: "undecided" };
  /** Those that are yet to be shown. */
  #coming: PublicStep[] = [];
  #step?: PublicStep;
  #asked?: Question;
  #timer?: ReturnType<typeof setTimeout>;

  /** `reveal` shows how the trick is done. */
  constructor(bench: Workbench, reveal: () => void) {
    this.#bench = bench;
    this.#reveal = reveal;
    onClick("restart", () => this.begin());
    onClick("peek", () => (this.#peeking = !this.#peeking));
    element("play-table").addEventListener("click", ({ target }) => {
      const card = target instanceof Element && target.closest(".card");
      if (card instanceof HTMLElement) this.#touch(card.dataset.card);
    });
  }

  begin(): Promise<void> {
    [this.#seed, this.#answers, this.#step, this.#peeking] = [freshSeed(), [], undefined, false];
    element("spoken").textContent = element("deed").textContent = "";
    element("held").hidden = true;
    this.#cards.clear();
    return this.#perform();
  }

  pause(): void {
    clearTimeout(this.#timer);
  }

  async #perform(): Promise<void> {
    this.pause();
    this.#offer([]);
    const request = { routine: this.#bench.routine, seed: this.#seed, answers: this.#answers, seconds: SECONDS };
    const progress = await work("play", request);
    if (progress instanceof Halt) return progress.reason ? this.#end(progress.reason) : undefined;
    const isSeen = ({ kind, picture }: PublicStep) => kind !== "aside" && (kind !== "choice" || picture.chosen);
    this.#progress = progress;
    this.#coming = progress.steps.filter((step) => step.number > (this.#step?.number ?? -1) && isSeen(step));
    this.#goOn(clamp(PACE.run / this.#coming.length, PACE.fastest, PACE.slowest));
  }

  #goOn(pace: number): void {
    this.pause();
    const step = this.#coming.shift();
    if (step) this.#show(step);
    const goOn = () => this.#goOn(pace);
    if (!step || this.#coming.length === 0) this.#yield();
    else if (step.kind === "set-up" && this.#coming[0].kind === "patter") goOn();
    else if (step.kind === "patter" || step.kind === "choice") this.#offer([button("pill strong", "Go on", goOn)]);
    else {
      const hurry = () => {
        while (this.#coming.length > 1 && this.#coming[0].kind === "move") this.#coming.shift();
        goOn();
      };
      if (!element("turn").querySelector(".hurry")) this.#offer([button("pill hurry", "Faster", hurry)]);
      this.#timer = setTimeout(goOn, pace);
    }
  }

  #show(step: PublicStep): void {
    const { kind, words, picture, deck } = step;
    const passed = this.#progress.steps.filter(({ number }) => number > (this.#step?.number ?? -1));
    const untraceable = passed.some((one) => one.number <= step.number && one.untraceable);
    const around = this.#progress.steps.slice(-200).map((one) => one.picture);
    this.#step = step;
    this.#cards.show(picture, { deck, audience: true, untraceable }, around);
    if (kind === "patter") element("spoken").textContent = words;
    else element("deed").textContent = kind === "set-up" ? "" : words;
    element("spoken").classList.toggle("past", kind !== "patter");
    if (kind === "choice" && picture.marked.length === 1) this.#hold("Your card", picture.marked[0]);
  }

  /** It is the visitor's turn, or the end. */
  #yield(): void {
    const { question, verdict } = this.#progress;
    if (!question || !this.#step) return this.#end(ENDINGS[verdict] ?? "The script has a mistake.");
    const { picture, deck } = this.#step;
    const wasRefused = this.#answers.splice(question.answered).length > 0;
    const complaint = wasRefused ? [html("p", "complaint", "That isn’t one of the ways.")] : [];
    this.#offer([...controls(question, picture, (answer) => this.#answer(answer)), ...complaint], question);
    if (!picksACard(question)) return;
    const cards = question.ways.flatMap(({ homes }) => this.#cards.felt.cards.get(cardKey(deck, homes[0])) ?? []);
    for (const card of cards) card.classList.add("offered");
    cards[0]?.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
  }

  #answer(answer: Answer): void {
    this.#answers.push(answer);
    void this.#perform();
  }

  #end(words: string): void {
    if (this.#step?.kind === "patter") element("deed").textContent = "";
    const again = button("pill strong", "Again", () => this.begin());
    const ways = parent("div", "ways", again, button("pill", "How is it done?", this.#reveal));
    this.#offer([html("p", "asking ending", words), ways]);
  }

  /** The focus follows the controls, so that Enter alone gets through a trick. */
  #offer(nodes: Node[], question?: Question): void {
    this.#asked = question;
    element("play-table").classList.toggle("picking", !!question && picksACard(question));
    for (const card of this.#cards.felt.cards.values()) card.classList.remove("offered");
    element("turn").replaceChildren(...nodes);
    element("turn").querySelector<HTMLElement>("input, button")?.focus({ preventScroll: true });
  }

  #touch(key?: string): void {
    const isTouched = (home: number) => cardKey(this.#step?.deck ?? 0, home) === key;
    if (this.#peeking) {
      const card = this.#onTheTable.find(([, home]) => isTouched(home));
      if (card) this.#hold("You saw", card[1]);
      this.#peeking = false;
      return;
    }
    const ways = this.#asked?.ways.flatMap(({ homes }, way) => (homes.some(isTouched) ? [way] : [])) ?? [];
    if (this.#asked && (picksACard(this.#asked) ? ways.length > 0 : ways.length === 1)) this.#answer(ways[0]);
  }

  /** Shows a card to the visitor alone. */
  #hold(caption: string, home: number): void {
    const [, , face] = this.#onTheTable.find((card) => card[1] === home) ?? [];
    if (!face) return;
    const card = parent("span", "card", drawCard(face, undefined, false));
    Object.assign(card, { role: "img", ariaLabel: cardName(face) });
    element("held").replaceChildren(card, html("figcaption", "", caption));
    element("held").hidden = false;
  }

  get #onTheTable(): Card[] {
    return this.#step?.picture.piles.flatMap((pile) => pile.cards) ?? [];
  }

  get #peeking(): boolean {
    return element("peek").ariaPressed === "true";
  }

  set #peeking(isOn: boolean) {
    element("peek").ariaPressed = String(isOn);
    element("peek").textContent = isOn ? "Touch the card to look at" : "Told to look at a card? Peek";
  }
}
