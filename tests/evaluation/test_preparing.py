"""What ``compare`` says of its table before it splits it."""

import pandas as pd

from softmaxlab.evaluation.preparing import category_notes


def codes(numbers):
    return [f"P{number:02}" for number in numbers]


def test_merged_categories_are_named():
    table = pd.DataFrame({"a": codes(range(51)), "b": codes([*range(50), 0])})
    assert list(category_notes(table.assign(c=range(51)))) == [
        "Column 'a' has 51 categories; all but the 49 most frequent count as one."
    ]
