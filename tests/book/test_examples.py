import numpy as np
import pytest

from softmaxlab.book import check_examples

EXAMPLES = [(([1, 2],), (3, [2, 4])), (([0, -1],), (-1, [0, -2]))]


def test_a_right_function_passes_even_if_it_changes_its_argument():
    def double(x):
        total = x.sum()
        x *= 2
        return total, x

    assert check_examples(double, EXAMPLES * 2)


@pytest.mark.parametrize(
    "wrong",
    [
        lambda x: None,
        lambda x: "3",
        lambda x: x.sum(),
        lambda x: (x.sum(), 2 * x, 0),
        lambda x: (x.sum(), 2 * x[:, None]),
        lambda x: (x.sum(), [[1], [1, 2]]),
        lambda x: (np.nan, 2 * x),
        lambda x: (x.sum(), 2.001 * x),
    ],
)
def test_a_wrong_function_fails(wrong):
    assert not check_examples(wrong, EXAMPLES)


def test_the_first_example_that_fails_is_shown():
    outcome = check_examples(lambda x: (abs(x.sum()), 2 * x), EXAMPLES)
    assert repr(outcome).splitlines()[1:] == [
        "  x: [ 0, -1]",
        "  expected: (-1, [0, -2])",
        "  found: (1, array([ 0, -2]))",
    ]


def test_a_key_frees_the_order():
    examples = [(([2, 1],), [1, 2])]
    assert not check_examples(lambda x: x, examples)
    assert check_examples(lambda x: x, examples, key=np.sort)
