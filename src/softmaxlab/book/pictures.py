"""What the site needs of a figure besides its pixels: an SVG, and its labels."""

import io
import os
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from softmaxlab.i18n.paragraphs import FOR_THE_SITE

MEDIA_TYPE = "application/vnd.softmaxlab.figure+json"


def site_forms(figures: Sequence[Figure]) -> dict[str, Any]:
    """Return the part of an output that only the build reads.

    ``figures`` are the output's images in order, already drawn once.
    """
    if not os.environ.get(FOR_THE_SITE):
        return {}
    figures[0].set_layout_engine(None)  # laying it out again would double the time
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "softmaxlab"}):  # the same ids each run
        figures[0].savefig(svg, format="svg", dpi=200, metadata={"Date": None})
    labels = [label for each in figures for label in getattr(each, "labels", ())]
    return {MEDIA_TYPE: {"svg": svg.getvalue(), "labels": labels}}
