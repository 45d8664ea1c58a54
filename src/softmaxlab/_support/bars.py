"""A tqdm progress bar that suits a terminal or a notebook."""

import io
import sys
import time
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

_QUIET_SECONDS = 2.0  # quicker work shows no bar
_FORMAT = "{desc}: {percentage:3.0f}%|{bar:20}| {elapsed} so far, {remaining} left"
_STYLE = {"bar_format": _FORMAT, "leave": False, "miniters": 0, "smoothing": 0}


class Bar:
    """A bar from 0 to 1. It appears only once the work has taken a while."""

    def __init__(self, description: str | None) -> None:
        self.description, self.disable = description, description is None
        self.n, self._started = 0.0, time.time()
        self._shown: Any = None

    def update(self, step: float) -> None:
        """Move on by this fraction."""
        self.n += step
        if self._shown is not None:
            self._shown.update(step)
        elif not self.disable and time.time() - self._started >= _QUIET_SECONDS:
            kind = _NotebookBar if "ipykernel" in sys.modules else tqdm
            self._shown = kind(total=1.0, desc=self.description, **_STYLE)
            self._shown.start_t = self._started
            self._shown.update(self.n)

    def close(self) -> None:
        """Remove the bar."""
        if self._shown is not None:
            self._shown.close()


new_bar = Bar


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
