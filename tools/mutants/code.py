"""Run mutmut on a seeded random sample of the library's mutants, part by part."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tools.environment import ONE_CORE

ROOT = Path(__file__).resolve().parents[2]
CAUGHT = {"killed", "timeout", "segfault"}  # of mutmut's statuses
# Some mutants change only speed, memory or rounding, so no part can reach 100%.
PASS_MARK = 0.7


class Part(NamedTuple):
    """Glob patterns for some of the library, and for the tests of it."""

    sources: str
    tests: str


PARTS = {
    "mathematics": Part("softmax.py loss.py penalties.py", "test_mathematics.py"),
    "bases": Part("bases/*", "bases"),
    "objective": Part("solvers/objective.py", "solvers/test_objective.py"),
    "first-order": Part(
        "solvers/first_order.py solvers/sgd.py solvers/ada*",
        "solvers/test_first_order.py",
    ),
    "newton": Part(
        "solvers/newton/*", "solvers/test_*newton*.py fitting/test_outliers.py"
    ),
    "fitting": Part("fitting/*", "test_classifier.py fitting bases/test_borrowed.py"),
    "evaluation": Part("evaluation/* tuning/*", "evaluation tuning"),
}


def expand(folder: str, patterns: str) -> list[str]:
    """Return the files that match, and refuse a pattern that a renaming left empty."""
    files = []
    for pattern in patterns.split():
        found = sorted((ROOT / folder).glob(pattern))
        if not found:
            raise FileNotFoundError(f"Nothing matches {folder}/{pattern}: edit PARTS.")
        for path in found:
            files += sorted(path.rglob("*.py")) if path.is_dir() else [path]
    return [path.relative_to(ROOT).as_posix() for path in files if path.suffix == ".py"]


def prepare(name: str) -> Path:
    """Copy the project, and configure mutmut there: it reads one set of tests only."""
    folder = ROOT / "_build" / "mutants" / name
    shutil.rmtree(folder, ignore_errors=True)
    for each in ("src", "tests", "tools"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / each, folder / each, ignore=ignore)
    shutil.copy(ROOT / "conftest.py", folder)
    options = {
        "source_paths": ["src"],
        "only_mutate": expand("src/softmaxlab", PARTS[name].sources),
        "also_copy": ["tools", "conftest.py"],
        "pytest_add_cli_args_test_selection": expand("tests", PARTS[name].tests),
        "pytest_add_cli_args": ["-m", "not slow and not notebook", "--tb=no"],
        "disable_mutation_types": ["string"],  # the wording of messages
        # Otherwise a test that cannot run twice in a process would catch every mutant.
        "process_isolation": "forkserver",
        "timeout_multiplier": 3,
        "use_git_change_detection": False,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in options.items()]
    project = (ROOT / "pyproject.toml").read_text("utf-8")
    text = "\n".join([project, "[tool.mutmut]", *lines, ""])
    (folder / "pyproject.toml").write_text(text, "utf-8")
    return folder


def mutmut(folder: Path, *arguments: str, check: bool = True) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "mutmut", *arguments],
        cwd=folder,
        env=os.environ | ONE_CORE | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if check and done.returncode:
        raise SystemExit(done.stdout[-4000:] + done.stderr)
    return done.stdout


def statuses(folder: Path) -> dict[str, str]:
    lines = mutmut(folder, "results", "--all", "true").splitlines()
    return dict(line.strip().split(": ") for line in lines)


def run_part(name: str, size: int, seed: int, jobs: int) -> bool:
    """Print the sample's survivors and its score; return whether the part passes."""
    folder = prepare(name)
    # mutmut has no command that only lists mutants. This makes them, and runs none.
    mutmut(folder, "run", "no-such-mutant", check=False)
    every = sorted(statuses(folder))
    sample = random.Random(seed).sample(every, min(size, len(every)))
    mutmut(folder, "run", f"--max-children={jobs}", *sample)
    found = statuses(folder)
    missed = [mutant for mutant in sorted(sample) if found[mutant] not in CAUGHT]
    for mutant in missed:
        print(mutmut(folder, "show", mutant))
    caught = len(sample) - len(missed)
    print(f"{name}: caught {caught} of {len(sample)}, drawn from {len(every):,}")
    return caught >= PASS_MARK * len(sample) > 0


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--part", action="append", choices=PARTS, help="by default, all of them")
    add("--sample", type=int, default=50, help="the mutants to try in each part")
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    passed = [
        run_part(name, options.sample, options.seed, options.jobs)
        for name in options.part or PARTS
    ]
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main())
