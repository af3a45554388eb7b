// What the tests share. PATTER, CHROMIUM and FIREFOX name the programs; .ci/browser sets them.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions & {only?: "Chromium"}} Setting */

export const PROJECT = join(import.meta.dirname, "../..");
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };

/** @param {string} name */
function program(name) {
  return process.env[name] ?? assert.fail(`Run .ci/browser, or set ${name}`);
}

const PATIENCE = 120_000;
const scratch = mkdtempSync(join(tmpdir(), "patter-browser-"));
const launchers = {
  Chromium: () => chromium.launch({ executablePath: program("CHROMIUM") }),
  // The channel of an unpatched Firefox, which is driven over WebDriver BiDi.
  Firefox: () =>
    firefox.launch({
      executablePath: program("FIREFOX"),
      channel: "moz-firefox",
      // Playwright doesn't notice a page that comes back from the cache, and can't ask for less motion.
      firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0, "ui.prefersReducedMotion": 1 },
    }),
};
/** @type {Map<string, import("playwright-core").Browser>} */
const browsers = new Map();

after(async () => {
  for (const browser of browsers.values()) await browser.close();
  rmSync(scratch, { recursive: true });
});

export function newFolder() {
  return mkdtempSync(join(scratch, "case-"));
}

/** @param {string} path Within the folder `scripts`, without the ending. */
export function example(path) {
  return readFileSync(join(PROJECT, "scripts", `${path}.trick`), "utf8");
}

/**
 * Runs the native binary.
 * @param {string[]} call
 * @param {import("node:child_process").SpawnSyncOptions} options
 */
export function patter(call, options = {}) {
  return spawnSync(program("PATTER"), call, { ...options, encoding: "utf8" });
}

/**
 * Tests a new page in each browser. An error in the page or in its console fails the test, and so does a dialog,
 * or a card that is left drawn as another than it is called.
 * @param {string} name
 * @param {Setting} setting `only` is for what Firefox can't be made to emulate.
 * @param {(page: Page) => Promise<void>} body
 */
export function browserTest(name, { only, ...options }, body) {
  for (const [kind, launch] of Object.entries(launchers).filter(([kind]) => kind === (only ?? kind))) {
    test(`${kind}: ${name}`, async () => {
      const browser = browsers.get(kind) ?? (await launch());
      browsers.set(kind, browser);
      const context = await browser.newContext({ reducedMotion: "reduce", ...options });
      context.setDefaultTimeout(PATIENCE);
      const page = await context.newPage();
      /** @type {string[]} */
      const complaints = [];
      page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
      page.on("pageerror", (error) => complaints.push(error.message));
      page.on("dialog", (dialog) => (complaints.push(dialog.message()), dialog.dismiss()));
      try {
        await body(page);
        assert.deepEqual(await page.evaluate(misdrawnCards), []);
      } finally {
        await context.close();
      }
      assert.deepEqual(complaints, []);
    });
  }
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export const text = (page, selector) => page.locator(selector).innerText();

/** Runs in the page. */
function misdrawnCards() {
  return [...document.querySelectorAll(".card[aria-label]")].flatMap(({ ariaLabel, firstElementChild: picture }) => {
    const face = picture?.firstElementChild;
    const design = document.querySelector(face?.getAttribute("href") ?? "none");
    const name = design?.getAttribute("data-name") ?? face?.querySelector("text")?.textContent;
    const isTrue = ["A face-down card", name, `Card ${name}`, `“${name}”`].some(
      (it) => it && ariaLabel?.startsWith(it),
    );
    return isTrue ? [] : `${name} for ${ariaLabel}`;
  });
}

/**
 * Runs in the page. Reads a table's cards from their artwork and not their labels, row by row, as "AS" or "AS/red".
 * @param {string} table
 */
function cardsDrawn(table) {
  const read = (/** @type {Element} */ side) =>
    side.querySelector(":scope > text")?.textContent ?? side.getAttribute("href")?.replace("#face-", "");
  const cards = [...document.querySelectorAll(`${table} .card`)].map((card) => {
    const { x, y } = new DOMMatrix(getComputedStyle(card).transform).transformPoint();
    const [face, hint] = card.querySelectorAll("svg > :not(.back)");
    const back = hint?.lastElementChild ? read(hint.lastElementChild) : hint?.getAttribute("stroke")?.split(" ")[2];
    return { x, y, sides: [read(face), back].filter(Boolean).join("/") };
  });
  return cards.sort((one, other) => one.y - other.y || one.x - other.x).map(({ sides }) => sides);
}

/**
 * Waits until a table has these cards drawn on it.
 * @param {Page} page
 * @param {string} table
 * @param {string[]} cards
 */
export async function draws(page, table, cards) {
  for (const until = Date.now() + PATIENCE; Date.now() < until; await sleep(20)) {
    if (isDeepStrictEqual(await page.evaluate(cardsDrawn, table), cards)) return;
  }
  assert.deepEqual(await page.evaluate(cardsDrawn, table), cards);
}

/**
 * Turns a phone sideways and back.
 * @param {Page} page
 */
export async function turnAround(page) {
  const { width, height } = PHONE.viewport;
  for (const size of [{ width: height, height: width }, PHONE.viewport]) {
    await page.setViewportSize(size);
    await page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
    });
  }
}

/**
 * Whether two screenshots differ by no more than a browser's rounding of colours.
 * @param {Page} page
 * @param {Buffer[]} pictures
 */
export const lookAlike = (page, ...pictures) =>
  page.evaluate(
    async (pictures) => {
      const pixels = async (/** @type {string} */ base64) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0))]));
        const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
          new OffscreenCanvas(image.width, image.height).getContext("2d")
        );
        canvas.drawImage(image, 0, 0);
        return canvas.getImageData(0, 0, image.width, image.height).data;
      };
      const [one, other] = await Promise.all(pictures.map(pixels));
      return one.length === other.length && one.every((value, at) => Math.abs(value - other[at]) < 32);
    },
    pictures.map((picture) => picture.toString("base64")),
  );

/**
 * The text of each page that the browser prints.
 * @param {Page} page
 * @param {number[]} paper Its width and height in millimetres.
 */
export async function printed(page, paper) {
  // Playwright sends Firefox inches where it expects centimetres.
  const scale = page.context().browser()?.browserType().name() === "firefox" ? 2.54 : 1;
  const [width, height] = paper.map((length) => `${length * scale}mm`);
  const input = await page.pdf({ width, height });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input, encoding: "utf8" }).split("\f").slice(0, -1);
}
