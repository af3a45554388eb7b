// What the tests share. PATTER, CHROMIUM and FIREFOX name the programs; .ci/browser sets them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions & {only?: "Chromium"}} Setting */

export const PROJECT = join(import.meta.dirname, "../..");
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };

/** @param {string} name */
function program(name) {
  return process.env[name] ?? assert.fail(`Run .ci/browser, or set ${name}`);
}

const scratch = mkdtempSync(join(tmpdir(), "patter-browser-"));
const launchers = {
  Chromium: () => chromium.launch({ executablePath: program("CHROMIUM") }),
  // The channel of an unpatched Firefox, which is driven over WebDriver BiDi.
  Firefox: () =>
    firefox.launch({
      executablePath: program("FIREFOX"),
      channel: "moz-firefox",
      // Playwright doesn't notice a page that comes back from the cache.
      firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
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
 * Tests a new page in each browser. An error in the page or in its console fails the test, and so does a dialog.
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
      context.setDefaultTimeout(120_000);
      const page = await context.newPage();
      /** @type {string[]} */
      const complaints = [];
      page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
      page.on("pageerror", (error) => complaints.push(error.message));
      page.on("dialog", (dialog) => (complaints.push(dialog.message()), dialog.dismiss()));
      try {
        await body(page);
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
