"""Imports point one way, and the library loads none of the book's machinery."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_imports_follow_the_layers_in_pyproject():
    program = "from importlinter.cli import lint_imports_command as main; main()"
    command = [sys.executable, "-X", "utf8", "-c", program, "--no-cache"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "1 kept" in run.stdout, run.stdout + run.stderr


@pytest.mark.slow
def test_importing_the_library_loads_no_drawing_algebra_or_notebook():
    program = "import sys; from softmaxlab import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "softmaxlab.classifier" in loaded
    assert not {"matplotlib", "sympy", "IPython", "softmaxlab.book"} & set(loaded)


@pytest.mark.slow
def test_the_mathematics_the_lab_and_the_proofs_need_only_numpy_and_sympy():
    program = """
import sys
before = set(sys.modules)
from softmaxlab import lab, loss, penalties, softmax
from softmaxlab.symbolic import check_derivative, i, loss, s, y, z
assert lab.check("softmax", lambda Z: Z).slip
assert check_derivative(loss, z[i], s[i] - y[i])
print(*{name.split(".")[0] for name in set(sys.modules) - before})
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    packages = set(loaded) & set(metadata.packages_distributions())
    assert packages <= {"softmaxlab", "numpy", "sympy", "mpmath"}
