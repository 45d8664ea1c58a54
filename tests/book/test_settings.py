"""A setting that a chapter's code cannot use is refused by name, with the remedy."""

import pytest

from softmaxlab.book import settings


@pytest.mark.parametrize(
    ("check", "value", "remedy"),
    [
        (settings.require_counts, 0, "at least 1"),
        (settings.require_counts, 2.5, "whole number"),
        (settings.require_counts, 1e3, "write 1000"),
        (settings.require_counts, float("inf"), "whole number"),
        (settings.require_positive, -0.1, "above 0"),
        (settings.require_non_negative, "1e-3", "at least 0"),
    ],
)
def test_the_setting_at_fault_is_named(check, value, remedy):
    with pytest.raises(ValueError, match=f"^SECOND .*{remedy}"):
        check(FIRST=1, SECOND=value)


@pytest.mark.parametrize("value", [0, 4, 2.0, True, "2"])
def test_a_class_number_must_be_one_that_can_index_the_scores(value):
    with pytest.raises(ValueError, match="TRUE_CLASS must be 1, 2 or 3"):
        settings.require_one_of(range(1, 4), TRUE_CLASS=value)
