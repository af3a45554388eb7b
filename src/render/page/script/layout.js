export const ARTWORK_WIDTH = 100;
const ASPECT = 1.4;
/** How much of a covered card shows its index: of its width in a spread, and of its height in a column. */
const INDEX = { width: 0.255, height: 0.33 };
const DEEPEST_COLUMN = 9;
/** In pixels. */
const CARD_WIDTHS = [104, 96, 88, 80, 72, 64, 58, 52, 48, 44];
const NARROWEST_GRID_CARD = 22;
const NAME_HEIGHT = 23;
const TICK_HEIGHT = 18;
const ROW_GAP = 10;
/** Wide enough for a name to stick out. */
const NAMED_GAP = 36;

/**
 * Numbered piles, then grids with the others beside them if there is room, and the deck nearest the performer.
 * @param {Picture} picture
 * @param {Measures} measures
 * @returns {Layout}
 */
export function layOut({ piles }, measures) {
  const grids = piles.filter((pile) => pile.width && pile.size > 0).map((pile) => grid(pile, measures));
  const beside = measures.width - NAMED_GAP - (grids.at(-1)?.width ?? Infinity);
  const width = beside > 4 * measures.cardWidth ? beside : measures.width;
  const deepest = Math.max(0, ...piles.map((pile) => (pile.number === null ? 0 : pile.size)));
  const inColumns = deepest > 0 && deepest <= DEEPEST_COLUMN;
  const shapes = piles
    .filter((pile) => (pile.size > 0 ? !pile.width : pile.number !== null && inColumns))
    .map((pile) => {
      const isColumn = pile.cards.length === 0 || (pile.number !== null && inColumns);
      return isColumn ? column(pile, measures.cardWidth) : spread(pile, { ...measures, width });
    })
    .concat(grids);
  const numbered = shapes.filter(({ pile }) => pile.number !== null);
  const named = shapes.filter(({ pile }) => pile.number === null);
  const rank = (/** @type {Shape} */ { pile }) => (pile.width ? 0 : pile.name === "deck" ? 2 : 1);
  named.sort((one, other) => rank(one) - rank(other));

  /** @type {Layout} */
  const layout = { height: 0, shapes: [] };
  const spare = measures.width / Math.max(numbered.length, 1) - measures.cardWidth;
  addRows(layout, numbered, measures.width, clamp(spare, measures.cardWidth * 0.12, measures.cardWidth * 0.4));
  addRows(layout, named, measures.width, NAMED_GAP);
  return layout;
}

/**
 * The widest card with which every one of these tables fits.
 * @param {Picture[]} pictures
 * @param {number} width
 * @param {number} height
 * @returns {{cardWidth: number, height: number}}
 */
export function largestCard(pictures, width, height) {
  let best = { cardWidth: 0, height: 0 };
  for (const cardWidth of CARD_WIDTHS.filter((card) => card < Math.max(width / 4.5, 50))) {
    best = {
      cardWidth,
      height: Math.max(0, ...pictures.map((picture) => layOut(picture, { width, cardWidth }).height)),
    };
    if (best.height <= height) break;
  }
  return best;
}

/**
 * Sets the shapes under those that the layout has, in centred rows.
 * @param {Layout} layout
 * @param {Shape[]} shapes
 * @param {number} width
 * @param {number} gap
 */
function addRows(layout, shapes, width, gap) {
  const span = (/** @type {Shape[]} */ row) => row.reduce((sum, shape) => sum + shape.width + gap, -gap);
  /** @type {Shape[][]} */
  const rows = [];
  for (const shape of shapes) {
    const row = rows.at(-1);
    if (row && span([...row, shape]) <= width) row.push(shape);
    else rows.push([shape]);
  }
  const columns = shapes.every((shape) => shape.width === shapes[0].width);
  for (const row of rows) {
    let x = (width - span(columns ? rows[0] : row)) / 2;
    const y = layout.height + (layout.height > 0 ? ROW_GAP : 0) + NAME_HEIGHT;
    for (const shape of row) {
      layout.shapes.push({ ...shape, x, y });
      layout.height = Math.max(layout.height, y + shape.height);
      x += shape.width + gap;
    }
  }
}

/**
 * A grid that is too large to read is spread instead.
 * @param {Pile} pile
 * @param {Measures} measures
 * @returns {Shape}
 */
function grid(pile, measures) {
  const columns = pile.width ?? 1;
  const cardWidth = Math.min(measures.cardWidth, measures.width / columns / 1.1);
  if (cardWidth < NARROWEST_GRID_CARD || pile.cards.length < pile.size) return spread(pile, measures);
  const spots = pile.cards.map((_, at) => ({
    x: (at % columns) * cardWidth * 1.1,
    y: Math.floor(at / columns) * cardWidth * (ASPECT + 0.1),
  }));
  return around(pile, spots, cardWidth);
}

/**
 * As dealt: each card lies a little lower than the one that it covers.
 * @param {Pile} pile
 * @param {number} cardWidth
 * @returns {Shape}
 */
function column(pile, cardWidth) {
  const spots = pile.cards.map((_, at) => ({ x: 0, y: at * cardWidth * ASPECT * INDEX.height })).reverse();
  return around(pile, spots, cardWidth);
}

/**
 * The top card at the left, in as many rows as it takes for every index to show.
 * @param {Pile} pile
 * @param {Measures} measures
 * @returns {Shape}
 */
function spread(pile, { width, cardWidth, apart }) {
  const pitch = cardWidth * (apart ? 1.08 : INDEX.width);
  const count = pile.cards.length;
  const fitting = 1 + Math.floor(Math.max(width - cardWidth, 0) / pitch);
  const perRow = Math.ceil(count / Math.ceil(count / fitting));
  const cardHeight = cardWidth * ASPECT;
  const spots = pile.cards.map((_, at) => ({
    x: (at % perRow) * pitch,
    y: Math.floor(at / perRow) * (cardHeight + TICK_HEIGHT + 4),
  }));
  const ticks = pile.cards.flatMap(([place], at) => {
    const uncovered = apart || at % perRow === 0;
    const afterGap = at > 0 && pile.cards[at - 1][0] !== place - 1;
    const x = spots[at].x + (uncovered ? cardWidth / 2 : cardWidth - pitch / 2);
    const named = uncovered || afterGap || (place % 5 === 0 && place < 1000);
    return named && count > 1
      ? [{ text: afterGap && !uncovered ? "…" : String(place), x, y: spots[at].y + cardHeight }]
      : [];
  });
  const shape = around(pile, spots, cardWidth);
  return { ...shape, ticks, height: shape.height + TICK_HEIGHT };
}

/**
 * @param {Pile} pile
 * @param {Point[]} spots
 * @param {number} cardWidth
 * @returns {Shape}
 */
function around(pile, spots, cardWidth) {
  const width = Math.max(0, ...spots.map(({ x }) => x)) + cardWidth;
  const height = Math.max(0, ...spots.map(({ y }) => y)) + cardWidth * ASPECT;
  return { pile, width, height, cardWidth, spots, ticks: [] };
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
