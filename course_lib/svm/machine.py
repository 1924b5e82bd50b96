"""One support vector machine: a boundary between two classes, and the record of its fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.evaluation.splits import stratified_folds
from course_lib.linear.functions import sigmoid
from course_lib.svm.exchange import guess_by_exchange
from course_lib.svm.head_start import guess_multipliers
from course_lib.svm.kernels import Kernel
from course_lib.svm.known_rows import KnownRows
from course_lib.svm.margins import hinge_loss
from course_lib.svm.smo import Dual
from course_lib.svm.solver import Solver

FOLDS = 3

_QUICK_BY_SMO = 320  # rows; for one curved machine, exchanges pay only on more

SAFE, ON_MARGIN, AT_LIMIT = range(3)
"""A row's role: α = 0, 0 < α < C, or α = C."""


@dataclass(frozen=True)
class Problem:
    """Some rows of the design matrix, to be told apart."""

    design: Floats  # (training row, column), shared by all the machines of a model
    rows: Ints  # (row,): positions in `design`
    y: Floats  # (row,): -1 or +1
    C: Floats  # (row,): C times the row's weight
    solver: Solver

    @property
    def X(self) -> Floats:
        return self.design[self.rows]

    @property
    def kernel(self) -> Kernel:
        return self.solver.kernel

    def take(self, rows: Ints) -> "Problem":
        return replace(self, rows=self.rows[rows], y=self.y[rows], C=self.C[rows])

    def solve(self) -> "Machine":
        X, y, kernel = self.X, self.y, self.kernel
        if not (y.any() and y.min() < y.max()):  # a bootstrap sample may lack a class
            bias = y.max(initial=-1.0)
            return Machine(self, 0 * y, bias, np.zeros(X.shape[1]), y, steps=0, violation=0.0)

        # A straight boundary moves with the rows, and centred rows lose fewer digits.
        centre = X.mean(axis=0) if kernel.name == "linear" else np.zeros(X.shape[1])
        X -= centre
        dual, solver = Dual.at_zero(y, self.C), replace(self.solver)
        self._guess(dual, X)
        solver.solve(dual, X)
        if 1e-15 * kernel.largest(X) * np.abs(dual.beta).sum() > solver.tol:
            dual.gradient = y - kernel.weighted_sum(X, X, dual.beta)  # it may have drifted

        weights, bias, violation = dual.beta @ X, float(dual.bias), float(dual.violation)
        scores, bias = y - dual.gradient + bias, bias - float(weights @ centre)
        return Machine(self, np.abs(dual.beta), bias, weights, scores, solver.steps, violation)

    def _guess(self, dual: Dual, X: Floats) -> None:
        """Give SMO a head start, where the table's shape allows one."""
        y, room = self.y, self.solver.megabytes * 2**20
        pays_alone = self.kernel.name == "linear" or len(X) > _QUICK_BY_SMO
        if _suits_newton(self.kernel, *X.shape):
            dual.beta += y * guess_multipliers(X, y, self.C)
            dual.gradient -= self.kernel.weighted_sum(X, X, dual.beta)
        elif pays_alone and suits_exchange(self.kernel, *X.shape) and 16 * len(X) ** 2 <= room:
            depth = y * (X @ ((y - y.mean()) @ X))  # along the line through the classes' means
            stack_of_one, its_group = dual.take(np.newaxis), np.array([[0]])
            guess_by_exchange(stack_of_one, KnownRows(self.kernel, X[None]), its_group, depth[None])


def _suits_newton(kernel: Kernel, n_rows: int, n_columns: int) -> bool:
    return kernel.name == "linear" and 5 * n_columns < min(n_rows, 5000)


def suits_exchange(kernel: Kernel, n_rows: int, n_columns: int) -> bool:
    """With many columns the rows are far from repeating one another, so few exchanges do."""
    return n_columns >= 8 and n_rows <= 2000 and not _suits_newton(kernel, n_rows, n_columns)


