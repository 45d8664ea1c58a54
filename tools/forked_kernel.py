"""Start a kernel as a fork of a process that has already imported the libraries.

Importing them takes longer than running most chapters. nbval starts its kernels the
usual way, so it would notice if these printed anything else.
"""

import gc
import multiprocessing
import os
import sys
from contextlib import suppress
from typing import Any

from jupyter_client.provisioning import LocalProvisioner

_LIBRARIES = [
    *("ipykernel.kernelapp", "ipykernel.debugger"),
    *("matplotlib.figure", "sympy", "softmaxlab.evaluation", "softmaxlab.data"),
    *("nbclient", "jupyter_book.cli.main"),  # each fork imports the main script again
]


def serve(connection_file: str, folder: str, environment: dict[str, str]) -> None:
    import matplotlib
    import pandas
    from ipykernel.kernelapp import IPKernelApp
    from threadpoolctl import threadpool_limits

    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    gc.freeze()  # the libraries' objects need never be searched for cycles
    # What these libraries would have chosen, had they been imported within the kernel.
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    pandas.set_option("display.max_columns", 20)
    threadpool_limits(1)
    IPKernelApp.launch_instance(["-f", connection_file], parent_handle=os.getppid())
    # multiprocessing flushes these last, when the kernel's sockets may be closed.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__


class ForkedKernel(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **settings: Any) -> dict[str, Any]:
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(_LIBRARIES)
        connection_file = cmd[cmd.index("-f") + 1]
        arguments = connection_file, str(settings["cwd"]), settings["env"]
        self.process = _AsPopen(forks.Process(target=serve, args=arguments))
        self.pid = self.process.pid
        return self.connection_info


class _AsPopen:
    """What Jupyter asks of a kernel's process."""

    stdin = stdout = stderr = None

    def __init__(self, process: multiprocessing.Process) -> None:
        process.start()
        self.process, self.pid = process, process.pid
        self.kill, self.terminate = process.kill, process.terminate

    def poll(self) -> int | None:
        return self.process.exitcode

    def wait(self) -> int | None:
        self.process.join()
        return self.process.exitcode

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)
