"""SPRINT (Shafer, Agrawal and Mehta, 1996): no class list; each leaf has lists of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Ints
from course_lib.trees.frontier import Frontier, ListTree
from course_lib.trees.histograms import Lists, by_leaf
from course_lib.trees.passes import Pass
from course_lib.trees.search import Splits

NOWHERE = -1
"""In the row-id table: the row is at no growing leaf."""


@dataclass(frozen=True)
class SprintPass(Pass):
    """One pass of SPRINT. The lists of its leaves lie side by side in `lists`."""

    row_table: Ints  # (row,): the node that each row goes to
    partitioned: Lists  # the lists of the children that will grow

    def _places_and_classes(self, j: int) -> tuple[Ints, Ints]:
        _, classes = self.lists.entries(slice(j, j + 1))
        return _places(self.frontier), classes[0].astype(np.intp)


class SPRINT(ListTree[SprintPass]):
    """A binary Gini tree whose attribute lists, of (value, class, row), are divided at each split.

    Dividing keeps their order, so they are sorted only once. Splits and gaps are as in `CART`.
    With `prune`, the tree is pruned by description length, as in `SLIQ`.
    """

    def passes(self) -> Iterator[SprintPass]:
        lists, frontier = Lists.presorted(self.training_, with_classes=True), Frontier.root(self)
        while len(frontier):
            splits = frontier.best_splits(lists.entries)
            row_table = split_winning_lists(lists, frontier, splits, n_rows=len(self.training_.y))
            following = frontier.children(splits, row_table)
            partitioned = partition(lists, row_table, following)
            yield SprintPass(frontier, lists, splits, following, row_table, partitioned)
            frontier, lists = following, partitioned


def split_winning_lists(lists: Lists, frontier: Frontier, splits: Splits, n_rows: int) -> Ints:
    """Apply each leaf's test to the winning attribute's list, and note where each row goes."""
    places = _places(frontier)
    winning = splits.attribute[places], np.arange(len(places))
    row_table = np.full(n_rows, NOWHERE)
    row_table[lists.rows[winning]] = frontier.child(splits, places, lists.values[winning])
    return row_table


def partition(lists: Lists, row_table: Ints, children: Frontier) -> Lists:
    """Divide every list by looking each row up in the table. Finished leaves need no lists."""
    entries = by_leaf(children.place(row_table).take(lists.rows))
    return lists.take(entries[:, : np.add.reduce(children.sizes)])


def _places(frontier: Frontier) -> Ints:
    return np.arange(len(frontier)).repeat(frontier.sizes)
