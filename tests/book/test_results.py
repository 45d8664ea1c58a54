"""A stored table is never stale, and a check of it can fail."""

import pandas as pd
import pytest

from softmaxlab import L2, SoftmaxClassifier
from softmaxlab.book import results as storage

MODEL = SoftmaxClassifier(penalty=L2(0.25))


class Outside:
    """What the key cannot see, such as the library's own code."""

    drift, runs = 0.0, 0


def strength():
    return MODEL.penalty.strength


@storage.stored_result(tolerance=0.01)
def experiment(factor=1):
    Outside.runs += 1
    return pd.DataFrame({"name": ["a"], "value": [factor * strength() + Outside.drift]})


@pytest.fixture(autouse=True)
def _one_stored_table(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "FOLDER", tmp_path)
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "fill")
    experiment()
    monkeypatch.delenv("SOFTMAXLAB_STUDY")
    monkeypatch.setattr(Outside, "runs", 0)


def test_the_same_settings_read_the_table():
    assert experiment()["value"].item() == 0.25
    assert storage.stored_table("experiment")["value"].item() == 0.25
    assert Outside.runs == 0


def test_a_changed_argument_or_variable_runs_afresh(monkeypatch, tmp_path):
    assert experiment(2)["value"].item() == 0.5
    monkeypatch.setitem(globals(), "MODEL", SoftmaxClassifier(penalty=L2(0.75)))
    assert experiment()["value"].item() == 0.75
    assert len(list(tmp_path.iterdir())) == 1


def test_verifying_fails_beyond_the_tolerance_and_rewriting_mends_it(monkeypatch):
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "verify")
    monkeypatch.setattr(Outside, "drift", 0.005)
    assert experiment()["value"].item() == 0.255  # claims meet the fresh table
    with pytest.raises(AssertionError, match="not stored"):
        experiment(2)
    monkeypatch.setattr(Outside, "drift", 0.02)
    with pytest.raises(AssertionError, match=r"stored 0\.25, now 0\.27"):
        experiment()
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "rewrite")
    assert experiment()["value"].item() == 0.27
    assert storage.stored_table("experiment")["value"].item() == 0.27


def test_storing_other_settings_deletes_nothing(monkeypatch):
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "fill")
    experiment(2)
    assert storage.stored_table("experiment")["value"].item() == 0.5
    experiment()
    assert storage.stored_table("experiment")["value"].item() == 0.25
    assert Outside.runs == 1


def test_findings_are_drawn_from_the_fresh_table_when_verifying(monkeypatch, tmp_path):
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "verify")
    monkeypatch.setenv("SOFTMAXLAB_FRESH", str(tmp_path / "fresh"))
    monkeypatch.setattr(Outside, "drift", -0.005)
    experiment()
    assert storage.stored_table("experiment")["value"].item() == 0.245


@storage.stored_result(untested=["seconds"])
def by_table(name):
    Outside.runs += 1
    if name == "b" and Outside.drift:
        raise KeyboardInterrupt
    return pd.DataFrame({"table": [name], "seconds": [Outside.runs]})


def test_an_interrupted_run_resumes_and_a_few_of_its_tables_can_be_verified(
    monkeypatch,
):
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "fill")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Outside, "drift", 1)
        by_table.each(["a", "b"])
    assert by_table.each(["a", "b"])["seconds"].tolist() == [1, 3]
    assert storage.stored_table("by_table")["table"].tolist() == ["a", "b"]
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "verify")
    monkeypatch.setenv("SOFTMAXLAB_STUDY_TABLES", "few")
    assert by_table.each(["a", "b"], few=["b"])["seconds"].tolist() == [1, 4]
    monkeypatch.delenv("SOFTMAXLAB_STUDY_TABLES")
    assert by_table.each(["a", "b"], few=["b"])["seconds"].tolist() == [5, 6]


def test_a_costly_experiment_is_verified_only_by_the_whole_study(monkeypatch):
    monkeypatch.setattr(experiment, "costly", True)
    monkeypatch.setattr(Outside, "drift", 1)
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "verify")
    monkeypatch.setenv("SOFTMAXLAB_STUDY_TABLES", "few")
    experiment()
    assert Outside.runs == 0
    monkeypatch.delenv("SOFTMAXLAB_STUDY_TABLES")
    with pytest.raises(AssertionError, match="differs from a fresh run"):
        experiment()


@pytest.mark.parametrize(
    ("chosen", "runs"),
    [("by_table", 2), ("a", 1), ("by_table/b, experiment", 2), ("experiment", 1)],
)
def test_only_the_chosen_experiments_and_datasets_are_verified(
    monkeypatch, chosen, runs
):
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "fill")
    by_table.each(["a", "b"])
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "verify")
    monkeypatch.setenv("SOFTMAXLAB_STUDY_TABLES", chosen)
    monkeypatch.setattr(Outside, "runs", 0)
    by_table.each(["a", "b"], few=["a", "b"])
    experiment()
    assert Outside.runs == runs


def test_a_misspelt_choice_does_not_pass_by_verifying_nothing(monkeypatch):
    monkeypatch.setenv("SOFTMAXLAB_STUDY", "verify")
    monkeypatch.setenv("SOFTMAXLAB_STUDY_TABLES", "experimnet")
    with pytest.raises(ValueError, match="named 'experimnet'"):
        experiment()
