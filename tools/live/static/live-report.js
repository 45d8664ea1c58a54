// The assignment's report. What is missing or out of date runs first, so that it is true of the code.
import { fingerprint, make, tr } from "./live-base.js";
import { cells, editable } from "./live-cells.js";
import { Console } from "./live-console.js";
import { downloadButton, fileLink, stem, theBook } from "./live-keeping.js";
import { filledIn } from "./live-notebook.js";
import { onChange } from "./live-storage.js";

export function addReport(cell) {
  let book, running;
  const links = make("div", { className: "live-made", role: "status" });
  const console = new Console({
    label: tr("Make my report"),
    title: tr("Make my report"),
    request: () => ({ ...cell.request(), report: filledIn(book) }),
    fingerprint: () => fingerprint(editable.map((each) => each.text)),
    onResult: ({ html }) => {
      const link = fileLink(html, `${stem}-report.html`, "text/html");
      links.replaceChildren(make("p", {}, tr("If the report was not downloaded, save it from here:"), " ", link), ...unfinished());
      link.click();
    },
  });
  onChange(() => console.isCurrent || links.replaceChildren());
  console.stop.onclick = () => (running ?? console).interrupt();
  console.start.onclick = async () => {
    if (console.element.dataset.state === "busy") return;
    console.element.dataset.state = "busy";
    console.stop.hidden = false;
    links.replaceChildren();
    book = await theBook().catch(() => alert(tr("The notebook could not be fetched. Check your connection.")));
    const isReady = book && (await runTheRest());
    console.element.dataset.state = "idle";
    console.stop.hidden = true;
    links.replaceChildren(isReady ? "" : tr("The report was not made, because some code did not finish."));
    if (isReady) console.run();
  };

  async function runTheRest() {
    let hasEnded = true;
    while (hasEnded && (running = editable.find((each) => each.console && !each.console.isCurrent)?.console)) {
      console.say(tr("Running “{title}”, further up the page…", running));
      console.isHeld = true;
      hasEnded = await running.run();
    }
    running = console.isHeld = null;
    console.refresh();
    return hasEnded;
  }

  console.buttons.append(downloadButton());
  cell.element.append(make("div", { className: "live-panel live-report" }, console.element, links));
}

function unfinished() {
  const isUnfinished = (cell) => (cell.is("answer") ? !cell.text.trim() : cell.console && !cell.console.result?.passed);
  const items = cells.filter(isUnfinished).map((cell) => make("li", {}, cell.title));
  return items.length ? [make("p", {}, tr("These are not finished:")), make("ul", {}, ...items)] : [];
}
