"""LaTeX for a checked statement, and its layout."""
