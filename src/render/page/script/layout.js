export const ARTWORK_WIDTH = 100;
const ASPECT = 1.4;
/** How much of a covered card shows its index: of its width in a spread, and of its height in a column. */
const INDEX = { width: 0.255, height: 0.33 };
/** The same of a back, in a person's view: in a small packet, and in one that nobody could count. */
const EDGE = { loose: 0.13, tight: 0.05, tightest: 0.02 };
const SET_ASIDE = 0.55;
const WHOLE = 1.08;
const DEEPEST_COLUMN = 9;
/** In a person's view, so many dealt piles are made to fit one row. */
const MOST_ABREAST = 7;
const SMALL_PACKET = 13;
/** So many marked cards are shown whole in a person's view. */
const FEW_MARKS = 5;
/** In pixels. */
const CARD_WIDTHS = [104, 96, 88, 80, 72, 64, 58, 52, 48, 44];
const LEAST_WIDTHS = [40, 36, 32, 28];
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
export function layOut(picture, measures) {
  const { piles } = picture;
  const grids = piles.filter((pile) => pile.width && pile.size > 0).map((pile) => grid(pile, picture, measures));
  const beside = measures.width - NAMED_GAP - (grids.at(-1)?.width ?? Infinity);
  const width = beside > 4 * measures.cardWidth ? beside : measures.width;
  const dealt = piles.filter((pile) => pile.number !== null);
  const side = Math.sqrt(dealt.length);
  const isSquare = Number.isInteger(side) && side > 2 && measures.width / side / 1.4 >= NARROWEST_GRID_CARD;
  const abreast = isSquare ? side * 1.4 : picture.seen && dealt.length <= MOST_ABREAST ? dealt.length * 1.13 : 1;
  const cell = Math.min(measures.cardWidth, measures.width / abreast);
  const isSquaredUp = (/** @type {Pile} */ pile) =>
    picture.seen && (isSquare || !pile.cards.slice(1).some(isOpen(picture)));
  const fitsAColumn = (/** @type {Pile} */ pile) => pile.size <= DEEPEST_COLUMN || isSquaredUp(pile);
  const inColumns = dealt.some((pile) => pile.size > 0) && dealt.every(fitsAColumn);
  const shapes = piles
    .filter((pile) => (pile.size > 0 ? !pile.width : pile.number !== null && inColumns))
    .map((pile) => {
      const isDealt = pile.number !== null && inColumns;
      const cardWidth = measures.cardWidth * (isSetAside(pile, picture) ? SET_ASIDE : 1);
      if (!isDealt && pile.cards.length > 0) return spread(pile, picture, { ...measures, width, cardWidth });
      const isCell = isDealt && isSquare;
      return { ...column(pile, isDealt ? cell : measures.cardWidth, isSquaredUp(pile)), isCell };
    })
    .concat(grids);
  const numbered = shapes.filter(({ pile }) => pile.number !== null);
  const named = shapes.filter(({ pile }) => pile.number === null);
  const rank = (/** @type {Shape} */ { pile }) => (pile.width || !pile.name ? 0 : pile.name === "deck" ? 2 : 1);
  named.sort((one, other) => rank(one) - rank(other));

  /** @type {Layout} */
  const layout = { height: 0, shapes: [] };
  const spare = measures.width / Math.max(numbered.length, 1) - cell;
  const gap = clamp(spare, cell * 0.12, cell * 0.4);
  if (numbered[0]?.isCell) addRows(layout, numbered, measures.width, cell * 0.4, side);
  else if (picture.seen && numbered.length > 0 && span(shapes, cell * 0.2) <= measures.width) {
    addRows(layout, [...numbered, ...named.splice(0)], measures.width, cell * 0.2);
  } else addRows(layout, numbered, measures.width, gap);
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
  const [widths, across] = pictures[0]?.seen ? [[...CARD_WIDTHS, ...LEAST_WIDTHS], 3.6] : [CARD_WIDTHS, 4.5];
  for (const cardWidth of widths.filter((card) => card < Math.max(width / across, 50))) {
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
function addRows(layout, shapes, width, gap, most = Infinity) {
  /** @type {Shape[][]} */
  const rows = [];
  for (const shape of shapes) {
    const row = rows.at(-1);
    if (row && row.length < most && span([...row, shape], gap) <= width) row.push(shape);
    else rows.push([shape]);
  }
  const columns = shapes.every((shape) => shape.width === shapes[0].width);
  for (const row of rows) {
    let x = (width - span(columns ? rows[0] : row, gap)) / 2;
    const y = layout.height + (layout.height > 0 ? ROW_GAP : 0) + (row[0].isCell ? 0 : NAME_HEIGHT);
    for (const shape of row) {
      layout.shapes.push({ ...shape, x, y });
      layout.height = Math.max(layout.height, y + shape.height);
      x += shape.width + gap;
    }
  }
}

/**
 * @param {Shape[]} row
 * @param {number} gap
 */
function span(row, gap) {
  return total(row.map((shape) => shape.width + gap)) - gap;
}

/**
 * A grid that is too large to read is spread instead.
 * @param {Pile} pile
 * @param {Picture} picture
 * @param {Measures} measures
 * @returns {Shape}
 */
function grid(pile, picture, measures) {
  const columns = pile.width ?? 1;
  const cardWidth = Math.min(measures.cardWidth, measures.width / columns / 1.1);
  if (cardWidth < NARROWEST_GRID_CARD || pile.cards.length < pile.size) return spread(pile, picture, measures);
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
 * @param {boolean} isSquaredUp
 * @returns {Shape}
 */
function column(pile, cardWidth, isSquaredUp) {
  const pitch = cardWidth * (isSquaredUp ? Math.min(EDGE.tight, 0.4 / pile.size) : ASPECT * INDEX.height);
  return around(pile, pile.cards.map((_, at) => ({ x: 0, y: at * pitch })).reverse(), cardWidth);
}

/**
 * Whether there is more to see or do with a card than to glance at its back.
 * @param {Picture} picture
 * @returns {(card: Card) => boolean}
 */
function isOpen({ seen, marked, offered }) {
  return ([, home, , up]) => !seen || up || marked.includes(home) || (offered?.includes(home) ?? false);
}

/**
 * A thick pile of backs is drawn small while there is something better to look at.
 * @param {Pile} pile
 * @param {Picture} picture
 */
function isSetAside({ cards }, picture) {
  const isInPlay = (/** @type {Pile} */ pile) =>
    pile.size > 0 && (pile.width || pile.number !== null || pile.cards.some(isOpen(picture)));
  return cards.length > SMALL_PACKET && !cards.some(isOpen(picture)) && picture.piles.some(isInPlay);
}

/**
 * How much of each card's width must show.
 * @param {Pile} pile
 * @param {Picture} picture
 * @param {number} room Beside the top card, in cards' widths.
 */
function exposures({ name, cards }, picture, room) {
  const isMixed = cards.length <= 2 * SMALL_PACKET && cards.slice(cards.length > 4 ? 1 : 0).some(isOpen(picture));
  const stars = picture.seen && picture.marked.length <= FEW_MARKS && !picture.offered?.length ? picture.marked : [];
  const open = cards.map((card) =>
    !name || stars.includes(card[1]) ? WHOLE : isOpen(picture)(card) ? INDEX.width : 0,
  );
  const inOneRow = (room - total(open.slice(1))) / cards.length;
  const thick = inOneRow > EDGE.tightest ? Math.min(inOneRow, EDGE.tight) : EDGE.tight;
  return open.map((share) => share || (isMixed ? INDEX.width : cards.length <= SMALL_PACKET ? EDGE.loose : thick));
}

/**
 * The top card at the left, in as many rows as it takes for every index to show.
 * @param {Pile} pile
 * @param {Picture} picture
 * @param {Measures} measures
 * @returns {Shape}
 */
function spread(pile, picture, { width, cardWidth, apart }) {
  const room = Math.max(width - cardWidth, 0);
  const pitches = exposures(pile, picture, room / cardWidth).map((share) => cardWidth * (apart ? WHOLE : share));
  const rows = evenRows(pitches, room);
  const isNumbered = (/** @type {Card} */ [place, home]) =>
    !picture.offered?.length && picture.marked.join() === String(home) && place > 1;
  const tickHeight = !picture.seen || pile.cards.some(isNumbered) ? TICK_HEIGHT : 0;
  // In a person's view, the cards that are to be read or touched share out what room is left.
  const isNarrow = (/** @type {number} */ at) => picture.seen && pitches[at] === cardWidth * INDEX.width;
  const spare = rows.map(([, ...row]) => (room - total(row.map((at) => pitches[at]))) / row.filter(isNarrow).length);
  const [least, toWhole] = [Math.min(...spare.filter(Number.isFinite)), cardWidth * (WHOLE - INDEX.width)];
  const extra = least >= toWhole ? toWhole : clamp(least, 0, cardWidth * INDEX.width * 0.6);
  const spots = rows.flatMap((row, line) => {
    const y = line * (cardWidth * ASPECT + tickHeight + 4);
    let x = 0;
    return row.map((at) => ({ x: (x += at === row[0] ? 0 : pitches[at] + (isNarrow(at) ? extra : 0)), y }));
  });
  const ticks = pile.cards.flatMap((card, at) => {
    const [[place], uncovered] = [card, spots[at].x === 0 || pitches[at] > cardWidth];
    const afterGap = at > 0 && pile.cards[at - 1][0] !== place - 1;
    const x = spots[at].x + (uncovered ? cardWidth / 2 : cardWidth - pitches[at] / 2);
    const named = picture.seen ? isNumbered(card) : uncovered || afterGap || (place % 5 === 0 && place < 1000);
    return named && pile.cards.length > 1
      ? [{ text: afterGap && !uncovered ? "…" : String(place), x, y: spots[at].y + cardWidth * ASPECT }]
      : [];
  });
  const shape = around(pile, spots, cardWidth);
  return { ...shape, ticks, height: shape.height + tickHeight };
}

/**
 * The indexes of the cards in each row, for rows that are as few and then as short as can be.
 * @param {number[]} pitches
 * @param {number} room
 */
function evenRows(pitches, room) {
  const within = (/** @type {number} */ limit) => {
    /** @type {number[][]} */
    const rows = [];
    let used = Infinity;
    for (const [at, pitch] of pitches.entries()) {
      used = used + pitch <= limit ? used + pitch : (rows.push([]), 0);
      rows[rows.length - 1].push(at);
    }
    return rows;
  };
  const fewest = within(room).length;
  let [short, long] = [0, room];
  while (fewest > 1 && long - short > 1) {
    const middle = (short + long) / 2;
    [short, long] = within(middle).length > fewest ? [middle, long] : [short, middle];
  }
  return within(long);
}

/** @param {number[]} numbers */
function total(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0);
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
