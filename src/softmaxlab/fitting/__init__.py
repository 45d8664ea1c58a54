"""The classifier's helpers: from a user's input to a problem for a solver."""
