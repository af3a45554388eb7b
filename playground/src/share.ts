import { selectAll } from "../../src/render/page/script/dom.js";
import { SECONDS_A_KEY } from "./assistance";
import { element, notify, onClick, select } from "./dom";
import { Halt } from "./engine";
import { linkTo } from "./link";
import type { Example } from "./protocol";
import type { Workbench } from "./workbench";

/** Some mail and chat programs cut off longer links. */
const LONGEST_SAFE_LINK = 8000;

export function offerSharing(bench: Workbench, examples: Example[]): void {
  const [play, script] = ["#play-link", "#script-link"].map((id) => select(id, HTMLInputElement));

  for (const row of selectAll(".copyable")) {
    const [link, copy] = [select("input", HTMLInputElement, row), select("button", HTMLElement, row)];
    copy.addEventListener("click", async () => {
      link.select();
      try {
        await navigator.clipboard.writeText(link.value);
        copy.textContent = "Copied";
      } catch {
        element("share-caveat").textContent = "The browser won’t let the page copy. The link is selected for you.";
      }
    });
  }

  onClick("open-share", async () => {
    const whole = bench.routine;
    const reply = await bench.engine.ask("files", { routine: whole, seconds: SECONDS_A_KEY });
    if (reply instanceof Halt) return reply.reason && notify(reply.reason);
    const routine = { ...whole, files: Object.fromEntries(reply.map((name) => [name, whole.files[name]])) };
    const spare = Object.keys(whole.files).filter((name) => !reply.includes(name));
    const list = (lead: string, names: string[]) => (names.length > 0 ? `${lead} ${names.join(", ")}. ` : "");
    element("share-files").textContent = list("With it:", reply) + list("Left out, as it doesn’t read them:", spare);
    play.value = await linkTo(routine, examples, true);
    script.value = await linkTo(routine, examples, false);
    const isLocal = location.protocol === "file:" || ["localhost", "127.0.0.1"].includes(location.hostname);
    const caveats = [
      isLocal && "These links work only on this computer. For a friend’s, put the playground on a web host.",
      play.value.length > LONGEST_SAFE_LINK && "They are long enough to be cut off in a message. A file is safer.",
    ];
    element("share-caveat").textContent = caveats.filter(Boolean).join(" ");
    for (const copy of selectAll(".copyable button")) copy.textContent = "Copy";
    select("#share", HTMLDialogElement).showModal();
  });
}
