"""Evaluate formulas at points."""
