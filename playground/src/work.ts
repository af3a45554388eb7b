// Work that may be long: it shows its progress, and can be stopped.

import { element, onClick } from "./dom";
import { Engine, type Halt } from "./engine";
import type { Reply, Request, Tasks } from "./protocol";

const engine = new Engine();
let latest: unknown;

onClick("stop", () => engine.stop("You stopped the work before it had an answer."));

/** Ends any earlier work. */
export async function work<Task extends keyof Tasks>(task: Task, request: Request<Task>): Promise<Reply<Task> | Halt> {
  const [start, unit] = [performance.now(), "samples" in request && request.samples ? "performances" : "states"];
  const tell = (done: number) => {
    const time = `${Math.floor((performance.now() - start) / 1000)} s of ${request.seconds}`;
    element("done").textContent = done > 0 ? `${done.toLocaleString("en")} ${unit} · ${time}` : time;
  };
  dropWork();
  tell(0);
  element("working").hidden = false;
  const asked = (latest = engine.ask(task, request, tell));
  const reply = await asked;
  if (latest === asked) element("working").hidden = true;
  return reply;
}

export function dropWork(): void {
  engine.stop();
}
