"""Repack wheels for a quick start. The build runs this file in Pyodide, under Node.

Most of an import's time goes on compiling, and only Pyodide's own version of Python can
write its bytecode.
"""

import py_compile
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED_SUFFIXES = {".pyi", ".h", ".a", ".c", ".pxd"}


def repack(wheels: list[str], modules: list[str], target: str) -> None:
    """Zip the wheels without tests, with bytecode for all that the modules import."""
    folder = Path(f"{target}.files").resolve()
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            archive.extractall(folder)
    sys.path.insert(0, str(folder))
    for module in modules:
        import_module(module)
    imported = {getattr(each, "__file__", None) for each in [*sys.modules.values()]}
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for file in sorted(each for each in folder.rglob("*") if each.is_file()):
            name = file.relative_to(folder)
            if file.suffix == ".py" and str(file) in imported:
                bytecode = py_compile.compile(
                    file, "module.pyc", str(name), doraise=True
                )
                archive.write(bytecode, name.with_suffix(".pyc"))
            elif "tests" not in name.parts and file.suffix not in UNUSED_SUFFIXES:
                archive.write(file, name)
