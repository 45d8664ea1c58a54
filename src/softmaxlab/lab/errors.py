"""Explain an exception: its message, the student's line, the shapes, and a remedy."""

import re

from softmaxlab.i18n import marktr, tr
from softmaxlab.lab.calling import Outcome, Place
from softmaxlab.lab.report import Mistake, labelled

# Each pattern is searched for in the error's type and message. The first match counts.
_REMEDIES = {
    r"^ValueError: (matmul|shapes .* not aligned)": marktr(
        "In `A @ B`, A needs as many columns as B has rows. Compare the shapes above, "
        "and then swap the factors or transpose one of them."
    ),
    r"broadcast together with shapes \((\d+),\d+\) \(\1,\)"
    r"|broadcast together with shapes \((\d+),\) \(\2,\d+\)": marktr(
        "A matrix met a vector that has one number for each example. If the vector is "
        "`labels`, it holds class numbers: make the one-hot N × K matrix of it first. "
        "Any other must be a column: use `keepdims=True` or `[:, None]`."
    ),
    r"broadcast|must match exactly": marktr(
        "Two arrays have shapes that do not fit. Write down the shape that each should "
        "have, and find the first one above that differs."
    ),
    r"index (\d+) is out of bounds for axis \d+ with size \1\b": marktr(
        "An axis is one too short, or an index one too large. Counting starts at 0, so "
        "the number of classes is `labels.max() + 1`. Where you are given W, take it "
        "from `W.shape[1]`."
    ),
    r"^IndexError": marktr(
        "An index must be a whole number below the length of its axis. Compare the "
        "indices on this line with the shapes above."
    ),
    r"^UnboundLocalError": marktr(
        "This function assigns to that name, so here it is a variable that has no "
        "value yet. If you meant a function, store its result under another name: "
        "`grad = gradient(…)`, and not `gradient = gradient(…)`."
    ),
    r"bitwise_xor|for \^": marktr("In Python, a power is `X**d`, and not `X^d`."),
    r"arrays can be converted to Python scalars": marktr(
        "`math.exp`, `math.log` and `float` take one number. For a whole array, use "
        "`np.exp` or `np.log`."
    ),
    r"^NameError": marktr(
        "That name has no value here. Check its spelling, and run the cell that "
        "defines or imports it."
    ),
    r"^(ModuleNotFoundError|ImportError)": marktr(
        "That import failed. The tasks need only NumPy."
    ),
    r"^RecursionError": marktr("The function calls itself without end."),
    r"^\w*MemoryError": marktr("An array is too large for memory. Check its shape."),
    r"^SystemExit": marktr("Remove `exit()`, and end the function with `return`."),
    r"^InputRefusedError": marktr(
        "Nobody types during a check. Remove `input()`, and use the arguments."
    ),
}
_RAISED = Mistake(
    "raised an exception",
    "Call the function on the input below, and print each value on that line.",
)


def remedy(error: str) -> Mistake:
    """Return the mistake of raising this error, with the advice that fits it."""
    fitting = (advice for key, advice in _REMEDIES.items() if re.search(key, error))
    return Mistake(_RAISED.name, next(fitting, _RAISED.advice))


def describe(call: Outcome) -> str:
    """Return a call's error, if it had one, with the student's line and its shapes."""
    lines = [re.sub(r", with gufunc signature \S+", "", call.error)]
    lines += [labelled(tr("at"), source_line(call.place))] if call.place else []
    lines += [labelled(tr("shapes"), call.shapes)] if call.shapes else []
    return "\n".join(lines)


def source_line(place: Place) -> str:
    """Return a line of code with its place."""
    code, number, name = place
    return tr("{code}  (line {n}, {name})", code=code, n=number, name=name).strip()
