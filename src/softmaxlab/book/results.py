"""Keep the small result of a long experiment, keyed on its code and the values it uses.

The variable SOFTMAXLAB_STUDY sets what happens to the tables: ``verify`` recomputes and
compares each, ``rewrite`` recomputes and stores each, and ``fill`` adds those missing.
Without it nothing is written. No table is ever deleted.

SOFTMAXLAB_STUDY_TABLES narrows ``verify`` to ``few``, or to a list of experiments and
datasets with commas between them, such as ``wine_leak,fars,ablation/glass``.
"""

import functools
import glob
import io
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from softmaxlab._support.progress import one_bar, progress
from softmaxlab._support.wording import quotes, sentences
from softmaxlab.book.display import say
from softmaxlab.book.keys import key_of
from softmaxlab.i18n import tr

_UNSETTLED = 0.15
_ANY_KEY = "-" + "[0-9a-f]" * 10 + ".csv"
_PACKAGE = Path(__file__).resolve().parent.parent
_IN_CHECKOUT = _PACKAGE.parent.parent / "chapters" / "results"
FOLDER = (
    _IN_CHECKOUT if _IN_CHECKOUT.is_dir() else _PACKAGE.parent / "softmaxlab_results"
)


def stored_result(
    tolerance: float = 0.005,
    unsettled: str = "",
    untested: Sequence[str] = (),
    costly: bool = False,
) -> Callable[[Callable[..., pd.DataFrame]], "Experiment"]:
    """Decorate an experiment that returns a small DataFrame with a plain index.

    The key covers the experiment's source, its arguments and every variable or function
    of the notebook that it uses. Change any of them, and it runs afresh. Wrap its loops
    in ``progress``, so that the one bar of such a run knows the time left.

    Parameters
    ----------
    tolerance : float
        When verified, a number may differ by this, or above 1 by four times this
        fraction of itself.
    unsettled : str
        A pandas query for the rows whose runs never settle, so that the processor's
        rounding steers them; those may differ by 0.15.
    untested : list of str
        Columns that no second run repeats, such as times.
    costly : bool
        Whether it takes many minutes, so that SOFTMAXLAB_STUDY_TABLES=few skips it.
    """
    return lambda function: Experiment(function, tolerance, unsettled, untested, costly)


@dataclass(eq=False)
class Experiment:
    """A function whose table is read from disk while its key stays the same."""

    function: Callable[..., pd.DataFrame]
    tolerance: float
    unsettled: str
    untested: Sequence[str]
    costly: bool

    def __post_init__(self) -> None:
        functools.update_wrapper(self, self.function)
        self.name = self.function.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> pd.DataFrame:
        file = f"{self.name}-{key_of(self.function, args, kwargs)}.csv"
        self._announce([file], file)
        with one_bar(tr("Running afresh")):
            mode = _mode_for(file, is_among_few=not self.costly)
            return self._table(file, lambda: self.function(*args, **kwargs), mode)

    def each(self, items: Iterable[str], few: Collection[str] = ()) -> pd.DataFrame:
        """Run it on each item, with a file for each, so that a broken run resumes.

        With SOFTMAXLAB_STUDY_TABLES=few, only the items in ``few`` are verified.
        """
        files = {
            item: f"{self.name}/{item}-{key_of(self.function, (item,), {})}.csv"
            for item in items
        }
        self._announce(files.values(), f"{self.name}/")
        tables = []
        for item in progress(files, tr("Running afresh")):
            mode = _mode_for(files[item], is_among_few=item in few)
            run = functools.partial(self.function, item)
            tables.append(self._table(files[item], run, mode))
        return pd.concat(tables, ignore_index=True)

    def _announce(self, files: Iterable[str], place: str) -> None:
        if not _mode() and not all(map(_find, files)):
            say(tr("**Fresh run.** No stored table has these settings."))
            return
        stored = tr(
            "**Stored result**, read from `chapters/results/{place}`. "
            "`python run.py study` recomputes it to within {tolerance:g}.",
            place=place,
            tolerance=self.tolerance,
        )
        wider = tr("Runs that do not settle may differ by {most}.", most=_UNSETTLED)
        say(sentences(stored, wider) if self.unsettled else stored)

    def _table(
        self, file: str, run: Callable[[], pd.DataFrame], mode: str
    ) -> pd.DataFrame:
        kept = _find(file)
        if mode == "verify" and kept is None:
            raise AssertionError(f"{file} is not stored. Run `python run.py refresh`.")
        if kept and mode in ("", "fill"):
            text = kept.read_text("utf-8")
        else:
            text = run().to_csv(index=False, float_format="%.6g", lineterminator="\n")
        table = pd.read_csv(io.StringIO(text))
        if mode in ("fill", "rewrite"):
            _store(FOLDER / file, text)
        elif mode == "verify" and kept:
            self._verify(table, kept)
            if folder := os.environ.get("SOFTMAXLAB_FRESH"):
                _store(Path(folder, file), text)
        return table  # when verifying, the claims are checked against the fresh one

    def _verify(self, fresh: pd.DataFrame, path: Path) -> None:
        fresh = fresh.drop(columns=list(self.untested))
        kept = pd.read_csv(path).drop(columns=list(self.untested))
        numeric = kept.select_dtypes("number").columns
        labels = [each.select_dtypes(exclude="number") for each in (fresh, kept)]
        if list(fresh) != list(kept) or not labels[0].equals(labels[1]):
            raise AssertionError(f"{path.name} has other rows or columns when rerun.")
        new, old = fresh[numeric].to_numpy(float), kept[numeric].to_numpy(float)
        allowed = self.tolerance * np.where(np.abs(old) > 1, 4 * np.abs(old), 1)
        if self.unsettled:
            allowed[kept.query(self.unsettled).index] = _UNSETTLED
        agree = (np.abs(new - old) <= allowed) | (np.isnan(new) & np.isnan(old))
        if not agree.all():
            differences = [
                f"row {row}, {numeric[column]}: stored {old[row, column]:g}, now "
                f"{new[row, column]:g}"
                for row, column in np.argwhere(~agree)
            ]
            raise AssertionError(
                f"{path.name} differs from a fresh run:\n" + "\n".join(differences)
            )