@dataclass(frozen=True)
class Machine:
    """The score of a row x is z = Σ αᵢ yᵢ K(xᵢ, x) + b."""

    problem: Problem
    alpha: Floats  # (row,): the multipliers
    bias: float
    weights: Floats  # (column,): Σ α y x, which is w if the kernel is linear
    scores: Floats  # (row,): z of the problem's own rows
    steps: int
    violation: float

    @property
    def converged(self) -> bool:
        return self.violation <= self.problem.solver.tol

    @property
    def beta(self) -> Floats:
        return self.alpha * self.problem.y

    @property
    def support(self) -> Ints:
        """The support vectors, as positions among the problem's rows."""
        return np.flatnonzero(self.alpha)

    @property
    def roles(self) -> Ints:
        return np.add(self.alpha > 0, self.alpha >= self.problem.C, dtype=np.intp)

    @property
    def conditions_hold(self) -> Bools:
        """Each row's optimality condition, by its role: y z ≥ 1, y z = 1, or y z ≤ 1."""
        excess, tol = self.problem.y * self.scores - 1, self.problem.solver.tol
        return np.choose(self.roles, [excess >= -tol, np.abs(excess) <= tol, excess <= tol])

    @property
    def slack(self) -> Floats:
        """max(0, 1 - y z), and exactly 0 for a row that is on the margin but for float noise."""
        slack = hinge_loss(self.problem.y, self.scores)
        return np.where(slack > 1e-8, slack, 0.0)

    @property
    def slack_cost(self) -> float:
        return float(self.problem.C @ self.slack)

    @property
    def squared_norm(self) -> float:
        """|w|² = Σ Σ βᵢ βⱼ K(xᵢ, xⱼ)."""
        return max(0.0, float(self.beta @ (self.scores - self.scores.mean())))  # as Σ β = 0

    @property
    def margin(self) -> float:
        """The width from z = -1 to z = +1, which is 2 / |w|, in the kernel's own space."""
        return 2 / self.squared_norm**0.5 if self.squared_norm > 1e-24 else np.inf

    @property
    def cost(self) -> float:
        """What the SVM minimises: ½ |w|² + C Σ slack."""
        return self.squared_norm / 2 + self.slack_cost

    def score(self, design: Floats) -> Floats:
        """z for each row of a design matrix."""
        kernel = self.problem.kernel
        if kernel.name == "linear":
            return design @ self.weights + self.bias
        vectors, beta = self.problem.X[self.support], self.beta[self.support]
        return kernel.weighted_sum(design, vectors, beta) + self.bias  # Σ β K(vector, row) + b

    @cached_property
    def steepness(self) -> float:
        """The a for which σ(a z) best predicts rows that were held out: Platt's method.

        Platt also fits an offset. Without one, p passes ½ exactly where the prediction changes.
        """
        y, weights = self.problem.y, self.problem.C
        peers = np.where(y > 0, (y > 0).sum(), (y < 0).sum())
        trust = (peers + 1) / (peers + 2)  # short of 1, so that a stays finite
        margins = y * (self._held_out_scores() if peers.min(initial=99) >= FOLDS else self.scores)
        low, high = 1e-3, 1e3
        for _ in range(40):
            middle = (low * high) ** 0.5
            too_steep = (weights * margins) @ (sigmoid(middle * margins) - trust) > 0
            low, high = (low, middle) if too_steep else (middle, high)
        return float(low)

    def _held_out_scores(self) -> Floats:
        if not self.alpha.any():
            return self.scores
        folds, scores = stratified_folds(self.problem.y > 0, FOLDS), np.empty(len(self.alpha))
        for fold in range(FOLDS):
            machine = self.problem.take(np.flatnonzero(folds != fold)).solve()
            scores[folds == fold] = machine.score(self.problem.X[folds == fold])
        return scores
