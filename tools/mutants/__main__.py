"""`make mutants`: try the mutants of the statements, and a sample of the code's."""

import sys

from tools.mutants import code, statements

code_passes = code.main()
sys.exit(not (statements.main([*statements.STATEMENTS]) and code_passes))
