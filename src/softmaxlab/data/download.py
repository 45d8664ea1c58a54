"""Find a published file on this computer, or fetch it from its publisher."""

import hashlib
import os
import tempfile
import warnings
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

with warnings.catch_warnings():
    # In a notebook, pooch's progress bar warns that it will be plain text.
    warnings.filterwarnings("ignore", "IProgress not found")
    import pooch

PUBLISHER = "https://archive.ics.uci.edu/static/public/"
TIMEOUT_SECONDS = (4.0, 10.0)  # to connect, and between two pieces of the answer
_LARGEST_MEMBER = 50_000_000


@dataclass(frozen=True)
class PublishedFile:
    """A member of a zip archive. Archives get repacked, so the member is verified."""

    archive: str
    member: str
    sha256: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name

    @property
    def url(self) -> str:
        return PUBLISHER + self.archive

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


def cache_folder() -> Path:
    """Return the user's cache folder for downloaded tables."""
    return Path(pooch.os_cache("softmaxlab"))


def locate(file: PublishedFile) -> Path:
    """Return a verified copy from SOFTMAXLAB_DATA, the cache or the publisher."""
    if folder := os.environ.get("SOFTMAXLAB_DATA"):
        own = Path(folder).expanduser() / file.name
        if own.is_file():
            if not file.matches(own.read_bytes()):
                raise OSError(
                    f"{own} is not the published file: its checksum differs, as it "
                    f"does once a spreadsheet has saved it. Replace it with "
                    f"{file.member} from {file.url}, or read it with read_table."
                )
            return own
    cached = cache_folder() / file.name
    if not (cached.is_file() and file.matches(cached.read_bytes())):
        try:
            _download(file, cached)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise OSError(
                f"Could not download {file.name} ({_cause(error)}). Fetch {file.url}, "
                f"unzip it, and put {file.name} in {cached.parent} or in a folder "
                f"named by the environment variable SOFTMAXLAB_DATA"
                + (f" (now {folder})." if folder else ".")
            ) from error
    return cached


def _download(file: PublishedFile, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    # Beside the destination, so that the last step is one atomic rename.
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, file.name)
        fetch = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)
        fetch(file.url, str(archive), None)
        with zipfile.ZipFile(archive) as zipped, zipped.open(file.member) as member:
            content = member.read(_LARGEST_MEMBER)
        if not file.matches(content):
            raise OSError("its checksum is not the published one")
        unpacked.write_bytes(content)
        unpacked.replace(destination)


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return "the archive does not hold it"
    if not isinstance(error, OSError):
        return "the answer is not a sound zip archive"
    if not hasattr(error, "response"):  # only network errors have one
        return str(error)
    if error.response is not None:
        return f"the server answered {error.response.status_code}"
    return "the connection failed or timed out"
