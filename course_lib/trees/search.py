"""The best binary split of every node on a level, found for all the nodes at once.

A running total along each run of `Steps` gives the left branch of every possible cut, and so its
gain.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.trees.columns import Columns
from course_lib.trees.criteria import Criterion
from course_lib.trees.lists import ClassList
from course_lib.trees.steps import Steps, tally
from course_lib.trees.subsets import good_enough, line_up
from course_lib.trees.tree import LARGEST, NO_ROUTES, Split, spans

NO_SPLIT = -np.inf
"""The gain of a cut that is not allowed."""

ENTRIES_AT_ONCE = 130_000
"""Attributes are scanned a few at a time, so that the arrays stay in the processor's cache."""

SUMS_AT_ONCE = 16_000
"""And their cuts are scored in smaller batches, since a gain needs several more arrays."""

THIS_AND_NEXT = np.array([[0], [1]])


@dataclass(slots=True)
class Splits:
    """A split for each node of a level, in the form that `Tree` keeps."""

    gain: Floats  # NO_SPLIT where none is possible
    attribute: Ints
    cut: Floats
    gap: Ints
    routes: Ints

    @property
    def found(self) -> Ints:
        """The nodes that have a split."""
        return (self.gain >= 0).nonzero()[0]

    def split(self, node: int) -> Split | None:
        if self.gain[node] < 0:
            return None
        attribute, gap = int(self.attribute[node]), int(self.gap[node])
        _, codes, branches = self.routes[self.routes[:, 0] == node].T
        if len(codes):
            groups = (tuple(sorted(codes[branches == side].tolist())) for side in (0, 1))
            return Split(attribute, groups=tuple(groups), gap=gap)
        cut = float(self.cut[node])
        return Split(attribute, cuts=(cut,) if cut < np.inf else (), gap=gap)

    def improve(self, other: "Splits", nodes: Ints | None = None) -> None:
        """Take the other's split wherever it is better. It may be for only these `nodes`."""
        nodes = np.arange(len(self.gain)) if nodes is None else nodes
        better = good_enough(other.gain) > self.gain[nodes]
        changed = nodes[better]
        for name in ("gain", "attribute", "cut", "gap"):
            getattr(self, name)[changed] = getattr(other, name)[better]
        if len(self.routes) or len(other.routes):
            unchanged = np.ones(len(self.gain), dtype=bool)
            unchanged[changed] = False
            new = other.routes[better[other.routes[:, 0]]]
            new[:, 0] = nodes[new[:, 0]]
            self.routes = np.concatenate([self.routes[unchanged[self.routes[:, 0]]], new])

    def only(self, nodes: Ints) -> "Splits":
        """The splits of these nodes, which must include every node that has one."""
        if len(nodes) == len(self.gain):
            return self
        routes = self.routes.copy()
        routes[:, 0] = nodes.searchsorted(routes[:, 0])
        return Splits(
            self.gain[nodes], self.attribute[nodes], self.cut[nodes], self.gap[nodes], routes
        )


NO_SPLITS = Splits(np.empty(0), NO_ROUTES[:, 0], np.empty(0), NO_ROUTES[:, 0], NO_ROUTES)


