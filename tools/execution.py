"""Run notebooks, side by side."""

import asyncio
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from tools.environment import ONE_CORE, prepare_kernels

CHAPTERS = Path(__file__).resolve().parent.parent / "chapters"
_MOST_KERNELS = 6  # each takes some 400 MB


def execute(
    notebook: NotebookNode,
    folder: Path,
    one_core: bool = True,
    variables: Mapping[str, str] | None = None,
) -> NotebookNode:
    """Run a notebook in a folder, with no limit on a cell's time."""
    client = NotebookClient(
        notebook,
        timeout=None,
        startup_timeout=300,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(folder)}},
    )
    with TemporaryDirectory() as sockets:
        if os.name == "posix":  # kernels that start together could pick one TCP port
            manager = client.create_kernel_manager()
            manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        inherited = os.environ | (ONE_CORE if one_core else {})
        return asyncio.run(client.async_execute(env={**inherited, **(variables or {})}))


def execute_all(
    notebooks: Mapping[Path, NotebookNode],
    side_by_side: bool = True,
    variables: Mapping[str, str] | None = None,
) -> Iterator[tuple[Path, NotebookNode | CellExecutionError]]:
    """Yield each notebook as it ends: with its outputs, or the error that it met."""

    def run(path: Path) -> tuple[Path, NotebookNode | CellExecutionError]:
        try:
            return path, execute(notebooks[path], path.parent, side_by_side, variables)
        except CellExecutionError as error:
            return path, error

    prepare_kernels()
    # Pictures take the time, so the largest files go first: no core then idles.
    order = sorted(notebooks, key=lambda path: -path.stat().st_size)
    kernels = min(cpu_count(), _MOST_KERNELS) if side_by_side else 1
    with ThreadPoolExecutor(kernels) as pool:
        for done in as_completed([pool.submit(run, path) for path in order]):
            yield done.result()
