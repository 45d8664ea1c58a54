// A code cell's editor, with its console.
import { button, make, page, tr } from "./live-base.js";
import { Console } from "./live-console.js";
import { downloadButton } from "./live-keeping.js";
import { warm } from "./live-python.js";
import { onChange, read, write } from "./live-storage.js";

const STORED = "stored"; // the origin of a change that was not typed in this editor
const KEYS = tr("Shift+Enter runs the code. Esc, then Tab, leaves the editor.");

export function addEditor(cell) {
  const console = (cell.console = new Console({
    label: cell.check ? tr("Check") : tr("Run"),
    title: cell.title,
    request: () => cell.request(),
    fingerprint: () => cell.fingerprint,
    restingStatus: () => (cell.isEdited && read(cell.key) === null ? tr("This is your function from the lab.") : KEYS),
    keepsStale: cell.is("experiment"),
  }));
  if (cell.is("experiment")) keepResult(cell);
  const reset = () => confirm(tr("Replace your code with the original?")) && (cell.text = cell.original);
  console.buttons.append(button("reset", tr("Reset"), reset), downloadButton());

  const box = make("div", { className: "live-editor" });
  box.addEventListener("keydown", (event) => event.stopPropagation()); // the theme would turn the page
  cell.element.querySelector(".cell_input").replaceChildren(box);
  const editor = makeEditor(cell, box, () => void console.run());
  box.closest("details")?.addEventListener("toggle", () => editor.refresh());
  bind(editor, cell);

  const checkElement = cell.check && document.querySelector(`.tag_id-${cell.check.id}`);
  (checkElement ?? cell.element).append(console.element);
  // The book's own output is true only of the book's own code.
  const dropStoredOutput = () => [cell.element, checkElement].forEach((each) => each?.querySelector(".cell_output")?.remove());
  const bookOutput = (checkElement ?? cell.element).querySelector(":scope > .cell_output");
  bookOutput?.before(console.element);
  new MutationObserver(dropStoredOutput).observe(console.element, { attributeFilter: ["data-state"] });
  onChange(() => (console.result || [...cell.earlier, cell].some((each) => each.isEdited)) && dropStoredOutput());
}

// Save what is typed, show what is stored, and start Python at the first key.
function bind(editor, cell) {
  let isWarm = false;
  editor.on("changes", (_, changes) => {
    if (changes.every(({ origin }) => origin === STORED)) return;
    cell.text = editor.getValue();
    if (!isWarm) warm(cell.request());
    isWarm = true;
  });
  onChange(() => {
    const [shown, text] = [editor.getValue(), cell.text];
    if (shown === text) return;
    // Replace only what differs, so that the caret stays where it was.
    let [start, tail] = [0, 0];
    const shortest = Math.min(shown.length, text.length);
    while (start < shortest && shown[start] === text[start]) start++;
    while (tail < shortest - start && shown.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const [from, to] = [start, shown.length - tail].map((index) => editor.posFromIndex(index));
    editor.replaceRange(text.slice(start, text.length - tail), from, to, STORED);
  });
}

// An experiment takes a while, so its result is stored. Its words are one edition's.
function keepResult(cell) {
  const key = (cell.resultKey = `${cell.key}/result/${page.language}`);
  let known = null;
  const restore = () => {
    if (read(key) === known) return;
    cell.console.result = JSON.parse((known = read(key)));
    cell.console.refresh();
  };
  cell.console.onResult = (result) => result.passed && write(key, (known = JSON.stringify(result)));
  onChange(restore);
}

function makeEditor(cell, parent, run) {
  // Tab passes through an editor that it has only just reached, and indents otherwise.
  let indenting = false;
  const editor = CodeMirror(parent, {
    value: cell.text,
    mode: "python",
    theme: "book",
    indentUnit: 4,
    lineNumbers: true,
    lineWrapping: true,
    viewportMargin: Infinity,
    inputStyle: "contenteditable", // which screen readers and phones can follow
    screenReaderLabel: [tr("Python code: {title}", cell), KEYS].join(". "),
    extraKeys: { Tab: false, "Shift-Tab": false, "Shift-Enter": run, "Ctrl-Enter": run, "Cmd-Enter": run },
  });
  Object.assign(editor.getInputField(), { role: "textbox", ariaMultiLine: "true" });
  editor.on("mousedown", () => (indenting = true));
  editor.on("blur", () => (indenting = false));
  editor.on("keydown", (_, event) => {
    if (event.key === "Tab" && indenting) {
      event.preventDefault();
      editor.execCommand(event.shiftKey ? "indentLess" : "indentMore");
    } else if (!["Tab", "Shift"].includes(event.key)) {
      indenting = event.key !== "Escape";
    }
  });
  return editor;
}
