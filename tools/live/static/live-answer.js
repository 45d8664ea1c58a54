// A box for a written answer, with a preview of its Markdown and its formulas.
import { joined, load, make, tr } from "./live-base.js";
import { onChange } from "./live-storage.js";

const PAUSE = 300; // ms without a key, before the preview is drawn
const CODE_OR_MATHS = /(`+)[^]*?\1|\\\$|\$\$([^]+?)\$\$|\$([^$\n]+?)\$/g;

export function addAnswer(cell, number) {
  const label = tr("Your answer to question {number}", { number });
  const placeholder = tr("Type your answer. A formula goes between dollar signs, as in $s_i - y_i$.");
  const box = make("textarea", { rows: 5, placeholder });
  const preview = make("div", { className: "live-preview", role: "group", ariaLabel: tr("Preview"), tabIndex: 0, hidden: true });
  cell.title = label;
  cell.element.classList.add("live-answer");
  cell.element.replaceChildren(make("label", {}, label, box), preview);
  box.addEventListener("keydown", (event) => event.stopPropagation()); // the theme would turn the page
  box.addEventListener("input", () => (cell.text = box.value));

  let previewed = "";
  let timer;
  onChange(() => {
    if (box.value !== cell.text) box.value = cell.text;
    if (previewed === cell.text) return;
    previewed = cell.text;
    clearTimeout(timer);
    timer = setTimeout(() => typeset(preview, previewed, cell.attachments), PAUSE);
  });
}

// Markdown would take a formula's _ and * for emphasis, so a number stands in for it.
async function typeset(preview, text, attachments) {
  await Promise.all([load("markdown-it.umd.min.js"), MathJax.startup.promise]);
  const formulas = [];
  const masked = text.replace(CODE_OR_MATHS, (whole, _, displayed, inline) =>
    displayed || inline ? `\uE000${formulas.push(displayed ? `\\[${displayed}\\]` : `\\(${inline}\\)`) - 1}\uE001` : whole,
  );
  const markdown = markdownit({ breaks: true }); // it escapes HTML
  markdown.renderer.rules.image = (tokens, at) => {
    const name = markdown.utils.lib.mdurl.decode(tokens[at].attrGet("src")).replace("attachment:", "");
    const [kind, data] = Object.entries(attachments?.[name] ?? {})[0] ?? [];
    if (!kind) return markdown.utils.escapeHtml(tr("The image {name} is not here, and is left out.", { name }));
    return make("img", { alt: tokens[at].content, src: `data:${kind};base64,${joined(data)}` }).outerHTML;
  };
  const formula = (_, index) => markdown.utils.escapeHtml(formulas[index] ?? "");
  MathJax.typesetClear([preview]);
  preview.innerHTML = markdown.render(masked).replace(/\uE000(\d+)\uE001/g, formula);
  preview.hidden = !text.trim();
  preview.classList.add("mathjax_process");
  await MathJax.typesetPromise([preview]);
  for (const link of preview.querySelectorAll("mjx-container [href]")) link.removeAttribute("href");
}
