// Serves the playground as `npm --prefix playground run build` left it, and has what its tests share.

import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after } from "node:test";
import { deflateSync } from "node:zlib";

import { PROJECT, browserTest } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

export const DIST = join(PROJECT, "playground/dist");
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css" };
export const site = new Map(
  readdirSync(join(DIST, "site")).map((name) => [name, readFileSync(join(DIST, "site", name))]),
);

/** The meanest of hosts: it serves from a subfolder, and doesn't know the type of WebAssembly. */
export let served = 0;
const server = createServer(({ url = "" }, response) => {
  const name = url.replace("/magic/", "") || "index.html";
  const type = Object.entries(TYPES).find(([ending]) => name.endsWith(ending))?.[1] ?? "application/octet-stream";
  served += 1;
  response.writeHead(site.has(name) ? 200 : 404, { "content-type": type }).end(site.get(name));
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());
const HOME = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/magic/`;

/** @param {string} text */
export const link = (text, name = "shared.trick", files = {}) =>
  `script=${deflateSync(JSON.stringify({ name, text, files })).toString("base64url")}`;

/**
 * @param {string} name
 * @param {{fragment?: string} & import("./support.js").Setting} setting
 * @param {(page: Page) => Promise<void>} body
 */
export const playgroundTest = (name, { fragment, ...setting }, body) =>
  browserTest(name, setting, async (page) => {
    await page.goto(fragment ? `${HOME}#${fragment}` : HOME);
    await page.locator("#loading").waitFor({ state: "detached" });
    await body(page);
  });

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** @param {Page} page @param {string | RegExp} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {Page} page @param {string} name */
export const card = (page, name) => page.getByRole("button", { name }).waitFor();

/**
 * Replaces the script, as pasting does.
 * @param {Page} page
 * @param {string} script
 */
export async function write(page, script) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.evaluate((script) => document.execCommand("insertText", false, script), script);
}

/**
 * Goes on until the visitor has a choice, or the trick is over.
 * @param {Page} page
 */
export async function watch(page) {
  await page.waitForFunction(() => {
    if (document.querySelector(".asking")) return true;
    /** @type {HTMLElement | null} */ (document.querySelector("#turn button"))?.click();
  });
}

/**
 * Waits for the verdict that stands beside a line.
 * @param {Page} page
 * @param {string} words
 */
export const remarks = (page, words) =>
  page.waitForFunction((words) => {
    const isDrawn = (/** @type {Element} */ line) => getComputedStyle(line, "::after").content !== "none";
    const lines = [...document.querySelectorAll(".cm-line")].filter(isDrawn);
    return lines.some((line) => line.getAttribute("data-remark")?.includes(words));
  }, words);

/**
 * Types an entry at Try a move, and waits until it is taken.
 * @param {Page} page
 * @param {string} entry
 */
export async function tryOut(page, entry) {
  await page.getByLabel("Try a move").fill(entry);
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => !(/** @type {HTMLInputElement} */ (document.getElementById("entry")).value));
}
