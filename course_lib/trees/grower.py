"""Growing binary trees a level at a time: one tree, or many together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from course_lib.arrays import Floats, Ints, Labels
from course_lib.encoding import Schema
from course_lib.errors import check_whole
from course_lib.trees.chance import Seeds, draws, shuffles
from course_lib.trees.columns import Columns
from course_lib.trees.criteria import Criterion, Summary
from course_lib.trees.lists import ClassList
from course_lib.trees.router import Router
from course_lib.trees.search import Splits, best_splits
from course_lib.trees.tree import LEAF, STOP, Tree


class Level(NamedTuple):
    """The nodes at one depth. Those in `tested` have `splits`; the rest are leaves."""

    summary: Summary
    tested: Ints
    splits: Splits | None


@dataclass(frozen=True)
class Grower:
    """The sorted columns and the rules, which any number of trees may share."""

    columns: Columns
    criterion: Criterion
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int | None = None  # each node draws this many attributes, by its seed

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, least=0)
        check_whole("min_samples_split", self.min_samples_split, least=2)
        check_whole("min_samples_leaf", self.min_samples_leaf)

    @np.errstate(invalid="ignore", divide="ignore")
    def grow(
        self, entries: ClassList, seeds: Seeds | None = None, ends: Ints | None = None
    ) -> list[Level]:
        """Split every node of a level, send the rows down, and repeat.

        If `ends` is given, each entry's leaf is written into it, counting nodes level by level.
        """
        measured, chosen = [], []
        n_above, seeds = 0, seeds if self.max_features else None
        for depth in count():
            measured.append(measures := self.criterion.measure(entries))
            if ends is not None:
                ends[entries.entries] = entries.nodes + n_above
                n_above += entries.n_nodes
            if depth == self.max_depth or not len(
                nodes := self._worth_splitting(entries, measures)
            ):
                break
            entries, seeds = entries.only(nodes), None if seeds is None else seeds[nodes]
            splits = self._best_splits(entries, measures.take(nodes, axis=1), seeds)
            if not len(found := splits.found):
                break
            entries, splits = entries.only(found), splits.only(found)
            chosen.append((nodes[found], splits))
            entries = entries.sent_down(self._branches(entries, splits))
            seeds = None if seeds is None else draws(seeds[found], 2).ravel()
        return summarised(self.criterion, measured, chosen)

    def _worth_splitting(self, entries: ClassList, measures: Floats) -> Ints:
        impure = self.criterion.impure(measures)
        if (least := max(self.min_samples_split, 2 * self.min_samples_leaf)) > 2:
            impure &= np.bincount(entries.nodes) >= least
        return impure.nonzero()[0]

    def _best_splits(self, entries: ClassList, measures: Floats, seeds: Seeds | None) -> Splits:
        def search(attributes: Ints, entries: ClassList, measures: Floats) -> Splits:
            return best_splits(
                self.columns, attributes, entries, self.criterion, measures, self.min_samples_leaf
            )

        n_attributes, width = len(self.columns.sizes), self.max_features
        if seeds is None or width is None:
            return search(np.arange(n_attributes), entries, measures)
        splits = search(shuffles(seeds, n_attributes, width), entries, measures)
        # A node that cannot be split on the attributes that it drew, draws again.
        for start in range(width, n_attributes, width):
            if not len(stuck := (splits.gain < 0).nonzero()[0]):
                break
            more = shuffles(seeds[stuck], n_attributes, start + width)[:, start:]
            splits.improve(search(more, entries.only(stuck), measures[:, stuck]), stuck)
        return splits

    def _branches(self, entries: ClassList, splits: Splits) -> Ints:
        cells = self.columns.cells
        at = (splits.attribute * cells.shape[1])[entries.nodes]
        at += entries.rows
        router = Router(splits.cut[:, None], splits.gap, splits.routes)
        return router.branches(entries.nodes, cells.take(at), self.columns.has_gaps)


def summarised(
    criterion: Criterion, measured: list[Floats], chosen: list[tuple[Ints, Splits]]
) -> list[Level]:
    """The levels, given the measures of each, and the splits of all but the last."""
    counts, value, impurity = criterion.summarise(np.concatenate(measured, axis=1))
    levels, start = [], 0
    for measures, choice in zip(measured, [*chosen, (np.arange(0), None)], strict=True):
        at = slice(start, start := start + measures.shape[1])
        levels.append(Level(Summary(counts[at], value[at], impurity[at]), *choice))
    return levels


def assemble(levels: Sequence[Level], schema: Schema, classes: Labels) -> Tree:
    """The levels of one growth, or of several end to end, as a `Tree`."""
    counts, value, impurity = map(np.concatenate, zip(*(lv.summary for lv in levels), strict=True))
    n = len(impurity)
    attribute, cuts, gap = np.full(n, LEAF), np.full((n, 1), np.inf), np.full(n, STOP)
    first_child, routes = np.zeros(n, dtype=np.intp), [np.empty((0, 3), dtype=np.intp)]
    start = 0
    for summary, tested, splits in levels:
        nodes, start = start + tested, start + len(summary.impurity)
        if splits:
            attribute[nodes], cuts[nodes, 0], gap[nodes] = splits.attribute, splits.cut, splits.gap
            first_child[nodes] = np.arange(start, start + 2 * len(nodes), 2)
            if len(splits.routes):
                routes.append(splits.routes[np.lexsort(splits.routes.T[1::-1])])
                routes[-1][:, 0] = nodes[routes[-1][:, 0]]
    links = np.concatenate(routes), first_child, 2 * (attribute != LEAF)
    return Tree(schema, classes, attribute, cuts, gap, *links, counts, value, impurity)
