// One Python for the page. Jobs wait their turn, and none is dropped.
// A job has a title, a request, and `hear`, which gets the worker's messages.
import { page } from "./live-base.js";

const queue = [];
let worker;

export function submit(job) {
  queue.push(job);
  if (queue.length === 1) startFirst();
  else tellTheWaiting();
}

// Only code that is running has to be stopped by ending Python. A download goes on.
export function cancel(job) {
  if (job === queue[0] && job.isRunning) {
    restart();
    if (!queue.length) warm(job.request);
  } else if (job === queue[0]) {
    Object.assign(job, { isCancelled: true, title: null, hear() {} });
  } else if (queue.includes(job)) {
    queue.splice(queue.indexOf(job), 1);
  }
}

// Load all that a request would need, and run none of its code.
export const warm = (request) => submit({ request: { ...request, warm: true }, hear() {} });

function startFirst() {
  if (!queue.length) return;
  if (!worker) {
    worker = new Worker(new URL("live-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => receive({ failure: event.message || "live-worker.js" });
  }
  const request = JSON.stringify({ columns: 72, ...queue[0].request });
  worker.postMessage({ files: page.files, language: page.language, request });
  tellTheWaiting();
}

function tellTheWaiting() {
  if (queue[0].title) queue.slice(1).forEach((job) => job.hear({ waiting: queue[0].title }));
}

function restart() {
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  worker = null;
  next();
}

function next() {
  queue.shift();
  startFirst();
}

function receive(message) {
  const [job] = queue;
  if (!job) return;
  if (message.loading) return queue.forEach((each) => each.hear(message));
  if (message.loaded && job.isCancelled) return next();
  if (message.loaded) {
    job.isRunning = true;
    worker.postMessage({ go: true });
    tellTheWaiting();
  }
  if (message.failure) restart();
  if (message.answer) next();
  job.hear(message);
}
