// Play and Rehearse: what the visitor is shown and asked.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { link, playgroundTest, press, shows, watch } from "./site.js";
import { playThrough } from "./spectator.js";
import { PHONE, PROJECT, example, printed, text } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const SIDEWAYS = { width: PHONE.viewport.height, height: PHONE.viewport.width };
const TELLTALE = /secret(ly| move)|glimpse|false|palm|double lift|looking through|set up|[[\]{}_]/i;

const staged = readdirSync(join(PROJECT, "scripts"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".trick") && !path.startsWith("library"))
  .map((path) => path.replace(".trick", ""))
  .filter((path) => /^\s*spectator /m.test(example(path)));

/**
 * Runs in the page, on the author's walkthrough of a performance. Works out what a spectator has a right to see, by
 * the number of lines of patter that have been said: what lies open after an open step, and what they are shown.
 */
function rights() {
  /** @type {{patter: string, faces: string[], piles: string[]}[]} */
  const stretches = [{ patter: "", faces: [], piles: ["deck"] }];
  /** @type {Picture} */
  let picture = { piles: [], marked: [], chosen: false, seen: false, undrawn: 0 };
  for (const step of document.querySelectorAll(".step")) {
    const [before, words] = [picture, step.querySelector(".words")?.textContent ?? ""];
    picture = JSON.parse(step.getAttribute("data-picture") ?? "null") ?? picture;
    const { faces, piles } = stretches[stretches.length - 1];
    if (/^(Secretly (?!deal)|Glimpse)/.test(words)) continue;
    const isShown = /^(Display|The spectator (displays|notes))/.test(words);
    for (const pile of picture.piles) {
      const earlier = before.piles.find(({ name }) => name === pile.name);
      if (JSON.stringify(earlier?.cards) !== JSON.stringify(pile.cards)) piles.push(pile.name.replaceAll("_", " "));
      for (const [, home, face, up, back] of pile.cards) {
        faces.push((up || (isShown && picture.marked.includes(home)) ? face : (back ?? "")).replaceAll('"', ""));
      }
    }
    if (step.matches(".patter")) stretches.push({ patter: words, faces: [...faces], piles: [...piles] });
  }
  return stretches;
}

