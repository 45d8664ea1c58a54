"""The benchmark on public datasets: its protocol, its analysis and its findings."""

from softmaxlab.book.released.unchosen.findings import findings

__all__ = ["findings"]
