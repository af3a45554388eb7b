// The manual's pages as HTML, with each script that can be tried marked for the page's code.

import { readFileSync } from "node:fs";

import { Marked, Renderer } from "marked";

/** Those that make sense without a terminal. */
const PAGES = [
  "tutorial",
  "playground",
  "language",
  "staging",
  "library",
  "conventions",
  "proofs",
  "inventing",
  "stack-files",
];
/** A command that a button can stand for, and what it prints. */
const COMMAND = /^\$ patter (run|check|test) (?:-e '([^']*)'|(\S+\.trick))(?: --seed (\d+))?(?:\n([^]*))?$/;
/** A passage for a terminal, and a comment with what the playground says in its place. */
const TWO_WAYS = /^<!-- terminal -->\n[^]*?^<!-- playground\n([^]*?)^-->$/gm;

/** @returns {import("../src/protocol").ManualPage[]} */
export function manual() {
  return PAGES.map((name) => {
    const text = readFileSync(`../docs/${name}.md`, "utf8");
    return {
      name,
      title: text.slice("# ".length, text.indexOf("\n")),
      html: toHtml(name, text.replace(TWO_WAYS, "$1")),
    };
  });
}

/**
 * @param {string} page
 * @param {string} markdown
 */
function toHtml(page, markdown) {
  /** The files that the page has shown so far, which its later scripts may read. @type {Record<string, string>} */
  const files = {};
  /** @param {string} words @param {string} view @param {{name?: string, text: string, seed?: number}} script */
  const button = (words, view, { name = `${page}.trick`, text, seed }) => {
    const read = Object.entries(files).filter(([file]) => text.includes(`"${file}"`));
    const trial = JSON.stringify({ routine: { name, text, files: Object.fromEntries(read) }, view, seed });
    return `<button class="pill" data-trial="${encodeURIComponent(trial)}">${words}</button>`;
  };
  /** @type {import("marked").RendererObject} */
  const renderer = {
    code(token) {
      const block = (/** @type {string} */ text) => Renderer.prototype.code.call(this, { ...token, text });
      const trial = (/** @type {string[]} */ ...parts) => `<div class="trial">${parts.join("")}</div>`;
      const [[language, name], text] = [token.lang?.split(" ") ?? [], `${token.text}\n`];
      if (name) files[name] = text;
      if (language === "patter") {
        return trial(
          block(text),
          name ? button("Open it", "script", { name, text }) : button("Try it", "check", { text }),
        );
      }
      const [, command, line, file, seed, output = ""] = (language === "console" && token.text.match(COMMAND)) || [];
      if (!line && !files[file]) return block(text);
      const script = { name: file, text: line ? `${line}\n` : files[file], seed: seed ? Number(seed) : undefined };
      const [words, view] =
        command !== "run" ? ["Check it", "check"] : line ? ["Try it", "table"] : ["Perform it", "perform"];
      const shown = [line, output.replace(/(^|\n)\.{3}$/, "")].filter(Boolean).join("\n\n");
      return trial(shown && block(shown), button(words, view, script));
    },
    heading({ tokens, depth, text }) {
      const anchor = text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
      return `<h${depth + 1} data-anchor="${anchor}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
    },
    link({ href, tokens }) {
      const [file, anchor = ""] = href.split("#");
      const [name, words] = [file.replace(/\.md$/, "") || page, this.parser.parseInline(tokens)];
      return PAGES.includes(name) ? `<a href="#" data-page="${name}" data-to="${anchor}">${words}</a>` : words;
    },
    image: () => "",
  };
  return new Marked({ renderer }).parse(markdown, { async: false });
}
