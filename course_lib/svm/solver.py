"""SMO on many rows, without ever holding their whole kernel matrix."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.svm.kernels import Kernel, KernelCache
from course_lib.svm.smo import Block, Dual, joint_step, smo_steps

FEW_ROWS = 500
"""So few rows are solved on their whole kernel matrix, and to many more digits than `tol`."""

EXACT = 1e-9
_WORST_ROWS = 64  # of each side, in a working set
_KEPT_ROWS = 160  # free rows that stay for the next working set
_BURST = 200  # pair steps between joint steps
_ROUNDS_BEFORE_SHRINKING = 8


@dataclass
class Solver:
    """Improves a `Dual` in place until its violation is at most `tol`, or `max_iter` is spent."""

    kernel: Kernel
    tol: float
    max_iter: int
    megabytes: float
    steps: int = 0

    def solve(self, dual: Dual, X: Floats) -> None:
        if len(X) > FEW_ROWS:
            self._solve_in_parts(dual, X, self.megabytes / 2)
            return
        if dual.violation > (exact := min(self.tol, EXACT)):
            self._solve_whole(dual, self.kernel(X, X), exact)
        dual.snap(EXACT / max(self.kernel.largest(X), 1.0))

    def _solve_whole(self, dual: Dual, K: Floats, exact: float) -> None:
        _settle(dual, K)  # after a head start, this is often all that is left to do
        if dual.violation > exact:
            block = Block(K)
            self._solve_block(dual, block, self.tol, self.max_iter)
            if exact < dual.violation <= self.tol:
                _settle(dual, K)
                self._solve_block(dual, block, exact, bursts=5)

    def _solve_in_parts(self, dual: Dual, X: Floats, megabytes: float) -> None:
        """Solve for some rows with the others held still, correct every gradient, and repeat."""
        cache = KernelCache(self.kernel, X, megabytes)
        rows, rounds = np.empty(0, dtype=np.intp), 0
        while (violation := dual.violation) > self.tol and self.steps < self.max_iter:
            rounds += 1
            if rounds > _ROUNDS_BEFORE_SHRINKING and len(active := _shrunk(dual)) < len(X) / 2:
                rows, part = active, dual.take(active)
                if len(rows) > FEW_ROWS:
                    self._solve_in_parts(part, X[rows], megabytes / 2)
                else:
                    self._solve_block(part, Block(cache.block(rows)), self.tol, self.max_iter)
            else:
                rows = _working_set(dual, rows)
                part, enough = dual.take(rows), max(self.tol, 0.3 * violation)
                self._solve_block(part, Block(cache.block(rows)), enough, bursts=3)
            change = part.beta - dual.beta[rows]
            moved = change != 0
            dual.beta[rows] = part.beta
            dual.gradient -= cache.weighted_sum(rows[moved], change[moved], keep=part.free[moved])

    def _solve_block(self, dual: Dual, block: Block, tol: float, bursts: int) -> None:
        for _ in range(bursts):
            allowed = min(_BURST, self.max_iter - self.steps)
            taken = sum(1 for _ in islice(smo_steps(dual, block, tol), allowed))
            self.steps += taken
            if taken < _BURST:
                return
            _settle(dual, block.K)


def _settle(dual: Dual, K: Floats) -> None:
    """Joint steps until one is whole, or they have cost about as much as two bursts of pairs."""
    cost = 4 + int(dual.free.sum()) ** 2 // 1000
    for _ in range(1 + _BURST // cost):
        if joint_step(dual, K):
            return


def _shrunk(dual: Dual) -> Ints:
    """The rows that could now be part of a useful pair. The others will seldom move again."""
    rising, falling = dual.rising, dual.falling
    return np.flatnonzero((rising >= falling.min()) | (falling <= rising.max()))


def _working_set(dual: Dual, last: Ints) -> Ints:
    """The rows that break the optimality conditions most, and free rows of the last set."""
    chosen = np.zeros(len(dual.beta), dtype=bool)
    chosen[np.argpartition(dual.rising, -_WORST_ROWS)[-_WORST_ROWS:]] = True
    chosen[np.argpartition(dual.falling, _WORST_ROWS)[:_WORST_ROWS]] = True
    free = last[dual.free[last] & ~chosen[last]]
    chosen[free[np.linspace(0, len(free) - 1, min(len(free), _KEPT_ROWS)).astype(int)]] = True
    return np.flatnonzero(chosen)
