// What the playground keeps, opens, saves and shares.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";

import { card, link, playgroundTest, press, shows, tryOut, watch, write } from "./site.js";
import { PROJECT, draws, example, newFolder, patter } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * The text that an entry of the File menu downloads.
 * @param {Page} page
 * @param {RegExp} entry
 * @param {string} [name] The one that the file must have.
 */
async function saved(page, entry, name) {
  await press(page, "File");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, entry)]);
  if (name) assert.equal(download.suggestedFilename(), name);
  return readFileSync(await download.path(), "utf8");
}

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
  await page.evaluate(() => void setTimeout(() => history.back()));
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
  "a draft that is deleted and brought back is whole, and is one draft",
  { fragment: link("") },
  async (page) => {
    await page.locator(".cm-content").pressSequentially("cut 17");
    for (const name of ["Examples", "Delete", "Bring it back", "Close"]) await press(page, name);
    await page.reload();
    await shows(page, ".cm-content", "cut 17");
    await write(page, "cut 18");
    for (const name of ["Examples", "Delete", "Bring it back", "Close"]) await press(page, name);
    await write(page, "cut 19");
    await page.waitForFunction(() => history.state.routine.text === "cut 19");
    for (const name of ["Examples", "Delete", "Close"]) await press(page, name);
    assert.equal(await page.evaluate(() => localStorage.length), 0);
    await page.reload();
    await shows(page, ".cm-content", "cut 19");
  },
);

playgroundTest(
  "tried moves outlast edits, a new name and Format",
  { fragment: link("deck   4\nflip") },
  async (page) => {
    await tryOut(page, "cut 1");
    await page.getByLabel("The script’s name").pressSequentially("x");
    await page.keyboard.press("Tab");
    await shows(page, "#title", /x/i);
    await press(page, "Format");
    await shows(page, ".cm-content", /^deck 4flip$/);
    await page.locator(".cm-content").press("ControlOrMeta+Home");
    await page.keyboard.type("# Four.\n");
    await page.keyboard.press("End");
    await page.keyboard.type("; cut 1");
    await press(page, "Back to your moves under line 3");
    await draws(page, "#line-table", ["4", "3", "2", "1"]);
    await press(page, "Keep in the script");
    await shows(page, ".cm-content", /^# Four.deck 4; cut 1flipcut 1$/);
    await shows(page, "#line-number", /^After line 4$/);
    assert.equal(await page.locator("#tried li, #tried-elsewhere button").count(), 0);
  },
);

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

    assert.equal(await saved(page, /^Save the script/), script);
    assert.equal(await saved(page, /^Save the deck/), "AS\nAS\nQH\n");

    writeFileSync(join(folder, "clock.trick"), example("forces/clock"));
    await page.locator("#picker").setInputFiles(join(folder, "clock.trick"));
    await shows(page, "#title", "The secret hour");
    patter(["run", "clock.trick", "--seed", "1", "--html", "clock.html"], { cwd: folder });
    assert(
      (await saved(page, /^Download the walkthrough/)) === readFileSync(join(folder, "clock.html"), "utf8"),
      "the pages differ",
    );
  },
);

playgroundTest(
  "a file that is not Unicode opens, and says how it was read",
  { fragment: link(""), only: "Chromium" },
  async (page) => {
    const buffer = Buffer.from('deck 3\r\nsay "Bêche"', "latin1");
    await page.locator("#picker").setInputFiles({ name: "old.trick", mimeType: "text/plain", buffer });
    await shows(page, "#notice", "old.trick was read as windows-1252, since line 2");
    await shows(page, ".cm-content", "Bêche");
  },
);

const withTest = {
  fragment: link('deck [AS 2S]\ntest "other" { deck [KH] }'),
  only: /** @type {const} */ ("Chromium"),
};

