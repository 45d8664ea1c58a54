"""Run notebooks, side by side."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from joblib import cpu_count
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from softmaxlab.report.running import execute
from tools.environment import ONE_CORE, prepare_kernels

CHAPTERS = Path(__file__).resolve().parent.parent / "chapters"
_MOST_KERNELS = 6  # each takes some 400 MB


def execute_all(
    notebooks: Mapping[Path, NotebookNode],
    side_by_side: bool = True,
    variables: Mapping[str, str] | None = None,
) -> Iterator[tuple[Path, NotebookNode | CellExecutionError]]:
    """Yield each notebook as it ends: with its outputs, or the error that it met."""

    def run(path: Path) -> tuple[Path, NotebookNode | CellExecutionError]:
        try:
            return path, execute(notebooks[path], path.parent, variables)
        except CellExecutionError as error:
            return path, error

    prepare_kernels()
    variables = {**(ONE_CORE if side_by_side else {}), **(variables or {})}
    # Pictures take the time, so the largest files go first: no core then idles.
    order = sorted(notebooks, key=lambda path: -path.stat().st_size)
    kernels = min(cpu_count(), _MOST_KERNELS) if side_by_side else 1
    with ThreadPoolExecutor(kernels) as pool:
        for done in as_completed([pool.submit(run, path) for path in order]):
            yield done.result()
