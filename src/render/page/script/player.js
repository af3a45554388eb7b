import { select, selectAll } from "./dom.js";
import { Felt } from "./felt.js";
import { Follower } from "./follower.js";
import { clamp, largestCard } from "./layout.js";
import { publicSteps } from "./sheet.js";

/** In pixels: the height that the table may take in any window, and its margins. */
const TABLE = { leastRoom: 440, margins: 60 };

/** Steps through the page's performances. */
export class Player {
  #element = select("#player", HTMLElement);
  #table = select("#table", HTMLElement);
  #slider = select("#slider", HTMLInputElement);
  #audience = select("#audience", HTMLInputElement);
  #felt = new Felt(this.#table, true);
  #follower = new Follower(
    () => this.#go(this.#index),
    (index) => this.#go(index),
  );
  /** All those of the performance. @type {Step[]} */
  #performance = [];
  /** Those of the view. @type {Step[]} */
  #steps = [];
  #index = 0;
  #fit = { width: 0, height: 0, onePile: 0, severalPiles: 0 };

  #tabs = [...document.querySelectorAll("#performances input")].filter((tab) => tab instanceof HTMLInputElement);
  #performances;
  #onStep;

  /**
   * @param {Step[][]} performances
   * @param {{onStep: (step: Step) => void, keys: EventTarget, signal?: AbortSignal}} host
   *   `keys` is where the arrow keys step, until the signal says that the player has left the page.
   */
  constructor(performances, { onStep, keys, signal }) {
    this.#performances = performances;
    this.#onStep = onStep;
    this.#element.hidden = false;
    for (const [button, index] of Object.entries(this.#moves)) {
      select(`#${button}`, HTMLElement).addEventListener("click", () => this.#go(index()));
    }
    // The button goes once the loop is behind, and would take the focus with it.
    select("#skip", HTMLElement).addEventListener("click", () => this.#focusWords());
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    select("#views", HTMLElement).addEventListener("change", () => this.#changeView());
    for (const control of selectAll(".switch", this.#element)) {
      // After a click, the arrow keys should go on stepping, not turn the switch back.
      control.addEventListener("click", ({ detail }) => detail > 0 && setTimeout(() => this.#focusWords()));
    }
    keys.addEventListener("keydown", (event) => event instanceof KeyboardEvent && this.#press(event), { signal });
    this.#table.addEventListener("click", ({ target }) => {
      const card = target instanceof Element && target.closest(".card");
      if (card instanceof HTMLElement && !this.#audience.checked) this.#follower.toggle(card.dataset.card ?? "");
      this.#go(this.#index);
    });
    for (const [number, steps] of performances.entries()) {
      this.#tabs.at(number)?.addEventListener("change", () => this.#load(steps));
      for (const [index, { element }] of steps.entries()) {
        select("button", HTMLElement, element).addEventListener("click", () => this.#visit(index));
      }
    }
    this.#load(performances[0]);
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#resize()));
    observer.observe(this.#element);
    signal?.addEventListener("abort", () => observer.disconnect());
  }

  /** @returns {Bookmark} */
  get bookmark() {
    return {
      performance: this.#performances.indexOf(this.#performance),
      index: this.#index,
      audience: this.#audience.checked,
      followed: this.#follower.followed,
    };
  }

  set bookmark({ performance, index, audience, followed }) {
    for (const [number, tab] of this.#tabs.entries()) tab.checked = number === performance;
    select(audience ? "#audience" : "#performer", HTMLInputElement).checked = true;
    this.#load(this.#performances[performance] ?? this.#performance);
    this.#follower.followed = followed;
    this.#go(index);
  }

  /** Where each button leads. */
  #moves = {
    first: () => 0,
    previous: () => this.#index - 1,
    next: () => this.#index + 1,
    last: () => this.#steps.length - 1,
    skip: () => {
      const loop = this.#steps[this.#index].element.closest("details");
      return this.#steps.findLastIndex(({ element }) => loop?.contains(element)) + 1;
    },
  };

  /** @param {Step[]} steps */
  #load(steps) {
    this.#performance = steps;
    for (const sheet of selectAll(".sheet")) sheet.classList.toggle("resting", !sheet.contains(steps[0].element));
    this.#follower.load(steps);
    select("#said", HTMLElement).hidden = !steps.some(isPatter);
    this.#changeView(steps.find(({ kind }) => kind === "failure") ?? steps[0]);
  }

  /** Goes to the last step of the view that is not later than this one. */
  #changeView({ element } = this.#steps[this.#index]) {
    this.#steps[this.#index]?.element.removeAttribute("aria-current");
    this.#steps = this.#audience.checked ? publicSteps(this.#performance) : this.#performance;
    this.#slider.max = String(this.#steps.length - 1);
    this.#measure();
    const isLater = (/** @type {Step} */ step) => Number(step.element.dataset.number) > Number(element.dataset.number);
    this.#go(this.#steps.findLastIndex((step) => !isLater(step)));
  }

  /** Cards have just two sizes in a performance, so that the table stays calm. */
  #measure() {
    const { width } = this.#felt;
    const room = Math.max(innerHeight - this.#table.offsetTop - TABLE.margins, TABLE.leastRoom);
    const pictures = [...new Set(this.#steps.map(({ picture }) => picture))];
    const several = largestCard(pictures.filter(hasSeveralPiles), width, room);
    const one = largestCard(
      pictures.filter((picture) => !hasSeveralPiles(picture)),
      width,
      room * 0.85,
    );
    const height = Math.min(Math.max(one.height, several.height), room);
    this.#fit = { width, height, onePile: one.cardWidth, severalPiles: several.cardWidth };
  }

  #resize() {
    if ([0, this.#fit.width].includes(this.#felt.width)) return;
    this.#measure();
    this.#go(this.#index);
  }

  /** @param {number} index */
  #visit(index) {
    this.#go(index);
    this.#element.scrollIntoView();
    this.#focusWords();
  }

  #focusWords() {
    select("#words", HTMLElement).focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    const hasOwnKeys =
      target instanceof Element && target.closest("input, select, dialog, [contenteditable], #listing");
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (hasOwnKeys || isModified || this.#felt.width === 0) return;

    const { first, previous, next, last } = this.#moves;
    const move = { Home: first, ArrowLeft: previous, ArrowRight: next, End: last }[key];
    const offset = { ArrowUp: -1, ArrowDown: 1 }[key];
    const cards = [...this.#felt.cards.values()];
    const focused = cards.findIndex((card) => card === target);
    if (move) this.#go(move());
    else if (offset && focused >= 0) cards.at((focused + offset) % cards.length)?.focus();
    else return;
    this.#keepOneTabStop();
    event.preventDefault();
  }

  /** @param {number} index */
  #go(index) {
    const before = this.#index;
    this.#steps[before]?.element.removeAttribute("aria-current");
    this.#index = clamp(index, 0, this.#steps.length - 1);
    const step = this.#steps[this.#index];
    step.element.ariaCurrent = "step";
    this.#draw(step);
    this.#tell(step);
    if (!this.#audience.checked) this.#follower.show(this.#index);
    this.#onStep(step);
  }

  /** @param {Step} step */
  #draw({ picture, deck, untraceable }) {
    const { width, height, onePile, severalPiles } = this.#fit;
    const cardWidth = hasSeveralPiles(picture) ? severalPiles : onePile;
    this.#felt.show(picture, { width, cardWidth }, { deck, height, untraceable });
    for (const [key, card] of this.#felt.cards) card.ariaPressed = String(this.#follower.follows(key));
    this.#keepOneTabStop();
  }

  #keepOneTabStop() {
    const cards = [...this.#felt.cards.values()];
    const stop = cards.find((card) => card === document.activeElement) ?? cards[0];
    for (const card of cards) card.tabIndex = card === stop ? 0 : -1;
  }

  /** @param {Step} step */
  #tell({ element, number, kind, words, picture }) {
    const textOf = (/** @type {string} */ part) => (!picture.seen && element.querySelector(part)?.textContent) || "";
    const leftOut = number - (this.#steps[this.#index - 1]?.number ?? number) - 1;
    const count =
      number === 0 ? (picture.seen ? "The start" : "Set-up") : `Step ${number} of ${this.#steps.at(-1)?.number}`;
    const facts = [count, textOf(".round"), leftOut > 0 && `after ${leftOut} left out`];
    const said = this.#steps.slice(0, this.#index + 1).findLast(isPatter);

    select("#count", HTMLElement).textContent = facts.filter(Boolean).join(" · ");
    Object.assign(select("#words", HTMLElement), { textContent: words, className: kind });
    select("#detail", HTMLElement).textContent = textOf(".detail");
    select("#patter", HTMLElement).textContent = said?.words ?? "";
    select("#skip", HTMLElement).hidden = picture.seen || !element.closest("details");
    Object.assign(this.#slider, { valueAsNumber: this.#index, ariaValueText: count });
    for (const [button, index] of Object.entries(this.#moves)) {
      const idle = clamp(index(), 0, this.#steps.length - 1) === this.#index;
      select(`#${button}`, HTMLElement).ariaDisabled = String(idle);
    }
  }
}

/** @param {Picture} picture */
function hasSeveralPiles({ piles }) {
  return piles.filter(({ size }) => size > 0).length > 1;
}

/** @param {Step} step */
function isPatter({ kind }) {
  return kind === "patter";
}
