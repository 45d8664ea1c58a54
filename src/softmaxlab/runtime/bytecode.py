"""Repack libraries for a quick start. compile.js runs this file in Pyodide.

Most of an import's time goes on compiling, and only Pyodide's own version of Python can
write its bytecode.
"""

import py_compile
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED_SUFFIXES = {".pyi", ".h", ".a", ".c", ".pxd"}


def repack(sources: list[str], modules: list[str], target: str) -> None:
    """Merge zip files without tests, with bytecode for all that the modules import."""
    folder = Path(f"{target}.files").resolve()
    for source in sources:
        with ZipFile(source) as archive:
            archive.extractall(folder)
    sys.path.append(str(folder))
    for module in modules:
        import_module(module)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for file in sorted(each for each in folder.rglob("*") if each.is_file()):
            name = file.relative_to(folder)
            module = ".".join(name.with_suffix("").parts).removesuffix(".__init__")
            if file.suffix == ".py" and module in sys.modules:
                py_compile.compile(str(file), "module.pyc", str(name), doraise=True)
                archive.write("module.pyc", name.with_suffix(".pyc"))
            elif "tests" not in name.parts and file.suffix not in UNUSED_SUFFIXES:
                archive.write(file, name)
