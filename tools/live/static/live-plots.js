// The training panel's pictures. Each one's caption is also its text alternative.
import { make, page, tr } from "./live-base.js";

const SIDE = 600; // pixels, about twice what is shown, for sharp screens
const PIXELS = 8; // along a digit's side
const BRIGHTEST = 16;

function regions(context, { regions, points, labels }, colours) {
  const cell = SIDE / regions.length;
  regions.forEach((row, top) =>
    row.forEach((label, left) => {
      context.fillStyle = `${colours[label]}40`;
      context.fillRect(left * cell, top * cell, cell, cell);
    }),
  );
  context.strokeStyle = "#222";
  points.forEach(([x, y], at) => {
    // A circle, a square or a triangle, so that colour is not the only cue.
    const corners = [24, 4, 3][labels[at] % 3];
    context.beginPath();
    for (let corner = 0; corner < corners; corner++) {
      const angle = (2 * Math.PI * (corner + 0.5)) / corners;
      const radius = corners > 4 ? 6 : 8;
      context.lineTo(x * SIDE + radius * Math.sin(angle), y * SIDE + radius * Math.cos(angle));
    }
    context.closePath();
    context.fillStyle = colours[labels[at]];
    context.fill();
    context.stroke();
  });
}

function digits(context, { images, labels, predicted }) {
  const columns = 8;
  const [width, height, dot] = [SIDE / columns, SIDE / Math.ceil(images.length / columns), 8];
  context.textAlign = "center";
  images.forEach((image, at) => {
    const [left, top] = [(at % columns) * width + 5, Math.floor(at / columns) * height + 12];
    image.forEach((ink, pixel) => {
      context.fillStyle = `rgb(0 0 0 / ${ink / BRIGHTEST})`;
      context.fillRect(left + (pixel % PIXELS) * dot, top + Math.floor(pixel / PIXELS) * dot, dot, dot);
    });
    const right = predicted[at] === labels[at];
    context.fillStyle = right ? "#222" : "#b3261e";
    context.fillText(right ? predicted[at] : `${predicted[at]}≠${labels[at]}`, left + (PIXELS * dot) / 2, top + 92);
  });
}

function lossCurve(context, { first, losses, steps }, colour, axisLabel) {
  const [left, right, top, bottom] = [95, SIDE - 40, 30, SIDE - 80];
  const highest = Math.max(first, ...losses) || 1;
  const line = (points) => {
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
  };
  context.fillStyle = context.strokeStyle = "#222";
  line([[left, top], [left, bottom], [right, bottom]]);
  for (const fraction of [0, 0.5, 1]) {
    context.textAlign = "right";
    context.fillText(rounded(fraction * highest), left - 10, bottom + fraction * (top - bottom) + 8, left - 15);
    context.textAlign = "center";
    context.fillText(fraction * steps, left + fraction * (right - left), bottom + 30);
  }
  context.fillText(axisLabel, (left + right) / 2, bottom + 65);
  Object.assign(context, { strokeStyle: colour, lineWidth: 3 });
  const point = (fraction, loss) => [left + fraction * (right - left), bottom + (loss / highest) * (top - bottom)];
  line([point(0, first), ...losses.map((loss, at) => point((at + 0.5) / losses.length, loss))]);
}

const rounded = (number) => (Math.abs(number) < 1e4 ? String(Number(number.toPrecision(3))) : number.toExponential(1));

export function draw(trained) {
  const figure = (caption, paint, ...options) => {
    const canvas = make("canvas", { width: SIDE, height: SIDE, role: "img", ariaLabel: caption });
    paint(Object.assign(canvas.getContext("2d"), { font: "24px sans-serif" }), trained, ...options);
    return make("figure", {}, canvas, make("figcaption", { ariaHidden: "true" }, caption));
  };
  const { first, losses, steps } = trained;
  const curve = tr("The mini-batch loss, with its penalty, starts at {first} and ends near {last}. After the start, each point is the mean of {count} steps.", {
    first: rounded(first),
    last: rounded(losses.at(-1)),
    count: steps / losses.length,
  });
  return [
    trained.regions
      ? figure(tr("Decision regions, with the training set."), regions, page.colours)
      : figure(tr("Test images and predictions. A mistake shows its true label after ≠."), digits),
    figure(curve, lossCurve, page.colours[0], tr("SGD steps")),
  ];
}
