"""One progress bar with the time left, however deeply the loops are nested."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Gauge = Callable[[float], None]
# The bar, and where on it the work now running ends.
_current: ContextVar[tuple[Any, float] | None] = ContextVar("bar", default=None)


def progress(
    items: Iterable[Item], description: str = "Running", total: int | None = None
) -> Iterator[Item]:
    """Yield the items under a bar; within another such loop, advance that one's bar.

    Setting the environment variable ``TQDM_DISABLE`` hides it.
    """
    if total is None:
        items = items if isinstance(items, Sized) else list(items)
        total = len(items)
    with one_bar(description) as (bar, span):
        start, each = bar.n, span / max(total, 1)
        _current.set((bar, start + each))
        for done, item in enumerate(items, start=1):
            yield item
            _advance(bar, start + done * each)
            _current.set((bar, start + (done + 1) * each))


@contextmanager
def gauge(description: str) -> Iterator[Gauge]:
    """Give a function that shows the fraction done, for work of unknown length."""
    with one_bar(description) as (bar, span):
        start = bar.n
        yield lambda done: _advance(bar, start + span * min(done, 1.0))


@contextmanager
def one_bar(description: str | None, part: float = 1.0) -> Iterator[tuple[Any, float]]:
    """Have every loop within use one bar; give that bar, and this work's span.

    The work gets that ``part`` of what is left for it. With no description, as in a
    worker process, it may advance a bar but starts none.
    """
    from softmaxlab._support.bars import new_bar  # the browser has no tqdm

    outer = _current.get()
    bar, end = outer or (new_bar(description), 1.0)
    span = part * max(0.0, end - bar.n)
    _current.set((bar, bar.n + span))
    try:
        yield bar, span
    finally:
        if outer is None:
            _current.set(None)
            bar.close()
        elif _current.get() is not None:  # an abandoned loop may outlive its bar
            _current.set(outer)


def _advance(bar: Any, position: float) -> None:
    bar.update(max(0.0, min(position, 1.0) - bar.n))
