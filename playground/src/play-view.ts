import { cutCribs } from "../../src/render/page/script/crib.js";
import { clamp } from "../../src/render/page/script/layout.js";
import { Cards } from "./cards";
import { afterPause, button, element, html, onClick, parent } from "./dom";
import { Halt } from "./engine";
import type { Answer, Progress, Question } from "./protocol";
import { type Controls, controls } from "./question";
import { work } from "./work";
import { type Workbench, freshSeed } from "./workbench";

const SECONDS = { turn: 30, crib: 5 };
/** In milliseconds: how long a move is left to be seen, and a whole run of moves. */
const PACE = { slowest: 1400, fastest: 150, run: 9000 };
/** A second tap within so many milliseconds was not meant for what the first has brought up. */
const DOUBLE_TAP = 400;
const ENDINGS: Partial<Record<Progress["verdict"], string>> = {
  passed: "And that’s the trick.",
  failed: "Here the routine goes wrong.",
  undecided: "This takes longer than a performance may.",
};

/**
 * Play, where the visitor is the spectator, and Rehearse, where they are the performer. The engine says what they see.
 * Moves play by themselves, and the performance waits wherever there is something to take in or to answer.
 */
export class PlayView {
  readonly #bench: Workbench;
  readonly #reveal: (replay?: string) => void;
  readonly #cards = new Cards(element("play-table"), () => element("play-table").clientHeight - 8);
  readonly #wake = afterPause(DOUBLE_TAP, () => element("play-view").classList.remove("deaf"));
  #rehearses = false;
  #seed = 0;
  /** Each with the patter that it answered. */
  #replies: { answer: Answer; patter: string }[] = [];
  #progress: Progress = { steps: [], verdict: "undecided" };
  /** Of the performances before this one. */
  #score = [0, 0];
  /** Those that are yet to be shown. */
  #coming: PublicStep[] = [];
  #step?: PublicStep;
  #controls?: Controls;
  /** The card that the visitor has peeked at, in a routine that isn't staged. */
  #peeked?: number;
  #timer?: ReturnType<typeof setTimeout>;

