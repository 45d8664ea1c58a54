"""The lab's training panel: fit the reader's classifier, and say what to draw."""

import numpy as np

from softmaxlab import lab
from softmaxlab.i18n import tr

FOLDER = "live_datasets"
DATASETS = ("digits", "moons", "blobs", "rings", "xor", "spirals")
GRID = 120  # points along each side of the picture of the decision regions
SHOWN_DIGITS = 40
STEPS_PER_POINT = 10  # of the loss curve


def train(functions: dict, dataset: str, **form: object) -> dict:
    tasks = ["softmax", "loss", "gradient", "train"]
    tasks += ["powers"] if form["degree"] > 1 else []
    tasks += ["penalty_gradient"] if form["penalty"] else []
    if waiting := ", ".join(task for task in tasks if task not in functions):
        refusal = tr(
            "These tasks must pass their checks first: {tasks}.", tasks=waiting
        )
        return {"refusal": refusal}
    with np.load(f"{FOLDER}/{dataset}.npz") as arrays:
        X, X_test, y, y_test = arrays.values()
    try:
        model = lab.classifier(functions, **form).fit(X, y)
    except ValueError as error:  # such as divergence
        return {"refusal": str(error)}
    result = {
        "training": model.score(X, y),
        "test": model.score(X_test, y_test),
        "steps": model.steps,
        "first": model.loss_history_[0],
        "losses": model.loss_history_.reshape(-1, STEPS_PER_POINT).mean(axis=1),
    }
    if X.shape[1] > 2:
        images, labels = X_test[:SHOWN_DIGITS], y_test[:SHOWN_DIGITS]
        result |= {
            "images": images,
            "labels": labels,
            "predicted": model.predict(images),
        }
    else:
        result |= regions(model, X) | {"labels": y}
    return {key: np.asarray(value).tolist() for key, value in result.items()}


def regions(model: object, X: np.ndarray) -> dict:
    """The class at each point of a square grid, top row first, and X in that square."""
    centre, side = (X.min(axis=0) + X.max(axis=0)) / 2, 1.1 * np.ptp(X, axis=0).max()
    ticks = (np.arange(GRID) + 0.5) / GRID - 0.5
    grid = centre + side * np.stack(np.meshgrid(ticks, -ticks), axis=-1).reshape(-1, 2)
    return {
        "regions": model.predict(grid).reshape(GRID, GRID),
        "points": 0.5 + (X - centre) / side * [1, -1],
    }
