"""Trying every threshold of every number attribute, at all the nodes of a level."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from course_lib.arrays import TIE, Bools, Floats, Ints
from course_lib.trees.impurity import minus_p_log_p
from course_lib.trees.tally import Tables
from course_lib.trees.tree import spans

COUNTS_AT_ONCE = 16_000
"""Cuts are scored in batches, so that the arrays stay in the processor's cache."""

Score = Callable[[Floats], Floats]
"""From counts (side, class, cut), the impurity that each cut leaves."""


def average_gini(counts: Floats) -> Floats:
    """`average_information(counts, gini)`, rearranged: a side of n rows adds n - Σ count² / n."""
    sizes = np.add.reduce(counts, axis=1)
    sides = sizes - np.add.reduce(counts * counts, axis=1) / sizes
    return np.asarray((sides[0] + sides[1]) / (sizes[0] + sizes[1]))


def average_entropy(counts: Floats) -> Floats:
    """`average_information`, rearranged: a side of n rows adds n log₂ n - Σ count log₂ count."""
    sizes = np.add.reduce(counts, axis=1)
    log_terms = _whole_log_terms(int(sizes.max())) if counts.dtype.kind == "i" else minus_p_log_p
    sides = np.add.reduce(log_terms(counts), axis=1) - log_terms(sizes)
    return np.asarray((sides[0] + sides[1]) / (sizes[0] + sizes[1]))


def _whole_log_terms(highest: int) -> Any:
    """Whole numbers have few values, so their logarithms are looked up."""
    return _log_table(highest.bit_length()).take


@cache
def _log_table(bits: int) -> Floats:
    return minus_p_log_p(np.arange(2.0**bits))


@dataclass(frozen=True)
class Candidates:
    """The thresholds tried for one attribute at one node, lowest first. Gaps are left out."""

    between: Floats  # (candidate, 2): the neighbouring values that it separates
    counts: Floats  # (candidate, side, class)
    impurity: Floats  # (candidate,): the two sides' impurities, weighted by size
    best: int

    @property
    def midpoints(self) -> Floats:
        return midpoint(self.between[:, 0], self.between[:, 1])

    @property
    def tied(self) -> Ints:
        """The higher candidates that are as good as the best."""
        equal = np.flatnonzero(self.impurity <= self.impurity[self.best] + TIE)
        return equal[equal > self.best]


class Thresholds:
    """The best cut of each wanted table that leaves at least `least` rows on either side.

    A cut is named by the line just below it. The results are shaped (node, attribute).
    """

    def __init__(
        self,
        tables: Tables,
        wanted: Bools,
        score: Score,
        least: Floats | None = None,
        tie: float = TIE,
    ) -> None:
        self.tables, self.score = tables, score
        counts = tables.counts.T
        self._running = np.zeros((len(counts), len(tables) + 1), counts.dtype)  # (class, line)
        np.add.accumulate(counts, axis=1, out=self._running[:, 1:])
        self._first, self._end = tables.first, tables.first + tables.n_known
        self._size = np.add.reduce(self._running)  # the rows before each line

        # Sizes only grow along a table, so the cuts that are allowed form one run.
        low, high = self._first, self._end - 1
        if least is not None:
            size, least = self._size.astype(float), least - tie
            low = np.maximum(low, size.searchsorted(size[self._first] + least) - 1)
            high = np.minimum(high, size.searchsorted(size[self._end] - least, "right") - 1)
        self._low, self.n_cuts = low, np.maximum(high - low, 0) * wanted

        self.line, self.lowest = np.zeros(tables.shape, dtype=np.intp), np.zeros(tables.shape)
        if len(some := self.n_cuts.ravel().nonzero()[0]):
            low, high = low.take(some), high.take(some)
            cuts = self._worth_scoring(low, high)
            starts = cuts.searchsorted(low)
            lengths = cuts.searchsorted(high) - starts
            scores = self._scores(cuts, some.repeat(lengths))
            lowest = np.minimum.reduceat(scores, starts)
            winners = (scores <= (lowest + tie).repeat(lengths)).nonzero()[0]
            first_winners = winners[winners.searchsorted(starts)]
            self.line.put(some, cuts[first_winners])
            self.lowest.put(some, scores[first_winners])

    @property
    def sizes(self) -> Floats:
        """The rows on either side of each best cut, or 0 with none: (side, node, attribute)."""
        edges = self._size[np.array([self._first, self.line + 1, self._end])]
        return np.asarray((edges[1:] - edges[:-1]) * (self.n_cuts > 0))

    def between(self, cuts: Ints) -> tuple[Floats, Floats]:
        """The values just below and just above each cut."""
        following = np.minimum(cuts + 1, len(self.tables) - 1)
        return self.tables.cells(cuts), self.tables.cells(following)

    def candidates(self, attribute: int) -> Candidates | None:
        """All the cuts of one attribute at the first node."""
        cuts = self._low[0, attribute] + np.arange(self.n_cuts[0, attribute])
        if not len(cuts):
            return None
        counts = self._sides(cuts, np.full(len(cuts), attribute))
        between, best = np.column_stack(self.between(cuts)), int(self.line[0, attribute] - cuts[0])
        scores = np.maximum(self.score(counts), 0)
        return Candidates(between, counts.transpose(2, 0, 1).astype(float), scores, best)

    def _sides(self, cuts: Ints, tables: Ints) -> Floats:
        """The class counts on either side of each cut: (side, class, cut)."""
        running = self._running
        sides = np.empty((2, len(running), len(cuts)), running.dtype)
        here = running.take(cuts + 1, axis=1)
        np.subtract(here, running.take(self._first.take(tables), axis=1), out=sides[0])
        np.subtract(running.take(self._end.take(tables), axis=1), here, out=sides[1])
        return sides

    def _scores(self, cuts: Ints, tables: Ints) -> Floats:
        scores, step = np.empty(len(cuts)), 1 + COUNTS_AT_ONCE // len(self._running)
        for start in range(0, len(cuts), step):
            some = slice(start, start + step)
            scores[some] = self.score(self._sides(cuts[some], tables[some]))
        return scores

    def _worth_scoring(self, low: Ints, high: Ints) -> Ints:
        """The cuts in these runs, but for those inside a stretch of one class.

        Such a cut is never the best (Fayyad and Irani, 1992), unless it ends the run.
        """
        present = self.tables.counts.T > 0
        mixed = np.add.reduce(present[:, :-1] | present[:, 1:], dtype=np.int16) > 1
        mixed[low] = mixed[high - 1] = True
        cuts = spans(low, high - low)
        return cuts.compress(mixed[cuts])


def midpoint(below: Floats, above: Floats) -> Floats:
    """Halfway between; or `below`, where the two are too close for any number between."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)
