// From the reader's work to a notebook, and back.
import { fingerprint, joined, page } from "./live-base.js";
import { editable } from "./live-cells.js";

// An answer's cell starts with this word, in either edition, and then with dots until it is written.
const LEAD = /^\s*\*\*(?:Answer\.|回答)\*\*：? ?/;
const STARTS_A_BLOCK = /^(?:[-*+] |[#>|]|\d+[.)] |\$\$|```)/;

export async function bookNotebook() {
  const response = await fetch(new URL(`../_sources/${page.name}.ipynb`, import.meta.url), { cache: "no-cache" });
  return response.json();
}

// The book's notebook with the reader's work, and with no output that the work has made false.
export function filledIn(book) {
  const notebook = structuredClone(book);
  const byId = new Map(notebook.cells.map((each) => [each.id, each]));
  const firstEdited = notebook.cells.indexOf(byId.get(editable.find((each) => each.isEdited)?.id));
  for (const target of firstEdited < 0 ? [] : notebook.cells.slice(firstEdited)) {
    if (target.outputs && !target.metadata.tags?.includes("solution")) Object.assign(target, { outputs: [], execution_count: null });
  }
  for (const target of notebook.cells) target.metadata.live = { original: fingerprint(joined(target.source)) };
  for (const cell of editable) {
    const target = byId.get(cell.id);
    const lead = joined(target.source).match(LEAD)?.[0] ?? "";
    if (cell.is("live")) target.source = cell.text;
    else if (cell.text.trim()) target.source = (STARTS_A_BLOCK.test(cell.text) ? `${lead.trim()}\n\n` : lead) + cell.text;
    target.attachments = cell.attachments;
    target.metadata.live = { original: fingerprint(cell.original) };
    if (!cell.console?.isCurrent) continue;
    for (const id of [cell.id, cell.check?.id].filter(Boolean)) {
      byId.get(id).outputs = cell.console.result.outputs.filter((each) => each.id === id).map((each) => each.output);
    }
    if (cell.is("experiment") && cell.console.result.passed) {
      Object.assign(target.metadata.live, { result: cell.fingerprint, language: page.language });
    }
  }
  return notebook;
}

// What a notebook holds for this page's cells. A cell that was left as the book had it is no work.
export function workIn(notebook) {
  const own = notebook.cells.filter((each) => !each.metadata?.tags?.includes("solution"));
  const defining = (task) => own.findLast((each) => each.cell_type === "code" && new RegExp(`^def ${task}\\(`, "m").test(joined(each.source)));
  return editable.flatMap((cell) => {
    const found = own.find((each) => each.id === cell.id) ?? (cell.task && defining(cell.task));
    if (!found) return [];
    const { original, result, language } = found.metadata?.live ?? {};
    let text = joined(found.source).replace(/\r\n?/g, "\n");
    if (cell.is("answer")) text = text.replace(LEAD, "").replace(/^(?:\n+|…+\s*$)/, "");
    const isWork = ![cell.original, cell.english].includes(text) && fingerprint(text) !== original;
    const outputs = (found.outputs ?? []).filter(Boolean).map((output) => ({ id: cell.id, output }));
    const kept = result && language === page.language && cell.is("experiment") && outputs.length;
    const attachments = cell.is("answer") && Object.keys(found.attachments ?? {}).length ? found.attachments : undefined;
    return [{ cell, found, attachments, text: isWork ? text : null, result: kept ? { fingerprint: result, outputs, passed: true } : null }];
  });
}

// The cells that were added in JupyterLab, or changed there though the page has no editor for them.
export function leftOut(notebook, work, book) {
  const isLeftOut = ({ id, source, metadata }) => {
    if (metadata?.live?.original) return metadata.live.original !== fingerprint(joined(source));
    return !book.cells.some((each) => each.id === id) && joined(source).trim() && !metadata?.tags?.includes("guide");
  };
  return notebook.cells.filter((each) => !work.some(({ found }) => found === each) && isLeftOut(each));
}
