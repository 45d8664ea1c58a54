"""Sort the files of a folder or a zip by student, as Moodle or Canvas names them."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from softmaxlab.i18n import tr
from softmaxlab.lab.assignment.cells import source_of, tags_of

LARGEST_MEGABYTES = 50
_MOST_FILES = 1000  # in a student's own zip
# From Moodle's mod/assign/classes/downloader.php. It names a folder, or starts a file.
_MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.+)"
)
# From Canvas's lib/content_zipper.rb: the student, their id, the file's id, its name.
_CANVAS = re.compile(
    r"(?:^|/)(?:(?P<name>\w*?)_)??(?:LATE_)?(?P<id>\d+|anon_\w{5})_"
    r"(?:\d+_|(?=(?:text|link)\.html))(?P<file>.+)"
)
# Jupyter, Python, macOS and Windows leave copies and caches under such names.
_BY_PRODUCT = re.compile(
    r"(^|/)(\.|__MACOSX/|__pycache__/|site-packages/|Thumbs\.db$|desktop\.ini$)"
)


class UnreadableError(Exception):
    """A file holds no code that could be marked. The message is for the student."""


@dataclass(frozen=True)
class File:
    """A file at ``path`` in the download, which its student called ``name``."""

    path: str
    name: PurePosixPath
    size: int
    opener: Callable[[], bytes]

    def read(self) -> bytes:
        """Return its bytes."""
        if self.size > LARGEST_MEGABYTES * 1e6:
            raise UnreadableError(
                tr("The file is larger than {n} MB.", n=LARGEST_MEGABYTES)
            )
        try:
            return self.opener()
        except Exception:  # each kind of compression has errors of its own
            raise UnreadableError(tr("The file cannot be opened.")) from None

    def notebook(self) -> dict[str, Any]:
        """Return a notebook's JSON. A script is a notebook of one cell."""
        content = self.read()
        if self.name.suffix.lower() == ".py":
            # In another encoding only comments and messages would be garbled.
            encoding = (
                "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
            )
            source = content.decode(encoding, errors="replace")
            return {"cells": [{"cell_type": "code", "source": source}]}
        try:
            notebook: dict[str, Any] = json.loads(content)
            code_of(notebook)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            damaged = tr("The file is damaged, or is not a Jupyter notebook.")
            raise UnreadableError(damaged) from None
        return notebook


@dataclass
class Student:
    """Who handed in some files. ``id`` is the platform's number for them, if any."""

    name: str
    id: str = ""
    on_moodle: bool = False
    files: list[File] = field(default_factory=list)
    works: list[File] = field(default_factory=list)  # the files that are marked


def code_of(notebook: dict[str, Any]) -> dict[int, str]:
    """Return the code cells by their numbers, without the book's solutions."""
    return {
        number: source_of(cell)
        for number, cell in enumerate(notebook["cells"], start=1)
        if cell["cell_type"] == "code" and "solution" not in tags_of(cell)
    }


def students_in(root: Path, tasks: list[str], stack: ExitStack) -> list[Student]:
    """Return the students by name. Their files can be read while ``stack`` is open."""
    files = sorted(_files(root, stack), key=lambda file: file.path)
    students: dict[str, Student] = {}
    for student, file in _owners(files):
        key = student.id or student.name.casefold()
        students.setdefault(key, student).files += _unpacked(file)
    # A loose script with no task in it is nobody's answer, and may be anybody's helper.
    task = re.compile(rf"(?m)^\s*(def\s+)?({'|'.join(tasks)})\s*[(=]")
    loose = [s.files[0] for s in students.values() if _is_loose_script(s)]
    shared, lent = [file for file in loose if not task.search(_text(file))], set()
    for student in students.values():
        code = [f for f in student.files if f.name.suffix.lower() in (".ipynb", ".py")]
        imported = {name for file in code for name in _imports(file)}
        helpers = [file for file in shared if file.name.stem in imported]
        student.files += helpers
        student.works = [file for file in code if not _is_helper(file, imported)]
        lent.update(helpers)
    kept = (student for student in students.values() if student.files[0] not in lent)
    return sorted(kept, key=lambda student: (student.name.casefold(), student.id))


