import { Felt } from "../../src/render/page/script/felt.js";
import { largestCard } from "../../src/render/page/script/layout.js";
import { BARE_TABLE } from "../../src/render/page/script/sheet.js";

type Options = NonNullable<Parameters<Felt["show"]>[2]>;

/** The walkthrough page's table, kept fitted to its place, with one tab stop for all its cards. */
export class Cards {
  readonly felt: Felt;
  readonly #room: () => number;
  #redraw = (): void => {};

  /** `room` gives the height that it may take, in pixels. */
  constructor(element: HTMLElement, room: () => number) {
    this.felt = new Felt(element, true);
    this.#room = room;
    let size = "";
    const refit = () => size !== (size = `${this.felt.width} ${room()}`) && this.#redraw();
    new ResizeObserver(() => requestAnimationFrame(refit)).observe(element);
    element.addEventListener("keydown", (event) => this.#press(event));
  }

  show(picture: Picture, options: Options = {}): void {
    this.#redraw = () => {
      const [{ width }, room] = [this.felt, this.#room()];
      if (width === 0) return;
      const { cardWidth } = largestCard([picture], width, room);
      this.felt.show(picture, { width, cardWidth }, { ...options, height: room });
      this.#keepOneTabStop();
    };
    this.#redraw();
  }

  clear(): void {
    this.show(BARE_TABLE);
  }

  #press(event: KeyboardEvent): void {
    const offset = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const cards = [...this.felt.cards.values()];
    if (!offset || event.altKey) return;
    cards.at((cards.findIndex((card) => card === event.target) + offset) % cards.length)?.focus();
    this.#keepOneTabStop();
    event.preventDefault();
  }

  #keepOneTabStop(): void {
    const cards = [...this.felt.cards.values()];
    const stop = cards.find((card) => card === document.activeElement) ?? cards[0];
    for (const card of cards) card.tabIndex = card === stop ? 0 : -1;
  }
}
