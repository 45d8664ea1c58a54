"""The files that run Python in a page: fetched once, checked, and put in the site."""

import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polib

import softmaxlab
from tools.live import bytecode, session


class Pinned(NamedTuple):
    """A release on npm (``name@version``) or on PyPI (``name==version``)."""

    requirement: str
    file: str
    sha256: str


PYODIDE = Pinned(
    "pyodide@314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
CODEMIRROR = Pinned(
    "codemirror@5.65.21",
    "codemirror-5.65.21.tgz",
    "b26d9d7ae0f42e34b44a8f7667d29a3ab0d3df88d0e79c0dad39dc03ba43f6dc",
)
NUMPY = Pinned(
    "numpy==2.6.0rc1",
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
)
SYMPY = Pinned(
    "sympy==1.14.0",
    "sympy-1.14.0-py3-none-any.whl",
    "e091cc3e99d2141a0ba2847328f5479b05d94a6635cb96148ccb3f34671bd8f5",
)
MPMATH = Pinned(
    "mpmath==1.3.0",
    "mpmath-1.3.0-py3-none-any.whl",
    "a0b2b9fe80bbcd81a6647ff13108738cfb482d481d826cc0e02f5b35e5c88d2c",
)
PINNED = (PYODIDE, CODEMIRROR, NUMPY, SYMPY, MPMATH)
# Pyodide's Python and its platform, which NumPy's wheel must match.
WHEEL_TAGS = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
UNPACKED = {
    PYODIDE: [
        *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
        *("python_stdlib.zip", "pyodide-lock.json"),
    ],
    CODEMIRROR: [
        *("lib/codemirror.js", "lib/codemirror.css", "mode/python/python.js"),
        "LICENSE",
    ],
}
# Each archive that a page loads: its wheels, and the modules to compile beforehand.
REPACKED = {
    "numpy.zip": ([NUMPY.file], ["numpy", "numpy.random"]),
    "sympy.zip": ([SYMPY.file, MPMATH.file], ["sympy", "sympy.tensor.tensor"]),
}
IN_NODE = """
import { readFileSync, writeFileSync } from "node:fs";
const [pyodide, program, json] = process.argv.slice(1);
const python = await (await import(pyodide)).loadPyodide();
python.runPython(readFileSync(program, "utf8"));
for (const [target, [wheels, modules]] of Object.entries(JSON.parse(json))) {
  for (const wheel of wheels) python.FS.writeFile(wheel, readFileSync(`../${wheel}`));
  python.globals.get("repack")(wheels, modules, target);
  writeFileSync(target, python.FS.readFile(target));
}
"""
NOT_SHIPPED = {"book", "marking"}  # folders of the package that no page can run
DATASETS = ("moons", "blobs", "rings", "xor", "spirals", "digits")
PACKAGE, MANIFEST = "softmaxlab.zip", "manifest.json"


class Unavailable(Exception):
    """A file could not be fetched. The message gives the cause and the remedy."""


def fetch(pinned: Pinned, cache: Path) -> None:
    """Download a release with the user's own npm or pip, so that mirrors work."""
    if (cache / pinned.file).exists():
        return
    if "==" in pinned.requirement:
        client = [sys.executable, "-m", "pip", "download", "--no-deps", "--retries=1"]
        client += ["--only-binary=:all:", *WHEEL_TAGS]
    elif npm := shutil.which("npm"):
        client = [npm, "pack", "--fetch-retries=0"]
    else:
        raise Unavailable("npm was not found. Install Node.js, which includes it.")
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache) as folder:
        done = subprocess.run(
            [*client, pinned.requirement], cwd=folder, capture_output=True, check=False
        )
        if done.returncode or not (file := Path(folder, pinned.file)).exists():
            raise Unavailable(
                f"{pinned.requirement} could not be downloaded. Connect to the "
                f"network, or give npm and pip a mirror.\n{_error_of(done)}"
            )
        if hashlib.sha256(file.read_bytes()).hexdigest() != pinned.sha256:
            raise Unavailable(
                f"{pinned.file} does not have its pinned SHA-256. Try another mirror."
            )
        file.replace(cache / pinned.file)


def repacked(cache: Path, pyodide: Path) -> Path:
    """Return the folder of the repacked wheels, which is made once for each recipe."""
    recipe = repr((PINNED, REPACKED)).encode() + Path(bytecode.__file__).read_bytes()
    folder = cache / f"repacked-{hashlib.sha256(recipe).hexdigest()[:8]}"
    if folder.exists():
        return folder
    if not (node := shutil.which("node")):
        raise Unavailable("node was not found. Install Node.js.")
    program = [node, "--input-type=module", "--eval", IN_NODE]
    arguments = [
        pyodide.resolve().as_uri(),
        bytecode.__file__,
        json.dumps(REPACKED),
    ]
    with TemporaryDirectory(dir=cache) as work:
        done = subprocess.run(
            program + arguments, cwd=work, capture_output=True, check=False
        )
        if done.returncode:
            raise Unavailable(
                f"Pyodide did not run. It needs Node.js 20+.\n{_error_of(done)}"
            )
        Path(work).rename(folder)
    return folder


def _error_of(done: subprocess.CompletedProcess) -> str:
    return done.stderr.decode(errors="replace").strip()[-500:]


def publish(cache: Path, folder: Path) -> None:
    """Fill the site's folder. Its manifest is null if that raises Unavailable."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / MANIFEST).write_text("null")
    for pinned in PINNED:
        fetch(pinned, cache)
    for pinned, members in UNPACKED.items():
        (target := folder / Path(pinned.file).stem).mkdir()
        with tarfile.open(cache / pinned.file) as archive:
            for member in members:
                content = archive.extractfile(f"package/{member}").read()
                (target / Path(member).name).write_bytes(content)
    wheels = repacked(cache, folder / Path(PYODIDE.file).stem / "pyodide.mjs")
    (folder / wheels.name).mkdir()
    for name in REPACKED:
        shutil.copy(wheels / name, folder / wheels.name)
    write_package(folder / PACKAGE)
    files = (each for each in folder.rglob("*") if each.is_file())
    manifest = {
        "pyodide": Path(PYODIDE.file).stem,
        "codemirror": Path(CODEMIRROR.file).stem,
        "wheels": wheels.name,
        "package": PACKAGE,
        "datasets": DATASETS,
        "sizes": {each.name: each.stat().st_size for each in files},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest))


def write_package(path: Path) -> None:
    """Zip the package's own modules, the worker's program and the datasets."""
    package = Path(softmaxlab.__file__).parent
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted([*package.rglob("*.py"), *package.rglob("library.po")]):
            name = file.relative_to(package.parent)
            if NOT_SHIPPED.isdisjoint(name.parts):
                archive.write(file, name)
        archive.write(session.__file__, "live_session.py")
        archive.write(polib.__file__, "polib.py")  # it reads the Chinese diagnoses
        for name in DATASETS:
            archive.writestr(f"{session.DATA.name}/{name}.npz", split_of(name))


def split_of(name: str) -> bytes:
    """A dataset's training and test set, since the page has no scikit-learn."""
    from sklearn.model_selection import train_test_split

    dataset, file = softmaxlab.load_dataset(name), io.BytesIO()
    X, y = dataset.X.to_numpy(float), dataset.y.to_numpy(int)
    np.savez(file, *train_test_split(X, y, stratify=y, random_state=0))
    return file.getvalue()