playgroundTest("the saved deck is the routine's, with its words and a warning of its backs", withTest, async (page) => {
  await shows(page, "#status", /^proved/);
  await press(page, "Check");
  await page.getByLabel("Part of the script").selectOption("other");
  assert.equal(await saved(page, /^Save the deck/, "shared-deck.txt"), "AS\n2S\n");
  assert.match(await saved(page, /^Download the verdict/, "shared-test-verdict.html"), /from <code>deck \[KH]/);
  await press(page, "Table");
  assert.match(await saved(page, /^Download the verdict/, "shared-verdict.html"), /from <code>deck \[AS 2S]/);

  await write(page, 'deck ["star", backed(AS, "red")]');
  const buffer = Buffer.from(await saved(page, /^Save the deck/, "shared-deck.json"));
  await shows(page, "#notice", "but not the backs");
  await page.locator("#picker").setInputFiles({ name: "saved.json", mimeType: "text/plain", buffer });
  await press(page, "Start a script with it");
  await draws(page, "#line-table", ["star", "AS"]);
});

/** @param {Page} page @param {string} fragment */
const visit = (page, fragment) => page.evaluate((fragment) => (location.hash = fragment), fragment);

const files = {
  "moves.trick": 'use "deep.trick"\nmove bury { sink }',
  "deep.trick": "move sink { cut 1 }",
  "secret.txt": "AS",
};
const using = { fragment: link('use "moves.trick"\n# deck from "secret.txt"\ndeck 3\nbury', "act.trick", files) };

playgroundTest("a used script can be opened and changed, and the change counts", using, async (page) => {
  await draws(page, "#line-table", ["2", "3", "1"]);
  await press(page, "deep.trick");
  await shows(page, ".cm-content", "move sink");
  await write(page, "move sink { cut 2 }");
  await press(page, "act.trick");
  await draws(page, "#line-table", ["3", "1", "2"]);
  await page.reload();
  await draws(page, "#line-table", ["3", "1", "2"]);
  assert.equal(await page.evaluate(() => localStorage.length), 1);
});

playgroundTest("a link holds only the files that are read, and opens at the end of a sentence", using, async (page) => {
  await press(page, "Share");
  await shows(page, "#share[open]", /Left out.*secret\.txt/);
  const [, packed] = (await page.locator("#script-link").inputValue()).split("#script=");
  const { files } = JSON.parse(String(inflateSync(Buffer.from(packed, "base64url"))));
  assert.deepEqual(Object.keys(files), ["deep.trick", "moves.trick"]);
  await press(page, "Close");
  for (const ending of [".", ").", "”,", ">"]) {
    await visit(page, `example=clock${ending}`);
    await shows(page, "#title", "The secret hour");
    await visit(page, `script=${packed}${ending}`);
    await draws(page, "#line-table", ["2", "3", "1"]);
  }
});

/** @param {string} name */
const stored = (name) => readFileSync(join(PROJECT, "tests/stored/145349c", name), "utf8");

/** @param {Page} page */
async function hasTheStoredRoutine(page) {
  await shows(page, "#introduction", "Voilà: ♠ and 🂡.");
  await draws(page, "#line-table", ["QD", "7C", "KS"]);
  assert.equal(await page.getByLabel("The script’s name").inputValue(), "tour de force.trick");
  assert.deepEqual(await page.locator("#beside :first-child:is(button)").allTextContents(), [
    "moves.trick",
    "stack.csv",
    "spare.txt",
  ]);
}

playgroundTest("the stored links open whole", { fragment: link("") }, async (page) => {
  const [example, playedExample, script, playedScript] = stored("links.txt").split("\n");
  await visit(page, example);
  await shows(page, "#table-view:visible #line-text", /./);
  await shows(page, "#title", "The secret hour");
  await visit(page, script);
  await hasTheStoredRoutine(page);
  await visit(page, playedExample);
  await shows(page, '[data-view="play"] #billing', "The secret hour");
  await visit(page, playedScript);
  await shows(page, "#spoken", "Watch");
  await watch(page);
  await draws(page, "#play-table", ["QD", "7C", "KS"]);
});

playgroundTest(
  "the stored drafts open whole, from a tab's history and on a new visit",
  { fragment: link("") },
  async (page) => {
    await page.evaluate(
      ({ localStorage: drafts, historyState }) => {
        Object.assign(localStorage, drafts);
        history.replaceState(historyState, "");
      },
      JSON.parse(stored("drafts.json")),
    );
    await page.reload();
    await hasTheStoredRoutine(page);
    await press(page, "Examples");
    await press(page, /^Clock Changed/);
    await draws(page, "#line-table", ["2", "3", "1"]);
    await page.goto(`${page.url()}index.html`);
    await hasTheStoredRoutine(page);
  },
);
