// The manual's pages as HTML, with each script that can be tried marked for the page's code.

import { readFileSync } from "node:fs";

import { Marked, Renderer } from "marked";

/** Those that make sense without a terminal. */
const PAGES = ["tutorial", "playground", "language", "library", "conventions", "proofs", "inventing", "stack-files"];
const ONE_LINE_SCRIPT = /^\$ patter (run|check) -e '([^']*)'$/m;

/** @returns {import("../src/protocol").ManualPage[]} */
export function manual() {
  return PAGES.map((name) => {
    const text = readFileSync(`../docs/${name}.md`, "utf8");
    return { name, title: text.slice("# ".length, text.indexOf("\n")), html: toHtml(name, text) };
  });
}

/**
 * @param {string} page
 * @param {string} markdown
 */
function toHtml(page, markdown) {
  /** The files that the page has shown so far, which its later scripts may read. @type {Record<string, string>} */
  const files = {};
  /** @type {import("marked").RendererObject} */
  const renderer = {
    code(token) {
      const block = Renderer.prototype.code.call(this, token);
      const [language, name] = token.lang?.split(" ") ?? [];
      const [, command, line] = (language === "console" && token.text.match(ONE_LINE_SCRIPT)) || [];
      const text = `${language === "patter" ? token.text : line}\n`;
      if (name) files[name] = `${token.text}\n`;
      if (language !== "patter" && !line) return block;
      const read = Object.entries(files).filter(([file]) => text.includes(`"${file}"`));
      const routine = { name: name ?? `${page}.trick`, text, files: Object.fromEntries(read) };
      const trial = encodeURIComponent(JSON.stringify({ routine, view: command === "run" ? "table" : "check" }));
      return `<div class="trial">${block}<button class="pill" data-trial="${trial}">Try it</button></div>`;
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
