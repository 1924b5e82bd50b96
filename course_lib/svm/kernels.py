"""Kernels: how alike two rows are, and sums of kernel values in bounded memory."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import reduce
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from course_lib.arrays import Bools, Floats, Ints
from course_lib.errors import check_choice, check_number, check_whole
from course_lib.grid import Grid

MOST_DEGREE = 50

_CELLS_AT_ONCE = 2**16  # a piece of the kernel matrix that stays in the processor's cache
_MOST_DEGREE_ON_GRID = 5  # beyond it, the multiplied-out terms cancel, and digits are lost


@dataclass(frozen=True)
class Kernel:
    """K(a, b) is a·b (linear), (γ a·b + coef0)^degree (poly) or exp(-γ |a - b|²) (rbf)."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        check_choice("kernel", self.name, ("linear", "poly", "rbf"))
        check_number("gamma", self.gamma, above=True)
        check_whole("degree", self.degree)
        check_number("degree", self.degree, 1, MOST_DEGREE)
        check_number("coef0", self.coef0)  # below 0, K is not a dot product in any space

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """K(a, b) for every pair, shaped (row of A, row of B)."""
        left, right = self.factors(*(np.atleast_2d(np.asarray(rows, float)) for rows in (A, B)))
        return self.finish(left @ right)

    def largest(self, X: Floats) -> float:
        """No kernel value among these rows is larger than this."""
        longest = _squares(X).max(initial=0.0)
        if self.name == "poly":
            return float((self.gamma * longest + self.coef0) ** self.degree)
        return float(longest if self.name == "linear" or np.isinf(longest) else 1)

    def factors(self, A: Floats, B: Floats) -> tuple[Floats, Floats]:
        """Two matrices whose product is what stands inside the kernel's brackets."""
        if self.name == "linear":
            return A, B.T
        if self.name == "poly":
            return _beside(self.gamma * A, self.coef0), _beside(B, 1.0).T
        # -|a - b|² = 2 a·b - |a|² - |b|², which loses digits unless the origin is near the rows.
        A, B = (np.sqrt(self.gamma) * (rows - B[:1]) for rows in (A, B))
        return _beside(2 * A, -_squares(A), 1.0), _beside(B, 1.0, -_squares(B)).T

    def finish(self, inside: Floats) -> Floats:
        """Kernel values from the product of the `factors`, which is overwritten."""
        if self.name == "linear":
            return inside
        if self.name == "rbf":
            return np.exp(inside.clip(-100, 0, out=inside), out=inside)  # underflow is slow
        power = inside
        for _ in range(self.degree - 1):  # many times faster than **
            power = power * inside
        return power

    def weighted_sum(self, A: Floats, B: Floats, weights: Floats) -> Floats:
        """K(A, B) @ weights, without ever holding K(A, B)."""
        if self.name == "linear" or not len(B):
            return A @ (B.T @ weights)
        if weights.ndim == 1 and (grid := self.suitable_grid(A)):
            return self._sum_on(grid, B, weights).ravel()
        left, right = self.factors(A, B)
        sums = np.empty((len(A), *weights.shape[1:]))
        for piece in pieces(len(A), len(B)):
            sums[piece] = self.finish(left[piece] @ right) @ weights
        return sums

    def suitable_grid(self, A: Floats) -> Grid | None:
        """The grid that these rows form, if this kernel can be summed from its edges."""
        suits = self.name == "rbf" or (self.name == "poly" and self.degree <= _MOST_DEGREE_ON_GRID)
        return Grid.find(A) if suits else None

    def _sum_on(self, grid: Grid, B: Floats, weights: Floats) -> Floats:
        """`weighted_sum` shaped (down, across), though no point gets a kernel value of its own."""
        edges = (grid.down, B[:, 1 - grid.fast]), (grid.across, B[:, grid.fast])
        if self.name == "poly":
            # Multiplied out, the sum is one polynomial in the two attributes: Σ cᵢⱼ uⁱ vʲ.
            d, root = self.degree, np.sqrt(self.gamma)
            (u, bu), (v, bv) = (
                [np.vander(root * values, d + 1, increasing=True) for values in edge]
                for edge in edges
            )
            c = np.zeros((d + 1, d + 1))
            for i in range(d + 1):
                for j in range(d + 1 - i):
                    c[i, j] = comb(d, i) * comb(d - i, j) * self.coef0 ** (d - i - j)
            return u @ (c * ((bu.T * weights) @ bv)) @ v.T

        def part(rows: slice) -> Floats:  # exp(-γ (u² + v²)) = exp(-γ u²) exp(-γ v²)
            u, v = (self.finish(-self.gamma * (x[:, None] - b[rows]) ** 2) for x, b in edges)
            return (u * weights[rows]) @ v.T

        return reduce(np.add, map(part, pieces(len(B), len(grid.down) + len(grid.across))))


class KernelCache:
    """Rows of the kernel matrix of X. When it is full, the longest unused row is dropped."""

    def __init__(self, kernel: Kernel, X: Floats, megabytes: float) -> None:
        self.kernel = kernel
        self.left, self.right = kernel.factors(X, X)
        self.capacity = int(megabytes * 2**20 / (8 * len(X)))
        self.rows: OrderedDict[int, Floats] = OrderedDict()

    def block(self, rows: Ints) -> Floats:
        """The kernel matrix of these rows with one another."""
        return self.kernel.finish(self.left[rows] @ self.right[:, rows])

    def weighted_sum(self, rows: Ints, weights: Floats, keep: Bools) -> Floats:
        """weights @ K[rows], remembering the rows that are marked in `keep`."""
        if self.kernel.name == "linear":
            return weights @ self.left[rows] @ self.right
        total = np.zeros(len(self.left))
        known = np.array([row in self.rows for row in rows.tolist()], dtype=bool)
        for row, weight in zip(rows[known].tolist(), weights[known].tolist(), strict=True):
            self.rows.move_to_end(row)
            total += weight * self.rows[row]
        rows, weights, keep = rows[~known], weights[~known], keep[~known]
        for piece in pieces(len(rows), len(total)):
            values = self.kernel.finish(self.left[rows[piece]] @ self.right)
            total += weights[piece] @ values
            for at in np.flatnonzero(keep[piece]):
                self.rows[int(rows[piece][at])] = values[at].copy()
                if len(self.rows) > self.capacity:
                    self.rows.popitem(last=False)
        return total


def pieces(n_rows: int, width: int) -> list[slice]:
    height = max(16, _CELLS_AT_ONCE // width)
    return [slice(start, start + height) for start in range(0, n_rows, height)]


def _squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def _beside(rows: Floats, *columns: Floats | float) -> Floats:
    wider = np.empty((len(rows), rows.shape[1] + len(columns)), order="F")
    wider[:, : rows.shape[1]] = rows
    for j, column in enumerate(columns, start=rows.shape[1]):
        wider[:, j] = column
    return wider
