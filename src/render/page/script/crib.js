import { html, select, selectAll } from "./dom.js";

/** In points. */
const CRIB_TYPE_SIZES = [9, 8, 7];
const RED_CARD = /(\w+[♥♦])/;

/**
 * Deals each crib onto as many cards of poker size as it needs.
 * @param {ParentNode} report
 */
export function cutCribs(report) {
  for (const cell of selectAll(".crib :is(th, td)", report)) {
    const pieces = (cell.textContent ?? "").split(RED_CARD);
    cell.replaceChildren(...pieces.map((piece, at) => (at % 2 === 1 ? html("span", "red-suit", piece) : piece)));
  }
  for (const crib of selectAll(".crib", report)) dealColumns(crib).forEach(dealRows);
}

/**
 * Sets the largest type in which the crib fits across a card. A grid that fits in none is halved.
 * @param {HTMLElement} crib
 * @returns {HTMLElement[]}
 */
function dealColumns(crib) {
  crib.classList.add("cut");
  const isNarrowEnough = CRIB_TYPE_SIZES.some((size) => {
    crib.style.fontSize = `${size}pt`;
    return select("table", HTMLElement, crib).offsetWidth <= room(crib).width;
  });
  const columns = selectAll("th.answer", crib).length;
  if (isNarrowEnough || columns === 1) {
    crib.classList.toggle("wrapped", !isNarrowEnough);
    return [crib];
  }
  const [next, half] = [/** @type {HTMLElement} */ (crib.cloneNode(true)), Math.ceil(columns / 2)];
  crib.after(next);
  for (const cell of selectAll(`.answer:nth-child(n + ${half + 2})`, crib)) cell.remove();
  for (const cell of selectAll(`.answer:nth-child(-n + ${half + 1})`, next)) cell.remove();
  return [crib, next].flatMap(dealColumns);
}

/** @param {HTMLElement} crib */
function dealRows(crib) {
  const rows = selectAll("tr:has(td)", crib);
  for (const row of rows) row.remove();
  const blank = /** @type {HTMLElement} */ (crib.cloneNode(true));
  let card = crib;
  for (const row of rows) {
    select("tbody", HTMLElement, card).append(row);
    const isOverfull = select("table", HTMLElement, card).offsetHeight > room(card).height;
    if (!isOverfull || selectAll("tr:has(td)", card).length === 1) continue;
    const next = /** @type {HTMLElement} */ (blank.cloneNode(true));
    card.after(next);
    card = next;
    select("tbody", HTMLElement, card).append(row);
  }
}

/**
 * Within a card's margins, in pixels. A card is taller than its least height only if one row needs that.
 * @param {HTMLElement} card
 */
function room(card) {
  const { minHeight, width, paddingTop, borderTopWidth } = getComputedStyle(card);
  const margins = 2 * (parseFloat(paddingTop) + parseFloat(borderTopWidth));
  return { width: Math.ceil(parseFloat(width) - margins), height: Math.floor(parseFloat(minHeight) - margins) };
}
