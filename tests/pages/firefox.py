"""A tab of the installed Firefox, driven over WebDriver BiDi.

Playwright drives only its own build of Firefox.
"""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import websocket


class FirefoxTab:
    def __init__(self, socket: websocket.WebSocket) -> None:
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method: str, **params: Any) -> dict:
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv())
        if answer["type"] == "error":
            raise RuntimeError(f"{method}: {answer['message']}")
        return answer["result"]

    def goto(self, url: str) -> None:
        self.send(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def set_viewport_size(self, size: dict[str, int]) -> None:
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, expression: str) -> Any:
        answer = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        if answer["type"] == "exception":
            raise RuntimeError(answer["exceptionDetails"]["text"])
        return json.loads(answer["result"]["value"])

    def click_at(self, x: int, y: int) -> None:
        moves = [{"type": "pointerMove", "x": x, "y": y}]
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self.send("input.performActions", context=self.context, actions=[mouse])


@contextmanager
def open_firefox() -> Iterator[FirefoxTab]:
    """Start Firefox with a profile of its own, or raise FileNotFoundError."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        raise FileNotFoundError("Firefox was not found on the PATH.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-remote", "--remote-debugging-port=0"]
        with (
            open(f"{profile}/log", "w+") as log,
            subprocess.Popen(
                [program, *options, "--profile", profile], stdout=log, stderr=log
            ) as process,
        ):
            try:
                address = _address(process, log.name)
                socket = websocket.create_connection(
                    f"{address}/session", timeout=120, suppress_origin=True
                )
                with closing(socket):
                    yield FirefoxTab(socket)
            finally:
                process.terminate()


def _address(process: subprocess.Popen, log: str) -> str:
    for _ in range(600):
        if found := re.search(r"ws://\S+", Path(log).read_text()):
            return found[0]
        if process.poll() is not None:
            break
        time.sleep(0.2)
    raise FileNotFoundError(f"Firefox did not start:\n{Path(log).read_text()}")
