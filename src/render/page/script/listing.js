import { select, selectAll } from "./dom.js";
import { clamp } from "./layout.js";

/**
 * Marks a step's line in the script, and its statement within the line.
 * @param {Step} step
 */
export function markStatement({ element }) {
  const listing = select("#listing", HTMLElement);
  const [number, from, to] = (element.dataset.place ?? "").split(" ").map(Number);
  const [line] = selectAll(`[data-line="${number}"]`, listing);
  listing.querySelector("[aria-current]")?.removeAttribute("aria-current");
  CSS.highlights?.clear();
  if (!line) return;

  line.ariaCurrent = "step";
  const top = line.offsetTop - listing.scrollTop;
  if (top < 0 || top + line.offsetHeight > listing.clientHeight * 0.6) {
    listing.scrollTop = line.offsetTop - listing.clientHeight / 4;
  }
  CSS.highlights?.set("statement", new Highlight(...rangesIn(line, from, to)));
}

/**
 * The parts of a line's text that lie between two offsets.
 * @param {HTMLElement} line
 * @param {number} from
 * @param {number} to
 * @returns {Generator<StaticRange>}
 */
function* rangesIn(line, from, to) {
  const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  for (let start = 0, text = texts.nextNode(); text instanceof Text; start += text.length, text = texts.nextNode()) {
    const [startOffset, endOffset] = [clamp(from - start, 0, text.length), clamp(to - start, 0, text.length)];
    yield new StaticRange({ startContainer: text, startOffset, endContainer: text, endOffset });
  }
}
