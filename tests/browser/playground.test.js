// Drives the playground as `npm --prefix playground run build` left it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";

import { PHONE, PROJECT, browserTest, example, newFolder, patter, text } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const DIST = join(PROJECT, "playground/dist");
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css" };
const site = new Map(readdirSync(join(DIST, "site")).map((name) => [name, readFileSync(join(DIST, "site", name))]));

/** The meanest of hosts: it serves from a subfolder, and doesn't know the type of WebAssembly. */
let served = 0;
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
const link = (text, name = "shared.trick") =>
  `script=${deflateSync(JSON.stringify({ name, text, files: {} })).toString("base64url")}`;

/**
 * @param {string} name
 * @param {{fragment?: string} & import("./support.js").Setting} setting
 * @param {(page: Page) => Promise<void>} body
 */
const playgroundTest = (name, { fragment, ...setting }, body) =>
  browserTest(name, setting, async (page) => {
    await page.goto(fragment ? `${HOME}#${fragment}` : HOME);
    await page.locator("#loading").waitFor({ state: "detached" });
    await body(page);
  });

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** @param {Page} page @param {string | RegExp} name */
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {Page} page @param {string} name */
const card = (page, name) => page.getByRole("button", { name }).waitFor();

/**
 * Replaces the script, as pasting does.
 * @param {Page} page
 * @param {string} script
 */
async function write(page, script) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.evaluate((script) => document.execCommand("insertText", false, script), script);
}

/**
 * Goes on until the visitor has a choice, or the trick is over.
 * @param {Page} page
 */
async function watch(page) {
  await page.waitForFunction(() => {
    if (document.querySelector(".asking")) return true;
    /** @type {HTMLElement | null} */ (document.querySelector("#turn button"))?.click();
  });
}

test("the site is under 2 MB gzipped", () => {
  assert([...site.values()].reduce((bytes, file) => bytes + gzipSync(file).length, 0) < 2_000_000);
});

playgroundTest("it opens on a proved trick, and then asks the network for nothing", {}, async (page) => {
  const loaded = served;
  await shows(page, "#status", /^proved The claim holds for every shuffle/);
  await card(page, "position 7 of 7 in pile 3");
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await shows(page, ".remark", "fails, as it should");
  await press(page, "Perform");
  await shows(page, "#count", "Set-up");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".statement", "shuffle");
  await press(page, "Examples");
  await press(page, /^Cardiograph /);
  await press(page, "Check");
  await shows(page, ".crib", "eighth");
  await press(page, "Tutorial");
  await page.locator(".trial", { hasText: "repeat 2" }).first().getByRole("button").click();
  await shows(page, "#report .verdict", "Refuted");
  await card(page, "Card 1, face down, position 10 of 21 in deck, marked");
  assert.equal(served, loaded);
});

browserTest("the single file works from disk", {}, async (page) => {
  await page.goto(pathToFileURL(join(DIST, "patter.html")).href);
  await shows(page, "#status", /^proved/);
  await card(page, "position 1 of 7 in pile 3");
});

playgroundTest("the editor colours, underlines, completes, helps and formats", {}, async (page) => {
  await write(page, 'say "🂡♠"; cut   3\nshufle');
  await shows(page, ".cm-lintRange-error", /^shufle$/);
  await shows(page, ".token-keyword", /^cut$/);
  await shows(page, "#signature", "shuffle");
  await write(page, "cut   3\n");
  await page.keyboard.type("picku");
  await page.getByRole("option", { name: "pickup" }).waitFor();
  await page.locator(".token-keyword", { hasText: "cut" }).hover();
  await shows(page, ".help-page", "For example");
  await write(page, "cut   3");
  await press(page, "Format");
  await page.waitForFunction(() => document.querySelector(".cm-line")?.textContent === "cut 3");
});

const moves = { fragment: link("deck [AS 2H\n  3C]\nlet top = deck[1]\n# A comment\ncut 1\n") };

