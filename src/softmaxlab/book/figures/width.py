"""The width at which a figure's text can still be read on a phone."""

from matplotlib.figure import Figure

NARROW = 5.4  # inches
_ROOM_FOR_TEXT = 1.15  # titles and legends do not shrink with the figure


def narrowed(figure: Figure, height: float | None = None) -> Figure:
    """Shrink a figure to that width, which makes its text larger in proportion.

    `height` is in inches. Without it, the figure keeps about its shape.
    """
    width, tall = figure.get_size_inches()
    if width > NARROW:
        width, tall = NARROW, _ROOM_FOR_TEXT * tall * NARROW / width
    figure.set_size_inches(width, height or tall)
    return figure
