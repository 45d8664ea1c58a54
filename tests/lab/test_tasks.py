"""Small mistakes never pass, and the check says what the marker will."""

import numpy as np
import pytest

from benchmarks.marking import right_answers
from softmaxlab import lab
from softmaxlab.i18n.messages import LANGUAGE
from softmaxlab.lab import report

RIGHT = right_answers()
DRAW = "rng.integers(len(X), size=batch_size)"
STEP = "W = W - rate * grad"


def notebook(*cells):
    names = {"np": np, "__name__": "__main__"}
    exec("\n".join([*RIGHT.values(), *cells]), names)
    return names


def changed(task, old, new):
    assert old in RIGHT[task]
    return RIGHT[task].replace(old, new)


def then(task, result):
    """The right answer, named `r`, with something done to it."""
    head = RIGHT[task].partition("\n")[0]
    call = head.removeprefix(f"def {task}").rstrip(":")
    return f"right = {task}\n{head}\n    r = right{call}\n    return {result}"


def by_epochs(
    next_batch, refill="at + batch_size > len(X)", again="rng.permutation(len(X)), 0"
):
    return (
        "def train(X, labels, rate, batch_size, steps, rng):\n"
        "    W = np.zeros((X.shape[1], labels.max() + 1))\n"
        "    order, at = rng.permutation(len(X)), 0\n"
        "    for step in range(steps):\n"
        f"        if {refill}: order, at = {again}\n"
        f"        batch, at = {next_batch}\n"
        "        W = W - rate * gradient(W, X[batch], labels[batch])\n"
        "    return W"
    )


NEXT = "order[at : at + batch_size], at + batch_size"
WRONG = [
    ("softmax", then("softmax", "r.clip(1e-6, 1)")),
    ("softmax", then("softmax", "r.round(6)")),
    ("softmax", then("softmax", "r / (1 + 1e-4)")),
    (
        "softmax",
        changed("softmax", "Z - Z.max(axis=1, keepdims=True)", "Z / abs(Z).max()"),
    ),
    ("softmax", changed("softmax", "np.exp(Z)", "2.718 ** Z")),
    ("softmax", changed("softmax", "Z.max(axis=1, keepdims=True)", "Z[:, :1]")),
    ("softmax", changed("softmax", "Z.max(", "Z.min(")),
    ("softmax", changed("softmax", "Z.max(", "abs(Z).max(")),
    ("loss", then("loss", "min(r, 100)")),
    ("loss", then("loss", "round(r, 3)")),
    ("loss", changed("loss", "Z = X @ W", "Z = (X @ W).clip(-700, 700)")),
    ("loss", changed("loss", "np.eye(W.shape[1])[labels]", "np.eye(3)[labels]")),
    ("gradient", then("gradient", "r.clip(-5, 5)")),
    ("gradient", then("gradient", "r / max(1, np.linalg.norm(r) / 10)")),
    ("gradient", then("gradient", "r + 1e-4 * W")),
    ("gradient", changed("gradient", "len(X)", "max(X.shape)")),
    ("gradient", changed("gradient", "len(X)", "max(len(X) - 1, 1)")),
    ("train", by_epochs("order[:batch_size], at + batch_size")),
    ("train", by_epochs("order[at : at + batch_size], at + 1")),
    ("train", by_epochs("order[at : at + batch_size], at + batch_size // 2")),
    ("train", by_epochs("order[at : at + batch_size], at + step % 2 * batch_size")),
    ("train", by_epochs(NEXT, again="order, 0")),
    ("train", by_epochs(NEXT, again="np.arange(len(X)), 0")),
    ("train", by_epochs("order[at : at + batch_size - 1], at + batch_size")),
    ("train", changed("train", "range(steps)", "range(min(steps, 1000))")),
    ("train", changed("train", "size=batch_size", "size=min(batch_size, 32)")),
    ("train", changed("train", "size=batch_size", "size=min(batch_size, 64)")),
    ("train", changed("train", DRAW, f"np.unique({DRAW})")),
    ("train", changed("train", DRAW, f"{DRAW} % 100")),
    ("train", changed("train", DRAW, f"np.sort({DRAW}) // 2 * 2")),
    ("train", changed("train", "rng.integers", "np.random.default_rng(_).integers")),
    ("train", changed("train", STEP, "W = W - rate * grad.clip(-10, 10)")),
    ("train", changed("train", STEP, "W = W - rate * 0.5 ** (_ // 1000) * grad")),
    ("train", changed("train", STEP, "W = W - min(rate, 1) * grad")),
    (
        "train",
        changed(
            "train", STEP, f"{STEP}\n        if abs(rate * grad).max() < 1e-6: break"
        ),
    ),
    (
        "train",
        changed("train", STEP, f"{STEP}\n        if abs(grad).max() < 1e-4: break"),
    ),
    ("powers", then("powers", "r[:, r.any(axis=0)]")),
    ("powers", then("powers", "r.clip(-1e6, 1e6)")),
    ("powers", then("powers", "r.round(4)")),
    (
        "powers",
        then("powers", "r[:, np.sort(np.unique(r, axis=1, return_index=True)[1])]"),
    ),
    ("penalty_gradient", then("penalty_gradient", "np.where(abs(W) < 1e-3, 0, r)")),
    ("penalty_gradient", then("penalty_gradient", "r / (len(W) - 1)")),
    (
        "penalty_gradient",
        then("penalty_gradient", "r * (W != W[-1]).any(axis=1)[:, None]"),
    ),
    (
        "weighted_loss",
        then("weighted_loss", "right(W, X, labels, class_weights.astype(int))"),
    ),
    (
        "weighted_loss",
        then("weighted_loss", "right(W, X, labels, class_weights.clip(1))"),
    ),
    ("weighted_loss", then("weighted_loss", "right(W, X, labels, 1 / class_weights)")),
    (
        "weighted_gradient",
        then("weighted_gradient", "right(W, X, labels, np.sort(class_weights))"),
    ),
    (
        "weighted_gradient",
        then("weighted_gradient", "r * class_weights[labels].mean()"),
    ),
    ("smoothed_loss", then("smoothed_loss", "right(W, X, labels, 0.1)")),
    ("smoothed_loss", then("smoothed_loss", "right(W, X, labels, min(epsilon, 0.5))")),
    ("smoothed_loss", then("smoothed_loss", "right(W, X, labels, round(epsilon, 1))")),
    ("cross_terms", then("cross_terms", "np.unique(r, axis=1)")),
    ("cross_terms", then("cross_terms", "r[:, r.any(axis=0)]")),
    ("cross_terms", then("cross_terms", "right(X, min(degree, 5))")),
    ("cross_terms", then("cross_terms", "abs(r)")),
]


