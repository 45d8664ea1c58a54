"""The report command: ``python -m softmaxlab.book.report FILE``."""

import sys

from softmaxlab.report.command import main

if __name__ == "__main__":
    sys.exit(main())