playgroundTest("the table follows the cursor, and moves can be tried on it and kept", moves, async (page) => {
  await card(page, "Ace of Spades, face down, position 3");
  await page.locator(".cm-line").first().click();
  await shows(page, "#line-number", "After line 2");
  await card(page, "Ace of Spades, face down, position 1");
  await page.getByText("# A comment").first().click();
  await shows(page, "#line-number", "After line 4");
  for (const entry of ["flip", "position(top) * 100", "deal 9 to hand"]) {
    await page.getByLabel("Try a move").fill(entry);
    await page.keyboard.press("Enter");
    await shows(page, "#tried li, #try-trouble", entry.startsWith("deal") ? /holds 3/ : entry);
  }
  await shows(page, "#tried pre", "300");
  await card(page, "Ace of Spades, face up, position 3");
  await press(page, "Keep in the script");
  await shows(page, ".cm-content", /commentflipcut 1/);
});

const endless = { fragment: link("let n = 0\nwhile n >= 0 { n = n + 1 }\nsay n") };

playgroundTest("endless work can be stopped or runs out of time, and the page goes on", endless, async (page) => {
  await press(page, "Perform");
  await press(page, "Stop");
  await shows(page, "#report", /Undecided You stopped/);
  await shows(page, "#status", /^undecided/);
  await write(page, "shuffle; odds value(deck[1]) == 1");
  await page.keyboard.press("ControlOrMeta+Enter");
  await shows(page, ".chart", "1/13");
});

const rule = { fragment: link("deck 3\ncut anywhere\ndecide n in 1..3 from deck[1]\nassert value(deck[n]) == 1") };

playgroundTest("Check gives the rule of a decide", rule, async (page) => {
  await press(page, "Check");
  await shows(page, "#report .verdict", "Proved");
  assert.deepEqual(await page.locator(".crib td").allTextContents(), ["2", "3", "3", "2"]);
});

playgroundTest("running out of memory or stack leaves the page working", {}, async (page) => {
  const scripts = {
    "move down() { down() }\ndown()": /^error|^refuted/,
    [`say ${"(".repeat(190)}1${")".repeat(190)}`]: /^proved|^undecided .* stack/,
    [`say ${"(".repeat(5000)}`]: /^error/,
    "move hoard(n) { let big = [n] * 9000000; hoard(n + 1); assert big[1] == n }\nhoard(1)": /^undecided/,
    "assert size(deck) == 52": /^proved/,
  };
  for (const [script, verdict] of Object.entries(scripts)) {
    await write(page, script);
    await shows(page, '#status[aria-busy="false"]', verdict);
  }
});

playgroundTest("Play does the 21-card trick to the visitor", { fragment: "play&example=twenty-one" }, async (page) => {
  await watch(page);
  assert.equal(await page.locator("#script-pane").isVisible(), false);
  assert.doesNotMatch(await page.locator("#stage").ariaSnapshot(), /Spades|Hearts|Diamonds|Clubs/);
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  const chosen = await page.locator("#held .card").getAttribute("aria-label");
  await watch(page);
  assert.match(await text(page, "#spoken"), new RegExp(`the eleventh card is the ${chosen}`, "i"));
  await press(page, "How is it done?");
  await shows(page, "#count", "Set-up");
});

const choices = `deck 30
cut any 1..20
repeat any { either { flip deck[1] } or { reverse } }
choose word in ["love", "luck"]
cut into 3 piles
pickup any order
say "{word} {deck[1]} {face_up(deck[29])}"`;

playgroundTest("Play asks for each kind of choice", { fragment: `play&${link(choices)}` }, async (page) => {
  await page.getByRole("slider").fill("4");
  await press(page, /Peek$/);
  await page.getByRole("button", { name: "position 1 of 30" }).click();
  assert.equal(await page.locator("#held .card").getAttribute("aria-label"), "Card 1");
  for (const way of ["Make it 5", "Yes", /^Turn /, "No, that’s enough", "luck"]) {
    await watch(page);
    await press(page, way);
  }
  for (const sizes of ["1 1 1", "2, 8, 20"]) {
    await watch(page);
    await page.getByLabel("Your choice").fill(sizes);
    await page.keyboard.press("Enter");
    if (sizes === "1 1 1") await shows(page, ".complaint", "isn’t one of the ways");
  }
  await watch(page);
  for (const pile of [2, 3, 1]) await press(page, `pile ${pile}`);
  await watch(page);
  assert.equal(await text(page, "#spoken"), "luck 8 true");
});

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const hostile = `# ${HOSTILE}\nsay "${HOSTILE}"\nchoose c in ["${HOSTILE}", "b"]\nassert false, "${HOSTILE}"`;

