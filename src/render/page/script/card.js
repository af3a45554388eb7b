/* exported cardName, drawCard */

/** @param {string} face */
function cardName(face) {
  return document.getElementById(`face-${face}`)?.dataset.name ?? `Card ${face}`;
}

/**
 * @param {string} face
 * @param {boolean} withBack
 */
function drawCard(face, withBack) {
  const front = document.getElementById(`face-${face}`) ? svg("use", { href: `#face-${face}` }) : numberedFace(face);
  const back = withBack ? [svg("g", { class: "back" }, svg("rect", { rx: 7 }), svg("use", { href: "#back" }))] : [];
  return svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, front, ...back);
}

/** @param {string} number */
function numberedFace(number) {
  const squeezed = (/** @type {number} */ digits, /** @type {number} */ textLength) =>
    number.length > digits ? { textLength, lengthAdjust: "spacingAndGlyphs" } : undefined;
  const indices = [0, 180].flatMap((turn) =>
    Object.entries({ index: 13, "index spare": 87 }).map(([name, x]) =>
      svg("text", { class: name, x, y: 24, transform: `rotate(${turn} 50 70)`, ...squeezed(1, 20) }, number),
    ),
  );
  return svg(
    "g",
    { class: "black" },
    ...indices,
    svg("circle", { class: "medal", cx: 50, cy: 70, r: 24 }),
    svg("text", { class: "figure", x: 50, y: 80, ...squeezed(2, 40) }, number),
  );
}
