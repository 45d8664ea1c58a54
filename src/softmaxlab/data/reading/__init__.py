"""A user's file becomes rows of text, then a grid with names, then typed columns."""

from softmaxlab.data.reading.table import read_table

__all__ = ["read_table"]
