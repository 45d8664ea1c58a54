"""Commands behind the Makefile, and the Sphinx extension of the book."""
