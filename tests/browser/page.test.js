// Drives pages that the real binary wrote. PATTER and CHROMIUM name the two programs; .ci/browser sets them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { PATTER, CHROMIUM } = process.env;
assert(PATTER && CHROMIUM, "Run .ci/browser, or set PATTER and CHROMIUM");

const folder = mkdtempSync(join(tmpdir(), "patter-page-"));
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const ROUTINE = 'deck [AS 2H 3C 4D]\nsay "Watch the ace"\ncut 1; deal 2 piles face up\npickup';

/**
 * Tests a script's page. Any message in the console, dialog or request for another file fails the test.
 * @param {string} name
 * @param {{script: string, command?: string} & import("playwright-core").BrowserContextOptions} setting
 * @param {(page: Page) => Promise<void>} body
 */
const pageTest = (name, { script, command = "run", ...options }, body) =>
  test(name, async () => {
    const file = join(mkdtempSync(join(folder, "case-")), "page.html");
    const { status, stderr } = spawnSync(PATTER, [command, "-", "--html", file], { input: script, encoding: "utf8" });
    assert(status === 0 || status === 1, stderr);

    const page = await browser.newPage({ reducedMotion: "reduce", ...options });
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("dialog", (dialog) => (complaints.push(dialog.message()), dialog.dismiss()));
    page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await body(page);
    await page.close();
    assert.deepEqual(complaints, []);
  });

/**
 * @param {Page} page
 * @param {string} selector
 */
const text = (page, selector) => page.locator(selector).innerText();

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
const card = (page, name) => page.locator("#table").getByRole("button", { name });

pageTest("keys, buttons, the slider and the sheet move through the steps", { script: ROUTINE }, async (page) => {
  assert.equal(await text(page, "#count"), "Set-up");
  await page.keyboard.press("ArrowRight");
  assert.equal(await text(page, "#patter"), "Watch the ace");
  await page.getByRole("button", { name: "Next step" }).click();
  assert.equal(await card(page, "Ace of Spades, face down, position 4 of 4 in deck").count(), 1);
  await page.getByRole("slider").fill("3");
  assert.equal(await text(page, "#words"), "Deal 2 piles face up");
  assert.equal(await text(page, "#listing [aria-current]"), "cut 1; deal 2 piles face up");
  await page.getByRole("button", { name: "Last step" }).click();
  assert.equal(await text(page, "#count"), "Step 4 of 4");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await card(page, "Ace of Spades, face up, position 1 of 2 in pile 2").count(), 1);
  await page.locator(".step.patter button").click();
  assert.equal(await text(page, "#count"), "Step 1 of 4");
});

pageTest("a click follows a card and plots its positions", { script: ROUTINE }, async (page) => {
  await card(page, "Ace of Spades").click();
  assert.equal(await page.getByRole("img", { name: "at each step: 1, 1, 4, 1, 4" }).count(), 1);
  await page.keyboard.press("End");
  assert.equal(await text(page, "#whereabouts"), "Ace of Spades: position 4 of 4 in deck");
  assert.equal(await card(page, "Ace of Spades").getAttribute("aria-pressed"), "true");
});

pageTest("the keyboard alone follows a card and hides the faces", { script: ROUTINE }, async (page) => {
  await page.getByRole("button", { name: "Last step" }).focus();
  for (const key of ["Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  assert.equal(await text(page, "#whereabouts"), "Two of Hearts: position 2 of 4 in deck");
  for (const key of ["Tab", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await card(page, /^A face-down card/).count(), 4);
});

for (const reducedMotion of /** @type {const} */ (["no-preference", "reduce"])) {
  pageTest(
    `cards glide unless motion is reduced: ${reducedMotion}`,
    { script: ROUTINE, reducedMotion },
    async (page) => {
      const gliding = await page.locator("#last").evaluate((/** @type {HTMLElement} */ button) => {
        button.click();
        return document.getAnimations().length > 0;
      });
      assert.equal(gliding, reducedMotion === "no-preference");
    },
  );
}

const HOSTILE = "</script><img src=x onerror=alert(1)><!-- '&amp; {{ 7 }}".replace(/[{}]/g, "\\$&");
const hostileScript = `# ${HOSTILE}\nsay "${HOSTILE}"\nassert false, "${HOSTILE}"`;

pageTest("hostile text stays text", { script: hostileScript, command: "check" }, async (page) => {
  assert.equal(await text(page, "#patter"), HOSTILE.replaceAll("\\", ""));
  assert.equal(await text(page, '[data-line="1"]'), `# ${HOSTILE}`);
  assert.equal(await page.locator("img").count(), 0);
});

const refuted = { script: "deck [AS 2H 3C]\nchoose n in 1..2\ncut n\nassert deck[1] == 2H", command: "check" };

pageTest("a refutation opens at the failure, with its card marked", refuted, async (page) => {
  assert.equal(await text(page, "#listing [aria-current]"), "assert deck[1] == 2H");
  assert.equal(await card(page, /^Three of Clubs.*marked$/).count(), 1);
});

const undeduced = { script: "deck 3\ncut anywhere\ndeduce deck[1] from size(deck)", command: "check" };

pageTest("a false deduce switches between its two performances", undeduced, async (page) => {
  assert.equal(await card(page, "Card 2, face down, position 1").count(), 1);
  await page.locator("#reels").getByText("Its look-alike").click();
  assert.equal(await card(page, "Card 3, face down, position 1").count(), 1);
});

pageTest("a loop folds and can be skipped", { script: "deck 4\nrepeat 3000 { cut 1 }\nflip" }, async (page) => {
  assert.equal(await page.locator(".step:visible").count(), 2);
  await page.getByRole("slider").fill("3");
  assert.equal(await text(page, "#count"), "Step 2999 of 3001 · Round 2,999 of 3,000 · after 2996 left out");
  await page.getByRole("button", { name: "Skip the loop" }).click();
  assert.equal(await text(page, "#count"), "Step 3001 of 3001");
});

const phone = { script: "deck peirce\ndeal 31 piles", viewport: { width: 340, height: 700 } };

pageTest("31 piles fit a phone's width", phone, async (page) => {
  await page.keyboard.press("End");
  assert.equal(await card(page, /in pile \d+$/).count(), 53);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
});

pageTest("on paper, the set-up and each move have a diagram", { script: ROUTINE }, async (page) => {
  await page.emulateMedia({ media: "print" });
  await page.locator(".set-up .diagram").waitFor();
  assert.equal(await page.locator(".diagram .card:visible").count(), 4 * 4);
  assert.equal(await page.locator("#player").isVisible(), false);
});
