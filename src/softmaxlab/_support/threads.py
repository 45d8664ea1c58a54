"""Keep the linear algebra to one thread for a while."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any


def one_thread() -> AbstractContextManager[Any]:
    """Return a context in which results cannot depend on the number of cores.

    It is faster too. NumPy and SciPy each keep a pool of threads, and on products as
    small as this book's the two pools slow each other severalfold.
    """
    limit: AbstractContextManager[Any] = _pools().limit(limits=1)
    return limit


@cache  # finding the pools takes longer than a small fit
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController  # absent in the browser

    return ThreadpoolController()
