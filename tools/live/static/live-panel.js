// The lab's training panel.
import { make, tr } from "./live-base.js";
import { Console } from "./live-console.js";
import { draw } from "./live-plots.js";
import { announce, onChange } from "./live-storage.js";

const DATASETS = { digits: tr("digits"), moons: tr("moons"), blobs: tr("blobs"), rings: tr("rings"), xor: tr("xor"), spirals: tr("spirals") };
const PENALTIES = { "": tr("no penalty"), l2: "L2", l1: "L1" };

export function addPanel(cell) {
  const number = (name, value, limits) => make("input", { name, type: "number", required: true, value, ...limits });
  const choice = (name, options) => make("select", { name }, ...Object.entries(options).map(([value, text]) => make("option", { value }, text)));
  const labels = [
    make("label", {}, tr("Dataset"), choice("dataset", DATASETS)),
    make("label", {}, tr("Learning rate η"), number("learning_rate", 0.5, { min: 1e-6, max: 1000, step: "any" })),
    make("label", {}, tr("Degree"), number("degree", 1, { min: 1, max: 10 })),
    make("label", {}, tr("Penalty"), choice("penalty", PENALTIES)),
    make("label", {}, tr("Regularisation strength λ"), number("strength", 0.001, { min: 0, max: 1000, step: "any" })),
  ];
  const fields = labels.map((label) => label.lastChild);
  const valueOf = (field) => (field.type === "number" ? Number(field.value) : field.value || null);
  const training = () => Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  const title = tr("Train your classifier");
  const figures = make("div", { className: "live-figures" });
  const console = new Console({
    label: tr("Train"),
    title,
    request: () => ({ ...cell.request(), training: training() }),
    fingerprint: () => cell.fingerprint + JSON.stringify(training()),
    keepsStale: true, // to compare with the next
    onResult: (result) => {
      const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
      if (result.refusal) result.outputs.push({ output: { traceback: [result.refusal] } });
      figures.replaceChildren(...(result.losses ? draw(result) : []));
      if (!result.losses) return;
      const text = tr("Training accuracy is {training}, and test accuracy is {test}.", { training: percent(result.training), test: percent(result.test) });
      result.outputs.push({ output: { data: { "text/plain": text } } });
    },
  });
  console.staleStatus = tr("This result is out of date: the code or the settings have changed.");
  console.element.append(figures);
  const form = make("form", { className: "live-panel", ariaLabel: title }, make("div", { className: "live-fields" }, ...labels), console.element);
  Object.assign(console.start, { type: "submit", onclick: null }); // so that Enter trains too
  form.oninput = announce;
  form.onsubmit = (event) => {
    event.preventDefault();
    console.run();
  };
  onChange(() => (form.elements.strength.disabled = !form.elements.penalty.value));
  cell.element.after(form);
}
