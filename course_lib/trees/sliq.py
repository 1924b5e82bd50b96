"""SLIQ (Mehta, Agrawal and Rissanen, 1996): sort once, and keep a class list in memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.trees.frontier import Frontier, ListTree
from course_lib.trees.histograms import Lists, by_leaf
from course_lib.trees.passes import Pass
from course_lib.trees.search import Splits


@dataclass(frozen=True)
class ClassList:
    """For each training row, its class and the leaf that it is at."""

    classes: Ints
    leaves: Ints


@dataclass(frozen=True)
class SliqPass(Pass):
    """One pass of SLIQ, with the class list before and after it."""

    class_list: ClassList
    updated: ClassList

    def _places_and_classes(self, j: int) -> tuple[Ints, Ints]:
        rows = self.lists.rows[j]
        return self.frontier.place(self.class_list.leaves[rows]), self.class_list.classes[rows]


class SLIQ(ListTree[SliqPass]):
    """A binary Gini tree whose attribute lists, of (value, row), are never divided or sorted again.

    The class list says which leaf each row is at, so one sweep of a list serves every leaf.
    Splits and gaps are as in `CART`. With `prune`, the tree is pruned by description length.
    """

    def passes(self) -> Iterator[SliqPass]:
        lists, y = Lists.presorted(self.training_), self.training_.y
        class_list = ClassList(y, leaves=np.zeros_like(y))
        frontier = Frontier.root(self)
        while len(frontier):
            growing = frontier.place(class_list.leaves) < len(frontier)
            lists = lists.only(growing)  # the rows of finished leaves are dropped
            splits = evaluate_splits(lists, class_list, frontier)
            updated = update_labels(lists, class_list, frontier, splits)
            following = frontier.children(splits, updated.leaves)
            yield SliqPass(frontier, lists, splits, following, class_list, updated)
            frontier, class_list = following, updated


def evaluate_splits(lists: Lists, class_list: ClassList, frontier: Frontier) -> Splits:
    """Sweep each list. The class list tells which leaf's histograms an entry belongs in."""
    places = frontier.place(class_list.leaves)

    def read(attributes: slice) -> tuple[Floats, Ints]:
        rows = lists.rows[attributes]
        entries = by_leaf(places.take(rows))
        return lists.values[attributes].take(entries), class_list.classes.take(rows.take(entries))

    return frontier.best_splits(read)


def update_labels(
    lists: Lists, class_list: ClassList, frontier: Frontier, splits: Splits
) -> ClassList:
    """Sweep the lists of the winning attributes, and move each row to its new leaf."""
    winners, places = np.bincount(splits.attribute).nonzero()[0], frontier.place(class_list.leaves)
    tested = splits.attribute.take(places, mode="clip")  # for each row
    rows, values = lists.rows[winners], lists.values[winners]
    entries = (tested.take(rows) == winners[:, None]).ravel().nonzero()[0]
    rows, values = rows.take(entries), values.take(entries)
    leaves = class_list.leaves.copy()
    leaves[rows] = frontier.child(splits, places[rows], values)
    return ClassList(class_list.classes, leaves)
