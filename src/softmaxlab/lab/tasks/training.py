"""The task "train", whose result depends on a start and on batches of its choosing.

Both can be read off the function's results. With a vanishing learning rate it returns
its start. On a tiny dataset every sequence of batches can be tried, and one must give
its result. And where each example has a feature of its own, that feature's weights move
in proportion to how often the example was drawn.
"""

from dataclasses import replace
from itertools import combinations_with_replacement, product
from math import prod
from typing import NamedTuple

import numpy as np

from softmaxlab._support.arrays import Array, Labels
from softmaxlab.i18n import tr
from softmaxlab.lab.attempt import Attempt, Candidate, agree
from softmaxlab.lab.calling import Arguments
from softmaxlab.lab.formula import STUB, symptom
from softmaxlab.lab.report import CheckFailedError, Mistake, comparison
from softmaxlab.lab.tasks.batches import MISSING_CLASS
from softmaxlab.lab.tasks.gradients import GRADIENT
from softmaxlab.lab.tasks.probabilities import OVERFLOW
from softmaxlab.loss import one_hot
from softmaxlab.softmax import add_bias_column, softmax

VANISHING_RATE = 1e-30
GENTLE_RATE = 1e-5  # the probabilities hardly move, so the steps simply add up
LARGEST_START = 10  # standard normal weights stay below it
# Among 20 draws from 120 rows, 1.6 pairs are equal on average, ± 0.4 over 12 seeds.
MOST_EQUAL_PAIRS = 3.6

TRANSPOSED = Mistake("transposed", "W has one row for each column of X, and K columns.")
ONES_TWICE = Mistake("column of ones twice", "X already ends in the column of ones.")
NO_EFFECT = Mistake(
    "rate has no effect",
    "The result is the same for any `rate`. Either the steps do not use it, or they "
    "are never stored in W.",
)
STEPS_IGNORED = Mistake(
    "steps ignored",
    "The result is the same for any `steps`. Loop over `range(steps)`, and not over a "
    "fixed number, the examples or the batches of one epoch.",
)
LARGE_START = Mistake("large start", "Start from zeros, or from small random weights.")
RNG_IGNORED = Mistake(
    "rng ignored",
    "Two runs with the same seed differ. Draw everything from `rng`, and keep nothing "
    "from one call to the next.",
)
NOT_RANDOM = Mistake(
    "batches not random",
    "Another seed gives the same batches. Datasets are often sorted by class, so draw "
    "the examples with `rng`.",
)
WRONG_BATCH_SIZE = Mistake(
    "wrong batch size",
    "Each step should average over `batch_size` examples: not all, and not one.",
)
WRONG_STEP = Mistake(
    "wrong step",
    "No choice of batches leads here. Each step subtracts `rate` times the batch's "
    "mean gradient at the current W, and does nothing else.",
)
WRONG_DIRECTION = Mistake(
    "wrong labels or gradient",
    "The examples do not move the weights towards their own classes. Index X and "
    'labels with the same batch, and see that your "gradient" passes.',
)
UNFAIR = Mistake(
    "rows not drawn evenly",
    "Every row must be equally likely, the first and the last too, and each step "
    "needs a new batch.",
)
NEIGHBOURS = Mistake(
    "batches of neighbours",
    "Each batch is a slice of the dataset in its own order. Datasets are often sorted "
    "by class, so shuffle the row numbers before you slice them.",
)
BATCH_REUSED = Mistake(
    "batch reused",
    "Two steps in a row share far more examples than random batches would. Each step "
    "needs a new batch: draw one, or move on by `batch_size` in the shuffled order.",
)
OWN_GRADIENT = Mistake(
    "gradient not called",
    "The steps are right, but `lab.classifier` adds the penalty to the `gradient` that "
    "your loop calls. In it, write `gradient(W, X[batch], labels[batch])`.",
)
RAN_OUT = Mistake(
    "rows ran out",
    "It works until every row has been used once. A slice past the end is empty: "
    "shuffle again, and go back to the start.",
)
UNEVEN_STEPS = Mistake(
    "steps of unequal weight",
    "A long run does not add up to `steps` full steps. Take them all, keep the "
    "learning rate constant, and divide a short batch by its own length.",
)
UPHILL = Mistake("negated gradient", "The steps go uphill. Subtract the gradient.")
SUM_FOR_MEAN = Mistake(
    "sum for a mean", "Divide the batch's summed gradient by the size of the batch."
)
WRONG_DIVISOR = Mistake(
    "wrong divisor",
    "Divide the batch's summed gradient once, by the size of the batch.",
)
EPOCHS = Mistake("epochs for steps", "`steps` counts batches, not epochs.")
OFF_BY_ONE = Mistake("steps off by one", "Take exactly `steps` steps.")
ONE_STEP_ONLY = Mistake(
    "only one step", "Is `return`, or the first W, inside the loop?"
)


