"""Formats that store each column's type: Parquet, Stata, SPSS and LIBSVM."""

import io
import re
from typing import Any

import pandas as pd
from sklearn.datasets import load_svmlight_file

from softmaxlab.data.reading.files import require_within
from softmaxlab.data.reading.notes import question
from softmaxlab.i18n import tr

_KINDS = dict.fromkeys("fiu", "numbers") | dict.fromkeys("Mm", "dates")


def _parquet(file: io.BytesIO, _: object) -> Any:
    from pyarrow.parquet import read_metadata

    about = read_metadata(file)
    require_within(cells=about.num_rows * about.num_columns)
    table = pd.read_parquet(file)
    return table.reset_index(drop=not any(table.index.names), allow_duplicates=True)


def _spss(file: io.BytesIO, _: object) -> Any:
    from pyreadstat import read_sav

    return _labelled(file, lambda on: read_sav(file, apply_value_formats=on)[0])


def _stata(file: io.BytesIO, _: object) -> Any:
    return _labelled(file, lambda on: pd.read_stata(file, convert_categoricals=on))


def _labelled(file: io.BytesIO, read: Any) -> Any:
    """Replace a column's codes by their labels only if every code has one."""
    table = read(True)
    file.seek(0)
    labelled = table.select_dtypes("category").items()
    partly = [n for n, c in labelled if {*map(type, c.dropna().unique())} != {str}]
    return table.assign(**read(False)[partly]) if partly else table


def _libsvm(file: io.BytesIO, earlier: list[str]) -> Any:
    X, y = load_svmlight_file(file, zero_based=True)
    first = int(0 not in X.indices and "feature 0" not in earlier)  # most count from 1
    X.resize(len(y), max(X.shape[1], first + len(earlier) - 1))  # zeros are not written
    require_within(columns=X.shape[1] - 1, cells=len(y) * X.shape[1])
    return pd.DataFrame(X.toarray()).iloc[:, first:].add_prefix("feature ").assign(y=y)


# name: (how the file starts, its reader). Parquet and SPSS need the extra of that name.
_FORMATS = {
    "Parquet": (rb"PAR1\x15", _parquet),
    "Stata": (rb"<stata_dta>|[n-s][\x01\x02]\x01\0", _stata),
    "SPSS": (rb"\$FL[23]@", _spss),
    "LIBSVM": (rb"(#.*\n|[-+.\d]+\s*\n)*+[-+.\d]+([ \t]+\d+:[-+.\de]+)+\s*\n", _libsvm),
}


def read_typed(content: bytes, earlier: list[str]) -> tuple[Any, list[str]] | None:
    """Return the cells and each column's kind, or None for any other format."""
    for name, (start, read) in _FORMATS.items():
        if re.match(start, content):
            try:
                table = read(io.BytesIO(content), earlier)
            except ImportError:
                extra = f"softmaxlab[{name.lower()}]"
                raise ImportError(f"To read {name} files, install {extra}.") from None
            except Exception as error:  # each library has errors of its own
                finding = tr("Could not read the file as {name}: {error}")
                raise question(finding, "", name=name, error=error) from None
            require_within(columns=table.shape[1], cells=table.size)
            table.index = range(1, len(table) + 1)
            return table, [_KINDS.get(each.kind, "declared") for each in table.dtypes]
    return None
