// A visitor who plays a trick to its end, and remembers all that was drawn on the way.

/** @typedef {import("playwright-core").Page} Page */

/**
 * @typedef {object} Frame
 * @property {string} patter
 * @property {string} text All that can be read, with labels and tooltips.
 * @property {string[]} faces By the artwork, and not by the labels.
 * @property {string[]} piles
 */

/**
 * Runs in the page. From now on it takes a frame at each change, and nothing waits.
 */
function startRecording() {
  const view = /** @type {HTMLElement} */ (document.getElementById("play-view"));
  const all = (/** @type {string} */ selector) => [...view.querySelectorAll(selector)];
  const faceOf = (/** @type {Element} */ side) =>
    side.getAttribute("href")?.replace("#face-", "") ?? side.querySelector("text")?.textContent ?? "";
  /** @type {Frame[]} */
  const frames = [];
  const take = () =>
    frames.push({
      patter: document.getElementById("spoken")?.textContent ?? "",
      text: [
        document.title,
        view.innerText,
        ...all(".card").map((card) => `${card.ariaLabel} ${card.getAttribute("title")}`),
      ].join("\n"),
      faces: all(".card > svg > :not(.back), .card [href^='#face-']").map(faceOf),
      piles: all(".pile .name").map((name) => name.firstChild?.textContent ?? ""),
    });
  new MutationObserver(take).observe(view, { childList: true, subtree: true });
  const slowly = setTimeout;
  const quickly = (/** @type {() => void} */ action, time = 0) => slowly(action, time < 2000 ? 0 : time);
  Object.assign(window, { takenFrames: frames, setTimeout: quickly });
  document.getElementById("restart")?.click();
}

/**
 * Runs in the page. Does what is wanted of the visitor: it picks at random, and has Patter tell the truth for it.
 * @param {number} luck From 0 to 1.
 */
function act(luck) {
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const ways = all("#play-table .offered:not(.marked), .ways > button:not([hidden], [aria-disabled=true], .strong)");
  const [pass] = all("#pass:not([hidden])");
  if (!pass) all("#turn button")[0].click();
  else if (ways.length === 0 || pass.textContent !== "Leave it to chance") pass.click();
  else ways[Math.floor(luck * ways.length)].click();
}

/**
 * Plays the open trick from its start. The page's chances are seeded too.
 * @param {Page} page
 * @param {number} seed
 * @param {() => Promise<void>} atEachStop
 * @returns {Promise<Frame[]>}
 */
export async function playThrough(page, seed, atEachStop) {
  await page.evaluate((seed) => (Math.random = () => seed / 1000), seed);
  await page.evaluate(startRecording);
  for (let turn = 1; ; turn++) {
    await page.waitForFunction(() => document.querySelector("#turn :is(.asking, .strong)"));
    await page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
    await atEachStop();
    if (await page.locator(".ending").isVisible()) return page.evaluate("takenFrames");
    await page.evaluate(act, (seed * 0.37 + turn * 0.618) % 1);
  }
}
