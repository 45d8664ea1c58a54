"""A student's sample, in JupyterLab and from the arrays that the page is given."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.assignment import filled_in
from softmaxlab.lab import assignment

IN_A_PAGE = """
import json, sys
before = set(sys.modules)
import numpy.random, zipfile
from softmaxlab.runtime.cells import Shell
sys.platform, outputs = "emscripten", []
shell = Shell(outputs.append)
for source in json.load(sys.stdin):
    shell.run(source, "cell")
try:
    shell.run("assignment.load('dry-bean')", "cell")
except ValueError as error:
    refusal = str(error)
loaded = {name.split(".")[0] for name in set(sys.modules) - before}
loaded.discard("_missing_stdlib_info")  # Python 3.15's own
print(json.dumps([outputs, refusal, [*loaded - sys.stdlib_module_names]]))
"""


def test_the_number_seeds_the_sample_however_it_is_typed():
    one, *same, other = (
        assignment.load("iris", number=number, size=50)
        for number in ("1001", 1001, " 1001", "１００１", "1002")
    )
    assert all(np.array_equal(one.X, each.X) for each in same)
    assert one.seed != other.seed and not np.array_equal(one.X, other.X)
    assert (len(one.y), one.total) == (50, 150)


def test_an_empty_fold_is_refused():
    with pytest.raises(ValueError, match="fold is empty"):
        assignment.load("iris").split(np.zeros(150, dtype=bool))


def test_numpy_and_the_pages_arrays_give_the_same_results(finished, tmp_path):
    notebook = finished[0]
    for name, content in assignment.page_files(filled_in({})).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    cells = [c for c in notebook.cells if c.cell_type == "code"]
    cells = [c for c in cells if "check" not in c.metadata.tags]
    printed = subprocess.check_output(
        [sys.executable, "-c", IN_A_PAGE],
        input=json.dumps([cell.source for cell in cells]).encode(),
        cwd=tmp_path,
    )
    outputs, refusal, packages = json.loads(printed)
    assert outputs == [output for cell in cells for output in cell.outputs]
    assert "only the datasets 'breast-cancer', 'digits', 'iris' and 'wine'" in refusal
    assert {name for name in packages if "cython" not in name} == {
        "numpy",
        "softmaxlab",
    }


def test_a_subjects_examples_form_one_group(tmp_path):
    sizes = np.random.default_rng(0).normal(size=60).round(4)
    rows = [f"P{n // 3},{size},{'ab'[n // 3 % 2]}" for n, size in enumerate(sizes)]
    (file := tmp_path / "visits.csv").write_text("\n".join(["patient_id,x,y", *rows]))
    data = assignment.load(str(file))
    patients = [sizes.tolist().index(size) // 3 for size in data.X.ravel()]
    assert (
        len(set(zip(patients, data.groups, strict=True))) == len(set(data.groups)) == 20
    )


def test_the_page_has_a_files_notes_in_both_languages(tmp_path):
    rows = [f"{n},{n * 7 % 11},{'ab'[n % 2]}" for n in range(1, 41)]
    (tmp_path / "plants.csv").write_text("\n".join(["id,size,kind", *rows]))
    notebook = filled_in({'DATASET = "wine"': 'DATASET = "plants.csv"'})
    content, *_ = assignment.page_files(notebook, tmp_path).values()
    arrays = np.load(io.BytesIO(content))
    assert "column 'id'" in str(arrays["en"]) and "列" in str(arrays["zh"])
