"""Read a notebook, and run it from its first cell in a fresh kernel."""

import asyncio
import os
import re
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from softmaxlab.i18n import localise, tr
from softmaxlab.lab.assignment.cells import tags_of

_POLL_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait without a limit


def read_notebook(path: Path) -> NotebookNode:
    """Read a notebook, without its solutions."""
    content = path.read_bytes()
    try:
        notebook: NotebookNode = nbformat.reads(content.decode("utf-8-sig"), 4)  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError):
        text = tr("{path} is damaged, or is no notebook. Save it again in JupyterLab.")
        raise ValueError(text.format(path=path)) from None
    notebook.cells = [c for c in notebook.cells if "solution" not in tags_of(c)]
    return notebook


def execute(
    notebook: NotebookNode, folder: Path, variables: Mapping[str, str] | None = None
) -> NotebookNode:
    """Run a notebook in a fresh kernel of this Python, and return it with its outputs.

    The kernel starts in ``folder``, with ``variables`` added to the environment. A cell
    may take any time, and one that fails raises nbclient's ``CellExecutionError``.
    """
    return _launch(NotebookClient(notebook), folder, variables or {})


def run(notebook: NotebookNode, folder: Path, is_own: bool) -> None:
    """Run a notebook for a person who waits, and who may press Ctrl-C.

    An error names its cell if the notebook ``is_own``, and else only its cause.
    """
    client = _WatchedClient(notebook)
    # In the main thread nbclient would take Ctrl-C for itself, and fail on it.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(_launch, client, folder, {})
        try:
            while not wait([running], _POLL_SECONDS).done:
                pass
        except KeyboardInterrupt:
            client.stop()
            raise
    try:
        running.result()
    except CellExecutionError as error:
        text = tr(
            "The cell that begins `{start}` raised {error}: {cause}\n"
            "Restart the kernel and run all the cells in JupyterLab to see it.",
            start=client.last_source.strip().splitlines()[0],
            error=error.ename,
            cause=error.evalue,
        )
        raise ValueError(text if is_own else error.evalue or error.ename) from None
    except DeadKernelError:
        text = tr(
            "Python stopped while it ran the notebook. Look for a call of exit(), or "
            "for an array too large for the memory."
        )
        raise ValueError(text) from None


def _launch(client: Any, folder: Path, variables: Mapping[str, str]) -> NotebookNode:
    client.kernel_name, client.startup_timeout = "python3", 300
    client.record_timing = client.store_widget_state = False
    client.coalesce_streams = True
    client.resources = {"metadata": {"path": str(folder)}}
    manager = client.create_kernel_manager()
    # With no folders to search, the kernel is this Python, which has the package.
    manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    with TemporaryDirectory() as sockets:
        if os.name == "posix":  # kernels that start together could pick one TCP port
            manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        elif zmq.has("curve"):  # over plain TCP, the kernel warns of eavesdropping
            manager.transport_encryption = "auto"
        ran: NotebookNode = asyncio.run(
            client.async_execute(env=os.environ | variables)
        )
    return ran


class _WatchedClient(NotebookClient):
    """Prints headings, progress bars and warnings as they come, and can be stopped."""

    last_source = ""
    is_stopped = False

    def stop(self) -> None:
        """End the run from another thread: now, or before its first cell."""
        self.is_stopped = True
        if self.last_source and (manager := self.km):
            self.log.disabled = True  # or it reports that the kernel died
            with suppress(RuntimeError):  # it has just ended
                asyncio.run(manager.provisioner.kill())  # type: ignore[union-attr]

    async def async_execute_cell(self, cell: Any, *args: Any, **options: Any) -> Any:
        self.last_source = cell.source or self.last_source
        if self.is_stopped:
            raise InterruptedError
        if cell.cell_type == "markdown" and "guide" not in tags_of(cell):
            for heading in re.findall(r"(?m)^## (.*)", cell.source):
                print(localise(heading), flush=True)
        return await super().async_execute_cell(cell, *args, **options)

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "stream" and msg["content"]["name"] == "stderr":
            print(msg["content"]["text"], end="", file=sys.stderr, flush=True)
            return None
        return super().output(outs, msg, display_id, cell_index)
