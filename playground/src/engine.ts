import address from "engine.wasm";

import type { Message, Reply, Request, Tasks } from "./protocol";

/** A module's memory never shrinks, so a worker that has grown past this is replaced. */
const MOST_BYTES_KEPT = 256 << 20;
const CRASHES = {
  stack: "The browser ran out of stack. The script is nested more deeply than it can follow.",
  memory: "The work broke off, most likely because the browser ran out of memory.",
};

export const compiled = fetch(address).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** Stands in place of a reply. It has no reason if a newer request has made this one needless. */
export class Halt {
  constructor(readonly reason?: string) {}
}

interface Job {
  task: keyof Tasks;
  request: string;
  seconds: number;
  settle(outcome: unknown): void;
  onProgress?(done: number): void;
}

/** One worker, which is started when it is needed and does one job at a time. */
export class Engine {
  #worker?: Worker;
  #job?: Job;
  #waiting = new Map<keyof Tasks, Job>();
  #watchdog?: ReturnType<typeof setTimeout>;

  /** Takes the place of a job of the same task that is still waiting. */
  ask<Task extends keyof Tasks>(task: Task, fields: Request<Task>, onProgress?: Job["onProgress"]) {
    const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
    const request = JSON.stringify({ task, ...fields }, wellFormed);
    return new Promise<Reply<Task> | Halt>((settle) => {
      this.#waiting.get(task)?.settle(new Halt());
      this.#waiting.set(task, { task, request, seconds: fields.seconds, settle, onProgress });
      void this.#begin();
    });
  }

  /** Ends the job that is under way. A busy worker hears no message, so it is ended too. */
  stop(reason?: string): void {
    if (this.#job) this.#finish(new Halt(reason), false);
  }

  async #begin(): Promise<void> {
    const [job] = this.#waiting.values();
    if (this.#job || !job) return;
    this.#waiting.delete(job.task);
    this.#job = job;
    const module = await compiled;
    if (this.#job !== job) return;

    const worker = (this.#worker ??= new Worker(workerAddress));
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (this.#job !== job) return;
      if ("done" in data) job.onProgress?.(data.done);
      else if ("crash" in data) this.stop(CRASHES[data.crash]);
      else this.#finish(JSON.parse(data.reply), data.bytes <= MOST_BYTES_KEPT);
    };
    worker.onerror = () => this.stop(CRASHES.memory);
    worker.postMessage({ module, request: job.request });
    // The work keeps its own time. This is for a step that is too long to look at the clock.
    this.#watchdog = setTimeout(() => this.stop("Time ran out."), 1000 * (2 * job.seconds + 30));
  }

  #finish(outcome: unknown, keepsWorker: boolean): void {
    clearTimeout(this.#watchdog);
    if (!keepsWorker) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    this.#job?.settle(outcome);
    this.#job = undefined;
    void this.#begin();
  }
}