def _files(root: Path, stack: ExitStack) -> Iterator[File]:
    if root.is_file() and is_zipfile(root):
        archive = stack.enter_context(ZipFile(root))
        for name, member in _members(archive):
            read = partial(archive.read, member)
            yield File(name, PurePosixPath(name), member.file_size, read)
    elif root.is_dir():
        for path in root.rglob("*"):
            name = path.relative_to(root).as_posix()
            # A link from a student's archive could lead to any of the lecturer's files.
            if path.is_file() and not (path.is_symlink() or _BY_PRODUCT.search(name)):
                size = path.stat().st_size
                yield File(name, PurePosixPath(name), size, path.read_bytes)
    else:
        raise NotADirectoryError(tr("{path} is no folder or zip file.", path=root))


def _members(archive: ZipFile) -> Iterator[tuple[str, Any]]:
    for member in archive.infolist():
        name = member.filename
        with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so
            name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
        name = name.replace("\\", "/").removeprefix("./").lstrip("/")
        if not (name.endswith("/") or _BY_PRODUCT.search(name)):
            yield name, member


def _owners(files: list[File]) -> Iterator[tuple[Student, File]]:
    canvas = [m for file in files if (m := _CANVAS.search(file.path))]
    # Names such as hw_1_2024001_li.py have the same form, but share their first number.
    people = {(match["name"], match["id"]) for match in canvas}
    is_canvas = len(people) == len({id_ for _, id_ in people}) > 1
    is_canvas &= 2 * len(canvas) > len(files)
    wrappers = _wrappers([file.name for file in files])
    for file in files:
        moodle = _MOODLE.search(file.path)
        if match := moodle or (is_canvas and _CANVAS.search(file.path)):
            student = Student(match["name"] or match["id"], match["id"], bool(moodle))
            # Canvas calls a second upload of helpers.py helpers-1.py.
            name = re.sub(r"-\d+\.py$", ".py", match["file"])
        else:
            first, *rest = file.name.parts[wrappers:]
            student = Student(first if rest else PurePosixPath(first).stem)
            name = "/".join(rest) or first
        # Some browsers and editors add an extension to a notebook that they save.
        name = re.sub(r"\.ipynb\.(json|txt)$", ".ipynb", name)
        yield student, replace(file, name=PurePosixPath(name))


def _wrappers(names: list[PurePosixPath]) -> int:
    """Count the folders round a whole class. One with a single notebook is its own."""
    depth, notebooks = 0, sum(name.suffix == ".ipynb" for name in names)
    while notebooks != 1 and len(names) > 1:
        if len({name.parts[: depth + 1] for name in names}) > 1:
            break
        depth += 1
    return min([depth, *(len(name.parts) - 1 for name in names)])


def _unpacked(file: File) -> list[File]:
    """Return the files in a student's own zip, or else the file itself."""

    def read(member: Any) -> bytes:
        return ZipFile(BytesIO(file.read())).read(member)

    if file.name.suffix.lower() == ".zip":
        with suppress(UnreadableError, BadZipFile, ValueError, NotImplementedError):
            members = [*_members(ZipFile(BytesIO(file.read())))][:_MOST_FILES]
            return [
                File(
                    f"{file.path}/{n}", PurePosixPath(n), m.file_size, partial(read, m)
                )
                for n, m in members
            ] or [file]
    return [file]


def _is_loose_script(student: Student) -> bool:
    names = [str(file.name) for file in student.files]
    return not student.id and names == [f"{student.name}.py"]


def _is_helper(file: File, imported: set[str]) -> bool:
    return file.name.suffix == ".py" and not imported.isdisjoint(
        file.name.with_suffix("").parts[-2:]
    )


def _text(file: File) -> str:
    with suppress(UnreadableError):
        return "\n".join(code_of(file.notebook()).values())
    return ""


def _imports(file: File) -> set[str]:
    found = re.findall(r"(?m)^[ \t]*(?:from|import) +(\w+)", _text(file))
    return set(found) - {file.name.stem, "softmaxlab", "numpy"}
