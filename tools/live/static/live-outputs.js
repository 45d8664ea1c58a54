// Shows outputs, which have a notebook's format. They may come from any file that was opened.
import { joined, load, make } from "./live-base.js";

// Add an output to a list, joining text to the text before it.
export function addOutput(outputs, entry) {
  const last = outputs.at(-1);
  if (entry.output.text && last?.output.text && last.id === entry.id && last.output.name === entry.output.name) {
    last.output.text += entry.output.text;
  } else {
    outputs.push(entry);
  }
}

const elements = new WeakMap(); // so that a figure is drawn once, however much follows it

export function showOutputs(box, outputs) {
  box.replaceChildren(...outputs.map(({ output }) => elementOf(output)));
}

function elementOf(output) {
  if (output.text) return make("div", { className: "live-printed", tabIndex: 0 }, joined(output.text));
  if (output.traceback) return make("div", { className: "live-error" }, [output.traceback].flat().join("\n"));
  if (!elements.has(output)) elements.set(output, displayed(output.data ?? {}));
  return elements.get(output);
}

function displayed(data) {
  const element = make("div", {}, joined(data["text/plain"] ?? ""));
  const html = data["text/html"] ?? data["image/svg+xml"];
  if (html) {
    load("purify.min.js").then(() => {
      Object.assign(element, { className: "live-rich", tabIndex: 0 });
      element.innerHTML = DOMPurify.sanitize(joined(html), { FORBID_TAGS: ["style", "form"] });
    });
  }
  return element;
}