def stored_table(name: str) -> pd.DataFrame:
    """Return the book's result of this experiment; when verifying, the fresh one."""
    paths = list(FOLDER.glob(name + _ANY_KEY))
    if len(paths) != 1:
        paths = sorted(FOLDER.glob(f"{name}/*{_ANY_KEY}"))
    if not paths:
        raise OSError(
            f"{FOLDER} must hold one table of {name!r}. Run `python run.py refresh`."
        )
    if folder := os.environ.get("SOFTMAXLAB_FRESH"):
        fresh = {path: folder / path.relative_to(FOLDER) for path in paths}
        paths = [fresh[path] if fresh[path].is_file() else path for path in paths]
    return pd.concat(map(pd.read_csv, paths), ignore_index=True)


def _mode() -> str:
    mode = os.environ.get("SOFTMAXLAB_STUDY", "")
    return mode if mode in ("verify", "rewrite", "fill") else ""


def _mode_for(file: str, is_among_few: bool) -> str:
    """Return the mode, or "" for a stored table that is not chosen to be verified."""
    chosen = os.environ.get("SOFTMAXLAB_STUDY_TABLES", "").replace(",", " ").split()
    if _mode() != "verify" or not chosen or not _find(file):
        return _mode()
    if unknown := set(chosen) - {"few"}.union(*map(_names, FOLDER.rglob("*.csv"))):
        raise ValueError(f"No stored result is named {quotes(sorted(unknown))}.")
    names = _names(FOLDER / file) | ({"few"} if is_among_few else set())
    return "verify" if names & set(chosen) else ""


def _names(path: Path) -> set[str]:
    """Return what chooses a table: its experiment, its dataset, or both."""
    name = path.relative_to(FOLDER).as_posix().rpartition("-")[0]
    return {name, *name.split("/")}


def _find(file: str) -> Path | None:
    path = FOLDER / file
    places = path, path.parent / "superseded" / path.name
    return next(filter(Path.is_file, places), None)


def _store(path: Path, text: str) -> None:
    """Write the table whole, and set aside any that its experiment gave before."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
    name = glob.escape(path.stem.rpartition("-")[0])
    for earlier in set(path.parent.glob(name + _ANY_KEY)) - {path}:
        (path.parent / "superseded").mkdir(exist_ok=True)
        earlier.replace(path.parent / "superseded" / earlier.name)
