"""Run every benchmark, each in a process of its own: `python run.py bench [NAME…]`."""

import pkgutil
import subprocess
import sys

import benchmarks

EVERY = [each.name for each in pkgutil.iter_modules(benchmarks.__path__)]

for name in sys.argv[1:] or [name for name in EVERY if not name.startswith("_")]:
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
