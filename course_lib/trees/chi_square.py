"""Pearson's chi-square test of a count table, and Kass's Bonferroni multipliers."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import Floats, Ints

Scale = Literal["nominal", "ordinal", "floating"]
"""Which values may merge: any; neighbours; or neighbours, and the gaps with any."""


def expected_counts(counts: ArrayLike) -> Floats:
    """The counts if class did not depend on group, shaped (..., group, class)."""
    return _expected(np.asarray(counts, dtype=float))[0]


def chi_square(counts: ArrayLike) -> tuple[Floats, Ints]:
    """χ² = Σ (O - E)² / E and its degrees of freedom. Empty groups and classes do not count."""
    observed = np.asarray(counts, dtype=float)
    expected, groups, classes = _expected(observed)
    statistic = ((observed - expected) ** 2 / np.maximum(expected, 1e-300)).sum(axis=(-2, -1))
    dof = (np.sign(groups).sum(axis=-1) - 1) * (np.sign(classes).sum(axis=-1) - 1)
    return statistic, dof.astype(np.intp)


def chi_square_of_two(one: Floats, other: Floats) -> tuple[Floats, Ints]:
    """`chi_square`, rearranged for two groups of whole counts, each shaped (class, ...)."""
    n_one, n_other, both = np.add.reduce(one), np.add.reduce(other), one + other
    surplus = one * n_other - other * n_one
    statistic = np.add.reduce(surplus * surplus / np.maximum(both, 1)) / (n_one * n_other)
    return statistic, np.add.reduce(both > 0, dtype=np.intp) - 1


def _expected(counts: Floats) -> tuple[Floats, Floats, Floats]:
    groups, classes = counts.sum(axis=-1, keepdims=True), counts.sum(axis=-2, keepdims=True)
    shares = classes / classes.sum(axis=-1, keepdims=True)
    return groups * shares, groups[..., 0], classes[..., 0, :]


def p_value(statistic: Floats, dof: Ints) -> Floats:
    """The chance of so large a χ² if class did not depend on group; 1 with no freedom."""
    from scipy.special import chdtrc, erfc

    p: Floats = erfc(np.sqrt(statistic * 0.5))  # exact for 1 degree, and far quicker
    p[dof < 1] = 1
    if np.count_nonzero(more := dof > 1):
        p[more] = chdtrc(dof[more], statistic[more])
    return p


def log_p_value(statistic: Floats, dof: Ints) -> Floats:
    """ln p, which still ranks attributes when p itself is too small for a float."""
    from scipy.special import gammaln

    p = p_value(statistic, dof)
    log_p, tiny = np.log(np.maximum(p, 1e-300)), p < 1e-300
    if np.count_nonzero(tiny):
        a, x = dof[tiny] / 2, statistic[tiny] / 2
        log_p[tiny] = a * np.log(x) - x - gammaln(a) - np.log(x - a + 1)  # the gamma's tail
    return log_p


@lru_cache(maxsize=4096)
def bonferroni_multiplier(n_values: int, n_groups: int, scale: Scale) -> int:
    """The number of ways to merge the values into that many groups (Kass, 1980)."""
    c, r = n_values, n_groups
    if r in (1, c):
        return 1
    if scale == "ordinal":
        return math.comb(c - 1, r - 1)
    if scale == "floating":
        return math.comb(c - 2, r - 2) + r * math.comb(c - 2, r - 1)
    onto: int = sum((-1) ** i * math.comb(r, i) * (r - i) ** c for i in range(r))
    return onto // math.factorial(r)
