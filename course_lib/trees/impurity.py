"""How mixed a set of rows is, and how much a split unmixes it.

Everything is computed from class counts, which may be fractional. Each function also takes a
stack of tables, so the same line serves a worked example and a search over every threshold.
One set or one table gives one number. An empty set has no impurity.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import TIE, Floats
from course_lib.errors import CourseError

Counts = ArrayLike
Impurity = Callable[[Counts], Floats]


def entropy(counts: Counts) -> Floats:
    """H(S) = -Σ p log₂ p, in bits, from class counts shaped (..., class)."""
    p = _shares(_checked(counts))
    return _total(minus_p_log_p(p))


def minus_p_log_p(p: Floats) -> Floats:
    """One term of the entropy. 0 log₂ 0 counts as 0."""
    return 0.0 - p * np.log2(p + (p == 0))


def gini(counts: Counts) -> Floats:
    """Gini(S) = 1 - Σ p² = Σ p (1 - p), from class counts shaped (..., class)."""
    p = _shares(_checked(counts))
    return _total(p * (1 - p))


def average_information(counts: Counts, impurity: Impurity = entropy) -> Floats:
    """I(A): the branches' impurities, weighted by size, from counts (..., branch, class)."""
    counts = _checked(counts, axes=2)
    return _total(_shares(_total(counts)) * impurity(counts))


def information_gain(counts: Counts, impurity: Impurity = entropy) -> Floats:
    """Gain(A) = H(S) - I(A): what a split removes, from counts (..., branch, class)."""
    counts = _checked(counts, axes=2)
    gain = impurity(_total(counts.swapaxes(-1, -2))) - average_information(counts, impurity)
    return np.maximum(gain, 0.0)  # rounding can leave a useless split just below 0


def split_information(counts: Counts) -> Floats:
    """The entropy of the branches' sizes, from counts shaped (..., branch, class)."""
    return entropy(_total(_checked(counts, axes=2)))


def gain_ratio(counts: Counts) -> Floats:
    """Gain(A) / SplitInfo(A); 0 if all the rows take one branch."""
    spread = split_information(counts)
    return information_gain(counts) / np.where(spread > TIE, spread, np.inf)


def _total(values: Floats) -> Floats:
    """The sum along the last axis. On a short axis this is far quicker than `sum`."""
    total: Floats = np.einsum("...i->...", values)
    return total


def _shares(counts: Floats) -> Floats:
    total = _total(counts)[..., None]
    return counts / (total + (total == 0))


def _checked(counts: Counts, axes: int = 1) -> Floats:
    example = "[9, 5]" if axes == 1 else "[[2, 3], [4, 0], [3, 2]], a row for each branch"
    try:
        numbers = np.asarray(counts, dtype=float)
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.ndim < axes or 0 in numbers.shape[-axes:]:
        shown = " ".join(repr(counts).split())
        raise CourseError(
            f"Give the number of rows in each class, as in {example}; not {shown:.60}."
        )
    if np.count_nonzero((numbers >= 0) & (numbers < np.inf)) < numbers.size:
        bad = numbers[~(np.isfinite(numbers) & (numbers >= 0))][0]
        raise CourseError(f"One count is {bad:g}; each must be a finite number, 0 or more.")
    return numbers
