// Tables of odds, as the playground draws and saves them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { link, playgroundTest, press, shows } from "./site.js";
import { PHONE, newFolder, patter, printed } from "./support.js";

const SCRIPT = "for n in 1..10 {\n  choose k in 1..n\n  odds k == 1 for each n\n  odds k for each n\n}";
const fragment = link(SCRIPT);

playgroundTest("on a phone, a curve's points lie at their ticks", { fragment, ...PHONE }, async (page) => {
  await press(page, "Check");
  await shows(page, ".plot", "chance");
  const plot = page.locator(".plot").first();
  const middle = async (/** @type {string} */ selector, /** @type {RegExp} */ hasText) => {
    const { x, y, width, height } = (await plot.locator(selector, { hasText }).boundingBox()) ?? assert.fail();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const point = { x: (await middle(".tick.across", /^5$/)).x, y: (await middle(".tick.up", /^20%$/)).y };
  const isOnTheCurve = await plot.locator(".stroke").evaluate((element, { x, y }) => {
    const path = /** @type {SVGPathElement} */ (element);
    const places = Array.from({ length: 2000 }, (_, at) => path.getPointAtLength((at * path.getTotalLength()) / 2000));
    const drawn = places.map((it) => new DOMPoint(it.x, it.y).matrixTransform(path.getScreenCTM() ?? undefined));
    return drawn.some((it) => Math.hypot(it.x - x, it.y - y) < 2);
  }, point);
  assert(isOnTheCurve);
  assert(await page.locator("#report").evaluate((report) => report.scrollWidth <= report.clientWidth));
  assert.match((await printed(page, [210, 297])).join(""), /chance[^]*100%[^]*33\.33%/);
});

playgroundTest("the button saves what --csv writes", { fragment, only: "Chromium" }, async (page) => {
  const file = join(newFolder(), "odds.csv");
  patter(["check", "-e", SCRIPT, "--csv", file]);
  await press(page, "Check");
  const button = page.getByRole("link", { name: "Download for a spreadsheet" });
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  assert.match(download.suggestedFilename(), /\.csv$/);
  assert.equal(readFileSync(await download.path(), "utf8"), readFileSync(file, "utf8"));
});
