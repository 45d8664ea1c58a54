// Says where the work is kept, downloads it, and opens it again.
import { button, fingerprint, make, page, setText, tr } from "./live-base.js";
import { editable } from "./live-cells.js";
import { bookNotebook, filledIn, leftOut, workIn } from "./live-notebook.js";
import { isSaved, onChange, read, write } from "./live-storage.js";

const LARGEST_FILE = 50e6; // bytes
const DOWNLOADED = `${page.name}/downloaded`;
export const stem = page.name.split("/").pop();

const workFingerprint = () =>
  fingerprint(editable.map((cell) => [cell.isEdited && cell.text, cell.is("experiment") && cell.console.isCurrent]));

function state() {
  if (!isSaved()) return tr("This browser cannot save your work. Download it before you leave.");
  if (!editable.some((each) => each.isEdited)) return "";
  if (read(DOWNLOADED) === null) return tr("Your work is not downloaded yet.");
  return read(DOWNLOADED) === workFingerprint() ? tr("Your last download has all your work.") : tr("Changed since your last download.");
}

// One line, shown under each download button.
const stateLines = [];
onChange(() => {
  const text = state();
  for (const line of stateLines) setText(line, text);
});

export function downloadButton() {
  stateLines.push(make("span", { className: "live-kept" }));
  return make("span", { className: "live-keeping" }, button("download", tr("Download my notebook"), download), stateLines.at(-1));
}

export const fileLink = (text, name, type) => make("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }, name);

// Fetched at the first edit, so that the work can be downloaded after the network has gone.
let book;
export function theBook() {
  book ??= bookNotebook();
  book.catch(() => (book = null));
  return book;
}
for (const event of ["input", "keypress"]) addEventListener(event, theBook, { once: true, capture: true });

async function download() {
  try {
    const text = JSON.stringify(filledIn(await theBook()), null, 1);
    fileLink(text, `${stem}.ipynb`, "application/x-ipynb+json").click();
    write(DOWNLOADED, workFingerprint());
  } catch {
    alert(tr("The notebook could not be fetched. Check your connection."));
  }
}

// Returns what to tell the reader.
async function open(file) {
  let notebook, work;
  try {
    if (file.size > LARGEST_FILE) return tr("{name} is larger than 50 MB. Clear its outputs in JupyterLab, and open it again.", file);
    work = workIn((notebook = JSON.parse(await file.text())));
  } catch {
    return tr("{name} is not a Jupyter notebook, or is damaged. Nothing was changed.", file);
  }
  const typed = work.filter(({ text }) => text !== null);
  if (!typed.length && !work.some(({ result }) => result)) return tr("{name} holds no work for this page. Nothing was changed.", file);
  const differs = ({ cell, text, attachments }) => cell.text !== text || JSON.stringify(cell.attachments) !== JSON.stringify(attachments);
  const titles = typed.filter((each) => each.cell.isEdited && differs(each)).map(({ cell }) => `• ${cell.title}`);
  const question = tr("This browser has other work, which may be newer, in these places. Replace it with what is in {name}?", file);
  if (titles.length && !confirm([question, ...titles].join("\n"))) return tr("Nothing was changed.");

  for (const { cell, text, attachments } of typed) Object.assign(cell, { attachments, text });
  for (const { cell, result } of work) {
    if (result && !cell.console.isCurrent) write(cell.resultKey, JSON.stringify(result));
  }
  if (editable.every((cell) => !cell.isEdited || typed.some((each) => each.cell === cell))) write(DOWNLOADED, workFingerprint());

  const isOfThisPage = work.some(({ cell, found }) => cell.id === found.id);
  const others = leftOut(notebook, work, await theBook().catch(() => ({ cells: [] })));
  const opened = tr("Opened {name}. Cells restored: {count}.", { name: file.name, count: typed.length });
  if (!isOfThisPage || !others.length) return opened;
  const warning = tr("Added or changed cells that this page has no place for: {count}. They will not be in its report or its download, so keep this file.", { count: others.length });
  return `${opened} ${warning}`;
}

export function keepingBox() {
  const status = make("p", { className: "live-status", role: "status" });
  const chooser = make("input", { type: "file", hidden: true }); // a tablet hides the files of a type it does not know
  const take = async (file) => setText(status, await open(file));
  chooser.onchange = () => chooser.files[0] && take(chooser.files[0]).finally(() => (chooser.value = ""));
  const where = tr(
    "What you type is kept in this browser alone, which may clear it: Safari does so after seven days without a visit. Download your notebook before you leave. You can open it here again, in any browser.",
  );
  const buttons = make("div", { className: "live-buttons" }, button("open", tr("Open my notebook"), () => chooser.click()), downloadButton());
  return Object.assign(make("div", { className: "live-note live-work" }, make("p", {}, where), buttons, chooser, status), { take });
}

// A file dropped anywhere is opened, and the header's download is the reader's own notebook too.
export function takeOverFiles(box) {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), true);
  const onDrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    box.take(event.dataTransfer.files[0]).then(() => box.scrollIntoView({ block: "center" }));
  };
  addEventListener("drop", onDrop, true);
  for (const link of document.querySelectorAll(`a[href$="_sources/${page.name}.ipynb"]`)) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      download();
    });
  }
}
