"""One machine for each pair of classes. Where it pays, they are solved together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.svm.exchange import guess_by_exchange
from course_lib.svm.kernels import Kernel
from course_lib.svm.known_rows import KnownRows
from course_lib.svm.machine import Machine, Problem, suits_exchange
from course_lib.svm.smo import Dual
from course_lib.svm.solver import EXACT, FEW_ROWS, Solver

MANY_CLASSES = 5
"""With so many, solving together pays even on a narrow table, which needs more exchanges."""

_LEAST_ROWS = 10  # in the largest class; a narrow table for hand work is left to SMO
_ROWS_AT_ONCE = 50_000  # of all the machines in a stack


def solve_pairs(
    design: Floats, classes: Ints, prices: Floats, pairs: list[tuple[int, int]], solver: Solver
) -> list[Machine]:
    """In each pair the first class is y = -1. A row's price is its C, and 0 leaves it out."""
    classes = np.where(prices > 0, classes, -1)
    problems = []
    for first, second in pairs:
        rows = ((classes == first) | (classes == second)).nonzero()[0]
        y = np.where(classes[rows] == second, 1.0, -1.0)
        problems.append(Problem(design, rows, y, prices[rows], solver))

    table = _ByClass(design, classes, prices, solver, n_classes=pairs[-1][1] + 1)
    if not table.pays:
        return [problem.solve() for problem in problems]
    machines, step = [], _ROWS_AT_ONCE // (2 * int(table.counts.max()))
    for at in range(0, len(pairs), step):
        machines += table.solve(np.array(pairs[at : at + step]), problems[at : at + step])
    return machines


@dataclass(frozen=True)
class _ByClass:
    """The training rows shaped (class, row), with the smaller classes padded."""

    design: Floats
    classes: Ints  # (training row,): -1 if it is left out
    prices: Floats
    solver: Solver
    n_classes: int

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.classes + 1, minlength=self.n_classes + 1)[1:]

    @property
    def pays(self) -> bool:
        """Whether exchanges suit these machines, and their padded kernel matrix fits."""
        counts, size = self.counts, int(self.counts.max())
        if self.n_classes < 3 or counts.min() == 0 or size > 2 * counts.mean():
            return False
        many_and_small = self.n_classes >= MANY_CLASSES and _LEAST_ROWS <= size <= FEW_ROWS / 2
        wide = suits_exchange(self.solver.kernel, 2 * size, self.design.shape[1])
        fits = 8 * (self.n_classes * size) ** 2 <= self.solver.megabytes * 2**20
        return (many_and_small or wide) and fits

    def solve(self, pairs: Ints, problems: list[Problem]) -> list[Machine]:
        """By exchanges. A machine that they leave short of its optimum is solved alone."""
        rows = self.rows[pairs].reshape(len(pairs), -1)  # (machine, row)
        y = ((self.rows[pairs] >= 0) * np.array([[-1.0], [1.0]])).reshape(rows.shape)
        dual = Dual.at_zero(y, self.prices[rows])
        depth = self.depth[pairs, pairs[:, ::-1]].reshape(rows.shape)
        guess_by_exchange(dual, self.known, pairs, depth)
        dual.snap(EXACT / max(self.largest, 1.0))
        violation = dual.violation
        rounding = 1e-16 * self.largest * np.abs(dual.beta).sum(axis=1)
        solved = np.maximum(violation, rounding) <= min(self.solver.tol, EXACT)

        betas = np.zeros((len(pairs), *self.rows.shape))  # (machine, class, row)
        betas[np.arange(len(pairs))[:, None], pairs] = dual.beta.reshape(len(pairs), 2, -1)
        weights = np.tensordot(betas, self.X)
        bias = dual.bias
        bias, scores = bias - weights @ self.centre, y - dual.gradient + bias[:, None]
        order = np.where(y, rows, len(self.design)).argsort()  # as in the problem, then padding
        alpha, scores = (np.take_along_axis(a, order, 1) for a in (np.abs(dual.beta), scores))
        machines = []
        for at, problem in enumerate(problems):
            own = at, slice(len(problem.y))
            record = alpha[own], float(bias[at]), weights[at], scores[own], 0, float(violation[at])
            machines.append(Machine(problem, *record) if solved[at] else problem.solve())
        return machines

    @cached_property
    def rows(self) -> Ints:
        """Positions in the design matrix; -1 is padding."""
        rows = np.full((self.n_classes, self.counts.max()), -1)
        in_order = self.classes.argsort(kind="stable")[-self.counts.sum() :]
        rows[np.arange(rows.shape[1]) < self.counts[:, None]] = in_order
        return rows

    @cached_property
    def centre(self) -> Floats:
        """A straight boundary moves with the rows, and centred rows lose fewer digits."""
        return np.asarray(self.design.mean(axis=0) * (self.solver.kernel.name == "linear"))

    @cached_property
    def X(self) -> Floats:
        return (self.design - self.centre)[self.rows]

    @cached_property
    def known(self) -> KnownRows:
        return KnownRows(self.solver.kernel, self.X)

    @cached_property
    def largest(self) -> float:
        """The largest number that goes into a kernel value, which sets its rounding error."""
        kernel, X = self.solver.kernel, self.X.reshape(self.rows.size, self.design.shape[1])
        if kernel.name == "rbf":  # it subtracts squared distances from one of the rows
            return max(1.0, 4 * kernel.gamma * Kernel("linear").largest(X - X[0]))
        return kernel.largest(X)

    @cached_property
    def depth(self) -> Floats:
        """A row's place on the line from another class's mean to its own: (class, other, row)."""
        means = ((self.rows >= 0)[:, None] @ self.X)[:, 0] / self.counts[:, None]
        return np.asarray((means[:, None] - means) @ self.X.mT)
