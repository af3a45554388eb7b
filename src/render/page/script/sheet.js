/* exported DIAGRAM, readSteps, readPicture, prepareForPaper */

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
 * @param {HTMLElement} sheet
 * @returns {Step[]}
 */
function readSteps(sheet) {
  /** @type {Picture} */
  let picture = { piles: [], marked: [], undrawn: 0 };
  return selectAll(".step", sheet).map((element) => {
    picture = readPicture(element) ?? picture;
    return { element, picture, number: Number(element.dataset.number), deck: Number(element.dataset.deck) };
  });
}

/**
 * Opens the loops and draws the diagrams, which a screen has no use for.
 * @param {Step[]} steps
 */
function prepareForPaper(steps) {
  for (const loop of document.querySelectorAll("details")) loop.open = true;
  for (const { element, picture, number } of steps) {
    if (element.matches(".pictured") && !element.querySelector(".diagram")) {
      drawStill(element.appendChild(html("div", "diagram")), picture, number === 0 ? DIAGRAM.setUp : DIAGRAM.step);
    }
  }
}
