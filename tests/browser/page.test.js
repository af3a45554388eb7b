// Drives pages that the real binary wrote.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import {
  PHONE,
  browserTest,
  draws,
  example,
  lookAlike,
  newFolder,
  patter,
  printed,
  text,
  turnAround,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const ROUTINE = 'deck [AS 2H 3C 4D]\nsay "Watch the ace"\ncut 1; deal 2 piles face up\npickup';

/**
 * Tests a script's page, which must ask for no other file.
 * @param {string} name
 * @param {{script: string, command?: string} & import("./support.js").Setting} setting
 * @param {(page: Page) => Promise<void>} body
 */
const pageTest = (name, { script, command = "run", ...setting }, body) =>
  browserTest(name, setting, async (page) => {
    const file = join(newFolder(), "page.html");
    const seed = command === "run" ? ["--seed", "1"] : [];
    const { status, stderr } = patter([command, "-", "--html", file, ...seed], { input: script });
    assert(status === 0 || status === 1, stderr);

    /** @type {string[]} */
    const requests = [];
    page.on("request", (request) => request.isNavigationRequest() || requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await body(page);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith("data:")),
      [],
    );
  });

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
  await page.locator("#performer").focus();
  await page.keyboard.press("ArrowRight");
  assert.equal(await card(page, /^A face-down card/).count(), 4);
});

for (const reducedMotion of /** @type {const} */ (["no-preference", "reduce"])) {
  pageTest(
    `cards glide unless motion is reduced: ${reducedMotion}`,
    { script: ROUTINE, reducedMotion, only: "Chromium" },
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
  await page.locator("#performances").getByText("Its look-alike").click();
  assert.equal(await card(page, "Card 3, face down, position 1").count(), 1);
});

pageTest("a loop folds and can be skipped", { script: "deck 4\nrepeat 3000 { cut 1 }\nflip" }, async (page) => {
  assert.equal(await page.locator(".step:visible").count(), 2);
  await page.getByRole("slider").fill("3");
  assert.equal(await text(page, "#count"), "Step 2999 of 3001 · Round 2,999 of 3,000 · after 2996 left out");
  await page.getByRole("button", { name: "Skip the loop" }).click();
  assert.equal(await text(page, "#count"), "Step 3001 of 3001");
  assert.equal(await page.locator("#words:focus").count(), 1);
});

const phone = { script: "deck peirce\ndeal 31 piles", viewport: { width: 340, height: 700 } };

pageTest("31 piles fit a phone's width", phone, async (page) => {
  await page.keyboard.press("End");
  assert.equal(await card(page, /in pile \d+$/).count(), 53);
  assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= 340);
});

pageTest("on paper, the set-up and each move have a diagram", { script: ROUTINE, only: "Chromium" }, async (page) => {
  await page.emulateMedia({ media: "print" });
  await page.locator(".set-up .diagram").waitFor();
  assert.equal(await page.locator(".diagram .card:visible").count(), 4 * 4);
  await draws(page, '[data-number="2"] .diagram', ["2H", "3C", "4D", "AS"]);
  assert.equal(await page.locator("#player").isVisible(), false);
});

const secrets = `deck [AS 2H 3C 4D]
choose picked in [deck[2]]
put picked on deck
shuffle keeping 1
second_deal(hand)
show deck[1..2]
assert deck[1] == AS`;

pageTest("the audience's view gives nothing away", { script: secrets, command: "check" }, async (page) => {
  await page.getByText("Audience’s view").click();
  for (let step = 0; step <= 5; step++) {
    await page.getByRole("slider").fill(String(step));
    const seen = (await text(page, "main")) + (await page.locator("main").ariaSnapshot());
    assert.doesNotMatch(seen, /[♠♥♦♣]|\b(AS|2H|Spades|Hearts|Diamonds|Clubs|False|keeping|card 2)\b/);
    assert.equal(await page.locator("#table [href^='#face-']").count(), 0);
  }
  await page.getByText("Performer’s view").click();
  assert.match(await text(page, ".sheet"), /picked is 2♥[^]*Put the 2♥[^]*False-shuffle/);
});

const staged = `title "A miracle"
secretly { deck [AS 2H 3C 4D 5S]; take 1 to pocket }
spectator note seen = deck[1]
secretly note key = deck[-1]
double_lift
say "You saw {[2H]}, and I {[3C, 4D]}."
let clue = glimpse
deduce key from clue`;

