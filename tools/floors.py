"""Test on the oldest dependencies: `python -m tools.floors FOLDER [PYTEST…]`.

They are installed into the folder, which goes ahead of the pinned ones on the path.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A warning fails a test, and these two come from an old library beside a new one.
PYPARSING = "pyparsing<3.3"  # later ones deprecate names that old matplotlib uses
OLD_SCIKIT_LEARN = "-Wignore:Passing a non-Collection iterable to parametrize"
NO_NEW_PLUGIN = "-pno:platformdirs"  # the locked version has one, and the oldest none


def floors() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [each.replace(">=", "==") for each in project["dependencies"]]


def main(folder: str, *arguments: str) -> int:
    if sys.version_info[:2] != (3, 11):
        sys.exit("The oldest dependencies have wheels for Python 3.11, so use that.")
    shutil.rmtree(folder, ignore_errors=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
    install += ["--only-binary", ":all:", "--no-warn-conflicts", "--target", folder]
    subprocess.run([*install, *floors(), PYPARSING], check=True)
    places = filter(None, [str(Path(folder).resolve()), os.environ.get("PYTHONPATH")])
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(places)}
    pytest = [sys.executable, "-m", "pytest", OLD_SCIKIT_LEARN, NO_NEW_PLUGIN]
    return subprocess.call([*pytest, *arguments], cwd=ROOT, env=variables)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
