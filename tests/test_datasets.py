"""The named data sets, and their download from a server on loopback."""

import hashlib
import io
import os
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from softmaxlab import load_dataset
from softmaxlab.data import download
from softmaxlab.data.studies import STUDIES

TABLE = b"acid;quality\n1.5;3\n2.5;8\n"


def zipped(content, name="winequality-red.csv"):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        writing.writestr(name, content)
    return archive.getvalue()


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.silent:
            server.closing.wait(10)
            return
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(server.body) + server.withheld))
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        vars(server).update(status=200, body=zipped(TABLE), withheld=0, silent=False)
        server.requests, server.closing = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        study = STUDIES["wine-red"]
        file = replace(study.file, sha256=hashlib.sha256(TABLE).hexdigest())
        monkeypatch.setitem(STUDIES, "wine-red", replace(study, file=file))
        monkeypatch.setattr(
            download, "PUBLISHER", f"http://127.0.0.1:{server.server_port}/"
        )
        monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SOFTMAXLAB_DATA", raising=False)
        yield server
        server.closing.set()
        server.shutdown()


def test_a_table_is_downloaded_once(server):
    assert load_dataset("wine-red").y.tolist() == [3, 8]
    assert load_dataset("wine-red").X["acid"].tolist() == [1.5, 2.5]
    assert server.requests == ["/186/wine+quality.zip"]


def test_the_named_folder_comes_first_and_is_verified(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SOFTMAXLAB_DATA", str(tmp_path))
    (tmp_path / "winequality-red.csv").write_bytes(TABLE)
    assert len(load_dataset("wine-red").y) == 2
    (tmp_path / "winequality-red.csv").write_bytes(TABLE + b"1;1\n")
    with pytest.raises(OSError, match="checksum differs"):
        load_dataset("wine-red")
    assert not server.requests


def test_a_damaged_cache_is_replaced(server, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "winequality-red.csv").write_bytes(TABLE[:-4])
    assert len(load_dataset("wine-red").y) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "answered 404"),
        ({"body": b"<html>"}, "not a sound zip"),
        ({"body": zipped(b"other")}, "checksum"),
        ({"body": zipped(TABLE, "other.csv")}, "does not hold it"),
        ({"withheld": 1000}, "connection failed"),
        ({"silent": True}, "timed out"),
    ],
)
# pooch leaves the socket of a refused answer to the garbage collector.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_failure_leaves_nothing_and_says_what_to_do(
    server, tmp_path, monkeypatch, fault, cause
):
    vars(server).update(fault)
    if server.silent:
        monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(OSError, match=cause) as error:
        load_dataset("wine-red")
    for part in ("winequality-red.csv", "wine+quality.zip", str(tmp_path / "cache")):
        assert part in str(error.value)
    assert not list((tmp_path / "cache").iterdir())


@pytest.mark.parametrize(
    ("name", "shape", "classes", "repeats"),
    [
        ("iris", (150, 4), 3, 1),
        ("wine", (178, 13), 3, 0),
        ("breast-cancer", (569, 30), 2, 0),
        ("digits", (1797, 64), 10, 0),
        ("spirals", (300, 2), 3, 0),
        ("dry-bean", (13611, 16), 7, 68),
        ("obesity", (2111, 20), 7, 24),
        ("wine-red", (1599, 11), 6, 240),
        ("wine-white", (4898, 11), 7, 937),
    ],
)
def test_the_tables_have_their_published_sizes(name, shape, classes, repeats):
    if name in STUDIES and not os.environ.get("SOFTMAXLAB_DATA"):
        pytest.skip("SOFTMAXLAB_DATA does not name a folder with the study tables")
    data = load_dataset(name)
    assert (data.X.shape, data.y.nunique(), data.X.duplicated().sum()) == (
        shape,
        classes,
        repeats,
    )
    assert data.X.select_dtypes("number").shape == shape
    assert data.credit


def test_toy_sets_are_seeded():
    assert load_dataset("moons").X.equals(load_dataset("moons").X)
    assert not load_dataset("moons").X.equals(load_dataset("moons", random_state=1).X)


def test_a_wrong_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'dry-bean'"):
        load_dataset("dry_beans")
