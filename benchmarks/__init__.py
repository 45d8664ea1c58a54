"""Timings, each as a ratio to a peer in the same run. `make bench` runs them."""


def print_heading(*columns):
    """Start a Markdown table."""
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
