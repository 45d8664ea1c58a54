import subprocess
from pathlib import Path

import pytest

from softmaxlab.runtime import releases


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(releases, "user_cache_path", lambda name: tmp_path)
    return tmp_path / "runtime"


@pytest.mark.parametrize(("status", "said"), [(1, "network"), (0, "pinned SHA-256")])
def test_a_failed_or_altered_download_is_not_kept(cache, monkeypatch, status, said):
    def pip(command, cwd, **_):
        Path(cwd, "numpy.whl").write_bytes(b"something else")
        return subprocess.CompletedProcess(command, status, b"", b"")

    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(releases.Unavailable, match=said):
        releases.fetch("numpy")
    assert [*cache.iterdir()] == []


def test_a_cached_release_needs_no_tool(cache, monkeypatch):
    monkeypatch.setattr(subprocess, "run", None)
    (folder := cache / f"numpy-{releases.PINS['numpy']['version']}").mkdir(parents=True)
    assert releases.fetch("numpy") == folder


def test_the_first_of_two_processes_fills_a_folder(cache):
    with releases.filling(cache / "a") as slow:
        (slow / "file").write_text("slow")
        with releases.filling(cache / "a") as quick:
            (quick / "file").write_text("quick")
    assert [each.read_text() for each in cache.rglob("file")] == ["quick"]
