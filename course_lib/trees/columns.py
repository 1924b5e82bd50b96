"""A table's columns, sorted once for a whole fit. From then on, ranks stand in for the values."""

from functools import cached_property

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.models import Training

CELLS_AT_ONCE = 16_000
"""Short columns are ranked together, up to this many cells at a time."""


class Sparse:
    """The cells above their column's lowest value, column by column. Word counts have few."""

    def __init__(self, ranks: Ints) -> None:
        cells, self.n_rows = (ranks.ravel() > 0).nonzero()[0], ranks.shape[1]
        columns, self.rows = np.divmod(cells, self.n_rows)
        self.ranks = ranks.take(cells)
        self.lengths = np.bincount(columns, minlength=len(ranks))
        self.starts = self.lengths.cumsum() - self.lengths


class Columns:
    """Each cell as its rank among its column's distinct values. A gap ranks last."""

    def __init__(self, X: Floats, categorical: Bools) -> None:
        self.cells = np.ascontiguousarray(X.T)  # (attribute, row)
        self.categorical = categorical
        width = 1 + CELLS_AT_ONCE // len(X)
        ranked = [_rank(self.cells[j : j + width]) for j in range(0, len(self.cells), width)]
        # `values` is every column's distinct values, end to end.
        self.ranks, self.values, self.sizes = map(np.concatenate, zip(*ranked, strict=True))
        self.starts = np.add.accumulate(self.sizes) - self.sizes
        self.has_gaps = bool(np.count_nonzero(np.isnan(self.values)))
        self.has_categories = bool(np.count_nonzero(categorical))

    @classmethod
    def of(cls, training: Training) -> "Columns":
        return cls(training.X, training.schema.categorical)

    @cached_property
    def sparse(self) -> Sparse | None:
        return Sparse(self.ranks) if np.count_nonzero(self.ranks) < self.ranks.size / 10 else None


def _rank(columns: Floats) -> tuple[Ints, Floats, Ints]:
    """Some columns' ranks, their distinct values, and how many values each has."""
    if _are_small_counts(columns):
        return _rank_by_counting(columns.astype(np.intp))
    order = columns.argsort(axis=1)
    order += np.arange(0, columns.size, columns.shape[1])[:, None]
    ordered, new = columns.take(order), np.ones(columns.shape, dtype=bool)
    new[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]) & ~np.isnan(ordered[:, :-1])
    so_far = np.add.accumulate(new.astype(np.intp), axis=1)
    sizes = so_far[:, -1].copy()
    ranks = np.empty(columns.size, np.min_scalar_type(sizes.max()))  # small, so quick to fetch
    ranks[order] = so_far - 1
    return ranks.reshape(columns.shape), ordered[new], sizes


def _are_small_counts(columns: Floats) -> bool:
    """Whole numbers from 0 to the number of rows, as categories, pixels and word counts are."""
    if np.count_nonzero(columns[:, 0] % 1):  # most measurements fail on their first cell
        return False
    in_range = columns.min() >= 0 and columns.max() <= columns.shape[1]
    return bool(in_range and (columns == np.floor(columns)).all())


def _rank_by_counting(columns: Ints) -> tuple[Ints, Floats, Ints]:
    """Tick off the numbers that occur in each column, which is quicker than sorting them."""
    seen = np.zeros((len(columns), columns.max() + 1), dtype=bool)
    columns += np.arange(0, seen.size, seen.shape[1])[:, None]
    seen.ravel()[columns] = True
    so_far = seen.cumsum(axis=1)
    ranks = (so_far - 1).astype(np.min_scalar_type(so_far.max())).take(columns)
    return ranks, seen.nonzero()[1].astype(float), so_far[:, -1]
