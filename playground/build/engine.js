// Builds Patter for WebAssembly, with its bindings, into target/engine.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const TOOLCHAIN = resolve("target/toolchain");

export function buildEngine() {
  const env = { ...process.env, PATH: pathWithTarget(), CARGO_TARGET_DIR: resolve("target") };
  /** @param {string} command @param {string[]} rest */
  const cargo = (command, ...rest) =>
    execFileSync("cargo", [command, "--locked", "--package", "patter-playground", ...rest], { env, stdio: "inherit" });
  cargo("build", "--target", TARGET, "--profile", "web");
  cargo("run", "--example", "bindgen", `target/${TARGET}/web/patter_playground.wasm`, "target/engine");
}

/** A search path whose Rust has the target: the user's own if rustup can add it, or else conda-forge's. */
function pathWithTarget() {
  const own = process.env.PATH;
  if (!existsSync(resolve(TOOLCHAIN, "lib/rustlib", TARGET))) {
    const library = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
    if (existsSync(library.trim()) || succeeds("rustup", "target", "add", TARGET)) return own;

    console.log(`rustup can't add ${TARGET}, so it is fetched from conda-forge.`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    if (!succeeds("micromamba", "create", "--yes", "--quiet", "-p", TOOLCHAIN, "-c", "conda-forge", ...packages)) {
      throw new Error(`Rust's target ${TARGET} can't be fetched. Install rustup or micromamba, and try again.`);
    }
  }
  return resolve(TOOLCHAIN, "bin") + delimiter + own;
}

/**
 * @param {string} program
 * @param {string[]} call
 */
function succeeds(program, ...call) {
  return spawnSync(program, call, { stdio: "inherit" }).status === 0;
}
