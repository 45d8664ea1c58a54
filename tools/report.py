"""`python run.py report`: the package's own command."""

import sys

from softmaxlab.book.report.__main__ import main

sys.exit(main())
