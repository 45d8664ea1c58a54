"""Hyperparameter search: TunedSoftmax, AutoSoftmax and their budget of work."""
