// The controls with which the visitor gives one answer.

import { button, html, parent } from "./dom";
import type { Answer, Question, Way } from "./protocol";

/** More numbers than this are picked with a slider. */
const MOST_NUMBER_BUTTONS = 15;

type Give = (answer: Answer) => void;
/** A word on a button, or a card's alias. */
type Part = string | number;

export interface Controls {
  nodes: Node[];
  /** The cards that may be touched now, and those that have been. */
  offered: number[];
  touched: number[];
  touch?(card: number): void;
}

/** `onChange` is called when other cards are offered or touched. */
export function controls({ form, ways }: Question, give: Give, onChange: () => void): Controls {
  const isNumber = ({ words, cards }: Way) => /^-?\d+$/.test(words) && cards.length === 0;
  const without = (nodes: Node[]) => ({ nodes, offered: [], touched: [] });
  if (typeof form === "number") return without(pileOrder(form, give));
  if (form !== "ways") return without([typed(form, ways.at(0)?.words, give)]);
  if (ways.length > MOST_NUMBER_BUTTONS && ways.every(isNumber)) return without(slider(ways, give));
  return picker(ways, give, onChange);
}

/** Each word or card that is picked leaves fewer ways, until one is left. A second touch puts it back. */
function picker(ways: Way[], give: Give, onChange: () => void): Controls {
  const picked = new Set<Part>();
  const partsOf = ({ parts, cards }: Way): Part[] => [...parts, ...cards];
  const fitting = () => ways.filter((way) => [...picked].every((part) => partsOf(way).includes(part)));
  const complete = () => fitting().find((way) => picked.size > 0 && partsOf(way).length === picked.size);
  const choose = (way?: Way) => way && give(ways.indexOf(way));
  const pick = (part: Part) => {
    if (!picked.delete(part) && fitting().some((way) => partsOf(way).includes(part))) picked.add(part);
    const left = fitting();
    // Like cards that are only named are one way.
    if (picked.size > 0 && left.every((way) => partsOf(way).join() === partsOf(left[0]).join())) return choose(left[0]);
    update();
    onChange();
  };

  const byPlace = ways.flatMap(({ parts }) => [...parts.entries()]).sort(([one], [other]) => one - other);
  const words = [...new Set(byPlace.map(([, word]) => word))];
  const buttons = words.map((word) =>
    button(/^\w*[♥♦]$/.test(word) ? "pill red-suit" : "pill", word, () => pick(word)),
  );
  const done = button("pill strong", "That’s all", () => choose(complete()));
  const hint = words.length === 0 ? [html("p", "hint", "Touch the cards on the table")] : [];
  if (hint.length > 0 && ways.every(({ cards }) => cards.length === 1)) hint[0].textContent = "Touch it on the table";
  const result: Controls = { nodes: [...hint, ...buttons, done], offered: [], touched: [], touch: pick };
  const update = () => {
    const possible = new Set(fitting().flatMap(partsOf));
    for (const [at, word] of words.entries()) {
      buttons[at].ariaDisabled = String(!possible.has(word));
      buttons[at].classList.toggle("strong", picked.has(word));
    }
    done.hidden = !complete();
    result.offered = [...possible].filter((part) => typeof part === "number");
    result.touched = [...picked].filter((part) => typeof part === "number");
  };
  update();
  return result;
}

function slider(ways: Way[], give: Give): Node[] {
  const input = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "How many" });
  const confirm = button("pill strong", "", () => give(input.valueAsNumber));
  const tell = () => (confirm.textContent = `Make it ${(input.ariaValueText = ways[input.valueAsNumber].words)}`);
  Object.assign(input, { min: 0, max: ways.length - 1, value: ways.length >> 1, oninput: tell });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && confirm.click());
  tell();
  return [input, confirm];
}

function typed(type: "number" | "text", example: string | undefined, give: Give): Node {
  const placeholder = example ? `Such as ${example}` : type === "number" ? "A number" : "";
  const input = Object.assign(document.createElement("input"), { type, placeholder, required: true });
  input.ariaLabel = "Your answer";
  const form = parent("form", "", input, html("button", "pill strong", "Answer"));
  form.addEventListener("submit", (event) => (event.preventDefault(), give(input.value)));
  return form;
}

function pileOrder(count: number, give: Give): Node[] {
  const order: number[] = [];
  return Array.from({ length: count }, (_, at) => {
    const pile = button("pill", `Pile ${at + 1}`, () => {
      if (order.includes(at + 1)) return;
      pile.ariaDisabled = "true";
      if (order.push(at + 1) === count) give(order.join(" "));
    });
    return pile;
  });
}
