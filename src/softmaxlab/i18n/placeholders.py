"""What a translation may move but not change: numbers, formulas, code and links."""

import re
from collections.abc import Sequence

PLACEHOLDER = re.compile(r"\{(\d+)\}")
_FIXED = re.compile(
    r"""
    <span[ ]class="math">.*?</span> | <code>.*?</code>
    | (?<!\\)\$.+?(?<!\\)\$ | `.+?`
    | </?[a-z][^<>]*> | &\#?\w+;
    | \[\]\(.*?\) | (?<=\]\()[^()\s]+(?=\))       # the target of a link
    | \(\d+\.\d+\)(?=\])                          # an equation's number in a link
    | (?<![\w.])[+−-]?\d+(?:,\d{3})*(?:\.\d+)*(?:e[+−-]?\d+)?%?
    """,
    re.VERBOSE,
)


def with_placeholders(text: str) -> tuple[str, list[str]]:
    """Return a paragraph as its catalogue entry, and what each placeholder stands for.

    >>> with_placeholders("L2 with $x_1$ scores 96.5% in [the lab](10-lab.ipynb).")
    ('L2 with {0} scores {1} in [the lab]({2}).', ['$x_1$', '96.5%', '10-lab.ipynb'])
    """
    values: list[str] = []

    def take(found: re.Match[str]) -> str:
        values.append(found[0])
        return f"{{{len(values) - 1}}}"

    return _FIXED.sub(take, re.sub(r"[ \n]+", " ", text).strip()), values


def filled(entry: str, values: Sequence[str]) -> str:
    """Put the values back."""
    return PLACEHOLDER.sub(lambda found: values[int(found[1])], entry)
