"""Record what a release stores: `python tests/stored/record.py COMMIT`.

The commit's own code writes the next folder `vN` here.
"""

import contextlib
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import nbformat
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
# The tasks to which the lab prints no solution.
FURTHER_TASKS = """
def weighted_loss(W, X, labels, class_weights):
    Z = X @ W
    Z = Z - Z.max(axis=1, keepdims=True)
    losses = np.log(np.exp(Z).sum(axis=1)) - Z[np.arange(len(X)), labels]
    return np.average(losses, weights=class_weights[labels])

def weighted_gradient(W, X, labels, class_weights):
    errors = softmax(X @ W) - np.eye(W.shape[1])[labels]
    c = class_weights[labels]
    return X.T @ (c[:, None] * errors) / c.sum()

def smoothed_loss(W, X, labels, epsilon):
    each_class = [loss(W, X, np.full(len(X), k)) for k in range(W.shape[1])]
    return (1 - epsilon) * loss(W, X, labels) + epsilon * np.mean(each_class)

def cross_terms(X, degree):
    from itertools import combinations_with_replacement as choices
    terms = [c for d in range(2, degree + 1) for c in choices(range(X.shape[1]), d)]
    columns = [X[:, c].prod(axis=1) for c in terms if len(set(c)) > 1]
    return np.column_stack([np.empty((len(X), 0)), *columns])
"""
CENTROIDS = """class Centroids:
    def fit(self, X, y):
        self.classes = np.unique(y)
        self.means = np.array([X[y == k].mean(axis=0) for k in self.classes])
        return self

    def predict(self, X):
        return self.classes[((X[:, None] - self.means) ** 2).sum(axis=2).argmin(axis=1)]
"""


def right_answers(lab_notebook):
    """The source of a right function for each task, by the task's name."""
    code = [cell.source for cell in lab_notebook.cells if cell.cell_type == "code"]
    solved = [each for each in code if re.match(r"def \w+_solution\(", each)]
    sources = [each.split("\n\n\n")[0].replace("_solution", "") for each in solved]
    sources += FURTHER_TASKS.strip().split("\n\n")
    return {re.match(r"def (\w+)", each)[1]: each for each in sources}


def fill_in(notebook, functions):
    """Do what a student does."""
    for cell in notebook.cells:
        if "raise NotImplementedError" in cell.source and cell.cell_type == "code":
            name = re.match(r"def (\w+)", cell.source)
            cell.source = functions.get(name and name[1], cell.source)
        elif "answer" in cell.metadata.get("tags", []):
            cell.source = f"**Answer.** This is {cell.id}, with $\\lambda^2$."
        cell.source = cell.source.replace('NAME = ""', 'NAME = "Student 1001"')


def record_coursework(checkout, folder):
    """Write the notebooks that a student hands in, their marks, and the saved code."""
    notebooks = {
        path.stem: nbformat.read(path, as_version=4)
        for path in sorted(checkout.glob("chapters/*.ipynb"))
    }
    functions = right_answers(notebooks["10-lab"])
    (folder / "submissions").mkdir()
    for name in ("10-lab", "13-assignment"):
        fill_in(notebooks[name], functions)
        for cell in notebooks[name].cells:
            cell.update({"outputs": []} if cell.cell_type == "code" else {})
        nbformat.write(notebooks[name], folder / "submissions" / f"{name}.ipynb")
    with TemporaryDirectory() as out:
        mark = [sys.executable, "-m", "tools.mark", folder / "submissions"]
        subprocess.run([*mark, "--out", out], cwd=checkout, check=True)
        shutil.copy(Path(out, "marks.csv"), folder)
    local_storage = {
        f"softmaxlab/chapters/{name}/{cell.id}": f"{cell.source}\n# saved"
        for name, notebook in notebooks.items()
        for cell in notebook.cells
        if "live" in cell.metadata.get("tags", [])
    }
    return functions, local_storage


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


def record(checkout, folder, commit):
    def write_json(name, value):
        text = json.dumps(value, indent=1, ensure_ascii=False)
        (folder / f"{name}.json").write_text(text + "\n", "utf-8")

    def write_pickle(name, value):
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value))

    functions, local_storage = record_coursework(checkout, folder)
    write_json("local-storage", local_storage)
    answers = {"commit": commit, "models": {}}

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

    grid = {"basis": [sl.Powers(1), sl.Powers(2)]}
    swept = sl.sweep(iris.X, iris.y, sl.SoftmaxClassifier(), grid, folds=3)
    write_pickle("sweep", swept)
    answers["sweep"] = swept.table.select_dtypes("number").to_dict("list")

    # These two name a user's own code, which is pickled by its address.
    own = sys.modules["students_code"] = ModuleType("students_code")
    source = "\n\n\n".join(["import numpy as np", *functions.values(), CENTROIDS])
    (folder / "students_code.txt").write_text(source, "utf-8")
    exec(source, vars(own))
    adapted = sl.compare(iris.X, iris.y, {"own": own.Centroids()}, folds=3, n_jobs=1)
    student = sl.lab.classifier(vars(own), degree=2, penalty="l2", steps=40)
    answers["own-code"] = {}
    for name, model in {
        "adapter": adapted.best_model,
        "lab-classifier": student.fit(iris.X, iris.y),
    }.items():
        write_pickle(name, model)
        answers["own-code"][name] = model.predict(iris.X[::5]).tolist()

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
        subprocess.run([*again, commit], env=variables, check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [commit]:
            record_commit(commit)
        case [checkout, folder, commit]:
            Path(folder).mkdir()
            with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
                record(Path(checkout), Path(folder), commit)
        case _:
            sys.exit(__doc__)
