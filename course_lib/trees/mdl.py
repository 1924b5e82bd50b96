"""Pruning by minimum description length: keep a test only if it shortens the message.

The message describes the tree, and then the training rows that the tree gets wrong. A node costs 1
to mark as a leaf or a test, an error costs 1, a threshold costs 1, and a subset of an attribute's
categories costs ln(the number of tests on that attribute).
"""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import TIE, Bools, Floats
from course_lib.trees.tree import Tree


@dataclass(frozen=True)
class CodeLengths:
    """The costs at each node of the grown tree."""

    errors: Floats  # if the node were a leaf
    as_leaf: Floats  # 1 + errors
    test: Floats  # NaN at a leaf
    as_subtree: Floats  # 1 + test + the least cost of each child; NaN at a leaf
    least: Floats
    pruned: Bools  # tests that cost no less than a leaf


def code_lengths(tree: Tree) -> CodeLengths:
    """Work up from the leaves of a binary tree, keeping the cheaper description of each node."""
    errors = tree.weight - tree.counts.max(axis=1)
    as_leaf = 1 + errors
    uses = np.bincount(tree.attribute[~tree.is_leaf], minlength=len(tree.schema.attributes))
    prices = np.where(tree.schema.categorical, np.log(np.maximum(uses, 1)), 1.0)
    test = np.where(tree.is_leaf, np.nan, prices[tree.attribute])

    least, subtrees, first_child = as_leaf.tolist(), test.tolist(), tree.first_child.tolist()
    for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():  # children come after their parent
        left = first_child[node]
        subtrees[node] = 1 + subtrees[node] + least[left] + least[left + 1]
        least[node] = min(least[node], subtrees[node])
    as_subtree = np.array(subtrees)
    pruned = as_leaf <= as_subtree + TIE
    return CodeLengths(errors, as_leaf, test, as_subtree, np.array(least), pruned)