class Run(NamedTuple):
    """The arguments of one call, with a seed in place of the generator."""

    X: Array
    labels: Labels
    rate: float
    batch_size: int
    steps: int
    seed: int = 0
    copies: int = 1  # of each example

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of W′."""
        return self.X.shape[1], int(self.labels.max()) + 1

    def arguments(self, variant: int) -> Arguments:
        """Return what the student's function is given."""
        X, labels = (np.repeat(each, self.copies, axis=0) for each in self[:2])
        rng = np.random.default_rng([self.seed, variant])
        names = ("X", "labels", "rate", "batch_size", "steps", "rng")
        return dict(zip(names, (X, labels, *self[2:5], rng), strict=True))


def _tiny(features: object, labels: list[int], batch_size: int, steps: int) -> Run:
    X = add_bias_column(np.array(features, dtype=float))
    return Run(X, np.array(labels), 0.5, batch_size, steps)


def _own_columns(class_sizes: list[int], batch_size: int, steps: int) -> Run:
    labels = np.repeat(np.arange(len(class_sizes)), class_sizes)
    X = add_bias_column(np.eye(len(labels)))
    return Run(X, labels, GENTLE_RATE, batch_size, steps)


# The batch size divides N in these, so that epochs leave no short batch.
TINY = [
    _tiny([[1], [-2], [3], [0.5]], [2, 0, 1, 0], batch_size=2, steps=3),
    _tiny(np.sin(np.arange(18)).reshape(6, 3).round(1), [1, 0, 0, 1, 1, 1], 3, 2),
    _tiny([[1, 2], [-2, 1], [3, 0], [0, -1], [2, 2]], [3, 0, 1, 2, 0], 1, 4),
]
HUGE = _tiny([[100], [-200], [300], [50]], [2, 0, 1, 0], batch_size=2, steps=3)
ONE_STEP = _own_columns([50, 40, 30], batch_size=40, steps=1)
# Few columns, so that row numbers drawn along the wrong axis do not fail it too.
PAST_AN_EPOCH = ONE_STEP._replace(X=ONE_STEP.X[:, -3:], steps=5)
FEW_STEPS = _own_columns([9, 7, 4], batch_size=4, steps=7)
TWO_STEPS = ONE_STEP._replace(batch_size=10, steps=2)
MANY_STEPS = _own_columns([8, 4, 2], batch_size=5, steps=600)
# More steps than the book ever takes, so that a cap on them shows.
LONGEST = MANY_STEPS._replace(rate=GENTLE_RATE / 10, steps=5200)
LARGE_BATCH = MANY_STEPS._replace(batch_size=301, steps=1, copies=43)


class Training:
    """The task, which is checked as a :class:`Formula` is."""

    @staticmethod
    def check(train: Candidate) -> None:
        """Raise the mistakes of a training loop, if it has any."""
        rate = 0.5 - 0.2 * train.variant
        tiny = [run._replace(rate=rate, seed=train.variant) for run in TINY]
        tiny[1] = tiny[1]._replace(rate=5 * rate)
        for run in (*tiny, FEW_STEPS):
            first, second = _call(train, run), _call(train, run)
            if not agree(second.found, first.found, within=1e-9):
                raise second.failed([RNG_IGNORED], first.found)
        _require_arguments_used(train)
        for run in (*tiny, HUGE):
            _require_reachable(train, run)
        _require_random_batches(train)
        _require_new_batches(train)
        _require_gradient_called(train)
        try:  # last, since it takes longer than all the others
            _require_even_draws(train, LONGEST)
        except CheckFailedError:
            if not train.history[-1].out_of_time:  # slow is not wrong
                raise


def _require_gradient_called(train: Candidate) -> None:
    """Replace ``gradient`` as lab.classifier does, by one that says all is at rest."""
    calls = []

    def flat(W: Array, X: Array, labels: Labels) -> Array:
        calls.append(W)
        return np.zeros(np.shape(W))

    probe = replace(train, stand_ins={"gradient": (GRADIENT.parameters, flat)})
    call = probe.observe(FEW_STEPS.arguments(0))
    train.history.pop()  # no right function stood in here
    if call.replaced == {"gradient": False}:
        raise CheckFailedError([OWN_GRADIENT])
    if call.found is not None and 0 < len(calls) < FEW_STEPS.steps:
        raise CheckFailedError([UNEVEN_STEPS], comparison(FEW_STEPS.steps, len(calls)))


