"""What models of one kind, each fitted to its own training rows, say about the same new rows."""

import numpy as np

from course_lib.arrays import Floats, Ints


def bias_and_variance(predicted: Floats, truth: Floats) -> tuple[float, float]:
    """The squared bias and the variance of predictions shaped (model, row), averaged over rows.

    They add up to the mean squared distance of a prediction from the `truth` for its row.
    """
    average = predicted.mean(axis=0)
    return float(np.mean((average - truth) ** 2)), float(np.mean((predicted - average) ** 2))


def disagreement(predicted: Ints) -> float:
    """The share of rows on which two models differ, averaged over every pair: (model, row).

    The classes are 0 and 1, and there are at least two models.
    """
    n_models, ones = len(predicted), predicted.sum(axis=0)
    n_pairs = n_models * (n_models - 1) / 2
    return float(np.mean(ones * (n_models - ones)) / n_pairs)
