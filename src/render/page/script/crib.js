import { select, selectAll } from "./dom.js";

/** In points. */
const CRIB_TYPE_SIZES = [9, 8, 7];

/**
 * Deals each crib's rows onto as many cards of poker size as they need.
 * @param {ParentNode} report
 */
export function cutCribs(report) {
  for (const crib of selectAll(".crib", report)) {
    crib.classList.add("cut");
    const isNarrowEnough = CRIB_TYPE_SIZES.some((size) => {
      crib.style.fontSize = `${size}pt`;
      return select("table", HTMLElement, crib).offsetWidth <= room(crib).width;
    });
    crib.classList.toggle("wrapped", !isNarrowEnough);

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
