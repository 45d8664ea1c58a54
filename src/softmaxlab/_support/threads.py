"""Keep the linear algebra to one thread for a while."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@contextmanager
def one_thread() -> Iterator[None]:
    """Return a context in which results cannot depend on the number of cores.

    It is faster too. NumPy and SciPy each keep a pool of threads, and on products as
    small as this book's the two pools slow each other severalfold.
    """
    # threadpoolctl's own limit takes a tenth of a small fit's time.
    before = [(pool, pool.get_num_threads()) for pool in _pools()]
    before = [(pool, n_threads) for pool, n_threads in before if n_threads != 1]
    for pool, _ in before:
        pool.set_num_threads(1)
    try:
        yield
    finally:
        for pool, n_threads in before:
            pool.set_num_threads(n_threads)


@cache  # finding the pools takes longer than a small fit
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController  # absent in the browser

    return ThreadpoolController().lib_controllers
