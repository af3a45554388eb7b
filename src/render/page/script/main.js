import { cutCribs } from "./crib.js";
import { select } from "./dom.js";
import { markStatement } from "./listing.js";
import { Player } from "./player.js";
import { drawStills, prepareForPaper, readPerformances } from "./sheet.js";

const performances = readPerformances(document);
const script = select(".script", HTMLElement);
const paper = matchMedia("print");

/** On paper the script follows the sheet, and on a screen it lies beside the table. */
function drawForPaper() {
  select("main", HTMLElement).append(script);
  drawStills(document, true);
  prepareForPaper(performances.flat());
}

function drawForMedium() {
  if (paper.matches) return drawForPaper();
  if (performances.length > 0 && !script.closest("#player")) select(".keys", HTMLElement).before(script);
  drawStills(document);
}

/**
 * Back finds the walkthrough as it was left. The browser would restore the controls, but not the table.
 * @param {Player} player
 */
function keepPlace(player) {
  const key = `patter ${location.pathname}`;
  const [navigation] = performance.getEntriesByType("navigation");
  try {
    const storage = sessionStorage;
    addEventListener("pagehide", () => storage.setItem(key, JSON.stringify(player.bookmark)));
    const isBack = navigation instanceof PerformanceNavigationTiming && navigation.type === "back_forward";
    const kept = isBack && storage.getItem(key);
    if (kept) player.bookmark = JSON.parse(kept);
  } catch {
    // Where storage is forbidden, the walkthrough begins again.
  }
}

/** @param {Step} step */
function onStep(step) {
  const heading = select("h1", HTMLElement);
  document.title = heading.textContent = heading.dataset[step.picture.seen ? "billing" : "title"] ?? "";
  markStatement(step);
}

cutCribs(document);
drawForMedium();
if (performances.length > 0) keepPlace(new Player(performances, { onStep, keys: document }));
paper.addEventListener("change", drawForMedium);
addEventListener("resize", drawForMedium);
addEventListener("beforeprint", drawForPaper);
addEventListener("afterprint", drawForMedium);
