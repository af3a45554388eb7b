// The dialog that lists the visitor's own scripts, and the examples by kind.

import { button, element, html, onClick, parent, select, sentence } from "./dom";
import { type Draft, discardDraft, drafts } from "./drafts";
import { routineOf } from "./link";
import type { Navigation } from "./navigation";
import type { Example, Routine } from "./protocol";

const SUITS = ["♠", "♥", "♣", "♦"];

export function offerExamples(examples: Example[], navigation: Navigation): void {
  const dialog = select("#examples", HTMLDialogElement);

  const tile = (routine: Routine, summary: string, draft?: string, ...extras: Node[]) => {
    const opener = (view: "table" | "play") => () => (dialog.close(), navigation.open({ routine, draft, view }));
    const title = sentence(routine.name.replace(/\.trick$/, "").replaceAll("-", " "));
    const [open, play] = [button("opener", "", opener("table")), button("link", "Play", opener("play"))];
    open.append(html("b", "", title), " ", html("span", "", summary));
    play.ariaLabel = `Play ${title}`;
    return parent("li", "tile", open, parent("p", "", ...extras, play));
  };

  const ownTile = (draft: Draft) => {
    const changed = new Date(draft.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const discard = () => {
      const restore = discardDraft(draft);
      const undo = button("link", "Bring it back", () => (restore(), item.replaceWith(ownTile(draft))));
      item.replaceChildren(parent("p", "quiet", `${draft.routine.name} is deleted.`, undo));
      undo.focus();
    };
    const item = tile(draft.routine, `Changed ${changed}`, draft.key, button("link", "Delete", discard));
    return item;
  };

  onClick("open-examples", () => {
    const kinds = [...Map.groupBy(examples, ({ kind }) => kind)].map(([kind, members]) => ({
      title: sentence(kind),
      tiles: members.map((example) => tile(routineOf(example), example.summary)),
    }));
    const shelves = [{ title: "Your scripts", tiles: drafts().map(ownTile) }, ...kinds];
    const draw = ({ title, tiles }: (typeof shelves)[number], at: number) => {
      const heading = html("h3", "", title);
      heading.dataset.suit = SUITS[at % SUITS.length];
      return [heading, parent("ul", "shelf", ...tiles)];
    };
    element("shelves").replaceChildren(...shelves.filter(({ tiles }) => tiles.length > 0).flatMap(draw));
    dialog.showModal();
  });
}
