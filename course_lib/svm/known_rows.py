"""One kernel matrix for several machines, worked out only in the rows that they ask for."""

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.svm.kernels import Kernel, pieces


class KnownRows:
    """X is (group, row, column). A machine's rows are those of its groups, one after another."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        n_groups, size, columns = X.shape
        X = X.reshape(n_groups * size, columns)
        self.kernel, (self.left, self.right) = kernel, kernel.factors(X, X)
        self.members = np.arange(len(X)).reshape(n_groups, size)
        self.values = np.empty((len(X), len(X)))  # filled from the top
        self.place = np.full(len(X), -1)  # where each row is in `values`
        self.filled = 0
        diagonal = np.sort(kernel.finish(np.einsum("ij,ji->i", self.left, self.right)))
        self.typical = max(float(diagonal[len(X) // 2]), 1e-100)  # K(x, x) of a middling row

    def learn(self, groups: Ints, wanted: Bools) -> None:
        """Work out the rows that any machine wants; `wanted` is (machine, row)."""
        asked = np.zeros(len(self.place), dtype=bool)
        asked[self.members[groups].reshape(wanted.shape)[wanted]] = True
        if not len(new := (asked & (self.place < 0)).nonzero()[0]):
            return
        start, self.filled = self.filled, self.filled + len(new)
        self.place[new] = np.arange(start, self.filled)
        fresh = np.matmul(self.left[new], self.right, out=self.values[start : self.filled])
        for piece in pieces(*fresh.shape):
            fresh[piece] = self.kernel.finish(fresh[piece])

    def rows(self, groups: Ints, rows: Ints) -> tuple[Floats, Floats]:
        """K of `rows` (machine, chosen) with all the machine's rows, and with one another.

        A row that was never learned gets the values of another, so it serves only as padding.
        """
        n_groups, size = self.members.shape
        members = self.members[groups].reshape(len(groups), -1)
        places = np.maximum(self.place[members[np.arange(len(rows))[:, None], rows]], 0)
        runs = places[:, :, None] * n_groups + groups[:, None]  # each is one group of one row
        K = self.values.reshape(-1, size).take(runs, axis=0).reshape(*rows.shape, -1)
        return K, np.array([own.take(chosen, axis=1) for own, chosen in zip(K, rows, strict=True)])
