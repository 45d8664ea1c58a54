// Deno runs this for archives.py. It writes the job's archive into the folder "draft".
import { pathToFileURL } from "node:url";

const { name, pyodide, wheels, modules } = JSON.parse(Deno.args[0]);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
// Without indexURL, Pyodide reads its folder off a stack trace, and misreads "a (1)".
const python = await loadPyodide({ indexURL: `${pyodide}/` });
python.runPython(Deno.readTextFileSync(new URL("bytecode.py", import.meta.url)));

function repack(sources, target) {
  sources.forEach((source, number) => python.FS.writeFile(`${number}.zip`, Deno.readFileSync(source)));
  python.globals.get("repack")(sources.map((_, number) => `${number}.zip`), modules, target);
  Deno.writeFileSync(`draft/${target}`, python.FS.readFile(target));
}

repack(wheels, `${name}.zip`);
if (name === "numpy") repack([`${pyodide}/python_stdlib.zip`], "python_stdlib.zip");
