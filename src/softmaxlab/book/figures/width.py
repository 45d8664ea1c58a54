"""The width at which a figure's text can still be read on a phone."""

from matplotlib.figure import Figure

NARROW = 5.4  # inches


def narrowed(figure: Figure, height: float) -> Figure:
    """Shrink a figure to that width, which makes its text larger in proportion."""
    figure.set_size_inches(min(figure.get_figwidth(), NARROW), height)  # in inches
    return figure
