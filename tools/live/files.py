"""Fill the site's folder with the files that run Python in a page."""

import io
import json
import shutil
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

import softmaxlab
from softmaxlab.runtime import archives
from softmaxlab.runtime.releases import PINS, fetch
from tools.live import session, training

SCRIPTS = ("codemirror", "markdown-it", "dompurify")
NOT_SHIPPED = ("book/benchmark", "book/experiments", "book/figures", "data")
NOT_SHIPPED += ("evaluation", "lab/marking", "plots", "tuning")
PACKAGE, MANIFEST = "softmaxlab.zip", "manifest.json"


def publish(folder: Path, page_files: dict[str, bytes]) -> None:
    """The manifest gives each file's address and size. It is null after a failure."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / MANIFEST).write_text("null")
    sources = [archives.prepared(name).parent for name in PINS["archives"]]
    for source in [*sources, *map(fetch, SCRIPTS)]:
        (target := folder / source.name).mkdir()
        for file in source.iterdir():  # not every server has a type for .mjs
            shutil.copyfile(file, target / file.name.replace(".mjs", ".js"))
    write_package(folder / PACKAGE, page_files)
    manifest = {
        file.name: [file.relative_to(folder).as_posix(), file.stat().st_size]
        for file in folder.rglob("*.*")
        if file.is_file()
    }
    write_licences(folder / "licences")
    (folder / MANIFEST).write_text(json.dumps(manifest))


def write_licences(folder: Path) -> None:
    """Give each licence an address that has no version in it."""
    folder.mkdir()
    for name in SCRIPTS:
        shutil.copyfile(fetch(name) / "LICENSE", folder / f"{name}.txt")
    for name in (name for each in PINS["archives"].values() for name in each["wheels"]):
        with ZipFile(next(fetch(name).iterdir())) as wheel:
            found = [each for each in wheel.namelist() if "LICENSE" in each]
            found = found or [each for each in wheel.namelist() if "METADATA" in each]
            (folder / f"{name}.txt").write_bytes(b"\n\n".join(map(wheel.read, found)))
    polib = next(each for each in distribution("polib").files if each.name == "LICENSE")
    shutil.copyfile(polib.locate(), folder / "polib.txt")


def write_package(path: Path, page_files: dict[str, bytes]) -> None:
    """Zip the package, the worker's program and the datasets."""
    archives.write_package(path, without=NOT_SHIPPED)
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        for module in (session, training):
            archive.write(module.__file__, f"{module.__name__.replace('.', '/')}.py")
        for name in training.DATASETS:
            archive.writestr(f"{training.FOLDER}/{name}.npz", split_of(name))
        for name, content in page_files.items():
            archive.writestr(name, content)


def split_of(name: str) -> bytes:
    """A dataset's training and test set, since the page has no scikit-learn."""
    from sklearn.model_selection import train_test_split

    dataset, file = softmaxlab.load_dataset(name), io.BytesIO()
    X, y = dataset.X.to_numpy(float), dataset.y.to_numpy(int)
    np.savez(file, *train_test_split(X, y, stratify=y, random_state=0))
    return file.getvalue()