playgroundTest("a shared script stays text", { fragment: `play&${link(hostile, HOSTILE)}` }, async (page) => {
  await press(page, HOSTILE);
  await press(page, "Check");
  await shows(page, "#report .problem", HOSTILE);
  assert.equal(await page.locator("#introduction").textContent(), HOSTILE);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});

playgroundTest("a draft survives a reload, a link, Back and a damaged link", {}, async (page) => {
  await write(page, "# My own.\ncut 7");
  await shows(page, "#introduction", "My own.");
  await press(page, "Share");
  await page.locator("#share[open]").waitFor();
  const own = await page.locator("#script-link").inputValue();
  await page.reload();
  await shows(page, ".cm-content", "cut 7");

  await page.evaluate((fragment) => (location.hash = fragment), link("cut 1"));
  await shows(page, ".cm-content", "cut 1");
  await write(page, "cut 2");
  await page.evaluate(() => history.back());
  await shows(page, ".cm-content", "cut 7");
  await page.evaluate((address) => (location.href = address), own.slice(0, -9));
  await shows(page, "#notice", "cut short");
  await shows(page, ".cm-content", "cut 2");
  await page.evaluate((address) => (location.href = address), own);
  await shows(page, ".cm-content", "cut 7");
  await press(page, "Examples");
  assert.equal(await page.getByRole("button", { name: "Delete" }).count(), 2);
});

playgroundTest(
  "files are opened and saved, and the walkthrough is the command's",
  { only: "Chromium" },
  async (page) => {
    const folder = newFolder();
    const script = 'deck from "stacks/mine.csv"\nshuffle deck[1..2]\nsay "Voilà"\n';
    writeFileSync(join(folder, "act.trick"), Buffer.from(`\ufeff${script.replaceAll("\n", "\r\n")}`, "utf16le"));
    writeFileSync(join(folder, "mine.csv"), "Position,Card\r\n1,AS\r\n2,AS\r\n3,QH\r\n");
    await page.locator("#picker").setInputFiles(join(folder, "act.trick"));
    await shows(page, "#status", "can't be read");
    await page.locator("#picker").setInputFiles(join(folder, "mine.csv"));
    await card(page, "Queen of Hearts, face down, position 3 of 3");

    /** @param {RegExp} name */
    const saved = async (name) => {
      await press(page, "File");
      const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
      return readFileSync(await download.path(), "utf8");
    };
    assert.equal(await saved(/^Save the script/), script);
    assert.equal(await saved(/^Save the deck/), "AS\nAS\nQH\n");

    writeFileSync(join(folder, "clock.trick"), example("forces/clock"));
    await page.locator("#picker").setInputFiles(join(folder, "clock.trick"));
    await shows(page, "#title", "Clock");
    patter(["run", "clock.trick", "--seed", "1", "--html", "clock.html"], { cwd: folder });
    assert(
      (await saved(/^Download the walkthrough/)) === readFileSync(join(folder, "clock.html"), "utf8"),
      "the pages differ",
    );
  },
);

playgroundTest("every view fits a phone", PHONE, async (page) => {
  const views = {
    Script: ".cm-line",
    Table: "#line-table .card",
    Check: ".claims",
    Perform: "#table",
    Play: ".asking",
  };
  for (const [tab, content] of Object.entries(views)) {
    await press(page, tab);
    if (tab === "Play") await watch(page);
    await page.locator(content).first().waitFor();
    const parts = page.locator("html, #bar, #stage");
    assert(await parts.evaluateAll((all) => all.every((part) => part.scrollWidth <= part.clientWidth)), tab);
  }
});
