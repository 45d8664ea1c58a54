"""Record what a release offers and stores: `python tests/released/record.py COMMIT`.

The commit's own code writes the next folder `vN` here, and its stored results are
copied to `chapters/results/released/vN`.
"""

import contextlib
import inspect
import json
import os
import pickle
import pkgutil
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.decomposition import PCA

import softmaxlab as sl

HERE = Path(__file__).resolve().parent
TABLE = """id,size,colour,kind
F-01,1.5,red,=pear
F-02,2.0,red,=pear
F-03,,green,=pear
F-04,2.5,green,=pear
F-05,3.5,blue,plum
F-06,4.0,blue,plum
F-07,4.5,red,plum
F-08,5.0,,plum
"""


def signature(function):
    return [
        [each.name, each.kind.name, repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def interface(page):
    """The arguments of each name in the API reference; None for a property."""
    found = {}
    for name, members in re.findall(r":: ([\w.]+)\n( +:members:.*)?", page):
        listed = re.findall(r"\w+", members)[1:]
        if members and not listed:
            listed = pkgutil.resolve_name(name).__all__
        for full in [name, *(f"{name}.{member}" for member in listed)]:
            thing = pkgutil.resolve_name(full)
            found[full] = signature(thing) if callable(thing) else None
    return found


def code_cells(notebook):
    cells = json.loads(notebook.read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def models():
    model = sl.SoftmaxClassifier
    return {
        "linear": model(),
        "powers": model(sl.Powers(2), scaling="minmax"),
        "polynomial": model(sl.Polynomial(2), penalize_bias=True),
        "radial": model(sl.RadialBasis(8, stretch=2)),
        "function": model(np.tanh, scaling=None),
        "l1": model(penalty=sl.L1(0.01), solver=sl.Newton(1e-8)),
        "l2": model(penalty=sl.L2(0.01), class_weight="balanced"),
        "sgd": model(penalty=None, solver=sl.SGD(0.2, 16, 40, momentum=0.5)),
        "adagrad": model(penalty="l1", solver=sl.AdaGrad(steps=40, proximal=True)),
        "adam": model(solver=sl.Adam(steps=40, start="zeros")),
        "tuned": sl.TunedSoftmax([model(), model(sl.Powers(2))], [0.1, 0.01]),
        "splines": model(sl.Splines()),
        "similarities": model(sl.bases.Similarities(12)),
        "hidden-layer": model(sl.HiddenLayer(6)),
        "transformer": model(PCA(2)),
        "chain": model([PCA(2), sl.Powers(2)]),
        "automatic": sl.AutoSoftmax(max_centres=12),
    }


def results():
    """Whatever else a public function returns."""
    from softmaxlab import lab, symbolic
    from softmaxlab.symbolic.notation import i, j, s, z

    X = np.array([[0.0, 1.0], [1.0, 1.0], [2.0, 1.0], [3.0, 1.0]])
    objective = sl.solvers.Objective(X, np.eye(2)[[0, 1, 0, 1]], sl.L2(0.1))
    return {
        "lab-report": lab.check("softmax", lambda Z: np.exp(Z)),
        "gradient-check": sl.check_gradient(np.sum, np.ones_like, [1.0, 2.0]),
        "derivative-check": symbolic.check_derivative(s[j], z[i], s[j] * (1 - s[i])),
        "objective": objective,
        "solution": sl.Newton().minimise(objective, np.random.default_rng(0)),
    }


def public_attributes(value):
    """Its plain data, as text: a pickle that opens whole gives the same."""
    names = (name for name in dir(value) if not name.startswith("_"))
    found = {name: getattr(value, name) for name in names}
    plain = str | int | float | np.ndarray
    return {name: str(each) for name, each in found.items() if isinstance(each, plain)}


def record(checkout, folder):
    def write_json(name, value):
        text = json.dumps(value, indent=1, ensure_ascii=False)
        (folder / f"{name}.json").write_text(text + "\n", "utf-8")

    def write_pickle(name, value):
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value))

    chapters = checkout / "chapters"
    write_json("interface", interface(next(chapters.glob("*-api.md")).read_text()))
    notebooks = sorted(chapters.glob("*.ipynb"))
    write_json("notebooks", {path.stem: code_cells(path) for path in notebooks})
    targets = re.search(r"\.PHONY: (.+)", (checkout / "Makefile").read_text())[1]
    answers = {"targets": targets.split(), "models": {}}

    iris = sl.load_dataset("iris")
    for name, model in models().items():
        write_pickle(name, model.fit(iris.X, iris.y))
        answers["models"][name] = model.predict_proba(iris.X[::30]).tolist()

    source = Path("fruit.csv")
    source.write_text(TABLE, "utf-8")
    table = sl.read_table(source)
    write_pickle("dataset", table)
    rivals = {"linear": sl.SoftmaxClassifier(), "tuned": sl.TunedSoftmax()}
    result = sl.compare(table.X, table.y, rivals, folds=2, n_jobs=1)
    write_pickle("comparison", result)
    answers["comparison"] = {
        "accuracy": result.table["accuracy"].to_dict(),
        "predictions": result.predictions().tolist(),
        "best_name": result.best_name,
    }
    write_pickle("best-model", result.best_model)
    write_pickle("comparison-in-use", result)  # with its cached properties
    sl.save_predictions(result.best_model, table, "predictions.csv")

    grouped = sl.compare(
        iris.X,
        iris.y,
        folds=3,
        groups=np.arange(150) % 6,
        repeats=2,
        scoring="log_loss",
    )
    write_pickle("comparison-in-groups", grouped)
    answers["comparison-in-groups"] = grouped.table["log_loss"].to_dict()
    answers["results"] = {}
    for name, value in (
        results() | {"interval": grouped.difference("radial", "linear")}
    ).items():
        write_pickle(name, value)
        answers["results"][name] = public_attributes(value)
    write_json("answers", answers)


def record_commit(commit):
    """Unpack the commit, and run this file again on that code."""
    version = f"v{len(list(HERE.glob('v*'))) + 1}"
    with TemporaryDirectory() as name:
        checkout, root = Path(name), HERE.parents[1]
        archive = ["git", "archive", "--output", checkout / "release.zip", commit]
        subprocess.run(archive, cwd=root, check=True)
        shutil.unpack_archive(checkout / "release.zip", checkout)
        variables = os.environ | {"PYTHONPATH": str(checkout / "src")}
        again = [sys.executable, "-X", "utf8", __file__, checkout, HERE / version]
        subprocess.run(again, env=variables, check=True)
        results = Path("chapters", "results")
        shutil.copytree(
            checkout / results,
            root / results / "released" / version,
            ignore=shutil.ignore_patterns("released", "README.md"),
        )


if __name__ == "__main__":
    match sys.argv[1:]:
        case [commit]:
            record_commit(commit)
        case [checkout, folder]:
            Path(folder).mkdir()
            with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
                record(Path(checkout), Path(folder))
        case _:
            sys.exit(__doc__)
