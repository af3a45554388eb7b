import { svg } from "./dom.js";

/** @param {string} side */
function wordOn(side) {
  return side.startsWith('"') ? side.slice(1, -1) : undefined;
}

/** @param {string} face */
export function cardName(face) {
  const word = wordOn(face);
  if (word !== undefined) return `“${word}”`;
  return document.getElementById(`face-${face}`)?.dataset.name ?? `Card ${face}`;
}

/** @param {string | undefined} back */
export function backName(back) {
  return back === undefined ? "" : ` with ${cardName(back)} on its back`;
}

/**
 * @param {string | undefined} face Nothing for a card of which only the back is seen.
 * @param {string | undefined} back
 */
export function drawCard(face, back) {
  const layers = face === undefined ? [svg("g", { class: "back" }, ...drawBack(back))] : [drawFace(face)];
  if (face !== undefined && back !== undefined) layers.push(drawHint(back));
  return svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, ...layers);
}

/** @param {string} face */
function drawFace(face) {
  const word = wordOn(face);
  if (word !== undefined) return wordedFace(word);
  if (document.getElementById(`face-${face}`)) return svg("use", { href: `#face-${face}` });
  return numberedFace(face);
}

/** @param {string | undefined} back */
function drawBack(back) {
  const pattern = svg("use", { href: "#back" });
  if (back === undefined) return [pattern];
  const word = wordOn(back) ?? back;
  pattern.style.setProperty("--back", colourOf(word));
  const lettering = { class: "word", x: 50, y: 118, fill: "#fff", ...squeezed(word, 8, 72) };
  return [pattern, svg("text", lettering, word)];
}

/**
 * What tells the performer of a card's other side: a band in its colour, or its other face in small.
 * @param {string} back
 */
function drawHint(back) {
  const word = wordOn(back);
  if (word !== undefined) return svg("path", { d: "M4 2.5H96M4 137.5H96", class: "band", stroke: colourOf(word) });
  const blank = svg("rect", { class: "inset", width: 100, height: 140, rx: 7 });
  return svg("g", { class: "gaff" }, blank, drawFace(back));
}

/**
 * A word that names a colour gives that, and any other a hue of its own.
 * @param {string} word
 */
function colourOf(word) {
  if (/^[a-z]+$/i.test(word) && CSS.supports("color", word)) return `color-mix(in srgb, ${word} 70%, #222)`;
  const hue = [...word].reduce((sum, sign) => (sum * 31 + (sign.codePointAt(0) ?? 0)) % 360, 0);
  return `hsl(${hue} 55% 35%)`;
}

/**
 * The attributes that press a text into a length, if it has more characters than fit.
 * @param {string} text
 * @param {number} fitting
 * @param {number} textLength
 */
function squeezed(text, fitting, textLength) {
  return text.length > fitting ? { textLength, lengthAdjust: "spacingAndGlyphs" } : undefined;
}

/**
 * In a spread the word can be read along an edge, and in a column along the top. A symbol serves as an index too.
 * @param {string} word
 */
function wordedFace(word) {
  const edges = [90, 270].map((turn) => {
    const place = { x: 50, y: 112, transform: `rotate(${turn} 50 70)` };
    return svg("text", { class: "word edge", ...place, ...squeezed(word, 12, 120) }, word);
  });
  const href = `#symbol-${word}`;
  if (!document.getElementById(href.slice(1))) {
    const heading = svg("text", { class: "word heading", x: 50, y: 32, ...squeezed(word, 8, 88) }, word);
    return svg("g", { class: "black" }, ...edges, heading);
  }
  const indices = Object.entries({ corner: 14, "corner spare": 87 }).map(([name, x]) =>
    svg("use", { class: name, href, transform: `translate(${x} 22) scale(.46) translate(-50 -70)` }),
  );
  return svg("g", { class: "black" }, ...edges, svg("use", { href }), ...indices);
}

/** @param {string} number */
function numberedFace(number) {
  const indices = [0, 180].flatMap((turn) =>
    Object.entries({ index: 13, "index spare": 87 }).map(([name, x]) =>
      svg("text", { class: name, x, y: 24, transform: `rotate(${turn} 50 70)`, ...squeezed(number, 1, 20) }, number),
    ),
  );
  return svg(
    "g",
    { class: "black" },
    ...indices,
    svg("circle", { class: "medal", cx: 50, cy: 70, r: 24 }),
    svg("text", { class: "figure", x: 50, y: 80, ...squeezed(number, 2, 40) }, number),
  );
}
