"""Write requirements.txt, and check that it has wheels wherever the README promises.

Locked versions stay, unless pyproject.toml rules them out. Other options go to
`uv pip compile`, such as `--upgrade-package numpy`.
"""

import argparse
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from run import LOCK, PYTHONS, ROOT, TASKS

HEADER = "# Written by `python run.py lock`, from pyproject.toml.\n--editable .\n"
PLATFORMS = [
    "x86_64-pc-windows-msvc",  # which Windows for ARM runs too
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
COMPILE = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--system-certs"]
COMPILE += ["--only-binary", ":all:", "--no-header", "--no-annotate"]


def resolve(pins: Path, options: list[str]) -> None:
    extras = [f"--extra={extra}" for extra in TASKS["install"][1].split(",")]
    universal = ["--universal", "--python-version", PYTHONS[0], "--output-file", pins]
    command = [*COMPILE, "pyproject.toml", *extras, *universal, *options]
    subprocess.run(command, cwd=ROOT, check=True)


def lacks_wheels(pins: Path, platform: str, python: str) -> bool:
    """Offline, since resolving has fetched each package's list of files."""
    target = ["--python-platform", platform, "--python-version", python]
    command = [*COMPILE, pins, "--no-deps", "--offline", *target]
    return bool(subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL))


def main() -> None:
    parser = argparse.ArgumentParser("python run.py lock", description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if it is outdated")
    given, options = parser.parse_known_args()
    locked = LOCK.read_text("utf-8")
    with TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        pins.write_text(locked.removeprefix(HEADER), "utf-8")
        resolve(pins, options)
        fresh = HEADER + pins.read_text("utf-8")
        if not given.check:
            LOCK.write_text(fresh, "utf-8", newline="\n")
        elif fresh != locked:
            sys.exit("requirements.txt is outdated. Run `python run.py lock`.")
        targets = [*product(PLATFORMS, PYTHONS)]
        if unserved := [each for each in targets if lacks_wheels(pins, *each)]:
            sys.exit(f"Some wheels are missing for {unserved}.")
    print(f"Every package has a wheel, for {len(targets)} pairs of system and Python.")


if __name__ == "__main__":
    main()
