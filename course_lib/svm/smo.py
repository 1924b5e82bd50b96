"""Sequential minimal optimisation (SMO): improve the multipliers two at a time.

The dual problem is simplest in the signed multipliers β = α y, with y = ±1:

    maximise  Σ yᵢ βᵢ - ½ Σ Σ βᵢ βⱼ K(xᵢ, xⱼ)   with   Σ βᵢ = 0   and   lowᵢ ≤ βᵢ ≤ highᵢ

A row's limits are 0 and C if y = +1, and -C and 0 if y = -1. Its gradient, yᵢ - Σ βⱼ K(xᵢ, xⱼ),
is the bias that would put it exactly on the margin. At the optimum, no row that can rise has a
higher gradient than a row that can fall.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.arrays import Bools, Floats

_TINY = 1e-12


@dataclass
class Dual:
    """The dual problem of some rows, part of the way to its optimum.

    The arrays are shaped (row,), or (machine, row) for a stack of problems. A short problem is
    padded with rows whose limits are both 0, so that they never move.
    """

    beta: Floats
    gradient: Floats
    low: Floats
    high: Floats

    @classmethod
    def at_zero(cls, y: Floats, C: Floats | float) -> "Dual":
        return cls(np.zeros(y.shape), y.astype(float), np.minimum(C * y, 0), np.maximum(C * y, 0))

    def take(self, rows: Any) -> "Dual":
        """The smaller problem in which only these rows may change; or part of a stack."""
        return Dual(self.beta[rows], self.gradient[rows], self.low[rows], self.high[rows])

    def snap(self, noise: float) -> None:
        """Put a multiplier on its limit if only float noise keeps it off."""
        near = np.minimum(noise, 1e-9 * np.abs(self.beta).max(axis=-1, keepdims=True))
        for limit in (self.low, self.high):
            np.copyto(self.beta, limit, where=np.abs(self.beta - limit) <= near)

    @property
    def free(self) -> Bools:
        """The rows strictly between their limits: 0 < α < C."""
        return (self.low < self.beta) & (self.beta < self.high)

    @property
    def rising(self) -> Floats:
        """The gradient of each row that can rise, and -∞ for the others."""
        return np.where(self.beta < self.high, self.gradient, -np.inf)

    @property
    def falling(self) -> Floats:
        """The gradient of each row that can fall, and +∞ for the others."""
        return np.where(self.beta > self.low, self.gradient, np.inf)

    @property
    def violation(self) -> Any:
        """How far from optimal: 0 or less at the optimum."""
        return self.rising.max(axis=-1) - self.falling.min(axis=-1)

    @property
    def bias(self) -> Floats:
        """The bias that puts the free rows on the margin, or else the middle of those allowed."""
        free = self.free
        mean = (self.gradient * free).sum(axis=-1) / np.maximum(free.sum(axis=-1), 1)
        middle = (self.rising.max(axis=-1) + self.falling.min(axis=-1)) / 2
        return np.where(free.any(axis=-1), mean, middle)


class Block:
    """The kernel matrix K of a few rows, and their distances apart in the kernel's own space."""

    def __init__(self, K: Floats) -> None:
        squares = -2 * K  # Kᵢᵢ + Kⱼⱼ - 2 Kᵢⱼ, worked in place
        squares += K.diagonal()[:, None]
        squares += K.diagonal().copy()
        np.maximum(squares, _TINY * K.diagonal().max() or _TINY, out=squares)  # rows may be equal
        self.K, self.distance = K, np.sqrt(squares, out=squares)


def smo_steps(dual: Dual, block: Block, tol: float) -> Iterator[tuple[int, int, float]]:
    """Raise βᵢ and lower βⱼ by one amount, until no pair gains. Yields (i, j, amount)."""
    beta, gradient, K, distance = dual.beta, dual.gradient, block.K, block.distance
    at_top, at_bottom = dual.rising - gradient, dual.falling - gradient  # ∓∞ bars a row
    while True:
        i = int((gradient + at_top).argmax())
        slope = gradient[i] + at_top[i] - (gradient + at_bottom)
        j = int((slope / distance[i]).argmax())  # a step gains ½ (slope / distance)²
        if slope[j] <= tol and slope.max() <= tol:
            return
        room_i, room_j = dual.high[i] - beta[i], beta[j] - dual.low[j]
        amount = min(slope[j] / distance[i, j] ** 2, room_i, room_j)
        beta[i] += amount
        beta[j] -= amount
        gradient -= amount * (K[i] - K[j])
        at_bottom[i] = at_top[j] = 0
        if amount >= room_i * (1 - _TINY):
            beta[i], at_top[i] = dual.high[i], -np.inf
        if amount >= room_j * (1 - _TINY):
            beta[j], at_bottom[j] = dual.low[j], np.inf
        yield i, j, amount


def moves_to_margin(
    K: Floats, gradient: Floats, total: Floats | float = 0, damping: Floats | float = 0
) -> tuple[Floats, Floats]:
    """The changes in β, adding up to `total`, and the bias that put these rows on the margin.

    K is (..., row, row). A row's `damping` shortens its move, and ∞ holds it still.
    """
    m, scale = K.shape[-1], K.diagonal(0, -2, -1).max(axis=-1, keepdims=True)
    scale[scale <= 0] = 1
    equations = np.empty((*K.shape[:-2], m + 1, m + 1))  # the unknowns: m moves and the bias
    np.divide(K, scale[..., None], out=equations[..., :m, :m])
    equations[..., m, :] = equations[..., m] = 1
    equations[..., m, m] = 0
    # Without a trace of damping, rows that repeat one another would leave no one answer.
    diagonal = equations.reshape(*K.shape[:-2], -1)[..., : -1 : m + 2]
    diagonal += np.minimum(damping, 1e60 * scale) / scale + _TINY
    sides = np.empty(equations.shape[:-1])
    sides[..., :m], sides[..., m] = gradient / scale, total
    answer = np.linalg.solve(equations, sides[..., None])[..., 0]
    moving = np.isfinite(damping + sides[..., :m])
    moves = answer[..., :m] * moving
    rounding = (total - moves.sum(axis=-1)) / moving.sum(axis=-1)
    return moves + moving * rounding[..., None], answer[..., m] * scale[..., 0]


def joint_step(dual: Dual, K: Floats) -> bool:
    """Move all the free rows together towards the margin. False if a limit cut the move short.

    Pairs alone zigzag for a long time in a narrow valley. This is the linear system that one
    solves by hand once the support vectors are known, and it crosses the valley in one move.
    """
    free = np.flatnonzero(dual.free)
    if len(free) < 2:
        return True
    rows, part = K[free], dual.take(free)
    move, _ = moves_to_margin(rows[:, free], part.gradient)
    limit = np.where(move > 0, part.high, part.low)
    urgency = move / (limit - part.beta)  # above 1, the whole move would pass the row's limit
    first = urgency.argmax()
    move /= max(urgency[first], 1.0)
    dual.beta[free] = (part.beta + move).clip(part.low, part.high)
    dual.gradient -= move @ rows
    if urgency[first] >= 1:
        dual.beta[free[first]] = limit[first]
    return bool(urgency[first] < 1)
