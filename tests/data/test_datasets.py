"""The named datasets, and their download from a server on loopback."""

import hashlib
import io
import os
import ssl
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import trustme
from scipy.io import arff

from softmaxlab import load_dataset, read_table
from softmaxlab.data import SUITE, download, suite
from softmaxlab.data.studies import STUDIES

# pooch leaves the socket of a refused answer to the garbage collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::pytest.PytestUnraisableExceptionWarning"
)
needs_data = pytest.mark.skipif(
    not os.environ.get("SOFTMAXLAB_DATA"), reason="SOFTMAXLAB_DATA is not set"
)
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
        mishap = server.mishaps.pop(0) if server.mishaps else None
        if mishap == "hangs up":
            return
        withheld = server.withheld + 1000 * (mishap == "stops short")
        self.send_response(mishap if isinstance(mishap, int) else server.status)
        self.send_header("Content-Length", str(len(server.body) + withheld))
        if server.retry_after:
            self.send_header("Retry-After", server.retry_after)
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        vars(server).update(status=200, body=zipped(TABLE), withheld=0, silent=False)
        server.retry_after = ""
        server.requests, server.mishaps, server.closing = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        study = STUDIES["wine-red"]
        file = replace(study.file, sha256=hashlib.sha256(TABLE).hexdigest())
        monkeypatch.setitem(STUDIES, "wine-red", replace(study, file=file))
        monkeypatch.setattr(
            download, "PUBLISHER", f"http://127.0.0.1:{server.server_port}/"
        )
        monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setattr(download, "PAUSES_SECONDS", (0, 0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SOFTMAXLAB_DATA", raising=False)
        yield server
        server.closing.set()
        server.shutdown()


def test_a_dataset_is_downloaded_once(server):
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
def test_the_datasets_have_their_published_sizes(name, shape, classes, repeats):
    if name in STUDIES and not os.environ.get("SOFTMAXLAB_DATA"):
        pytest.skip(
            "SOFTMAXLAB_DATA does not name a folder with the case studies' files"
        )
    data = load_dataset(name)
    assert (data.X.shape, data.y.nunique(), data.X.duplicated().sum()) == (
        shape,
        classes,
        repeats,
    )
    assert data.X.select_dtypes("number").shape == shape
    assert data.credit


@pytest.mark.parametrize("mishap", [429, 500, 503, "hangs up", "stops short"])
def test_a_transient_failure_is_tried_again(server, mishap):
    server.mishaps = [mishap, mishap]
    assert load_dataset("wine-red").y.tolist() == [3, 8]
    assert len(server.requests) == 3


@pytest.mark.parametrize(("status", "tries"), [(503, 3), (429, 3), (404, 1)])
def test_the_tries_come_to_an_end(server, status, tries):
    server.status = status
    with pytest.raises(OSError, match=f"answered {status}"):
        load_dataset("wine-red")
    assert len(server.requests) == tries


@pytest.mark.parametrize(("asked", "pause"), [("7", 7), ("3600", 30), ("soon", 0)])
def test_the_pause_that_a_server_asks_for_is_kept(server, monkeypatch, asked, pause):
    server.mishaps, server.retry_after, pauses = [429], asked, []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=pauses.append))
    assert len(load_dataset("wine-red").y) == 2
    assert pauses == [pause]


def test_a_certificate_failure_is_called_one(server, monkeypatch):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    greeted = []

    def greet():
        connection, address = server.socket.accept()
        greeted.append(address)
        return context.wrap_socket(connection, server_side=True), address

    server.get_request = greet
    monkeypatch.setattr(download, "PUBLISHER", download.PUBLISHER.replace("p:", "ps:"))
    with pytest.raises(OSError, match="certificate could not be verified"):
        load_dataset("wine-red")
    assert len(greeted) == 1


def test_a_dataset_of_the_suite_is_sought_in_three_places(
    server, tmp_path, monkeypatch
):
    server.body = b"@attribute x real\n@attribute k {a,A}\n@data\n1,a\n?,A\n"
    digest = hashlib.sha256(server.body).hexdigest()
    monkeypatch.setitem(download.PUBLISHED["suite"]["glass"], "sha256", digest)
    monkeypatch.setattr(suite, "MIRROR", download.PUBLISHER)
    monkeypatch.setenv("SOFTMAXLAB_DATA", str(tmp_path))
    (tmp_path / "suite").mkdir()
    for path in (tmp_path / "suite" / "glass.arff", tmp_path / "glass.arff"):
        path.write_bytes(server.body)
        assert load_dataset("glass").y.tolist() == ["a", "A"]
        path.unlink()
    assert not server.requests
    assert load_dataset("glass").X["x"].isna().tolist() == [False, True]
    assert server.requests == ["/glass.arff"]


@needs_data
@pytest.mark.parametrize("name", ["autos", "balance.scale", "iris.uci", "sonar"])
def test_the_suite_agrees_with_scipy(name):
    data = load_dataset(name)
    file = name.removesuffix(".uci") + ".arff"
    folder = os.environ["SOFTMAXLAB_DATA"]
    paths = [os.path.join(folder, each, file) for each in ("suite", "")]
    rows, about = arff.loadarff(next(filter(os.path.exists, paths)))
    for column, kind in zip(about.names(), about.types(), strict=True):
        ours = data.X.assign(**{data.y.name: data.y.astype(str)})[column]
        if kind == "numeric":
            np.testing.assert_array_equal(ours, rows[column])
        else:
            assert ours.fillna("?").tolist() == rows[column].astype(str).tolist()


@needs_data
@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["anneal", "audiology", "autos", "colic", "credit.g", "labor", "vowel"]
)
def test_read_table_gives_the_suite_its_declared_classes_and_types(name):
    data = load_dataset(name)
    file = name.removesuffix(".uci") + ".arff"
    path = next(Path(os.environ["SOFTMAXLAB_DATA"]).rglob(file))
    table = read_table(path, keep=list(data.X.columns[data.X.isna().all()]))
    pd.testing.assert_frame_equal(table.X[data.X.columns], data.X)
    pd.testing.assert_series_equal(table.y, data.y)


@needs_data
def test_what_is_not_a_feature_of_the_suite_is_left_out():
    vowel = load_dataset("vowel")
    assert (vowel.X.shape, vowel.y.nunique()) == ((990, 11), 11)
    assert vowel.groups.value_counts().tolist() == [66] * 15
    assert "animal" not in load_dataset("zoo").X
    assert len(SUITE) == 34
    assert "iris" not in SUITE


def test_toy_sets_are_seeded():
    assert load_dataset("moons").X.equals(load_dataset("moons").X)
    assert not load_dataset("moons").X.equals(load_dataset("moons", random_state=1).X)


def test_a_wrong_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'dry-bean'"):
        load_dataset("dry_beans")
