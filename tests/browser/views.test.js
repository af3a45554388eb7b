// The playground's views: the cards that they draw, tried moves, and how they fit a phone.

import assert from "node:assert/strict";

import { card, link, playgroundTest, press, shows, tryOut, watch, write } from "./site.js";
import { PHONE, draws, lookAlike, text, turnAround } from "./support.js";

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

playgroundTest("every view fits a phone", PHONE, async (page) => {
  const views = {
    Script: ".cm-line",
    Table: "#line-table .card",
    Check: ".claims",
    Perform: "#table",
    Play: ".asking",
    Rehearse: "#play-table .card",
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
    for (const view of ["Check", "Perform"]) {
      await press(page, view);
      await draws(page, "#table", cards);
    }
    await press(page, "Play");
    await watch(page);
    await draws(
      page,
      "#play-table",
      cards.map((card) => card.split("/")[0]),
    );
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
    await shows(page, "#introduction", "A stack.");
    return page.locator("#line-table").screenshot();
  };
  await card(page, "position 7 of 7 in pile 3");
  await write(page, "# A stack.\ndeck si_stebbins # Cyclic");
  const edited = await picture();
  await page.reload();
  assert(await lookAlike(page, edited, await picture()), "the pictures differ");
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
