"""One kernel matrix for several machines, worked out only in the rows that they ask for."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.svm.kernels import Kernel, pieces

Sums = Callable[[Floats], Floats]
"""From weights (machine, chosen row) to Σ weight K(chosen row, row), shaped (machine, row)."""

FEW_COLUMNS = 100
"""Up to here, a linear kernel value is quicker to work out than to keep and look up."""


class KnownRows:
    """X is (group, row, column). A machine's rows are those of its one or two groups, in turn."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.X, (n_groups, size, columns) = X, X.shape
        self.keeps = kernel.name != "linear" or columns > FEW_COLUMNS
        X = X.reshape(n_groups * size, columns)
        self.kernel, (self.left, self.right) = kernel, kernel.factors(X, X)
        self.members = np.arange(len(X)).reshape(n_groups, size)
        self.values = np.empty((len(X) if self.keeps else 0, len(X)))  # filled from the top
        self.place = np.full(len(X), -1)  # where each row is in `values`
        self.filled = 0
        diagonal = np.sort(kernel.finish(np.einsum("ij,ji->i", self.left, self.right)))
        self.typical = max(float(diagonal[len(X) // 2]), 1e-100)  # K(x, x) of a middling row

    def learn(self, groups: Ints, wanted: Bools) -> None:
        """Work out the rows that any machine wants; `wanted` is (machine, row)."""
        if not self.keeps:
            return
        asked = np.zeros(len(self.place), dtype=bool)
        asked[self.members[groups].reshape(wanted.shape)[wanted]] = True
        if not len(new := (asked & (self.place < 0)).nonzero()[0]):
            return
        start, self.filled = self.filled, self.filled + len(new)
        self.place[new] = np.arange(start, self.filled)
        fresh = np.matmul(self.left[new], self.right, out=self.values[start : self.filled])
        for piece in pieces(*fresh.shape):
            fresh[piece] = self.kernel.finish(fresh[piece])

    def among(self, groups: Ints, rows: Ints) -> tuple[Floats, Sums]:
        """K of `rows` (machine, chosen) with one another, and a way to add up their rows of K.

        A row that was never learned may get the values of another, so it serves only as padding.
        """
        n_groups, size = self.members.shape
        members = self.members[groups].reshape(len(groups), -1)[np.arange(len(rows))[:, None], rows]
        if not self.keeps:
            X = self.left.take(members, axis=0)
            return X @ X.mT, lambda weights: self._dots(groups, weights[:, None] @ X)
        places = np.maximum(self.place[members], 0)
        runs = places[:, :, None] * n_groups + groups[:, None]  # each is one group of one row
        K = self.values.reshape(-1, size).take(runs, axis=0).reshape(*rows.shape, -1)
        block = np.array([own.take(chosen, axis=1) for own, chosen in zip(K, rows, strict=True)])
        return block, lambda weights: (weights[:, None] @ K)[:, 0]

    def _dots(self, groups: Ints, w: Floats) -> Floats:
        """w·x for each machine's own w (machine, 1, column) and rows, by one product a group."""
        table = np.zeros((len(self.X), len(self.X), self.X.shape[2]))  # (group, its rival, column)
        table[groups, groups[:, ::-1]] = w
        return np.asarray(table @ self._columns)[groups, groups[:, ::-1]].reshape(len(groups), -1)

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.X.mT)
