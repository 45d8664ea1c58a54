"""Labels are read on NumPy alone as pandas reads them."""

import numpy as np
import pandas as pd
import pytest

from softmaxlab.fitting.examples import as_labels, number_labels

VALUES = [3, 1, 2, 1]
TYPES = ["int64", "Int64", "Float64", "object", "category", "str", "datetime64[s]"]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("form", [pd.Series, list, np.asarray])
def test_classes_and_codes_are_those_of_pandas(form, dtype):
    y = pd.Series(VALUES).astype(dtype)
    classes, codes = number_labels(as_labels(form(y), 4))
    expected_codes, expected = pd.factorize(y, sort=True)
    assert codes.tolist() == expected_codes.tolist()
    assert list(classes) == list(expected)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT])
@pytest.mark.parametrize("labels", [["a", "b"], [0, 1], [True, False]])
def test_every_kind_of_missing_label_is_placed(labels, missing):
    with pytest.raises(ValueError, match="in 1 row, first at row 2"):
        as_labels([*labels, missing], 3)
