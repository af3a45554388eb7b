/* exported Follower */

/** The edges of the plot, within its view box. */
const PLOT = { left: 34, right: 330, top: 10, bottom: 116 };
/** As many as the style has. The piles after that share the last. */
const PILE_COLOURS = 5;

/** @typedef {{pile: Pile, place: number} | undefined} Whereabouts */

/** Tells where one card is at every step. */
class Follower {
  #menu = select("#followed", HTMLSelectElement);
  #plot = select("#plot", SVGSVGElement);
  #cursor = svg("circle", { class: "cursor", r: 6 });
  /** @type {Step[]} */
  #steps = [];
  /** @type {Whereabouts[]} */
  #path = [];

  /**
   * @param {() => void} onChange
   * @param {(index: number) => void} onSeek
   */
  constructor(onChange, onSeek) {
    this.#menu.addEventListener("change", () => {
      this.#trace();
      onChange();
    });
    this.#plot.addEventListener("click", ({ clientX }) => {
      const { x } = new DOMPoint(clientX).matrixTransform(this.#plot.getScreenCTM()?.inverse());
      onSeek(Math.round(((x - PLOT.left) / (PLOT.right - PLOT.left)) * (this.#steps.length - 1)));
    });
  }

  /** The key of the card that is followed, or nothing. */
  get card() {
    return this.#menu.value;
  }

  /** @param {Step[]} steps */
  load(steps) {
    this.#steps = steps;
    /** @type {Map<string, string>} */
    const faces = new Map();
    for (const { deck, picture } of steps) {
      for (const [, home, face] of picture.piles.flatMap((pile) => pile.cards)) faces.set(cardKey(deck, home), face);
    }
    const options = [...faces].map(([key, face]) => new Option(cardName(face), key));
    this.#menu.replaceChildren(new Option("None", ""));
    for (const option of options) this.#menu.append(option);
    this.#trace();
  }

  /** @param {string} card */
  toggle(card) {
    this.#menu.value = card === this.card ? "" : card;
    this.#menu.dispatchEvent(new Event("change"));
  }

  /** @param {number} index */
  show(index) {
    const here = this.#path[index];
    const name = this.#menu.selectedOptions[0].text;
    let words = this.card ? `${name}: not in the picture` : "Click a card to see where it goes.";
    if (here) words = `${name}: position ${here.place} of ${here.pile.size} in ${pileName(here.pile)}`;
    select("#whereabouts", HTMLElement).textContent = words;
    const dot = this.#plot.querySelector(`[data-index="${index}"]`);
    for (const axis of ["cx", "cy"]) this.#cursor.setAttribute(axis, dot?.getAttribute(axis) ?? "-20");
  }

  #trace() {
    this.#path = this.#steps.map((step) => whereabouts(step, this.card));
    select("#follower", HTMLElement).classList.toggle("following", this.card !== "");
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
 * @param {Step} step
 * @param {string} key
 * @returns {Whereabouts}
 */
function whereabouts({ deck, picture }, key) {
  for (const pile of picture.piles) {
    const card = pile.cards.find(([, home]) => cardKey(deck, home) === key);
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
