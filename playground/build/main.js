// Builds dist/site, a folder for any web host, and dist/patter.html, which works from disk.
// With --serve it then serves the folder, on the port that PORT names or else a free one.

import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build, context } from "esbuild";

import { buildEngine } from "./engine.js";
import { manual } from "./manual.js";

process.chdir(join(import.meta.dirname, ".."));
buildEngine();
rmSync("dist", { recursive: true, force: true });

/** @satisfies {import("esbuild").BuildOptions} */
const common = { bundle: true, minify: true, format: "esm", target: "es2023", outdir: "dist/site" };
// A page that is opened from disk can start a worker only from text.
const worker = await build({ ...common, entryPoints: ["src/worker.ts"], format: "iife", write: false });
const define = { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text), MANUAL: JSON.stringify(manual()) };
const alias = { "engine.wasm": "./target/engine/engine_bg.wasm" };
const entryPoints = [
  { in: "src/main.ts", out: "playground" },
  { in: "style/main.css", out: "playground" },
];

await build({ ...common, entryPoints, alias, define, loader: { ".wasm": "file" }, assetNames: "patter-[hash]" });
const linked = '<link rel="stylesheet" href="playground.css"><script type="module" src="playground.js"></script>';
writePage("dist/site/index.html", linked, "'self'");

const whole = await build({ ...common, entryPoints, alias, define, loader: { ".wasm": "dataurl" }, write: false });
const [script, style] = [".js", ".css"].map((end) => whole.outputFiles.find(({ path }) => path.endsWith(end))?.text);
const hash = createHash("sha256").update(String(script)).digest("base64");
writePage("dist/patter.html", `<style>${style}</style><script type="module">${script}</script>`, `'sha256-${hash}'`);
console.log("Built playground/dist/site and playground/dist/patter.html");

if (process.argv.includes("--serve")) {
  const address = { host: "127.0.0.1", port: Number(process.env.PORT) || undefined };
  const { port } = await (await context({})).serve({ servedir: "dist/site", ...address });
  console.log(`The playground is at http://${address.host}:${port}/ until you press Ctrl-C.`);
}

/**
 * @param {string} path
 * @param {string} assets The tags that bring in the style and the script.
 * @param {string} scriptSource What the content security policy lets run.
 */
function writePage(path, assets, scriptSource) {
  const page = readFileSync("index.html", "utf8").replace("SCRIPT_SOURCE", scriptSource);
  writeFileSync(
    path,
    page.replace("<!-- ASSETS -->", () => assets),
  );
}
