// document.rs joins the page's modules into one, so no two may declare the same name.

/**
 * Its position from the top, its place when the deck was laid, its face, whether that is up, and
 * its back unless that is plain. A word on either side stands in quotes.
 */
type Card = [place: number, home: number, face: string, up: boolean, back?: string];

interface Pile {
  name: string;
  number: number | null;
  /** The columns of a grid. */
  width: number | null;
  size: number;
  /** Fewer than `size` on a table that is too full to draw. */
  cards: Card[];
}

/** A table, as picture.rs writes it. */
interface Picture {
  piles: Pile[];
  /** The homes of the cards that are pointed out. */
  marked: number[];
  /** Whether they are chosen or looked at, and not at fault. */
  chosen: boolean;
  /** Whether it is one person's view, in which a face-down card shows only its back and a home is an alias. */
  seen: boolean;
  undrawn: number;
  /** The homes of the cards that may be touched. */
  offered?: number[];
}

/** A moment of one person's view, as public.rs writes it. */
interface PublicStep {
  kind: "opening" | "move" | "patter" | "sight" | "choice" | "thought" | "answer" | "failure" | "right" | "slip";
  words: string;
  untraceable: boolean;
  picture: Picture;
}

interface Step {
  /** Its entry in the sheet. */
  element: HTMLElement;
  number: number;
  /** Cards of different decks are different cards. */
  deck: number;
  kind: string;
  words: string;
  untraceable?: boolean;
  picture: Picture;
}

/** Where a reader is in a walkthrough. */
interface Bookmark {
  performance: number;
  index: number;
  audience: boolean;
  followed: string;
}

interface Point {
  x: number;
  y: number;
}

/** A pile, laid out from its own top left corner. */
interface Shape {
  pile: Pile;
  width: number;
  height: number;
  cardWidth: number;
  /** One for each card drawn. */
  spots: Point[];
  /** Whether it is a cell of a square, and so has its name beside it. */
  isCell?: boolean;
  /** Written under the cards: positions, and a sign where cards are left out. */
  ticks: (Point & { text: string })[];
}

interface Layout {
  height: number;
  shapes: (Shape & Point)[];
}

interface Measures {
  /** Of the whole table. */
  width: number;
  cardWidth: number;
  /** Whether every card is shown whole. */
  apart?: boolean;
}
