"""The archives that Pyodide unpacks: libraries with their bytecode, and the package."""

import hashlib
import json
import shutil
from collections.abc import Collection
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import polib
from deno import find_deno_bin

from softmaxlab.i18n import tr
from softmaxlab.runtime.releases import PINS, cached, fetch, filling, run_tool

HERE = Path(__file__).parent


def prepared(name: str) -> Path:
    """Return an archive of pins.toml, which is compiled the first time.

    The folder of ``"numpy"`` also holds Pyodide, and is the ``indexURL`` to give it.
    """
    recipe = PINS["archives"][name]
    inputs = repr([recipe, *(PINS[each] for each in ["pyodide", *recipe["wheels"]])])
    digest = hashlib.sha256(inputs.encode() + (HERE / "bytecode.py").read_bytes())
    if not (folder := cached(f"{name}-{digest.hexdigest()[:8]}")).exists():
        pyodide = fetch("pyodide")
        wheels = [str(next(fetch(each).iterdir())) for each in recipe["wheels"]]
        job = recipe | {"name": name, "pyodide": str(pyodide), "wheels": wheels}
        with filling(folder) as draft:
            if name == "numpy":
                shutil.copytree(pyodide, draft, dirs_exist_ok=True)
            command = [find_deno_bin(), "run", "--no-config", "--allow-read"]
            command += [
                "--allow-write=draft",
                str(HERE / "compile.js"),
                json.dumps(job),
            ]
            run_tool(command, draft.parent, tr("Pyodide did not run."))
    return folder / f"{name}.zip"


def write_package(path: Path, without: Collection[str] = ()) -> None:
    """Zip the package's modules and messages, but for paths such as ``"lab/tasks"``."""
    package = HERE.parent
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(package.rglob("*")):
            name = file.relative_to(package)
            wanted = file.suffix in (".py", ".css") or file.match("messages/*.po")
            if wanted and not any(map(name.is_relative_to, without)):
                archive.write(file, "softmaxlab" / name)
        archive.write(polib.__file__, "polib.py")  # it reads the Chinese messages
