"""The tables, figures and findings of the assignment's experiments."""

import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from softmaxlab._support.divergence import DivergenceError
from softmaxlab._support.statistics import corrected_margin
from softmaxlab._support.wording import Note, listing, quote, sentences
from softmaxlab.i18n import marktr, tr
from softmaxlab.lab.assignment.examples import Examples
from softmaxlab.lab.assignment.outputs import say, show_lines, show_table
from softmaxlab.lab.estimator import LabClassifier

_POINTS_ON_A_CURVE = 50
_MOST_CLASSES = 12  # in the table
_WORDS = {
    "learning_rate": marktr("learning rate"),
    "degree": marktr("degree"),
    "strength": "λ",
    "plain": marktr("plain"),
    "weighted": marktr("weighted"),
    "smoothed": marktr("smoothed"),
}
_Item = TypeVar("_Item")
_loops: list[tuple[int, int]] = []  # each running loop's place and length


class Fold(NamedTuple):
    """The accuracy on a training set and on the set held out, and the fitted model."""

    training: float
    validation: float
    model: Any = None
    held_out: Any = None


# The folds of each value tried, or of each pair of values; none if training diverged.
Results: TypeAlias = Mapping[Any, Sequence[Fold]]


def progress(items: Collection[_Item]) -> Iterator[_Item]:
    """Yield the items, and show how far this loop and those around it have come."""
    depth = len(_loops)
    try:
        for at, item in enumerate(items):
            _loops[depth:], done = [(at, len(items))], 0.0
            for place, length in reversed(_loops):
                done = (place + done) / length
            print(f"\r{int(100 * done)}/100", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        del _loops[depth:]
        if not depth:
            print("\r      \r", end="", file=sys.stderr, flush=True)


def can_train(*models: LabClassifier, **changes: Any) -> bool:
    """Try two steps of each model. If they fail, say why, and return False."""
    X, y = np.random.default_rng(0).normal(size=(12, 3)), np.arange(12) % 3
    try:
        for model in models:
            replace(model, steps=2, **changes).fit(X, y).predict_proba(X)
    except DivergenceError:
        pass  # the experiment reports that itself
    except Exception as error:  # the student's code can raise anything
        cause = Note.of(error).finding if type(error) is ValueError else repr(error)
        say(sentences(tr("This experiment was skipped."), cause), "skipped")
        return False
    return True


def show_data(data: Examples) -> None:
    """Describe the examples and their classes."""
    sizes = Counter(sorted(data.y.tolist())).most_common()
    text = tr(
        "The experiments use {n:,} of the dataset's {total:,} examples, with "
        "{features:,} numeric features and {classes:,} classes.",
        n=len(data.y),
        total=data.total,
        features=data.X.shape[1],
        classes=len(sizes),
    )
    say(text, "text")
    for note in data.about:
        say(note, "note")
    rows = [[name, f"{n:,}", f"{n / len(data.y):.1%}"] for name, n in sizes]
    head = [tr("class"), tr("examples"), tr("proportion")]
    show_table(head, rows[:_MOST_CLASSES], tr("The largest classes."))


def show_losses(results: Results, hyperparameter: str) -> None:
    """Draw the loss during training, at each value of a hyperparameter."""
    curves, steps = {}, 0
    for name, folds in _finished(results).items():
        history = np.mean([fold.model.loss_history_ for fold in folds], axis=0)
        steps = len(history)
        parts = np.array_split(history, min(steps, _POINTS_ON_A_CURVE))
        curves[f"{_word(hyperparameter)} {name}"] = [part.mean() for part in parts]
    ticks = {at / 4: f"{steps * at / 4:,.0f}" for at in range(5)}
    caption = tr("The training loss, averaged over neighbouring mini-batches.")
    show_lines(curves, ticks, (tr("step"), tr("loss")), caption, log=True)


def show_accuracies(results: Results, hyperparameter: str) -> None:
    """Show the training and validation accuracy at each value of a hyperparameter."""
    head = [_word(hyperparameter), tr("training"), tr("validation")]
    rows, values, lines = [], [], defaultdict(list)
    for point, folds in results.items():
        value, *others = map(_word, point if isinstance(point, tuple) else [point])
        scores = np.array([fold[:2] for fold in folds]).T
        cells = [*map(_with_spread, scores)] or [tr("diverged")] * 2
        rows.append([", ".join([value, *others]), *cells])
        values += [] if value in values else [value]
        for at, name in enumerate(head[1:]):
            mean = 100 * scores[at].mean() if folds else np.nan
            lines[", ".join([name, *others])].append(mean)
    caption = tr("Mean accuracy on the training sets and on the held-out folds.")
    show_lines(lines, _ticks(values), (head[0], tr("accuracy (%)")), caption)
    caption = tr("Mean accuracy, with its standard deviation over the folds.")
    show_table(head, rows, caption)


def show_weights(results: Results) -> None:
    """Draw the sizes of each model's weights in order, from its first fit."""
    sizes = {
        _word(name): np.sort(abs(folds[0].model.coef_), axis=None)[::-1]
        for name, folds in _finished(results).items()
    }
    caption = tr(
        "The absolute weights of one fit under each penalty, largest first. Those "
        "that are exactly 0 are not drawn: there are {n:,}.",
        n=sum(int((each == 0).sum()) for each in sizes.values()),
    )
    ticks = {0.0: tr("largest"), 0.5: tr("median"), 1.0: tr("smallest")}
    show_lines(sizes, ticks, (tr("rank"), tr("absolute weight")), caption, log=True)


def show_rare_class(results: Results, rare: str) -> None:
    """Show what each loss does for a rare class, and what that costs the others."""
    rows = []
    for name, folds in results.items():
        if not folds:
            rows.append([_word(name), *[tr("diverged")] * 3])
            continue
        y = np.concatenate([fold.held_out.y for fold in folds])
        right = y == np.concatenate([f.model.predict(f.held_out.X) for f in folds])
        top = np.hstack([f.model.predict_proba(f.held_out.X).max(1) for f in folds])
        means = right[y == rare].mean(), right[y != rare].mean(), top.mean()
        rows.append([_word(name), *(f"{mean:.1%}" for mean in means)])
    caption = tr(
        "The held-out examples predicted rightly, in the rare class {name} and in the "
        "others. Confidence is the mean probability of the predicted class.",
        name=quote(rare),
    )
    head = [tr("loss"), tr("rare class"), tr("other classes"), tr("confidence")]
    show_table(head, rows, caption)


def show_comparison(linear: Sequence[Fold], nonlinear: Sequence[Fold]) -> None:
    """Show both classifiers fold by fold, what each chose, and their difference."""
    if not (linear and nonlinear):
        say(
            tr("Training diverged, so there is no comparison. Lower the learning rate.")
        )
        return
    scores = np.array([[f.validation for f in each] for each in (linear, nonlinear)])
    names, places = [tr("linear"), tr("nonlinear")], range(1, len(linear) + 1)
    caption = tr("The accuracy of both classifiers on each held-out fold.")
    lines = dict(zip(names, 100 * scores, strict=True))
    show_lines(lines, _ticks(places), (tr("fold"), tr("accuracy (%)")), caption)
    rows = [
        [str(place), *_score_and_choice(first), *_score_and_choice(second)]
        for place, first, second in zip(places, linear, nonlinear, strict=True)
    ]
    rows.append([tr("mean"), _with_spread(scores[0]), "", _with_spread(scores[1]), ""])
    head = [tr("fold"), names[0], tr("its choice"), names[1], tr("its choice")]
    show_table(head, rows, tr("Held-out accuracy, and what the inner folds chose."))
    mean, low, high = (100 * end for end in interval(scores[1] - scores[0]))
    text = tr(
        "The nonlinear classifier's accuracy minus the linear one's is {mean:+.1f} "
        "percentage points, with a 95% confidence interval from {low:+.1f} to "
        "{high:+.1f}."
    ).format(mean=mean, low=low, high=high)
    if np.isclose(low, high):
        text = tr(
            "The two differ by {mean:+.1f} percentage points on every fold, so "
            "these folds give no interval.",
            mean=mean,
        )
    say(text)


def interval(differences: Any) -> tuple[float, float, float]:
    """Return the mean and the 95% interval of the corrected resampled t-test.

    >>> [round(end, 3) for end in interval(np.array([0.01, 0.02, 0.03]))]
    [0.02, -0.019, 0.059]
    """
    n, mean = len(differences), float(differences.mean())
    # The page has no SciPy. With t = √ν tan θ, Student's density is cos θ ^ (ν − 1).
    edges = np.linspace(0, np.pi / 2, 10_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (n - 2))
    quantile = np.sqrt(n - 1) * np.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
    margin = corrected_margin(differences, quantile, n)
    return mean, mean - margin, mean + margin


def _finished(results: Results) -> Results:
    """Return the results of the models that did not diverge, and name the others."""
    if diverged := [name for name, folds in results.items() if not folds]:
        say(tr("Training diverged for {names}.", names=listing(diverged)), "note")
    return {name: folds for name, folds in results.items() if folds}


def _word(value: Any) -> str:
    return tr(_WORDS[value]) if value in _WORDS else str(value)


def _with_spread(scores: Any) -> str:
    return f"{scores.mean():.1%} ± {100 * scores.std(ddof=1):.1f}"


def _ticks(names: Iterable[object]) -> dict[float, str]:
    texts = [*map(str, names)]
    return dict(zip(np.linspace(0, 1, len(texts)), texts, strict=True))


def _score_and_choice(fold: Fold) -> tuple[str, str]:
    if (model := fold.model) is None:
        return f"{fold.validation:.1%}", ""
    basis = tr("degree {degree}, λ = {strength:g}")
    if model.cross_terms:
        basis = tr("degree {degree} with cross terms, λ = {strength:g}")
    choice = basis.format(degree=model.degree, strength=model.strength)
    return f"{fold.validation:.1%}", choice
