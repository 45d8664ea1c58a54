"""Turn raw features into numbers: impute missing values, one-hot encode the rest."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_is_fitted

from softmaxlab._support.wording import Note, fold, quote, quotes, suggestion, warn
from softmaxlab.i18n import tr

MOST_CATEGORIES = 50  # in one column; the rarest then share the last
_MISSING = "(missing)"


def as_table(X: Any) -> pd.DataFrame:
    """Return X as a DataFrame whose columns have distinct names in text."""
    if issparse(X) or np.ndim(X) != 2 or 0 in np.shape(X):
        raise ValueError(
            "X must be a dense table with at least one row and one column: a "
            "DataFrame, a 2-D array or a list of rows."
        )
    table = pd.DataFrame(X).infer_objects().reset_index(drop=True)
    if not isinstance(X, pd.DataFrame):
        table.columns = [f"x{place + 1}" for place in range(table.shape[1])]
    table.columns = table.columns.map(str)
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()]
        raise ValueError(
            f"X has several columns named {quotes(repeated)}. Rename them."
        )
    return table


class TableEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Impute missing numbers with the median, and one-hot encode every other column.

    Columns are found by name, in any order. A missing category is one of its own, and
    a category that was not seen in training gets all zeros.
    """

    has_names_ = True  # for encoders that were pickled without it

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it was fitted on."""
        return len(self.columns_)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """Their names, if they had any."""
        if not self.has_names_:
            raise AttributeError("This encoder was fitted on columns without names.")
        return np.array(self.columns_, dtype=object)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the medians and the categories."""
        table = as_table(X)
        self.columns_ = list(table.columns)
        self.has_names_ = isinstance(X, pd.DataFrame)
        self.numeric_ = list(table.select_dtypes(["number", "bool"]).columns)
        self.text_ = [name for name in table.columns if name not in self.numeric_]
        if self.numeric_:
            imputer = SimpleImputer(strategy="median", keep_empty_features=True)
            self.imputer_ = imputer.fit(self._numbers(table))
        if self.text_:
            self.encoder_ = OneHotEncoder(
                handle_unknown="ignore",
                max_categories=MOST_CATEGORIES,
                sparse_output=False,
                feature_name_combiner=_column_name,
            ).fit(self._text(table))
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the numeric columns, then the categories' columns."""
        check_is_fitted(self)
        table, parts = self._known_columns(X), []
        if self.numeric_:
            parts.append(self.imputer_.transform(self._numbers(table)))
        if self.text_:
            parts.append(self.encoder_.transform(self._categories(table)))
        index = X.index if isinstance(X, pd.DataFrame) else None
        names = list(self.get_feature_names_out())
        return pd.DataFrame(np.hstack(parts), index, names, copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Return the names of the columns that it makes, such as "colour = red"."""
        check_is_fitted(self)
        given = self.columns_ if input_features is None else list(input_features)
        if self.has_names_ and given != self.columns_:
            raise ValueError("input_features is not equal to feature_names_in_.")
        if len(given) != len(self.columns_):
            raise ValueError(
                f"input_features should have length equal to {len(self.columns_)}."
            )
        renamed = dict(zip(self.columns_, given, strict=True))
        names = [renamed[name] for name in self.numeric_]
        if self.text_:
            made = self.encoder_.get_feature_names_out()
            for name, source in zip(made, self.sources()[len(names) :], strict=True):
                names.append(renamed[source] + name.removeprefix(source))
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def sources(self) -> list[str]:
        """Return, for each column that it makes, the name of the column it is from."""
        sources = list(self.numeric_)
        for place, name in enumerate(self.text_):
            n_categories = len(self.encoder_.categories_[place])
            sources += [name] * min(n_categories, MOST_CATEGORIES)
        return sources

    def _known_columns(self, X: Any) -> pd.DataFrame:
        table = as_table(X)
        by_name = self.has_names_ or table.columns.isin(self.columns_).any()
        if not (by_name and isinstance(X, pd.DataFrame)):
            if table.shape[1] != len(self.columns_):
                raise ValueError(
                    f"X has {table.shape[1]} columns, but the model was fitted on "
                    f"{len(self.columns_)}: {quotes(self.columns_)}."
                )
            return table.set_axis(self.columns_, axis="columns")
        spare = [name for name in table.columns if name not in self.columns_]
        absent = {fold(name): name for name in self.columns_ if name not in table}
        table = table.rename(columns={n: absent.pop(fold(n), n) for n in spare})
        if missing := [name for name in self.columns_ if name not in table]:
            raise ValueError(
                f"The model needs {quotes(missing)}, which X lacks."
                f"{suggestion(missing[0], spare)} Add or rename the column; if "
                "read_table left it out, pass it as keep=."
            )
        return table

    def _numbers(self, table: pd.DataFrame) -> Any:
        given = read = table[self.numeric_]
        if not all(kind.kind in "fiub" for kind in given.dtypes):
            read = given.apply(pd.to_numeric, errors="coerce")
        numbers = read.to_numpy(float)
        wrong = np.argwhere(given.notna().to_numpy() & ~np.isfinite(numbers))
        if len(wrong):
            row, column = wrong[0]
            finding = tr(
                "Column {name} must hold finite numbers, but row {row} (from 0) holds "
                "{value}.",
                name=quote(self.numeric_[column]),
                row=row,
                value=quote(given.iloc[row, column]),
            )
            raise ValueError(Note(finding, tr("Correct it, or leave it empty.")))
        return numbers

    def _text(self, table: pd.DataFrame) -> pd.DataFrame:
        spelt = {name: _spell(table[name]) for name in self.text_}
        return pd.DataFrame(spelt, dtype=object)

    def _categories(self, table: pd.DataFrame) -> pd.DataFrame:
        text = self._text(table)
        for name, known in zip(self.text_, self.encoder_.categories_, strict=True):
            if not (new := sorted(set(text[name].to_numpy()) - set(known))):
                continue
            spellings = {fold(category): category for category in known}
            text[name] = text[name].replace({v: spellings.get(fold(v), v) for v in new})
            if unseen := [v for v in new if fold(v) not in spellings]:
                finding = tr(
                    "Column {name} holds {values}, not seen in training. Those rows "
                    "are predicted from their other columns.",
                    name=quote(name),
                    values=quotes(unseen),
                )
                warn(finding, UnseenCategoryWarning)
        return text


class UnseenCategoryWarning(UserWarning):
    """New data holds a category that the training set did not."""


def _spell(column: "pd.Series[Any]") -> NDArray[Any]:
    """Return a column's cells as text."""
    codes, values = pd.factorize(column)  # a missing value gets −1, the last word
    return np.array([*map(_as_text, values), _MISSING], dtype=object)[codes]


def _as_text(value: Any) -> str:
    whole = isinstance(value, float) and value.is_integer()  # NaN makes 3 into 3.0
    return str(int(value) if whole else value)


def _column_name(column: str, category: str) -> str:
    return f"{column} = {'(rare)' if category == 'infrequent_sklearn' else category}"
