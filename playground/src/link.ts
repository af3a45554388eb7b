// A routine in the fragment of an address, which a browser sends to no server. Links are kept for years, so whatever
// was once written here must stay readable.

import type { Example, Routine } from "./protocol";

/** Of a routine with its files. A short link could otherwise unpack into gigabytes. */
export const MOST_BYTES = 2 << 20;

/** Of a sentence around a link, which mail and chat programs may take for its end. */
const PUNCTUATION = /(%[0-9A-F]{2}|[^\w-]){1,20}$/i;

export async function linkTo(routine: Routine, examples: Example[], playing: boolean): Promise<string> {
  const example = examples.find((one) => JSON.stringify(routineOf(one)) === JSON.stringify(routine));
  // An example's name may give its method away.
  const subject = example && !playing ? `example=${example.name}` : `script=${await pack(routine)}`;
  return `${location.href.split("#")[0]}#${playing ? "play&" : ""}${subject}`;
}

/** Gives nothing if the fragment names no routine, and throws if it names one that can't be had. */
export async function readLink(examples: Example[]): Promise<{ routine: Routine; playing: boolean } | undefined> {
  const fields = new URLSearchParams(location.hash.slice(1).replace(PUNCTUATION, ""));
  const [script, name, playing] = [fields.get("script"), fields.get("example"), fields.has("play")];
  if (script !== null) return { routine: asRoutine(await unpack(script)), playing };
  if (name === null) return undefined;
  const example = examples.find((one) => one.name === name);
  if (!example) throw new Error("There is no such example");
  return { routine: routineOf(example), playing };
}

export function routineOf({ name, text }: Example): Routine {
  return { name: `${name}.trick`, text, files: {} };
}

/** Throws unless the value has a routine's shape. */
export function asRoutine(value: unknown): Routine {
  const { name, text, files } = Object(value);
  const entries = Object.entries<string>(files ?? {});
  if (![name, text, ...entries.flat()].every((part) => typeof part === "string")) throw new Error("It is no routine");
  return { name, text, files: Object.fromEntries(entries) };
}

export function toBase64(bytes: ArrayBuffer): string {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

async function pack(routine: Routine): Promise<string> {
  const stream = new Blob([JSON.stringify(routine)]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(await new Response(stream).arrayBuffer());
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(text: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (sign) => sign.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const [reader, decoder] = [stream.getReader(), new TextDecoder()];
  let json = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    json += decoder.decode(piece.value, { stream: true });
    if (json.length > 2 * MOST_BYTES) throw new Error("It is too large");
  }
  return JSON.parse(json);
}
