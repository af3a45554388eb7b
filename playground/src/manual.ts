// The dialog with the tutorial and the rest of the manual. build/manual.js writes its pages.

import { selectAll } from "../../src/render/page/script/dom.js";
import { element, onClick, select } from "./dom";
import type { Navigation } from "./navigation";
import type { Workbench } from "./workbench";

export function offerManual(bench: Workbench, navigation: Navigation): void {
  const [dialog, menu] = [select("#manual", HTMLDialogElement), select("#manual-page", HTMLSelectElement)];
  const article = element("manual-text");
  let scrolled = 0;

  const turnTo = (name: string, anchor?: string) => {
    menu.value = name;
    article.innerHTML = MANUAL[menu.selectedIndex].html;
    article.scrollTop = 0;
    selectAll("[data-anchor]", article)
      .find(({ dataset }) => dataset.anchor === anchor)
      ?.scrollIntoView();
  };

  menu.append(...MANUAL.map(({ name, title }) => new Option(title, name)));
  menu.addEventListener("change", () => turnTo(menu.value));
  article.addEventListener("scroll", () => dialog.open && (scrolled = article.scrollTop));
  article.addEventListener("click", (event) => {
    const control = event.target instanceof Element && event.target.closest<HTMLElement>("a, button");
    if (!control) return;
    const { page, to, trial } = control.dataset;
    event.preventDefault();
    if (page) turnTo(page, to);
    if (!trial) return;
    dialog.close();
    const { seed, ...visit } = JSON.parse(decodeURIComponent(trial));
    bench.seed = seed ?? bench.seed;
    navigation.open(visit);
  });
  onClick("open-manual", () => {
    if (!article.hasChildNodes()) turnTo(menu.value);
    dialog.showModal();
    article.scrollTop = scrolled;
  });
}
