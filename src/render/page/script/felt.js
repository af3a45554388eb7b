import { backName, cardName, drawCard } from "./card.js";
import { html } from "./dom.js";
import { ARTWORK_WIDTH, largestCard, layOut } from "./layout.js";

/**
 * What a card is known by from step to step.
 * @param {number} deck
 * @param {number} home
 */
export function cardKey(deck, home) {
  return `${deck}-${home}`;
}

/** @param {Pile} pile */
export function pileName({ name, number }) {
  return number === null ? name : `pile ${number}`;
}

/** A table on the page. Each card keeps its element, and so glides when the picture changes. */
export class Felt {
  /** @type {Map<string, HTMLElement>} */
  cards = new Map();
  #surface = html("div", "surface");
  #writing = html("div", "writing");
  #note = html("p", "undrawn");
  /** What is printed on each card's two sides. @type {WeakMap<HTMLElement, string>} */
  #printings = new WeakMap();
  #live;

  /**
   * @param {HTMLElement} element
   * @param {boolean} live Whether its cards can be pressed.
   */
  constructor(element, live) {
    this.#live = live;
    this.#writing.ariaHidden = "true";
    this.#surface.append(this.#writing);
    element.classList.add("felt");
    element.replaceChildren(this.#surface, this.#note);
  }

  get width() {
    return this.#surface.clientWidth;
  }

  /**
   * @param {Picture} picture
   * @param {Measures} measures
   * @param {{deck?: number, height?: number, untraceable?: boolean}} options After an untraceable step they ripple.
   */
  show(picture, measures, { deck = 0, height = 0, untraceable = false } = {}) {
    const { seen, chosen } = picture;
    for (const [name, on] of Object.entries({ untraceable, seen, chosen })) this.#surface.classList.toggle(name, on);
    const layout = layOut(picture, measures);
    const margin = Math.max(height - layout.height, 0) / 2;
    const shapes = layout.shapes.map((shape) => ({ ...shape, y: shape.y + margin }));
    this.#surface.style.height = `${layout.height + 2 * margin}px`;
    this.#writing.replaceChildren(...shapes.map(writingOf));
    this.#note.textContent = picture.undrawn > 0 ? `Cards left out of the picture: ${picture.undrawn}` : "";

    const mark = picture.chosen ? ", chosen" : ", marked";
    const before = this.cards;
    this.cards = new Map();
    for (const { pile, spots, cardWidth, x, y } of shapes) {
      for (const [at, [place, home, face, up, back]] of pile.cards.entries()) {
        const key = cardKey(seen ? -1 : deck, home);
        const [hidden, marked] = [seen && !up, picture.marked.includes(home)];
        const card = this.#card(key, hidden ? undefined : face, back, before.get(key));
        const offered = picture.offered?.includes(home) ?? false;
        const covered = at > 0 && spots[at].y === spots[at - 1].y && spots[at].x - spots[at - 1].x < cardWidth;
        const overlaid = at > 0 && spots[at].y < spots[at - 1].y;
        const [known, side] = [cardName(face) + backName(back), up ? "up" : "down"];
        const name = hidden ? `A face-down card${backName(back)}` : `${known}, face ${side}`;
        const where = `position ${place}${seen ? "" : ` of ${pile.size}`} in ${pileName(pile) || "the hand"}`;
        card.ariaLabel = `${name}, ${where}${marked ? mark : ""}`;
        card.title = hidden ? "" : known;
        for (const [name, on] of Object.entries({ down: !up && !seen, marked, offered, covered, overlaid }))
          card.classList.toggle(name, on);
        card.dataset.home = String(home);
        card.style.transform = `translate(${x + spots[at].x}px, ${y + spots[at].y}px) scale(${cardWidth / ARTWORK_WIDTH})`;
        card.style.zIndex = String(pile.cards.length - at);
        card.style.setProperty("--turn", String(place % 53));
        this.cards.set(key, card);
      }
    }
    for (const [key, card] of before) if (this.cards.get(key) !== card) card.remove();
  }

  /**
   * Under one key a card may be turned over, or be another card in another performance.
   * @param {string} key
   * @param {string | undefined} face
   * @param {string | undefined} back
   * @param {HTMLElement | undefined} earlier The element that had this key.
   */
  #card(key, face, back, earlier) {
    const printing = JSON.stringify([face, back]);
    const card = earlier ?? this.#surface.appendChild(html(this.#live ? "button" : "span", "card"));
    if (this.#printings.get(card) === printing) return card;
    this.#printings.set(card, printing);
    if (!this.#live) card.role = "img";
    card.dataset.card = key;
    card.classList.toggle("turned", earlier !== undefined);
    card.replaceChildren(drawCard(face, back));
    return card;
  }
}

/**
 * A pile's name, its positions, and its outline if it is empty.
 * @param {Shape & Point} shape
 */
function writingOf({ pile, x, y, width, height, ticks, isCell }) {
  const name = html("span", "name", width < 100 ? String(pile.number ?? pile.name) : pileName(pile));
  if (pile.size > 1)
    name.append(width < 100 ? html("small", "brief", ` (${pile.size})`) : html("small", "", ` ${pile.size} cards`));
  const area = html("div", pile.size === 0 ? "pile empty" : "pile");
  area.classList.toggle("cell", isCell ?? false);
  Object.assign(area.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  area.append(name);
  for (const tick of ticks) {
    const position = area.appendChild(html("span", "tick", tick.text));
    Object.assign(position.style, { left: `${tick.x}px`, top: `${tick.y}px` });
  }
  return area;
}

/**
 * Draws a picture that doesn't move.
 * @param {HTMLElement} element
 * @param {Picture} picture
 * @param {Partial<Measures>} measures
 */
export function drawStill(element, picture, measures = {}) {
  const felt = new Felt(element, false);
  const width = measures.width ?? felt.width;
  felt.show(picture, { width, cardWidth: largestCard([picture], width, 260).cardWidth, ...measures });
}