  /** `reveal` shows how a performance was done. */
  constructor(bench: Workbench, reveal: (replay?: string) => void) {
    this.#bench = bench;
    this.#reveal = reveal;
    onClick("restart", () => this.#begin());
    onClick("pass", () => this.#answer(null));
    onClick("retract", () => this.#takeBack());
    onClick("peek", () => this.#peek(!this.#isPeeking));
    element("play-table").addEventListener("click", ({ target }) => {
      const card = target instanceof Element && target.closest(".offered");
      if (!(card instanceof HTMLElement)) return;
      if (this.#isPeeking) this.#peek(false, Number(card.dataset.home));
      else this.#controls?.touch?.(Number(card.dataset.home));
    });
    element("turn").addEventListener(
      "keydown",
      (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    );
  }

  open(rehearses: boolean): Promise<void> {
    [this.#rehearses, this.#score, this.#progress] = [rehearses, [0, 0], { steps: [], verdict: "undecided" }];
    element("play-view").ariaLabel = rehearses ? "Rehearse" : "Play";
    return this.#begin();
  }

  pause(): void {
    clearTimeout(this.#timer);
  }

  #begin(): Promise<void> {
    [this.#score, this.#seed, this.#replies, this.#step] = [this.#totalScore, freshSeed(), [], undefined];
    this.#progress = { steps: [], verdict: "undecided" };
    element("spoken").textContent = element("deed").textContent = "";
    this.#peek(false);
    this.#cards.clear();
    return this.#perform();
  }

  get #totalScore(): number[] {
    return this.#score.map((earlier, at) => earlier + (this.#progress.score?.[at] ?? 0));
  }

  /** A step that was seen before the answer was taken back is not shown again. */
  async #perform(isRetracing = false): Promise<void> {
    this.pause();
    this.#deafen();
    this.#offer([]);
    this.#draw();
    const replies = this.#replies.map(({ answer }) => answer);
    const order = { routine: this.#bench.routine, seed: this.#seed, replies, rehearses: this.#rehearses };
    const progress = await work("play", { ...order, seconds: SECONDS.turn });
    if (progress instanceof Halt) return progress.reason ? this.#end(progress.reason) : undefined;
    [this.#progress, this.#coming] = [progress, isRetracing ? [] : [...progress.steps]];
    if (progress.question?.complaint) this.#replies.pop();
    const [right, asked] = this.#totalScore;
    element("score").textContent = asked > 0 ? `Score: ${right} of ${asked}` : "";
    element("unstaged").hidden = progress.isStaged !== false;
    element("peek").hidden = progress.isStaged !== false || this.#rehearses;
    element("retract").hidden = this.#replies.length === 0 || this.#rehearses;
    this.#goOn(clamp(PACE.run / this.#coming.length, PACE.fastest, PACE.slowest));
  }

  #goOn(pace: number): void {
    this.pause();
    const [step, last] = [this.#coming.shift(), this.#step?.kind];
    if (!step) return this.#yield();
    this.#show(step);
    const [{ kind, words }, next] = [step, this.#coming.at(0)?.kind];
    const goOn = () => this.#goOn(pace);
    const wait = (label: string, ...above: Node[]) =>
      this.#offer([...above, button("pill strong", label, () => (this.#deafen(), goOn()))]);
    const linger = (shown: Node) => (this.#offer([shown]), (this.#timer = setTimeout(goOn, pace)));
    const hurry = () => {
      while (this.#coming[0]?.kind === "move" && this.#coming[1]?.kind === "move") this.#coming.shift();
      this.#deafen();
      goOn();
    };
    // A performer knows their own patter, and needs time only for what the spectator tells them.
    const isNews = this.#rehearses
      ? ["sight", "choice", "answer"].includes(kind) ||
        (kind === "patter" && next === "move" && last !== "slip" && last !== "right")
      : kind === "sight" || kind === "patter";

    if (kind === "thought") wait("I have it", html("p", "asking", words));
    else if (kind === "right") linger(html("p", "right", words));
    else if (kind === "slip") wait("Go on", ...this.#explain(step));
    else if (!next || (kind === "patter" && next === "thought") || (kind === "opening" && next === "patter")) goOn();
    else if (isNews && (kind === "patter" || next !== "patter")) wait("Go on");
    else linger(element("turn").querySelector(".hurry") ?? button("pill hurry", "Faster", hurry));
  }

  #show(step: PublicStep): void {
    const [{ kind, words }, deed] = [step, element("deed")];
    [this.#step, this.#peeked] = [step, undefined];
    this.#draw();
    if (kind === "patter") element("spoken").textContent = words;
    // A move's words are stale once the performer speaks again, but what was seen or heard may still be needed.
    if (kind === "patter" && deed.className === "move") deed.textContent = "";
    if (!["patter", "thought", "right", "slip"].includes(kind))
      Object.assign(deed, { textContent: words, className: kind });
    element("spoken").classList.toggle("past", kind !== "patter" && kind !== "thought");
  }

  #draw(): void {
    if (!this.#step) return;
    const { picture, untraceable } = this.#step;
    const peeked = (card: Card): Card => (card[1] === this.#peeked ? [card[0], card[1], card[2], true] : card);
    const piles = picture.piles.map((pile) => ({ ...pile, cards: pile.cards.map(peeked) }));
    const backs = piles.flatMap(({ cards }) => cards.filter(([, , face, up]) => !up && face !== '""'));
    const offered = this.#isPeeking ? backs.map(([, home]) => home) : this.#controls?.offered;
    const pointed = this.#peeked ? [this.#peeked] : offered?.length ? this.#controls?.touched : undefined;
    element("play-table").classList.toggle("picking", !!offered?.length);
    this.#cards.show({ ...picture, piles, offered, marked: pointed ?? picture.marked }, { untraceable });
  }

  /** It is the visitor's turn, or the end. */
  #yield(): void {
    const { question, verdict, score } = this.#progress;
    if (question) return this.#ask(question);
    const isRehearsed = this.#rehearses && verdict === "passed" && score;
    const result = score?.[1] ? `You had ${score[0]} of ${score[1]} right.` : "The performer had nothing to work out.";
    this.#end(isRehearsed ? result : (ENDINGS[verdict] ?? "The script has a mistake."));
  }

  #ask(question: Question): void {
    const { step, complaint } = question;
    const own = controls(
      question,
      (answer) => this.#answer(answer),
      () => this.#draw(),
    );
    const heading = complaint ? html("p", "asking complaint", complaint) : html("p", "asking", step.words);
    this.#offer([heading, parent("div", "ways", ...own.nodes)], own);
    element("pass").hidden = false;
    element("pass").textContent =
      step.kind === "choice" ? "Leave it to chance" : this.#rehearses ? "Tell me" : "Answer for me";
    element("spoken").classList.toggle("past", this.#rehearses);
    this.#step = step;
    this.#draw();
    const card = element("play-table").querySelector<HTMLElement>(".offered");
    if (!element("turn").contains(document.activeElement)) card?.focus({ preventScroll: true });
  }

  #answer(answer: Answer): void {
    this.#replies.push({ answer, patter: element("spoken").textContent ?? "" });
    void this.#perform();
  }

  #takeBack(): void {
    element("spoken").textContent = this.#replies.pop()?.patter ?? "";
    element("deed").textContent = "";
    void this.#perform(true);
  }

  /** Tells how the answer is worked out, and lays the routine's cribs over the table. */
  #explain(slip: PublicStep): Node[] {
    const [answer, ...working] = slip.words.split("\n");
    if (this.#progress.hasCribs) void this.#fetchCribs(slip);
    return [html("p", "complaint", answer), html("pre", "working", working.join("\n"))];
  }

  async #fetchCribs(slip: PublicStep): Promise<void> {
    const reply = await work("check", { routine: this.#bench.routine, seconds: SECONDS.crib });
    if (reply instanceof Halt || this.#step !== slip) return;
    const cribs = new DOMParser().parseFromString(reply.report, "text/html").querySelectorAll(".crib");
    element("play-cribs").replaceChildren(...cribs);
    element("play-cribs").hidden = cribs.length === 0;
    cutCribs(element("play-cribs"));
  }

  #end(words: string): void {
    const again = button("pill strong", "Again", () => this.#begin());
    const how = button("pill", "How is it done?", () => this.#reveal(this.#progress.replay));
    element("spoken").classList.remove("past");
    this.#offer([html("p", "asking ending", words), parent("div", "ways", again, how)]);
  }

  /** The focus follows the controls, so that Enter alone gets through a trick. A phone's keyboard would hide the cards. */
  #offer(nodes: Node[], controls?: Controls): void {
    this.#controls = controls;
    element("pass").hidden = element("play-cribs").hidden = true;
    element("turn").replaceChildren(...nodes);
    const first = matchMedia("(pointer: coarse)").matches ? "button:not([hidden])" : "input, button:not([hidden])";
    element("turn").querySelector<HTMLElement>(first)?.focus({ preventScroll: true });
  }

  #deafen(): void {
    element("play-view").classList.add("deaf");
    this.#wake();
  }

  get #isPeeking(): boolean {
    return element("peek").ariaPressed === "true";
  }

  #peek(isOn: boolean, card?: number): void {
    Object.assign(element("peek"), {
      ariaPressed: String(isOn),
      textContent: isOn ? "Touch a card to see it" : "Peek",
    });
    this.#peeked = card;
    this.#draw();
  }
}
