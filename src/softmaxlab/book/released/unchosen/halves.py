"""Which tables of the suite may serve to design a model, and which only to test it."""

from collections.abc import Mapping

from softmaxlab.book.released.v2 import stored_table

# Tables that share their patients count as one source, and so stay in one half.
SAME_SOURCE = {"sick": "hypothyroid", "heart.statlog": "heart.c"}


def halves(rows: Mapping[str, int]) -> dict[str, str]:
    """Deal the sources to the two halves in turn, from the longest down.

    The rule sees only each table's number of rows, never a result.

    Examples
    --------
    >>> halves({"hypothyroid": 3772, "sick": 3772, "letter": 20000})
    {'hypothyroid': 'untouched', 'sick': 'untouched', 'letter': 'development'}
    """
    source_of = {name: SAME_SOURCE.get(name, name) for name in rows}
    sources = sorted(set(source_of.values()), key=lambda name: (-rows[name], name))
    return {
        name: "untouched" if sources.index(source) % 2 else "development"
        for name, source in source_of.items()
    }


def suite_halves() -> dict[str, str]:
    """Return the half of each table of the suite, whichever of them are being run."""
    shapes = stored_table("suite_shapes")
    return halves(dict(zip(shapes["table"], shapes["rows"], strict=True)))
