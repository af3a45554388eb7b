// The controls with which the visitor makes one choice.

import { pileName } from "../../src/render/page/script/felt.js";
import { button, html, parent } from "./dom";
import type { Answer, Question } from "./protocol";

/** More numbers than this are picked with a slider. */
const MOST_NUMBER_BUTTONS = 15;

type Give = (answer: Answer) => void;

/** Whether each way is one card, which is then picked on the table itself. */
export function picksACard({ ways }: Question): boolean {
  return ways.length > 0 && ways.every(({ homes }) => homes.length === 1);
}

export function controls(question: Question, picture: Picture, give: Give): Node[] {
  const heading = html("p", "asking", picksACard(question) ? "Touch a card" : question.words);
  if (question.name && question.name.length > 1 && !picksACard(question)) {
    heading.append(html("small", "", question.name.replaceAll("_", " ")));
  }
  const chance = button("link", "Leave it to chance", () => give(null));
  return [heading, parent("div", "ways", ...ways(question, picture, give)), chance];
}

function ways(question: Question, picture: Picture, give: Give): Node[] {
  const { ways, piles, example } = question;
  if (picksACard(question)) return [];
  if (piles !== null) return pileOrder(piles, give);
  if (ways.length === 0) return [typed(example, give)];
  const labels = ways.map(({ words, homes }) => (homes.length > 0 ? whereabouts(homes, picture) : undefined) ?? words);
  if (labels.length > MOST_NUMBER_BUTTONS && labels.every((label) => /^-?\d+$/.test(label))) {
    return slider(labels, give);
  }
  return labels.map((label, way) =>
    button(/^\w+[♥♦]$/.test(label) ? "pill red-suit" : "pill", label.replace(/^"(.*)"$/, "$1"), () => give(way)),
  );
}

/** Tells cards by where they lie, and not by their faces. */
function whereabouts(homes: number[], { piles }: Picture): string | undefined {
  const parts = piles.flatMap((pile) => {
    const places = pile.cards.filter(([, home]) => homes.includes(home)).map(([place]) => place);
    if (places.length === 0) return [];
    if (places.length === pile.size) return pileName(pile);
    return `${places.length === 1 ? "card" : "cards"} ${places.join(", ")} of ${pileName(pile)}`;
  });
  return parts.join(" and ") || undefined;
}

function slider(labels: string[], give: Give): Node[] {
  const input = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "How many" });
  const confirm = button("pill strong", "", () => give(input.valueAsNumber));
  const tell = () => (confirm.textContent = `Make it ${(input.ariaValueText = labels[input.valueAsNumber])}`);
  Object.assign(input, { min: 0, max: labels.length - 1, value: labels.length >> 1, oninput: tell });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && confirm.click());
  tell();
  return [input, confirm];
}

function typed(example: string, give: Give): Node {
  const input = Object.assign(document.createElement("input"), { placeholder: `Such as ${example}`, required: true });
  input.ariaLabel = "Your choice";
  const form = parent("form", "", input, html("button", "pill strong", "Choose"));
  form.addEventListener("submit", (event) => (event.preventDefault(), give(input.value)));
  return form;
}

function pileOrder(count: number, give: Give): Node[] {
  const order: number[] = [];
  return Array.from({ length: count }, (_, at) => {
    const pile = button("pill", `pile ${at + 1}`, () => {
      if (order.includes(at + 1)) return;
      pile.ariaDisabled = "true";
      if (order.push(at + 1) === count) give(order.join(" "));
    });
    return pile;
  });
}
