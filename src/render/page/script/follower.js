import { backName, cardName } from "./card.js";
import { html, select, svg } from "./dom.js";
import { cardKey, pileName } from "./felt.js";
import { clamp } from "./layout.js";

/** The edges of the plot, within its view box. */
const PLOT = { left: 34, right: 330, top: 10, bottom: 116 };
/** As many as the style has. The piles after that share the last. */
const PILE_COLOURS = 5;

/** @typedef {{pile: Pile, place: number} | undefined} Whereabouts */

/** Tells where one card is at every step. */
export class Follower {
  #menu = select("#followed", HTMLSelectElement);
  #plot = select("#plot", SVGSVGElement);
  #cursor = svg("circle", { class: "cursor", r: 6 });
  /** @type {Step[]} */
  #steps = [];
  /** @type {Whereabouts[]} */
  #path = [];
  /** @type {Map<string, string>} */
  #names = new Map();
  #followed = "";

  /**
   * @param {() => void} onChange
   * @param {(index: number) => void} onSeek
   */
  constructor(onChange, onSeek) {
    this.#menu.addEventListener("change", () => {
      this.followed = this.#menu.value;
      onChange();
    });
    this.#plot.addEventListener("click", ({ clientX }) => {
      const { x } = new DOMPoint(clientX).matrixTransform(this.#plot.getScreenCTM()?.inverse());
      onSeek(Math.round(((x - PLOT.left) / (PLOT.right - PLOT.left)) * (this.#steps.length - 1)));
    });
  }

  /** The name of the card that is followed, or nothing. */
  get followed() {
    return this.#followed;
  }

  set followed(name) {
    this.#followed = name;
    this.#trace();
  }

  /** @param {Step[]} steps */
  load(steps) {
    this.#steps = steps;
    this.#names = nameCards(steps);
    this.followed = "";
  }

  /** @param {string} key */
  follows(key) {
    return this.#names.get(key) === this.#followed;
  }

  /** @param {string} key */
  toggle(key) {
    this.followed = this.follows(key) ? "" : (this.#names.get(key) ?? "");
  }

  /** @param {number} index */
  show(index) {
    const [{ deck, picture }, name] = [this.#steps[index], this.#followed];
    const names = picture.piles
      .flatMap((pile) => pile.cards)
      .sort(([, one], [, other]) => one - other)
      .map(([, home]) => this.#names.get(cardKey(deck, home)) ?? "");
    if (name && !names.includes(name)) names.unshift(name);
    this.#menu.replaceChildren(new Option("None", ""), ...names.map((name) => new Option(name)));
    this.#menu.value = this.#followed;

    const here = this.#path[index];
    let words = this.#followed ? `${name}: not in the picture` : "Pick a card to see where it goes.";
    if (here) words = `${name}: position ${here.place} of ${here.pile.size} in ${pileName(here.pile)}`;
    select("#whereabouts", HTMLElement).textContent = words;
    const dot = this.#plot.querySelector(`[data-index="${index}"]`);
    for (const axis of ["cx", "cy"]) this.#cursor.setAttribute(axis, dot?.getAttribute(axis) ?? "-20");
  }

  #trace() {
    this.#path = this.#steps.map((step) => whereabouts(step, (key) => this.follows(key)));
    select("#follower", HTMLElement).classList.toggle("following", this.#followed !== "");
    const group = (/** @type {Pile} */ pile) => (pile.number === null ? pile.name : "numbered piles");
    const groups = [...new Set(this.#path.flatMap((here) => (here ? group(here.pile) : [])))];
    const colour = (/** @type {string} */ name) => `pile-${Math.min(groups.indexOf(name), PILE_COLOURS - 1)}`;
    select("#legend", HTMLElement).replaceChildren(...groups.map((name) => html("span", colour(name), name)));

    const deepest = Math.max(2, ...this.#path.map((here) => here?.place ?? 0));
    const x = (/** @type {number} */ at) => PLOT.left + ((PLOT.right - PLOT.left) * at) / (this.#path.length - 1 || 1);
    const y = (/** @type {number} */ place) => PLOT.top + ((PLOT.bottom - PLOT.top) * (place - 1)) / (deepest - 1);
    const seen = this.#path.flatMap((here, at) => (here ? { ...here, at, cx: x(at), cy: y(here.place) } : []));
    const r = clamp(140 / this.#path.length, 1.2, 3.5);
    this.#plot.ariaLabel = `Its position at each step: ${seen.map(({ place }) => place).join(", ")}`;
    this.#plot.replaceChildren(
      ...[...new Set([1, Math.ceil(deepest / 2), deepest])].flatMap((place) => [
        svg("path", { class: "rule", d: `M${PLOT.left} ${y(place)}H${PLOT.right}` }),
        label(PLOT.left - 8, y(place) + 4, "end", place === 1 ? "top" : String(place)),
      ]),
      label(PLOT.left, PLOT.bottom + 20, "start", "set-up"),
      label(PLOT.right, PLOT.bottom + 20, "end", `step ${this.#steps.at(-1)?.number}`),
      svg("polyline", { points: seen.map(({ cx, cy }) => `${cx},${cy}`).join(" ") }),
      ...seen.map(({ pile, at, cx, cy }) => svg("circle", { class: colour(group(pile)), "data-index": at, cx, cy, r })),
      this.#cursor,
    );
  }
}

/**
 * Each card's name by its key. No two cards of a deck share a name, so a card is followed from one deck to the next.
 * @param {Step[]} steps
 */
function nameCards(steps) {
  /** @type {Map<string, string>} */
  const names = new Map();
  /** @type {Map<string, number>} */
  const twins = new Map();
  for (const { deck, picture } of steps) {
    for (const [, home, face, , back] of picture.piles.flatMap((pile) => pile.cards)) {
      if (names.has(cardKey(deck, home))) continue;
      const name = cardName(face) + backName(back);
      const count = (twins.get(`${deck} ${name}`) ?? 0) + 1;
      twins.set(`${deck} ${name}`, count);
      names.set(cardKey(deck, home), count > 1 ? `${name} (${count})` : name);
    }
  }
  return names;
}

/**
 * @param {Step} step
 * @param {(key: string) => boolean} isFollowed
 * @returns {Whereabouts}
 */
function whereabouts({ deck, picture }, isFollowed) {
  for (const pile of picture.piles) {
    const card = pile.cards.find(([, home]) => isFollowed(cardKey(deck, home)));
    if (card) return { pile, place: card[0] };
  }
  return undefined;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} anchor
 * @param {string} text
 */
function label(x, y, anchor, text) {
  return svg("text", { x, y, "text-anchor": anchor }, text);
}
