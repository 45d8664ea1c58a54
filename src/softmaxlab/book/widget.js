// Replaces a still picture's note with sliders that choose among ready-made frames.
const addSliders = (figure, { sliders, frames }) => {
  if (figure.querySelector(".widget-controls")) return;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const image = figure.querySelector("img");
  const note = figure.querySelector(".widget-still");
  const controls = make("div", { className: "widget-controls mathjax_ignore" });
  const rows = sliders.map(({ label, stops, start }) => {
    const input = make("input", { type: "range", max: stops.length - 1, value: start, autocomplete: "off" });
    const value = make("span", { ariaHidden: "true", style: "min-width:4.5em" });
    const row = make("label", { style: "display:flex;flex-wrap:wrap;gap:0 .8em;align-items:center;max-width:32em" });
    const track = make("span", { style: "display:flex;flex:1 0 18em;gap:.8em;align-items:center" });
    input.style = "flex:1;min-width:0;height:2em";
    track.append(input, value); // on a phone they take a line of their own
    row.append(make("span", { textContent: label, style: "min-width:9em" }), track);
    controls.append(row);
    return { label, stops, input, value };
  });
  const update = () => {
    let frame = 0;
    for (const { stops, input, value } of rows) {
      frame = frame * stops.length + input.valueAsNumber;
      value.textContent = input.ariaValueText = stops[input.valueAsNumber];
    }
    image.src = frames[frame];
    const settings = rows.map((row) => `${row.label} = ${row.value.textContent}`);
    note.textContent = settings.join(", ");
  };
  controls.addEventListener("input", update);
  // After Back, a browser may restore the thumbs without an input event.
  window.addEventListener("pageshow", () => setTimeout(update));
  // JupyterLab would take the arrow keys to move between cells.
  controls.dataset.lmSuppressShortcuts = "true";
  note.style.display = "none";
  note.after(controls);
  update();
};
