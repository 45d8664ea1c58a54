"""Every old name leads somewhere, and none hides a real module."""

import importlib
import pkgutil
from pathlib import Path

import pytest

import softmaxlab
from softmaxlab._support.old_names import MODULES, NAMES

PACKAGE = Path(softmaxlab.__file__).parent


@pytest.mark.parametrize("old", MODULES)
def test_an_old_module_imports_and_has_no_file(old):
    importlib.import_module(f"softmaxlab.{MODULES[old]}")
    module = importlib.import_module(f"softmaxlab.{old}")
    assert not hasattr(module, "no_such_name")
    place = PACKAGE.joinpath(*old.split("."))
    assert not place.with_suffix(".py").exists()
    assert not (place / "__init__.py").exists()


@pytest.mark.parametrize("old", NAMES)
def test_an_old_name_and_its_new_one_are_both_found(old):
    for name in (old, NAMES[old]):
        assert pkgutil.resolve_name(f"softmaxlab.{name}") is not None


def test_an_unknown_module_is_still_not_found():
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("softmaxlab.evaluation.nothing")
