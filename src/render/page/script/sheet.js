import { html, select, selectAll } from "./dom.js";
import { drawStill } from "./felt.js";

/** @type {Picture} */
export const BARE_TABLE = { piles: [], marked: [], chosen: false, seen: false, undrawn: 0 };
/** In pixels, as print.css leaves room for. */
const DIAGRAM = { setUp: { width: 660, cardWidth: 56 }, step: { width: 470, cardWidth: 32.5 } };

/**
 * @param {HTMLElement} element
 * @returns {Picture | undefined}
 */
function readPicture({ dataset }) {
  return dataset.picture === undefined ? undefined : JSON.parse(dataset.picture);
}

/**
 * The steps of each performance.
 * @param {ParentNode} report
 */
export function readPerformances(report) {
  return selectAll(".sheet", report)
    .map(readSteps)
    .filter((steps) => steps.length > 0);
}

/**
 * @param {HTMLElement} sheet
 * @returns {Step[]}
 */
function readSteps(sheet) {
  let picture = BARE_TABLE;
  return selectAll(".step", sheet).map((element) => {
    picture = readPicture(element) ?? picture;
    const [kind, words] = [element.classList[1], select(".words", HTMLElement, element).textContent ?? ""];
    const [number, deck] = [element.dataset.number, element.dataset.deck].map(Number);
    return { element, kind, words, picture, number, deck };
  });
}

/**
 * Those that the audience sees, as it sees them, and numbered so that none seems to be missing.
 * @param {Step[]} steps
 * @returns {Step[]}
 */
export function publicSteps(steps) {
  const seen = steps.filter(({ element }) => element.dataset.public);
  const nothing = { ...steps[0], words: "", picture: { ...BARE_TABLE, seen: true } };
  if (seen.length === 0) return [nothing];
  return seen.map(({ element }, number) => ({ ...JSON.parse(element.dataset.public ?? ""), element, number, deck: 0 }));
}

/**
 * Draws the pictures among the findings.
 * @param {ParentNode} report
 * @param {boolean} onPaper
 */
export function drawStills(report, onPaper = false) {
  // Paper can't be measured before it is printed.
  const paper = onPaper ? { cardWidth: 46, width: DIAGRAM.setUp.width } : {};
  for (const still of selectAll(".still", report)) {
    const picture = readPicture(still);
    const stack = still.matches(".stack") ? { apart: true, cardWidth: still.clientWidth < 600 ? 46 : 72 } : {};
    if (picture) drawStill(still, picture, { ...stack, ...paper });
  }
}

/**
 * Opens the loops and draws the diagrams, which a screen has no use for.
 * @param {Step[]} steps
 */
export function prepareForPaper(steps) {
  for (const loop of document.querySelectorAll(".sheet details")) loop.toggleAttribute("open", true);
  for (const { element, picture, number } of steps) {
    if (element.matches(".pictured") && !element.querySelector(".diagram")) {
      drawStill(element.appendChild(html("div", "diagram")), picture, number === 0 ? DIAGRAM.setUp : DIAGRAM.step);
    }
  }
}
