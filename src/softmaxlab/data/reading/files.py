"""A file's bytes, decompressed and within the limits, and their text."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from softmaxlab._support.wording import suggestion
from softmaxlab.data.reading.notes import Notes, question
from softmaxlab.i18n import tr

LIMITS = {"bytes": 10**8, "workbook_bytes": 25 * 10**7, "cells": 10**7, "columns": 5000}
ZIP = b"PK\x03\x04"
_NO_TABLE = re.compile(r"(?i)(^|/)(\.|__macosx|readme|licen[cs]e\b)|(/|\.names)$")
_OTHER_FORMAT = re.compile(
    rb"(?s)(?P<bzip2>BZh\d1AY)|(?P<xz>\xfd7zXZ)|(?P<rar>Rar!\x1a)|(?P<PDF>%PDF)"
    rb"|(?P<tar>.{257}ustar[\0 ][0 ])|(?P<RTF>\{\\rtf)|(?:\xef\xbb\xbf)?\s*+(?:"
    rb"(?P<HTML><(?i:!doctype|html|table)\b)|(?P<XML><\?xml)"
    rb'|(?P<JSON>\{\s*"[^"]*"\s*:|\[\s*[\[{]))'
)


def require_within(**sizes: int) -> None:
    """Refuse a size that is past its limit."""
    for what, size in sizes.items():
        if size > LIMITS[what]:
            units = {"cells": tr("cells"), "columns": tr("columns")}
            finding = tr("The file is too large: it has over {n:,} {unit}.")
            finding = finding.format(n=LIMITS[what], unit=units.get(what, tr("bytes")))
            raise question(finding, tr("Save a sample of its rows, or fewer columns."))


def read_bytes(path: Path) -> bytes:
    """Return the content of a file, or of the one file that is compressed in it."""
    if path.is_dir():
        raise FileNotFoundError(tr("{path} is a folder, not a file.", path=path))
    if not path.is_file():
        hint = suggestion(path.name, [each.name for each in path.parent.glob("*")])
        absent = tr("There is no file at {path}.", path=path.absolute())
        raise FileNotFoundError(absent + hint)
    require_within(bytes=path.stat().st_size)
    try:
        content = _unpack(path.read_bytes())
    except (gzip.BadGzipFile, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        finding = tr("The archive is damaged, or has a password.")
        raise question(finding, tr("Unpack it, and read the table in it.")) from None
    if other := _OTHER_FORMAT.match(content):
        finding = tr("The file's format is {format}.", format=other.lastgroup)
        raise question(finding, tr("Unpack it, or save the table as CSV or xlsx."))
    return content


def _unpack(content: bytes) -> bytes:
    """Return an archive's one table. A workbook is an archive too, and stays one."""
    require_within(bytes=len(content))
    file, most = io.BytesIO(content), LIMITS["bytes"] + 1
    if content.startswith(b"\x1f\x8b"):
        return _unpack(gzip.GzipFile(fileobj=file).read(most))
    if not content.startswith(ZIP):
        return content
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not _NO_TABLE.search(name)]
    if {"[Content_Types].xml", "mimetype"} & {*names}:
        require_within(workbook_bytes=sum(m.file_size for m in archive.filelist))
        return content
    if len(names) != 1:
        finding = tr("The zip archive holds {names}, not one table.")
        advice = tr("Unpack it, and read the table in it.")
        raise question(finding, advice, names=names or archive.namelist())
    return _unpack(archive.open(names[0]).read(most))


def decode(content: bytes, given: Any, usual: Any, notes: Notes) -> str:
    """Return the text, with newlines as line ends. ``usual`` is an earlier file's."""
    among = ["utf_16", "utf_32", usual or "gb18030", usual or "cp1252"]
    try:  # the detector takes one small UTF-8 file in six for another encoding
        text = content.decode(given or "utf_8")
    except (UnicodeError, LookupError):
        match = None if given else from_bytes(content, cp_isolation=among).best()
        text = str(match or "\0")
        if match:
            notes.add(tr("Read the text as {name}."), "encoding=", name=match.encoding)
    if "\0" in text:
        finding = tr("The file is binary, or its text is in none of {tried}.")
        advice = tr("Save it as UTF-8, or pass encoding='gbk', 'big5' or another.")
        raise question(finding, advice, tried=[given] if given else ["utf_8", *among])
    if "\r" in text:
        text = re.sub(r"\r(?!\r?\n)", "\n", text).replace("\r", "")
    return text.lstrip("\ufeff").rstrip("\x1a")
