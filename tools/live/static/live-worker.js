// Python, off the page's thread, so that the page can end an endless loop.
const HOME = "/home/pyodide"; // the working directory, from which Python imports
let python, session, hasSympy;

// Count the bytes of each download, Pyodide's own included.
let onBytes = () => {};
const plainFetch = self.fetch;
self.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.ok) {
    // Pyodide would only log this, and wait for ever.
    postMessage({ failure: `${response.status} ${response.url}` });
  }
  const counter = new WritableStream({ write: (chunk) => onBytes(chunk.length) });
  response.clone().body.pipeTo(counter).catch(fail);
  return response;
};

const fail = (error) => postMessage({ failure: String(error) });
const bytesOf = async (url) => (await fetch(url, { cache: "no-cache" })).arrayBuffer();
const unpack = (bytes) => python.unpackArchive(bytes, "zip", { extractDir: HOME });

function showProgress(loading, files, { sizes }) {
  const total = files.reduce((sum, file) => sum + sizes[file], 0);
  let done = 0;
  onBytes = (count) => postMessage({ loading, done: Math.min((done += count), total), total });
  onBytes(0);
}

async function start(folder, manifest, language) {
  const files = ["pyodide.asm.wasm", "python_stdlib.zip", "numpy.zip", manifest.package];
  showProgress("python", files, manifest);
  const archives = [`${manifest.wheels}/numpy.zip`, manifest.package].map((file) => bytesOf(folder + file));
  const { loadPyodide } = await import(`${folder}${manifest.pyodide}/pyodide.mjs`);
  python = await loadPyodide({ env: { HOME, SOFTMAXLAB_LANGUAGE: language } });
  python.setStdin({ error: true });
  (await Promise.all(archives)).forEach(unpack);
  session = python.pyimport("live_session");
}

async function loadSympy(folder, manifest) {
  showProgress("sympy", ["sympy.zip"], manifest);
  unpack(await bytesOf(`${folder}${manifest.wheels}/sympy.zip`));
  python.pyimport("importlib").invalidate_caches();
  python.pyimport("sympy");
  hasSympy = true;
}

self.addEventListener("unhandledrejection", ({ reason }) => fail(reason));
self.onmessage = async ({ data: { folder, manifest, language, request } }) => {
  try {
    if (!session) await start(folder, manifest, language);
    if (!hasSympy && session.needs_sympy(request)) await loadSympy(folder, manifest);
    onBytes = () => {};
    postMessage({ running: true });
    postMessage({ answer: JSON.parse(session.run(request, (printed) => postMessage({ printed }))) });
  } catch (error) {
    fail(error);
  }
};
