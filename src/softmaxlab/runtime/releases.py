"""Fetch pinned releases with Deno and pip, so that the user's mirrors are used."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from deno import find_deno_bin
from platformdirs import user_cache_path

from softmaxlab.i18n import tr

PINS = tomllib.loads(Path(__file__).with_name("pins.toml").read_text("utf-8"))
DENO_SETTINGS = {
    "DENO_NO_UPDATE_CHECK": "1",
    "DENO_TLS_CA_STORE": "mozilla,system",  # a campus proxy has its own certificate
    "NO_COLOR": "1",
}


class Unavailable(OSError):
    """A file could not be fetched or prepared. The message gives the remedy."""


def cached(name: str) -> Path:
    """Return a path in the user's cache."""
    return user_cache_path("softmaxlab") / "runtime" / name


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield a draft of a folder, which takes its name only once it is complete."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as work:
        (draft := Path(work, "draft")).mkdir()
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # or else another process has just made it
                raise


def run_tool(command: list[str], folder: Path, failure: str) -> None:
    """Run Deno or pip in a folder, or raise Unavailable with the end of its errors."""
    settings = DENO_SETTINGS | {"DENO_DIR": str(folder / "deno")} | dict(os.environ)
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True)
    if done.returncode:
        raise Unavailable(f"{failure}\n{done.stderr.decode(errors='replace')[-500:]}")


def fetch(name: str) -> Path:
    """Return the folder of a release in pins.toml, downloading it the first time."""
    pin = PINS[name]
    if (folder := cached(f"{name}-{pin['version']}")).exists():
        return folder
    failure = tr(
        "{name} could not be downloaded. Connect to the network, or name a mirror in "
        "pip's settings and in NPM_CONFIG_REGISTRY.",
        name=folder.name,
    )
    with filling(folder) as draft:
        if "files" in pin:
            command = [find_deno_bin(), "cache", "--no-config", "--no-lock"]
            command += ["--node-modules-dir=auto", f"npm:{name}@{pin['version']}"]
            run_tool(command, draft.parent, failure)
            for file in pin["files"]:
                shutil.copy(draft.parent / "node_modules" / name / file, draft)
        else:
            command = [sys.executable, "-m", "pip", "download", "--retries=1"]
            command += ["--no-deps", "--only-binary=:all:", *PINS["pyodide"]["tags"]]
            run_tool([*command, f"{name}=={pin['version']}"], draft, failure)
        files = sorted(draft.iterdir(), key=lambda file: file.name)
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
        if digest != pin["sha256"]:
            wrong = tr(
                "{name} lacks its pinned SHA-256. Try another mirror.", name=name
            )
            raise Unavailable(f"{wrong}\n{digest}")
    return folder
