// Deno runs this for sandbox.py, in Pyodide's folder. It carries lines between guest.py
// and the marker. A submission can reach all of it, so nothing here is trusted.
import { Buffer } from "node:buffer";
import { cpuUsage } from "node:process";
import { pathToFileURL } from "node:url";

const chunk = new Uint8Array(1 << 16);

function receive() {
  const chunks = [];
  do {
    const size = Deno.stdin.readSync(chunk);
    if (size === null) Deno.exit(); // the marker has ended
    chunks.push(chunk.slice(0, size));
  } while (chunks.at(-1).at(-1) !== 10);
  return Buffer.concat(chunks).toString();
}

function exchange(line) {
  let bytes = Buffer.from(`${line}\n`);
  while (bytes.length) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
  return receive();
}

function cpuSeconds() {
  const { user, system } = cpuUsage();
  return (user + system) / 1e6;
}

const folder = Deno.args[0];
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const python = await loadPyodide({
  indexURL: `${folder}/`,
  env: { HOME: "/home/pyodide", PYTHONHASHSEED: "0" },
  stdin: () => null,
  stdout() {},
  stderr() {},
});
const guest = new Uint8Array(Buffer.from(receive(), "base64"));
for (const archive of [Deno.readFileSync(`${folder}/numpy.zip`), guest]) {
  python.unpackArchive(archive, "zip", { extractDir: "/home/pyodide" });
}
Deno.permissions.revokeSync({ name: "read" });
python.pyimport("softmaxlab.lab.marking.guest").main(exchange, cpuSeconds);
