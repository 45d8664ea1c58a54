import os

import pytest

from tools.environment import prepare_kernels

prepare_kernels()
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"  # the other workers have the other cores

ONLY_WITH_ALL = ["tests/pages", "tests/packaging", "tests/notebooks/test_edits.py"]


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help=f"also run {ONLY_WITH_ALL}")


def pytest_ignore_collect(collection_path, config):
    left_out = [] if config.option.all else ONLY_WITH_ALL
    return any(collection_path == config.rootpath / each for each in left_out) or None


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    """Have nbval skip the pictures within HTML outputs, wherever pytest is started."""
    if not config.getoption("nbval_sanitize_with", None):
        config.option.nbval_sanitize_with = str(config.rootpath / "tests" / "nbval.cfg")
