"""Replace a report only if this command wrote it, and nobody has changed it since.

A report ends in a comment that holds the SHA-256 of all that comes before.
"""

from hashlib import sha256
from pathlib import Path

from softmaxlab._support.wording import Note
from softmaxlab.data.saving import write_whole
from softmaxlab.i18n import tr


def require_replaceable(path: Path) -> None:
    """Refuse a path that holds anything but an unchanged report."""
    if not path.exists():
        return
    content = path.read_bytes()
    if content != _sealed(content[: -len(_sealed(b"", path))], path):
        finding = tr("{path} is not a report as this command left it.", path=path)
        advice = tr("Move or delete it, or name another file with --output.")
        raise FileExistsError(Note(finding, advice))


def write_report(path: Path, content: bytes) -> None:
    """Write a page or a PDF whole, or not at all."""
    require_replaceable(path)
    write_whole(path, _sealed(content, path))


def _sealed(content: bytes, path: Path) -> bytes:
    comment = "% {}\n" if path.suffix.lower() == ".pdf" else "<!-- {} -->\n"
    return (
        content + comment.format(f"softmaxlab {sha256(content).hexdigest()}").encode()
    )
