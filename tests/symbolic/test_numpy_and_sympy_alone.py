"""What runs in the browser needs no package but NumPy and SymPy."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys

class OnlyThese:
    def find_spec(self, name, path, target=None):
        allowed = {"numpy", "sympy", "mpmath", "softmaxlab", *sys.stdlib_module_names}
        if path is None and name not in allowed and not name.startswith("_"):
            raise ModuleNotFoundError(f"{name} is blocked", name=name)

sys.meta_path.insert(0, OnlyThese())

from softmaxlab.symbolic import *

assert check_derivative(loss, z[i], s[i] - y[i]).verdict == "correct"
assert check_derivative(loss, z[i], y[i] - s[i]).verdict == "wrong"
STATEMENTS["jacobian"].check()
for label, statement in STATEMENTS.items():
    try:
        statement.compare()  # the only part of a check that calls other modules
    except ModuleNotFoundError as error:
        print(label, error)
"""


@pytest.mark.slow
def test_the_symbolic_package_runs_with_the_other_packages_blocked():
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False
    )
    # These are compared with functions that call LAPACK and `cdist`.
    blocked = "promised-fall scipy is blocked\nlaplacian-kernel scipy is blocked\n"
    assert (done.stdout, done.stderr) == (blocked, "")
