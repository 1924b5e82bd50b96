"""How often a majority vote between two classes is wrong, from how often its voters are."""

from math import comb

import numpy as np

from course_lib.arrays import Floats
from course_lib.errors import CourseError, check_number, check_whole

MOST_VOTERS = 1001


def wrong_voters(n_voters: int, error: float) -> Floats:
    """The probability that 0, 1, 2 ... of these independent voters are wrong about a row."""
    check_whole("n_voters", n_voters)
    check_number("n_voters", n_voters, 1, MOST_VOTERS)
    check_number("error", error, 0, 1)
    n = n_voters
    return np.array([comb(n, k) * float(error) ** k * (1 - error) ** (n - k) for k in range(n + 1)])


def majority_error(n_voters: int, error: float, correlation: float = 0) -> float:
    """The probability that more than half of the voters are wrong.

    On a share `correlation` of the rows they all copy one voter, and on the rest they are
    independent. That share is then the correlation between any two voters' mistakes.
    """
    check_number("correlation", correlation, 0, 1)
    independent = wrong_voters(n_voters, error)[n_voters // 2 + 1 :].sum()
    if n_voters % 2 == 0:
        raise CourseError(f"n_voters is {n_voters}, so the vote can tie; give an odd number.")
    return float(correlation * error + (1 - correlation) * independent)
