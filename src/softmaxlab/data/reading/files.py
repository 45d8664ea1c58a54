"""A file's bytes, decompressed and within the limits, and their text."""

import gzip
import io
import re
import zipfile
import zlib
from math import inf
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from softmaxlab._support.wording import quotes, suggestion

LIMITS = {"bytes": 10**8, "workbook_bytes": 25 * 10**7, "cells": 10**7, "columns": 5000}
ZIP = b"PK\x03\x04"
_NO_TABLE = re.compile(r"(?i)(^|/)(\.|__macosx|readme|licen[cs]e\b)|(/|\.names)$")
# bzip2, xz, 7z, rar, Zstandard and tar
_OTHER_ARCHIVE = re.compile(
    rb"(?s)BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd|.{257}ustar[\0 ][0 ]"
)
_OTHER_KINDS = {
    r"%PDF": "a PDF",
    r"<(?i:!doctype|html|\?xml|table)\b": "a web page or XML",
    r'\{\s*"[^"]*"\s*:|\[\s*[\[{]': "JSON",
    r"\{\\rtf": "a rich-text document",
    r"[^\0]*\0": "binary, or else UTF-16 text that needs encoding=",
}


def require_within(**sizes: int) -> None:
    """Refuse a size that is past its limit."""
    for what, size in sizes.items():
        if size > LIMITS[what]:
            raise ValueError(
                f"The file is too large: it has over {LIMITS[what]:,} "
                f"{what.split('_')[-1]}. Save a sample of its rows, or fewer columns."
            )


def read_bytes(path: Path) -> bytes:
    """Return the content of a file, or of the one file that is compressed in it."""
    if path.is_dir():
        raise FileNotFoundError(f"{path} is a folder. Give the path of a file in it.")
    if not path.is_file():
        hint = suggestion(path.name, [each.name for each in path.parent.glob("*")])
        raise FileNotFoundError(f"There is no file at {path.absolute()}.{hint}")
    require_within(bytes=path.stat().st_size)
    content = path.read_bytes()
    try:
        if content.startswith(ZIP):
            content = _unzip(content)
        if content.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(content)) as packed:
                content = packed.read(LIMITS["bytes"] + 1)
            content = _unzip(content) if content.startswith(ZIP) else content
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"The archive is damaged ({error}). Get it again.") from None
    require_within(bytes=len(content))
    if _OTHER_ARCHIVE.match(content):
        raise ValueError("The archive is neither zip nor gzip. Unpack it first.")
    return content


def _unzip(content: bytes) -> bytes:
    """Return an archive's one table. A workbook is an archive too, and stays one."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if not _NO_TABLE.search(name)]
        if {"[Content_Types].xml", "mimetype"} & {*names}:
            require_within(workbook_bytes=sum(m.file_size for m in archive.filelist))
            return content
        if len(names) != 1:
            held = quotes(names) or "no table"
            raise ValueError(f"The zip archive holds {held}. Unzip it, and read one.")
        require_within(bytes=archive.getinfo(names[0]).file_size)
        member = archive.read(names[0])
    return _unzip(member) if member.startswith(ZIP) else member


def decode(content: bytes, given: str | None, usual: Any, notes: list[str]) -> str:
    """Return the text, with newlines as line ends. ``usual`` is an earlier file's."""
    among = ["utf_8", "utf_16", "utf_32", usual or "gb18030", usual or "cp1252"]
    fits = [m.encoding for m in from_bytes(content, cp_isolation=among, threshold=inf)]
    # The best comes first, but true UTF-8 with a sign such as € may rank lower.
    encoding = given or ("utf_8" if "utf_8" in fits or not fits else fits[0])
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError):
        advice = "Save the table as CSV in UTF-8, or pass its encoding=."
        raise ValueError(f"The file is not {encoding} text. {advice}") from None
    if encoding not in (given, "utf_8"):
        notes.append(f"Read the text as {encoding}. Pass encoding= if it looks wrong.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").rstrip("\x1a")
    for start, kind in _OTHER_KINDS.items():
        if re.match(rf"\s*+(?:{start})", text):
            raise ValueError(f"The file is {kind}. Save the table as CSV or xlsx.")
    return text
