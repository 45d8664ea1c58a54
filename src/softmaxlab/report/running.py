"""Read a notebook, and run it from its first cell in a fresh kernel."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

import softmaxlab

_PACKAGE = Path(softmaxlab.__file__).parent
_OWN_DATA = "22-own-data.ipynb"


class CellError(ValueError):
    """A cell raised an error. ``cause`` is its message alone."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


def tags_of(cell: NotebookNode) -> set[str]:
    """Return a cell's tags."""
    return set(cell.metadata.get("tags", []))


def read_notebook(path: Path) -> NotebookNode:
    """Read a notebook, without its solutions."""
    content = path.read_bytes()
    try:
        notebook: NotebookNode = nbformat.reads(content.decode("utf-8-sig"), 4)  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(
            f"{path} is damaged, or is no notebook. Save it again from JupyterLab."
        ) from None
    notebook.cells = [c for c in notebook.cells if "solution" not in tags_of(c)]
    return notebook


def own_data_notebook(settings: Mapping[str, Any]) -> NotebookNode:
    """Return the chapter "Your own data" with these settings, which are literals."""
    in_a_clone = _PACKAGE.parents[1] / "chapters" / _OWN_DATA
    installed = _PACKAGE.parent / "softmaxlab_notebooks" / _OWN_DATA
    notebook = read_notebook(in_a_clone if in_a_clone.is_file() else installed)
    if not settings["NEW_PATH"]:
        notebook.cells = [c for c in notebook.cells if "new" not in tags_of(c)]
    cell = next(c for c in notebook.cells if "settings" in tags_of(c))
    cell.source = "\n".join(f"{name} = {value!r}" for name, value in settings.items())
    return notebook


class _Client(NotebookClient):
    """Sends progress bars and warnings to the terminal as they come."""

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "stream" and msg["content"]["name"] == "stderr":
            print(msg["content"]["text"], end="", file=sys.stderr, flush=True)
            return None
        return super().output(outs, msg, display_id, cell_index)


def run(notebook: NotebookNode, folder: Path) -> None:
    """Replace every output by that of a fresh run in ``folder``."""
    started: list[NotebookNode] = []

    def announce(cell: NotebookNode, cell_index: int) -> None:
        started.append(cell)
        if cell.cell_type == "markdown" and "guide" not in tags_of(cell):
            for heading in re.findall(r"(?m)^## (.*)", cell.source):
                print(heading, flush=True)

    client = _Client(
        notebook,
        kernel_name="python3",
        startup_timeout=300,
        coalesce_streams=True,
        on_cell_start=announce,
        resources={"metadata": {"path": str(folder)}},
    )
    manager: Any = client.create_kernel_manager()
    # With no folders to search, the kernel is this Python, which has the package.
    manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    with TemporaryDirectory() as sockets:
        if sys.platform != "win32":  # kernels that start together could pick one port
            manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        try:
            client.execute()
        except CellExecutionError as error:
            start = started[-1].source.strip().splitlines()[0]
            raise CellError(
                f"The cell that begins `{start}` raised {error.ename}: {error.evalue}\n"
                "Restart the kernel and run all the cells in JupyterLab to see it.",
                error.evalue or error.ename,
            ) from None
        except DeadKernelError:
            raise ValueError(
                "Python stopped while it ran the notebook. Look for a call of exit(), "
                "or for an array too large for the memory."
            ) from None
