"""The parts that mutmut is run on still name files that exist."""

import pytest

from tools.mutants.code import PARTS, expand


@pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)
def test_every_part_has_sources_and_tests(part):
    assert expand("src/softmaxlab", part.sources) and expand("tests", part.tests)


def test_a_pattern_that_matches_nothing_is_refused():
    with pytest.raises(FileNotFoundError, match=r"tests/test_gone\.py"):
        expand("tests", "test_classifier.py test_gone.py")
