"""The study that the notebooks of 0338a95 import. `book.benchmark` replaces it."""
