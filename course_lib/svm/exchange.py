"""A first guess at the multipliers, made as one does by hand.

Guess which rows lie on the margin, and solve their equations. A row whose multiplier passes a
limit leaves the set, and the rows that are worst placed join it. About ten such exchanges do the
work of hundreds of SMO steps. They can go round in circles, so they are only tried: SMO has the
last word.

A small machine spends more time in Python than in arithmetic, so several take each exchange
together. The first axis of every array here is the machine.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.svm.known_rows import KnownRows
from course_lib.svm.smo import Dual, moves_to_margin

_MOST_EXCHANGES = 40
_MOST_ON_MARGIN = 800  # the equations cost the cube of this
_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True)
class _Pace:
    """How boldly to search."""

    few: int  # so many rows may always join at once
    share: float  # or this share of the misplaced rows, while the set is larger
    caution: float  # at the start
    fading: float  # what is left of the caution after an exchange that went well


_FLAT = _Pace(few=8, share=0.2, caution=0.35, fading=1)  # a flat margin has room for fewer rows
_CURVED = _Pace(few=24, share=0.5, caution=0.02, fading=0.6)


def guess_by_exchange(dual: Dual, known: KnownRows, groups: Ints, depth: Floats) -> None:
    """Move each machine of `dual` from zero to its optimum, or else leave it as it is.

    `groups` (machine, group) says which of the `known` rows are a machine's own. `depth` (machine,
    row) is a rough measure of how far a row is from the other class.
    """
    pace, most = _CURVED, _MOST_ON_MARGIN
    if known.kernel.name == "linear":  # a set far larger than the columns has lost its way
        pace, most = _FLAT, min(most, 3 * known.left.shape[1] + 40)
    machines, ones = np.arange(len(groups)), np.ones(len(groups))
    first = _shallowest(depth, y=dual.gradient, each=pace.few + 4)
    search = _Search(known, pace, dual.take(machines), groups, first, ones, ones * pace.caution)
    for _ in range(_MOST_EXCHANGES):
        settled = search.exchange(*search.move())
        going = ~settled & (search.chosen.sum(axis=1) <= most)
        if not going.all():
            dual.beta[machines[settled]] = search.dual.beta[settled]
            dual.gradient[machines[settled]] = search.dual.gradient[settled]
            if not going.any():
                return
            machines, search = machines[going], search.take(going)


@dataclass
class _Search:
    """The machines that have not settled yet."""

    known: KnownRows
    pace: _Pace
    dual: Dual
    groups: Ints  # (machine, group)
    chosen: Bools  # (machine, row): thought to lie on the margin
    error: Floats  # (machine,): the worst row's miss, up to 1; 0 once the set stands still
    caution: Floats  # (machine,): grows whenever many of the chosen rows leave at once

    def take(self, going: Bools) -> "_Search":
        arrays = self.groups[going], self.chosen[going], self.error[going], self.caution[going]
        return _Search(self.known, self.pace, self.dual.take(going), *arrays)

    def move(self) -> tuple[Bools, Floats]:
        """Move the chosen rows to the margin, as far as their limits allow.

        Returns the rows that a limit stopped, and each row's gradient - bias had none done so.
        """
        dual, total = self.dual, self.dual.beta.sum(axis=1)
        # Rows that nearly repeat one another ask for wild moves, so damp them until we are near.
        damped = self.caution * self.error
        self.known.learn(self.groups, self.chosen)
        leaving, misses = np.zeros(self.chosen.shape, dtype=bool), dual.gradient.copy()
        for batch, rows in _batches(self.chosen):
            at = batch[:, None], rows
            part, (block, sums) = dual.take(at), self.known.among(self.groups[batch], rows)
            size = np.maximum(np.abs(part.beta), 1 / self.known.typical)  # of a multiplier
            size = np.minimum(size, part.high - part.low).max(axis=1, keepdims=True)
            damping = np.where(self.chosen[at], damped[batch, None] / size, np.inf)
            move, bias = moves_to_margin(block, part.gradient, -total[batch], damping)
            wanted = part.beta + move
            dual.beta[at] = beta = np.minimum(np.maximum(wanted, part.low), part.high)
            leaving[at] = np.abs(wanted - beta) > 1e-13 * size
            misses[batch] -= sums(move) + bias[:, None]
            dual.gradient[batch] -= sums(beta - part.beta)
        return leaving, misses

    def exchange(self, leaving: Bools, misses: Floats) -> Bools:
        """Choose the next set. Returns the machines that are at their optimum."""
        dual, chosen = self.dual, self.chosen
        away = np.subtract(dual.beta == dual.low, dual.beta == dual.high, dtype=float)
        pull = misses * away * ~chosen  # how much a row wants to leave its limit
        error = np.maximum(pull, np.abs(misses * chosen)).max(axis=1)
        staying = chosen & ~leaving
        n_staying, n_leaving = staying.sum(axis=1), leaving.sum(axis=1)
        self.chosen = staying | _joining(pull, n_staying, self.pace)
        for at in np.flatnonzero(~self.chosen.any(axis=1)):  # some row must make Σ β = 0
            one = dual.take(at)
            self.chosen[at, one.falling.argmin() if one.beta.sum() > 0 else one.rising.argmax()] = 1

        calm = (n_leaving == 0) & (self.chosen == chosen).all(axis=1)
        settled = calm & (error < np.where(self.error > 0, 3e-10, 1e-6))  # else only rounding
        self.error = np.minimum(error, 1) * ~calm
        upset = n_leaving > 2 / 3 * n_staying
        more, less = np.minimum(2 * self.caution + 0.1, 2), self.pace.fading * self.caution
        self.caution = np.where(upset, more, less)
        return np.asarray(settled)


def _joining(pull: Floats, n_staying: Ints, pace: _Pace) -> Bools:
    """The misplaced rows that are pulled hardest, and never enough to swamp the set."""
    misplaced = pull > 1e-10
    places = np.minimum(pace.share * misplaced.sum(axis=1), n_staying).astype(np.intp)
    places = np.maximum(places, min(pace.few, pull.shape[1]))
    least = np.sort(pull, axis=1)[np.arange(len(pull)), -places]
    return np.asarray(misplaced & (pull >= least[:, None]))


def _shallowest(depth: Floats, y: Floats, each: int) -> Bools:
    """So many rows of each class, those nearest to the other."""
    order = np.where([y > 0, y < 0], depth, np.inf).argsort()
    chosen = np.zeros(y.shape, dtype=bool)
    chosen[np.arange(len(y))[:, None], order[..., :each]] = True
    return np.asarray(chosen & (y != 0))


def _batches(chosen: Bools) -> list[tuple[Ints, Ints]]:
    """Machines with sets of like size, few enough for their kernel rows to stay in the cache.

    With each batch come its chosen rows (machine, place). Other rows pad the smaller sets.
    """
    counts, chosen_first = chosen.sum(axis=1), (~chosen).argsort(axis=1, kind="stable")
    order = counts.argsort()
    step = -(-len(order) // (1 + int(counts.sum()) * chosen.shape[1] // _CELLS_AT_ONCE))
    batches = [order[start : start + step] for start in range(0, len(order), step)]
    return [(batch, chosen_first[batch, : counts[batch[-1]]]) for batch in batches]
