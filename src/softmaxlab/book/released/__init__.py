"""Code that only the notebooks of earlier releases call."""