/** Runs in the page. Whether each card lies wholly in the window, clear of the words and the controls. */
function areCardsClear() {
  const boxes = (/** @type {string} */ selector) =>
    [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
  const [cloth] = boxes("#cloth");
  const isWithin = (/** @type {DOMRect} */ box) =>
    box.left >= cloth.left && box.right <= cloth.right && box.top >= cloth.top && box.bottom <= cloth.bottom;
  const overlaps = (/** @type {DOMRect} */ box) =>
    box.left < cloth.right && box.right > cloth.left && box.top < cloth.bottom - 1 && box.bottom > cloth.top + 1;
  return (
    cloth.bottom <= innerHeight &&
    boxes("#play-table .card").every(isWithin) &&
    !boxes("#turn, #spoken, #tabs").some(overlaps)
  );
}

playgroundTest(
  "every staged example ends on a face, and shows nothing secret",
  { ...PHONE, only: "Chromium" },
  async (page) => {
    assert(staged.length >= 40);
    for (const [number, path] of staged.entries()) {
      const name = path.split("/")[1];
      await page.setViewportSize(number % 2 === 0 ? PHONE.viewport : SIDEWAYS);
      await page.goto(`${page.url().split("#")[0]}#play&example=${name}`);
      await shows(page, "#billing", example(path).match(/^title "(.*)"/m)?.[1] ?? "no title");
      const frames = await playThrough(page, number, () => page.waitForFunction(areCardsClear).then(() => {}));
      assert.equal(await text(page, ".ending"), "And that’s the trick.", name);
      assert(frames.at(-1)?.faces.length, `${name} ends on backs`);

      await press(page, "How is it done?");
      await page.locator("#report .sheet").waitFor();
      const stretches = await page.evaluate(rights);
      const spoken = stretches.map(({ patter }) => patter);
      for (const { patter, text, faces, piles } of frames) {
        const own = stretches[spoken.lastIndexOf(patter)] ?? assert.fail(`${name} says ${patter} only in Play`);
        const told = text.replace(patter, "");
        assert.doesNotMatch(told, TELLTALE, name);
        assert.doesNotMatch(patter, /[[\]]/, name);
        for (const face of faces) assert(own.faces.includes(face), `${name} draws ${face} after “${patter}”`);
        for (const pile of piles) assert(/^(pile )?\d+$/.test(pile) || own.piles.includes(pile), `${name} has ${pile}`);
        const labelled = told.match(/^\w+ of (Clubs|Diamonds|Hearts|Spades),/gm) ?? [];
        assert(labelled.length <= faces.length, `${name} labels a back with its face`);
      }
    }
  },
);

/** @param {Page} page @param {string} name */
const pileOf = async (page, name) =>
  (await page.getByRole("button", { name: new RegExp(`^${name}, `) }).getAttribute("aria-label"))?.at(-1);

playgroundTest(
  "the page names a card that it was never told",
  { fragment: "play&example=twenty-one" },
  async (page) => {
    await watch(page);
    assert.equal(await page.title(), "The card in your mind · Patter");
    assert.equal(await page.locator("#peek, #unstaged, #script-pane").locator("visible=true").count(), 0);
    const [thought] =
      (await page.locator("#play-table .card[title*=' of ']").nth(4).getAttribute("title"))?.split(",") ?? [];
    await press(page, "I have it");
    for (const round of [1, 2, 3]) {
      await watch(page);
      assert.equal(await text(page, "#spoken"), "Which column is it in?");
      if (round === 2) {
        await press(page, `Pile ${(Number(await pileOf(page, thought)) % 3) + 1}`);
        await watch(page);
        await press(page, "Take back");
        await shows(page, ".asking", "Your answer");
      }
      await page.getByRole("button", { name: `position 1 in pile ${await pileOf(page, thought)}` }).click();
    }
    await watch(page);
    assert.equal(await text(page, "#spoken"), `The card in your mind is the ${thought}.`);
    await press(page, "How is it done?");
    await shows(page, ".step.patter", `is the ${thought}`);
  },
);

const colours = 'deck [AS 2H]\nspectator note seen = deck[1]\nsay "Colour?"\nask told = color(seen)\nsay "{told}!"';

playgroundTest(
  "an answer that fits nothing is asked for again",
  { fragment: `play&${link(colours)}` },
  async (page) => {
    await watch(page);
    await press(page, "red");
    await shows(page, ".complaint", "Are you sure?");
    await press(page, "black");
    await shows(page, "#spoken", "black!");
  },
);

const twice = { fragment: `play&${link('repeat 2 { spectator choose n in 1..3; say "{n}" }')}`, ...PHONE };

playgroundTest("a double tap makes one choice", twice, async (page) => {
  await watch(page);
  await page.getByRole("button", { name: "2", exact: true }).dblclick({ delay: 40 });
  await shows(page, "#spoken", "2");
  await page.locator("#play-view:not(.deaf)").waitFor();
  assert.equal(await text(page, ".asking"), "Choose a number");
});

const choices = `deck 30
cut any 1..20
repeat any { either { flip deck[1] } or { reverse } }
choose word in ["love", "luck"]
cut into 3 piles
pickup any order
say "{word} {deck[1]} {face_up(deck[29])}"`;

playgroundTest(
  "a routine that isn't staged has each kind of choice, and Peek",
  { fragment: `play&${link(choices, "key-card.trick")}` },
  async (page) => {
    await page.getByRole("slider").fill("4");
    await shows(page, "#unstaged", "isn’t staged");
    assert.doesNotMatch((await page.title()) + (await text(page, "#stage")), /key/i);
    await press(page, "Peek");
    await page.getByRole("button", { name: "position 1 in" }).click();
    await page.getByRole("button", { name: "Card 1, face up" }).waitFor();
    for (const way of ["Make it 5", "Do it", /^Turn /, "That’s enough", "luck"]) {
      await watch(page);
      await press(page, way);
    }
    for (const sizes of ["1 1 1", "2, 8, 20"]) {
      await watch(page);
      await page.getByLabel("Your answer").fill(sizes);
      await page.keyboard.press("Enter");
      if (sizes === "1 1 1") await shows(page, ".complaint", "isn’t one of the ways");
    }
    await watch(page);
    for (const pile of [2, 3, 1]) await press(page, `Pile ${pile}`);
    await watch(page);
    assert.equal(await text(page, "#spoken"), "luck 8 true");
  },
);

const drill = `deck [AS 2H 3C]
spectator choose n in 1..3
cut 2 * n mod 3
spectator note top = deck[1]
deduce top from n
say "It is the {top}."`;

playgroundTest(
  "Rehearse keeps score, and a slip shows the answer and the crib",
  { fragment: link(drill) },
  async (page) => {
    await press(page, "Rehearse");
    for (const round of [1, 2]) {
      await watch(page);
      const count = (2 * Number((await text(page, "#deed")).at(-1))) % 3;
      await page.getByLabel("Your answer").fill(String(count));
      await page.keyboard.press("Enter");
      await shows(page, "#score", `${round} of ${2 * round - 1}`);
      await watch(page);
      assert.equal(await text(page, ".asking"), "“It is the ___.”");
      assert.equal(await page.locator("#play-table [href^='#face-']").count(), 0);
      for (const part of ["K", "♦"]) await press(page, part);
      await shows(page, ".complaint", ["Ace of Spades", "Two of Hearts", "Three of Clubs"][count]);
      await shows(page, "#play-cribs", "3♣");
      await watch(page);
      assert.equal(await text(page, ".ending"), "You had 1 of 2 right.");
      await press(page, "Again");
    }
  },
);

playgroundTest(
  "Perform prints the notes, with their loops and diagrams",
  { fragment: "example=cardiograph" },
  async (page) => {
    await press(page, "Perform");
    await page.locator("#report .sheet").waitFor();
    const sheets = (await printed(page, [210, 297])).join();
    assert.match(sheets, /Cardiograph[^]*Effect[^]*Set-up[^]*Method[^]*Round 2 of[^]*Crib[^]*performer_last[^]*SCRIPT/);
    assert((await page.locator(".diagram").count()) > 10);
  },
);
