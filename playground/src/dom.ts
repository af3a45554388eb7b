import { html, select } from "../../src/render/page/script/dom.js";
import type { Trouble } from "./protocol";

export { html, select };

export const element = (id: string): HTMLElement => select(`#${id}`, HTMLElement);

export function onClick(id: string, action: () => unknown): void {
  element(id).addEventListener("click", action);
}

export function parent(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = html(tag, className);
  node.append(...children);
  return node;
}

export function button(className: string, words: string, action: () => unknown): HTMLElement {
  const node = Object.assign(html("button", className, words), { type: "button" });
  node.addEventListener("click", action);
  return node;
}

/** Text in which backticks set off code. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((piece, at) => (at % 2 === 1 ? html("code", "", piece) : piece));
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function troubleInWords({ message, notes }: Trouble): Node[] {
  return [parent("b", "", ...prose(sentence(message))), ...notes.map((note) => parent("span", "", ...prose(note)))];
}

/** Does the action once the calls have paused for so long. */
export function afterPause(milliseconds: number, action: () => unknown): () => void {
  let timer: ReturnType<typeof setTimeout>;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

const dismiss = afterPause(12_000, () => element("notice").replaceChildren());

/** Shows a few words for a while, with a button if there is something to do about them. */
export function notify(words: string, offer?: { words: string; action(): unknown }): void {
  const notice = element("notice");
  const buttons = offer ? [button("pill strong", offer.words, offer.action)] : [];
  notice.replaceChildren(
    parent("span", "", ...prose(words)),
    ...buttons,
    button("pill", "OK", () => {}),
  );
  notice.onclick = () => notice.replaceChildren();
  dismiss();
}
