"""From a file's bytes to its text."""

import codecs
import re

from charset_normalizer import from_bytes

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY_KINDS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"\x1f\x8b": "a compressed archive",
    b"PAR1": "a Parquet file",
    b"SQLite": "a database",
}
_TEXT_KINDS = {
    r"<(!doctype|html|\?xml|table)\b": "a web page or XML",
    r'\{\s*"[^"]*"\s*:|\[\s*[\[{]': "JSON",
    r"\{\\rtf": "a rich-text document",
}
_LEGACY = {"cp1252": "Windows-1252", "gb18030": "GBK"}


def wrong_kind(kind: str) -> ValueError:
    """Return the error for a file that holds no table that can be read."""
    return ValueError(
        f"The file is {kind}, not a table that read_table knows. Save the table as "
        "CSV, TSV, xlsx or ARFF."
    )


def decode(content: bytes, encoding: str | None, notes: list[str]) -> str:
    """Return the text, with every line end as a newline."""
    for start, kind in _BINARY_KINDS.items():
        if content.startswith(start):
            raise wrong_kind(kind)
    encoding = encoding or _guess(content, notes)
    try:
        text = content.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as {encoding} ({error}). Pass the right "
            "encoding=, or save it as UTF-8."
        ) from None
    if re.search(r"[\x00-\x08]", text):
        raise wrong_kind("binary")
    for pattern, kind in _TEXT_KINDS.items():
        if re.match(pattern, text[:1000].lstrip(), re.IGNORECASE):
            raise wrong_kind(kind)
    return re.sub(r"\r*\n|\r", "\n", text)


def _guess(content: bytes, notes: list[str]) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[:4000:2], content[1:4000:2]
    if max(even.count(0), odd.count(0)) > len(even) / 4:
        if min(even.count(0), odd.count(0)) > len(even) / 8:
            raise wrong_kind("binary")
        return "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le"
    if _decodes(content, "utf-8"):
        return "utf-8"
    possible = [encoding for encoding in _LEGACY if _decodes(content, encoding)]
    if not possible:
        if re.search(rb"[\x00-\x08]", content):
            raise wrong_kind("binary")
        raise ValueError(
            "The file's encoding is not a usual one. Pass it as encoding=."
        )
    encoding = possible[0] if len(possible) == 1 else _western_or_chinese(content)
    notes.append(
        f"Read the text as {_LEGACY[encoding]}; pass encoding= if it looks wrong."
    )
    return encoding


def _western_or_chinese(content: bytes) -> str:
    # A table has few words, often too few for the detector. But a common Chinese
    # character is two high bytes, while an accent stands alone or within a Latin word.
    words = set(re.findall(rb"[A-Za-z\x80-\xff]+", content))
    words = {word for word in words if not word.isascii()}
    latin = re.compile(rb"[A-Za-z]*([\x80-\xff]{1,2}[A-Za-z]+)*[\x80-\xff]?")
    if any(re.fullmatch(rb"([\xb0-\xf7][\xa1-\xfe])+", word) for word in words):
        return "gb18030"
    if all(latin.fullmatch(word) for word in words):
        return "cp1252"
    match = from_bytes(b" ".join(sorted(words)), cp_isolation=list(_LEGACY)).best()
    return match.encoding if match and match.encoding in _LEGACY else "gb18030"


def _decodes(content: bytes, encoding: str) -> bool:
    try:
        content.decode(encoding)
    except UnicodeError:
        return False
    return True
