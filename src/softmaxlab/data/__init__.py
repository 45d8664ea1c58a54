"""Tables in, predictions out."""

from softmaxlab.data.catalogue import load_dataset
from softmaxlab.data.dataset import Dataset

__all__ = ["Dataset", "load_dataset"]