class Scan:
    """Every cut of some attributes at every node. Arrays are shaped (step,) or (run,).

    The last cut of a run divides by 0 before it is ruled out, so scan under `np.errstate`.
    The steps' sums are overwritten.
    """

    def __init__(self, steps: Steps, criterion: Criterion, min_samples_leaf: int = 1) -> None:
        self.steps, self.criterion, self.min_samples_leaf = steps, criterion, min_samples_leaf
        self.starts = np.zeros(len(steps.stops), dtype=np.intp)
        self.starts[1:] = steps.stops[:-1]
        self.lengths, self.lasts = steps.stops - self.starts, steps.stops - 1
        sums, self.n_sums = steps.sums, len(steps.sums) - (min_samples_leaf > 1)
        if steps.categorical is not None:
            self._line_up_categories(steps.categorical)
        total = np.add.reduceat(sums, self.starts, axis=1)
        later = self.starts[1:]
        for at in range(len(sums)):
            sums[at][later] -= total[at, :-1]  # so that each run's total starts afresh
        left = np.add.accumulate(sums, axis=1, out=sums).astype(float)
        total = total.astype(float)
        totals, step = total.repeat(self.lengths, axis=1), 1 + SUMS_AT_ONCE // len(sums)
        self.gains = np.empty(sums.shape[1])
        for start in range(0, len(self.gains), step):
            some = slice(start, start + step)
            self.gains[some] = self._gain(left[:, some], totals[:, some])
        self.gains[self.lasts] = NO_SPLIT  # nothing would go right
        if steps.has_gaps:
            self._try_gaps_on_left(left, total)

    def best(self, n_nodes: int) -> Splits:
        """Each node's best cut. A tie goes to the first attribute, then the lowest threshold."""
        width = len(self.starts) // n_nodes
        starts = self.starts[::width]
        highest = np.maximum.reduceat(self.gains, starts)
        lengths = self.steps.stops[width - 1 :: width] - starts
        tied = (self.gains >= good_enough(highest).repeat(lengths)).nonzero()[0]
        return self.splits_after(tied[tied.searchsorted(starts)])

    def splits_after(self, steps: Ints) -> Splits:
        """The splits that send each of these steps, and those before it in its run, left."""
        runs = self.lasts.searchsorted(steps)
        pair = self._values(steps + THIS_AND_NEXT, runs)
        below, above = pair[0], pair[1]
        cut = below * 0.5 + above * 0.5
        np.copyto(cut, below, where=cut >= above)  # no float lies between the two
        gap = np.full(len(steps), LARGEST)
        if self.steps.has_gaps:
            cut[np.isnan(cut)] = np.inf  # only gaps lie above
            np.copyto(gap, ~self.gap_left[steps], where=self.ends_in_gap[runs])
        splits = Splits(self.gains[steps], self.steps.attribute[runs], cut, gap, NO_ROUTES)
        if self.steps.categorical is not None:
            self._name_categories(splits, steps, runs, self.steps.categorical[runs])
        return splits

    def _values(self, steps: Ints, runs: Ints | slice) -> Floats:
        """The steps' values. Past the end of a run, where no cut is allowed, any value."""
        keys = self.steps.keys.take(steps, mode="clip")
        return self.steps.values.take(keys + self.steps.shift[runs], mode="clip")

    def _gain(self, left: Floats, total: Floats) -> Floats:
        gains = self.criterion.gain(left[: self.n_sums], total[: self.n_sums])
        if self.min_samples_leaf > 1:
            gains[np.minimum(left[-1], total[-1] - left[-1]) < self.min_samples_leaf] = NO_SPLIT
        return gains

    def _line_up_categories(self, categorical: Bools) -> None:
        """Reorder each categorical run, so that it can be cut as a number is."""
        runs = (categorical & (self.lengths > 2)).nonzero()[0]
        if len(runs):
            sums, keys, lengths = self.steps.sums, self.steps.keys, self.lengths[runs]
            steps = spans(self.starts[runs], lengths)
            table = sums.take(steps, axis=1)
            order = line_up(table.astype(float), lengths, self.n_sums, self._gain)
            sums[:, steps], keys[steps] = table.take(order, axis=1), keys[steps[order]]

    def _try_gaps_on_left(self, left: Floats, total: Floats) -> None:
        """A number's gaps rank last, so they have gone right. See if they do better left."""
        self.ends_in_gap: Bools = np.isnan(self._values(self.lasts, slice(None)))
        if self.steps.categorical is not None:
            self.ends_in_gap &= ~self.steps.categorical
        self.gap_left = np.zeros(len(self.gains), dtype=bool)
        runs = (self.ends_in_gap & (self.lengths > 2)).nonzero()[0]
        if len(runs):
            n_cuts, total = self.lengths[runs] - 2, total[:, runs]
            steps = spans(self.starts[runs], n_cuts)
            gaps = total - left[:, self.lasts[runs] - 1]
            with_gaps = left.take(steps, axis=1) + gaps.repeat(n_cuts, axis=1)
            gains = self._gain(with_gaps, total.repeat(n_cuts, axis=1))
            better = good_enough(gains) > self.gains[steps]
            self.gains[steps[better]], self.gap_left[steps] = gains[better], better

    def _name_categories(self, splits: Splits, steps: Ints, runs: Ints, named: Bools) -> None:
        """Replace each cut of a categorical run by the branch of each category."""
        nodes = (named & (splits.gain >= 0)).nonzero()[0]
        if len(nodes):
            splits.cut[nodes] = np.inf
            runs = runs[nodes]
            lengths = self.lengths[runs]
            members, nodes = spans(self.starts[runs], lengths), nodes.repeat(lengths)
            codes = self._values(members, runs.repeat(lengths))
            branches, gaps = members > steps[nodes], np.isnan(codes)
            splits.gap[nodes[gaps]] = branches[gaps]
            splits.routes = np.array([nodes, codes, branches]).T[~gaps].astype(np.intp)


def best_splits(
    columns: Columns,
    attributes: Ints,
    entries: ClassList,
    criterion: Criterion,
    measures: Floats,
    min_samples_leaf: int = 1,
) -> Splits:
    """Each node's best split on `attributes`: consecutive ones, or a row of them for each node."""
    at_once = ENTRIES_AT_ONCE * (20 if columns.sparse else 1)  # most sparse cells are never read
    add_up, width = criterion.adder(entries, measures), max(1, at_once // len(entries.rows))

    def best_from(start: int) -> Splits:
        some = attributes[..., start : start + width]
        steps = tally(columns, some, entries, add_up, count_rows=min_samples_leaf > 1)
        return Scan(steps, criterion, min_samples_leaf).best(entries.n_nodes)

    best = best_from(0)
    for start in range(width, attributes.shape[-1], width):
        best.improve(best_from(start))
    return best
