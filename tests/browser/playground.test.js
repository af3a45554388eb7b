// The playground's editor and views.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { DIST, card, link, playgroundTest, press, remarks, served, shows, site, tryOut, watch, write } from "./site.js";
import { PHONE, browserTest, draws, text, turnAround } from "./support.js";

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
  await write(page, "deck si_stebbins # A stack");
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
  await page.waitForFunction(
    (before) => {
      const answer = document.querySelector("#tried li:last-child pre")?.textContent?.trim();
      // Another performance may have the same card on top.
      if (answer === before.trim()) document.getElementById("reshuffle")?.click();
      return answer !== before.trim() && answer !== "…";
    },
    before,
    { polling: 100 },
  );
  await answerIsOnTop();
  await write(page, "deck 40\nshuffle\ncut 2");
  await shows(page, "#tried li:first-child", "No answer now");
  await answerIsOnTop();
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

const rare = {
  fragment: link("deck 3\nchoose n in 1..3000\ncut (if n == 2999 then 2 else 0)\nassert value(deck[1]) == 1\nflip"),
};

playgroundTest("the table follows the performance that refutes a claim", rare, async (page) => {
  await shows(page, "#line-choices", "goes wrong: n = 2999");
  await shows(page, "#table-trouble", "false");
  await draws(page, "#line-table", ["3", "1", "2"]);
  await press(page, "The line before");
  await shows(page, "#line-number", "After line 3");
  await tryOut(page, "choose m in [1]; cut m; n");
  await shows(page, "#tried pre", "2999");
  await draws(page, "#line-table", ["1", "2", "3"]);
  await press(page, "Another performance");
  await shows(page, "#line-choices", "In this performance");
  await write(page, 'move m { choose n in 1..3000; assert n != 7 }\ntest "t" { m }');
  await shows(page, "#line-choices", "goes wrong: n = 7");
  await write(page, 'test "t" fails {\n  choose n in 1..3000\n  assert n != 8\n}');
  await page.locator(".cm-line").nth(1).click();
  await shows(page, "#line-choices", "goes wrong: n = 8");
});

playgroundTest("a value among tried moves is shown, and is not kept", { fragment: link("deck 7") }, async (page) => {
  await tryOut(page, "cut 5; deck[1]");
  await draws(page, "#line-table", ["6", "7", "1", "2", "3", "4", "5"]);
  await shows(page, "#tried li:last-child pre", "6");
  await press(page, "Keep in the script");
  await shows(page, ".cm-content", /^deck 7cut 5$/);
});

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

playgroundTest(
  "a phone has a button for a fix, and the whole of the help",
  { fragment: link("shufle"), ...PHONE },
  async (page) => {
    await press(page, "Script");
    await press(page, "Write shuffle");
    await shows(page, ".cm-content", /^shuffle$/);
    await write(page, "deck 3");
    await shows(page, "#signature", "Clears the table");
    assert(await page.locator("#signature").evaluate((help) => help.scrollHeight <= help.clientHeight));
  },
);

const turning = { fragment: link("flip"), ...PHONE, isMobile: true };

playgroundTest(
  "a phone that is turned back shows each view as before",
  { ...turning, reducedMotion: "no-preference", only: "Chromium" },
  async (page) => {
    for (const [view, table] of Object.entries({ Table: "#line-table", Perform: "#table" })) {
      await press(page, view);
      await page.locator(`${table} .card`).first().waitFor();
      const sizes = () => page.locator(table).evaluate((felt) => [visualViewport?.scale, felt.clientHeight]);
      const before = await sizes();
      await turnAround(page);
      assert.deepEqual(await sizes(), before);
    }
  },
);
