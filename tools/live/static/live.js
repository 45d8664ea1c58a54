// Starts the editors, or says why there are none. See docs/browser.md.
// This is no module, since a page opened from disk could not load one.
{
  const page = JSON.parse(document.getElementById("live-page").textContent);
  const here = document.currentScript.src;
  const tr = (text) => page.words[text] ?? text;

  function explain(text) {
    const [before, after] = text.split("{command}");
    const note = Object.assign(document.createElement("p"), { className: "live-note", textContent: before });
    if (after) note.append(Object.assign(document.createElement("code"), { textContent: "python run.py serve" }), after);
    document.querySelector("div.cell.tag_live").before(note);
  }

  async function start() {
    if (location.protocol === "file:") {
      return explain(tr("To edit and run this code in the page, serve the book with the command {command} and open the address that it prints."));
    }
    const folder = new URL(`../${page.folder}`, here).href;
    const response = await fetch(`${folder}manifest.json`, { cache: "no-cache" });
    const manifest = response.ok && (await response.json());
    if (!manifest) {
      return explain(tr("This copy of the book was built without Python for the browser. Download the notebook, or build the book again with a network."));
    }
    const files = Object.entries(manifest).map(([name, [path, size]]) => [name, { url: folder + path, size }]);
    window.livePage = { ...page, files: Object.fromEntries(files) };
    await import(new URL("live-main.js", here));
  }

  start();
}
