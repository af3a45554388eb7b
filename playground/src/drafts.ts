// The visitor's own scripts, in the browser's storage. Each has a key of its own, and only editing one writes to it.

import { asRoutine } from "./link";
import type { Routine } from "./protocol";

const PREFIX = "patter draft ";

export interface Draft {
  key: string;
  routine: Routine;
  /** When it was last changed. */
  time: number;
}

/** The latest first. There are none where storage is forbidden. */
export function drafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => readDraft(key) ?? []).sort((one, other) => other.time - one.time);
  } catch {
    return [];
  }
}

export function readDraft(key: string): Draft | undefined {
  try {
    const { routine, time } = JSON.parse(localStorage.getItem(key) ?? "");
    return { key, routine: asRoutine(routine), time };
  } catch {
    return undefined;
  }
}

/**
 * Keeps a routine in place of the draft that it was edited from. If another tab has changed that since, both are
 * kept. Throws if storage is full or forbidden.
 */
export function keepDraft(routine: Routine, earlier?: Draft): Draft {
  const isOurs = earlier && JSON.stringify(readDraft(earlier.key)) === JSON.stringify(earlier);
  const [key, time] = [
    isOurs ? earlier.key : PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-"),
    Date.now(),
  ];
  localStorage.setItem(key, JSON.stringify({ routine, time }));
  return { key, routine: asRoutine(routine), time };
}

/** Gives the way to bring it back, under the key by which the browser's history knows it. */
export function discardDraft({ key }: Draft): () => void {
  const stored = localStorage.getItem(key);
  localStorage.removeItem(key);
  return () => stored && localStorage.setItem(key, stored);
}
