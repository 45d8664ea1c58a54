// Editors for the cells tagged "live", and the lab's training panel. See docs/browser.md.
// This is no module, since a page opened from disk could not load one.
{
  const page = JSON.parse(document.getElementById("live-page").textContent);
  const here = document.currentScript.src;
  const folder = new URL(`../${page.folder}`, here).href;
  const word = (key, values = {}) => page.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const button = (key, onclick) => make("button", { type: "button", className: `live-${key}`, onclick }, word(key));
  const tagged = (role) =>
    [...document.querySelectorAll(`div.cell.tag_${role}`)].filter((each) => !each.closest("details.solution"));
  let manifest, worker, interrupt;

  // The buttons, the status line and the output under an editor or the panel.
  class Console {
    constructor(action, title, request, onAnswer = () => {}) {
      Object.assign(this, { request, onAnswer });
      this.start = button(action, () => this.run());
      this.stop = Object.assign(button("stop", () => interrupt(word("stopped"))), { hidden: true });
      this.start.classList.add("live-start");
      this.buttons = make("div", { className: "live-buttons", role: "group", ariaLabel: title }, this.start, this.stop);
      this.progress = make("progress", { hidden: true });
      this.status = make("p", { className: "live-status", role: "status" });
      this.output = make("div", { className: "live-output", role: "log", ariaLabel: word("output", { title }) });
      this.element = make("div", { className: "live-console" }, this.buttons, this.progress, this.status, this.output);
    }

    run() {
      const request = this.request();
      if (!request) return;
      // Another click while Python loads waits for it, and does not load it again.
      if (Console.busy && !Console.busy.running) return void (Console.next = Console.busy === this ? null : this);
      interrupt?.(word("stopped"));
      Console.busy = this;
      this.running = this.stop.hidden = false;
      this.element.dataset.state = "busy";
      this.status.textContent = word("running");
      this.output.replaceChildren();
      interrupt = (status) => {
        worker.terminate();
        worker = Console.next = null;
        this.finish(status);
      };
      worker ??= new Worker(new URL("live-worker.js", here), { type: "module" });
      worker.onmessage = ({ data }) => Console.busy === this && this.receive(data);
      worker.onerror = () => interrupt?.(word("failed"));
      const text = JSON.stringify({ ...request, imports: page.imports, words: page.words });
      worker.postMessage({ folder, manifest, language: page.language, request: text });
    }

    receive({ loading, done, total, running, printed, answer, failure }) {
      if (loading) {
        const megabytes = (bytes) => Math.round(bytes / 1e6);
        const status = word(`loading ${loading}`, { done: megabytes(done), total: megabytes(total) });
        if (this.status.textContent !== status) this.status.textContent = status;
        Object.assign(this.progress, { hidden: false, max: total, value: done, ariaLabel: status });
      } else if (running) {
        this.running = this.progress.hidden = true;
        this.status.textContent = word("running");
      } else if (printed) {
        this.output.append(printed);
      } else if (failure) {
        this.showError(failure);
        interrupt(word("failed"));
      } else if (answer) {
        if (answer.error) this.showError(answer.error);
        this.onAnswer(answer);
        this.finish(word("finished"));
        const next = Console.next;
        Console.next = null;
        next?.run();
      }
    }

    showError(text) {
      this.output.append(make("div", { className: "live-error" }, text));
    }

    finish(status) {
      if (document.activeElement === this.stop) this.start.focus();
      Console.busy = interrupt = null;
      this.stop.hidden = this.progress.hidden = true;
      this.status.textContent = status;
      this.element.dataset.state = "idle";
    }
  }

  const current = (cell) => ({ title: cell.title, source: cell.editor?.getValue() ?? cell.source });
  // As in a notebook, a cell sees the set-up and the tasks above it.
  const earlier = (cell) =>
    page.cells
      .slice(0, page.cells.indexOf(cell))
      .filter((each) => each.role === "live-setup" || each.check)
      .map(current);

  function titleOf(element) {
    const heading = element.closest("section").querySelector("h1, h2, h3, h4").cloneNode(true);
    heading.querySelector(".headerlink")?.remove();
    return heading.textContent.trim();
  }

  function makeEditor(cell, parent, run) {
    // Tab passes through an editor that it has only just reached, and indents otherwise.
    let indenting = false;
    const editor = CodeMirror(parent, {
      value: cell.source,
      mode: "python",
      theme: "book",
      indentUnit: 4,
      lineNumbers: true,
      lineWrapping: true,
      viewportMargin: Infinity,
      inputStyle: "contenteditable", // which screen readers and phones can follow
      screenReaderLabel: `${word("editor", cell)}. ${word("keys")}`,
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

  // Keep what is typed in the browser's storage, which both editions and all tabs share.
  function keep({ editor, id, source }, status) {
    const key = `softmaxlab/${page.name}/${id}`;
    const attempt = (action) => {
      try {
        action();
      } catch {
        status.textContent = word("not saved");
      }
    };
    const restore = () => {
      const saved = localStorage.getItem(key) ?? source;
      if (saved !== editor.getValue()) editor.setValue(saved);
    };
    const save = () =>
      editor.getValue() === source ? localStorage.removeItem(key) : localStorage.setItem(key, editor.getValue());
    attempt(restore);
    editor.on("changes", () => attempt(save));
    addEventListener("storage", (event) => event.key === key && restore());
  }

  async function download(status) {
    try {
      const notebook = await (await fetch(new URL(`../_sources/${page.name}.ipynb`, here))).json();
      const clear = (id, changes) =>
        Object.assign(notebook.cells.find((each) => each.id === id), { outputs: [], execution_count: null }, changes);
      for (const cell of page.cells.filter((each) => each.editor)) {
        clear(cell.id, { source: cell.editor.getValue() });
        if (cell.check) clear(cell.check.id);
      }
      const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
      make("a", { href: URL.createObjectURL(file), download: `${page.name.split("/").pop()}.ipynb` }).click();
    } catch {
      status.textContent = word("download failed");
    }
  }

  function addEditor(cell, element, checkElement) {
    const dropStoredOutput = () => [element, checkElement].forEach((each) => each?.querySelector(".cell_output")?.remove());
    const console = new Console(cell.check ? "check" : "run", cell.title, () => {
      dropStoredOutput();
      const check = cell.check ? [{ title: word("check"), source: cell.check.source }] : [];
      return { earlier: earlier(cell), cells: [current(cell), ...check] };
    });
    const box = make("div", { className: "live-editor" });
    box.addEventListener("keydown", (event) => event.stopPropagation()); // the theme would turn the page
    element.querySelector(".cell_input").replaceChildren(box);
    cell.editor = makeEditor(cell, box, () => console.run());
    cell.editor.on("changes", dropStoredOutput);
    keep(cell, console.status);
    console.status.textContent ||= word("keys");
    console.buttons.append(
      button("reset", () => confirm(word("confirm reset")) && cell.editor.setValue(cell.source)),
      button("download", () => download(console.status)),
    );
    (checkElement ?? element).querySelector(".cell_input").after(console.element);
  }

  async function addPanel(cell, element) {
    const { draw } = await import(new URL("live-plots.js", here));
    const number = (name, value, limits) => make("input", { name, type: "number", required: true, value, ...limits });
    const choice = (name, options) =>
      make("select", { name }, ...options.map(([value, text]) => make("option", { value }, text)));
    const fields = [
      choice("dataset", manifest.datasets.map((name) => [name, name])),
      number("learning_rate", 0.5, { min: 1e-6, max: 1000, step: "any" }),
      number("degree", 1, { min: 1, max: 10 }),
      choice("penalty", [["", word("no penalty")], ["l2", "L2"], ["l1", "L1"]]),
      number("strength", 0.001, { min: 0, max: 1000, step: "any" }),
    ];
    const [, , , penalty, strength] = fields;
    (penalty.onchange = () => (strength.disabled = !penalty.value))();
    const labels = fields.map((field) => make("label", {}, word(field.name), field));
    const form = make("form", { className: "live-panel", ariaLabel: word("panel") }, make("div", { className: "live-fields" }, ...labels));
    const figures = make("div", { className: "live-figures" });
    const request = () => {
      if (!form.reportValidity()) return null;
      figures.replaceChildren();
      const valueOf = (field) => (field.type === "number" ? Number(field.value) : field.value || null);
      return { earlier: earlier(cell), cells: [], training: Object.fromEntries(fields.map((each) => [each.name, valueOf(each)])) };
    };
    const console = new Console("train", word("panel"), request, ({ trained }) => {
      if (!trained) return;
      const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
      console.output.append(word("accuracy", { training: percent(trained.training), test: percent(trained.test) }));
      figures.append(...draw(trained, { make, word, colours: page.colours }));
    });
    Object.assign(console.start, { type: "submit", onclick: null }); // so that Enter trains too
    form.onsubmit = (event) => {
      event.preventDefault();
      console.run();
    };
    form.append(console.element, figures);
    element.after(form);
  }

  const load = (tag, properties) =>
    new Promise((onload, onerror) => document.head.append(make(tag, { ...properties, onload, onerror })));

  function explainAbsence(key) {
    const [before, after] = word(key, { command: "\n" }).split("\n");
    const command = after === undefined ? [] : [make("code", {}, "python run.py serve"), after];
    tagged("live")[0]?.before(make("p", { className: "live-note" }, before, ...command));
  }

  async function enliven() {
    if (location.protocol === "file:") return explainAbsence("from disk");
    const response = await fetch(`${folder}manifest.json`, { cache: "no-cache" });
    manifest = response.ok && (await response.json());
    if (!manifest) return explainAbsence("not built");
    const editorFiles = `${folder}${manifest.codemirror}/`;
    await Promise.all([
      load("link", { rel: "stylesheet", href: `${editorFiles}codemirror.css` }),
      load("script", { src: `${editorFiles}codemirror.js` }).then(() => load("script", { src: `${editorFiles}python.js` })),
    ]);
    const [editors, checks, panels] = ["live", "live-check", "live-train"].map(tagged);
    for (const cell of page.cells) {
      cell.title = cell.role === "live" ? titleOf(editors[0]) : cell.role;
      if (cell.role === "live") addEditor(cell, editors.shift(), cell.check && checks.shift());
      if (cell.role === "live-train") await addPanel(cell, panels.shift());
    }
    document.documentElement.dataset.live = "";
  }

  enliven();
}