@pytest.mark.parametrize(("task", "source"), WRONG, ids=range(len(WRONG)))
def test_a_wrong_answer_does_not_pass(task, source):
    assert not lab.check(task, notebook(source)[task]), source


def test_the_answers_that_they_were_made_from_pass():
    names = notebook(then("softmax", "r"), by_epochs(NEXT))
    assert [str(lab.check(t, names[t])) for t in RIGHT] == [
        f"{t}: passed" for t in RIGHT
    ]


@pytest.mark.parametrize(
    ("task", "source"),
    [
        ("softmax", "from softmaxlab.softmax import softmax"),
        (
            "softmax",
            "from scipy import special\nsoftmax = lambda Z: special.softmax(Z, 1)",
        ),
        (
            "softmax",
            "def softmax_solution(Z): pass\nsoftmax = lambda Z: softmax_solution(Z)",
        ),
        (
            "loss",
            "from sklearn.metrics import log_loss\n"
            "loss = lambda W, X, y: log_loss(y, softmax(X @ W))",
        ),
    ],
)
def test_the_check_refuses_what_the_marker_will(task, source):
    assert lab.check(task, notebook(source)[task]).slip == "library function called"


def test_a_right_answer_that_needs_scipy_passes_with_a_warning():
    source = "lambda Z: np.exp(Z - logsumexp(Z, axis=1, keepdims=True))"
    names = notebook("from scipy.special import logsumexp", f"softmax = {source}")
    verdict = lab.check("softmax", names["softmax"])
    assert verdict and "`scipy`" in verdict.details


def test_a_right_gradient_above_a_wrong_softmax_passes_and_says_so():
    names = notebook("def softmax(scores): return np.exp(scores)")
    verdict = lab.check("gradient", names["gradient"])
    assert verdict and "a right `softmax`" in verdict.details
    assert names["softmax"](0) == 1


def test_a_train_passes_just_if_the_classifier_can_use_it():
    inline = notebook(
        RIGHT["gradient"].replace("def gradient", "def own"),
        changed("train", "gradient(", "own("),
    )
    assert lab.check("train", inline["train"]).slip == "gradient not called"
    named = notebook(
        RIGHT["gradient"].replace("labels", "y"),
        "def timed(f): return lambda *given: f(*given)",
        "@timed\n" + changed("train", "labels[batch]", "y=labels[batch]"),
    )
    assert lab.check("train", named["train"])
    model = lab.classifier(named, steps=5, penalty="l2").fit(np.eye(2), [0, 1])
    assert len(model.loss_history_) == 5


def test_a_slow_train_is_not_wrong():
    source = changed("train", STEP, f"{STEP}; steps > 1000 and sum(range(100_000))")
    assert lab.check("train", notebook(source)["train"], seconds=0.5)


def test_a_pause_is_no_endless_loop_and_what_was_printed_is_shown():
    source = changed("powers", ":\n", ":\n    time.sleep(7); print('degree', degree)\n")
    verdict = lab.check("powers", notebook("import time", source)["powers"])
    assert verdict and "it printed: degree 2" in verdict.details


@pytest.mark.parametrize("language", ["en", "zh"])
def test_advice_is_wrapped_after_translation_and_never_inside_code(
    language, monkeypatch
):
    monkeypatch.setenv(LANGUAGE, language)
    monkeypatch.setattr(report, "WIDTH", 30)
    verdict = lab.check("softmax", lambda Z: np.exp(Z) / np.exp(Z).sum(axis=0))
    assert verdict.slip == "wrong axis"
    assert ("wrong axis" in str(verdict)) == (language == "en")
    assert "`axis=1, keepdims=True`" in verdict.details
    prose = [line for line in verdict.details.splitlines() if not line.startswith(" ")]
    assert max(len(line.encode("gb18030")) for line in prose) <= 34
    assert not any(line[0] in "，。：" for line in prose)
    assert "ln sₖ = zₖ − ln Σⱼ exp(zⱼ)" in report.wrap(
        "So write ln sₖ = zₖ − ln Σⱼ exp(zⱼ) here"
    )
