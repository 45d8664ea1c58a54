"""What the chapters use to put results on a page. The library never imports it."""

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

__all__ = [
    "Slider",
    "check_examples",
    "claim",
    "progress",
    "say",
    "show",
    "show_source",
    "show_table",
    "show_widget",
    "stored_result",
    "stored_table",
    "use_language",
]
__getattr__, __dir__ = lazy_names(__name__)
