"""The splits that CART weighed at a node, replayed on demand from the training rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.models import Training
from course_lib.trees.columns import Columns
from course_lib.trees.criteria import Criterion, Summary
from course_lib.trees.lists import ClassList
from course_lib.trees.node import Condition, condition
from course_lib.trees.search import Scan
from course_lib.trees.steps import tally
from course_lib.trees.subsets import MOST_TO_TRY, good_enough, subsets
from course_lib.trees.tree import LARGEST, Split


@dataclass(frozen=True, eq=False)
class Trial:
    """The training rows at one node, on which splits can be tried."""

    training: Training
    rows: Ints
    criterion: Criterion
    min_samples_leaf: int = 1

    @cached_property
    def entries(self) -> ClassList:
        weights = self.training.weights
        weights = None if weights is None else weights[self.rows]
        return ClassList.at_roots(self.training.y[self.rows], weights)

    @cached_property
    def measures(self) -> Floats:
        return self.criterion.measure(self.entries)

    @cached_property
    def impurity(self) -> float:
        return float(self.criterion.summarise(self.measures).impurity[0])

    def cells(self, attribute: int) -> Floats:
        return self.training.X[self.rows, attribute]

    def candidates(self, attribute: int) -> list["Candidate"]:
        """Every allowed split on one attribute: thresholds in order, or subsets of categories.

        If the categories are too many to try every subset, only the best split that was found.
        """
        categorical = self.training.schema.categorical[[attribute]]
        columns = Columns(self.cells(attribute)[:, None], categorical)
        if categorical[0] and len(columns.values) <= MOST_TO_TRY:
            ways = subsets(len(columns.values)).T == 1
            tried = [Candidate(self, _grouping(attribute, columns.values, way)) for way in ways]
            return [one for one in tried if min(map(len, one.rows)) >= self.min_samples_leaf]

        with np.errstate(invalid="ignore", divide="ignore"):
            add_up = self.criterion.adder(self.entries, self.measures)
            steps = tally(columns, np.arange(1), self.entries, add_up, self.min_samples_leaf > 1)
            scan = Scan(steps, self.criterion, self.min_samples_leaf)
        if (split := scan.best(n_nodes=1).split(0)) is None:
            return []
        best = Candidate(self, replace(split, attribute=attribute))
        if categorical[0]:
            return [best]
        found = scan.splits_after(np.flatnonzero(scan.gains >= 0))
        gains = best.gain * (found.gain / (found.gain.max() or 1))  # a scan has its own units
        return [
            Candidate(self, Split(attribute, (cut,) if cut < np.inf else (), gap=gap), gain)
            for cut, gap, gain in zip(
                *(a.tolist() for a in (found.cut, found.gap, gains)), strict=True
            )
        ]

    def at_threshold(self, attribute: int, threshold: float) -> "Candidate":
        """A split at any threshold. Gaps take the side where they do best."""
        sides = (1, 0) if np.isnan(self.cells(attribute)).any() else (LARGEST,)
        splits = [Split(attribute, cuts=(float(threshold),), gap=side) for side in sides]
        return best_of([Candidate(self, split) for split in splits])[0]


@dataclass(frozen=True, eq=False, repr=False)
class Candidate:
    """One way to split a node. Arrays have an entry for each of the two branches."""

    trial: Trial
    split: Split
    scanned_gain: float | None = None  # saves counting the rows again for each threshold

    def __repr__(self) -> str:
        return f"<{self.conditions[0]}: gain {self.gain:.4g}>"

    @property
    def attribute(self) -> str:
        return self.trial.training.schema.attributes[self.split.attribute].name

    @property
    def threshold(self) -> float | None:
        return self.split.cuts[0] if self.split.cuts else None

    @property
    def conditions(self) -> list[Condition]:
        return [condition(self.trial.training.schema, self.split, side) for side in (0, 1)]

    @property
    def rows(self) -> list[Ints]:
        """The positions of the training rows that take each branch."""
        branches = self._branches()
        return [self.trial.rows[branches == side] for side in (0, 1)]

    @property
    def counts(self) -> Floats:
        """(branch, class); for a regression tree, one column with the weight."""
        return self._summary.counts

    @property
    def weights(self) -> Floats:
        return self.counts.sum(axis=1)

    @property
    def values(self) -> Floats:
        """(branch, class) probabilities; for a regression tree, one column with the mean."""
        return self._summary.value

    @property
    def impurities(self) -> Floats:
        return self._summary.impurity

    @property
    def impurity(self) -> float:
        """The branches' impurities, weighted by their sizes."""
        if self.scanned_gain is not None:
            return max(self.trial.impurity - self.scanned_gain, 0.0)
        return float(self.weights @ self.impurities / self.weights.sum())

    @property
    def gain(self) -> float:
        if self.scanned_gain is not None:
            return self.scanned_gain
        return max(self.trial.impurity - self.impurity, 0.0)

    def _branches(self) -> Ints:
        return self.split.branch(self.trial.cells(self.split.attribute))

    @cached_property
    def _summary(self) -> Summary:
        """An empty branch has zeros throughout."""
        children = self.trial.entries.sent_down(self._branches())
        filled = np.flatnonzero(np.bincount(children.nodes))
        criterion = self.trial.criterion
        parts = criterion.summarise(criterion.measure(children.only(filled)))
        summary = Summary(*(np.zeros((2, *part.shape[1:])) for part in parts))
        for whole, part in zip(summary, parts, strict=True):
            whole[filled] = part
        return summary


def best_of(candidates: list[Candidate]) -> list[Candidate]:
    """The candidates of one node that tie for the highest gain, in the order given."""
    if not candidates:
        return []
    shares = np.array([one.gain for one in candidates]) / (candidates[0].trial.impurity or 1)
    return [candidates[at] for at in np.flatnonzero(shares >= good_enough(shares.max()))]


def _grouping(attribute: int, codes: Floats, first: Bools) -> Split:
    gaps = np.isnan(codes)
    groups = (tuple(codes[side & ~gaps].astype(int).tolist()) for side in (first, ~first))
    return Split(attribute, groups=tuple(groups), gap=int(~first[-1]) if gaps[-1] else LARGEST)
