"""SPRINT (Shafer, Agrawal and Mehta, 1996): no class list; each leaf has lists of its own."""

import numpy as np

from course_lib.arrays import Ints
from course_lib.trees.attribute_lists import FINISHED, Lists, ListTree


class SPRINT(ListTree):
    """A binary Gini tree whose attribute lists, of (value, class, row), are divided at each split.

    Dividing keeps their order, so they are sorted only once. Splits and missing values are as in
    `CART`. With `prune`, the tree is pruned by description length, as in `SLIQ`.
    """

    def _first_lists(self, presorted: Ints) -> Lists:
        y = self.training_.y
        return Lists(presorted, classes=y.astype(np.min_scalar_type(y.max()))[presorted])

    def _after_splits(self, lists: Lists, leaf_of_row: Ints) -> Lists:
        """Divide every list, by looking each entry up in the hash table, `leaf_of_row`."""
        leaves = leaf_of_row[lists.rows]
        by_leaf = leaves.argsort(axis=1, kind="stable")  # within a leaf, the order stays
        kept = by_leaf[:, np.count_nonzero(leaves[0] == FINISHED) :]
        return Lists(*(np.take_along_axis(np.asarray(part), kept, axis=1) for part in lists))

    def _sweep(self, lists: Lists, j: int, leaf_of_row: Ints) -> tuple[Ints, Ints, Ints]:
        """An entry carries its own class, and the leaves' lists lie one after another."""
        sizes = np.bincount(leaf_of_row[leaf_of_row != FINISHED])
        classes = np.asarray(lists.classes)[j].astype(np.intp)
        return lists.rows[j], classes, np.arange(len(sizes)).repeat(sizes)
