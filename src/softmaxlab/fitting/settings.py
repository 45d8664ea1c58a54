"""The former address of `hyperparameters`, until its importers have moved."""

from softmaxlab.fitting.hyperparameters import read_bases

__all__ = ["read_bases"]
