"""Check a statement, and show it as a notebook's output."""

from softmaxlab.i18n import language, localise
from softmaxlab.symbolic.printing.typesetting import forms, recalled_forms
from softmaxlab.symbolic.statement import Statement
from softmaxlab.symbolic.statements import STATEMENTS


def show_checked(label: str, number: str = "") -> None:
    """Check the definition or derivation with this label, then print what was checked.

    The appendix "Checked results" lists the labels. `python run.py refresh` fills in
    the number that the equation has in the book.
    """
    _display(forms(_checked(label), number))


def recall(label: str, number: str = "") -> None:
    """Check an equation that another page shows, and print it without its steps."""
    _display(recalled_forms(_checked(label), number))


def _display(output: dict[str, str]) -> None:
    # The rest of the package runs without IPython and a Markdown parser.
    from IPython.display import display

    from softmaxlab.i18n.documents import in_output

    if language() == "zh":
        output = in_output(output, localise)
    display(output, raw=True)  # type: ignore[no-untyped-call]


def _checked(label: str) -> Statement:
    if label not in STATEMENTS:
        raise ValueError(f"No statement is labelled {label!r}. Try {list(STATEMENTS)}.")
    STATEMENTS[label].check()
    return STATEMENTS[label]