def _require_arguments_used(train: Candidate) -> None:
    run = FEW_STEPS._replace(rate=0.5)
    W = _weights(train, run)
    changes = {
        NO_EFFECT: ("rate", 0.25),
        STEPS_IGNORED: ("steps", 2 * run.steps),
        WRONG_BATCH_SIZE: ("batch_size", 10),
    }
    ignored = {
        mistake: f"{name}={getattr(run, name)}, {name}={value}"
        for mistake, (name, value) in changes.items()
        if np.array_equal(W, _weights(train, run._replace(**{name: value})))  # type: ignore[arg-type]
    }
    if not ignored:
        return
    mistakes = list(ignored)
    if NO_EFFECT in ignored and len(ignored) == len(changes):  # W never moves
        mistakes = [NO_EFFECT if np.ptp(W) else STUB]
    elif NO_EFFECT not in ignored:
        distance = _distance(train)
        if STEPS_IGNORED in ignored and np.isclose(abs(distance) * run.steps, 1, 0.005):
            mistakes[0] = ONE_STEP_ONLY
        mistakes += [UPHILL] if distance < 0 else []
    evidence = {
        tr("tried"): "\n".join(ignored.values()),
        tr("expected"): tr("different weights"),
        tr("found each time"): W,
    }
    raise CheckFailedError(mistakes, evidence)


def _call(train: Candidate, run: Run) -> Attempt:
    """Return a call that gave finite weights of the right shape."""
    expected = tr("finite weights, of shape {shape}", shape=run.shape)
    call = train.attempt(run.arguments(train.variant), expected)
    if call.changed:
        raise call.overwrote()
    found, (n_columns, n_classes) = call.found, run.shape
    if found is not None and found.shape == run.shape and np.isfinite(found).all():
        return call
    shapes = {
        (n_classes, n_columns): TRANSPOSED,
        (n_columns + 1, n_classes): ONES_TWICE,
    }
    mistake = symptom(call, np.ones(run.shape))
    if found is not None and found.size == 1:
        mistake = STUB
    elif found is not None and found.shape != run.shape:
        mistake = shapes.get(found.shape, mistake)
    elif run.X is HUGE.X:
        mistake = OVERFLOW
    elif _gives_weights(train, ONE_STEP):  # whose large batch lacks no class
        if not _gives_weights(train, PAST_AN_EPOCH):
            mistake = RAN_OUT
        elif run.batch_size < n_classes:
            mistake = MISSING_CLASS
    raise call.failed([mistake], expected)


def _gives_weights(train: Candidate, run: Run) -> bool:
    found = train.attempt(run.arguments(train.variant), None).found
    return found is not None and bool(np.isfinite(found).all())


def _weights(train: Candidate, run: Run) -> Array:
    return np.asarray(_call(train, run).found)


def _start(train: Candidate, run: Run) -> Array:
    if run is LONGEST and not _start(train, run._replace(steps=1)).any():
        return np.zeros(run.shape)  # which saves a long run
    start = _weights(train, run._replace(rate=VANISHING_RATE))
    return np.where(np.abs(start) < np.sqrt(VANISHING_RATE), 0.0, start)


def _endings(start: Array, run: Run) -> Array:
    """Return the last W′ of every possible sequence of batches."""
    X, Y = run.X, one_hot(run.labels, run.shape[1])
    batches = np.array([*combinations_with_replacement(range(len(X)), run.batch_size)])
    fractions = one_hot(batches, len(X)).mean(axis=1)  # of each example in each
    W = start[None]
    for _ in range(run.steps):
        gradients = np.einsum("bn,nm,wnk->wbmk", fractions, X, softmax(X @ W) - Y)
        W = (W[:, None] - run.rate * gradients).reshape(-1, *run.shape)
    return W


def _require_reachable(train: Candidate, run: Run) -> None:
    call, start = _call(train, run), _start(train, run)
    found = np.asarray(call.found)
    if np.abs(start).max() > LARGEST_START:
        raise CheckFailedError([LARGE_START], comparison(tr("weights near 0"), start))
    endings = _endings(start, run)
    nearest = endings[np.abs(endings - found).max(axis=(1, 2)).argmin()]
    if np.abs(found - nearest).max() > 1e-5 * np.abs(nearest).max():
        failure = call.failed(_diagnosis(train), nearest)
        note = tr("of all that SGD can reach from your start, the nearest is shown")
        raise replace(failure, evidence={**failure.evidence, tr("note"): note})


def _draws(train: Candidate, run: Run) -> Array:
    """Return how often each example was drawn, judged by how far its weights moved."""
    start = _start(train, run)
    moved = (_weights(train, run) - start)[:-1]
    errors = softmax(run.X @ start) - one_hot(run.labels, run.shape[1])
    one_draw = -run.rate * errors / run.batch_size
    draws: Array = np.sum(moved * one_draw, axis=1) / np.sum(one_draw**2, axis=1)
    unexplained = moved - draws[:, None] * one_draw
    worst = np.abs(unexplained).max(axis=1).argmax()
    if np.abs(unexplained[worst]).max() > np.abs(moved).max() / 50:
        evidence = {
            "X": tr("a dataset in which each example has a feature of its own"),
            tr("one example's label"): run.labels[worst],
            tr("expected move of its weights"): tr("a multiple of y − s"),
            "y − s": -errors[worst],
            tr("found move, over the rate"): moved[worst] / run.rate,
        }
        raise CheckFailedError([WRONG_DIRECTION], evidence)
    return draws


