"""What the chapters use to put results on a page. The library never imports it."""
# ruff: noqa: F401 (these are the package's names)

from typing import TYPE_CHECKING

from softmaxlab._support.lazy import lazy_names

if TYPE_CHECKING:
    from softmaxlab._support.progress import progress
    from softmaxlab.book.claims import claim
    from softmaxlab.book.display import say, show, show_source
    from softmaxlab.book.examples import check_examples
    from softmaxlab.book.results import stored_result, stored_table
    from softmaxlab.book.table import show_table
    from softmaxlab.book.widget import Slider, show_widget
    from softmaxlab.i18n import use_language

__getattr__, __dir__ = lazy_names(__name__)
__all__ = [name for name in __dir__() if name not in globals()]
