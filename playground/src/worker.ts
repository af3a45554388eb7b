// Runs Patter off the page's thread.

import instantiate, { reply } from "../target/engine/engine.js";
import type { Message } from "./protocol";

const MILLISECONDS_BETWEEN_REPORTS = 200;

const tell = (message: Message) => postMessage(message);
let [start, reported] = [0, 0];

Object.assign(globalThis, {
  reportProgress(done: number): number {
    const now = performance.now();
    if (now - reported >= MILLISECONDS_BETWEEN_REPORTS) {
      reported = now;
      tell({ done });
    }
    return (now - start) / 1000;
  },
});

addEventListener("message", async ({ data }: MessageEvent<{ module: WebAssembly.Module; request: string }>) => {
  try {
    const { memory } = await instantiate({ module_or_path: data.module });
    start = reported = performance.now();
    tell({ reply: reply(data.request), bytes: memory.buffer.byteLength });
  } catch (error) {
    // Chromium and Safari speak of the call stack, and Firefox of recursion.
    tell({ crash: /stack|recursion/i.test(String(error)) ? "stack" : "memory" });
  }
});
