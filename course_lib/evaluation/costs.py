"""What a model's mistakes cost for each row, and how far chance can move that figure."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import Floats


def row_costs(actual: ArrayLike, predicted: ArrayLike, false_alarm: float, miss: float) -> Floats:
    """The cost of each prediction, where the classes are 0 and 1 and a right one is free."""
    return np.where(np.equal(actual, predicted), 0.0, np.where(actual, miss, false_alarm))


def standard_error(costs: Floats) -> Floats:
    """The standard deviation of the mean of so many independent rows, along the last axis."""
    return costs.std(axis=-1) / np.sqrt(costs.shape[-1])
