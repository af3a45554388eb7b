// Holds the WebAssembly build's answers to the native binary's.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";

import { initSync, reply } from "../../playground/target/engine/engine.js";
import { PROJECT, patter } from "./support.js";

const SECONDS = 600;
/** Wider than WebAssembly's 32 bits. */
const SEED = 2 ** 40 + 7;

Object.assign(globalThis, { reportProgress: () => performance.now() / 1000 });
initSync({ module: readFileSync(join(PROJECT, "playground/target/engine/engine_bg.wasm")) });

/** @param {object} request */
const ask = (request) => JSON.parse(reply(JSON.stringify({ seconds: SECONDS, ...request })));

/**
 * The script at a path, with the files that it names.
 * @param {string} path
 */
function routineAt(path) {
  /** @type {Record<string, string>} */
  const files = {};
  /** @param {string} file @returns {string} */
  const read = (file) => {
    const { text } = ask({ task: "decode", name: file, base64: readFileSync(file).toString("base64") });
    for (const [, name] of text.matchAll(/(?:use|from) "(.+?)"/g)) {
      const named = join(dirname(file), name);
      if (existsSync(named) && statSync(named).isFile()) files[basename(name)] ??= read(named);
    }
    return text;
  };
  return { name: basename(path), text: read(path), files };
}

/**
 * Without the folders of files.
 * @param {string} json
 */
const parsed = (json) => JSON.parse(json, (key, value) => (key === "file" && value ? basename(value) : value));

/**
 * What a seed settles. The playground has the patter as steps, and shows warnings in its editor.
 * @param {{verdict: string, diagnostics: {severity: string}[], output?: unknown, seed?: unknown}} outcome
 */
function ofPerformance(outcome) {
  const diagnostics = outcome.diagnostics.filter(({ severity }) => severity === "error");
  const rest = outcome.verdict === "error" ? { verdict: outcome.verdict } : outcome;
  return { ...rest, diagnostics, output: undefined, seed: undefined };
}

const cases = join(PROJECT, "tests/cases");
for (const folder of readdirSync(cases)) {
  const paths = readdirSync(join(cases, folder))
    .filter((name) => name.endsWith(".trick"))
    .map((name) => join(cases, folder, name))
    .filter((path) => !/^#= (large|args)/m.test(readFileSync(path, "utf8")));
  if (paths.length === 0) continue;

  test(`the quick cases in ${folder} get the same answers and performances`, () => {
    for (const path of paths) {
      const routine = routineAt(path);
      /** @param {object} request @param {string} command @param {string[]} flags */
      const outcomes = (request, command, ...flags) => {
        const call = [command, routine.name, "--json", "--timeout", String(SECONDS), ...flags];
        return [ask({ routine, ...request }).outcome, patter(call, { cwd: dirname(path) }).stdout].map(parsed);
      };
      if (!/^#= run/m.test(routine.text)) {
        const [web, native] = outcomes({ task: "check" }, "check");
        assert.deepEqual({ path, ...web }, { path, ...native });
      }
      const [web, native] = outcomes({ task: "perform", seed: SEED }, "run", "--seed", String(SEED)).map(ofPerformance);
      assert.deepEqual({ path, ...web }, { path, ...native });
    }
  });
}

test("a choice among more ways than 32 bits can count has the same performance", () => {
  for (const text of ["deal 13 piles; pickup any order", "cut into 13 piles"]) {
    const web = ask({ task: "perform", routine: { name: "wide.trick", text, files: {} }, seed: SEED }).outcome;
    const native = patter(["run", "-e", text, "--json", "--seed", String(SEED)]).stdout;
    assert.deepEqual(ofPerformance(parsed(web)), ofPerformance(parsed(native)));
  }
});

test("every example can be played to its end", () => {
  const { examples } = ask({ task: "catalogue" });
  assert(examples.length > 40);
  for (const { name, text } of examples) {
    const answers = Array(1000).fill(null);
    const { verdict } = ask({
      task: "play",
      routine: { name, text, files: {} },
      seed: 1,
      replies: answers,
      rehearses: false,
    });
    assert.equal(verdict, "passed", name);
  }
});
