// The playground's editor, verdicts and manual.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { DIST, card, link, playgroundTest, press, remarks, served, shows, site, tryOut, write } from "./site.js";
import { browserTest, draws, text } from "./support.js";

test("the site is under 2 MB gzipped", () => {
  assert([...site.values()].reduce((bytes, file) => bytes + gzipSync(file).length, 0) < 2_000_000);
});

playgroundTest("it opens on a proved trick, and then asks the network for nothing", {}, async (page) => {
  const loaded = served;
  await shows(page, "#status", /^proved The claim holds for every shuffle/);
  await card(page, "position 7 of 7 in pile 3");
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await remarks(page, "fails, as it should");
  await press(page, "Perform");
  await shows(page, "#count", "Set-up");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".statement", "shuffle");
  await press(page, "Examples");
  await press(page, /^Cardiograph /);
  await press(page, "Check");
  await shows(page, ".crib", "eighth");
  await press(page, "Tutorial");
  await press(page, "Check it");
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

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const hostile = `# ${HOSTILE}\nsay "${HOSTILE}"\nchoose c in ["${HOSTILE}", "b"]\nassert false, "${HOSTILE}"`;

playgroundTest("a shared script stays text", { fragment: `play&${link(hostile, HOSTILE)}` }, async (page) => {
  await press(page, HOSTILE);
  await press(page, "Check");
  await shows(page, "#report .problem", HOSTILE);
  assert.equal(await page.locator("#introduction").textContent(), HOSTILE);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});

const claimed = { fragment: link("deck 3\nassert size(deck) == 3") };

playgroundTest("a verdict is no part of the script, however slow the computer", claimed, async (page) => {
  await remarks(page, "✓ proved");
  // CodeMirror undoes a browser's copying of what it has drawn only if it hears of it within 50 ms.
  await page.evaluate(() =>
    addEventListener("beforeinput", () => {
      for (const until = Date.now() + 80; Date.now() < until;);
    }),
  );
  await page.locator(".cm-line").first().click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("d");
  assert.equal(await text(page, ".cm-content"), "d");
  assert.equal(await page.locator("[data-remark]").count(), 0);
});

const tested = { fragment: link('deck 3\ntest "sound" { cut 1 }\ntest "broken" { assert false }') };

playgroundTest("the status is that of the worst test, and opens it", tested, async (page) => {
  await shows(page, "#status", /^refuted In the test “broken”, the routine goes wrong at line 3/);
  await page.locator("#status").click();
  await shows(page, "#report .verdict", "Refuted");
  await write(page, 'test "sound" fails { cut 1 }');
  await shows(page, "#status", /^refuted In the test “sound”, nothing goes wrong/);
  await write(page, 'test "broken" fails { assert false }');
  await shows(page, "#status", /^proved/);
});

playgroundTest("each step of the tutorial works as it is written", { fragment: link("") }, async (page) => {
  const outcomes = [
    async () => draws(page, "#line-table", ["4", "5", "6", "7", "8", "9", "10", "1", "2", "3"]),
    async () => {
      await card(page, "Ace of Hearts, face up, position 4 of 4 in pile 1");
      await tryOut(page, "pickup");
      await press(page, "Take back");
      await card(page, "position 4 of 4 in pile 1");
    },
    () => shows(page, "#status", /^proved/),
    async () => {
      await shows(page, "#report .patter", /You thought of (\d+), and the eleventh card is \1\./);
      assert.equal(await page.locator("#report .problem").count(), 0);
    },
    () => remarks(page, "✗ refuted: thought = 1"),
    () => shows(page, "#report .verdict", "Refuted"),
    () => remarks(page, "✓ proved"),
    () => shows(page, "#report .verdict", "Proved"),
    () => shows(page, "#title", "Interrupted"),
    () => shows(page, ".chart", "3/7"),
    () => remarks(page, "✓ fails, as it should"),
    () => shows(page, ".cm-lintRange-error", /^thought$/),
    () => shows(page, "#report .problem", /can't know .?thought/),
    () => remarks(page, "✓ proved"),
    () => shows(page, "#report .verdict", "needs nothing more than the question"),
  ];
  await press(page, "Perform");
  await press(page, "Another");
  for (const [at, outcome] of outcomes.entries()) {
    await press(page, "Tutorial");
    await page.locator(".trial button").nth(at).click();
    await outcome();
  }
  await press(page, "Tutorial");
  assert.equal(await page.locator(".trial button").count(), outcomes.length);
  assert.doesNotMatch(
    await text(page, "#manual-text"),
    /--[a-z]|:undo|:help|terminal|patter (run|check|test|examples)/,
  );
});

playgroundTest(
  "a test that fails as it should looks like no failure",
  { fragment: "example=magicians-choice" },
  async (page) => {
    await shows(page, "#status", /^proved/);
    await page.locator(".cm-content").press("ControlOrMeta+End");
    await remarks(page, "✓ fails, as a test expects");
    await page.locator(".cm-line", { hasText: "assert (pointed" }).click();
    await shows(page, "#table-trouble", "As this test expects");
    assert.equal(await page.locator('[data-tone="bad"]').count(), 0);
    await press(page, "Check");
    const inRed = () =>
      page.locator("#report *").evaluateAll((parts) => {
        const red = getComputedStyle(/** @type {Element} */ (document.querySelector(".token-red-card"))).color;
        const colours = (/** @type {CSSStyleDeclaration} */ style) => [style.color, style.borderLeftColor];
        return parts.filter((part) => colours(getComputedStyle(part)).includes(red)).map((part) => part.textContent);
      });
    await shows(page, ".crib", "keep");
    assert.deepEqual(await inRed(), []);
    await page.getByLabel("Part of the script").selectOption({ index: 1 });
    await shows(page, "#report .verdict", /Passed\s+This test is marked fails, and it does/);
    assert.deepEqual(await inRed(), []);
  },
);

playgroundTest(
  "a running check goes on when it is asked for again, and a sample has intervals",
  { fragment: link("") },
  async (page) => {
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (/** @type {{request: string}} */ message) {
        if (JSON.parse(message.request).task === "check") document.body.dataset.checks += "+";
        postMessage.call(this, message);
      };
      document.body.dataset.checks = "";
    });
    await write(page, "shuffle\nlet n = 1\nwhile n <= 42 { n = n + value(deck[n]) }\nodds n > 47");
    await press(page, "Check");
    await page.locator("#status").click();
    await press(page, "Check");
    await page.keyboard.press("ControlOrMeta+Enter");
    await press(page, "Stop");
    assert.equal(await page.locator("body").getAttribute("data-checks"), "+");
    await press(page, "Estimate by sampling");
    await shows(page, ".chart", /of 100,000 \(95% interval: [\d.]+% to [\d.]+%\)/);
  },
);
