"""Work a formula out at points."""