def _distance(train: Candidate) -> float:
    """Return how far a loop goes, as a multiple of the right distance."""
    draws = _draws(train, FEW_STEPS)
    return float(draws.sum()) / (FEW_STEPS.batch_size * FEW_STEPS.steps)


def _diagnosis(train: Candidate) -> list[Mistake]:
    """Name a wrong loop by its distance, which each mistake multiplies by a factor."""
    distance = _distance(train)
    if np.isclose(distance, 1, rtol=0.005):
        return [
            WRONG_STEP if _are_whole(_draws(train, FEW_STEPS)) else WRONG_BATCH_SIZE
        ]
    N, B, T = len(FEW_STEPS.X), FEW_STEPS.batch_size, FEW_STEPS.steps
    signs: dict[float, Mistake] = {-1: UPHILL}
    divisors = {B: SUM_FOR_MEAN, B / N: WRONG_DIVISOR, 1 / B: WRONG_DIVISOR}
    counts = {N / B: EPOCHS, (T - 1) / T: OFF_BY_ONE, (T + 1) / T: OFF_BY_ONE}
    kinds = (signs, divisors, counts)
    for factors in product(*([1, *kind] for kind in kinds)):
        if np.isclose(distance, prod(factors), rtol=0.005):
            return [
                k[each] for k, each in zip(kinds, factors, strict=True) if each != 1
            ]
    return [WRONG_STEP]


def _are_whole(draws: Array) -> bool:
    return bool(np.allclose(draws, draws.round(), atol=0.02))


def _require_random_batches(train: Candidate) -> None:
    batches = [_draws(train, ONE_STEP._replace(seed=seed)) for seed in range(12)]
    B = ONE_STEP.batch_size
    for draws in batches:
        used = np.count_nonzero(draws.round(2))
        # With replacement some rows repeat, but never half of them.
        if not _are_whole(draws) or round(draws.sum()) != B or used <= B / 2:
            sizes = comparison(*(tr("a batch of {n}", n=n) for n in (B, used)))
            raise CheckFailedError([WRONG_BATCH_SIZE], sizes)
    rows = np.flatnonzero(batches[0].round())
    if all(agree(draws, batches[0], within=0.5) for draws in batches):
        raise CheckFailedError(
            [NOT_RANDOM], comparison(tr("new rows for a new seed"), rows)
        )
    _require_even_draws(train, MANY_STEPS)
    if all(map(_is_a_slice, batches)):
        expected = tr("rows from all over the dataset")
        raise CheckFailedError([NEIGHBOURS], comparison(expected, rows))


def _require_even_draws(train: Candidate, run: Run) -> None:
    draws = _draws(train, run)
    fair = run.steps * run.batch_size / len(run.X)
    tally = {"labels": run.labels, "batch_size": run.batch_size, "steps": run.steps}
    tally |= comparison(tr("about {n:.0f} draws of each row", n=fair), draws.round())
    if not np.isclose(draws.mean(), fair, rtol=0.01):
        raise CheckFailedError([UNEVEN_STEPS], tally)
    if np.abs(draws - fair).max() > fair / 2:  # a short batch weighs more
        raise CheckFailedError([UNFAIR], tally)


def _require_new_batches(train: Candidate) -> None:
    runs = [_draws(train, TWO_STEPS._replace(seed=seed)).round() for seed in range(12)]
    pairs = np.mean([np.sum(draws * (draws - 1) / 2) for draws in runs])
    if pairs > MOST_EQUAL_PAIRS:
        rows = np.repeat(np.arange(len(runs[0])), runs[0].clip(0).astype(int))
        expected = tr("hardly any row twice in two batches of 10, out of 120 rows")
        raise CheckFailedError([BATCH_REUSED], comparison(expected, rows))
    draws = _draws(train, LARGE_BATCH)
    if not (_are_whole(draws) and draws.round().all()):
        mistake = UNFAIR if _are_whole(draws) else WRONG_BATCH_SIZE
        expected = tr("301 of 602 rows, from each of 14 equal parts of the dataset")
        raise CheckFailedError([mistake], comparison(expected, draws.round(1)))


def _is_a_slice(draws: Array) -> bool:
    """Whether the drawn rows are adjacent; the first row follows the last."""
    drawn = draws.round() > 0
    return int(np.count_nonzero(drawn & ~np.roll(drawn, 1))) == 1
