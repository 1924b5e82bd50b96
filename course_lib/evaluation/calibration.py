"""Can a model's probabilities be believed? The Brier score and the reliability diagram."""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.encoding import Column
from course_lib.errors import CourseError, check_choice, check_whole, listed
from course_lib.evaluation.curves import score_column
from course_lib.evaluation.labels import check_paired, classes_of, natural_positive
from course_lib.pairing import check_same_order


@dataclass(frozen=True, eq=False)
class Reliability:
    """For each bin that holds a row: its rows, their mean probability, and the share positive."""

    rows: Ints
    predicted: Floats
    observed: Floats


def brier_score(actual: Column, probabilities: Column) -> float:
    """The mean squared distance between each probability and its class, which is 0 or 1."""
    y, p = _checked(actual, probabilities)
    return float(np.mean((p - y) ** 2))


def reliability(
    actual: Column, probabilities: Column, n_bins: int = 5, strategy: str = "uniform"
) -> Reliability:
    """The points of a reliability diagram. A probability on an edge goes to the lower bin.

    strategy: "uniform" makes bins of equal width, and "quantile" of about equally many rows.
    """
    check_whole("n_bins", n_bins)
    check_choice("strategy", strategy, ["uniform", "quantile"])
    y, p = _checked(actual, probabilities)
    steps = np.linspace(0, 1, n_bins + 1)[1:-1]
    edges = steps if strategy == "uniform" else np.quantile(p, steps)
    _, bins, rows = np.unique(np.searchsorted(edges, p), return_inverse=True, return_counts=True)
    return Reliability(rows, np.bincount(bins, p) / rows, np.bincount(bins, y) / rows)


def _checked(actual: Column, probabilities: Column) -> tuple[Floats, Floats]:
    p = score_column(probabilities)
    classes, codes = classes_of(actual, "actual")
    check_paired(len(codes), len(p), "probabilities")
    check_same_order(actual=actual, probabilities=probabilities)
    if natural_positive(classes) is None:
        raise CourseError(
            f"The classes are {listed(classes)}; give 0 and 1, or a comparison such as "
            f"actual == {classes[-1]!r}."
        )
    if (outside := p[(p < 0) | (p > 1)]).size:
        raise CourseError(f"probabilities holds {outside[0]:g}; give numbers from 0 to 1.")
    return np.array(classes, dtype=float)[codes], p
