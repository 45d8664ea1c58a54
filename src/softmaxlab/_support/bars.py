"""A tqdm progress bar that suits a terminal or a notebook."""

import io
import sys
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

_QUIET_SECONDS = 2.0  # quicker work shows no bar
_FORMAT = "{desc}: {percentage:3.0f}%|{bar:20}| {elapsed} so far, {remaining} left"


def new_bar(description: str | None) -> Any:
    """Return a bar that runs from 0 to 1, or with no description a hidden one."""
    if description is None:
        return tqdm(disable=True)
    kind = _NotebookBar if "ipykernel" in sys.modules else tqdm
    return kind(
        total=1.0,
        desc=description,
        bar_format=_FORMAT,
        delay=_QUIET_SECONDS,
        leave=False,
        miniters=0,
        smoothing=0,
    )


class _NotebookBar(tqdm):  # type: ignore[misc]
    """Redraws one output: on stderr it would leave an empty pink strip behind."""

    @staticmethod
    def status_printer(file: Any) -> Callable[[str], None]:
        display: Any = sys.modules["IPython.display"].display
        shown: list[Any] = []

        def draw(line: str) -> None:
            bundle = {"text/plain": line} if line.strip() else {}
            if shown:
                shown[0].update(bundle, raw=True)
            elif bundle:
                shown.append(display(bundle, raw=True, display_id=True))

        return draw

    def __init__(self, **settings: Any) -> None:
        super().__init__(file=io.StringIO(), ascii=False, **settings)
