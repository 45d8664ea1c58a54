// Python, off the page's thread, so that the page can end an endless loop.
// It loads what a request needs, says so, and runs the request when it is told to go.
const HOME = "/home/pyodide"; // the working directory, from which Python imports
const PROGRESS_INTERVAL = 100; // ms
const unpacked = new Set();
let python, session, pending;

// Count the bytes of each download, Pyodide's own included.
let onBytes = () => {};
const plainFetch = self.fetch;
self.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.ok) fail(`${response.status} ${response.url}`); // Pyodide would wait for ever
  const counter = new WritableStream({ write: (chunk) => onBytes(chunk.length) });
  response.clone().body.pipeTo(counter).catch(fail);
  const isUntyped = response.url.endsWith(".wasm") && response.headers.get("Content-Type") !== "application/wasm";
  return isUntyped ? new Response(response.body, { headers: { "Content-Type": "application/wasm" } }) : response;
};

const fail = (error) => postMessage({ failure: String(error) });
const bytesOf = async ({ url }) => (await fetch(url, { cache: "no-cache" })).arrayBuffer();
const unpack = (bytes) => python.unpackArchive(bytes, "zip", { extractDir: HOME });

function showProgress(loading, files) {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  onBytes = (count) => postMessage({ loading, done: Math.min((done += count), total), total });
  onBytes(0);
}

async function start(files, language) {
  const archives = [files["numpy.zip"], files["softmaxlab.zip"]];
  showProgress("python", [files["pyodide.asm.wasm"], files["python_stdlib.zip"], ...archives]);
  const downloads = archives.map(bytesOf);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(files[name].url)),
  );
  const indexURL = new URL(".", files["pyodide.js"].url).href;
  python = await loadPyodide({ indexURL, createPyodideModule, env: { HOME, SOFTMAXLAB_LANGUAGE: language } });
  python.setStdin({ error: true });
  (await Promise.all(downloads)).forEach(unpack);
  session = python.pyimport("tools.live.session");
}

async function prepare({ files, language, request }) {
  if (!session) await start(files, language);
  for (const name of session.archives_needed(request).toJs().filter((each) => !unpacked.has(each))) {
    showProgress(name, [files[`${name}.zip`]]);
    unpack(await bytesOf(files[`${name}.zip`]));
    python.pyimport("importlib").invalidate_caches();
    unpacked.add(name);
  }
  onBytes = () => {};
  pending = request;
  postMessage({ loaded: true });
}

let lastProgress = 0;

function send(json) {
  const message = JSON.parse(json);
  if ("progress" in message) {
    if (performance.now() - lastProgress < PROGRESS_INTERVAL) return;
    lastProgress = performance.now();
  }
  postMessage(message);
}

self.addEventListener("unhandledrejection", ({ reason }) => fail(reason));
self.onmessage = async ({ data }) => {
  try {
    if (data.go) postMessage({ answer: JSON.parse(session.run(pending, send)) });
    else await prepare(data);
  } catch (error) {
    fail(error);
  }
};
