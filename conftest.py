import os

import pytest

# The notebooks' kernels inherit this: a progress bar is never the same twice.
os.environ["TQDM_DISABLE"] = "1"


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    """Have nbval skip the pictures within HTML outputs, wherever pytest is started."""
    if not config.getoption("nbval_sanitize_with", None):
        config.option.nbval_sanitize_with = str(config.rootpath / "tests" / "nbval.cfg")
