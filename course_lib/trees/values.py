"""Every value of every attribute, numbered in one sequence, so that one count tallies them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.models import Training
from course_lib.trees.columns import Columns


@dataclass(frozen=True)
class Values:
    """A value's number is its *code*. An attribute's codes are in order, with any gaps last."""

    codes: Ints  # (row, attribute)
    starts: Ints  # each attribute's first code, and then the end
    cell: Floats  # (code,): the encoded cell; NaN for a gap
    has_gaps: bool
    has_categories: bool

    @classmethod
    def of(cls, training: Training) -> "Values":
        columns = Columns.of(training)
        starts = np.concatenate([columns.starts, [len(columns.values)]])
        codes = np.add(columns.ranks.T, columns.starts.astype(np.int32), dtype=np.int32, order="C")
        return cls(codes, starts, columns.values, columns.has_gaps, columns.has_categories)

    @cached_property
    def attribute(self) -> Ints:
        """The attribute of each code."""
        return np.arange(len(self.starts) - 1).repeat(self.starts[1:] - self.starts[:-1])

    def at_most(self, attributes: Ints, limits: Floats) -> Floats:
        """Each attribute's highest value in the whole table that is not above its limit."""
        return self.cell[self._in_order.searchsorted(attributes + limits * 1j, side="right") - 1]

    def binned(self, numeric: Bools, max_bins: int) -> "Values":
        """Each number rounded up to the top of its bin. The bins hold about as many rows each.

        An attribute with few values has a bin for each.
        """
        known, firsts = ~np.isnan(self.cell), self.starts[:-1]
        rows = np.bincount(self.codes.ravel()) * known
        n_values, n_rows = np.add.reduceat([known, rows], firsts, axis=1)
        so_far = rows.cumsum() - (n_rows.cumsum() - n_rows)[self.attribute]
        of = np.maximum(n_rows, 1)[self.attribute]
        fills_a_bin = so_far * max_bins // of > (so_far - rows) * max_bins // of
        is_top = fills_a_bin | ~known | (~numeric | (n_values <= max_bins))[self.attribute]
        # If nearly every row holds the highest value, the others still get a bin.
        one_bin = (np.add.reduceat(is_top & known, firsts, dtype=np.intp) == 1) & (n_values > 1)
        is_top[(firsts + n_values - 2)[one_bin]] = True

        tops = is_top.nonzero()[0]
        codes = (is_top.cumsum() - is_top).astype(np.int32).take(self.codes)
        starts = tops.searchsorted(self.starts)
        return Values(codes, starts, self.cell[tops], self.has_gaps, self.has_categories)

    @cached_property
    def _in_order(self) -> Any:
        """Each value as attribute + cell × i, since NumPy orders complex numbers as pairs."""
        pairs = self.attribute.astype(complex)
        pairs.imag = np.fmin(self.cell, np.inf)
        return pairs
