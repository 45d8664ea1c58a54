"""Tables in, predictions out."""

from softmaxlab.data.catalogue import load_dataset
from softmaxlab.data.dataset import Dataset
from softmaxlab.data.reading import read_table
from softmaxlab.data.saving import save_predictions

__all__ = ["Dataset", "load_dataset", "read_table", "save_predictions"]
