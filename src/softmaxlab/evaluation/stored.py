"""Keep the small result of a long experiment, keyed on its code and its settings.

The variable SOFTMAXLAB_STUDY sets what happens to the tables: ``verify`` recomputes and
compares each, ``rewrite`` recomputes and stores each, and ``fill`` adds those missing.
"""

import dis
import functools
import hashlib
import inspect
import io
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ParamSpec

import numpy as np
import pandas as pd
from IPython.display import Markdown, display

from softmaxlab.data import Dataset

Settings = ParamSpec("Settings")
_UNSETTLED = 0.15
_PACKAGE = Path(__file__).resolve().parent.parent
_IN_CHECKOUT = _PACKAGE.parent.parent / "chapters" / "results"
FOLDER = (
    _IN_CHECKOUT if _IN_CHECKOUT.is_dir() else _PACKAGE.parent / "softmaxlab_results"
)


def stored(
    tolerance: float = 0.005, unsettled: str = ""
) -> Callable[[Callable[Settings, pd.DataFrame]], Callable[Settings, pd.DataFrame]]:
    """Decorate an experiment that returns a small DataFrame with a plain index.

    The key covers the experiment's source, its arguments and every variable or function
    of the notebook that it uses. Change any of them, and it runs afresh. When verified,
    a number may differ by ``tolerance``, or above 1 by four times that share of itself.
    ``unsettled`` is a pandas query for the rows whose runs never settle, so that the
    processor's rounding steers them; those may differ by 0.15.
    """

    def decorate(
        experiment: Callable[Settings, pd.DataFrame],
    ) -> Callable[Settings, pd.DataFrame]:
        @functools.wraps(experiment)
        def run(*args: Settings.args, **kwargs: Settings.kwargs) -> pd.DataFrame:
            settings = _describe((experiment, args, kwargs), set())
            key = hashlib.sha256(settings.encode()).hexdigest()[:10]
            path = FOLDER / f"{experiment.__name__}-{key}.csv"
            mode = os.environ.get("SOFTMAXLAB_STUDY")
            if mode == "verify" and not path.is_file():
                raise AssertionError(f"{path.name} is not stored. Run `make refresh`.")
            if mode not in ("verify", "rewrite", "fill") and not path.is_file():
                _say("**Fresh run.** No stored table has these settings.")
                return experiment(*args, **kwargs)
            if mode in ("verify", "rewrite") or not path.is_file():
                text = experiment(*args, **kwargs).to_csv(
                    index=False, float_format="%.6g", lineterminator="\n"
                )
                if mode == "verify":
                    _verify(pd.read_csv(io.StringIO(text)), path, tolerance, unsettled)
                else:
                    for old in FOLDER.glob(f"{experiment.__name__}-*.csv"):
                        old.unlink()
                    path.write_text(text, encoding="utf-8")
            _say(
                f"**Stored result**, read from `chapters/results/{path.name}`. "
                f"`make study` recomputes it to within {tolerance:g}"
                + (
                    f" ({_UNSETTLED} for runs that do not settle)."
                    if unsettled
                    else "."
                )
            )
            return pd.read_csv(path)

        return run

    return decorate


def stored_table(name: str) -> pd.DataFrame:
    """Return the stored result of the experiment with this name."""
    paths = list(FOLDER.glob(f"{name}-*.csv"))
    if len(paths) != 1:
        raise OSError(f"{FOLDER} must hold one table of {name!r}. Run `make refresh`.")
    return pd.read_csv(paths[0])


def _say(text: str) -> None:
    display(Markdown(text))  # type: ignore[no-untyped-call]


def _verify(fresh: pd.DataFrame, path: Path, tolerance: float, unsettled: str) -> None:
    kept = pd.read_csv(path)
    numeric = kept.select_dtypes("number").columns
    if (
        list(fresh) != list(kept)
        or not fresh.drop(columns=numeric).equals(kept.drop(columns=numeric))
        or len(fresh) != len(kept)
    ):
        raise AssertionError(f"{path.name} has other rows or columns than a fresh run.")
    new, old = fresh[numeric].to_numpy(float), kept[numeric].to_numpy(float)
    allowed = tolerance * np.where(np.abs(old) > 1, 4 * np.abs(old), 1)
    if unsettled:
        allowed[kept.query(unsettled).index] = _UNSETTLED
    agree = (np.abs(new - old) <= allowed) | (np.isnan(new) & np.isnan(old))
    if not agree.all():
        gaps = [
            f"row {row}, {numeric[column]}: stored {old[row, column]:g}, now "
            f"{new[row, column]:g}"
            for row, column in np.argwhere(~agree)
        ]
        raise AssertionError(
            f"{path.name} differs from a fresh run:\n" + "\n".join(gaps)
        )


def _describe(value: Any, seen: set[int]) -> str:
    """Return text that changes with the value, and not with the machine."""
    if isinstance(value, FunctionType):
        function = inspect.unwrap(value)
        if function.__module__.partition(".")[0] in (
            "softmaxlab",
            "sklearn",
            "numpy",
            "pandas",
        ):
            return str(function.__qualname__)
        if id(function) in seen:
            return str(function.__name__)
        names = sorted(
            set(_global_names(function.__code__)) & set(function.__globals__)
        )
        used = [function.__globals__[name] for name in names]
        used += [cell.cell_contents for cell in function.__closure__ or ()]
        used += [function.__defaults__, function.__kwdefaults__]
        source = "\n".join(
            line.rstrip() for line in inspect.getsource(function).splitlines()
        )
        # The decorator goes, because a tolerance is no setting of the experiment.
        source = re.sub(r"(?ms)\A@.*?^(?=def )", "", source)
        return source + _describe(used, seen | {id(function)})
    if isinstance(value, ModuleType | type) or inspect.isroutine(value):
        return str(value.__name__)
    if isinstance(value, Dataset):
        return _describe((value.X, value.y), seen)
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.to_csv(float_format="%.9g", lineterminator="\n")
    if hasattr(value, "get_params"):
        return type(value).__name__ + _describe(vars(value), seen)
    if isinstance(value, Mapping):
        return _describe(list(value.items()), seen)
    if isinstance(value, np.ndarray | np.generic):
        return _describe(value.tolist(), seen)
    if isinstance(value, list | tuple):
        return f"[{', '.join(_describe(each, seen) for each in value)}]"
    return f"{value:.9g}" if isinstance(value, float) else repr(value)


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (
        i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"
    )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
