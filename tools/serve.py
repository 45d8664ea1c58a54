"""Serve the built site to this computer alone: `python run.py serve`."""

import argparse
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import MappingProxyType

from tools.book import EDITIONS

BOOK = EDITIONS["en"]


class Handler(SimpleHTTPRequestHandler):
    # Windows takes this from its registry, where it is often wrong.
    extensions_map = MappingProxyType({".js": "text/javascript"})

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py serve", description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    port = parser.parse_args().port
    if not (BOOK / "index.html").exists():
        sys.exit("The book is not built. Run `python run.py book` first.")
    try:
        server = ThreadingHTTPServer(
            ("127.0.0.1", port), partial(Handler, directory=BOOK)
        )
    except (OSError, OverflowError) as error:
        sys.exit(f"Port {port} cannot be used ({error}). Name another with --port.")
    print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
