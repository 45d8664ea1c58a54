"""The further forms of a figure that the site needs: SVG, and Chinese labels.

They are made while the figure exists, so one run of a notebook serves both editions.
"""

import io
import os
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from softmaxlab.book.markup import encode_png
from softmaxlab.plots.style import in_chinese

FOR_THE_SITE = "SOFTMAXLAB_SITE"  # the build sets this variable
MEDIA_TYPE = "application/vnd.softmaxlab.figure+json"


def site_forms(figures: Sequence[Figure], dpi: int) -> dict[str, Any]:
    """Return the part of an output that only the build reads.

    ``figures`` are the output's images in order, already drawn once.
    """
    if not os.environ.get(FOR_THE_SITE):
        return {}
    svg: dict[str, str] = {}
    labels: dict[str, str] = {}
    chinese: dict[Figure, str | None] = {}  # None where the English image will do
    for figure in dict.fromkeys(figures):
        figure.set_layout_engine(None)  # laying it out again would double the time
        if figure is figures[0]:
            svg["en"] = svg["zh"] = _svg(figure)
        with in_chinese(figure) as found:
            labels |= found
            differs = [*found] != [*found.values()]
            chinese[figure] = encode_png(figure, dpi) if differs else None
            if differs and figure is figures[0]:
                svg["zh"] = _svg(figure)
    forms = {"svg": svg, "zh": [chinese[each] for each in figures], "labels": [*labels]}
    return {MEDIA_TYPE: forms}


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "softmaxlab"}):  # the same ids each run
        figure.savefig(text, format="svg", dpi=200, metadata={"Date": None})
    return text.getvalue()
