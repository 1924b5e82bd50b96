"""Names for kinds of array, and the course's one rule for ties."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]

TIE = 1e-10
"""Scores closer than this are equal, so that float noise never breaks a tie."""

_ROWS_AT_ONCE = 10_000


def tied_best(scores: ArrayLike) -> Ints:
    """The positions of every score that equals the highest."""
    values = np.asarray(scores, dtype=float)
    return np.flatnonzero(values >= values.max() - TIE)


def first_best(scores: NDArray[Any]) -> Ints:
    """For scores shaped (..., choice), the first choice that equals the highest."""
    return np.asarray(_first_best(scores), dtype=np.intp)


def best_of_each_row(scores_of: Callable[[Floats], Floats], matrix: Floats) -> Ints:
    """`first_best(scores_of(matrix))`, in pieces whose scores stay in the processor's cache."""
    starts = range(0, max(len(matrix), 1), _ROWS_AT_ONCE)
    pieces = [_first_best(scores_of(matrix[start : start + _ROWS_AT_ONCE])) for start in starts]
    return np.concatenate(pieces, dtype=np.intp)


def _first_best(scores: NDArray[Any]) -> Any:
    """In the smallest type that holds the answer, which is the quickest to count in."""
    # NumPy is slow along a short last axis, so take one choice at a time.
    choices = scores.transpose(-1, *range(scores.ndim - 1))
    noisy = scores.dtype.kind == "f"
    if len(choices) == 2:
        return choices[0] < (choices[1] - TIE if noisy else choices[1])
    enough = np.array(choices[0])
    for choice in choices[1:]:
        np.maximum(enough, choice, out=enough)
    if noisy:
        enough -= TIE
    first = np.zeros(enough.shape, dtype=np.min_scalar_type(len(choices)))
    searching = np.ones(enough.shape, dtype=bool)
    for choice in choices[:-1]:
        searching &= choice < enough
        first += searching.view(np.uint8)
    return first
