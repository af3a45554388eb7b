// The playground's editor and views.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { DIST, card, link, playgroundTest, press, remarks, served, shows, site, tryOut, watch, write } from "./site.js";
import { PHONE, browserTest, draws, text } from "./support.js";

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

playgroundTest("every view draws the cards of the script that is open", {}, async (page) => {
  const decks = {
    "[KS QD 7C]": ["KS", "QD", "7C"],
    3: ["1", "2", "3"],
    '["star", joker, backed(AS, KH)]': ["star", "joker", "AS/KH"],
    '[backed("star", "red"), joker, backed(AS, 2C)]': ["star/red", "joker", "AS/2C"],
  };
  for (const [deck, cards] of Object.entries(decks)) {
    await press(page, "Table");
    await write(page, `deck ${deck}; flip each deck; assert false`);
    await draws(page, "#line-table", cards);
    for (const view of ["Check", "Perform", "Play"]) {
      await press(page, view);
      if (view === "Play") await watch(page);
      await draws(page, view === "Play" ? "#play-table" : "#table", cards);
    }
  }
  await page.evaluate((fragment) => (location.hash = fragment), `play&${link("shufle")}`);
  await shows(page, ".ending", "mistake");
  await draws(page, "#play-table", []);
  await press(page, "Table");
  await draws(page, "#line-table", []);
});

playgroundTest("a table looks the same after another script as after a reload", {}, async (page) => {
  const picture = async () => {
    await shows(page, "#line-text", "si_stebbins");
    await shows(page, "#status", "si_stebbins");
    return page.locator("#line-table").screenshot();
  };
  await card(page, "position 7 of 7 in pile 3");
  await write(page, "deck si_stebbins");
  const edited = await picture();
  await page.reload();
  assert(edited.equals(await picture()), "the pictures differ");
});

const twoDecks = { fragment: link("deck [AS 2S]\ndeck [KH QH]\ndeck [KH QH]; cut 1") };

playgroundTest("the table draws the deck of the cursor's line", twoDecks, async (page) => {
  await draws(page, "#line-table", ["QH", "KH"]);
  await press(page, "The line before");
  await draws(page, "#line-table", ["KH", "QH"]);
  await press(page, "The line before");
  await draws(page, "#line-table", ["AS", "2S"]);
  await tryOut(page, "deck [7D]");
  await draws(page, "#line-table", ["7D"]);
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

const shuffled = { fragment: link("deck 40\nshuffle\nlet low = value(deck[1])") };

playgroundTest("tried values are answered again when the performance or the script changes", shuffled, async (page) => {
  const answerIsOnTop = () =>
    page.waitForFunction(() => {
      const top = document.querySelector('#line-table [aria-label*="position 1 of"] .figure');
      return document.querySelector("#tried li:last-child pre")?.textContent?.trim() === top?.textContent;
    });
  for (const entry of ["low", "cut 1", "value(deck[1])"]) await tryOut(page, entry);
  const before = await text(page, "#tried li:last-child pre");
  await page.evaluate(() => (Math.random = () => 0.5));
  await press(page, "Another performance");
  await page.locator("#tried li:last-child pre", { hasNotText: before.trim() }).waitFor();
  await answerIsOnTop();
  await write(page, "deck 40\nshuffle\ncut 2");
  await shows(page, "#tried li:first-child", "No answer now");
  await answerIsOnTop();
});