pageTest(
  "the audience has the title, the sights and the covers, and no other step",
  { script: staged },
  async (page) => {
    await page.getByText("Audience’s view").click();
    const told = [];
    for (let step = 0; step <= 4; step++) {
      await page.getByRole("slider").fill(String(step));
      const faces = await page
        .locator("#table [href^='#face-']")
        .evaluateAll((all) => all.map((face) => face.getAttribute("href")));
      told.push([await text(page, "#words"), ...faces].join(" "));
      assert.doesNotMatch(await text(page, "main"), /pocket|key|lift/);
    }
    assert.deepEqual(told, [
      "",
      "The spectator looks at the top card of the deck: the 2♥ #face-2H",
      "Show the top card: the 3♣ #face-2H #face-3C",
      "You saw the Two of Hearts, and I the Three of Clubs and the Four of Diamonds. #face-2H #face-3C",
      "Square up the cards",
    ]);
    assert.equal(await text(page, "#count"), "Step 4 of 4");
    assert.equal(await page.title(), "A miracle");
  },
);

pageTest("a staged routine prints as a book's entry", { script: staged }, async (page) => {
  const parts =
    /A miracle[^]*Effect\s+The spectator looks[^]*Set-up[^]*pocket[^]*Method[^]*double lift[^]*Crib[^]*SCRIPT/;
  assert.match((await printed(page, [210, 297])).join(), parts);
});

pageTest("a chosen card is marked on the table", { script: secrets }, async (page) => {
  await page.getByRole("slider").fill("1");
  assert.equal(await card(page, /^Two of Hearts.*chosen$/).count(), 1);
  assert.equal(await card(page, /chosen$/).count(), 1);
});

pageTest("Back finds the table as the controls say", undeduced, async (page) => {
  await page.locator("#performances").getByText("Its look-alike").click();
  await page.getByText("Audience’s view").click();
  const elsewhere = join(newFolder(), "elsewhere.html");
  writeFileSync(elsewhere, "<!doctype html><title>Elsewhere</title>");
  await page.goto(pathToFileURL(elsewhere).href);
  await page.evaluate(() => void setTimeout(() => history.back()));
  await page.locator("#audience:checked").waitFor({ state: "attached" });
  assert.equal(await card(page, /^A face-down card/).count(), 3);
  assert.equal(await page.getByLabel("Its look-alike").isChecked(), true);
  await page.getByText("Performer’s view").click();
  assert.equal(await card(page, "Card 3, face down, position 1").count(), 1);
});

const decks = { script: "repeat 5 { deck [AS 2H 2H]; cut 1 }" };

pageTest("a card is listed once, and followed from deck to deck", decks, async (page) => {
  const names = ["None", "Ace of Spades", "Two of Hearts", "Two of Hearts (2)"];
  assert.deepEqual(await page.locator("#followed option").allTextContents(), names);
  await page.getByLabel("Follow a card").selectOption("Ace of Spades");
  await page.getByRole("button", { name: "Last step" }).click();
  assert.equal(await text(page, "#whereabouts"), "Ace of Spades: position 3 of 3 in deck");
});

const eitherDeck = { script: "either { deck [AS 2S] } or { deck [KH QH] }\ndeduce deck[1] from size(deck)\n" };

pageTest("each of two performances is drawn with its own cards", { ...eitherDeck, command: "check" }, async (page) => {
  await draws(page, "#table", ["AS", "2S"]);
  await page.locator("#performances").getByText("Its look-alike").click();
  await draws(page, "#table", ["KH", "QH"]);
  await draws(page, ".twins figure:first-child", ["AS", "2S"]);
  await draws(page, ".twins figure:last-child", ["KH", "QH"]);
});

const laidTwice = { script: 'deck [AS 2S]\ncut 1\ndeck ["star", backed(KH, "red")]\nfind stack\nassert deck[1] == KH' };

pageTest("each step is drawn with its own cards, forwards and back", laidTwice, async (page) => {
  const tables = [
    ["AS", "2S"],
    ["2S", "AS"],
    ["star", "KH/red"],
    ["KH/red", "star"],
  ];
  for (const step of [0, 1, 2, 3, 1]) {
    await page.getByRole("slider").fill(String(step));
    await draws(page, "#table", tables[step]);
  }
  await draws(page, ".stack", tables[3]);
});

const turning = { script: "flip", ...PHONE, isMobile: true };

pageTest(
  "a phone that is turned back shows the page at full size",
  { ...turning, reducedMotion: "no-preference", only: "Chromium" },
  async (page) => {
    const sizes = () => page.evaluate(() => [visualViewport?.scale, document.querySelector("#table")?.clientHeight]);
    const before = await sizes();
    await turnAround(page);
    assert.deepEqual(await sizes(), before);
  },
);

const odd = '["star", "elephant", backed(QH, "blue"), backed(AS, KH), backed("hare", 2C), 2S]';

