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
from course_lib.trees.criteria import Criterion
from course_lib.trees.lists import ClassList
from course_lib.trees.router import Router
from course_lib.trees.search import NO_SPLITS, Splits, best_splits
from course_lib.trees.tree import LEAF, STOP, Tree, spans


class Level(NamedTuple):
    """The nodes at one depth. Those in `tested` have `splits`; the rest are leaves."""

    measures: Floats  # (measure, node), as the criterion takes them
    tested: Ints = NO_SPLITS.attribute
    splits: Splits = NO_SPLITS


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
        levels = []
        n_above, seeds = 0, seeds if self.max_features else None
        for depth in count():
            measures = self.criterion.measure(entries)
            if ends is not None:
                ends[entries.entries] = entries.nodes + n_above
                n_above += entries.n_nodes
            if depth == self.max_depth:
                break
            if not len(nodes := self._worth_splitting(entries, measures)):
                break
            entries, seeds = entries.only(nodes), None if seeds is None else seeds[nodes]
            splits = self._best_splits(entries, measures.take(nodes, axis=1), seeds)
            if not len(found := splits.found):
                break
            entries, splits = entries.only(found), splits.only(found)
            levels.append(Level(measures, nodes[found], splits))
            entries = entries.sent_down(self._branches(entries, splits))
            seeds = None if seeds is None else draws(seeds[found], 2).ravel()
        return [*levels, Level(measures)]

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
        if len(stuck := (splits.gain < 0).nonzero()[0]):
            entries, orders = entries.only(stuck), shuffles(seeds[stuck], n_attributes)
            for start in range(width, n_attributes, width):
                more = search(orders[:, start : start + width], entries, measures[:, stuck])
                splits.improve(more, stuck)
                if not len(still := (more.gain < 0).nonzero()[0]):
                    break
                stuck, entries, orders = stuck[still], entries.only(still), orders[still]
        return splits

    def _branches(self, entries: ClassList, splits: Splits) -> Ints:
        cells = self.columns.cells
        at = (splits.attribute * cells.shape[1])[entries.nodes]
        at += entries.rows
        router = Router(splits.cut[:, None], splits.gap, splits.routes)
        return router.branches(entries.nodes, cells.take(at), self.columns.has_gaps)


def assemble(
    levels: Sequence[Level], criterion: Criterion, schema: Schema, classes: Labels
) -> Tree:
    """The levels of one growth, or of several end to end, as a `Tree`."""
    measures, tested, splits = zip(*levels, strict=True)
    widths = np.array([some.shape[1] for some in measures])
    n_tested, stops = np.array([*map(len, tested)]), np.add.accumulate(widths)
    nodes, n = np.concatenate(tested) + (stops - widths).repeat(n_tested), stops[-1]

    attribute, gap, first_child, n_children = np.array([[LEAF], [STOP], [0], [0]]).repeat(n, 1)
    cuts = np.full((n, 1), np.inf)
    attribute[nodes] = np.concatenate([some.attribute for some in splits])
    cuts[nodes, 0] = np.concatenate([some.cut for some in splits])
    gap[nodes] = np.concatenate([some.gap for some in splits])
    first_child[nodes], n_children[nodes] = spans(stops, 2 * n_tested)[::2], 2

    routes = np.concatenate([some.routes for some in splits])
    if len(routes):
        earlier = (n_tested.cumsum() - n_tested).repeat([len(some.routes) for some in splits])
        routes[:, 0] = nodes[routes[:, 0] + earlier]
        routes = routes[np.lexsort(routes.T[1::-1])]
    summary = criterion.summarise(np.concatenate(measures, axis=1))
    return Tree(schema, classes, attribute, cuts, gap, routes, first_child, n_children, *summary)
