"""Find a published file on this computer, or fetch it from its publisher."""

import hashlib
import os
import tempfile
import time
import tomllib
import warnings
import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path, PurePosixPath

import requests

from softmaxlab.i18n import tr

with warnings.catch_warnings():
    # In a notebook, pooch's progress bar warns that it will be plain text.
    warnings.filterwarnings("ignore", "IProgress not found")
    import pooch
    from tqdm.auto import tqdm

PUBLISHER = "https://archive.ics.uci.edu/static/public/"
TIMEOUT_SECONDS = (4.0, 10.0)  # to connect, and between two pieces of the answer
PAUSES_SECONDS = (0.5, 2.0)  # before the second try, and before the third
PUBLISHED = tomllib.loads(files(__package__).joinpath("published.toml").read_text())
_LARGEST_FILE = 50_000_000
_LONGEST_PAUSE_SECONDS = 30


@dataclass(frozen=True)
class PublishedFile:
    """A file, or a member of a zip archive.

    Archives get repacked, so it is the member that is verified.
    """

    archive: str | None
    member: str
    sha256: str
    site: str | None = None  # the UCI repository unless given
    subfolder: str = ""  # of SOFTMAXLAB_DATA, where it may also lie

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name

    @property
    def url(self) -> str:
        return (self.site or PUBLISHER) + (self.archive or self.member)

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


def cache_folder() -> Path:
    """Return the user's cache folder for downloaded datasets."""
    return Path(pooch.os_cache("softmaxlab"))


def locate(file: PublishedFile) -> Path:
    """Return a verified copy from SOFTMAXLAB_DATA, the cache or the publisher."""
    if folder := os.environ.get("SOFTMAXLAB_DATA"):
        for subfolder in (file.subfolder, ""):
            own = Path(folder, subfolder, file.name).expanduser()
            if not own.is_file():
                continue
            if not file.matches(own.read_bytes()):
                changed = tr(
                    "{own} is not the published file: its checksum differs, as it does "
                    "once a spreadsheet has saved it. Replace it with {name} from "
                    "{url}, or read it with read_table.",
                    own=own,
                    name=file.member,
                    url=file.url,
                )
                raise OSError(changed)
            return own
    cached = cache_folder() / file.name
    if not (cached.is_file() and file.matches(cached.read_bytes())):
        try:
            _download(file, cached)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            failed = tr(
                "Could not download {name} ({cause}). Fetch {url}, unzip it if it is a "
                "zip archive, and put {name} in {cache} or in a folder named by the "
                "environment variable SOFTMAXLAB_DATA.",
                name=file.name,
                cause=_cause(error),
                url=file.url,
                cache=cached.parent,
            )
            raise OSError(failed) from error
    return cached


def _download(file: PublishedFile, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    # Beside the destination, so that the last step is one atomic rename.
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        fetched = Path(scratch, "fetched")
        _fetch(file.url, fetched)
        if file.archive:
            with zipfile.ZipFile(fetched) as zipped, zipped.open(file.member) as member:
                content = member.read(_LARGEST_FILE)
            fetched.write_bytes(content)
        if not file.matches(fetched.read_bytes()):
            raise OSError(tr("its checksum is not the published one"))
        fetched.replace(destination)


def _fetch(url: str, path: Path) -> None:
    # urllib3's own retries stop at the headers, and miss a body that is cut off.
    for pause in (*PAUSES_SECONDS, None):
        try:
            with tqdm(total=1, unit="B", unit_scale=True, leave=False) as bar:
                fetch = pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS)
                fetch(url, str(path), None)
            return
        except requests.RequestException as error:
            if pause is None or not _is_transient(error):
                raise
            time.sleep(max(pause, _pause_asked_for(error)))


def _is_transient(error: requests.RequestException) -> bool:
    """Whether another try may succeed. A timeout has had its wait already."""
    if error.response is not None:
        status = error.response.status_code
        return status >= 500 or status in (408, 429)  # too slow; too many requests
    return not (isinstance(error, requests.Timeout) or _is_about_certificate(error))


def _pause_asked_for(error: requests.RequestException) -> float:
    """Return the seconds in the answer's Retry-After header, up to a limit."""
    headers = {} if error.response is None else error.response.headers
    asked = headers.get("Retry-After", "")
    return min(int(asked), _LONGEST_PAUSE_SECONDS) if asked.isdecimal() else 0


def _is_about_certificate(error: Exception) -> bool:
    # A connection that drops during the handshake is an SSLError too.
    return "CERTIFICATE_VERIFY_FAILED" in str(error)


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return tr("the archive does not hold it")
    if not isinstance(error, OSError):
        return tr("the answer is not a sound zip archive")
    if not isinstance(error, requests.RequestException):
        return str(error)
    if error.response is not None:
        return tr("the server answered {status}", status=error.response.status_code)
    if _is_about_certificate(error):
        return tr(
            "the server's certificate could not be verified; check this computer's "
            "clock, or name your network's certificates in REQUESTS_CA_BUNDLE"
        )
    return tr("the connection failed or timed out")