for (const [way, script] of Object.entries({
  column: `deck ${odd}; deal 1 piles face up`,
  spread: `deck ${odd}; cut -1`,
})) {
  pageTest(
    `a covered card in a ${way} shows its word or symbol, its back's colour and a gaff's other side`,
    { script },
    async (page) => {
      await page.keyboard.press("End");
      await page.locator("#table").scrollIntoViewIfNeeded();
      if (way === "column") await draws(page, "#table", ["star", "elephant", "QH/blue", "AS/KH", "hare/2C", "2S"]);
      const marks = { star: ".corner", elephant: ".word", "Queen of": ".band", "Ace of": ".gaff", hare: ".gaff" };
      for (const [name, mark] of Object.entries(marks)) {
        const [own, marked] = [card(page, name), card(page, name).locator(`svg > ${mark}, svg > :first-child ${mark}`)];
        const clip = (await own.boundingBox()) ?? assert.fail();
        const before = await page.screenshot({ clip });
        await marked.evaluateAll((parts) => parts.forEach((part) => (part.style.opacity = "0")));
        assert(!(await lookAlike(page, before, await page.screenshot({ clip }))), `nothing of ${name}'s ${mark} shows`);
      }
    },
  );
}

const suits = { script: "deck [AS AH AC AD]\ncut anywhere\ndeduce deck[1] from deck[-1]", command: "check" };

pageTest("a crib prints only hearts and diamonds in red", suits, async (page) => {
  const inRed = await page.locator(".crib td, .crib td *").evaluateAll((parts) => {
    const isRed = (/** @type {Element} */ part) => Number(getComputedStyle(part).color.match(/\d+/)) > 150;
    return parts.filter(isRed).map((part) => part.textContent);
  });
  assert.deepEqual(inRed.sort(), ["A♥", "A♥", "A♦"]);
});

for (const [answers, most] of Object.entries({ "1..13": 1, "[card(v, hearts) for v in 1..13]": 2 })) {
  const claim = `assert n == (${answers})[(first + second) mod 13 + 1]`;
  const script = `choose first in 1..13; choose second in 1..13\ndecide n in ${answers} from first, second\n${claim}`;

  pageTest(`a 13 by 13 rule for ${answers} fits on ${most}`, { script, command: "check" }, async (page) => {
    const cribs = page.locator(".crib");
    assert((await cribs.count()) <= most);
    assert(await cribs.evaluateAll((all) => all.every((crib) => crib.scrollWidth <= crib.clientWidth)));
    const cells = await cribs.locator("td.answer").evaluateAll((all) =>
      all.map((cell) => {
        const [row, { cellIndex }] = [cell.closest("tr"), /** @type {HTMLTableCellElement} */ (cell)];
        const parts = [row?.cells[0], cell.closest("table")?.rows[0].cells[cellIndex], cell];
        return parts.map((part) => part?.textContent ?? "");
      }),
    );
    assert.equal(cells.length, 169);
    const value = (/** @type {string} */ sign) => parseInt(sign) || { A: 1, J: 11, Q: 12, K: 13 }[sign[0]];
    for (const [first, second, n] of cells) assert.equal(value(n), ((Number(first) + Number(second)) % 13) + 1);
  });
}

const wordy = { script: `deck 4\nsay "${"And now, a long story. ".repeat(20)}"`, ...PHONE };

pageTest("a phone shows the switch, all the patter and rows to tap", wordy, async (page) => {
  await page.keyboard.press("End");
  const views = await page.locator("#views").boundingBox();
  assert(views && views.y + views.height < PHONE.viewport.height);
  for (const words of await page.locator("#words, #patter").all()) {
    assert(await words.evaluate((element) => element.scrollHeight <= element.clientHeight + 1));
  }
  for (const row of await page.locator(".step button").all()) assert(Number((await row.boundingBox())?.height) >= 44);
});

for (const [format, paper] of Object.entries({ A4: [210, 297], Letter: [215.9, 279.4] })) {
  const squares = { script: example("forces/magic-squares") };

  pageTest(`no diagram is split between two sheets of ${format}`, squares, async (page) => {
    const sheets = await printed(page, paper);
    const script = sheets.findIndex((sheet) => sheet.includes("SCRIPT"));
    assert(script > 2);
    for (const sheet of sheets.slice(1, script)) {
      assert.match(sheet.trimStart().split("\n", 2).join(" "), /(^|\s)(\d+ +“?[A-Z][a-z ]|A loop|Method)/);
    }
    assert.match(sheets.slice(script).join(), /\d+ +spectator turn_up\(line\)/);
  });

  const crib = { script: example("stacks/de-bruijn"), command: "check" };

  pageTest(`a verdict on ${format} has its claim, and its crib on poker cards`, crib, async (page) => {
    const [first] = await printed(page, paper);
    assert.match(first, /Line 21 +deduce held from colours +proved/);
    assert.equal(await page.locator(".crib td.answer").count(), 32);
    for (const card of await page.locator(".crib").all()) {
      const { width, height } = (await card.boundingBox()) ?? assert.fail();
      assert.deepEqual(
        [width, height].map((pixels) => Math.round((pixels * 25.4) / 96)),
        [63, 88],
      );
    }
  });
}
