"""Read a student's name and written answers from a notebook, without running it."""

import base64
import re
from dataclasses import dataclass, field

from softmaxlab.lab.assignment.cells import (
    Json,
    forms_of,
    settings_of,
    source_of,
    tags_of,
)
from softmaxlab.lab.assignment.rubric import Assignment

_PROMPT = re.compile(r"\A\s*(\*\*(Answer|回答)\W?\*\*[.。：:]?)?\s*(…+|\.\.\.)?")
_IMAGE_IN_HTML = re.compile(r'<img [^>]*?src="(data:image/[\w+]+;base64,[\w+/=]+)"')


@dataclass
class Answer:
    """What a student wrote under a question, and the results that it is about.

    ``text`` is Markdown, and empty for a blank answer; ``attachments`` are the images
    pasted into it. ``figures`` are ``data:`` addresses for an ``<img>``, in which no
    script runs. ``results`` are the tables and findings, as plain text.
    """

    text: str = ""
    attachments: dict[str, Json] = field(default_factory=dict)
    figures: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)


def read_name(notebook: Json) -> str:
    """Return the student's ``NAME`` and ``NUMBER`` as one text, which may be empty."""
    settings = settings_of(notebook)
    return " ".join(f"{settings.get('NAME', '')} {settings.get('NUMBER', '')}".split())


def without_prompt(answer: str) -> str:
    """Return an answer without the "**Answer.** …" that its cell came with."""
    return _PROMPT.sub("", answer).strip()


def read_answers(notebook: Json, assignment: Assignment) -> dict[int, Answer]:
    """Return the answer to each question, by its number.

    An answer includes the cells that the student added after its question. Its
    results are theirs, and those shown since the question before.
    """
    given = {source_of(c): c["id"] for c in assignment.notebook["cells"]}
    owners = {id_: q.number for q in assignment.questions for id_ in q.cells}
    prompts = {q.cells[0] for q in assignment.questions}
    ids = {cell["id"] for cell in assignment.notebook["cells"]}
    answers = {q.number: Answer() for q in assignment.questions}
    current, outputs = None, []
    for cell in notebook["cells"]:
        id_, source = cell.get("id"), source_of(cell)
        if id_ not in ids and without_prompt(source):  # some editors give new ids
            id_ = given.get(source)
        if id_ in ids:
            current = answers.get(owners.get(id_, -1))
        if "check" not in tags_of(cell):
            outputs += [o for o in cell.get("outputs", []) if o.get("name") != "stderr"]
        if current is None:
            continue
        while outputs:
            _add_output(current, forms_of(outputs.pop(0)))
        if id_ not in prompts and (text := without_prompt(source)):
            text = f"````\n{text}\n````" if cell["cell_type"] == "code" else text
            current.text = f"{current.text}\n\n{text}".strip()
            for name, image in cell.get("attachments", {}).items():
                # Each cell calls its first pasted image "image.png".
                new = f"{len(current.attachments)}-{name}"
                current.text = current.text.replace(f"t:{name}", f"t:{new}")
                current.attachments[new] = image
    return answers


def image_address(forms: Json) -> str | None:
    """Return the image among an output's forms as a ``data:`` address."""
    if svg := forms.get("image/svg+xml"):
        return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    for kind in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        if kind in forms:
            return f"data:{kind};base64," + re.sub(r"[^\w+/=]", "", forms[kind])
    return None


def _add_output(answer: Answer, forms: dict[str, str]) -> None:
    images = _IMAGE_IN_HTML.findall(forms.get("text/html", ""))
    if images := images or [*filter(None, [image_address(forms)])]:
        answer.figures += images
    elif text := forms.get("text/plain", "").strip():
        answer.results.append(text)
